package limits

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
)

// Comparisons is the limit on cty's search for one type that many elements can take. It compares each
// pair of them, and keeps the answers.
var Comparisons = &Limit{"finding one type for the elements of a collection", 12_500_000, "comparisons, or about 5,000 elements"}

// ComparisonsToUnify estimates the work of convert.Unify. The types must have been measured.
func ComparisonsToUnify(types ...cty.Type) (pairs int) {
	if len(types) < 2 {
		return 0
	}
	if slices.ContainsFunc(types, func(ty cty.Type) bool { return ty.IsPrimitiveType() || ty.IsSetType() != types[0].IsSetType() }) {
		return len(types) * len(types) / 2
	}
	if slices.Contains(types, cty.DynamicPseudoType) {
		return 0
	}
	if columns, ok := columnsOf(types); ok {
		for _, column := range columns {
			pairs += ComparisonsToUnify(column...)
		}
		return pairs
	}
	var parts []cty.Type
	for _, ty := range types {
		parts = append(parts, values.PartTypes(ty)...)
	}
	return ComparisonsToUnify(parts...)
}

// columnsOf gathers the parts of objects or tuples of one shape, which are unified place by place.
func columnsOf(types []cty.Type) (map[any][]cty.Type, bool) {
	columns := map[any][]cty.Type{}
	for _, ty := range types {
		var width int
		switch {
		case ty.IsObjectType():
			width = len(ty.AttributeTypes())
			for name, part := range ty.AttributeTypes() {
				columns[name] = append(columns[name], part)
			}
		case ty.IsTupleType():
			width = ty.Length()
			for index, part := range ty.TupleElementTypes() {
				columns[index] = append(columns[index], part)
			}
		default:
			return nil, false
		}
		if width != len(columns) || width != len(values.PartTypes(types[0])) {
			return nil, false
		}
	}
	return columns, true
}

// ComparisonsToConvert estimates the work of convert.Convert, or with quickly that of planlens's own way, which compares
// only the types that differ.
func ComparisonsToConvert(have, want cty.Type, quickly bool) (pairs int) {
	switch {
	case quickly && !want.HasDynamicTypes():
	case want.IsObjectType() && have.IsObjectType():
		for name, part := range have.AttributeTypes() {
			if want.HasAttribute(name) {
				pairs += ComparisonsToConvert(part, want.AttributeType(name), quickly)
			}
		}
	case want.IsCollectionType():
		parts := values.PartTypes(have)
		for _, part := range parts {
			pairs += ComparisonsToConvert(part, want.ElementType(), quickly)
		}
		if !quickly {
			pairs += ComparisonsToUnify(parts...)
		} else if kinds := values.Representatives(parts); slices.ContainsFunc(kinds, func(kind cty.Type) bool { return !kind.Equals(kinds[0]) }) {
			pairs += ComparisonsToUnify(kinds...)
		}
	}
	return pairs
}
