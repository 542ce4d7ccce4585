package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/facts"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

func (t *Tracer) hopReference(s Site, traversal hcl.Traversal) Hop {
	keys, ok := addrs.KeysOf(traversal)
	if !ok {
		return Hop{}
	}
	root, path := CutName(append(keys, s.Path...))
	name, rest := CutName(path)
	switch bound, isSymbol := s.Scope.symbols[root]; {
	case bound.isIterator && name == "value":
		return Hop{To: bound.origin.At(rest...)}
	case isSymbol && !bound.isIterator:
		return Hop{To: bound.origin.At(path...)}
	case isSymbol || s.Scope.context != nil:
		return Hop{}
	}
	module := s.Module()
	named := module.Addr.Qualify(root + "." + name + FormatKeys(rest))
	switch tree := module.Config; {
	case root == "local" && tree.Locals[name] != nil:
		return Hop{To: t.InModule(module, tree.Locals[name].Expr).At(rest...), Name: named, Place: tree.Locals[name].Range}
	case root == "var" && module.Caller.Module != nil && tree.Call.Arguments[name] != nil && tree.Variables[name] != nil:
		argument, variable := tree.Call.Arguments[name], tree.Variables[name]
		given := t.InCall(module, argument.Expr).At(rest...)
		// A null argument may be replaced by the variable's default.
		if given.Value().IsNull() && !s.Value().IsNull() {
			return Hop{}
		}
		return Hop{To: given, Name: named, Place: argument.Range, Conceals: variable.Sensitive || variable.Ephemeral, declared: defaultsOf(variable)}
	case root == "var" && tree.Parent == nil && tree.Inputs[name].Expr != nil && !t.IsStatic:
		return t.hopInput(tree.Variables[name], tree.Inputs[name], named, rest, s)
	case root == "module" && tree.Calls[name] != nil:
		return t.hopOutput(module, name, rest)
	}
	return Hop{}
}

func (t *Tracer) hopOutput(caller *eval.Module, call string, path []addrs.Key) Hop {
	key, path, ok := CutInstanceKey(caller.Config.Calls[call].Repetition, path)
	child := caller.Child(call, key)
	name, rest := CutName(path)
	if !ok || child == nil || child.Config.Outputs[name] == nil {
		return Hop{}
	}
	output := child.Config.Outputs[name]
	return Hop{
		To: t.InModule(child, output.Value).At(rest...), Name: child.Addr.Qualify(name + FormatKeys(rest)),
		Place: output.Value.Range(), Conceals: output.Sensitive || output.Ephemeral, declared: defaults{optional: output.TypeDefaults},
	}
}

// CutInstanceKey takes a key off a path if the block repeats. It reports false if there is none to take.
func CutInstanceKey(repetition config.Repetition, path []addrs.Key) (addrs.Key, []addrs.Key, bool) {
	switch {
	case repetition.Count == nil && repetition.ForEach == nil:
		return nil, path, true
	case len(path) == 0:
		return nil, nil, false
	}
	// An index is converted to the type of the block's keys, so ["0"] names an instance of count and [0] one of for_each.
	keyType := cty.String
	if repetition.Count != nil {
		keyType = cty.Number
	}
	if _, isIndex := path[0].(addrs.IntKey); isIndex != (repetition.Count != nil) {
		if converted, err := quick.Convert(limits.Admitted(), path[0].Value(), keyType); err == nil {
			key, _ := addrs.KeyOf(converted)
			return key, path[1:], true
		}
	}
	return path[0], path[1:], true
}

// Declared parses a site that refers to something of its module, rather than to a symbol of a loop or a
// template. The path has all the keys that follow the declaration's name.
func (s Site) Declared() (reference addrs.Reference, path []addrs.Key, ok bool) {
	expr, ok := s.Expr.(*hclsyntax.ScopeTraversalExpr)
	if !ok || s.Scope.context != nil {
		return reference, nil, false
	}
	reference, err := addrs.ParseReference(expr.Traversal)
	if _, isSymbol := s.Scope.symbols[expr.Traversal.RootName()]; err != nil || (isSymbol && reference.Kind != addrs.ToEach) {
		return reference, nil, false
	}
	if path, _ = addrs.KeysOf(reference.Rest); reference.Key != nil {
		path = append([]addrs.Key{reference.Key}, path...)
	}
	return reference, append(path, s.Path...), true
}

// Attribute is what a reference to a resource reads.
type Attribute struct {
	Instance *eval.Instance
	Path     []addrs.Key
}

func (a Attribute) String() string { return a.Instance.Addr.String() + FormatKeys(a.Path) }

// Attributes returns the attribute that a site reads, or every instance if it reads a whole block.
func (s Site) Attributes() []Attribute {
	reference, path, ok := s.Declared()
	if !ok {
		return nil
	}
	block := s.Module().Config.Resources[reference.Resource]
	if block == nil {
		return nil
	}
	var attributes []Attribute
	if key, path, ok := CutInstanceKey(block.Repetition, path); !ok {
		for _, instance := range s.Module().Instances(reference.Resource) {
			attributes = append(attributes, Attribute{Instance: instance})
		}
	} else if instance := s.Module().Instance(reference.Resource, key); instance != nil {
		attributes = append(attributes, Attribute{instance, path})
	}
	return attributes
}

// IsConstant reports whether only an edit of the expression can change its value.
func (s Site) IsConstant() bool {
	if _, isReference := s.Expr.(*hclsyntax.ScopeTraversalExpr); isReference {
		return false
	}
	// Each of a large literal's many parts may ask.
	return cached(&s.Scope.constants, s.Expr, func() bool { return len(s.Expr.Variables()) == 0 && facts.IsPure(s.Expr) })
}

// IsInstanceKey reports whether a site is made from the instance's key and nothing else. A key never
// changes for an instance that has not moved.
func (s Site) IsInstanceKey() bool {
	references := s.Expr.Variables()
	return len(references) > 0 && facts.IsPure(s.Expr) && !slices.ContainsFunc(references, func(reference hcl.Traversal) bool {
		name := addrs.FormatTraversal(reference)
		if forEach := s.Scope.symbols["each"].origin; name == "each.value" && forEach.Expr != nil {
			return !forEach.Sub(forEach.Expr).Value().Type().IsSetType()
		}
		return name != "count.index" && name != "each.key"
	})
}
