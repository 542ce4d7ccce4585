package trace

import (
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/funcs"
	"github.com/planlens/planlens/engine/internal/lang/meter"
)

// Scope is where expressions are evaluated: a module, an instance, an iteration or a template. Sites are
// told apart by their scope's identity, so each scope is made once and kept by the one around it.
type Scope struct {
	// outer is the scope of the block, with the symbols of for expressions added.
	outer eval.Scope
	// context is set where expressions do not see a module's declarations: within a template, and in a wrapper's files.
	context  *hcl.EvalContext
	template *funcs.Template
	// wrapper is set in a wrapper's files and the templates that they render. outer then has no module.
	wrapper *Context
	symbols map[string]symbol
	// parent, if set, is the same scope without the names in binds.
	parent *Scope
	binds  []string
	// enclosing has the source of the template, and of those that render it.
	enclosing []string
	// source is set where the expressions were not parsed from a configuration file as it stands.
	// sourceStart is the byte offset that their ranges give to its beginning.
	source      string
	sourceStart int

	values     map[hcl.Expression]cty.Value
	constants  map[hcl.Expression]bool
	candidates map[hcl.Expression][]Site
	iterations map[hcl.Expression]*iterations
	items      map[hcl.Expression][2][]Site
	inner      map[opening]Site
	references map[hcl.Range]hcl.Expression
}

// symbol is a name that a repetition, a loop or a template binds.
type symbol struct {
	// origin is the zero Site for a value that comes from no expression, such as an index.
	origin Site
	// isIterator is set for each and for a dynamic block's iterator, whose origin is that of .value.
	isIterator bool
}

// opening names a scope that an expression opens.
type opening struct {
	owner   hcl.Expression
	purpose string
}

// open returns the site that lies in a scope which s opens, or the zero Site if enter finds none.
func (s Site) open(purpose string, enter func() Site) Site {
	return cached(&s.Scope.inner, opening{s.Expr, purpose}, enter)
}

// evaluate returns an expression's cached value, or cty.NilVal if it fails, as one in a branch that is not taken may.
func (c *Scope) evaluate(expr hcl.Expression) cty.Value {
	if literal, ok := expr.(*hclsyntax.LiteralValueExpr); ok {
		return literal.Val
	}
	if derived, ok := expr.(*Derived); ok {
		return derived.Val
	}
	return cached(&c.values, expr, func() (value cty.Value) {
		var diags hcl.Diagnostics
		if c.context != nil {
			value, diags = meter.New(c.folder().Bounds()).Value(expr, c.context)
		} else {
			value, diags = c.outer.Value(expr)
		}
		if diags.HasErrors() {
			return cty.NilVal
		}
		return value
	})
}

func (c *Scope) folder() *files.Folder {
	if c.wrapper != nil {
		return c.wrapper.Folder
	}
	return c.outer.Module.Config.Folder
}

func (c *Scope) functions() map[string]function.Function {
	if c.context == nil {
		return c.outer.Module.Scope().Context().Functions
	}
	outermost := c.context
	for outermost.Parent() != nil {
		outermost = outermost.Parent()
	}
	return outermost.Functions
}

// nested returns a scope that sees all that c does.
func (c *Scope) nested() *Scope {
	return &Scope{outer: c.outer, wrapper: c.wrapper, template: c.template, context: c.context, symbols: c.symbols, enclosing: c.enclosing, source: c.source, sourceStart: c.sourceStart}
}

// with returns a scope that has one more symbol, unless the name is empty.
func (c *Scope) with(name string, value cty.Value, bound symbol) *Scope {
	if name == "" {
		return c
	}
	inner := c.nested()
	inner.outer, inner.symbols, inner.parent, inner.binds = c.outer.With(name, value), map[string]symbol{}, c, []string{name}
	maps.Copy(inner.symbols, c.symbols)
	if inner.symbols[name] = bound; c.context != nil {
		inner.context = c.context.NewChild()
		inner.context.Variables = map[string]cty.Value{name: value}
	}
	return inner
}

// withUnknowns returns s in a scope where the names stand for any value, as in a repetition that is not known.
func (s Site) withUnknowns(names ...string) Site {
	return s.open("unknowns", func() Site {
		for _, name := range names {
			s.Scope = s.Scope.with(name, cty.DynamicVal, symbol{})
		}
		return s
	})
}

// Reference is the site of one of the traversals that an expression's Variables method returns.
func (s Site) Reference(traversal hcl.Traversal) Site {
	at := traversal.SourceRange()
	return s.Sub(cached(&s.Scope.references, at, func() hcl.Expression {
		return &hclsyntax.ScopeTraversalExpr{Traversal: traversal, SrcRange: at}
	}))
}
