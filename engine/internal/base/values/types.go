package values

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// PartTypes lists the types directly within a type, those of an object in any order. Callers must not change the list.
func PartTypes(ty cty.Type) []cty.Type {
	switch {
	case ty.IsCollectionType():
		return []cty.Type{ty.ElementType()}
	case ty.IsTupleType():
		return ty.TupleElementTypes()
	case ty.IsObjectType():
		return slices.AppendSeq(make([]cty.Type, 0, len(ty.AttributeTypes())), maps.Values(ty.AttributeTypes()))
	}
	return nil
}

// Representatives returns the first and the last occurrence of each type, in their order. convert.Unify compares every pair of the types that it is
// given, and finds the same type for these as for all. Types that are too varied are returned as they are.
func Representatives(types []cty.Type) []cty.Type {
	const mostKinds = 100
	var firsts, lasts []int
	for i, ty := range types {
		kind := slices.IndexFunc(firsts, func(first int) bool { return types[first].Equals(ty) })
		switch {
		case kind >= 0:
			lasts[kind] = i
		case len(firsts) == mostKinds:
			return types
		default:
			firsts, lasts = append(firsts, i), append(lasts, i)
		}
	}
	var kept []cty.Type
	positions := slices.Concat(firsts, lasts)
	slices.Sort(positions)
	for _, i := range slices.Compact(positions) {
		kept = append(kept, types[i])
	}
	return kept
}

// Sharing returns a value with the given type in place of its own, if the two are equal. cty makes a new type for each object, which takes as much
// memory as the object does.
func Sharing(ty cty.Type, value cty.Value) cty.Value {
	if !value.Type().Equals(ty) {
		return value
	}
	// The elements of a list have the type of its first one.
	return cty.ListVal([]cty.Value{cty.NullVal(ty), value}).Index(Int(1))
}
