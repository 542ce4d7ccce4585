package facts

import (
	"math"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
)

// Price returns the steps that a call takes. It may stop counting once they are past the bounds.
type Price func(bounds limits.Bounds, args []cty.Value) int

func textOf(args []cty.Value, index int) string {
	if index < len(args) {
		return values.Text(args[index])
	}
	return ""
}

func perBytes(bytes int) Price {
	return func(_ limits.Bounds, args []cty.Value) int { return len(textOf(args, 0)) / bytes }
}

// decoding returns the price of reading a document, by its length and by the signs that may begin an object or an element. A sign that is listed twice
// counts twice.
func decoding(bytesPerStep int, object, elements string) Price {
	return func(_ limits.Bounds, args []cty.Value) int {
		text := textOf(args, 0)
		steps := len(text)/bytesPerStep + strings.Count(text, object)*limits.StepsPerObject
		for i := range elements {
			steps += strings.Count(text, elements[i:i+1])
		}
		return steps
	}
}

// plus adds a fixed start-up cost to a price.
func plus(steps int, price Price) Price {
	return func(bounds limits.Bounds, args []cty.Value) int { return steps + price(bounds, args) }
}

// counting returns the cost of range, which compares numbers slowly.
func counting(_ limits.Bounds, args []cty.Value) int {
	const stepsPerNumber, mostNumbers = 8, 1024
	if len(args) == 1 {
		args = []cty.Value{cty.Zero, args[0]}
	}
	numbers := []float64{0, 0, 1}
	for i, arg := range args[:min(len(args), len(numbers))] {
		plain, _ := arg.Unmark()
		number, ok := values.Number(plain)
		if !ok {
			return stepsPerNumber * mostNumbers
		}
		numbers[i], _ = number.Float64()
	}
	if count := math.Abs((numbers[1] - numbers[0]) / numbers[2]); count < mostNumbers {
		return stepsPerNumber * int(count)
	}
	return stepsPerNumber * mostNumbers
}

// perWalks returns the price of a function that formats its arguments.
func perWalks(walks int) Price {
	return func(bounds limits.Bounds, args []cty.Value) int {
		size, _ := bounds.Measure(cty.TupleVal(args))
		return walks * size.Elements
	}
}

// searching returns the cost of contains, which walks a collection of strings only once.
func searching(bounds limits.Bounds, args []cty.Value) int {
	if len(args) != 2 || values.IsTextSearch(args[0], args[1]) {
		return 0
	}
	collection, _ := bounds.Measure(args[0])
	sought, _ := bounds.Measure(args[1])
	// Each comparison walks what is sought again.
	return limits.WalksPerCall*collection.Steps() + values.Length(args[0])*sought.Steps()
}

// indexing returns the cost of element, which walks its list unless it finds the element at once.
func indexing(bounds limits.Bounds, args []cty.Value) int {
	if len(args) != 2 {
		return 0
	}
	if _, ok := values.Element(args[0], args[1]); ok {
		return 0
	}
	list, _ := bounds.Measure(args[0])
	return 4 * limits.WalksPerCall * list.Steps()
}

func merging(_ limits.Bounds, args []cty.Value) (steps int) {
	for _, arg := range args {
		steps += 2 * values.Length(arg)
	}
	return steps
}

func collecting(_ limits.Bounds, args []cty.Value) (steps int) {
	for _, arg := range args {
		steps += limits.ComparisonsToConvert(arg.Type(), cty.List(cty.DynamicPseudoType), true) / limits.ComparisonsPerStep
	}
	return steps
}

// hashing returns the cost of making sets, in which the elements that share a hash are compared in pairs. All unknowns share one, as do numbers that start
// with the same ten digits.
func hashing(bounds limits.Bounds, args []cty.Value) int {
	const harmlessLength = 500
	pairs := 0
	for _, arg := range args {
		if values.Length(arg) <= harmlessLength || arg.Type().IsSetType() {
			continue
		}
		plain, _ := values.UnmarkDeep(arg)
		sharing := map[int]int{}
		for element := range values.Parts(plain) {
			if element.Type() != cty.String || !element.IsKnown() {
				hash := element.Hash()
				pairs, sharing[hash] = pairs+sharing[hash], sharing[hash]+1
			}
		}
	}
	return collecting(bounds, args) + pairs/limits.ElementsPerStep
}

// distinguishing returns the cost of distinct, which hashes each element and compares it with its like.
func distinguishing(bounds limits.Bounds, args []cty.Value) int {
	return hashing(bounds, args) + perWalks(2)(bounds, args)
}

// trimming returns the cost of trim, which may search the second text for each character of the first.
func trimming(_ limits.Bounds, args []cty.Value) int {
	const bytesSearchedPerStep = 1024
	return len(textOf(args, 0)) * len(textOf(args, 1)) / bytesSearchedPerStep
}

func combining(bounds limits.Bounds, args []cty.Value) int {
	elements := 0
	for _, arg := range args {
		elements += 1 + values.Length(arg)
	}
	size, _ := bounds.Measure(cty.TupleVal(args))
	return hashing(bounds, args) + len(args)*elements + 2*size.Steps()
}

// multiplying returns the cost of setproduct. One that is too large to make is refused by the function, at once.
func multiplying(bounds limits.Bounds, args []cty.Value) int {
	elements := 1 + len(args)
	for _, arg := range args {
		if elements *= values.Length(arg); bounds.Check(limits.ValueElements, elements) != nil {
			return 0
		}
	}
	return combining(bounds, args) + 2*elements
}

func unifying(_ limits.Bounds, args []cty.Value) int {
	types := make([]cty.Type, len(args))
	for i, arg := range args {
		types[i] = arg.Type()
	}
	return limits.ComparisonsToUnify(types...) / limits.ComparisonsPerStep
}

func concatenating(bounds limits.Bounds, args []cty.Value) int {
	if slices.ContainsFunc(args, func(arg cty.Value) bool { return !arg.Type().IsListType() }) {
		return 0
	}
	return unifying(bounds, args)
}

func matchingKeys(bounds limits.Bounds, args []cty.Value) int {
	if len(args) != 3 {
		return 0
	}
	return collecting(bounds, args) + values.Length(args[1])*values.Length(args[2])
}
