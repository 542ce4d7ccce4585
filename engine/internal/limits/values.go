package limits

import (
	"math"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/shortcut"
)

// The limits on one value.
var (
	ValueBytes    = Limit{"the text in one value", 64 << 20, "bytes"}
	ValueElements = Limit{"the elements in one value", 1_000_000, "elements"}
	ValueDepth    = Limit{"the nesting of one value", 128, "levels"}
	NumberDigits  = Limit{"the length of a number", 4096, "digits before or zeros after the point"}
)

// The limits on what functions do.
var (
	Combinations    = Limit{"the result of setproduct", 100_000, "combinations"}
	TemplateDepth   = Limit{"templates within templates", 32, "levels"}
	NestedTemplates = Limit{"the templates that one template renders", 10_000, "templates"}
)

// CheckNumber refuses a number that would take minutes to print or compare. Any other value passes.
func CheckNumber(value cty.Value) error {
	if value.Type() != cty.Number || !value.IsKnown() || value.IsNull() {
		return nil
	}
	plain, _ := value.Unmark()
	binaryDigits := math.Abs(float64(plain.AsBigFloat().MantExp(nil)))
	return NumberDigits.Check(int(binaryDigits * math.Log10(2)))
}

// CheckValue holds a whole value to the limits. Parts that are shared count each time, and the walk
// ends at the first limit passed, so it is quick even for a value that was doubled thirty times.
func CheckValue(value cty.Value) error {
	_, err := Measure(value)
	return err
}

// Measure is CheckValue, and counts the elements that it has walked.
func Measure(value cty.Value) (elements int, err error) {
	var counted tally
	err = counted.add(value, 0)
	return counted.elements, err
}

type tally struct{ bytes, elements int }

func (t *tally) add(value cty.Value, depth int) error {
	value, _ = value.Unmark()
	switch {
	case !value.IsKnown() || value.IsNull():
		return nil
	case value.Type() == cty.String:
		t.bytes += len(value.AsString())
		return ValueBytes.Check(t.bytes)
	case !value.CanIterateElements():
		return CheckNumber(value)
	}
	if err := ValueDepth.Check(depth + 1); err != nil {
		return err
	}
	t.elements += value.LengthInt()
	if err := ValueElements.Check(t.elements); err != nil {
		return err
	}
	for element := range shortcut.Parts(value) {
		if err := t.add(element, depth+1); err != nil {
			return err
		}
	}
	return nil
}
