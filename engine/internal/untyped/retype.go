package untyped

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/limits"
)

// Retype mends an unmarked value from Unpacker.Untyped with a type that it may only partly fit: numbers
// that were stored as text become numbers, and unknowns get their types. Objects and tuples stay.
func Retype(value cty.Value, ty cty.Type) cty.Value {
	switch found := value.Type(); {
	case value.IsNull() || ty == cty.DynamicPseudoType:
	case !value.IsKnown():
		return cty.UnknownVal(ty)
	case found == cty.String && ty == cty.Number:
		if number, err := limits.ParseNumber(value.AsString()); err == nil {
			return number
		}
	case found.IsTupleType() && (ty.IsListType() || ty.IsSetType()):
		elements := value.AsValueSlice()
		for i, element := range elements {
			elements[i] = Retype(element, ty.ElementType())
		}
		return cty.TupleVal(elements)
	case found.IsObjectType() && (ty.IsObjectType() || ty.IsMapType()):
		members := value.AsValueMap()
		for name, member := range members {
			if ty.IsMapType() {
				members[name] = Retype(member, ty.ElementType())
			} else if ty.HasAttribute(name) {
				members[name] = Retype(member, ty.AttributeType(name))
			}
		}
		return cty.ObjectVal(members)
	}
	return value
}
