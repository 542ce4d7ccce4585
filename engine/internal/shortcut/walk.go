// Package shortcut does what cty does, where cty's own way is slow. cty sorts an object's names and
// makes a value of each whenever it iterates, and reads JSON anew at each level of nesting. Tests hold
// each function here to the library's answer.
package shortcut

import (
	"iter"

	"github.com/zclconf/go-cty/cty"
)

// Parts lists the elements or attributes of an unmarked value, in no order. Any other value has none.
func Parts(value cty.Value) iter.Seq[cty.Value] {
	return func(yield func(cty.Value) bool) {
		switch ty := value.Type(); {
		case ty.IsPrimitiveType() || !value.IsKnown() || value.IsNull():
		case ty.IsObjectType():
			for name := range ty.AttributeTypes() {
				if !yield(value.GetAttr(name)) {
					return
				}
			}
		case ty.IsListType() || ty.IsTupleType():
			for i := range value.LengthInt() {
				if !yield(value.Index(position(i))) {
					return
				}
			}
		case value.CanIterateElements() && value.LengthInt() > 0:
			yieldElements(value, yield)
		}
	}
}

func yieldElements(setOrMap cty.Value, yield func(cty.Value) bool) {
	if texts, ok := Texts(setOrMap); ok {
		for _, text := range texts {
			if !yield(cty.StringVal(text)) {
				return
			}
		}
		return
	}
	for elements := setOrMap.ElementIterator(); elements.Next(); {
		if _, element := elements.Element(); !yield(element) {
			return
		}
	}
}

// ContainsMarked is the method of that name.
func ContainsMarked(value cty.Value) bool {
	if value.IsMarked() {
		return true
	}
	// A set carries the marks of its elements itself.
	if !value.Type().IsSetType() {
		for part := range Parts(value) {
			if ContainsMarked(part) {
				return true
			}
		}
	}
	return false
}

// HasMarkDeep is the method of that name.
func HasMarkDeep(value cty.Value, mark any) bool {
	return ContainsMarked(value) && value.HasMarkDeep(mark)
}

// IsWhollyKnown is the method of that name.
func IsWhollyKnown(value cty.Value) bool {
	value, _ = value.Unmark()
	for part := range Parts(value) {
		if !IsWhollyKnown(part) {
			return false
		}
	}
	return value.IsKnown()
}

// Attributes is AsValueMap for an object, but never nil.
func Attributes(object cty.Value) map[string]cty.Value {
	types := object.Type().AttributeTypes()
	attributes := make(map[string]cty.Value, len(types))
	for name := range types {
		attributes[name] = object.GetAttr(name)
	}
	return attributes
}
