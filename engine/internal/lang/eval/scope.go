package eval

import (
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/config"
)

// Scope evaluates any expression as if it appeared in one instance of a block. Whatever the walk has not evaluated is unknown.
type Scope struct {
	Module *Module
	// symbols are count, each and self, and whatever With has added.
	symbols map[string]cty.Value
	// doubt is the doubt of each.value.
	doubt addrs.Doubt
	// leader is set while a block that refers to one of its own instances is applied.
	leader *Instance
	// queries is nil unless Sharing has set it.
	queries *Queries
}

// Scope returns the scope of the module's locals and outputs, which has no count, each or self.
func (m *Module) Scope() Scope { return Scope{Module: m} }

// in returns the scope moved to the same module instance in a later walk.
func (s Scope) in(module *Module) Scope {
	s.Module = module
	return s
}

// With adds a name, such as self or the iterator of a for expression or dynamic block.
func (s Scope) With(name string, value cty.Value) Scope {
	symbols := map[string]cty.Value{}
	maps.Copy(symbols, s.symbols)
	symbols[name] = value
	s.symbols = symbols
	return s
}

// Value evaluates an expression.
func (s Scope) Value(expr hcl.Expression) (cty.Value, hcl.Diagnostics) {
	return s.frameOf(expr).value(expr)
}

// Doubt returns the address of what is not readable offline, if the expression reads an unknown from that.
func (s Scope) Doubt(expr hcl.Expression) addrs.Doubt {
	return s.frameOf(expr).doubt(expr)
}

// Context returns an evaluation context with the functions and everything that the expressions refer to.
func (s Scope) Context(exprs ...hcl.Expression) *hcl.EvalContext {
	uses := make([]config.Use, len(exprs))
	for i, expr := range exprs {
		uses[i].Expr = expr
	}
	return s.frame(s.newQuery(uses)).context
}

// Decode evaluates a body into an object.
func (s Scope) Decode(body *config.Bound) (cty.Value, hcl.Diagnostics) {
	return s.DecodeWith(body, nil, cty.NilVal)
}

// DecodeWith is Decode with a visitor. The earlier value is cty.NilVal, or what the body has been decoded to. Each argument and type of block that is wholly
// known in it is taken from it, and is not visited.
func (s Scope) DecodeWith(body *config.Bound, visitor Visitor, earlier cty.Value) (value cty.Value, diags hcl.Diagnostics) {
	defer diag.Recover(&diags, body.Range)
	seen := s.frame(s.query(body, body.Uses))
	if seen.visitor = visitor; earlier.IsMarked() || !values.HasNames(earlier) {
		return seen.decode(body)
	}
	members, unknown := values.Attributes(earlier), map[string]bool{}
	for name, member := range members {
		if !values.IsWhollyKnown(member) {
			members[name], unknown[name] = body.Schema.Empty().GetAttr(name), true
		}
	}
	return seen.decodeInto(members, body, unknown, nil)
}

func (s Scope) frameOf(expr hcl.Expression) *frame {
	return s.frame(s.query(expr, func() []config.Use { return []config.Use{{Expr: expr}} }))
}

// DetachedScope returns a scope for an instance that may be an orphan, as destroy-time provisioners need. Every declaration of the module is unknown in
// it.
func (r *Result) DetachedScope(addr addrs.ResourceInstance) Scope {
	tree := r.Graph.Config
	for _, step := range addr.Module {
		child := tree.Children[step.Name]
		if child == nil {
			break
		}
		tree = child
	}
	module := r.AnyInstance(tree)
	module.Addr = addr.Module
	return module.Scope().repeated(addr.Key, cty.DynamicVal)
}

// repeated adds count or each for the instance with the given key.
func (s Scope) repeated(key addrs.Key, value cty.Value) Scope {
	switch key.(type) {
	case addrs.IntKey:
		return s.With("count", cty.ObjectVal(map[string]cty.Value{"index": key.Value()}))
	case addrs.StringKey:
		return s.With("each", cty.ObjectVal(map[string]cty.Value{"key": key.Value(), "value": value}))
	}
	return s
}
