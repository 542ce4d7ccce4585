// Package values reads cty values without the checks that each of cty's accessors needs first, and has shorter ways through
// common cases. It uses only cty's public API, and tests compare each shorter way with the library's answer.
package values

import (
	"iter"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Parts lists the elements of a known and unmarked collection or tuple in cty's order, or the attributes of such an object in
// any order. Any other value has none. A large set that was listed lately is not sorted again.
func Parts(value cty.Value) iter.Seq[cty.Value] {
	return func(yield func(cty.Value) bool) {
		switch {
		case !isPlain(value):
		case value.Type().IsObjectType():
			for name := range value.Type().AttributeTypes() {
				if !yield(value.GetAttr(name)) {
					return
				}
			}
		case value.Type().IsListType() || value.Type().IsTupleType():
			// cty's iterator would make a new number for each index.
			for i := range value.LengthInt() {
				if !yield(value.Index(Int(i))) {
					return
				}
			}
		case value.Type().IsSetType():
			slices.Values(list(value))(yield)
		case value.CanIterateElements():
			value.ForEachElement(func(_, element cty.Value) bool { return !yield(element) })
		}
	}
}

// Elements is cty's method of that name, but lists sets as Parts does.
func Elements(collection cty.Value) iter.Seq2[cty.Value, cty.Value] {
	return func(yield func(key, element cty.Value) bool) {
		if !collection.Type().IsSetType() {
			collection.ForEachElement(func(key, element cty.Value) bool { return !yield(key, element) })
			return
		}
		for _, element := range list(collection) {
			if !yield(element, element) {
				return
			}
		}
	}
}

// Slice is AsValueSlice, with no elements for a value that is unknown, null or primitive.
func Slice(value cty.Value) []cty.Value {
	if !IsSet(value) || !value.CanIterateElements() {
		return nil
	}
	if value.Type().IsSetType() {
		return slices.Clone(list(value))
	}
	return value.AsValueSlice()
}

// AsList returns a set that has elements as a list in the same order, and any other value as it is.
func AsList(value cty.Value) cty.Value {
	if plain, ok := Known(value); ok && plain.Type().IsSetType() && plain.LengthInt() > 0 {
		return cty.ListVal(list(plain)).WithSameMarks(value)
	}
	return value
}

// ContainsMarked is cty's method of that name, but does not list sets, since a set carries the marks of its elements itself.
func ContainsMarked(value cty.Value) bool {
	if ty := value.Type(); value.IsMarked() || ty.IsPrimitiveType() || ty.IsSetType() {
		return value.IsMarked()
	}
	for part := range Parts(value) {
		if ContainsMarked(part) {
			return true
		}
	}
	return false
}

// IsWhollyKnown is cty's method of that name, but does not sort the attributes of each object.
func IsWhollyKnown(value cty.Value) bool {
	value, _ = value.Unmark()
	if value.Type().IsPrimitiveType() {
		return value.IsKnown()
	}
	for part := range Parts(value) {
		if !IsWhollyKnown(part) {
			return false
		}
	}
	return value.IsKnown()
}

// HasMarkDeep is cty's method of that name, and is quicker for a value with no marks.
func HasMarkDeep(value cty.Value, mark any) bool {
	return ContainsMarked(value) && value.HasMarkDeep(mark)
}

// UnmarkDeep is cty's method of that name, and is quicker for a value with no marks.
func UnmarkDeep(value cty.Value) (cty.Value, cty.ValueMarks) {
	if !ContainsMarked(value) {
		return value, nil
	}
	return value.UnmarkDeep()
}
