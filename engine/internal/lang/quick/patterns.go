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

// search returns the compiled pattern and the text that regex or regexall is given, and pays for one search.
func search(account Account, args []*Operand) (*regexp.Regexp, string, bool) {
	written, hasPattern := values.String(args[0].Value)
	text, hasText := values.String(args[1].Value)
	if !hasPattern || !hasText {
		return nil, "", false
	}
	compiled, ok := args[0].compiled(account, written, text)
	return compiled, text, ok
}

// compiled returns a pattern that the operand holds, and pays for one search in a text. It declines a long text, on which a pattern can take quadratic time.
func (o *Operand) compiled(account Account, written, text string) (*regexp.Regexp, bool) {
	const longestText, mostPatterns, stepsPerTickAndByte = 200, 1000, 32
	if len(text) > longestText || len(written) > longestText {
		return nil, false
	}
	found := o.patterns[written]
	if found == nil {
		found = &pattern{steps: facts.Of("regex").Price(account.Bounds(), []cty.Value{cty.StringVal(written)})}
		if !account.Pay(found.steps * limits.TicksPerStep) {
			return nil, false
		}
		// The library words the error of a pattern that does not compile.
		found.Regexp, _ = regexp.Compile(written)
		if o.patterns == nil || len(o.patterns) == mostPatterns {
			o.patterns = map[string]*pattern{}
		}
		o.patterns[written] = found
	}
	return found.Regexp, found.Regexp != nil && account.Pay(ticksPerText+len(text)*found.steps/stepsPerTickAndByte)
}

// Matches is can(regex(…)).
var Matches = Function{"", 2, 2, func(account Account, args []*Operand) (cty.Value, bool) {
	compiled, text, ok := search(account, args)
	// To mix groups that have names with those that have none is an error.
	if !ok || namesGroups(compiled) {
		return declined()
	}
	return cty.BoolVal(compiled.MatchString(text)), true
}}

func namesGroups(compiled *regexp.Regexp) bool {
	return slices.ContainsFunc(compiled.SubexpNames(), func(name string) bool { return name != "" })
}

// findFirst is regex for a pattern whose groups have no names.
func findFirst(account Account, args []*Operand) (cty.Value, bool) {
	compiled, text, ok := search(account, args)
	if !ok || namesGroups(compiled) {
		return declined()
	}
	bounds := compiled.FindStringSubmatchIndex(text)
	if bounds == nil || !account.Pay(len(bounds)*(ticksPerText+len(text)/BytesPerTick)) {
		return declined()
	}
	groups := make([]cty.Value, len(bounds)/2)
	for i := range groups {
		if groups[i] = cty.NullVal(cty.String); bounds[2*i] >= 0 {
			groups[i] = cty.StringVal(text[bounds[2*i]:bounds[2*i+1]])
		}
	}
	if len(groups) == 1 {
		return groups[0], true
	}
	return tupleOf(account, groups[1:])
}

// replaceMatches is replace with a pattern, which the operand holds between slashes.
func replaceMatches(account Account, holder *Operand, written, text, replacement string) (cty.Value, bool) {
	compiled, ok := holder.compiled(account, written, text)
	// At worst each byte is a match, for which the rest of the text is read.
	if !ok || !account.Pay((1+len(text))*(1+len(text)/ticksPerText+len(replacement)/BytesPerTick)) {
		return declined()
	}
	return textOf(account, compiled.ReplaceAllString(text, replacement))
}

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
