package preview

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/modules"
	"github.com/planlens/planlens/engine/internal/lang/terragrunt"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/plan/compare"
)

// unitRun previews the units on which the one of a request depends. In a comparison each is compared too, so that its outputs have terms in both revisions.
type unitRun struct {
	ctx       context.Context
	request   Request
	providers *Providers
	cache     *UnitCache
	// head is the only revision of a preview against a state.
	head, base *revision
	// settings has all that a dependency's preview takes from the request.
	settings string
}

// revision has the dependencies of one revision, by their absolute folders.
type revision struct {
	*unitRun
	folder     *files.Folder
	repository string
	done       map[string]*dependency
	// chain lists those that are under way.
	chain []string
	// simulated has the base revision's plans, until the later revision's are made against them.
	simulated map[string]*compare.Base
}

func (p *Previewer) newUnitRun(ctx context.Context, request Request, providers *Providers) *unitRun {
	run := &unitRun{ctx: ctx, request: request, providers: providers, cache: cmp.Or(request.Units, &p.units)}
	dir := request.Folder.Place().Dir
	repository := terragrunt.Repository(request.Folder)
	run.head = &revision{unitRun: run, folder: request.Folder, repository: repository, done: map[string]*dependency{}}
	if base := request.Base; base != nil {
		run.base = &revision{unitRun: run, folder: base, repository: repository, done: map[string]*dependency{}, simulated: map[string]*compare.Base{}}
		if _, isWithin := files.Below(repository, base.Place().Dir); !isWithin {
			run.base.repository = base.Abs(files.Relative(dir, repository))
		}
	}
	run.request.OverrideSources = config.OverrideSources{SampleAccount: request.OverrideSources.SampleAccount, Modules: map[string]string{}}
	for source, supplied := range request.OverrideSources.Modules {
		run.request.OverrideSources.Modules[source] = request.Folder.Abs(supplied)
	}
	// Only what is in the environment reaches a dependency, whose variables are not the root module's.
	run.request.Variables = config.Variables{Environment: request.Variables.Environment, LeaveUnknown: true}
	run.request.Terragrunt.Unit, run.request.State, run.request.Options = "", nil, plan.Options{}
	place := request.Folder.Place()
	run.settings = fmt.Sprintf("%#v", []any{
		request.Terragrunt.Env, request.Terragrunt.Features, run.request.OverrideSources, request.Variables.Environment, request.Workspace, request.Base != nil, repository,
		place.Bounds, place.Home, place.DataDir, request.Packs.CanFetch,
	})
	for _, pack := range request.Packs.Own {
		run.settings += modules.Digest(pack.Content)
	}
	return run
}

// loading is the request to load the unit in a folder of the revision.
func (r *revision) loading(folder *files.Folder, parser *config.Parser) terragrunt.Request {
	return terragrunt.Request{
		Options: r.request.Terragrunt, Folder: folder, Parser: parser, Modules: r.request.Modules, OverrideSources: r.request.OverrideSources,
		Repository: r.repository, IsComparison: r.base != nil, Outputs: func(dir string) *terragrunt.Outputs { return &r.dependency(dir).outputs },
	}
}

// dependency returns the preview of the unit in a folder, from the cache if nothing that it read has changed.
func (r *revision) dependency(dir string) *dependency {
	if found := r.done[dir]; found != nil {
		return found
	}
	own := r.folder.Place().Dir
	if start := slices.Index(append([]string{own}, r.chain...), dir); start >= 0 {
		var names []string
		for _, each := range append(append([]string{own}, r.chain...)[start:], dir) {
			names = append(names, files.Relative(r.repository, each))
		}
		return refused("is part of a cycle: " + strings.Join(names, " → ") + ".")
	}
	if err := r.folder.Bounds().Check(limits.UnitChain, len(r.chain)); err != nil {
		return refused("is too far down: " + err.Error() + ".")
	}
	var earlier *dependency
	if r == r.head && r.base != nil {
		earlier = r.base.dependency(dir)
	}
	r.chain = append(r.chain, dir)
	defer func() { r.chain = r.chain[:len(r.chain)-1] }()
	key := strings.Join([]string{path.Join(r.folder.Place().Root, files.Relative(own, dir)), dir, r.settings}, "\n")
	// A unit that is as it was has the base revision's outputs, with no second plan.
	for _, candidate := range append([]*dependency{earlier}, r.cache.entries(key)...) {
		if candidate != nil && (candidate == earlier || candidate.earlier == earlier) && r.confirms(dir, candidate) {
			r.done[dir] = candidate
			return candidate
		}
	}
	made := r.preview(dir, earlier)
	if r.done[dir] = made; made.isLasting && r.providers.Missing == nil && r.ctx.Err() == nil {
		r.cache.add(key, made)
	}
	return made
}

func refused(why string) *dependency {
	return &dependency{outputs: terragrunt.Outputs{Failure: why, IsFatal: true, Term: trace.NewTerm(trace.Leaf, why)}}
}

// view returns a folder whose reads and names depend in no way on which unit asks.
func (r *revision) view(dir string) (*files.Folder, error) {
	return r.folder.View(files.Layout{Dir: dir, HasOwnNames: true})
}

func (r *revision) confirms(dir string, kept *dependency) bool {
	folder, err := r.view(dir)
	return kept.isLasting && err == nil && folder.Confirms(kept.answers) && kept.packages.confirmedBy(r.request.Modules, folder.Bounds()) &&
		!slices.ContainsFunc(slices.Sorted(maps.Keys(kept.needs)), func(needed string) bool { return r.dependency(needed) != kept.needs[needed] })
}

// preview plans a dependency, and notes all that it reads.
func (r *revision) preview(dir string, earlier *dependency) *dependency {
	made := &dependency{earlier: earlier, needs: map[string]*dependency{}, packages: &packageLog{finder: r.request.Modules}, isLasting: true}
	folder, err := r.view(dir)
	if err != nil {
		return refused("cannot be read: " + err.Error() + ".")
	}
	made.answers = folder.Watch(func() { made.outputs = r.outputsOf(folder, made) })
	made.packages.close()
	parts := []*trace.Term{trace.ContentTerm("what it reads", []byte(made.answers.Digest()+made.packages.digest()))}
	for _, needed := range slices.Sorted(maps.Keys(made.needs)) {
		outputs := made.needs[needed].outputs
		parts, made.isLasting = append(parts, outputs.Term), made.isLasting && made.needs[needed].isLasting
		if !made.needs[needed].isLasting && outputs.IsFatal {
			made.outputs = outputs
		}
	}
	made.outputs.Term = trace.NewTerm(trace.Leaf, "the unit", parts...)
	return made
}

func (r *revision) outputsOf(folder *files.Folder, made *dependency) terragrunt.Outputs {
	parser := new(config.Parser)
	load := r.loading(folder, parser)
	load.Modules = made.packages
	load.Outputs = func(dir string) *terragrunt.Outputs {
		made.needs[dir] = r.dependency(dir)
		return &made.needs[dir].outputs
	}
	if made.earlier != nil {
		load.Defaulted = made.earlier.defaulted
	}
	working, unit, diags := terragrunt.Load(load)
	switch {
	case diags.HasErrors():
		return failed(diags)
	case unit == nil:
		return terragrunt.Outputs{Failure: "does not exist: there is no " + terragrunt.UnitFile + " in that folder.", IsFatal: true}
	case unit.Unavailable != "":
		return terragrunt.Outputs{Failure: "cannot be previewed. " + unit.Unavailable}
	}
	made.defaulted = unit.Defaulted
	request := r.request
	request.Folder, request.Base, request.Variables.Wrapper, request.Workspace = working, nil, unit, cmp.Or(unit.Workspace, request.Workspace)
	providers := *r.providers
	providers.folder = working
	defer func() { r.providers.Missing = providers.Missing }()
	planning := request.ForPlan(parser)
	planning.Preview, planning.LacksState, planning.Modules, planning.Providers = true, true, made.packages, providers.Find
	planned, terms, diags := r.plan(folder.Place().Dir, request, planning, unit, made.earlier)
	if diags.HasErrors() {
		return failed(located(diags, unit))
	}
	outputs := terragrunt.Outputs{Values: map[string]terragrunt.Output{}, Defaults: unit.Defaults}
	var detacher trace.Detacher
	for name, declared := range planned.Config.Outputs {
		// A state has no output that is null.
		if value, _, ok := planned.Evaluation.Root.Output(name); ok && !value.IsNull() {
			output := terragrunt.Output{Value: value, IsSensitive: declared.Sensitive}
			if terms != nil && (!value.IsWhollyKnown() || value.ContainsMarked()) {
				output.Term = detacher.Detach(terms(name), declared.Sensitive)
			}
			outputs.Values[name] = output
		}
	}
	return outputs
}

// plan plans a dependency against its state, against the base revision or as the base revision. The outputs have terms only in a comparison.
func (r *revision) plan(dir string, request Request, planning plan.Request, unit *terragrunt.Unit, earlier *dependency) (*plan.Plan, compare.OutputTerms, hcl.Diagnostics) {
	if r.base == nil {
		root, _ := config.LoadRoot(planning.Folder, planning.Parser) // The plan reports any error.
		stored, basis, diags := new(stateCache).find(request, root, unit, cmp.Or(request.Workspace, config.DefaultWorkspace))
		if diags.HasErrors() {
			return nil, nil, diags
		}
		planning.State, planning.LacksState = stored, basis == plan.AgainstNothing
		made, diags := plan.Make(r.ctx, planning)
		return made, nil, diags
	}
	if earlier != nil && earlier.outputs.Failure == "" {
		if r.base.simulated[dir] == nil {
			// The cache keeps no plans, and making one again gives the same terms.
			r.base.preview(dir, nil)
		}
		if base := r.base.simulated[dir]; base != nil {
			delete(r.base.simulated, dir)
			planning.LacksState = false
			return base.PlanWithTerms(r.ctx, planning)
		}
	}
	planning.Cache = &plan.Cache{}
	base, diags := compare.Simulate(r.ctx, planning)
	if base == nil {
		return nil, nil, diags
	}
	if r == r.base {
		r.simulated[dir] = base
	}
	made, terms := base.Outputs()
	return made, terms, diags
}

// failed names a dependency's first error and its place. The detail may quote a secret that only that unit's own plan can mask.
func failed(diags hcl.Diagnostics) terragrunt.Outputs {
	first, place := diag.Tidy(diags)[0], ""
	if first.Subject != nil {
		place = " at its " + config.Place(*first.Subject)
	}
	return terragrunt.Outputs{Failure: fmt.Sprintf("has the error %q%s. Preview it to see more.", first.Summary, place)}
}
