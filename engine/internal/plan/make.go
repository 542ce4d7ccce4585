package plan

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/plan/moves"
	"github.com/planlens/planlens/engine/internal/state"
)

// planner is the eval.Resolver that plans each instance and collects the changes.
type planner struct {
	Request
	graph *eval.Graph
	moves *moves.Moves
	slots eval.Slots
	cache *eval.Cache
	// objects is the stored state after its moves. It does not change during the walk.
	objects *objectIndex
	// covers reports whether -target and -exclude leave an instance in the plan.
	covers       func(addrs.ResourceInstance) bool
	createsFirst func(*eval.Resource) bool
	ahead        lookahead

	mutex   sync.Mutex
	plan    *Plan
	index   changeIndex
	priors  map[*state.Object]*priorReading
	waiting map[*eval.Resource]*waiting
}

// Make makes a plan. If there are errors, the plan is nil, or is marked Errored and is good only for masking the secrets in the diagnostics.
func Make(ctx context.Context, request Request) (made *Plan, diags hcl.Diagnostics) {
	defer func() { diags = diag.Tidy(diags) }()
	defer diag.Recover(&diags, diag.Nowhere)
	request.Mode = cmp.Or(request.Mode, Normal)
	cache := cacheFor(request)
	request.State = cmp.Or(request.State, state.New())
	if diags = request.check(); diags.HasErrors() {
		return nil, diags
	}
	graph, diags := Prepare(ctx, request)
	if graph == nil {
		return nil, diags
	}
	p := newPlanner(request, graph)
	p.cache = cache
	if request.Preview || !diags.HasErrors() {
		diags = append(diags, p.run(ctx, diags.HasErrors())...)
	}
	p.plan.Errored = diags.HasErrors()
	return p.plan, diags
}

func newPlanner(request Request, graph *eval.Graph) *planner {
	return &planner{
		Request: request, graph: graph, slots: eval.NewSlots(request.Parallelism),
		index:   changeIndex{byBlock: map[addrs.ConfigResource][]*Change{}, byAddr: map[string]*Change{}},
		priors:  map[*state.Object]*priorReading{},
		waiting: map[*eval.Resource]*waiting{},
		plan: &Plan{
			Bounds:  request.Folder.Bounds(),
			Options: request.Options, Preview: request.Preview, Refreshed: request.Refresh, Timestamp: request.Now,
			Workspace: graph.Config.Workspace, Variables: givenVariables(graph.Config), Config: graph.Config,
			Modules: request.OverrideSources.Modules, Stored: request.State, Prior: request.State.Clone(),
		},
	}
}

func givenVariables(root *config.Tree) map[string]cty.Value {
	values := make(map[string]cty.Value, len(root.Variables))
	for name, variable := range root.Variables {
		value := variable.Default
		if input, ok := root.Inputs[name]; ok {
			value = input.Value
		}
		values[name] = variable.Mark(value)
	}
	return values
}

func (p *planner) run(ctx context.Context, hasErrors bool) hcl.Diagnostics {
	root := p.graph.Config
	var diags hcl.Diagnostics
	if p.moves, diags = moves.Apply(root, p.plan.Prior); diags.HasErrors() {
		return diags
	}
	// An error in the lock file was already reported when the providers were found.
	locks, _ := root.Locks()
	p.objects = indexObjects(p.plan.Prior, locks)
	selection := p.selection()
	walk, moreDiags := p.graph.Walk(ctx, eval.Options{
		Resolver: p, Selection: selection, Slots: p.slots, Cache: p.cache, ConditionsOnlyWarn: p.Mode != Normal, LacksState: p.LacksState,
	})
	p.ahead.end()
	p.plan.Evaluation = walk
	diags = slices.Concat(diags, moreDiags, p.moves.CheckSources(walk), checkRemovedBlocks(root), p.checkMovesAreCovered())
	if hasErrors || diags.HasErrors() {
		return diags
	}
	p.storeSkipDestroy(walk)
	diags = append(diags, p.planOrphans(ctx, walk)...)
	p.plan.Outputs = OutputChanges(walk, p.State, p.Options)
	if p.Mode != Destroy {
		p.plan.Checks = walk.Checks()
	}
	diags = append(diags, p.warnOfOptions()...)
	p.sort()
	return slices.Concat(diags, p.plan.warnOfUnknownFields(), p.plan.warnOfInvocations())
}

func (p *planner) sort() {
	order.Sort(p.plan.Changes, compareChanges)
	order.Sort(p.plan.Drift, compareChanges)
	order.Sort(p.plan.Data, func(a, b *DataResult) int { return a.Addr.Compare(b.Addr) })
}

// Resolve implements eval.Resolver.
func (p *planner) Resolve(ctx context.Context, instance *eval.Instance) (eval.Outcome, hcl.Diagnostics) {
	switch mode := instance.Addr.Resource.Mode; {
	case mode == addrs.Data:
		return p.planData(ctx, instance)
	case mode == addrs.Ephemeral:
		return p.planEphemeral(instance)
	case p.Mode == Normal:
		return p.planManaged(ctx, instance)
	}
	stored := p.objects.current(instance.Addr)
	if stored == nil {
		return eval.Outcome{}, nil
	}
	prior, diags := p.prior(ctx, stored, instance.Provider, instance.Block.Type)
	if diags.HasErrors() || prior.Value.IsNull() {
		return eval.Outcome{}, instance.Place(diags)
	}
	return eval.Outcome{Value: prior.marked}, instance.Place(diags)
}

// Kept implements eval.Resolver. References still see a stored object unless this plan decides what becomes of it.
func (p *planner) Kept(ctx context.Context, walk *eval.Result, block *eval.Resource, module addrs.ModuleInstance) map[addrs.Key]cty.Value {
	if p.Mode == Normal && !p.IsPartial() {
		return nil
	}
	kept := map[addrs.Key]cty.Value{}
	for _, stored := range p.objects.ofResource(module, block.Addr.Resource) {
		isDecided := p.covers(stored.Addr) && (p.Mode == Normal || block.Addr.Resource.Mode == addrs.Data)
		if stored.Deposed != "" || isDecided {
			continue
		}
		answering := walk.Provider(addrs.ProviderInstance{ProviderConfig: block.Wiring.Addr, Key: stored.Provider.Key})
		if answering == nil {
			kept[stored.Addr.Key] = cty.DynamicVal
		} else if prior, diags := p.prior(ctx, stored, answering, block.Type); !diags.HasErrors() && !prior.Value.IsNull() {
			// What is wrong with an object is reported where it is planned.
			kept[stored.Addr.Key] = prior.marked
		}
	}
	return kept
}

func (p *planner) add(change *Change) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.plan.Changes = append(p.plan.Changes, change)
}

// indexed returns the index of the changes so far. It is updated on demand, since few plans need it. The caller must hold the mutex.
func (p *planner) indexed() *changeIndex {
	index := &p.index
	for _, change := range p.plan.Changes[index.count:] {
		block := change.Addr.Config()
		if index.byBlock[block] = append(index.byBlock[block], change); change.Deposed == "" {
			index.byAddr[change.Addr.String()] = change
		}
	}
	index.count = len(p.plan.Changes)
	return index
}

type changeIndex struct {
	count   int
	byBlock map[addrs.ConfigResource][]*Change
	byAddr  map[string]*Change
}

func compareChanges(a, b *Change) int {
	return cmp.Or(a.Addr.Compare(b.Addr), cmp.Compare(a.Deposed, b.Deposed))
}
