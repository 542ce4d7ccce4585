package shortcut

import "github.com/zclconf/go-cty/cty"

// Identical reports whether no expression can tell two values apart. RawEquals falls short of that: it
// takes 0 for -0, and a float64 for the more precise number that prints the same.
func Identical(a, b cty.Value) bool {
	if a.Type() == cty.NilType || b.Type() == cty.NilType {
		return a.Type() == cty.NilType && b.Type() == cty.NilType
	}
	return a.RawEquals(b) && haveSameNumbers(a, b)
}

// haveSameNumbers takes two values of one shape.
func haveSameNumbers(a, b cty.Value) bool {
	a, _ = a.Unmark()
	b, _ = b.Unmark()
	switch ty := a.Type(); {
	case !a.IsKnown() || a.IsNull():
	case ty == cty.Number:
		x, y := a.AsBigFloat(), b.AsBigFloat()
		return x.Prec() == y.Prec() && x.Signbit() == y.Signbit() && x.Cmp(y) == 0
	case ty.IsObjectType():
		for name, inner := range ty.AttributeTypes() {
			if inner != cty.String && inner != cty.Bool && !haveSameNumbers(a.GetAttr(name), b.GetAttr(name)) {
				return false
			}
		}
	case ty.IsTupleType() || (ty.IsCollectionType() && ty.ElementType() != cty.String):
		others := b.AsValueSlice()
		for i, element := range a.AsValueSlice() {
			if !haveSameNumbers(element, others[i]) {
				return false
			}
		}
	}
	return true
}
