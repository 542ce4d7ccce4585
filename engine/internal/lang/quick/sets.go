package quick

import (
	"slices"
	"strconv"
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
	kept, ok := sieve(account, items, items, args[1], keepsShared)
	if !ok {
		return declined()
	}
	return setOfTexts(account, kept)
}

// sieve keeps the items whose keys are in a collection, or those whose keys are not.
func sieve(account Account, items, keys []cty.Value, collection *Operand, keepsShared bool) (kept []cty.Value, ok bool) {
	var key Operand
	for i, item := range items {
		key.Set(keys[i])
		position, ok := find(account, collection, &key)
		if !ok || !account.Pay(ticksPerText) {
			return nil, false
		}
		if (position >= 0) == keepsShared {
			kept = append(kept, item)
		}
	}
	return kept, true
}

// setProduct combines collections that each have elements of one type. The result is a set if any of them is one, and it then takes only strings.
func setProduct(account Account, args []*Operand) (cty.Value, bool) {
	lists, lengths, types := make([][]cty.Value, len(args)), make([]int, len(args)), make([]cty.Type, len(args))
	isSet := slices.ContainsFunc(args, func(arg *Operand) bool { return arg.Value.Type().IsSetType() })
	for i, arg := range args {
		items, ok := arg.items(account)
		if ok && isSet {
			items, ok = asInSet(account, arg)
		}
		if !ok || len(items) == 0 || !arg.isWhollyPlain(account) {
			return declined()
		}
		lists[i], lengths[i], types[i] = items, len(items), items[0].Type()
		size, _ := arg.Size(account)
		if !account.Pay(size.Ticks()) || types[i].HasDynamicTypes() || slices.ContainsFunc(items, func(item cty.Value) bool { return !item.Type().Equals(types[i]) }) {
			return declined()
		}
	}
	if account.Bounds().CheckProduct(limits.ValueElements, append(lengths, 1+len(args))...) != nil {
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
	if !isSet {
		return ListOf(account, cty.Tuple(types), combinations)
	}
	// Each string is hashed once for each combination that it is in.
	for i, arg := range args {
		if size, _ := arg.Size(account); !account.Pay(count*ticksPerSetElement/2 + count/lengths[i]*size.Bytes/BytesPerTick) {
			return declined()
		}
	}
	set := cty.SetVal(combinations)
	account.Listed(set, combinations)
	return set, true
}

// asInSet lists each of some strings once, in the order that they give to tuples in a set. cty sorts those by their strings in quotes.
func asInSet(account Account, collection *Operand) ([]cty.Value, bool) {
	texts, ok := collection.texts(account)
	size, _ := collection.Size(account)
	if !ok || !account.Pay(len(texts)*ticksPerSetElement+size.Bytes) {
		return nil, false
	}
	for i, text := range texts {
		texts[i] = strconv.Quote(text)
	}
	slices.Sort(texts)
	var items []cty.Value
	for _, quoted := range slices.Compact(texts) {
		text, _ := strconv.Unquote(quoted) // It has just been quoted.
		items = append(items, cty.StringVal(text))
	}
	return items, true
}
