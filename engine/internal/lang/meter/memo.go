package meter

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

// memo charges for a part of an expression, and evaluates it only if one of its sources has changed. A value that comes with diagnostics is never kept.
type memo struct {
	hclsyntax.Expression
	program *program
	// ticks is the price of the part's nodes that do not charge for themselves.
	ticks int
	from  sources
	value cty.Value
	// at is the time of the value, or 0 if there is none.
	at int
	// size is that of the value, once sizeOf has needed it.
	size *limits.Size

	// loop is the innermost one whose variables the part reads, or nil. If it runs again over the same collection, as the inner loop of a join
	// does, column keeps the part's value for each turn. That holds while rest, the other sources, are as they were at restAt.
	loop   *loop
	rest   sources
	restAt int
	column []cty.Value
}

func (m *memo) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	p := m.program
	if p.isUnchanged(m.from, m.at) {
		return m.value, nil
	}
	cell := m.cell()
	if cell != nil && cell.Type() != cty.NilType {
		return *cell, nil
	}
	if !p.afford(m.ticks, m) {
		return cty.DynamicVal, nil
	}
	value, diags := m.Expression.Value(context)
	if m.at = 0; len(diags) == 0 && !p.isSpent() {
		m.value, m.at, m.size = value, p.clock, nil
		if cell != nil {
			*cell = value
		}
	}
	return value, diags
}

// cell returns the place in the column for the loop's present turn, or nil if the loop has not yet run twice in the same way.
func (m *memo) cell() *cty.Value {
	switch {
	case m.loop == nil || m.loop.turn < 0:
		return nil
	case !m.program.isUnchanged(m.rest, m.restAt):
		m.restAt, m.column = m.program.clock, nil
		return nil
	case m.column == nil && (m.loop.startedAt <= m.restAt || !m.program.Pay(m.loop.turns*quick.TicksPerElement)):
		return nil
	case m.column == nil:
		m.column = make([]cty.Value, m.loop.turns)
	}
	return &m.column[m.loop.turn]
}

// operand is an argument or a collection. What is worked out about its value is kept for as long as its sources do not change.
type operand struct {
	quick.Operand
	expr  hclsyntax.Expression
	diags hcl.Diagnostics
	from  sources
	at    int
}

func (o *operand) evaluate(p *program, context *hcl.EvalContext) {
	if p.isUnchanged(o.from, o.at) {
		return
	}
	value, diags := o.expr.Value(context)
	o.Set(value)
	if o.diags, o.at = diags, 0; len(diags) == 0 && !p.isSpent() {
		o.at = p.clock
	}
}

// evaluated returns the operand as a node, for hcl to go on with.
func (o *operand) evaluated() *evaluated { return &evaluated{o.expr, o.Value, o.diags} }

// evaluated is a node whose value is at hand.
type evaluated struct {
	hclsyntax.Expression
	value cty.Value
	diags hcl.Diagnostics
}

func (e *evaluated) Value(*hcl.EvalContext) (cty.Value, hcl.Diagnostics) { return e.value, e.diags }
