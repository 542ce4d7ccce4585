package eval

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/diag"
	"github.com/planlens/planlens/engine/internal/marks"
	"github.com/planlens/planlens/engine/internal/provider"
)

// Resolver supplies the objects that references to resources see. Its methods are called concurrently.
type Resolver interface {
	// Resolve gives the object of a selected instance, after its preconditions have passed.
	Resolve(context.Context, *Instance) (Outcome, hcl.Diagnostics)
	// Kept gives the objects of a block in one module instance that stay in sight without being
	// resolved, such as those that -target leaves out. A resolved object takes the place of a kept one.
	Kept(ctx context.Context, walk *Result, block *Resource, module addrs.ModuleInstance) map[addrs.Key]cty.Value
}

// Outcome is a resolver's answer for one instance.
type Outcome struct {
	// Value carries its marks. It is cty.NilVal if the instance has no object.
	Value cty.Value
	// Doubt is the address of what is not readable offline, if the unknowns in Value hang on that.
	Doubt string
	// ArgumentDoubts gives the doubt of single attributes, where the other unknowns have none.
	ArgumentDoubts map[string]string
	// Partial is set unless Value is a real object, whole. It matters only for an open type.
	Partial bool
}

// Instance is one instance of a resource, data or ephemeral block.
type Instance struct {
	Addr  addrs.ResourceInstance
	Block *Resource
	// Scope has count or each, and no self.
	Scope        Scope
	ProviderAddr addrs.ProviderInstance
	Provider     provider.Configured
	// Import is set if an import block names the instance.
	Import *Import
	// Outcome is set once the instance is resolved.
	Outcome Outcome

	frame *frame
}

// Config evaluates the block's body. The value carries marks, ephemeral ones only in write-only arguments.
func (i *Instance) Config() (value cty.Value, diags hcl.Diagnostics) {
	defer diag.Recover(&diags, i.Block.Config.Range)
	value, diags = i.frame.decode(i.Block.Body)
	if diags.HasErrors() || i.Addr.Resource.Mode == addrs.Ephemeral || !value.HasMarkDeep(marks.Ephemeral) {
		return value, diags
	}
	plain, ephemeral := marks.Split(value, marks.Ephemeral)
	writeOnly := i.Block.Type.Schema.WriteOnlyPaths(plain)
	for _, path := range ephemeral {
		// With no schema to say which arguments are write-only, any may be.
		if !i.Block.Type.Open && !slices.ContainsFunc(writeOnly, func(allowed cty.Path) bool { return path.HasPrefix(allowed) || allowed.HasPrefix(path) }) {
			diags = append(diags, diag.Error(i.Block.Body.Place(path), "Ephemeral value used in non-ephemeral context",
				"%s would be stored, so it cannot hold an ephemeral value. Use a write-only argument, or ephemeralasnull().", addrs.FormatPath(path))...)
		}
	}
	return value, diags
}

// Doubts gives, for each top-level argument of the given configuration that holds an unknown which is
// not readable offline, the address of what could not be read.
func (i *Instance) Doubts(config cty.Value) map[string]string {
	if len(i.frame.doubts)+len(i.frame.eachDoubt)+len(i.Scope.Module.result.Graph.offlineFunctions) == 0 {
		return nil
	}
	var doubts map[string]string
	for _, use := range i.Block.Node.uses {
		if use.Name == "" || doubts[use.Name] != "" || config.GetAttr(use.Name).IsWhollyKnown() {
			continue
		}
		if doubt := i.frame.doubt(use.Expr); doubt != "" {
			if doubts == nil {
				doubts = map[string]string{}
			}
			doubts[use.Name] = doubt
		}
	}
	return doubts
}

// Place puts a provider's diagnostics at the arguments that they are about, or else at the block.
func (i *Instance) Place(diags hcl.Diagnostics) hcl.Diagnostics {
	placed := placeAt(diags, i.Block.Body.Place)
	for _, diagnostic := range placed {
		for _, use := range i.Block.Node.uses {
			if diagnostic.Expression == nil && use.Expr.Range() == *diagnostic.Subject {
				diagnostic.Expression, diagnostic.EvalContext = use.Expr, i.frame.context
			}
		}
	}
	return placed
}

// resource resolves a block's instances in one module instance.
func (w *walk) resource(block *Resource, module *Module) hcl.Diagnostics {
	seen := module.frame(block.Node)
	expanded, diags := seen.expand(block.Config.Repetition, block.Config.Range)
	if diags.HasErrors() {
		return diags
	}
	whole := addrs.ResourceInstance{Module: module.Addr, Resource: block.Addr.Resource}
	resolved := &resourceResult{addr: whole.String(), block: block, expansion: expanded, instances: map[addrs.Key]*Instance{}}
	var instances []*Instance
	for _, key := range expanded.keys {
		if addr := whole.WithKey(key); w.Selection.Covers(addr) {
			scope := expanded.scope(module, key)
			instances = append(instances, &Instance{Addr: addr, Block: block, Scope: scope, Import: w.importOf(addr), frame: seen.within(scope)})
		} else if checkKind(block.Node) != "" {
			w.record(block.Node, module, key, CheckUnknown, "")
		}
	}
	diags = append(diags, Each(w.ctx, w.Slots, instances, w.instance)...)
	if expanded.doubt != "" {
		resolved.result = result{cty.DynamicVal, expanded.doubt}
		w.leaveUndecided(undecidedBy(addrs.Target(whole), block.Config.Expr(), expanded.doubt))
	} else {
		resolved.gather(w.Resolver.Kept(w.ctx, w.Result, block, module.Addr), instances)
	}
	module.mutex.Lock()
	defer module.mutex.Unlock()
	module.resources[whole.Resource] = resolved
	return diags
}

func (r *resourceResult) gather(kept map[addrs.Key]cty.Value, instances []*Instance) {
	r.objects, r.partial = make(map[addrs.Key]cty.Value, len(instances)), map[addrs.Key]bool{}
	r.argumentDoubts = map[string]string{}
	maps.Copy(r.objects, kept)
	for _, instance := range instances {
		key, outcome := instance.Addr.Key, instance.Outcome
		r.instances[key], r.doubt = instance, cmp.Or(r.doubt, outcome.Doubt)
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

func (w *walk) instance(instance *Instance) (diags hcl.Diagnostics) {
	block, key := instance.Block, instance.Addr.Key
	defer diag.Recover(&diags, block.Config.Range)
	if diags = w.chooseProvider(instance); diags.HasErrors() {
		return diags
	}
	if diags = w.require(block.Node, key, instance.frame, block.Config.Preconditions, "Resource precondition failed"); diags.HasErrors() {
		return diags
	}
	outcome, moreDiags := w.Resolver.Resolve(w.ctx, instance)
	if moreDiags.HasErrors() && block.Config.Check != nil {
		w.record(w.Graph.declared[block.Node.module][symbol{kind: checkSymbol, name: block.Config.Check.Name}], instance.Scope.Module, nil, CheckFail, moreDiags[0].Summary)
		moreDiags = asWarnings(moreDiags)
	}
	instance.Outcome = outcome
	if diags = append(diags, moreDiags...); diags.HasErrors() || len(block.Config.Postconditions) == 0 {
		return diags
	}
	self := outcome.Value
	if self == cty.NilVal || (outcome.Partial && block.Type.Open) {
		self = cty.DynamicVal
	}
	withSelf := instance.frame.within(instance.Scope.With("self", self))
	return append(diags, w.require(block.Node, key, withSelf, block.Config.Postconditions, "Resource postcondition failed")...)
}
