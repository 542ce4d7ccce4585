package shortcut

import "github.com/zclconf/go-cty/cty"

// Known gives a value without its own marks, and reports whether it is neither unknown nor null.
func Known(value cty.Value) (cty.Value, bool) {
	plain, _ := value.Unmark()
	return plain, plain.IsKnown() && !plain.IsNull()
}
