package quick

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
)

// tupleOf pays for a tuple and makes it.
func tupleOf(account Account, elements []cty.Value) (cty.Value, bool) {
	if !account.Pay(2*ticksPerText + len(elements)*TicksPerElement) {
		return declined()
	}
	return cty.TupleVal(elements), true
}

// ListOf pays for a list and makes it. The elements must all have the given type, which cty compares again for each.
func ListOf(account Account, element cty.Type, elements []cty.Value) (cty.Value, bool) {
	if len(elements) == 0 {
		return cty.ListValEmpty(element), true
	}
	if !account.Pay(2*ticksPerText + len(elements)*(TicksPerElement/2+ticksToCompareType(account, element))) {
		return declined()
	}
	return cty.ListVal(elements), true
}

func ticksToCompareType(account Account, ty cty.Type) int {
	if ty.IsPrimitiveType() {
		return 0
	}
	size, _ := account.Measure(cty.NullVal(ty))
	return size.Ticks() / 2
}

// like returns elements of a collection as a list if it has one type for them all, and as a tuple otherwise.
func like(account Account, collection cty.Value, elements []cty.Value) (cty.Value, bool) {
	if collection.Type().IsCollectionType() {
		return ListOf(account, collection.Type().ElementType(), elements)
	}
	return tupleOf(account, elements)
}

func listOfTexts(account Account, texts []string) (cty.Value, bool) {
	elements := make([]cty.Value, len(texts))
	for i, text := range texts {
		if !account.Pay(ticksPerText + len(text)/BytesPerTick/BytesPerTick) {
			return declined()
		}
		elements[i] = cty.StringVal(text)
	}
	return ListOf(account, cty.String, elements)
}

func keys(account Account, args []*Operand) (cty.Value, bool) {
	ty := args[0].Value.Type()
	if !args[0].isPlain() || !hasNames(ty) {
		return declined()
	}
	if _, ok := args[0].Elements(account); !ok {
		return declined()
	}
	if ty.IsMapType() {
		return ListOf(account, cty.String, args[0].keys)
	}
	return tupleOf(account, args[0].keys)
}

func valuesOf(account Account, args []*Operand) (cty.Value, bool) {
	if !args[0].isPlain() || !hasNames(args[0].Value.Type()) {
		return declined()
	}
	elements, ok := args[0].Elements(account)
	if !ok {
		return declined()
	}
	return like(account, args[0].Value, elements)
}

func slice(account Account, args []*Operand) (cty.Value, bool) {
	start, hasStart := args[1].Integer()
	end, hasEnd := args[2].Integer()
	if !isSequence(args[0].Value.Type()) || !hasStart || !hasEnd {
		return declined()
	}
	items, ok := args[0].items(account)
	if !ok || start < 0 || start > end || end > len(items) {
		return declined()
	}
	return like(account, args[0].Value, items[start:end])
}

func concat(account Account, args []*Operand) (cty.Value, bool) {
	var all []cty.Value
	lists := 0
	for _, arg := range args {
		items, ok := arg.items(account)
		if !ok || !isSequence(arg.Value.Type()) || !account.Pay(len(items)) {
			return declined()
		}
		if all = append(all, items...); arg.Value.Type().IsListType() {
			lists++
		}
	}
	if lists < len(args) {
		return tupleOf(account, all)
	}
	ty := args[0].Value.Type()
	if !account.Pay(len(args)*ticksToCompareType(account, ty)) || slices.ContainsFunc(args, func(arg *Operand) bool { return !arg.Value.Type().Equals(ty) }) {
		return declined()
	}
	return ListOf(account, ty.ElementType(), all)
}

func flatten(account Account, args []*Operand) (cty.Value, bool) {
	if ty := args[0].Value.Type(); !isSequence(ty) && !ty.IsSetType() {
		return declined()
	}
	flat, ok := appendFlat(account, nil, args[0])
	if !ok {
		return declined()
	}
	return tupleOf(account, flat)
}

func appendFlat(account Account, flat []cty.Value, sequence *Operand) ([]cty.Value, bool) {
	// A set with unknown elements has no known length.
	if sequence.Value.Type().IsSetType() && !sequence.isWhollyPlain(account) {
		return nil, false
	}
	items, ok := sequence.items(account)
	ok = ok && account.Pay(ticksPerText+len(items)*ticksPerItem)
	for i := 0; ok && i < len(items); i++ {
		switch ty := items[i].Type(); {
		case ty == cty.DynamicPseudoType && !items[i].IsKnown():
			ok = false
		case isSequence(ty) || ty.IsSetType():
			flat, ok = appendFlat(account, flat, &Operand{Value: items[i]})
		default:
			flat = append(flat, items[i])
		}
	}
	return flat, ok
}

func merge(account Account, args []*Operand) (cty.Value, bool) {
	given := make([]cty.Value, len(args))
	ticks := TicksPerObject
	for i, arg := range args {
		given[i] = arg.Value
		ticks += ticksPerText + values.Length(arg.Value)*(TicksPerAttribute+ticksPerMember)
		if arg.Value.Type().IsMapType() {
			ticks += (1 + values.Length(arg.Value)) * 2 * ticksToCompareType(account, arg.Value.Type().ElementType())
		}
	}
	if !account.Pay(ticks) {
		return declined()
	}
	return Merge(given)
}

// Merge is the function of that name, for objects and maps that are known, and neither null nor marked themselves.
func Merge(args []cty.Value) (cty.Value, bool) {
	count, isMap := 0, true
	for _, arg := range args {
		ty := arg.Type()
		if !hasNames(ty) || arg.IsMarked() || !values.IsSet(arg) {
			return declined()
		}
		count, isMap = count+arg.LengthInt(), isMap && ty.IsMapType() && ty.Equals(args[0].Type())
	}
	merged := make(map[string]cty.Value, count)
	for _, arg := range args {
		if arg.Type().IsMapType() {
			maps.Insert(merged, values.Members(arg))
			continue
		}
		for name := range arg.Type().AttributeTypes() {
			merged[name] = arg.GetAttr(name)
		}
	}
	switch {
	case count == 0:
		return declined()
	case isMap:
		return cty.MapVal(merged), true
	}
	return cty.ObjectVal(merged), true
}

func zipMap(account Account, args []*Operand) (cty.Value, bool) {
	names, hasNames := args[0].texts(account)
	items, hasItems := args[1].items(account)
	ty := args[1].Value.Type()
	if !hasNames || !hasItems || !isSequence(ty) || len(names) != len(items) || len(items) == 0 {
		return declined()
	}
	ticks := TicksPerAttribute
	if ty.IsListType() {
		ticks += ticksToCompareType(account, ty.ElementType())
	}
	if !account.Pay(TicksPerObject + len(items)*ticks) {
		return declined()
	}
	zipped := make(map[string]cty.Value, len(items))
	for i, name := range names {
		zipped[name] = items[i]
	}
	if ty.IsListType() {
		return cty.MapVal(zipped), true
	}
	return cty.ObjectVal(zipped), true
}

func countUp(account Account, args []*Operand) (cty.Value, bool) {
	const longestRange = 1024
	count, ok := args[0].Integer()
	if !ok || count < 1 || count > longestRange {
		return declined()
	}
	numbers := append(make([]cty.Value, 0, count), cty.Zero)
	for number := 1; number < count; number++ {
		numbers = append(numbers, values.Int(number))
	}
	return ListOf(account, cty.Number, numbers)
}

func sum(account Account, args []*Operand) (cty.Value, bool) {
	const ticksPerAddition = 10
	items, ok := args[0].items(account)
	if !ok || len(items) == 0 || !account.Pay(len(items)*ticksPerAddition) {
		return declined()
	}
	total := items[0]
	for i, item := range items {
		// Whole numbers of 64 bits add up to nothing that is past the limit on numbers.
		if _, ok := (&Operand{Value: item}).Integer(); !ok {
			return declined()
		}
		if i > 0 {
			total = total.Add(item)
		}
	}
	return total, true
}

// toList lists a set, and leaves all else to Convert.
func toList(account Account, args []*Operand) (cty.Value, bool) {
	ty := args[0].Value.Type()
	if !ty.IsSetType() || !args[0].isPlain() || !args[0].isWhollyPlain(account) {
		return declined()
	}
	items, ok := args[0].items(account)
	if !ok {
		return declined()
	}
	return ListOf(account, ty.ElementType(), items)
}

func sort(account Account, args []*Operand) (cty.Value, bool) {
	texts, ok := args[0].texts(account)
	if !ok || !account.Pay(len(texts)*bits.Len(uint(len(texts)))) {
		return declined()
	}
	slices.Sort(texts)
	return listOfTexts(account, texts)
}

func compact(account Account, args []*Operand) (cty.Value, bool) {
	texts, ok := args[0].texts(account)
	if !ok {
		return declined()
	}
	return listOfTexts(account, slices.DeleteFunc(texts, func(text string) bool { return text == "" }))
}

func distinct(account Account, args []*Operand) (cty.Value, bool) {
	texts, ok := args[0].texts(account)
	if !ok || len(texts) == 0 || !account.Pay(len(texts)*ticksPerText) {
		return declined()
	}
	seen := map[string]bool{}
	return listOfTexts(account, slices.DeleteFunc(texts, func(text string) bool {
		isRepeated := seen[text]
		seen[text] = true
		return isRepeated
	}))
}
