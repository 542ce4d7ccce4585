package shortcut

import "github.com/zclconf/go-cty/cty"

// IsSetOfTexts reports whether a value is a set of strings, of which none is unknown.
func IsSetOfTexts(value cty.Value) bool {
	ty := value.Type()
	return ty.IsSetType() && ty.ElementType() == cty.String && !value.IsNull() && IsWhollyKnown(value)
}
