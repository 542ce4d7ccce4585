package review

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/files/memfs"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/session/preview"
	"github.com/planlens/planlens/engine/internal/session/repo"
	"github.com/planlens/planlens/engine/internal/view"
	"github.com/planlens/planlens/engine/internal/view/layout"
)

// rootReview is the review of one root in one environment.
type rootReview struct {
	*reviewer
	*Entry
	previewer *preview.Previewer
	// asked has each question that its plans have put to either revision.
	asked sync.Map
	// generated are the missing files that are taken as not known.
	generated []string
}

// side is a root as one revision has it. With no root, it is an empty folder.
type side struct {
	*repo.Side
	files *cached
}

func (r *reviewer) plan(ctx context.Context, previewer *preview.Previewer, entry *Entry) {
	root := &rootReview{reviewer: r, Entry: entry, previewer: previewer}
	root.introduce()
	var failure hcl.Diagnostics
	defer func() {
		if failure != nil {
			entry.shown.Status, entry.shown.Phrase, entry.shown.HasChanges = view.RootErrored, "not compared", true
			entry.shown.Plan, entry.shown.Diagnostics = nil, r.describe(failure)
		}
	}()
	// This may run in a goroutine of its own, and a fault in one root must not end the review of all others.
	defer diag.Recover(&failure, diag.Nowhere)
	root.plan(ctx)
}

// introduce says what is known before any plan.
func (r *rootReview) introduce() {
	latest := r.Latest()
	r.shown = view.ReviewedRoot{
		Path: view.Clean(latest.Path), Environment: view.Clean(latest.Name), Workspace: view.Clean(r.workspace()), VarFiles: cleaned(latest.VarFiles),
		Status: view.RootUntouched, Why: cleaned(slices.DeleteFunc([]string{r.Why, latest.Why}, func(why string) bool { return why == "" })),
	}
	if others := slices.DeleteFunc(slices.Clone(r.shown.VarFiles), func(name string) bool { return strings.Contains(latest.Why, name) }); len(others) > 0 {
		r.shown.Why = append(r.shown.Why, "It takes "+layout.Some(others)+".")
	}
	if r.Pair.Before != nil && r.After != nil && r.Pair.Before.Path != r.After.Path {
		r.shown.RenamedFrom = view.Clean(r.Pair.Before.Path)
	}
}

// workspace returns "" if the code reads one that is not known.
func (r *rootReview) workspace() string {
	revision := r.after
	if r.After == nil {
		revision = r.before
	}
	if r.Latest().Workspace == "" && !revision.ReadsWorkspace(r.Latest().Path) {
		return config.DefaultWorkspace
	}
	return r.Latest().Workspace
}

func (r *rootReview) plan(ctx context.Context) {
	isEdited := r.isEdited(r.Pair)
	var isUntouched func() bool
	switch {
	case isEdited || r.All:
	case r.mayTouch(*r.After):
		isUntouched = func() bool { return !r.anyDiffers(&r.asked) }
	default:
		return
	}
	result := r.compareFairly(ctx, isUntouched)
	defer r.noteOpened(&r.asked)
	switch {
	case result.IsUntouched || result.MissingShards != nil:
	case result.Plan != nil:
		r.planned(result)
	default:
		r.failed(ctx, result, isEdited || r.anyDiffers(&r.asked))
	}
}

func (r *rootReview) compare(ctx context.Context, was, is side, isUntouched func() bool) *preview.Result {
	request := preview.Request{
		Folder: r.folderOf(is), Base: r.folderOf(was), Packs: r.Packs, Modules: r.Modules, Now: r.Now,
		Terragrunt: r.Terragrunt, Units: &r.units,
		Review: &preview.Review{IsUntouched: isUntouched},
	}
	request.Variables, request.Workspace = r.inputsOf(is)
	request.Review.Variables, request.Review.Workspace = r.inputsOf(was)
	if was.Side == nil || is.Side == nil {
		workspace := request.Workspace + request.Review.Workspace
		request.Workspace, request.Review.Workspace = workspace, workspace
	}
	r.locked(func() { request.Packs.OnlyNames = len(r.missingShards) > 0 })
	result := r.previewer.Run(ctx, request)
	r.locked(func() {
		for _, name := range result.MissingShards {
			r.missingShards[name] = true
		}
		for _, module := range result.MissingModules {
			if !result.IsUntouched {
				r.missingModules[module] = true
			}
		}
	})
	return result
}

func (r *rootReview) folderOf(of side) *files.Folder {
	if of.Side == nil {
		return r.folderAt(memfs.New(nil), r.Latest().Path)
	}
	return r.folderAt(watched{of.files, &r.asked, r.generated}, of.Path)
}

func (r *reviewer) folderAt(tree fs.FS, root string) *files.Folder {
	dir := path.Join(cmp.Or(r.Dir, "/"), root)
	return files.New(tree, files.Place{Root: root, Dir: dir, Cwd: dir, Bounds: r.Bounds})
}

// inputsOf leaves unknown whatever a pipeline may supply.
func (r *rootReview) inputsOf(of side) (_ config.Variables, workspace string) {
	variables := config.Variables{Environment: r.Environment, LeaveUnknown: true}
	if of.Side == nil {
		return variables, ""
	}
	for _, name := range of.VarFiles {
		variables.Given = append(variables.Given, config.Given{File: repo.Relative(of.Path, name)})
	}
	for _, name := range slices.Sorted(maps.Keys(of.Vars)) {
		variables.Given = append(variables.Given, config.Given{Name: name, Text: of.Vars[name]})
	}
	return variables, of.Workspace
}

func (r *rootReview) planned(result *preview.Result) {
	made, shown := result.Plan, &r.shown
	r.explainWholeRoot(made)
	result.Diagnostics = append(result.Diagnostics, r.warnOfNewVariables(made)...)
	planView := view.OfPlan(made, view.Options{NoValues: r.NoValues})
	if shown.Plan = planView.Changed(); r.Keep.Whole {
		shown.Plan = planView.Whole()
	}
	shown.HasChanges, shown.Destructive = made.HasChanges(), shown.Plan.Overview.Destroys()
	if shown.Status, shown.Phrase = r.outcome(); !shown.HasChanges {
		shown.Status = view.RootUnchanged
	}
	var old, added hcl.Diagnostics
	for _, warning := range result.Diagnostics {
		if warning.Summary == preview.PlaceholderWarning || slices.ContainsFunc(result.BaseWarnings, func(before *hcl.Diagnostic) bool {
			return before.Summary == warning.Summary && before.Detail == warning.Detail
		}) {
			old = append(old, warning)
		} else {
			added = append(added, warning)
		}
	}
	shown.Diagnostics, shown.OldWarnings = planView.Diagnostics(added, result.Source), planView.Diagnostics(old, result.Source)
	shown.Unknown = unknownInputs(made, r.generated)
	if r.Keep.Views {
		r.View = planView
	}
	if r.Keep.JSON {
		var err error
		if r.planJSON, err = compressed(result.JSON()); err != nil {
			shown.Status, shown.Phrase, shown.Plan, shown.HasChanges = view.RootErrored, "not compared", nil, true
			shown.Diagnostics = r.describe(diag.Error(diag.Nowhere, "The plan JSON cannot be made", "%s.", err))
		}
	}
}

// outcome is the status and the phrase of a root that changes.
func (r *rootReview) outcome() (view.RootStatus, string) {
	noun := "environment"
	if r.IsWholeRoot {
		noun = "root"
	}
	switch {
	case r.Pair.Before == nil:
		return view.RootAdded, "new " + noun
	case r.After == nil:
		return view.RootRemoved, "removed " + noun
	case r.shown.RenamedFrom != "":
		return view.RootChanged, "renamed from " + r.shown.RenamedFrom
	case r.Pair.Before.Name != r.After.Name && r.Pair.Before.Name != "":
		return view.RootChanged, "renamed from " + view.Clean(r.Pair.Before.Name)
	}
	return view.RootChanged, ""
}

// explainWholeRoot adds or rewords the edit of the root as a whole, since a comparison knows nothing of environments and renames.
func (r *rootReview) explainWholeRoot(made *plan.Plan) {
	edit := plan.Edit{Address: plan.WholeRoot}
	switch was, is := r.Pair.Before, r.After; {
	case r.IsWholeRoot:
		return
	case was == nil:
		edit.Reason = "This environment is new, so all its objects are."
	case is == nil:
		edit.IsDestructive = true
		edit.Reason = "This environment is removed. Its objects are shown as destroyed, but no plan runs for it any more, so they remain unless they are destroyed first."
	case was.Path != is.Path:
		edit.Reason = "It is renamed from " + was.Path + ". The plan takes it that the state goes with it. If not, every object is made again, and the old ones remain."
	case was.Name != is.Name && was.Name != "":
		edit.Reason = "This environment is renamed from " + was.Name + ". The plan takes it that the state goes with it."
	case was.Workspace != is.Workspace && was.Workspace != "" && is.Workspace != "":
		edit.Reason = "Its workspace is changed from " + was.Workspace + " to " + is.Workspace + ". The plan takes it that the state goes with it."
	default:
		return
	}
	made.Edits = append([]plan.Edit{edit}, slices.DeleteFunc(made.Edits, func(each plan.Edit) bool { return each.Address == plan.WholeRoot })...)
}

// warnOfNewVariables warns of a variable that the change leaves without a value. That is an error unless a pipeline supplies it.
func (r *rootReview) warnOfNewVariables(made *plan.Plan) (diags hcl.Diagnostics) {
	if r.Pair.Before == nil || made.Earlier == nil {
		return nil
	}
	for _, name := range notSupplied(made.Config) {
		if variable := made.Config.Variables[name]; variable.Required() && !made.Earlier.Config.Inputs[name].NotSupplied {
			diags = append(diags, diag.Warning(variable.Range, "A required variable has no value",
				"With this change, no file in the repository sets var.%s. A real plan fails unless the value comes from elsewhere.", name)...)
		}
	}
	return diags
}

func notSupplied(root *config.Tree) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(root.Inputs)), func(name string) bool { return !root.Inputs[name].NotSupplied })
}

func unknownInputs(made *plan.Plan, generated []string) []string {
	var names []string
	for _, name := range notSupplied(made.Config) {
		names = append(names, "var."+view.Clean(name))
	}
	if _, isRead := made.Evaluation.Graph.WorkspaceRead(); isRead && made.Config.IsWorkspaceUnknown {
		names = slices.Insert(names, 0, "the workspace")
	}
	if names = append(names, cleaned(generated)...); len(names) == 0 {
		return nil
	}
	return []string{"Not found, and so left unknown: " + layout.Some(names) + "."}
}
