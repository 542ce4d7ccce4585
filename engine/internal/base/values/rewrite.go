package values

import "github.com/zclconf/go-cty/cty"

// Rewrite is cty.Transform for a rewrite that cannot fail.
func Rewrite(value cty.Value, rewrite func(cty.Path, cty.Value) cty.Value) cty.Value {
	rewritten, _ := cty.Transform(value, func(path cty.Path, part cty.Value) (cty.Value, error) { return rewrite(path, part), nil })
	return rewritten
}

// Clear sets the chosen parts of a value to null.
func Clear(value cty.Value, isChosen func(cty.Path, cty.Value) bool) cty.Value {
	return Rewrite(value, func(path cty.Path, part cty.Value) cty.Value {
		if isChosen(path, part) {
			return cty.NullVal(part.Type())
		}
		return part
	})
}

// FillUnknowns replaces each unknown part of a value, and keeps its marks. The path is valid only during the call.
func FillUnknowns(value cty.Value, with func(cty.Path, cty.Type) cty.Value) cty.Value {
	filled, _ := fillUnknowns(make(cty.Path, 0, 8), value, with)
	return filled
}

// fillUnknowns lists each set once, and builds again only what holds an unknown. It reports whether anything does.
func fillUnknowns(path cty.Path, value cty.Value, with func(cty.Path, cty.Type) cty.Value) (_ cty.Value, isFilled bool) {
	ty := value.Type()
	switch {
	case !value.IsKnown():
		return with(path, ty).WithSameMarks(value), true
	case value.IsNull() || !value.CanIterateElements():
		return value, false
	}
	plain, marks := value.Unmark()
	parts := make([]cty.Value, 0, plain.LengthInt())
	var names []string
	for key, part := range Elements(plain) {
		if HasNames(plain) {
			names = append(names, key.AsString())
		}
		if !part.IsKnown() || !part.Type().IsPrimitiveType() {
			step, wasFilled := cty.PathStep(cty.IndexStep{Key: key}), isFilled
			if ty.IsObjectType() {
				step = cty.GetAttrStep{Name: key.AsString()}
			}
			part, isFilled = fillUnknowns(append(path, step), part, with)
			isFilled = isFilled || wasFilled
		}
		parts = append(parts, part)
	}
	if !isFilled {
		return value, false
	}
	return CollectedAs(ty, names, parts).WithMarks(marks), true
}

// Unrefined forgets what is known of each unknown, as a trip through a plugin does.
func Unrefined(value cty.Value) cty.Value {
	return FillUnknowns(value, func(_ cty.Path, ty cty.Type) cty.Value { return cty.UnknownVal(ty) })
}
