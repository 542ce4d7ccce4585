package quick

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
)

const bytesComparedPerTick = 128

// Equal compares two values of which no part is unknown or marked.
func Equal(account Account, a, b *Operand) (isEqual, ok bool) {
	if !a.isWhollyPlain(account) || !b.isWhollyPlain(account) {
		return false, false
	}
	if values.Length(a.Value) != values.Length(b.Value) {
		return false, true
	}
	ticks, ok := a.ticksToCompare(account)
	if !ok || !account.Pay(ticks) {
		return false, false
	}
	return (a.Value.IsNull() && b.Value.IsNull()) || a.Value.RawEquals(b.Value), true
}

// ticksToCompare is the most that it takes to compare the value with another.
func (o *Operand) ticksToCompare(account Account) (int, bool) {
	const walks = 4
	size, ok := o.Size(account)
	return (1+walks*size.Steps())*limits.TicksPerStep + size.Ticks(), ok
}

// identity returns a comparable value that is the same for two strings, bools or small whole numbers exactly if they are equal.
func identity(value cty.Value) (any, bool) {
	if text, ok := values.String(value); ok {
		return text, true
	}
	if value.Type() == cty.Number && !value.IsMarked() && values.IsSet(value) {
		return values.Int64(value)
	}
	return values.IsTrue(value), values.IsTrue(value) || values.IsFalse(value)
}

// find returns the first position of a value in a list, tuple or set, or -1.
func find(account Account, collection, sought *Operand) (int, bool) {
	items, ok := collection.items(account)
	if !ok || sought.Value.IsNull() || !sought.isWhollyPlain(account) {
		return 0, false
	}
	const searchesBeforeIndexing, shortestIndexed = 3, 16
	if collection.searches++; collection.searches == searchesBeforeIndexing && len(items) >= shortestIndexed {
		collection.positions = positionsOf(account, items)
	}
	if collection.positions != nil {
		if wanted, ok := identity(sought.Value); ok {
			position, isFound := collection.positions[wanted]
			if !isFound {
				position = -1
			}
			return position, account.Pay(ticksPerItem + len(values.Text(sought.Value))/bytesComparedPerTick)
		}
	}
	if wanted, ok := values.String(sought.Value); ok {
		if position, ok := findText(items, wanted); account.Pay(len(items)*(1+len(wanted)/bytesComparedPerTick)) && ok {
			return position, true
		}
	}
	ticks, ok := sought.ticksToCompare(account)
	if !ok || !collection.isWhollyPlain(account) {
		return 0, false
	}
	for i, item := range items {
		if ok = account.Pay(ticks * 3 / 4); !ok || sought.Value.RawEquals(item) {
			return i, ok
		}
	}
	return -1, true
}

// findText looks at every item, since a mark on any of them would pass to the result.
func findText(items []cty.Value, wanted string) (position int, ok bool) {
	position = -1
	for i, item := range items {
		text, ok := values.String(item)
		if !ok {
			return 0, false
		}
		if position < 0 && text == wanted {
			position = i
		}
	}
	return position, true
}

// positionsOf indexes items that all have an identity, and returns nil for any others.
func positionsOf(account Account, items []cty.Value) map[any]int {
	positions := make(map[any]int, len(items))
	for i, item := range slices.Backward(items) {
		key, ok := identity(item)
		if !ok || !account.Pay(ticksPerMember+len(values.Text(item))/bytesComparedPerTick) {
			return nil
		}
		positions[key] = i
	}
	return positions
}

func contains(account Account, args []*Operand) (cty.Value, bool) {
	position, ok := find(account, args[0], args[1])
	return cty.BoolVal(position >= 0), ok
}

func index(account Account, args []*Operand) (cty.Value, bool) {
	if !isSequence(args[0].Value.Type()) {
		return declined()
	}
	position, ok := find(account, args[0], args[1])
	return values.Int(position), ok && position >= 0
}

// matchKeys takes strings for all three of its arguments.
func matchKeys(account Account, args []*Operand) (cty.Value, bool) {
	items, hasItems := textItems(account, args[0])
	keys, hasKeys := textItems(account, args[1])
	if _, hasSought := textItems(account, args[2]); !hasItems || !hasKeys || !hasSought || len(items) != len(keys) {
		return declined()
	}
	matched, ok := sieve(account, items, keys, args[2], true)
	if !ok {
		return declined()
	}
	return ListOf(account, cty.String, matched)
}

func element(_ Account, args []*Operand) (cty.Value, bool) {
	return values.Element(args[0].Value, args[1].Value)
}

func length(account Account, args []*Operand) (cty.Value, bool) {
	collection := args[0]
	if text, ok := values.String(collection.Value); ok {
		return values.Int(len(text)), account.Pay(len(text)/BytesPerTick) && isPrintableASCII(text)
	}
	if !collection.isPlain() || !collection.Value.CanIterateElements() {
		return declined()
	}
	if collection.Value.Type().IsSetType() {
		if !collection.isWhollyPlain(account) {
			return declined()
		}
		elements, ok := collection.Elements(account)
		return values.Int(len(elements)), ok
	}
	return values.Int(collection.Value.LengthInt()), true
}

func lookup(_ Account, args []*Operand) (cty.Value, bool) {
	name, ok := values.String(args[1].Value)
	ty, hasDefault := args[0].Value.Type(), len(args) == 3
	if !ok || !args[0].isPlain() || !hasNames(ty) || (hasDefault && args[2].wasMarked) {
		return declined()
	}
	// The default is converted to the type of a map's elements, even if it is not used.
	if ty.IsMapType() && hasDefault && (!ty.ElementType().IsPrimitiveType() || args[2].Value.Type() != ty.ElementType()) {
		found, ok := values.Member(args[0].Value, name)
		return found, ok && args[2].Value.IsNull() && args[2].Value.Type() == cty.DynamicPseudoType
	}
	if found, ok := values.Member(args[0].Value, name); ok {
		return found, true
	}
	return args[len(args)-1].Value, hasDefault
}

// countTrue counts in a list or tuple of bools, none of which is null, unknown or marked.
func countTrue(account Account, list *Operand) (trues, falses int, ok bool) {
	items, ok := list.items(account)
	for _, item := range items {
		if values.IsTrue(item) {
			trues++
		} else if values.IsFalse(item) {
			falses++
		}
	}
	return trues, falses, account.Pay(len(items)/2) && ok && trues+falses == len(items)
}

func allTrue(account Account, args []*Operand) (cty.Value, bool) {
	_, falses, ok := countTrue(account, args[0])
	return cty.BoolVal(falses == 0), ok
}

func anyTrue(account Account, args []*Operand) (cty.Value, bool) {
	trues, _, ok := countTrue(account, args[0])
	return cty.BoolVal(trues > 0), ok
}
