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

// stepsPerOperation is the price of an operator that hcl applies.
const stepsPerOperation = 5

// checkOperand checks that a value is within the limits for numbers. That includes a string that will be converted to one.
func (m *Meter) checkOperand(value cty.Value) error {
	if value.Type() != cty.Number {
		return m.bounds.CheckNumeral(values.Text(value))
	}
	return m.payForWalks(value, 1)
}

type negation struct {
	*hclsyntax.UnaryOpExpr
	meter *Meter
}

func (n negation) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	value, diags := n.Val.Value(context)
	if n.Op == hclsyntax.OpLogicalNot && len(diags) == 0 && (values.IsTrue(value) || values.IsFalse(value)) {
		return cty.BoolVal(values.IsFalse(value)), nil
	}
	if n.meter.fails(cmp.Or(n.meter.checkOperand(value), n.meter.spend(stepsPerOperation)), n.Val.Range()) {
		return cty.DynamicVal, nil
	}
	expr := *n.UnaryOpExpr
	expr.Val = &evaluated{n.Val, value, diags}
	return expr.Value(context)
}

type operation struct {
	*hclsyntax.BinaryOpExpr
	program     *program
	left, right *operand
}

func (o *operation) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	// Most of the numbers that are left to the long way come of a division.
	const stepsPerResult = 2
	p := o.program
	o.left.evaluate(p, context)
	o.right.evaluate(p, context)
	isComparison := o.Op == hclsyntax.OpEqual || o.Op == hclsyntax.OpNotEqual
	if len(o.left.diags)+len(o.right.diags) == 0 {
		if holds, ok := o.holds(isComparison); ok {
			return cty.BoolVal(holds), nil
		}
		if result, ok := o.calculate(); ok {
			return result, nil
		}
		if isComparison && (mayEqual(o.left.Value, o.right.Value) || mayEqual(o.right.Value, o.left.Value)) && p.Pay(ticksPerAttribute) {
			return undecided, nil
		}
	}
	if !o.pay(o.left, isComparison) || !o.pay(o.right, isComparison) {
		return cty.DynamicVal, nil
	}
	result, ok := cty.NilVal, false
	if len(o.left.diags)+len(o.right.diags) == 0 {
		result, ok = o.apply(isComparison)
	}
	var diags hcl.Diagnostics
	if !ok {
		result, diags = o.byLibrary(context, isComparison)
	}
	if result.Type() == cty.Number && p.fails(cmp.Or(p.bounds.CheckNumber(result), p.spend(stepsPerResult)), o.Range()) {
		return cty.DynamicVal, nil
	}
	return result, diags
}

// holds answers the conditions that loops are made of: the equality of short strings, the order of whole numbers, && and ||.
func (o *operation) holds(isComparison bool) (holds, ok bool) {
	const shortText = 256
	left, right := o.left.Value, o.right.Value
	if o.Op == hclsyntax.OpLogicalAnd || o.Op == hclsyntax.OpLogicalOr {
		a, b := values.IsTrue(left), values.IsTrue(right)
		return (a && b) || (a != b && o.Op == hclsyntax.OpLogicalOr), (a || values.IsFalse(left)) && (b || values.IsFalse(right))
	}
	if a, ok := values.String(left); ok {
		b, ok := values.String(right)
		ok = ok && isComparison && len(a) <= shortText
		return ok && (a == b) == (o.Op == hclsyntax.OpEqual), ok
	}
	a, isInteger := o.left.Integer()
	b, ok := o.right.Integer()
	ok = ok && isInteger && o.program.Pay(ticksPerAttribute+ticksPerNode)
	switch o.Op {
	case hclsyntax.OpLessThan:
		return a < b, ok
	case hclsyntax.OpLessThanOrEqual:
		return a <= b, ok
	case hclsyntax.OpGreaterThan:
		return a > b, ok
	case hclsyntax.OpGreaterThanOrEqual:
		return a >= b, ok
	}
	return (a == b) == (o.Op == hclsyntax.OpEqual), ok && isComparison
}

var undecided = cty.UnknownVal(cty.Bool).RefineNotNull()

// mayEqual reports whether a value is unknown, with nothing known of it that could tell it from a known string.
func mayEqual(unknown, text cty.Value) bool {
	if unknown.IsKnown() || unknown.IsMarked() {
		return false
	}
	_, isText := values.String(text)
	return isText && (unknown == cty.DynamicVal || (unknown.Type() == cty.String && unknown.Range().StringPrefix() == ""))
}

// calculate adds, subtracts or multiplies whole numbers of 64 bits, which gives nothing that is past the limit on numbers.
func (o *operation) calculate() (cty.Value, bool) {
	const ticksPerCalculation = 20
	_, isInteger := o.left.Integer()
	_, ok := o.right.Integer()
	switch left, right := o.left.Value, o.right.Value; {
	case !isInteger || !ok || !o.program.Pay(ticksPerCalculation):
	case o.Op == hclsyntax.OpAdd:
		return left.Add(right), true
	case o.Op == hclsyntax.OpSubtract:
		return left.Subtract(right), true
	case o.Op == hclsyntax.OpMultiply:
		return left.Multiply(right), true
	}
	return cty.NilVal, false
}

// pay charges for looking at a primitive operand.
func (o *operation) pay(side *operand, isComparison bool) bool {
	const ticksPerNumber, bytesComparedPerTick = 8, 256
	p := o.program
	switch ty := side.Value.Type(); {
	case ty == cty.Number:
		_, isInteger := side.Integer()
		return p.afford(ticksPerNumber, o) && (isInteger || p.allows(p.checkOperand(side.Value), side.expr))
	case ty != cty.String || o.Op == hclsyntax.OpLogicalAnd || o.Op == hclsyntax.OpLogicalOr:
		return !p.isSpent()
	case isComparison:
		ticks := len(values.Text(side.Value)) / bytesComparedPerTick
		return ticks == 0 || p.afford(ticks, o)
	}
	return p.allows(p.checkOperand(side.Value), side.expr)
}

func (o *operation) apply(isComparison bool) (cty.Value, bool) {
	left, right := o.left.Value, o.right.Value
	arePrimitive := left.Type().IsPrimitiveType() && right.Type().IsPrimitiveType()
	if !isComparison || arePrimitive {
		a, _ := left.Unmark()
		b, _ := right.Unmark()
		result, ok := values.Operate(o.Op, a, b)
		if ok && (left.IsMarked() || right.IsMarked()) {
			return result.WithSameMarks(left, right), o.program.Pay(quick.TicksPerMark)
		}
		if ok {
			return result, true
		}
	}
	if !isComparison || o.program.isTrial {
		return cty.NilVal, false
	}
	if arePrimitive && o.program.Pay(2*limits.TicksPerStep) {
		// One of them is unknown.
		return o.compare(), true
	}
	if left.IsKnown() && right.IsKnown() && left.IsNull() != right.IsNull() {
		// Whether a value is null reveals none of its parts. Only the outer marks are kept, while the operator would keep them all.
		return cty.BoolVal(o.Op == hclsyntax.OpNotEqual).WithSameMarks(left, right), true
	}
	isEqual, ok := quick.Equal(o.program, &o.left.Operand, &o.right.Operand)
	return cty.BoolVal(isEqual == (o.Op == hclsyntax.OpEqual)), ok
}

func (o *operation) compare() cty.Value {
	equal := o.left.Value.Equals(o.right.Value)
	if o.Op == hclsyntax.OpNotEqual {
		return equal.Not()
	}
	return equal
}

// byLibrary charges for a comparison that is left to cty, which walks both sides many times.
func (o *operation) byLibrary(context *hcl.EvalContext, isComparison bool) (cty.Value, hcl.Diagnostics) {
	const walksPerComparison = 14
	p, left, right := o.program, o.left.evaluated(), o.right.evaluated()
	err := p.spend(stepsPerOperation)
	if isComparison && err == nil {
		err = errors.Join(p.payForWalks(left.value, walksPerComparison), p.payForWalks(right.value, walksPerComparison))
	}
	if p.fails(err, o.Range()) {
		return cty.DynamicVal, nil
	}
	if isComparison && left.value.IsNull() != right.value.IsNull() && len(left.diags)+len(right.diags) == 0 {
		// An unknown may be known not to be null.
		if result := o.compare(); result.IsKnown() {
			return result, nil
		}
	}
	expr := *o.BinaryOpExpr
	expr.LHS, expr.RHS = left, right
	return expr.Value(context)
}
