package shortcut

import (
	"math/big"
	"strconv"

	"github.com/zclconf/go-cty/cty"
)

// IntegerText converts a whole number to a string, and declines any other value.
func IntegerText(value cty.Value) (cty.Value, bool) {
	if value.Type() != cty.Number || !value.IsKnown() || value.IsNull() {
		return cty.NilVal, false
	}
	// Beyond 2^53 the library prints the shortest digits that identify a float64, not the integer.
	const exactBelow = 1 << 53
	plain, _ := value.Unmark()
	number := plain.AsBigFloat()
	whole, accuracy := number.Int64()
	if accuracy != big.Exact || !number.IsInt() || (whole == 0 && number.Signbit()) || whole <= -exactBelow || whole >= exactBelow {
		return cty.NilVal, false
	}
	return cty.StringVal(strconv.FormatInt(whole, 10)).WithSameMarks(value), true
}
