package limits

import (
	"math"
	"math/big"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
)

// The limits on one value.
var (
	ValueBytes    = &Limit{"the text in one value", 64 << 20, "bytes"}
	ValueElements = &Limit{"the elements in one value", 5_000_000, "elements"}
	ValueDepth    = &Limit{"the nesting of one value", 128, "levels"}
	NumberDigits  = &Limit{"the length of a number", 4096, "digits before or zeros after the point"}
)

// The limits on what functions do.
var (
	TemplateDepth   = &Limit{"templates within templates", 32, "levels"}
	NestedTemplates = &Limit{"the templates that one template renders", 10_000, "templates"}
	SearchedPaths   = &Limit{"the paths that one pattern tries", 200_000, "paths"}
)

// CheckNumber refuses a number that would take minutes to print or compare. Any other value passes.
func (b Bounds) CheckNumber(value cty.Value) error {
	plain, _ := value.Unmark()
	if number, ok := values.Number(plain); ok {
		return b.Check(NumberDigits, digitsOf(number))
	}
	return nil
}

// Admitting returns the least bounds that hold some numbers. A text that is past them equals none of those.
func Admitting(numbers ...cty.Value) (b Bounds) {
	for _, value := range numbers {
		if number, ok := values.Number(value); ok {
			b.raised = max(b.raised, digitsOf(number)/NumberDigits.stated)
		}
	}
	return b
}

func digitsOf(number *big.Float) int {
	return int(math.Abs(float64(number.MantExp(nil))) * (math.Ln2 / math.Ln10))
}

// CheckNumeral checks a text that is about to be read as a number, as CheckNumber does. A text that is not a number passes.
func (b Bounds) CheckNumeral(text string) error {
	if rest := strings.TrimLeft(text, "0123456789.+-eEpP"); rest != "" {
		// Even to fail, the library first reads all the digits, in quadratic time.
		return b.Check(NumberDigits, (len(text)-len(rest))/2)
	}
	if len(text) <= harmlessDigits && !strings.ContainsAny(text, "eEpP") {
		return nil
	}
	if _, err := b.ParseNumber(text); NumberDigits.Caused(err) {
		return err
	}
	return nil
}

// CheckPattern refuses a glob whose {a,b} choices multiply, since each combination is tried in turn.
func (b Bounds) CheckPattern(pattern string) error {
	var choices []int
	for _, group := range strings.Split(pattern, "{")[1:] {
		choices = append(choices, 1+max(1, strings.Count(group, ",")))
	}
	return b.CheckProduct(SearchedPaths, choices...)
}
