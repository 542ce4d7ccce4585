// Package preview plans offline. It is the one path behind the preview command, the Go API and the
// page: it finds the state among the files and picks, for each provider, the best answer at hand.
package preview

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/modules"
	"github.com/planlens/planlens/engine/internal/lang/terragrunt"
	"github.com/planlens/planlens/engine/internal/offline/pack"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/plan/planfile/planjson"
	"github.com/planlens/planlens/engine/internal/view"
)

// Previewer runs previews, and caches what can speed up the next one. The zero value is ready.
type Previewer struct {
	// IsBrief says that no edit will follow, so that nothing is recorded to speed up another plan.
	IsBrief bool
	// sparesNothing makes a comparison plan even what is the same in both revisions. The tests hold the quick way to that one.
	sparesNothing bool

	parser      config.Parser
	libraryOnce sync.Once
	library     *pack.Library
	states      stateCache
	units       UnitCache
	// These two are taken out while a preview uses them. One that runs meanwhile starts from scratch.
	cache atomic.Pointer[plan.Cache]
	base  atomic.Pointer[simulatedBase]
}

// Forget empties the caches of earlier configurations and states.
func (p *Previewer) Forget() {
	p.parser.Forget()
	p.parser.Twin().Forget()
	p.states.last.Store(nil)
	p.units.forget()
	p.cache.Store(nil)
	p.base.Store(nil)
	values.ForgetSets()
}

// Request is what to preview. Package options makes one from what a user asks for.
type Request struct {
	plan.Options
	Folder          *files.Folder
	Variables       config.Variables
	OverrideSources config.OverrideSources
	// Workspace is, if empty, the one that .terraform/environment names, or else the default.
	Workspace string
	// State is, if nil, the workspace's local state among the files.
	State *StateFile
	// Base is an earlier revision to compare with, in place of any state. It must have the same Dir and Cwd.
	Base *files.Folder
	// Review is set for one of the comparisons in a repository's review. Base may then stand in another folder.
	Review *Review
	Packs  Packs
	// Modules has the remote modules that are not installed in the data folder. It may be nil.
	Modules modules.Finder
	// Terragrunt holds for a unit. Units may be shared among previewers, and if it is nil each has its own.
	Terragrunt terragrunt.Options
	Units      *UnitCache
	Now        time.Time
}

// ForPlan returns the part of the request that a plan with real providers takes too.
func (r Request) ForPlan(parser *config.Parser) plan.Request {
	return plan.Request{
		Options: r.Options, Folder: r.Folder, Parser: parser, Variables: r.Variables,
		OverrideSources: r.OverrideSources, Workspace: r.Workspace, Now: r.Now,
	}
}

// Result is a plan or the errors that stopped it, with any warnings.
type Result struct {
	// Plan is nil if there are errors.
	Plan        *plan.Plan
	Diagnostics hcl.Diagnostics
	// Attempt is the plan even if it has errors, or nil. It knows which secrets to mask in them.
	Attempt *plan.Plan
	// BaseErrors are those of the base revision, as it reports them by itself. Diagnostics has them too.
	BaseErrors hcl.Diagnostics
	// BaseWarnings are those of a base revision that has no errors. Diagnostics does not have them.
	BaseWarnings hcl.Diagnostics
	// IsUntouched is set if Review.IsUntouched ended the run.
	IsUntouched bool
	// MissingShards is set, and nothing else, if those must be fetched first.
	MissingShards []string
	// MissingModules are the remote modules, of either revision, whose calls are undecided for want of their files.
	MissingModules []modules.Request

	// request is that of the root module, which for a Terragrunt unit is in its working folder.
	request Request
	units   units
	// sources has the files that diagnostics quote from the base revision, by the names that they give them.
	sources map[string][]byte
}

// Run makes a preview.
func (p *Previewer) Run(ctx context.Context, request Request) *Result {
	result := &Result{request: request, sources: map[string][]byte{}}
	finder := &modules.Recorder{Finder: request.Modules}
	request.Modules = finder
	request.Workspace = workspaceOf(request)
	result.request = request
	lendToBase(request)
	providers, diags := p.Providers(request.Packs, request.Folder, request.Now)
	if diags = append(diags, WarnOfLeftOut(request.Folder)...); !diags.HasErrors() {
		diags = append(diags, p.openUnits(ctx, result, providers)...)
		if providers.folder = result.request.Folder; !diags.HasErrors() && !result.IsUntouched {
			diags = append(diags, located(p.planRoot(ctx, result, providers), result.request.Variables.Wrapper)...)
		}
	}
	if providers.Missing != nil {
		return &Result{MissingShards: providers.Missing, request: request}
	}
	result.MissingModules = finder.Missing()
	result.Diagnostics = abridged(request.Folder.Bounds(), diag.Tidy(diags))
	return result
}

// planRoot finds the state, and gives the result its plan.
func (p *Previewer) planRoot(ctx context.Context, result *Result, providers *Providers) hcl.Diagnostics {
	request := result.request
	// What is wrong with the root module is reported when the plan loads it.
	root, _ := config.LoadRoot(request.Folder, &p.parser)
	stored, basis, diags := p.states.find(request, root, result.units.head, cmp.Or(request.Workspace, config.DefaultWorkspace))
	if diags.HasErrors() {
		return diags
	}
	planning := request.ForPlan(&p.parser)
	planning.State, planning.Preview = stored, true
	planning.LacksState, planning.Modules = basis == plan.AgainstNothing, request.Modules
	planning.Providers, planning.MayBeEmpty = withSettingsFromState(providers.Find, root, stored), result.units.lackingSource() != nil
	made, moreDiags := p.plan(ctx, providers, planning, result)
	result.Attempt = made
	if diags = slices.Concat(diags, moreDiags); !diags.HasErrors() && !result.IsUntouched {
		result.Plan, made.Basis = made, basis
		if request.Review == nil {
			diags = append(diags, warnOfWorkspace(made, request.Workspace)...)
		}
	}
	return diags
}

func (p *Previewer) plan(ctx context.Context, providers *Providers, request plan.Request, result *Result) (*plan.Plan, hcl.Diagnostics) {
	if result.request.Base != nil {
		return p.compare(ctx, request, providers, result)
	}
	if !p.IsBrief {
		request.Cache = cmp.Or(p.cache.Swap(nil), &plan.Cache{})
		defer p.cache.Store(request.Cache)
	}
	return plan.Make(ctx, request)
}

// Source returns the bytes of a file that a diagnostic names.
func (r *Result) Source(filename string) ([]byte, error) {
	if given := r.request.State; given != nil && given.Name == filename {
		return given.Content, nil
	}
	if content, ok := r.sources[filename]; ok {
		return content, nil
	}
	return r.request.Folder.Source(filename)
}

// Report returns the diagnostics as they are shown.
func (r *Result) Report(options view.Options) []view.Diagnostic {
	if r.Attempt != nil && len(r.Diagnostics) > 0 {
		return view.OfPlan(r.Attempt, options).Diagnostics(r.Diagnostics, r.Source)
	}
	return view.Diagnostics(r.Diagnostics, r.Source, options)
}

// JSON returns the plan JSON, or with errors the document that lists the diagnostics.
func (r *Result) JSON() ([]byte, error) {
	if r.Plan != nil {
		return planjson.Write(r.Plan, view.StoredWarnings(r.Report(view.Options{}))...)
	}
	return json.Marshal(struct {
		Errored     bool              `json:"errored"`
		Diagnostics []view.Diagnostic `json:"diagnostics"`
	}{true, r.Report(view.Options{})})
}
