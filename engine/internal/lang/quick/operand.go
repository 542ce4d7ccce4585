package quick

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
)

// Operand is a value with what has been worked out about it. An argument that does not change within a loop keeps its Operand, and so is listed,
// measured or indexed once. Callers must not change what its methods return.
type Operand struct {
	Value cty.Value

	integer               int64
	isExamined, isInteger bool
	keys, elements        []cty.Value
	size, sizeOfType      *limits.Size
	// positions has the first position of each element, once the collection has been searched a few times.
	positions map[any]int
	searches  int
	// patterns outlast the value, since a loop may go through the same few patterns many times.
	patterns map[string]*pattern
	// unified outlasts it too. It has the types of a conditional's two results, and then the type that both can take.
	unified *[3]cty.Type
	// plain is the operand without the marks of the whole, and wasMarked is set in that one.
	plain     *Operand
	wasMarked bool
}

// Set gives the operand another value.
func (o *Operand) Set(value cty.Value) {
	*o = Operand{Value: value, patterns: o.patterns, unified: o.unified}
}

func (o *Operand) unmarked() *Operand {
	if o.plain == nil {
		o.plain = &Operand{wasMarked: true}
		o.plain.Value, _ = o.Value.Unmark()
	}
	return o.plain
}

func (o *Operand) isPlain() bool { return !o.Value.IsMarked() && values.IsSet(o.Value) }

func isSequence(ty cty.Type) bool { return ty.IsTupleType() || ty.IsListType() }

func hasNames(ty cty.Type) bool { return ty.IsObjectType() || ty.IsMapType() }

// Elements lists a known collection, tuple or object in cty's order. It ignores the marks of the whole.
func (o *Operand) Elements(account Account) ([]cty.Value, bool) {
	if o.elements != nil {
		return o.elements, true
	}
	plain, ok := values.Known(o.Value)
	if !ok || !plain.CanIterateElements() {
		return nil, false
	}
	if plain.Type().IsSetType() {
		o.elements, ok = account.List(plain)
		return o.elements, ok
	}
	count := plain.LengthInt()
	if isSequence(plain.Type()) {
		if !account.Pay((2 + count) * ticksPerItem) {
			return nil, false
		}
		o.elements = make([]cty.Value, count)
		for i := range o.elements {
			o.elements[i] = plain.Index(values.Int(i))
		}
		return o.elements, true
	}
	if !account.Pay(ticksPerMember + count*2*ticksPerMember) {
		return nil, false
	}
	o.keys, o.elements = make([]cty.Value, 0, count), make([]cty.Value, 0, count)
	for key, element := range plain.Elements() {
		o.keys, o.elements = append(o.keys, key), append(o.elements, element)
	}
	return o.elements, true
}

// Key returns the key of one of the Elements.
func (o *Operand) Key(position int) cty.Value {
	switch {
	case o.keys != nil:
		return o.keys[position]
	case o.Value.Type().IsSetType():
		return o.elements[position]
	}
	return values.Int(position)
}

// Size measures the value.
func (o *Operand) Size(account Account) (limits.Size, bool) {
	if o.size == nil {
		size, ok := account.Measure(o.Value)
		if !ok {
			return size, false
		}
		o.size = &size
	}
	return *o.size, true
}

// isWhollyPlain reports whether no part of the value is unknown or marked.
func (o *Operand) isWhollyPlain(account Account) bool {
	if o.Value.Type().IsPrimitiveType() {
		return o.Value.IsKnown() && !o.Value.IsMarked()
	}
	size, ok := o.Size(account)
	return ok && !size.HasUnknowns && !size.HasMarks
}

// items lists a known and unmarked list, tuple or set.
func (o *Operand) items(account Account) ([]cty.Value, bool) {
	if !o.isPlain() || hasNames(o.Value.Type()) {
		return nil, false
	}
	return o.Elements(account)
}

// texts lists a list, tuple or set of strings, none of which is null, unknown or marked.
func (o *Operand) texts(account Account) ([]string, bool) {
	items, ok := o.items(account)
	texts, ticks := make([]string, len(items)), 0
	for i := 0; ok && i < len(items); i++ {
		texts[i], ok = values.String(items[i])
		ticks += 1 + len(texts[i])/bytesComparedPerTick
	}
	return texts, account.Pay(ticks) && ok
}

// Integer returns a known and unmarked whole number that fits in 64 bits.
func (o *Operand) Integer() (int, bool) {
	if !o.isExamined {
		o.isExamined = true
		if o.Value.Type() == cty.Number && o.isPlain() {
			o.integer, o.isInteger = values.Int64(o.Value)
		}
	}
	return int(o.integer), o.isInteger
}
