package shortcut

import "github.com/zclconf/go-cty/cty"

// Known gives a value without its own marks, and reports whether it is neither unknown nor null.
func Known(value cty.Value) (cty.Value, bool) {
	plain, _ := value.Unmark()
	return plain, plain.IsKnown() && !plain.IsNull()
}

// Text gives the text of a string, or "" if it has none.
func Text(value cty.Value) string {
	if plain, ok := Known(value); ok && plain.Type() == cty.String {
		return plain.AsString()
	}
	return ""
}

// Length gives the number of elements in a value, or 0 if it has none.
func Length(value cty.Value) int {
	if plain, ok := Known(value); ok && plain.CanIterateElements() {
		return plain.LengthInt()
	}
	return 0
}
