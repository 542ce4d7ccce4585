package meter

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

// The prices of nodes in ticks, where they take the short way. Each charges more if it has to ask hcl.
const (
	ticksPerNode      = 1
	ticksPerAttribute = 5
	ticksPerTurn      = 3
	ticksPerLoop      = 24
	ticksPerCall      = 8
	ticksPerOperation = 2
	ticksPerTuple     = 16
	ticksPerTemplate  = 8
)

// copier makes the program of one expression.
type copier struct {
	*program
	// loops are those that enclose the node that is being copied, the outermost first.
	loops []*loop
	// ticks and from are the price and the sources of the nodes copied since the enclosing part began.
	ticks int
	from  sources
	// builds is set if the part constructs a collection, which can repeat a large value many times.
	builds bool
}

func (m *Meter) compile(expr hclsyntax.Expression, isTrial bool) *program {
	c := copier{program: &program{Meter: m, isTrial: isTrial}}
	c.root = c.remember(func() hclsyntax.Expression {
		made := c.copy(expr)
		if c.builds {
			return &measured{Expression: made, program: c.program}
		}
		return made
	})
	return c.program
}

// charge adds to the price of the part. In a trial each node costs what it does in hcl.
func (c *copier) charge(ticks int) {
	if c.isTrial {
		ticks = max(ticks, 2*limits.TicksPerStep)
	}
	c.ticks += ticks
}

// sourcesOf returns the sources of the nodes that some work copies.
func (c *copier) sourcesOf(work func()) sources {
	outer := c.from
	if c.from = 0; c.isTrial {
		c.from = volatile
	}
	work()
	inner := c.from
	c.from |= outer
	return inner
}

// ticksOf returns the price of the nodes that some work copies, and leaves it out of the enclosing part's.
func (c *copier) ticksOf(work func()) int {
	outer := c.ticks
	c.ticks = 0
	work()
	inner := c.ticks
	c.ticks = outer
	return inner
}

// remember makes a part that is evaluated only when it may have changed.
func (c *copier) remember(build func() hclsyntax.Expression) *memo {
	m := &memo{program: c.program}
	m.ticks = c.ticksOf(func() { m.from = c.sourcesOf(func() { m.Expression = build() }) })
	for _, enclosing := range slices.Backward(c.loops) {
		if m.from < splatItem && m.from&enclosing.variables != 0 {
			m.loop, m.rest = enclosing, m.from&^enclosing.variables|enclosing.collection.from
			break
		}
	}
	c.ticks += ticksPerNode
	return m
}

// operand copies an argument or a collection.
func (c *copier) operand(expr hclsyntax.Expression) *operand {
	made := &operand{}
	made.from = c.sourcesOf(func() { made.expr = c.copy(expr) })
	return made
}

func (c *copier) all(exprs []hclsyntax.Expression) []hclsyntax.Expression {
	copied := make([]hclsyntax.Expression, len(exprs))
	for i, expr := range exprs {
		copied[i] = c.copy(expr)
	}
	return copied
}

func (c *copier) copy(expr hclsyntax.Expression) hclsyntax.Expression {
	if expr == nil {
		return nil
	}
	if text, ok := literalText(expr); ok {
		return &evaluated{Expression: expr, value: text}
	}
	if c.isWorthRemembering(expr) {
		return c.remember(func() hclsyntax.Expression { return c.copyNode(expr) })
	}
	return c.copyNode(expr)
}

// isWorthRemembering reports whether a node may take longer than it takes to keep its value. Outside loops, most nodes are evaluated only once.
func (c *copier) isWorthRemembering(expr hclsyntax.Expression) bool {
	switch expr := expr.(type) {
	case *hclsyntax.ForExpr, *hclsyntax.FunctionCallExpr, *hclsyntax.SplatExpr, *hclsyntax.ConditionalExpr, *boxing:
		return true
	case *hclsyntax.LiteralValueExpr, *hclsyntax.AnonSymbolExpr, *hclsyntax.ParenthesesExpr, *hclsyntax.TemplateWrapExpr:
		return false
	case *hclsyntax.ScopeTraversalExpr:
		return len(expr.Traversal) > 1 && c.loopOf(expr.Traversal.RootName()) != nil
	}
	return len(c.loops) > 0
}

func (c *copier) copyNode(expr hclsyntax.Expression) hclsyntax.Expression {
	c.charge(ticksPerNode)
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return c.reference(expr)
	case *hclsyntax.ForExpr:
		return c.loop(expr)
	case *hclsyntax.FunctionCallExpr:
		return c.call(expr)
	case *hclsyntax.TemplateExpr:
		return c.template(expr)
	case *hclsyntax.BinaryOpExpr:
		c.charge(ticksPerOperation)
		return &operation{expr, c.program, c.operand(expr.LHS), c.operand(expr.RHS)}
	case *hclsyntax.SplatExpr:
		return c.splat(expr)
	case *hclsyntax.ObjectConsExpr:
		return c.object(*expr)
	}
	return c.copyPlain(expr)
}

// copyPlain copies the nodes that only need their operands copied.
func (c *copier) copyPlain(expr hclsyntax.Expression) hclsyntax.Expression {
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		c.builds = true
		c.charge(ticksPerTuple + quick.TicksPerElement*len(expr.Exprs))
		return changed(expr, func(e *hclsyntax.TupleConsExpr) { e.Exprs = c.all(e.Exprs) })
	case *hclsyntax.ConditionalExpr:
		c.charge(ticksPerOperation)
		return &conditional{ConditionalExpr: expr, program: c.program, condition: c.copy(expr.Condition), ifTrue: c.operand(expr.TrueResult), ifFalse: c.operand(expr.FalseResult)}
	case *hclsyntax.IndexExpr:
		c.charge(2 * ticksPerAttribute)
		return index{changed(expr, func(e *hclsyntax.IndexExpr) { e.Collection, e.Key = c.copy(e.Collection), c.copy(e.Key) }), c.Meter}
	case *hclsyntax.RelativeTraversalExpr:
		c.charge(ticksPerAttribute * len(expr.Traversal))
		return steps{changed(expr, func(e *hclsyntax.RelativeTraversalExpr) { e.Source = c.copy(e.Source) }), c.Meter}
	case *hclsyntax.ParenthesesExpr:
		return changed(expr, func(e *hclsyntax.ParenthesesExpr) { e.Expression = c.copy(e.Expression) })
	case *hclsyntax.UnaryOpExpr:
		return negation{changed(expr, func(e *hclsyntax.UnaryOpExpr) { e.Val = c.copy(e.Val) }), c.Meter}
	case *hclsyntax.TemplateWrapExpr:
		return changed(expr, func(e *hclsyntax.TemplateWrapExpr) { e.Wrapped = c.copy(e.Wrapped) })
	case *hclsyntax.TemplateJoinExpr:
		c.charge(ticksPerTemplate)
		return &joined{expr, c.program, c.operand(expr.Tuple)}
	case *hclsyntax.ObjectConsKeyExpr:
		// A trace evaluates a key by itself.
		return c.key(expr)
	case *boxing:
		return c.boxing(*expr)
	case *hclsyntax.AnonSymbolExpr:
		c.from |= splatItem
	}
	return expr
}

func changed[Node any](node *Node, change func(*Node)) *Node {
	copied := *node
	change(&copied)
	return &copied
}

// loopOf returns the innermost loop that has a variable of the name, or nil.
func (c *copier) loopOf(name string) *loop {
	for _, enclosing := range slices.Backward(c.loops) {
		if name == enclosing.ValVar || name == enclosing.KeyVar {
			return enclosing
		}
	}
	return nil
}

func (c *copier) reference(expr *hclsyntax.ScopeTraversalExpr) hclsyntax.Expression {
	name := expr.Traversal.RootName()
	if enclosing := c.loopOf(name); enclosing != nil {
		c.from |= enclosing.variables
		c.charge(ticksPerAttribute * (len(expr.Traversal) - 1))
		if name == enclosing.ValVar {
			return &variable{expr, c.Meter, &enclosing.value}
		}
		return &variable{expr, c.Meter, &enclosing.key}
	}
	made := &input{ScopeTraversalExpr: expr, meter: c.Meter, bit: loopBits + len(c.inputs)%inputBits, isUniform: c.isUniform(expr.Traversal)}
	c.inputs, c.from = append(c.inputs, made), c.from|1<<made.bit
	return made
}

func (c *copier) object(expr hclsyntax.ObjectConsExpr) hclsyntax.Expression {
	written := expr.Items
	c.builds, expr.Items = true, slices.Clone(written)
	c.charge(quick.TicksPerObject + quick.TicksPerAttribute*len(written))
	for i, item := range written {
		expr.Items[i].KeyExpr, expr.Items[i].ValueExpr = c.key(item.KeyExpr), c.copy(item.ValueExpr)
	}
	return withNames(&expr, written)
}

func (c *copier) key(expr hclsyntax.Expression) hclsyntax.Expression {
	key, ok := expr.(*hclsyntax.ObjectConsKeyExpr)
	if !ok {
		return c.copy(expr)
	}
	// hcl recognizes a bare name by the Go type of its node, so that node must not be wrapped. It is a name or an error, and reads no variable.
	if _, isBare := key.Wrapped.(*hclsyntax.ScopeTraversalExpr); isBare && !key.ForceNonLiteral {
		return expr
	}
	return changed(key, func(e *hclsyntax.ObjectConsKeyExpr) { e.Wrapped = c.copy(e.Wrapped) })
}

// literalText returns the value of a quoted text with nothing interpolated.
func literalText(expr hcl.Expression) (cty.Value, bool) {
	if template, ok := expr.(*hclsyntax.TemplateExpr); ok && len(template.Parts) == 1 {
		if literal, ok := template.Parts[0].(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.String {
			return literal.Val, true
		}
	}
	return cty.NilVal, false
}
