package quick

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
)

// Attempted returns what try or can makes of an argument that has no error.
func Attempted(account Account, arg *Operand, isTry bool) (cty.Value, bool) {
	isKnown := arg.Value.IsKnown()
	if !arg.Value.Type().IsPrimitiveType() {
		size, ok := arg.Size(account)
		if !ok {
			return declined()
		}
		isKnown = !size.HasUnknowns
	}
	switch {
	case isTry && isKnown:
		return arg.Value, true
	case isTry:
		return cty.DynamicVal, true
	case isKnown:
		return cty.True, true
	}
	return cty.UnknownVal(cty.Bool), true
}

// Choose returns one result of a conditional, converted to the type that both can take. Unless it unifies, it declines two types that differ.
func Choose(account Account, ifTrue, ifFalse *Operand, condition, unifies bool) (cty.Value, bool) {
	chosen, other := ifTrue.Value, ifFalse.Value
	if !condition {
		chosen, other = other, chosen
	}
	have := chosen.Type()
	switch {
	case have.IsPrimitiveType() && other.Type() == have:
		return chosen, true
	case have != cty.DynamicPseudoType && other.Type() == cty.DynamicPseudoType && !other.IsMarked():
		return chosen, true
	}
	// Each type is walked by the comparisons below.
	for _, side := range []*Operand{ifTrue, ifFalse} {
		if size, ok := side.typeSize(account); !ok || !account.Pay(size.Ticks()/2) {
			return declined()
		}
	}
	if have.Equals(other.Type()) {
		return chosen, true
	}
	if !unifies {
		return declined()
	}
	if want := commonObject(account, ifTrue, ifFalse); want != cty.NilType && values.IsSet(chosen) {
		size, ok := account.Measure(chosen)
		if !ok || size.HasMarks || !account.Pay(TicksPerObject+(4+size.Steps())*limits.WalksPerCall*limits.TicksPerStep/2) {
			return declined()
		}
		converted, err := Convert(account.Bounds(), chosen, want)
		return converted, err == nil
	}
	want, ok := commonCollection(account, ifTrue.Value.Type(), ifFalse.Value.Type())
	if !ok || want.ElementType().HasDynamicTypes() && !hasOnly(have, want.ElementType()) {
		return declined()
	}
	if !condition {
		return collect(account, ifFalse, want)
	}
	return collect(account, ifTrue, want)
}

func (o *Operand) typeSize(account Account) (limits.Size, bool) {
	if o.sizeOfType == nil {
		size, ok := account.Measure(cty.NullVal(o.Value.Type()))
		if !ok {
			return size, false
		}
		o.sizeOfType = &size
	}
	return *o.sizeOfType, true
}

// commonObject returns the type that cty finds for two objects with the same names, or the nil type. In a loop it mostly gets the same two in each turn.
func commonObject(account Account, a, b *Operand) cty.Type {
	pair := []cty.Type{a.Value.Type(), b.Value.Type()}
	if !pair[0].IsObjectType() || !pair[1].IsObjectType() || len(pair[0].AttributeTypes()) != len(pair[1].AttributeTypes()) {
		return cty.NilType
	}
	if last := a.unified; last == nil || !last[0].Equals(pair[0]) || !last[1].Equals(pair[1]) {
		const stepsToUnify = 8
		if !account.Pay((stepsToUnify+a.sizeOfType.Steps()+b.sizeOfType.Steps())*limits.TicksPerStep + limits.ComparisonsToUnify(pair...)) {
			return cty.NilType
		}
		common, _ := convert.UnifyUnsafe(pair)
		if common == cty.NilType || !common.IsObjectType() || common.HasDynamicTypes() {
			common = cty.NilType
		}
		a.unified = &[3]cty.Type{pair[0], pair[1], common}
	}
	return a.unified[2]
}

// commonCollection returns the list or map type that cty finds for two tuples of different lengths, or for two objects of different sizes.
func commonCollection(account Account, a, b cty.Type) (cty.Type, bool) {
	first, second := values.PartTypes(a), values.PartTypes(b)
	areTuples, areObjects := a.IsTupleType() && b.IsTupleType(), a.IsObjectType() && b.IsObjectType()
	if len(first) == len(second) || (!areTuples && !areObjects) {
		return cty.NilType, false
	}
	kinds := values.Representatives(slices.Concat(first, second))
	if !account.Pay(len(kinds)*ticksPerSetElement + len(kinds)*(len(first)+len(second)) + limits.ComparisonsToUnify(kinds...)) {
		return cty.NilType, false
	}
	element, _ := convert.UnifyUnsafe(kinds)
	if element == cty.NilType || element == cty.DynamicPseudoType || slices.ContainsFunc(kinds, func(kind cty.Type) bool {
		return !kind.Equals(element) && convert.GetConversionUnsafe(kind, element) == nil
	}) {
		return cty.NilType, false
	}
	if areTuples {
		return cty.List(element), true
	}
	return cty.Map(element), true
}

func hasOnly(ty, element cty.Type) bool {
	return !slices.ContainsFunc(values.PartTypes(ty), func(part cty.Type) bool { return !part.Equals(element) })
}

// collect converts a tuple to a list, or an object to a map.
func collect(account Account, from *Operand, want cty.Type) (cty.Value, bool) {
	if !from.isPlain() {
		return declined()
	}
	if from.Value.LengthInt() == 0 && want.IsListType() {
		return cty.ListValEmpty(want.ElementType()), true
	}
	if from.Value.LengthInt() == 0 {
		return cty.MapValEmpty(want.ElementType()), true
	}
	walks := 1
	if !hasOnly(from.Value.Type(), want.ElementType()) {
		walks = limits.WalksPerCall
	}
	if size, ok := from.Size(account); !ok || !account.Pay(walks*size.Steps()*limits.TicksPerStep) {
		return declined()
	}
	return converter{account.Bounds()}.convertParts(from.Value, want)
}

// firstOfOneType is coalesce for values that are not strings and need no conversion.
func firstOfOneType(account Account, args []*Operand) (first cty.Value, isFound bool) {
	ty := args[0].Value.Type()
	for _, arg := range args {
		size, ok := arg.typeSize(account)
		if !ok || !account.Pay(size.Ticks()) || ty == cty.String || !arg.Value.Type().Equals(ty) {
			return declined()
		}
		switch {
		case arg.Value.IsNull():
		case !arg.isWhollyPlain(account):
			return declined()
		case !isFound:
			first, isFound = arg.Value, true
		}
	}
	return first, isFound && !ty.HasDynamicTypes()
}
