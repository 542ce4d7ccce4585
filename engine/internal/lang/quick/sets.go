package quick

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/order"
)

// setOfTexts pays for a set of strings and makes it.
func setOfTexts(account Account, elements []cty.Value) (cty.Value, bool) {
	if len(elements) == 0 {
		return cty.SetValEmpty(cty.String), true
	}
	ticks := ticksPerSetElement
	for _, element := range elements {
		ticks += ticksPerSetElement + len(element.AsString())/BytesPerTick
	}
	if !account.Pay(ticks) {
		return declined()
	}
	// To sort the strings here takes a tenth of the time that cty would take to list the set.
	elements = slices.Clone(elements)
	order.Sort(elements, func(a, b cty.Value) int { return strings.Compare(a.AsString(), b.AsString()) })
	set := cty.SetVal(elements)
	account.Listed(set, slices.CompactFunc(elements, func(a, b cty.Value) bool { return a == b }))
	return set, true
}

// textItems lists one or more strings, none of which is null, unknown or marked.
func textItems(account Account, collection *Operand) ([]cty.Value, bool) {
	items, ok := collection.items(account)
	if collection.positions != nil && collection.Value.Type().IsCollectionType() {
		return items, ok && collection.Value.Type().ElementType() == cty.String
	}
	_, areTexts := findText(items, "")
	return items, account.Pay(len(items)) && ok && areTexts && len(items) > 0
}

func toSet(account Account, args []*Operand) (cty.Value, bool) {
	items, ok := textItems(account, args[0])
	if !ok {
		return declined()
	}
	return setOfTexts(account, items)
}

func setUnion(account Account, args []*Operand) (cty.Value, bool) {
	first, hasFirst := textItems(account, args[0])
	second, hasSecond := textItems(account, args[1])
	if !hasFirst || !hasSecond {
		return declined()
	}
	return setOfTexts(account, slices.Concat(first, second))
}

func setIntersection(account Account, args []*Operand) (cty.Value, bool) {
	return sift(account, args, true)
}

func setSubtract(account Account, args []*Operand) (cty.Value, bool) {
	return sift(account, args, false)
}

// sift keeps the strings of the first collection that are in the second, or those that are not.
func sift(account Account, args []*Operand, keepsShared bool) (cty.Value, bool) {
	items, hasFirst := textItems(account, args[0])
	if _, hasSecond := textItems(account, args[1]); !hasFirst || !hasSecond {
		return declined()
	}
	var kept []cty.Value
	for _, item := range items {
		position, ok := find(account, args[1], &Operand{Value: item})
		if !ok || !account.Pay(ticksPerText) {
			return declined()
		}
		if (position >= 0) == keepsShared {
			kept = append(kept, item)
		}
	}
	return setOfTexts(account, kept)
}

// setProduct combines lists and tuples, each with elements of one type. The result is then a list.
func setProduct(account Account, args []*Operand) (cty.Value, bool) {
	lists, lengths, types := make([][]cty.Value, len(args)), make([]int, len(args)), make([]cty.Type, len(args))
	for i, arg := range args {
		items, ok := arg.items(account)
		if !ok || !isSequence(arg.Value.Type()) || len(items) == 0 || !arg.isWhollyPlain(account) {
			return declined()
		}
		lists[i], lengths[i], types[i] = items, len(items), items[0].Type()
		size, _ := arg.Size(account)
		if !account.Pay(size.Ticks()) || types[i].HasDynamicTypes() || slices.ContainsFunc(items, func(item cty.Value) bool { return !item.Type().Equals(types[i]) }) {
			return declined()
		}
	}
	if account.Bounds().CheckProduct(limits.Combinations, lengths...) != nil {
		return declined()
	}
	count := 1
	for _, length := range lengths {
		count *= length
	}
	if !account.Pay(count * (2*ticksPerText + len(args)*TicksPerElement)) {
		return declined()
	}
	combinations, chosen := make([]cty.Value, count), make([]cty.Value, len(args))
	for number := range combinations {
		rest := number
		for i, list := range slices.Backward(lists) {
			chosen[i], rest = list[rest%len(list)], rest/len(list)
		}
		combinations[number] = cty.TupleVal(chosen)
	}
	return ListOf(account, cty.Tuple(types), combinations)
}
