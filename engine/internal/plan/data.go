package plan

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/offline/overrides"
	"github.com/planlens/planlens/engine/internal/provider"
	"github.com/planlens/planlens/engine/internal/state"
)

func (p *planner) planData(ctx context.Context, instance *eval.Instance) (eval.Outcome, hcl.Diagnostics) {
	config, diags := p.validConfig(ctx, instance)
	if diags.HasErrors() {
		return eval.Outcome{}, diags
	}
	ty := instance.Block.Type
	plain, sensitive := marks.Split(config, marks.Sensitive)
	read := &Change{
		Addr: instance.Addr, MovedFrom: p.moves.Origin(instance.Addr), Provider: p.objects.spelt(instance.ProviderAddr), Type: ty, Action: Read,
		Before: cty.NullVal(ty.Schema.Type()), Doubts: p.argumentsOf(instance, config).Doubts,
	}
	pending, exceeded := p.pendingBefore(instance)
	if exceeded != nil {
		return eval.Outcome{}, exceeded
	}
	if isUnknownUntilApply(plain, read.Doubts) {
		read.Reason, pending.doubt = ReadBecauseConfigUnknown, addrs.Doubt{}
	} else if len(pending.by) > 0 {
		read.Reason = ReadBecauseDependencyPending
	}
	if read.Triggers = pending.by; read.Reason != "" {
		read.After = ty.Marked(ty.Schema.Unread(plain), sensitive)
		outcome, moreDiags := p.observed(ctx, instance, read, p.deferRead(read, pending.doubt))
		return outcome, append(diags, moreDiags...)
	}
	result, moreDiags := p.read(ctx, instance, read, plain, sensitive)
	if instance.Block.Config.Check != nil && p.Mode == Normal && p.Comparison == nil {
		read.Reason, read.After = ReadBecauseCheckNested, result.Value
		p.add(read)
	}
	outcome := eval.Outcome{Value: result.Value, Partial: result.From == provider.Unreadable || !result.Value.IsWhollyKnown()}
	if outcome.Partial {
		outcome.Doubt = cmp.Or(result.Doubt, addrs.Unreadable(instance.Addr))
	}
	if p.Comparison != nil {
		p.Comparison.ObserveReading(instance, &outcome)
	}
	return outcome, append(diags, moreDiags...)
}

// isUnknownUntilApply reports whether an argument would be unknown in a real plan too.
func isUnknownUntilApply(config cty.Value, doubts addrs.Doubts) bool {
	if config.IsWhollyKnown() {
		return false
	}
	for name, value := range values.Attributes(config) {
		if !doubts[name].IsSet() && !value.IsWhollyKnown() {
			return true
		}
	}
	return false
}

func (p *planner) deferRead(read *Change, doubt addrs.Doubt) eval.Outcome {
	p.drop(read.Addr, "")
	if p.Mode != Normal {
		return eval.Outcome{}
	}
	if doubt.IsSet() {
		read.Uncertainty = MayChange
	}
	p.add(read)
	return eval.Outcome{Value: read.After, Doubt: doubt, ArgumentDoubts: read.Doubts, Partial: true}
}

func (p *planner) read(ctx context.Context, instance *eval.Instance, read *Change, config cty.Value, sensitive []cty.Path) (*DataResult, hcl.Diagnostics) {
	ty := read.Type
	result := &DataResult{Addr: read.Addr, Provider: read.Provider, Type: ty}
	reading, diags := instance.Provider.Read(ctx, ty, provider.ReadRequest{Addr: read.Addr, Config: config, Stored: p.storedResult(ctx, instance)})
	if diags = instance.Place(diags); diags.HasErrors() {
		result.Value = ty.Marked(ty.Schema.Unread(config), sensitive)
		return result, diags
	}
	if stored := p.objects.current(read.Addr); stored != nil && reading.From != provider.FromProvider {
		sensitive = slices.Concat(sensitive, stored.SensitivePaths)
	}
	result.Value, result.From, result.SensitiveOutputs = ty.Marked(reading.Value, sensitive), reading.From, reading.SensitiveOutputs
	switch result.From {
	case provider.FromProvider:
		object := state.Object{Addr: read.Addr, Provider: read.Provider}
		diags = append(diags, p.keep(object, ty, Prior{Object: provider.Object{Value: reading.Value}, marked: result.Value})...)
	case provider.Unreadable:
		p.drop(read.Addr, "")
		if result.Doubt = read.Doubts.First(); !result.Doubt.IsSet() {
			result.Override = overrides.Stub(instance.Block, p.graph.Reads(instance.Block))
		}
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.plan.Data = append(p.plan.Data, result)
	return result, diags
}

// storedResult returns a data source's result from the state, for a preview. It is null unless the same provider configuration read it and it can still be
// decoded.
func (p *planner) storedResult(ctx context.Context, instance *eval.Instance) cty.Value {
	ty, stored := instance.Block.Type, p.objects.current(instance.Addr)
	if stored == nil || !p.Preview || stored.Provider.Canonical() != instance.ProviderAddr.Canonical() || stored.Provider.Key != instance.ProviderAddr.Key {
		return NoPrior(ty).Value
	}
	prior, _ := p.prior(ctx, stored, instance.Provider, ty)
	return prior.Value
}

// waiting is what a data block waits for, with what is pending for the module instance that asked last.
type waiting struct {
	eval.Awaited
	module  *eval.Module
	pending fired
}

// pendingBefore returns the pending changes that defer the read of a data source. The instances of a block share them.
func (p *planner) pendingBefore(instance *eval.Instance) (pending fired, exceeded hcl.Diagnostics) {
	if p.Mode != Normal || (p.Comparison != nil && p.Comparison.IsApplied()) {
		return pending, nil
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	found := p.waiting[instance.Block]
	if found == nil {
		found = &waiting{Awaited: p.graph.Awaited(instance.Block)}
		p.waiting[instance.Block] = found
	}
	steps := 0
	if found.module != instance.Scope.Module {
		found.module = instance.Scope.Module
		found.pending, steps = p.findPending(instance, found.Awaited)
	}
	// A saved plan lists them for each instance.
	return found.pending, p.graph.Spend(steps+len(found.pending.by)/2, instance.Block.Config.Range)
}

func (p *planner) findPending(instance *eval.Instance, awaited eval.Awaited) (pending fired, steps int) {
	walk, own := instance.Scope.Module.Result(), instance.Addr.Module
	lookedAt, allUndecided := 0, walk.Undecided()
	concerns := func(addr addrs.ResourceInstance) bool {
		lookedAt++
		return !addr.Module.IsSiblingOf(own)
	}
	for _, block := range awaited.Resources {
		p.addPending(&pending, walk, block.Addr, concerns)
	}
	for _, module := range awaited.Modules {
		for block := range p.objects.byBlock() {
			if block.Resource.Mode == addrs.Managed && module.Contains(block.Module) && p.graph.Resource(block) == nil {
				p.addPending(&pending, walk, block, concerns)
			}
		}
	}
	for _, undecided := range allUndecided {
		if addr := undecided.Addr; isAwaited(awaited, addr) && concerns(addr.Instance()) && p.mayChange(walk, addr) {
			pending.add(addr.Instance(), addrs.Unreadable(addr))
		}
	}
	order.Sort(pending.by, addrs.ResourceInstance.Compare)
	pending.by = slices.CompactFunc(pending.by, addrs.ResourceInstance.Equal)
	const lookedAtPerStep = 8
	return pending, (lookedAt+len(awaited.Resources))/lookedAtPerStep + 3*len(pending.by) + len(allUndecided)
}

func isAwaited(awaited eval.Awaited, target addrs.Target) bool {
	if target.IsModule() {
		return slices.Contains(awaited.Modules, target.Module.Module())
	}
	return slices.ContainsFunc(awaited.Resources, func(block *eval.Resource) bool { return target.Touches(block.Addr) })
}

func (p *planner) addPending(pending *fired, walk *eval.Result, block addrs.ConfigResource, concerns func(addrs.ResourceInstance) bool) {
	for _, change := range p.indexed().byBlock[block] {
		if change.Action != NoOp && concerns(change.Addr) {
			pending.add(change.Addr, change.doubt())
		}
	}
	// Orphans are planned after the walk, but it is already known that they will be removed.
	for _, object := range p.objects.byBlock()[block] {
		if concerns(object.Addr) && p.covers(object.Addr) && isOrphan(object, walk.Standing(object.Addr)) {
			pending.add(object.Addr, addrs.Doubt{})
		}
	}
}

// planEphemeral plans an ephemeral resource without opening it, so its result is unknown.
func (p *planner) planEphemeral(instance *eval.Instance) (eval.Outcome, hcl.Diagnostics) {
	config, diags := instance.Config()
	if diags.HasErrors() {
		return eval.Outcome{}, diags
	}
	ty := instance.Block.Type
	if null := NoPrior(ty).Value; p.Mode == Normal {
		p.add(&Change{Addr: instance.Addr, Provider: p.objects.spelt(instance.ProviderAddr), Type: ty, Action: Open, Before: null, After: null})
	}
	plain, sensitive := marks.Split(config, marks.Sensitive)
	value := ty.Marked(ty.Schema.Unread(plain), sensitive).Mark(marks.Ephemeral)
	return eval.Outcome{Value: value, Doubt: addrs.Unreadable(instance.Addr), Partial: true}, diags
}
