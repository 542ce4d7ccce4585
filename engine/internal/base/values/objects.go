package values

import (
	"iter"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Attributes returns the attributes of an object, which may be unknown, or the elements of a known and unmarked map.
// Any other value, null included, has none. Unlike AsValueMap it never returns nil, so callers may add to the result.
func Attributes(object cty.Value) map[string]cty.Value {
	if !object.Type().IsObjectType() || object.IsNull() {
		return maps.Collect(Members(object))
	}
	types := object.Type().AttributeTypes()
	attributes := make(map[string]cty.Value, len(types))
	for name := range types {
		attributes[name] = object.GetAttr(name)
	}
	return attributes
}

// HasNames reports whether a value is an object or a map, and neither unknown nor null.
func HasNames(value cty.Value) bool {
	return IsSet(value) && (value.Type().IsObjectType() || value.Type().IsMapType())
}

// Members lists the attributes of a known and unmarked object, or the elements of such a map, sorted by name. Any other value has none.
func Members(value cty.Value) iter.Seq2[string, cty.Value] {
	return func(yield func(string, cty.Value) bool) {
		switch {
		case value.IsMarked() || !HasNames(value):
		case value.Type().IsObjectType():
			yieldAttributes(value, yield)
		default:
			value.ForEachElement(func(name, member cty.Value) bool { return !yield(name.AsString(), member) })
		}
	}
}

// yieldAttributes spares the value that cty's iterator would make of each name.
func yieldAttributes(object cty.Value, yield func(string, cty.Value) bool) {
	names := make([]string, 0, 16)
	for name := range object.Type().AttributeTypes() {
		names = append(names, name)
	}
	slices.Sort(names)
	for _, name := range names {
		if !yield(name, object.GetAttr(name)) {
			return
		}
	}
}

// Member finds a name in a known and unmarked object or map. It declines all else.
func Member(value cty.Value, name string) (cty.Value, bool) {
	switch ty := value.Type(); {
	case !isPlain(value):
	case ty.IsObjectType():
		// HasAttribute normalizes the name, which is seldom needed.
		if _, has := ty.AttributeTypes()[name]; has || ty.HasAttribute(name) {
			return value.GetAttr(name), true
		}
	case ty.IsMapType():
		if key := cty.StringVal(name); IsTrue(value.HasIndex(key)) {
			return value.Index(key), true
		}
	}
	return cty.NilVal, false
}

// MemberOrNull is Member, with null for a name that it does not find.
func MemberOrNull(value cty.Value, name string) cty.Value {
	if found, ok := Member(value, name); ok {
		return found
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// Attribute reads an attribute of an object. It is null or unknown where the object is.
func Attribute(object cty.Value, name string) cty.Value {
	if found, ok := Member(object, name); ok && object.Type().IsObjectType() {
		return found
	}
	switch ty := object.Type(); {
	case !ty.IsObjectType() || !ty.HasAttribute(name):
		if !object.IsKnown() {
			return cty.DynamicVal
		}
		return cty.NullVal(cty.DynamicPseudoType)
	case object.IsNull():
		return cty.NullVal(ty.AttributeType(name))
	default:
		return object.GetAttr(name)
	}
}
