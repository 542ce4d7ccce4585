package meter

import (
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/limits"
	"github.com/planlens/planlens/engine/internal/shortcut"
)

const comparisonsPerStep = 16

// prices are the steps that a function takes beyond a walk of its arguments.
var prices = map[string]func(args []cty.Value) int{
	"base64gzip": perBytes(16), "csvdecode": perBytes(16), "jsondecode": perBytes(16), "yamldecode": perBytes(4), "yamlencode": perWalks(8),
	"jsonencode": perWalks(4), "format": perWalks(2), "formatlist": perWalks(4), "templatestring": perBytes(16),
	"strrev": perBytes(16), "substr": perBytes(32), "split": perBytes(64), "trim": trimming,
	"regex": matching(1, 0), "regexall": matching(1, 0), "replace": matching(0, 1),
	"chunklist": collecting, "distinct": distinguishing, "tolist": collecting, "tomap": collecting, "toset": hashing, "convert": collecting,
	"setintersection": combining, "setproduct": combining, "setsubtract": combining, "setunion": combining,
	"coalesce": unifying, "contains": searching, "element": indexing, "concat": concatenating, "matchkeys": matchingKeys,
}

func textOf(args []cty.Value, index int) string {
	if index < len(args) {
		return shortcut.Text(args[index])
	}
	return ""
}

func perBytes(bytes int) func([]cty.Value) int {
	return func(args []cty.Value) int { return len(textOf(args, 0)) / bytes }
}

// perWalks is for functions that print their arguments.
func perWalks(walks int) func([]cty.Value) int {
	return func(args []cty.Value) int {
		size, _ := limits.Measure(cty.TupleVal(args))
		return walks * size.Elements
	}
}

// searching is for contains, which walks a collection of strings only once.
func searching(args []cty.Value) int {
	if len(args) != 2 || shortcut.IsTextSearch(args[0], args[1]) {
		return 0
	}
	collection, _ := limits.Measure(args[0])
	sought, _ := limits.Measure(args[1])
	// Each comparison walks what is sought again.
	return walksPerCall*collection.Steps() + shortcut.Length(args[0])*sought.Steps()
}

// indexing is for element, which walks its list unless it finds the element at once.
func indexing(args []cty.Value) int {
	if len(args) != 2 {
		return 0
	}
	if _, ok := shortcut.Element(args[0], args[1]); ok {
		return 0
	}
	list, _ := limits.Measure(args[0])
	return walksPerCall * list.Steps()
}

// matching is for a regular expression, which at worst runs all of its program on each byte.
func matching(textIndex, patternIndex int) func([]cty.Value) int {
	const shortText, instructionsPerStep = 1000, 256
	return func(args []cty.Value) int {
		text, pattern := textOf(args, textIndex), textOf(args, patternIndex)
		if isReplace := textIndex == 0; isReplace && !strings.HasPrefix(pattern, "/") {
			return 0
		}
		instructions := len(pattern)
		// Only a repetition such as {1000} makes a program much longer than its pattern.
		if len(text) > shortText && strings.Contains(pattern, "{") {
			if parsed, err := syntax.Parse(pattern, syntax.Perl); err == nil {
				if program, err := syntax.Compile(parsed.Simplify()); err == nil {
					instructions = len(program.Inst)
				}
			}
		}
		return len(pattern)/4 + len(text)/8 + len(text)*instructions/instructionsPerStep
	}
}

func collecting(args []cty.Value) (steps int) {
	for _, arg := range args {
		steps += limits.ComparisonsToConvert(arg.Type(), cty.List(cty.DynamicPseudoType), true) / comparisonsPerStep
	}
	return steps
}

// hashing is for making sets, in which the elements that share a hash are compared in pairs. All unknown
// ones do, and numbers that start with the same ten digits.
func hashing(args []cty.Value) int {
	const harmlessLength = 500
	pairs := 0
	for _, arg := range args {
		if shortcut.Length(arg) <= harmlessLength || arg.Type().IsSetType() {
			continue
		}
		plain, _ := shortcut.UnmarkDeep(arg)
		sharing := map[int]int{}
		for element := range shortcut.Parts(plain) {
			if element.Type() != cty.String || !element.IsKnown() {
				hash := element.Hash()
				pairs, sharing[hash] = pairs+sharing[hash], sharing[hash]+1
			}
		}
	}
	return collecting(args) + pairs/elementsPerStep
}

// distinguishing is for distinct, which compares every pair unless the elements' type is certain.
func distinguishing(args []cty.Value) int {
	if len(args) == 1 && args[0].Type().HasDynamicTypes() && shortcut.IsWhollyKnown(args[0]) {
		return shortcut.Length(args[0]) * shortcut.Length(args[0])
	}
	return hashing(args)
}

// trimming may search the second text for each character of the first.
func trimming(args []cty.Value) int {
	const bytesSearchedPerStep = 1024
	return len(textOf(args, 0)) * len(textOf(args, 1)) / bytesSearchedPerStep
}

func combining(args []cty.Value) int {
	elements := 0
	for _, arg := range args {
		elements += 1 + shortcut.Length(arg)
	}
	size, _ := limits.Measure(cty.TupleVal(args))
	return hashing(args) + len(args)*elements + 2*size.Steps()
}

func unifying(args []cty.Value) int {
	types := make([]cty.Type, len(args))
	for i, arg := range args {
		types[i] = arg.Type()
	}
	return limits.ComparisonsToUnify(types...) / comparisonsPerStep
}

func concatenating(args []cty.Value) int {
	if slices.ContainsFunc(args, func(arg cty.Value) bool { return !arg.Type().IsListType() }) {
		return 0
	}
	return unifying(args)
}

func matchingKeys(args []cty.Value) int {
	if len(args) != 3 {
		return 0
	}
	return collecting(args) + shortcut.Length(args[1])*shortcut.Length(args[2])/elementsPerStep
}
