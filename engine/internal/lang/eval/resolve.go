package eval

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
)

// resource resolves a block's instances in one module instance.
func (w *walk) resource(block *Resource, module *Module, earlier cachedInstance) hcl.Diagnostics {
	seen := &lazyFrame{module: module, node: block.Node}
	resolved := &resourceResult{module: module.Addr, block: block}
	var diags hcl.Diagnostics
	var before *resourceResult
	if earlier.holds && !earlier.resource.expansion.doubt.IsSet() {
		before = earlier.resource
		resolved.expansion, diags = before.expansion, w.Graph.meter.AddInstances(len(before.expansion.keys), block.Config.Range)
	} else {
		resolved.expansion, diags = seen.get().expand(block.Config.Repetition, block.Config.Range)
	}
	if diags.HasErrors() {
		return diags
	}
	undecided, isUndecided := w.undecidedOf(resolved, module)
	if isUndecided {
		resolved.expansion = expansion{doubt: undecided.Doubt}
	}
	instances := w.addInstances(resolved, seen, before)
	diags = append(diags, w.resolveAll(resolved, instances, earlier)...)
	switch doubt := resolved.expansion.doubt; {
	case doubt.IsSet():
		resolved.result = result{cty.DynamicVal, doubt}
		w.leaveUndecided(undecided)
	case before != nil && slices.EqualFunc(instances, before.instances, hasOutcomeAgain):
		resolved.gathered, resolved.isRepeated = before.gathered, true
	default:
		resolved.gather(w.Resolver.Kept(w.ctx, w.Result, block, module.Addr), instances)
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	module.resultsOf(block.Node).resources[module.position] = resolved
	return diags
}

// undecidedOf reports whether a block cannot be planned, because its instances, its provider or what it imports is not known.
func (w *walk) undecidedOf(resolved *resourceResult, module *Module) (Undecided, bool) {
	block, addr := resolved.block, addrs.Target(resolved.addr())
	if doubt := resolved.expansion.doubt; doubt.IsSet() {
		return undecidedBy(addr, block.Config.Expr(), doubt), true
	}
	if len(resolved.expansion.keys) == 0 {
		return Undecided{}, false
	}
	if doubt := w.providerDoubt(resolved, module); doubt.IsSet() {
		return Undecided{addr, fmt.Sprintf("Its provider configuration depends on %s, which is %s.", doubt.Source, doubt.Why()), block.Config.Range, doubt}, true
	}
	if imported := w.importNeedingState(block.Addr); imported != nil {
		doubt := imported.Doubt
		return Undecided{addr, fmt.Sprintf("What it imports depends on %s, which is %s.", doubt.Source, doubt.Why()), imported.Range, doubt}, true
	}
	return Undecided{}, false
}

// addInstances creates the selected instances of a block and returns them. before is nil, or a cached result with the same keys whose scopes are reused.
func (w *walk) addInstances(to *resourceResult, seen *lazyFrame, before *resourceResult) []*Instance {
	block, module, keys := to.block, seen.module, to.expansion.keys
	to.instances = make([]*Instance, len(keys))
	selected := make([]*Instance, 0, len(keys))
	for i, key := range keys {
		addr := to.addr().WithKey(key)
		if !w.Selection.Covers(addr) {
			if checkKind(block.Node) != "" {
				w.record(block.Node, module, key, CheckUnknown, "")
			}
			continue
		}
		instance := &Instance{Addr: addr, Block: block, Import: w.importOf(addr), outer: seen}
		if before != nil {
			instance.Scope = before.instances[i].Scope.in(module)
		} else {
			instance.Scope = to.expansion.scope(module, key)
		}
		to.instances[i], selected = instance, append(selected, instance)
	}
	return selected
}

func hasOutcomeAgain(now, before *Instance) bool {
	return now.Outcome.Memo != nil && now.Outcome.Memo == before.Outcome.Memo
}

func (i *Instance) findCached(earlier cachedInstance) {
	if !earlier.sameProvider {
		return
	}
	if before := earlier.resource.instance(i.Addr.Key); before != nil && before.ProviderAddr == i.ProviderAddr {
		i.Earlier, i.IsAsBefore, i.IsUnedited = &before.Outcome, earlier.holds, earlier.isUnedited
	}
}

func (w *walk) instance(instance *Instance, earlier cachedInstance) (diags hcl.Diagnostics) {
	block, key := instance.Block, instance.Addr.Key
	defer diag.Recover(&diags, block.Config.Range)
	if diags = w.Graph.meter.Failure(); diags != nil {
		return diags
	}
	if diags = w.chooseProvider(instance); diags.HasErrors() {
		return diags
	}
	if len(block.Config.Preconditions) > 0 {
		if diags = w.require(block.Node, key, instance.frame(), block.Config.Preconditions, "Resource precondition failed"); diags.HasErrors() {
			return diags
		}
	}
	instance.findCached(earlier)
	outcome, moreDiags := w.Resolver.Resolve(w.ctx, instance)
	if moreDiags.HasErrors() && block.Config.Check != nil {
		w.record(w.Graph.declared[block.Node.module][symbol{kind: checkSymbol, name: block.Config.Check.Name}], instance.Scope.Module, nil, CheckFail, moreDiags[0].Summary)
		moreDiags = asWarnings(moreDiags)
	}
	instance.Outcome, instance.Earlier, instance.inner = outcome, nil, nil
	if diags = append(diags, moreDiags...); diags.HasErrors() || len(block.Config.Postconditions) == 0 {
		return diags
	}
	self := outcome.Value
	if self == cty.NilVal || (outcome.Partial && block.Type.Open) {
		self = cty.DynamicVal
	}
	withSelf := instance.frame().within(instance.Scope.With("self", self))
	return append(diags, w.require(block.Node, key, withSelf, block.Config.Postconditions, "Resource postcondition failed")...)
}
