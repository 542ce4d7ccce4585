package eval

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/quick"
	"github.com/planlens/planlens/engine/internal/provider"
)

// Import is one instance of an import block.
type Import struct {
	To      addrs.ResourceInstance
	Request provider.ImportRequest
	// Doubt is set, and Request is empty, if the ID depends on something that is not readable offline.
	Doubt addrs.Doubt
	Range hcl.Range
}

// addImports adds the import blocks of every module. As in Terraform, a caller's import blocks for a resource take precedence over those in the modules
// that it calls.
func (b *builder) addImports() {
	importers := map[addrs.ConfigResource]*config.Tree{}
	for module := range b.Config.All() {
		for _, block := range module.Imports {
			target := importTarget(module.Path, block)
			if importers[target] == nil {
				importers[target] = module
			}
			if importers[target] == module {
				b.addImport(module, block, target)
			}
		}
	}
}

// importTarget is the full address of the resource that an import block in the given module names.
func importTarget(module addrs.Module, block *config.Import) addrs.ConfigResource {
	for _, name := range block.Block.Module.Calls() {
		module = module.Child(name)
	}
	return addrs.ConfigResource{Module: module, Resource: block.Block.Resource}
}

func (b *builder) addImport(tree *config.Tree, block *config.Import, target addrs.ConfigResource) {
	node := b.add(tree, symbol{kind: importSymbol, name: strconv.Itoa(len(b.nodes))}, "import of "+block.Block.String(), block.Declaration)
	node.evaluate = func(w *walk, module *Module, _ cachedInstance) hcl.Diagnostics {
		return w.importAll(block, module.frame(node))
	}
	inside := site{module: tree, repetition: config.Repetition{ForEach: block.ForEach}}
	b.read(node, site{module: tree}, block.ForEach)
	b.read(node, inside, append(slices.Collect(maps.Values(block.To.Keys)), block.ID, block.Identity)...)
	if resource := b.resources[target]; resource != nil {
		resource.Node.After(node)
	} else if !tree.Hides(block.Block.Module) {
		b.report(node, importLacksBlock(block.Range, target.String()))
	}
}

func importLacksBlock(at hcl.Range, addr string) hcl.Diagnostics {
	return diag.Error(at, "Configuration for import target does not exist", "The configuration does not declare %s. Add a resource block for it before importing.", addr)
}

func (w *walk) importAll(block *config.Import, seen *frame) hcl.Diagnostics {
	if block.ForEach == nil {
		return w.importOne(block, seen)
	}
	collection, diags := seen.evaluateForImport(block.ForEach, cty.Value.IsKnown)
	switch value := collection.value; {
	case diags.HasErrors():
		return diags
	case !value.IsKnown() && collection.doubt.IsSet():
		return w.doubtImports(block, seen.module, collection.doubt)
	case !value.IsKnown() || value.IsNull() || value.IsMarked() || !value.CanIterateElements():
		return about(block.ForEach, seen.context, "Invalid for_each argument", "for_each needs a collection that is known while planning and is not sensitive.")
	}
	for key, value := range collection.value.Elements() {
		scope := seen.module.Scope().With("each", cty.ObjectVal(map[string]cty.Value{"key": key, "value": value}))
		scope.doubt = collection.doubt
		diags = append(diags, w.importOne(block, seen.within(scope))...)
	}
	return diags
}

// doubtImports records that any instance of the block's target may be imported, since its keys are not readable offline.
func (w *walk) doubtImports(block *config.Import, module *Module, doubt addrs.Doubt) hcl.Diagnostics {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	target := importTarget(module.Config.Path, block)
	if other := w.doubtfulImports[target]; other == nil || other.Doubt.Cause != addrs.NeedsState {
		w.doubtfulImports[target] = &Import{Doubt: doubt, Range: block.Range}
	}
	return nil
}

// importNeedingState returns an import into a block that cannot be worked out without the state, or nil.
func (r *Result) importNeedingState(target addrs.ConfigResource) *Import {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	if imported := r.doubtfulImports[target]; imported != nil && imported.Doubt.Cause == addrs.NeedsState {
		return imported
	}
	return nil
}

// evaluateForImport evaluates what an import block needs to know while planning.
func (f *frame) evaluateForImport(expr hcl.Expression, isKnownEnough func(cty.Value) bool) (result, hcl.Diagnostics) {
	evaluated, diags := f.evaluate(expr)
	if !diags.HasErrors() && !evaluated.doubt.IsSet() && !isKnownEnough(evaluated.value) {
		evaluated.doubt = f.stateDoubt(expr)
	}
	return evaluated, diags
}

func (w *walk) importOne(block *config.Import, seen *frame) hcl.Diagnostics {
	var keyDoubt addrs.Doubt
	traversal, diags := block.To.Resolve(func(expr hcl.Expression) (cty.Value, hcl.Diagnostics) {
		key, diags := seen.evaluateForImport(expr, cty.Value.IsWhollyKnown)
		keyDoubt = cmp.Or(keyDoubt, key.doubt)
		return key.value, diags
	})
	if keyDoubt.IsSet() {
		return w.doubtImports(block, seen.module, keyDoubt)
	}
	if diags.HasErrors() {
		return diags
	}
	// The address has already been checked, with a placeholder for each key.
	target, _ := addrs.TargetOf(traversal)
	imported := &Import{To: target.Instance(), Range: block.Range}
	imported.To.Module = slices.Concat(seen.module.Addr, imported.To.Module)
	if diags := imported.identify(block, seen); diags.HasErrors() {
		return diags
	}
	if imported.Doubt.Cause == addrs.NeedsState {
		return w.doubtImports(block, seen.module, imported.Doubt)
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if other := w.imports[imported.To.String()]; other != nil {
		later := slices.MaxFunc([]hcl.Range{other.Range, block.Range}, func(a, b hcl.Range) int { return a.Start.Byte - b.Start.Byte })
		return diag.Error(later, "Duplicate import", "%s is imported twice. Remove one of the two.", imported.To)
	}
	w.imports[imported.To.String()] = imported
	return nil
}

func (i *Import) identify(block *config.Import, seen *frame) hcl.Diagnostics {
	expr, ty := block.ID, cty.String
	if expr == nil {
		expr, ty = block.Identity, cty.DynamicPseudoType
	}
	evaluated, diags := seen.evaluateForImport(expr, cty.Value.IsWhollyKnown)
	if i.Doubt = evaluated.doubt; diags.HasErrors() || i.Doubt.IsSet() {
		return diags
	}
	switch value, err := quick.Convert(seen.meter.Bounds(), evaluated.value, ty); {
	case err != nil || value.IsNull() || !value.IsWhollyKnown() || value.ContainsMarked() || value.RawEquals(cty.StringVal("")):
		return about(expr, seen.context, "Invalid import id", "The import's id or identity must be known while planning, not empty, and neither sensitive nor ephemeral.")
	case block.ID != nil:
		i.Request.ID = value.AsString()
	default:
		i.Request.Identity = value
	}
	return nil
}

func (r *Result) importOf(addr addrs.ResourceInstance) *Import {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	if len(r.imports)+len(r.doubtfulImports) == 0 {
		return nil
	}
	if imported := r.imports[addr.String()]; imported != nil {
		return imported
	}
	return r.doubtfulImports[addr.Config()]
}

func (r *Result) checkImportTargets() hcl.Diagnostics {
	var diags hcl.Diagnostics
	for _, imported := range r.imports {
		if standing := r.Standing(imported.To); standing == NoModuleInstance || standing == NoInstance {
			diags = append(diags, importLacksBlock(imported.Range, imported.To.String())...)
		}
	}
	return diags
}
