package eval

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/diag"
)

// resource resolves a block's instances in one module instance.
func (w *walk) resource(block *Resource, module *Module, earlier past) hcl.Diagnostics {
	seen := sync.OnceValue(func() *frame { return module.frame(block.Node) })
	var before *resourceResult
	if earlier.holds {
		before = earlier.module.resource(block.Addr.Resource)
	}
	var expanded expansion
	var diags hcl.Diagnostics
	if before != nil && before.expansion.doubt == "" {
		expanded, diags = before.expansion, w.Graph.meter.AddInstances(len(before.expansion.keys), block.Config.Range)
	} else {
		before = nil
		expanded, diags = seen().expand(block.Config.Repetition, block.Config.Range)
	}
	if diags.HasErrors() {
		return diags
	}
	whole := addrs.ResourceInstance{Module: module.Addr, Resource: block.Addr.Resource}
	resolved := &resourceResult{addr: whole.String(), block: block, expansion: expanded, instances: make(map[addrs.Key]*Instance, len(expanded.keys))}
	var instances []*Instance
	for _, key := range expanded.keys {
		if addr := whole.WithKey(key); w.Selection.Covers(addr) {
			instance := &Instance{Addr: addr, Block: block, Scope: expanded.scope(module, key), Import: w.importOf(addr), outer: seen}
			instances, resolved.instances[key] = append(instances, instance), instance
		} else if checkKind(block.Node) != "" {
			w.record(block.Node, module, key, CheckUnknown, "")
		}
	}
	diags = append(diags, Each(w.ctx, w.Slots, instances, func(instance *Instance) hcl.Diagnostics { return w.instance(instance, earlier) })...)
	switch {
	case expanded.doubt != "":
		resolved.result = result{cty.DynamicVal, expanded.doubt}
		w.leaveUndecided(undecidedBy(addrs.Target(whole), block.Config.Expr(), expanded.doubt))
	case before.isRepeatedBy(instances):
		resolved.gathered, resolved.isRepeated = before.gathered, true
	default:
		resolved.gather(w.Resolver.Kept(w.ctx, w.Result, block, module.Addr), instances)
	}
	module.mutex.Lock()
	defer module.mutex.Unlock()
	module.resources[whole.Resource] = resolved
	return diags
}

// isRepeatedBy reports whether the resolver has given each instance its outcome again. The result may be nil.
func (r *resourceResult) isRepeatedBy(instances []*Instance) bool {
	return r != nil && !slices.ContainsFunc(instances, func(instance *Instance) bool {
		return instance.Outcome.Memo == nil || instance.Outcome.Memo != r.instances[instance.Addr.Key].Outcome.Memo
	})
}

func (i *Instance) recall(earlier past) {
	if !earlier.sameProvider {
		return
	}
	if before := earlier.module.Instance(i.Addr.Resource, i.Addr.Key); before != nil && before.ProviderAddr == i.ProviderAddr {
		i.Earlier, i.IsAsBefore = before.Outcome, earlier.holds
	}
}

func (r *resourceResult) gather(kept map[addrs.Key]cty.Value, instances []*Instance) {
	r.objects, r.partial = make(map[addrs.Key]cty.Value, len(instances)), map[addrs.Key]bool{}
	r.argumentDoubts = map[string]string{}
	maps.Copy(r.objects, kept)
	for _, instance := range instances {
		key, outcome := instance.Addr.Key, instance.Outcome
		r.doubt = cmp.Or(r.doubt, outcome.Doubt)
		maps.Copy(r.argumentDoubts, outcome.ArgumentDoubts)
		if outcome.Value != cty.NilVal {
			r.objects[key] = outcome.Value
		}
		if outcome.Partial && r.block.Type.Open {
			r.partial[key] = true
		}
	}
	r.value = collect(r.block.Config.Repetition, r.objects, r.block.Type.Schema.Type())
}

func (w *walk) instance(instance *Instance, earlier past) (diags hcl.Diagnostics) {
	block, key := instance.Block, instance.Addr.Key
	defer diag.Recover(&diags, block.Config.Range)
	if diags = w.chooseProvider(instance); diags.HasErrors() {
		return diags
	}
	if len(block.Config.Preconditions) > 0 {
		if diags = w.require(block.Node, key, instance.frame(), block.Config.Preconditions, "Resource precondition failed"); diags.HasErrors() {
			return diags
		}
	}
	instance.recall(earlier)
	outcome, moreDiags := w.Resolver.Resolve(w.ctx, instance)
	if moreDiags.HasErrors() && block.Config.Check != nil {
		w.record(w.Graph.declared[block.Node.module][symbol{kind: checkSymbol, name: block.Config.Check.Name}], instance.Scope.Module, nil, CheckFail, moreDiags[0].Summary)
		moreDiags = asWarnings(moreDiags)
	}
	instance.Outcome, instance.Earlier, instance.inner = outcome, Outcome{}, nil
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
