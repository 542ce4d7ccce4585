package preview

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/plan/compare"
)

// Review is what a repository's review adds to a comparison.
type Review struct {
	// Variables and Workspace are the base revision's own.
	Variables config.Variables
	Workspace string
	// IsUntouched, if set, is asked once the base revision has been evaluated. If nothing that it read differs in the later
	// revision, that would be evaluated alike, and the run ends.
	IsUntouched func() bool
}

// lendToBase lets the base revision borrow the files that are not committed, or that only the later revision has.
func lendToBase(head Request) {
	if head.Base == nil {
		return
	}
	shared := append(head.OverrideSources.Paths(), head.Folder.Place().InDataDir("modules"), config.OverridesFile)
	for _, given := range head.Variables.Given {
		if given.File != "" && head.Review == nil {
			shared = append(shared, given.File)
		}
	}
	head.Base.Borrow(head.Folder, shared...)
}

// compare plans against what the base revision would have left.
func (p *Previewer) compare(ctx context.Context, head plan.Request, providers *Providers, result *Result) (*plan.Plan, hcl.Diagnostics) {
	base, review := result.request.Base, result.request.Review
	earlier, ofBase := head, *providers
	ofBase.folder, providers.base = base, base
	earlier.Folder, earlier.Parser, earlier.Providers, earlier.MayBeEmpty = base, p.parser.Twin(), ofBase.Find, true
	if head.InReview = review != nil; head.InReview {
		earlier.Variables, earlier.Workspace = review.Variables, review.Workspace
	}
	earlier.Variables = variablesOfBase(earlier.Variables, base, p.parser.Twin())
	earlier.Variables.Wrapper = wrapperOf(result.units.base)
	// The base revision is taken as applied, so it cannot have failed for want of its own objects.
	earlier.LacksState, earlier.IsApplied = true, true
	if !p.sparesNothing {
		earlier.Cache = &plan.Cache{}
	}
	if !isEmpty(base, p.parser.Twin()) && isEmpty(head.Folder, &p.parser) {
		head.MayBeEmpty, head.Variables.Given = true, nil
	}
	if kept := p.base.Swap(nil); kept.serves(earlier, &ofBase) {
		// The plan may ask the base revision for more than it has yet, and gets its answers from the files of the run that made it.
		var made *plan.Plan
		var diags hcl.Diagnostics
		warnings := result.BaseWarnings
		if kept.stillServes(earlier, func() { made, diags = result.planAgainst(ctx, kept, earlier, head) }) {
			p.base.Store(kept)
			return made, diags
		}
		result.BaseWarnings = warnings
	}
	simulated := simulateBase(ctx, earlier, &ofBase)
	if providers.Missing = ofBase.Missing; providers.Missing != nil {
		// The later revision's shards are fetched in the same round.
		return plan.Make(ctx, head)
	}
	var made *plan.Plan
	var diags hcl.Diagnostics
	simulated.watch(func() { made, diags = result.planAgainst(ctx, simulated, earlier, head) })
	if !p.IsBrief && simulated.base != nil && result.units == (units{}) {
		p.base.Store(simulated)
	}
	return made, diags
}

func (r *Result) planAgainst(ctx context.Context, simulated *simulatedBase, earlier, head plan.Request) (*plan.Plan, hcl.Diagnostics) {
	if r.findsUntouched() {
		return nil, nil
	}
	if simulated.base == nil {
		return nil, r.failInBase(located(simulated.diags, earlier.Variables.Wrapper), earlier.Folder)
	}
	r.BaseWarnings = append(r.BaseWarnings, located(simulated.base.Warnings(), earlier.Variables.Wrapper)...)
	return planAgainst(ctx, simulated.base, head, simulated.defaults)
}

// findsUntouched asks a review, once the base revision has been evaluated, whether the run can end there.
func (r *Result) findsUntouched() bool {
	review := r.request.Review
	r.IsUntouched = review != nil && review.IsUntouched != nil && review.IsUntouched()
	return r.IsUntouched
}

// failInBase keeps the base revision's errors, and returns them as they are reported.
func (r *Result) failInBase(diags hcl.Diagnostics, base *files.Folder) hcl.Diagnostics {
	r.BaseErrors = slices.DeleteFunc(slices.Clone(diags), func(each *hcl.Diagnostic) bool { return each.Severity != hcl.DiagError })
	return aboutBase(r.BaseErrors, base, r.sources)
}

// isEmpty reports whether a revision lacks the root module.
func isEmpty(folder *files.Folder, parser *config.Parser) bool {
	if kind, err := folder.Kind("."); err == nil && kind == files.Missing {
		return true
	}
	root, _ := config.LoadRoot(folder, parser)
	return root != nil && len(root.Files) == 0
}

// planAgainst plans the later revision, which does without the values that the base revision had to do without.
func planAgainst(ctx context.Context, base *compare.Base, head plan.Request, defaults placeholders) (*plan.Plan, hcl.Diagnostics) {
	later, _ := config.LoadRoot(head.Folder, head.Parser)
	if later == nil {
		return base.Plan(ctx, head)
	}
	// If the base revision has all its values, one that the later revision lacks is an error that the change brings.
	isImplied := !head.Variables.LeaveUnknown && (len(base.Config().EncryptedFiles) > 0 || slices.ContainsFunc(notSupplied(base.Config(), defaults), func(name string) bool {
		return later.Variables[name] != nil && later.Variables[name].Required()
	}))
	head.Variables.LeaveUnknown = head.Variables.LeaveUnknown || isImplied
	head.Variables.Unknown = defaults.keptBy(base.Config().Module, later)
	made, diags := base.Plan(ctx, head)
	if diags.HasErrors() && len(head.Variables.Unknown) < len(defaults) {
		// One placeholder may have been edited into another.
		head.Variables.Unknown = slices.Collect(maps.Keys(defaults))
		made, diags = base.Plan(ctx, head)
	}
	if diags.HasErrors() {
		return made, diags
	}
	if unknown := notSupplied(made.Config, defaults); isImplied && len(unknown) > 0 {
		diags = append(diags, diag.WithNoValues(diag.Warning(diag.Nowhere, "Some variables have no value",
			"Nothing sets var.%s, so the comparison takes each as not supplied. To give values, use -var or -var-file.", strings.Join(unknown, ", var.")))...)
	}
	return made, append(diags, defaults.warnings(later)...)
}

// notSupplied lists the root variables that are unknown, beside the placeholders.
func notSupplied(root *config.Tree, defaults placeholders) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(root.Inputs)), func(name string) bool { return !root.Inputs[name].NotSupplied || defaults[name] != nil })
}

// variablesOfBase leaves out the variables that the later revision adds, and does not ask for those
// that it drops.
func variablesOfBase(variables config.Variables, base *files.Folder, parser *config.Parser) config.Variables {
	root, _ := config.LoadRoot(base, parser)
	variables.Ask, variables.LeaveUnknown = nil, true
	variables.Given = slices.DeleteFunc(slices.Clone(variables.Given), func(given config.Given) bool {
		return given.File == "" && (root == nil || root.Variables[given.Name] == nil)
	})
	return variables
}

// What comes before the summary and the file name of an error in the base revision.
const BaseSummaryPrefix, BaseFilePrefix = "In the base revision: ", "base:"

// aboutBase says which revision some errors are in, and adds the files that they quote to sources.
func aboutBase(diags hcl.Diagnostics, base *files.Folder, sources map[string][]byte) hcl.Diagnostics {
	var errors hcl.Diagnostics
	for _, original := range diags {
		diagnostic := *original
		diagnostic.Summary, diagnostic.Context, diagnostic.Extra = BaseSummaryPrefix+diagnostic.Summary, nil, nil
		if at := diagnostic.Subject; at != nil {
			diagnostic.Subject = &hcl.Range{Filename: BaseFilePrefix + at.Filename, Start: at.Start, End: at.End}
			sources[diagnostic.Subject.Filename], _ = base.Source(at.Filename)
		}
		errors = append(errors, &diagnostic)
	}
	return errors
}
