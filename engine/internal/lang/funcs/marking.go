package funcs

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/values"
)

func markFunctions() map[string]*builtin {
	return map[string]*builtin{
		"sensitive":       onRawValue(func(value cty.Value) cty.Value { return value.Mark(marks.Sensitive) }),
		"nonsensitive":    onRawValue(func(value cty.Value) cty.Value { return without(value, marks.Sensitive) }),
		"issensitive":     onRawValue(isSensitive),
		"ephemeralasnull": onRawValue(ephemeralAsNull),
	}
}

func onRawValue(impl func(cty.Value) cty.Value) *builtin {
	return &builtin{params: parameters{rawParam("value")}, call: func(args []cty.Value) (cty.Value, error) {
		return impl(args[0]), nil
	}}
}

func without(value cty.Value, mark marks.Mark) cty.Value {
	plain, own := value.Unmark()
	delete(own, mark)
	return plain.WithMarks(own)
}

func isSensitive(value cty.Value) cty.Value {
	if !value.IsKnown() {
		return cty.UnknownVal(cty.Bool).RefineNotNull()
	}
	return cty.BoolVal(value.HasMark(marks.Sensitive))
}

func ephemeralAsNull(value cty.Value) cty.Value {
	return values.Rewrite(value, func(_ cty.Path, part cty.Value) cty.Value {
		switch {
		case !part.IsKnown():
			part = cty.UnknownVal(part.Type()).WithSameMarks(part)
		case part.HasMark(marks.Ephemeral):
			part = cty.NullVal(part.Type()).WithSameMarks(part)
		}
		return without(part, marks.Ephemeral)
	})
}
