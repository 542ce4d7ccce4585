package meter

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/facts"
)

// measured is a node whose value is checked against the limits before anything else sees it.
type measured struct {
	hclsyntax.Expression
	program *program
	// size is no less than that of the latest value.
	size limits.Size
}

func (m *measured) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	// Below this, one walk is quicker than going by the parts.
	const largeElements = 256
	p := m.program
	value, diags := m.Expression.Value(context)
	if p.isSpent() {
		return cty.DynamicVal, nil
	}
	var err error
	if m.size.Elements < largeElements {
		m.size, err = p.size(value)
	} else {
		m.size, err = p.sizeOf(m.Expression, value)
	}
	if !p.allows(err, m) {
		return cty.DynamicVal, nil
	}
	return value, diags
}

// sizeOf checks a node's present value against the limits, and returns no less than its size. The instances of a block often each put one large table into a
// small object of their own, so what is written out or merged is added up from its parts, and a part that has not changed is not walked again.
func (p *program) sizeOf(node hclsyntax.Expression, value cty.Value) (limits.Size, error) {
	switch node := node.(type) {
	case *input:
		if node.isFound {
			return p.keptSize(&node.size, nil, value)
		}
	case *memo:
		if p.isUnchanged(node.from, node.at) {
			return p.keptSize(&node.size, node.Expression, value)
		}
	case *namedItems:
		// A name that is written twice has only the last of its values.
		if values.Length(value) == len(node.names) {
			return p.sumOf(len(node.names), func(i int) (limits.Size, error) {
				return p.sizeOf(node.Items[i].ValueExpr, value.GetAttr(node.names[i]))
			})
		}
	case *hclsyntax.TupleConsExpr:
		if values.Length(value) == len(node.Exprs) {
			return p.sumOf(len(node.Exprs), func(i int) (limits.Size, error) { return p.sizeOf(node.Exprs[i], value.Index(values.Int(i))) })
		}
	case *call:
		if size, ok := node.mergedSize(); ok {
			return size, nil
		}
	}
	return p.size(value)
}

func (p *program) keptSize(kept **limits.Size, node hclsyntax.Expression, value cty.Value) (limits.Size, error) {
	if *kept == nil {
		size, err := p.sizeOf(node, value)
		if err != nil {
			return size, err
		}
		*kept = &size
	}
	return **kept, nil
}

func (p *program) sumOf(count int, part func(int) (limits.Size, error)) (limits.Size, error) {
	var sum limits.Size
	for i := range count {
		size, err := part(i)
		if sum = sum.Plus(size); err != nil {
			return sum, err
		}
	}
	whole := sum.Within(count)
	return whole, cmp.Or(p.bounds.CheckTotal(whole), p.tick(count*ticksPerAttribute))
}

// mergedSize adds up the arguments of merge. It declines a sum that is past a limit, since the result lacks what later arguments replace.
func (c *call) mergedSize() (sum limits.Size, ok bool) {
	if c.facts.Picks != facts.Merged || c.ExpandFinal {
		return sum, false
	}
	for _, arg := range c.args {
		if !c.program.isUnchanged(arg.from, arg.at) {
			return sum, false
		}
		size, err := c.program.sizeOf(arg.expr, arg.Value)
		if err != nil {
			return sum, false
		}
		sum = sum.Plus(size)
	}
	return sum, c.program.bounds.CheckTotal(sum) == nil
}
