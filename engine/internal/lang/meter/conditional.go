package meter

import (
	"cmp"
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

type conditional struct {
	*hclsyntax.ConditionalExpr
	program         *program
	condition       hclsyntax.Expression
	ifTrue, ifFalse *operand
	// choices has the last result for false and for true, since converting a large one takes long and often only the condition changes.
	choices [2]choice
}

// choice is a result of a conditional, and the time at which it was worked out.
type choice struct {
	value cty.Value
	at    int
}

func (c *conditional) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	p := c.program
	c.ifTrue.evaluate(p, context)
	c.ifFalse.evaluate(p, context)
	condition, diags := c.condition.Value(context)
	if len(diags) > 0 || (!values.IsTrue(condition) && !values.IsFalse(condition)) {
		return c.byLibrary(context, condition, diags)
	}
	chosen, other, last := c.ifTrue, c.ifFalse, &c.choices[1]
	if values.IsFalse(condition) {
		chosen, other, last = other, chosen, &c.choices[0]
	}
	if p.isUnchanged(chosen.from|other.from, last.at) {
		return last.value, nil
	}
	value, ok := quick.Choose(p, &c.ifTrue.Operand, &c.ifFalse.Operand, chosen == c.ifTrue, !p.isTrial)
	if ok {
		value, diags = value.WithSameMarks(other.Value), chosen.diags
	} else {
		value, diags = c.byLibrary(context, condition, nil)
	}
	if len(diags) == 0 && !p.isSpent() {
		*last = choice{value, p.clock}
	}
	return value, diags
}

func (c *conditional) byLibrary(context *hcl.EvalContext, condition cty.Value, diags hcl.Diagnostics) (cty.Value, hcl.Diagnostics) {
	const walksToFindCommon = 6
	p, ifTrue, ifFalse := c.program, c.ifTrue.Value, c.ifFalse.Value
	err := cmp.Or(p.spend(stepsPerOperation), p.unify(ifTrue, ifFalse))
	if err == nil && !condition.IsKnown() {
		// hcl then looks for what both results have in common.
		err = errors.Join(p.payForWalks(ifTrue, walksToFindCommon), p.payForWalks(ifFalse, walksToFindCommon))
	}
	if p.fails(err, c.Range()) {
		return cty.DynamicVal, nil
	}
	expr := *c.ConditionalExpr
	expr.Condition, expr.TrueResult, expr.FalseResult = &evaluated{c.condition, condition, diags}, c.ifTrue.evaluated(), c.ifFalse.evaluated()
	return expr.Value(context)
}

// unify charges for cty's search for a type that two values can take.
func (m *Meter) unify(a, b cty.Value) error {
	if a.Type().IsPrimitiveType() && b.Type().IsPrimitiveType() {
		return nil
	}
	size, err := m.bounds.MeasureType(cty.Tuple([]cty.Type{a.Type(), b.Type()}))
	if err = errors.Join(err, m.spend(size.Steps())); err != nil || a.Type() == cty.DynamicPseudoType || b.Type() == cty.DynamicPseudoType || a.Type().Equals(b.Type()) {
		return err
	}
	const stepsToConvert = 14
	return errors.Join(m.weigh(a), m.weigh(b), m.spend(stepsToConvert+limits.ComparisonsToUnify(a.Type(), b.Type())/limits.ComparisonsPerStep))
}
