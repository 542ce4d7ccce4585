package baseline

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/config"
	"github.com/planlens/planlens/engine/internal/eval"
	"github.com/planlens/planlens/engine/internal/shortcut"
)

// object is what has been planned for an instance.
type object struct {
	// identity is its address in the base revision.
	identity string
	// filled is the unmarked planned value. It has a stand-in for each unknown that stays as it was.
	filled cty.Value
	// changes is set unless it stays as it was, and surely if that is certain.
	changes, surely bool
}

func (t *tracer) modulePlace(module *eval.Module) *place {
	if t.modules[module] == nil {
		t.modules[module] = &place{scope: module.Scope()}
	}
	return t.modules[module]
}

// repeatedPlace is that of one instance of a block.
func (t *tracer) repeatedPlace(scope eval.Scope, forEach hcl.Expression, key addrs.Key) *place {
	inner := &place{scope: scope}
	if forEach != nil && key != nil {
		inner.bound = map[string]source{"each.value": t.modulePlace(scope.Module).source(forEach).at(key)}
	}
	return inner
}

func (t *tracer) instancePlace(instance *eval.Instance) *place {
	return t.repeatedPlace(instance.Scope, instance.Block.Config.ForEach, instance.Addr.Key)
}

func (t *tracer) callerPlace(module *eval.Module) *place {
	if t.callers[module] == nil {
		t.callers[module] = t.repeatedPlace(module.Caller, module.Config.Call.ForEach, module.Addr[len(module.Addr)-1].Key)
	}
	return t.callers[module]
}

func (t *tracer) ofReference(at *place, traversal hcl.Traversal, path []addrs.Key) origin {
	steps, _ := addrs.KeysOf(traversal)
	steps = slices.Concat(steps, path)
	root := traversal.RootName()
	if from, ok := at.bound[root]; ok && len(steps) > 0 {
		return t.of(from.at(steps[1:]...))
	}
	if from, ok := at.bound[root+".value"]; ok && len(steps) > 1 && steps[1] == addrs.StringKey("value") {
		return t.of(from.at(steps[2:]...))
	}
	if ref, err := addrs.ParseReference(traversal); err == nil && len(steps) > 0 {
		named := len(traversal) - len(ref.Rest)
		if ref.Key != nil {
			named--
		}
		if found, ok := t.ofDeclared(at.scope.Module, ref, steps[named:]); ok {
			return found
		}
	}
	// What is left is a root variable, or an iterator over what is not known and is traced beside it.
	return within(combine("name"), steps)
}

func (t *tracer) ofDeclared(module *eval.Module, ref addrs.Reference, path []addrs.Key) (origin, bool) {
	switch tree := module.Config; {
	case ref.Kind == addrs.ToLocal && tree.Locals[ref.Name] != nil:
		return t.of(t.modulePlace(module).source(tree.Locals[ref.Name].Expr).at(path...)), true
	case ref.Kind == addrs.ToVariable && tree.Call != nil && tree.Call.Arguments[ref.Name] != nil:
		return t.of(t.callerPlace(module).source(tree.Call.Arguments[ref.Name].Expr).at(path...)), true
	case ref.Kind == addrs.ToModule && tree.Children[ref.Name] != nil:
		return t.ofOutput(module, tree.Children[ref.Name], path), true
	case ref.Kind == addrs.ToResource && tree.Resources[ref.Resource] != nil:
		return t.ofResource(module, ref.Resource, path), true
	}
	return origin{}, false
}

// splitKey takes an instance's key off the front of a path.
func splitKey(repetition config.Repetition, path []addrs.Key) (addrs.Key, []addrs.Key) {
	if (repetition.Count == nil && repetition.ForEach == nil) || len(path) == 0 {
		return nil, path
	}
	return path[0], path[1:]
}

func (t *tracer) ofOutput(caller *eval.Module, called *config.Tree, path []addrs.Key) origin {
	key, rest := splitKey(called.Call.Repetition, path)
	if child := caller.Child(called.Call.Name, key); child != nil && len(rest) > 0 {
		name, _ := rest[0].(addrs.StringKey)
		if output := called.Outputs[string(name)]; output != nil {
			return t.of(t.modulePlace(child).source(output.Value).at(rest[1:]...))
		}
	}
	return within(t.ofUndecidedCall(caller, called), path)
}

// ofUndecidedCall covers all that could make a difference to a call whose instances are not known.
func (t *tracer) ofUndecidedCall(caller *eval.Module, called *config.Tree) origin {
	at := t.modulePlace(caller)
	parts := []origin{t.ofAll(called.Source+" "+called.Version, at, called.Call.Expr())}
	for _, name := range slices.Sorted(maps.Keys(called.Call.Arguments)) {
		parts = append(parts, t.ofAll(name, at, called.Call.Arguments[name].Expr))
	}
	for module := range called.All() {
		for _, file := range module.Files {
			content, _ := module.Folder.ReadFile(file)
			parts = append(parts, combine(words(content)))
		}
		if module.Unavailable == "" {
			parts = append(parts, t.ofAnyFile(module))
		}
	}
	return combine("call "+called.Call.Name, parts...)
}

func (t *tracer) ofResource(module *eval.Module, addr addrs.Resource, path []addrs.Key) origin {
	walk := module.Result()
	block := walk.Graph.Resource(addrs.ConfigResource{Module: module.Config.Path, Resource: addr})
	key, rest := splitKey(block.Config.Repetition, path)
	instance := walk.Instance(addrs.ResourceInstance{Module: module.Addr, Resource: addr, Key: key})
	if instance == nil {
		return within(t.ofUndecidedBlock(module, block), path)
	}
	planned, ok := t.objects[instance]
	if !ok {
		// The same question to the same provider has the same answer.
		return within(combine(addr.Type, t.ofBody(t.instancePlace(instance), block.Body), t.ofProvider(instance)), rest)
	}
	value := descend(planned.filled, rest)
	switch {
	case shortcut.IsWhollyKnown(value):
		return within(combine(planned.identity, originOfKnown(value)), rest)
	case !planned.changes:
		return within(combine(planned.identity), rest)
	}
	return within(combine("changed "+instance.Addr.String(), origin{isNew: planned.surely}), rest)
}

func (t *tracer) ofUndecidedBlock(module *eval.Module, block *eval.Resource) origin {
	at := t.modulePlace(module)
	return combine(block.Addr.Resource.String(), t.ofAll("repeats", at, block.Config.Expr()), t.ofBody(at, block.Body))
}

func (t *tracer) ofBody(at *place, body *config.Bound) origin {
	var parts []origin
	for _, name := range slices.Sorted(maps.Keys(body.Arguments)) {
		parts = append(parts, t.ofAll(name, at, body.Arguments[name].Expr))
	}
	for _, block := range body.Blocks {
		parts = append(parts, t.ofAll(block.Type, at, block.ForEach), t.ofBody(at, block.Body))
	}
	return combine("body", parts...)
}

func (t *tracer) ofProvider(instance *eval.Instance) origin {
	wiring := instance.Block.Wiring
	module := instance.Scope.Module
	for module.Config.Path != wiring.Addr.Module {
		module = module.Caller.Module
	}
	label := fmt.Sprint(wiring.Addr.Provider.Canonical(), instance.ProviderAddr.Key)
	if wiring.Block == nil {
		return combine(label)
	}
	settings, ok := t.providers[wiring.Block]
	if !ok {
		// The plan has bound this body to its true schema without error.
		body, _ := wiring.Block.Body.Bind(wiring.Block.Body.Shape().Loose())
		if at := t.modulePlace(module); len(body.Uses()) > 0 {
			settings = combine("provider", t.ofAll("repeats", at, wiring.Block.ForEach), t.ofBody(at, body))
		}
		t.providers[wiring.Block] = settings
	}
	return combine(label, settings)
}
