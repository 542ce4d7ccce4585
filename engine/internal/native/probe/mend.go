package probe

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/native/plugin"
	"github.com/planlens/planlens/engine/internal/offline/pack/equivalence"
)

// These patterns match the messages of validators in the plugin SDK, the framework and the large providers.
var (
	listsChoices = regexp.MustCompile(`(?:be one of|Valid Values):? \[([^\]]+)\]`)
	quoted       = regexp.MustCompile(`"([^"]*)"`)
	givesRange   = regexp.MustCompile(`(?:in the range \(|between )(-?\d+)[.\d]* (?:-|and) (\d+)`)
	givesLeast   = regexp.MustCompile(`at least \(?(\d+)`)
	givesMost    = regexp.MustCompile(`at most \(?(\d+)`)
	wantsBool    = regexp.MustCompile(`as (a )?bool`)
	givesAzureID = regexp.MustCompile(`> (/(?:subscriptions|providers)/\S+)`)
	conflict     = regexp.MustCompile(`^"([\w.]+)": (conflicts with|only one of)`)
)

// wordsOf joins the errors of an answer, in an order that does not depend on the provider's.
func wordsOf(diags hcl.Diagnostics) string {
	var lines []string
	for _, diagnostic := range errorsOf(diags) {
		lines = append(lines, diagnostic.Summary+": "+diagnostic.Detail)
	}
	return strings.Join(lines, "\n")
}

func errorsOf(diags hcl.Diagnostics) hcl.Diagnostics {
	return slices.DeleteFunc(diag.Tidy(diags), func(d *hcl.Diagnostic) bool { return d.Severity != hcl.DiagError })
}

// findValidValues learns each argument's valid values from the provider's validation errors. The provider does not validate an argument that conflicts
// with another, so that one is tried again without the conflict.
func (s *subject) findValidValues() {
	for pending := [][]*node{s.root.children}; len(pending) > 0; pending = pending[1:] {
		config := sample{}
		for _, n := range s.nodes {
			if n.editable && slices.ContainsFunc(pending[0], n.isWithin) {
				config.put(n, n.firstValue())
			}
		}
		diags := s.call(func(ctx context.Context, process *plugin.Process) hcl.Diagnostics {
			return process.Validate(ctx, s.described, s.root.object(config, 0))
		})
		s.mend(diags)
		pending = append(pending, s.rivals(diags, pending[0])...)
	}
}

func (n *node) firstValue() cty.Value {
	if n.isBlock() {
		return one
	}
	return n.value(0)
}

// rivals sorts the conflicting nodes into rounds, in which no two have the same parent.
func (s *subject) rivals(diags hcl.Diagnostics, asked []*node) (rounds [][]*node) {
	taken := map[*node]int{}
	for _, diagnostic := range errorsOf(diags) {
		match := conflict.FindStringSubmatch(diagnostic.Detail)
		if match == nil {
			continue
		}
		var path cty.Path
		for name := range strings.SplitSeq(match[1], ".") {
			if _, err := strconv.Atoi(name); err != nil {
				path = path.GetAttr(name)
			}
		}
		n := s.root.find(path)
		isNew := n != s.root && !s.revalidated[n] && slices.ContainsFunc(asked, n.isWithin)
		if isNew && n.editable && n.name != "name" && n.name != "name_prefix" && (n.isBlock() || n.takesStrings()) {
			if taken[n.parent] == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[taken[n.parent]] = append(rounds[taken[n.parent]], n)
			taken[n.parent]++
			s.revalidated[n] = true
		}
	}
	return rounds
}

// mend picks better values for the arguments that the errors are about, and reports whether it changed any.
func (s *subject) mend(diags hcl.Diagnostics) (mended bool) {
	done := map[*node]bool{}
	for _, diagnostic := range errorsOf(diags) {
		words := diagnostic.Summary + ": " + diagnostic.Detail
		if n := s.culprit(diagnostic, words); n != nil && !done[n] && !n.isChoice && n.mend(words) {
			mended, done[n] = true, true
		}
	}
	return mended
}

func (s *subject) culprit(diagnostic *hcl.Diagnostic, words string) *node {
	path, _ := diagnostic.Extra.(diag.Argument)
	place := s.root.find(cty.Path(path))
	if !place.isBlock() {
		return place
	}
	if match := wordOf.FindStringSubmatch(words); match != nil {
		if id, _ := strconv.Atoi(match[1]); id < len(s.nodes) {
			return s.nodes[id]
		}
	}
	for _, n := range s.nodes {
		if place != s.root && n.isWithin(place) && !n.isBlock() && strings.Contains(words, n.parent.name+".0."+n.name+" ") {
			return n
		}
	}
	return nil
}

func (n *node) mend(words string) bool {
	if match := listsChoices.FindStringSubmatch(words); match != nil && n.scalarType() != cty.Bool {
		return n.useChoices(match[1])
	}
	if n.scalarType() == cty.Number {
		return n.firstTry("range") && n.useRange(words)
	}
	if !n.takesStrings() {
		return false
	}
	if wantsBool.MatchString(words) {
		return n.useChoices("false true")
	}
	if match := givesAzureID.FindStringSubmatch(words); match != nil && n.firstTry("azure") {
		n.useStrings(func(word string, _ int) string { return match[1] + word })
		return true
	}
	for _, f := range families() {
		if f.complaint.MatchString(words) && n.firstTry(f.complaint.String()) {
			n.useStrings(f.make)
			return true
		}
	}
	return false
}

func (n *node) firstTry(remedy string) bool {
	tried := slices.Contains(n.families, remedy)
	n.families = append(n.families, remedy)
	return !tried
}

func (n *node) useChoices(list string) bool {
	words := strings.Fields(list)
	if matches := quoted.FindAllStringSubmatch(list, -1); matches != nil {
		words = nil
		for _, match := range matches {
			words = append(words, match[1])
		}
	}
	allVersions := !slices.ContainsFunc(words, func(word string) bool {
		_, ok := equivalence.CompareVersions(word, word)
		return !ok
	})
	// Some providers list them in the order of a map.
	slices.SortFunc(words, func(a, b string) int {
		if !allVersions {
			return cmp.Compare(a, b)
		}
		order, _ := equivalence.CompareVersions(a, b)
		return cmp.Or(order, cmp.Compare(a, b))
	})
	var choices []cty.Value
	for _, word := range slices.Compact(words) {
		if choice, ok := literalOf(word, n.scalarType()); ok && word != "" {
			choices = append(choices, choice)
		}
	}
	if len(choices) > 0 {
		n.scalars, n.isChoice = choices, true
	}
	return n.isChoice
}

func (n *node) useRange(words string) bool {
	number := func(text string) int64 {
		parsed, _ := strconv.ParseInt(text, 10, 32)
		return parsed
	}
	if match := givesRange.FindStringSubmatch(words); match != nil {
		least, most := number(match[1]), number(match[2])
		// Zero is avoided, since providers treat it as not set.
		n.useNumbers(max(least, min(1, most-1)), most)
	} else if match := givesLeast.FindStringSubmatch(words); match != nil {
		n.useNumbers(number(match[1]), number(match[1])+100)
	} else if match := givesMost.FindStringSubmatch(words); match != nil {
		n.useNumbers(min(1, number(match[1])-1), number(match[1]))
	} else {
		return false
	}
	return true
}
