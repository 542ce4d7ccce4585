package meter

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

type template struct {
	// TemplateExpr holds the copies of the parts.
	*hclsyntax.TemplateExpr
	meter *Meter
	// parts has their values in the present evaluation.
	parts []evaluated
	// pieces has their texts.
	pieces []string
}

func (c *copier) template(written *hclsyntax.TemplateExpr) hclsyntax.Expression {
	c.charge(ticksPerTemplate + ticksPerNode*len(written.Parts))
	copied := changed(written, func(e *hclsyntax.TemplateExpr) { e.Parts = c.all(e.Parts) })
	return &template{copied, c.Meter, make([]evaluated, len(written.Parts)), make([]string, len(written.Parts))}
}

func (t *template) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	var marked []cty.Value
	isPlain := true
	for i, part := range t.Parts {
		value, diags := part.Value(context)
		t.parts[i] = evaluated{part, value, diags}
		piece, ok := quick.Text(value)
		if !ok && value.IsMarked() && t.meter.Pay(quick.TicksPerMark) {
			plain, _ := value.Unmark()
			piece, ok = quick.Text(plain)
			marked = append(marked, value)
		}
		if !ok {
			t.meter.fails(t.meter.chargeFormatting(value), part.Range())
		}
		if !t.meter.afford(ticksToWrite(value, piece), part) {
			return cty.DynamicVal, nil
		}
		t.pieces[i], isPlain = piece, isPlain && ok && len(diags) == 0
	}
	if isPlain {
		return quick.Marked(cty.StringVal(strings.Join(t.pieces, "")), marked), nil
	}
	expr := *t.TemplateExpr
	expr.Parts = make([]hclsyntax.Expression, len(t.parts))
	for i, part := range t.parts {
		// hcl takes a hundred times as long to format a whole number.
		if digits, ok := values.IntegerText(part.value); ok {
			part.value = digits
		}
		expr.Parts[i] = &part
	}
	t.meter.afford((2+len(t.parts)/2)*limits.TicksPerStep, t)
	return expr.Value(context)
}

func ticksToWrite(value cty.Value, text string) int {
	if value.Type() == cty.Number {
		return ticksPerAttribute + len(text)/quick.BytesPerTick
	}
	return len(text) / quick.BytesPerTick
}

// chargeFormatting charges for turning a value into text. Fractions cost extra, since big.Float formats slowly.
func (m *Meter) chargeFormatting(value cty.Value) error {
	const walksPerFraction = 16
	if value.Type() == cty.Number {
		return m.payForWalks(value, walksPerFraction)
	}
	return m.produce(value)
}

// joined is the text of a for directive.
type joined struct {
	*hclsyntax.TemplateJoinExpr
	program *program
	tuple   *operand
}

func (j *joined) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	p := j.program
	j.tuple.evaluate(p, context)
	elements, isPlain := j.tuple.Elements(p)
	size := 0
	for _, element := range elements {
		_, ok := values.String(element)
		size, isPlain = size+len(values.Text(element)), isPlain && ok
	}
	if !p.afford(len(elements)+size/quick.BytesPerTick, j) {
		return cty.DynamicVal, nil
	}
	if !isPlain || j.tuple.Value.IsMarked() || len(j.tuple.diags) > 0 {
		p.afford((1+len(elements))*limits.TicksPerStep, j)
		return (&hclsyntax.TemplateJoinExpr{Tuple: j.tuple.evaluated()}).Value(context)
	}
	var text strings.Builder
	text.Grow(size)
	for _, element := range elements {
		text.WriteString(element.AsString())
	}
	return cty.StringVal(text.String()), nil
}
