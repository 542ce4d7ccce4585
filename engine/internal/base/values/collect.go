package values

import "github.com/zclconf/go-cty/cty"

// Sequence returns elements as a list or a set, whichever the type is. For any other type, and for elements of several types, it returns a tuple.
func Sequence(ty cty.Type, elements []cty.Value) cty.Value {
	switch {
	case ty.IsListType() && len(elements) == 0:
		return cty.ListValEmpty(ty.ElementType())
	case ty.IsSetType() && len(elements) == 0:
		return cty.SetValEmpty(ty.ElementType())
	case ty.IsListType() && cty.CanListVal(elements):
		return cty.ListVal(elements)
	case ty.IsSetType() && cty.CanSetVal(elements):
		return cty.SetVal(elements)
	}
	return cty.TupleVal(elements)
}

// Mapping returns members as a map if the type is one. For any other type, and for members of several types, it returns an object.
func Mapping(ty cty.Type, members map[string]cty.Value) cty.Value {
	switch {
	case ty.IsMapType() && len(members) == 0:
		return cty.MapValEmpty(ty.ElementType())
	case ty.IsMapType() && cty.CanMapVal(members):
		return cty.MapVal(members)
	}
	return cty.ObjectVal(members)
}

// CollectedAs makes a value of the same kind as a type from at least one part. Only an object and a map have names.
func CollectedAs(ty cty.Type, names []string, parts []cty.Value) cty.Value {
	switch {
	case ty.IsListType():
		return cty.ListVal(parts)
	case ty.IsSetType():
		return cty.SetVal(parts)
	case ty.IsTupleType():
		return cty.TupleVal(parts)
	}
	members := make(map[string]cty.Value, len(names))
	for i, name := range names {
		members[name] = parts[i]
	}
	if ty.IsMapType() {
		return cty.MapVal(members)
	}
	return cty.ObjectVal(members)
}
