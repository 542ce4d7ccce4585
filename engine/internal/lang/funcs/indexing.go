package funcs

import (
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/planlens/planlens/engine/internal/base/values"
)

// indexingFunctions are called once for each instance on values that grow with the number of
// instances, so none of them may walk its collection.
func (b bounded) indexingFunctions() map[string]*builtin {
	return map[string]*builtin{
		"element": from(stdlib.ElementFunc).shortcut(knownElement),
		"length":  {params: parameters{rawParam("value")}, call: length},
		"lookup":  {params: parameters{rawParam("map"), textParam("key")}, variadic: new(rawParam("default")), call: b.lookup},
	}
}

func nullArgument(index int) error { return function.NewArgErrorf(index, "argument must not be null") }

func knownElement(args []cty.Value) (cty.Value, bool) { return values.Element(args[0], args[1]) }

func length(args []cty.Value) (cty.Value, error) {
	value, own := args[0].Unmark()
	var count cty.Value
	switch ty := value.Type(); {
	case value.IsNull():
		return cty.NilVal, nullArgument(0)
	case ty == cty.String:
		return stdlib.Strlen(args[0])
	case ty == cty.DynamicPseudoType:
		count = cty.UnknownVal(cty.Number).RefineNotNull()
	case ty.IsObjectType():
		count = cty.NumberIntVal(int64(len(ty.AttributeTypes())))
	case ty.IsSetType() && value.IsWhollyKnown():
		count = cty.NumberIntVal(int64(value.LengthInt()))
	case ty.IsTupleType() || ty.IsCollectionType():
		count = value.Length()
	default:
		return cty.NilVal, fmt.Errorf("a %s has no length: the argument must be a string or a collection", ty.FriendlyName())
	}
	return count.WithMarks(own), nil
}

func (b bounded) lookup(args []cty.Value) (cty.Value, error) {
	collection, _ := args[0].Unmark()
	key, _ := args[1].Unmark()
	switch {
	case collection.IsNull():
		return cty.NilVal, nullArgument(0)
	case collection.Type() == cty.DynamicPseudoType:
		return cty.DynamicVal, nil
	case key.IsNull():
		return cty.NilVal, nullArgument(1)
	case len(args) > 3:
		return cty.NilVal, errors.New("it takes two or three arguments")
	case collection.Type().IsObjectType():
		return lookupAttribute(collection, key, args)
	case collection.Type().IsMapType():
		return b.lookupElement(collection, key, args)
	}
	return cty.NilVal, function.NewArgErrorf(0, "it must be a map or an object, not %s", collection.Type().FriendlyName())
}

func lookupAttribute(object, key cty.Value, args []cty.Value) (cty.Value, error) {
	if !key.IsKnown() {
		return cty.DynamicVal, nil
	}
	var found cty.Value
	switch {
	case object.Type().HasAttribute(key.AsString()):
		found = object.GetAttr(key.AsString())
	case len(args) == 3:
		found = args[2]
	default:
		return cty.NilVal, function.NewArgErrorf(0, "it has no attribute %q, and no default is given", key.AsString())
	}
	if !object.IsKnown() {
		return cty.UnknownVal(found.Type()), nil
	}
	return found.WithSameMarks(args[:2]...), nil
}

func (b bounded) lookupElement(collection, key cty.Value, args []cty.Value) (cty.Value, error) {
	var fallback cty.Value
	if len(args) == 3 {
		var err error
		if fallback, err = b.convert(args[2], collection.Type().ElementType()); err != nil {
			return cty.NilVal, function.NewArgErrorf(2, "it must have the type of the map's elements")
		}
	}
	switch {
	case !collection.IsKnown() || !key.IsKnown():
		return cty.UnknownVal(collection.Type().ElementType()), nil
	case collection.HasIndex(key).True():
		return collection.Index(key).WithSameMarks(args[:2]...), nil
	case len(args) == 3:
		return fallback.WithSameMarks(args[:2]...), nil
	}
	return cty.NilVal, fmt.Errorf("the map has no key %q, and no default is given", key.AsString())
}
