package quick

import (
	"regexp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/facts"
)

// pattern is a regular expression, with the steps that it took to compile. Those bound the length of its program.
type pattern struct {
	*regexp.Regexp
	steps int
}

// search returns the compiled pattern and the text that regex or regexall is given, and pays for one search. It declines a long text, on which a
// pattern can take quadratic time.
func search(account Account, args []*Operand) (*regexp.Regexp, string, bool) {
	const longestText, mostPatterns, stepsPerTickAndByte = 200, 1000, 32
	written, hasPattern := values.String(args[0].Value)
	text, hasText := values.String(args[1].Value)
	if !hasPattern || !hasText || len(text) > longestText || len(written) > longestText {
		return nil, "", false
	}
	found := args[0].patterns[written]
	if found == nil {
		found = &pattern{steps: facts.Of("regex").Price(account.Bounds(), []cty.Value{args[0].Value})}
		if !account.Pay(found.steps * limits.TicksPerStep) {
			return nil, "", false
		}
		// The library words the error of a pattern that does not compile.
		found.Regexp, _ = regexp.Compile(written)
		if args[0].patterns == nil || len(args[0].patterns) == mostPatterns {
			args[0].patterns = map[string]*pattern{}
		}
		args[0].patterns[written] = found
	}
	return found.Regexp, text, found.Regexp != nil && account.Pay(ticksPerText+len(text)*found.steps/stepsPerTickAndByte)
}

// Matches is can(regex(…)).
var Matches = Function{2, 2, func(account Account, args []*Operand) (cty.Value, bool) {
	compiled, text, ok := search(account, args)
	// To mix groups that have names with those that have none is an error.
	if !ok || slices.ContainsFunc(compiled.SubexpNames(), func(name string) bool { return name != "" }) {
		return declined()
	}
	return cty.BoolVal(compiled.MatchString(text)), true
}}

// findAll is regexall for a pattern with no groups.
func findAll(account Account, args []*Operand) (cty.Value, bool) {
	compiled, text, ok := search(account, args)
	if !ok || compiled.NumSubexp() > 0 {
		return declined()
	}
	matches := compiled.FindAllString(text, -1)
	if !account.Pay(len(matches) * len(text)) {
		return declined()
	}
	return listOfTexts(account, matches)
}
