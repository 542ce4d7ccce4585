package values

import (
	"math/big"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

var arithmetic = map[*hclsyntax.Operation]func(a, b cty.Value) cty.Value{
	hclsyntax.OpAdd: cty.Value.Add, hclsyntax.OpSubtract: cty.Value.Subtract, hclsyntax.OpMultiply: cty.Value.Multiply,
}

// Operate applies an operator to two finite numbers, or compares two primitives, or any value with null.
// It declines all else, and what is unknown or has a mark.
func Operate(op *hclsyntax.Operation, a, b cty.Value) (cty.Value, bool) {
	if !a.IsKnown() || !b.IsKnown() || a.IsMarked() || b.IsMarked() {
		return cty.NilVal, false
	}
	if x, ok := Number(a); ok {
		if y, ok := Number(b); ok {
			return operateOnNumbers(op, a, b, x, y)
		}
	}
	switch isEqual := op == hclsyntax.OpEqual; {
	case !isEqual && op != hclsyntax.OpNotEqual:
	case a.IsNull() || b.IsNull():
		return cty.BoolVal((a.IsNull() == b.IsNull()) == isEqual), !ContainsMarked(a) && !ContainsMarked(b)
	case a.Type().IsPrimitiveType() && b.Type().IsPrimitiveType():
		// These are strings or bools, or of two types, and Go's comparison is then the same as cty's.
		return cty.BoolVal((a == b) == isEqual), true
	}
	return cty.NilVal, false
}

func operateOnNumbers(op *hclsyntax.Operation, a, b cty.Value, x, y *big.Float) (cty.Value, bool) {
	if x.IsInf() || y.IsInf() {
		return cty.NilVal, false
	}
	// cty takes two fractions for equal if they print alike.
	isEqual := func() bool {
		if x.IsInt() && y.IsInt() {
			return x.Cmp(y) == 0
		}
		return IsTrue(a.Equals(b))
	}
	switch op {
	case hclsyntax.OpEqual:
		return cty.BoolVal(isEqual()), true
	case hclsyntax.OpNotEqual:
		return cty.BoolVal(!isEqual()), true
	case hclsyntax.OpLessThan:
		return cty.BoolVal(x.Cmp(y) < 0), true
	case hclsyntax.OpGreaterThan:
		return cty.BoolVal(x.Cmp(y) > 0), true
	case hclsyntax.OpLessThanOrEqual:
		return cty.BoolVal(x.Cmp(y) < 0 || isEqual()), true
	case hclsyntax.OpGreaterThanOrEqual:
		return cty.BoolVal(x.Cmp(y) > 0 || isEqual()), true
	}
	switch apply := arithmetic[op]; {
	case apply != nil:
		return apply(a, b), true
	case y.Sign() == 0:
	case op == hclsyntax.OpDivide:
		return a.Divide(b), true
	case op == hclsyntax.OpModulo:
		return a.Modulo(b), true
	}
	return cty.NilVal, false
}
