package quick

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
)

// Convert returns what convert.Convert gives, within the bounds.
func Convert(bounds limits.Bounds, value cty.Value, want cty.Type) (cty.Value, error) {
	return converter{bounds}.convert(value, want)
}

// ConvertParts is Convert for a tuple or an object that can be converted part by part. It declines all else.
func ConvertParts(bounds limits.Bounds, value cty.Value, want cty.Type) (cty.Value, bool) {
	return converter{bounds}.convertParts(value, want)
}

type converter struct{ limits.Bounds }

// convert takes a quicker way where it can. The library compares the type of each element of a tuple
// or object with that of every other; this takes linear time when they all convert to one type.
func (b converter) convert(value cty.Value, want cty.Type) (cty.Value, error) {
	if want == cty.DynamicPseudoType || (want.IsPrimitiveType() && value.Type() == want) {
		return value, nil
	}
	if want.IsPrimitiveType() {
		return b.convertPrimitive(value, want)
	}
	if value.Type().Equals(want) {
		return value, nil
	}
	if converted, ok := b.convertParts(value, want); ok {
		return converted, nil
	}
	if err := b.CheckValue(value); err != nil {
		return cty.NilVal, err
	}
	if err := b.Check(limits.Comparisons, limits.ComparisonsToConvert(value.Type(), want, false)); err != nil {
		return cty.NilVal, err
	}
	return b.Convert(value, want)
}

func (b converter) convertPrimitive(value cty.Value, want cty.Type) (cty.Value, error) {
	if plain, ok := values.Known(value); ok && plain.Type() == cty.Number && want == cty.String {
		if text, ok := values.IntegerText(value); ok {
			return text, nil
		}
		if err := b.CheckNumber(plain); err != nil {
			return cty.NilVal, err
		}
	}
	converted, err := b.Convert(value, want)
	if err != nil {
		return cty.NilVal, err
	}
	return converted, b.CheckNumber(converted)
}

// convertParts converts a tuple, an object or a map part by part. It reports false for any other value and on any error, so that the library handles it and words
// the error.
func (b converter) convertParts(value cty.Value, want cty.Type) (cty.Value, bool) {
	plain, ok := values.Known(value)
	have := plain.Type()
	switch {
	case !ok:
	case have.IsTupleType() && (want.IsListType() || want.IsSetType()) && plain.LengthInt() > 0:
		plain, ok = b.tupleToCollection(plain, want)
	case have.IsSetType() && want.IsListType() && have.ElementType().Equals(want.ElementType()) && plain.LengthInt() > 0 && plain.IsWhollyKnown():
		plain = values.AsList(plain)
	case have.IsMapType() && have.Equals(want.WithoutOptionalAttributesDeep()):
	case hasNames(have) && want.IsMapType() && plain.LengthInt() > 0:
		plain, ok = b.objectToMap(plain, want.ElementType())
	case have.IsObjectType() && want.IsObjectType():
		plain, ok = b.objectToObject(plain, want)
	default:
		ok = false
	}
	if !ok {
		return cty.NilVal, false
	}
	return plain.WithSameMarks(value), true
}

func (b converter) convertPart(part cty.Value, want cty.Type) (cty.Value, bool) {
	// The library drops the marks of a null in some places and not in others.
	if part.IsMarked() && part.IsNull() {
		return cty.NilVal, false
	}
	have := part.Type()
	if _, ok := values.Known(part); ok && (have.IsTupleType() || have.IsObjectType()) && want != cty.DynamicPseudoType && !have.Equals(want) && values.Length(part) > 0 {
		return b.convertParts(part, want)
	}
	converted, err := b.convert(part, want)
	return converted, err == nil
}

// convertAlike converts elements in place, and is true if they then have one type.
func (b converter) convertAlike(elements []cty.Value, want cty.Type) bool {
	if want == cty.DynamicPseudoType {
		want = b.commonType(elements)
	}
	for i, element := range elements {
		converted, ok := b.convertPart(element, want)
		elements[i] = converted
		if !ok || !converted.Type().Equals(elements[0].Type()) {
			return false
		}
	}
	return true
}

// commonType returns the type that the library would find for elements of several types. It is dynamic if they have one type already, or none in common.
func (b converter) commonType(elements []cty.Value) cty.Type {
	types := make([]cty.Type, len(elements))
	for i, element := range elements {
		types[i] = element.Type()
	}
	kinds := values.Representatives(types)
	if !slices.ContainsFunc(kinds, func(kind cty.Type) bool { return !kind.Equals(kinds[0]) }) || b.Check(limits.Comparisons, limits.ComparisonsToUnify(kinds...)) != nil {
		return cty.DynamicPseudoType
	}
	if common, _ := convert.UnifyUnsafe(kinds); common != cty.NilType {
		return common
	}
	return cty.DynamicPseudoType
}

func (b converter) tupleToCollection(tuple cty.Value, want cty.Type) (cty.Value, bool) {
	elements := slices.AppendSeq(make([]cty.Value, 0, tuple.LengthInt()), values.Parts(tuple))
	switch {
	case !b.convertAlike(elements, want.ElementType()):
		return cty.NilVal, false
	case want.IsSetType():
		return cty.SetVal(elements), true
	}
	return cty.ListVal(elements), true
}

func (b converter) objectToMap(object cty.Value, want cty.Type) (cty.Value, bool) {
	var keys []string
	var elements []cty.Value
	for key, element := range object.Elements() {
		keys, elements = append(keys, key.AsString()), append(elements, element)
	}
	if !b.convertAlike(elements, want) {
		return cty.NilVal, false
	}
	byKey := make(map[string]cty.Value, len(keys))
	for i, key := range keys {
		byKey[key] = elements[i]
	}
	return cty.MapVal(byKey), true
}

func (b converter) objectToObject(object cty.Value, want cty.Type) (cty.Value, bool) {
	attributes := make(map[string]cty.Value, len(want.AttributeTypes()))
	for name, ty := range want.AttributeTypes() {
		ok := want.AttributeOptional(name)
		if object.Type().HasAttribute(name) {
			attributes[name], ok = b.convertPart(object.GetAttr(name), ty)
		} else {
			attributes[name] = cty.NullVal(ty.WithoutOptionalAttributesDeep())
		}
		if !ok {
			return cty.NilVal, false
		}
	}
	return cty.ObjectVal(attributes), true
}
