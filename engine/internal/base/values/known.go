package values

import (
	"reflect"

	"github.com/zclconf/go-cty/cty"
)

// Known returns a value without its own marks, and reports whether it is neither unknown nor null.
func Known(value cty.Value) (cty.Value, bool) {
	plain, _ := value.Unmark()
	return plain, IsSet(plain)
}

// IsSet reports whether a value is neither unknown nor null.
func IsSet(value cty.Value) bool { return value.IsKnown() && !value.IsNull() }

// isPlain reports whether a value is known, not null and not marked itself, which cty's accessors require.
func isPlain(value cty.Value) bool { return !value.IsMarked() && IsSet(value) }

// String returns the text of a known, unmarked string, and declines any other value.
func String(value cty.Value) (string, bool) {
	if value.Type() != cty.String || !isPlain(value) {
		return "", false
	}
	return value.AsString(), true
}

// IsTrue reports whether a value is true, and not marked. cty's True takes fifty times as long.
func IsTrue(value cty.Value) bool { return value == cty.True }

// IsFalse reports whether a value is false, and not marked.
func IsFalse(value cty.Value) bool { return value == cty.False }

// Text returns the text of a string, or "" if it has none.
func Text(value cty.Value) string {
	plain, _ := value.Unmark()
	text, _ := String(plain)
	return text
}

// Length returns the number of elements in a value, or 0 if it has none.
func Length(value cty.Value) int {
	if plain, ok := Known(value); ok && plain.CanIterateElements() {
		return plain.LengthInt()
	}
	return 0
}

// Identical reports whether two values are built alike, so that no expression can tell them apart. RawEquals is not enough for
// that: it takes 0 for -0, and a float64 for the more precise number that prints the same. Parts that both values share are not
// visited. Equal numbers that were computed in different ways may not be identical, so use it only to decide whether work can be reused.
func Identical(a, b cty.Value) bool { return reflect.DeepEqual(a, b) }
