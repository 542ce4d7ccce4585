package shortcut

import (
	"math/big"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Element is the function of that name, for a known list or tuple and a whole number. It declines all else.
func Element(list, index cty.Value) (cty.Value, bool) {
	elements, _ := list.Unmark()
	number, _ := index.Unmark()
	isSequence := elements.Type().IsListType() || elements.Type().IsTupleType()
	if !isSequence || !hasValue(elements) || elements.LengthInt() == 0 || number.Type() != cty.Number || !hasValue(number) {
		return cty.NilVal, false
	}
	whole, accuracy := number.AsBigFloat().Int64()
	if accuracy != big.Exact || !number.AsBigFloat().IsInt() {
		return cty.NilVal, false
	}
	count := int64(elements.LengthInt())
	return elements.Index(cty.NumberIntVal((whole%count+count)%count)).WithSameMarks(list, index), true
}

// IsTextSearch reports whether a known string is sought in a known list, set or tuple of strings.
func IsTextSearch(collection, sought cty.Value) bool {
	if sought.Type() != cty.String || !hasValue(sought) || !hasValue(collection) {
		return false
	}
	ty := collection.Type()
	if ty.IsTupleType() {
		return !slices.ContainsFunc(ty.TupleElementTypes(), func(element cty.Type) bool { return element != cty.String })
	}
	return (ty.IsListType() || ty.IsSetType()) && ty.ElementType() == cty.String
}

func hasValue(value cty.Value) bool { return value.IsKnown() && !value.IsNull() }
