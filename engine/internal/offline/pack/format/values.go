package format

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
)

// IsBlank reports whether a value is null, "", 0, false or an empty collection. A provider that is not Strict treats these as equal.
func IsBlank(value cty.Value) bool {
	switch ty := value.Type(); {
	case value.IsNull():
		return true
	case !value.IsKnown():
		return false
	case ty == cty.String:
		return value.AsString() == ""
	case ty == cty.Number:
		return value.AsBigFloat().Sign() == 0
	case ty == cty.Bool:
		return values.IsFalse(value)
	default:
		return value.CanIterateElements() && value.LengthInt() == 0
	}
}

// Blank returns the zero value that a provider which is not Strict stores for an unset field.
func Blank(ty cty.Type) cty.Value {
	switch {
	case ty == cty.String:
		return cty.StringVal("")
	case ty == cty.Number:
		return cty.Zero
	case ty == cty.Bool:
		return cty.False
	case ty.IsListType() || ty.IsSetType():
		return values.Sequence(ty, nil)
	case ty.IsMapType():
		return cty.MapValEmpty(ty.ElementType())
	default:
		return cty.NullVal(ty)
	}
}

// Text formats a string, a number or a bool as a key of Pairs or Gate.When.
func Text(value cty.Value) (string, bool) {
	switch ty := value.Type(); {
	case value.IsNull() || !value.IsKnown():
		return "", false
	case ty == cty.String:
		return value.AsString(), true
	case ty == cty.Number:
		return value.AsBigFloat().Text('g', 20), true
	case ty == cty.Bool && value.True():
		return "true", true
	default:
		return "false", ty == cty.Bool
	}
}

// Expand returns the value of a template for the attributes of a planned object. It is unknown unless each string that it names is set.
func Expand(template []string, attributes map[string]cty.Value) cty.Value {
	var text strings.Builder
	for i, part := range template {
		if i%2 == 1 {
			value, ok := attributes[part]
			if !ok || value.Type() != cty.String || !value.IsKnown() || IsBlank(value) {
				return cty.UnknownVal(cty.String)
			}
			part = value.AsString()
		}
		text.WriteString(part)
	}
	return cty.StringVal(text.String())
}

// Objects lists the objects in a known value of a field that has a Block.
func (f *Field) Objects(value cty.Value) []cty.Value {
	switch {
	case value.IsNull() || !value.IsKnown():
		return nil
	case f.IsSingle():
		return []cty.Value{value}
	default:
		return values.Slice(value)
	}
}
