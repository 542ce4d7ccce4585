package document

import (
	"iter"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
)

// Kind is the sort of a Value.
type Kind int

// The kinds. Those from List on have items.
const (
	Null Kind = iota
	Unknown
	// Literal is a number or a bool.
	Literal
	String
	List
	Set
	Object
	Map
)

// Value is a planned value, a stored one or a parsed document in one form that is cheap to walk and
// compare. Its zero value is null.
type Value struct {
	Kind Kind
	// Text is set for a literal and a string.
	Text  string
	Items []Value
	// Names is sorted, and has one entry for each item of an object or map.
	Names     []string
	Sensitive bool
}

// Text makes a string.
func Text(text string) Value { return Value{Kind: String, Text: text} }

// FromCty converts a value. Ephemeral values count as sensitive.
func FromCty(value cty.Value) Value { return FirstOf(value, math.MaxInt) }

// FirstOf is like FromCty, but stops after the given number of leaves, not counting nulls.
func FirstOf(value cty.Value, most int) Value { return fromCty(value, &most) }

func fromCty(value cty.Value, left *int) Value {
	if value == cty.NilVal {
		return Value{}
	}
	value, marks := value.Unmark()
	converted := Value{Sensitive: len(marks) > 0}
	switch ty := value.Type(); {
	case !value.IsKnown():
		converted.Kind = Unknown
	case value.IsNull():
	case ty == cty.String:
		converted.Kind, converted.Text = String, value.AsString()
	case ty == cty.Number:
		converted.Kind, converted.Text = Literal, formatNumber(value.AsBigFloat())
	case ty == cty.Bool:
		converted.Kind, converted.Text = Literal, strconv.FormatBool(values.IsTrue(value))
	case value.CanIterateElements():
		converted.Kind = collectionKind(ty)
		converted.Items = make([]Value, 0, min(value.LengthInt(), *left))
		converted.addItems(value, left)
	}
	if converted.Kind != Null && !converted.HasItems() {
		*left--
	}
	return converted
}

func (v *Value) addItems(collection cty.Value, left *int) {
	if !v.HasNames() {
		for item := range values.Parts(collection) {
			if *left == 0 {
				return
			}
			v.Items = append(v.Items, fromCty(item, left))
		}
		return
	}
	for name, item := range values.Members(collection) {
		if *left == 0 {
			return
		}
		v.Names, v.Items = append(v.Names, name), append(v.Items, fromCty(item, left))
	}
}

func collectionKind(ty cty.Type) Kind {
	switch {
	case ty.IsObjectType():
		return Object
	case ty.IsMapType():
		return Map
	case ty.IsSetType():
		return Set
	}
	return List
}

func formatNumber(number *big.Float) string {
	if whole, accuracy := number.Int64(); accuracy == big.Exact {
		return strconv.FormatInt(whole, 10)
	}
	// Writing out 1e1000000 in decimal takes minutes.
	if exponent := number.MantExp(nil); exponent > 4096 || exponent < -4096 {
		return number.Text('x', 8)
	}
	return number.Text('f', -1)
}

// HasItems reports whether v is a collection, empty or not.
func (v Value) HasItems() bool { return v.Kind >= List }

// HasNames reports whether v is an object or a map.
func (v Value) HasNames() bool { return v.Kind >= Object }

// Get finds an item by name. It is null if there is none.
func (v Value) Get(name string) Value { return v.At(addrs.StringKey(name)) }

// At finds an item by name or position. It is null if there is none, and sensitive if v is.
func (v Value) At(key addrs.Key) Value {
	var item Value
	if position, ok := v.position(key); ok {
		item = v.Items[position]
	}
	item.Sensitive = item.Sensitive || v.Sensitive
	return item
}

func (v Value) position(key addrs.Key) (int, bool) {
	switch key := key.(type) {
	case addrs.StringKey:
		return slices.BinarySearch(v.Names, string(key))
	case addrs.IntKey:
		return int(key), v.Kind == List && key >= 0 && int(key) < len(v.Items)
	}
	return 0, false
}

// Key is the name or position of an item.
func (v Value) Key(position int) addrs.Key {
	if v.HasNames() {
		return addrs.StringKey(v.Names[position])
	}
	return addrs.IntKey(position)
}

// All returns v and every value within it, each sensitive if what holds it is.
func (v Value) All() iter.Seq[Value] {
	return func(yield func(Value) bool) { v.walk(false, yield) }
}

func (v Value) walk(sensitive bool, yield func(Value) bool) bool {
	v.Sensitive = v.Sensitive || sensitive
	return yield(v) && !slices.ContainsFunc(v.Items, func(item Value) bool { return !item.walk(v.Sensitive, yield) })
}

// Contains reports whether v or any value within it matches.
func (v Value) Contains(match func(Value) bool) bool {
	return !v.walk(false, func(item Value) bool { return !match(item) })
}

// IsKnown reports whether nothing in v is unknown.
func (v Value) IsKnown() bool {
	return !v.Contains(func(item Value) bool { return item.Kind == Unknown })
}

// HasSensitive reports whether anything in v is sensitive.
func (v Value) HasSensitive() bool {
	return v.Contains(func(item Value) bool { return item.Sensitive })
}

// Equal reports whether two values are known and have the same content, sensitive or not.
func (v Value) Equal(other Value) bool {
	if !v.HasItems() || !other.HasItems() {
		return v.Kind == other.Kind && v.Text == other.Text && v.Kind != Unknown
	}
	return v.IsKnown() && v.Fingerprint() == other.Fingerprint()
}

// Fingerprint is a text that two known values share exactly if they are equal.
func (v Value) Fingerprint() string {
	if !v.HasItems() {
		return strconv.Itoa(int(v.Kind)) + strconv.Itoa(len(v.Text)) + ":" + v.Text
	}
	items := make([]string, len(v.Items))
	for i, item := range v.Items {
		if items[i] = item.Fingerprint(); v.HasNames() {
			items[i] = Text(v.Names[i]).Fingerprint() + items[i]
		}
	}
	if v.Kind == Set {
		slices.Sort(items)
	}
	if v.HasNames() {
		return "{" + strings.Join(items, ",") + "}"
	}
	return "[" + strings.Join(items, ",") + "]"
}
