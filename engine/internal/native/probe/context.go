package probe

import (
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/offline/pack/format"
)

const (
	// maxSwept is how many values of a choice are tried, each against the next. Longer lists are of countries, time zones and machine types.
	maxSwept = 64
	// maxChoices is how many of them are also tried against each other, and together with other edits.
	maxChoices = 12
	// maxRescues is how many other contexts are tried for an argument that the provider rejects.
	maxRescues = 16
)

// accepts reports whether the provider plans to create a sample and then to keep it, and returns its error messages if not. If it rejects a value, a
// better one is chosen and the sample is built again.
func (s *subject) accepts(build func() sample) (words string, ok bool) {
	for {
		config := build()
		a := s.update(config, config)
		if !a.diags.HasErrors() || !s.mend(a.diags) {
			return wordsOf(a.diags), !a.diags.HasErrors()
		}
		clear(s.answers)
	}
}

// findBase finds a minimal configuration that the provider accepts.
func (s *subject) findBase() bool {
	s.base = sample{}
	for _, name := range s.session.recipe.bases[s.described.Name] {
		if n := s.root.find(cty.GetAttrPath(name)); n != s.root {
			s.base.put(n, n.firstValue())
		}
	}
	words, ok := s.acceptsIn(s.base, nil)
	if !ok {
		s.base, ok = s.rescue(s.base, nil, words, maxRescues)
	}
	if !ok {
		s.base, ok = s.firstAccepted(s.lastResorts(), nil)
	}
	if !ok {
		s.base, ok = s.setAllNamed(words)
	}
	if !ok {
		// Nothing at all is learned without a base, so this is worth more attempts.
		s.base, ok = s.rescue(sample{}, nil, words, 8*maxRescues)
	}
	if !s.learned.Strict {
		s.skipTimeouts()
	}
	return ok
}

// skipTimeouts leaves out the block that the plugin SDK keeps apart from a resource's arguments.
func (s *subject) skipTimeouts() {
	for _, n := range s.nodes {
		if top := n.top(); top.name == "timeouts" && top.field.IsSingle() {
			n.editable, n.field.Effects = false, format.Always(format.Ignored)
		}
	}
}

// lastResorts yields base configurations in which required arguments are unknown, which most validators skip, or in which everything is set.
func (s *subject) lastResorts() iter.Seq[sample] {
	return func(yield func(sample) bool) {
		unknown := sample{}
		for _, n := range s.root.children {
			if n.editable && n.isRequired() {
				unknown.put(n, cty.DynamicVal)
			}
		}
		for _, n := range unknown.nodes() {
			if !yield(sample{n: cty.DynamicVal}) {
				return
			}
		}
		if !yield(unknown) {
			return
		}
		for _, n := range s.root.children {
			if n.editable && !n.isRequired() && !yield(sample{n: n.firstValue()}) {
				return
			}
		}
	}
}

// setAllNamed sets all the arguments that an error names, for a provider that requires several at once.
func (s *subject) setAllNamed(words string) (context sample, ok bool) {
	context = sample{}
	for size := -1; !ok && len(context) > size; words, ok = s.acceptsIn(context, nil) {
		size = len(context)
		named := identifier.FindAllString(strings.ToLower(words), -1)
		for _, n := range s.root.children {
			if n.editable && !n.isRequired() && slices.Contains(named, n.name) {
				context.put(n, n.firstValue())
			}
		}
	}
	return context, ok
}

// rescue searches for a context in which the provider accepts a node, by setting the fields that its error names, and then those that the next error
// names.
func (s *subject) rescue(from sample, n *node, words string, limit int) (sample, bool) {
	type attempt struct {
		context sample
		words   string
	}
	heard := []string{words}
	tries := 0
	for queue := []attempt{{from, words}}; len(queue) > 0; queue = queue[1:] {
		for context := range s.variations(queue[0].context, n, queue[0].words) {
			if tries++; tries > limit {
				return nil, false
			}
			words, ok := s.acceptsIn(context, n)
			if ok {
				return context, true
			}
			if !slices.Contains(heard, words) {
				heard, queue = append(heard, words), append(queue, attempt{context, words})
			}
		}
	}
	return nil, false
}

func (s *subject) firstAccepted(contexts iter.Seq[sample], n *node) (sample, bool) {
	tries := 0
	for context := range contexts {
		if _, ok := s.acceptsIn(context, n); ok {
			return context, true
		}
		if tries++; tries == maxRescues {
			break
		}
	}
	return nil, false
}

func (s *subject) acceptsIn(context sample, n *node) (string, bool) {
	return s.accepts(func() sample {
		if n == nil {
			return context
		}
		return context.with(n, n.firstValue())
	})
}

var identifier = regexp.MustCompile(`\w+`)

func (s *subject) variations(from sample, subject *node, words string) iter.Seq[sample] {
	named := identifier.FindAllString(strings.ToLower(words), -1)
	return func(yield func(sample) bool) {
		for _, n := range s.nodes {
			near := n.depth == 1 || (subject != nil && subject.isWithin(n.parent)) || slices.Contains(named, n.parent.name)
			isNamed := slices.Contains(named, n.name) || (n.isChoice && slices.Contains(named, n.spelt(0)))
			if !n.editable || n == subject || !near || !isNamed {
				continue
			}
			for _, value := range n.alternatives(named) {
				current, given := from[n]
				if !given && n.isRequired() {
					current, given = n.firstValue(), true
				}
				if (!given || !current.RawEquals(value)) && !yield(from.with(n, value)) {
					return
				}
			}
		}
	}
}

func (n *node) spelt(nth int) string {
	return strings.ToLower(textOf(n.scalars[nth]))
}

// alternatives lists the values worth trying for a node. The choices that an error has named come first.
func (n *node) alternatives(named []string) []cty.Value {
	if n.isBlock() {
		return []cty.Value{one}
	}
	if !n.isChoice {
		return []cty.Value{n.value(1)}
	}
	var first, rest []cty.Value
	for i, scalar := range n.scalars {
		if value := shaped(n.field.Type, []cty.Value{scalar}); slices.Contains(named, n.spelt(i)) {
			first = append(first, value)
		} else {
			rest = append(rest, value)
		}
	}
	all := slices.Concat(first, rest)
	return all[:min(len(all), maxChoices/2)]
}

// partition sorts arguments into groups that the provider accepts together.
func (s *subject) partition(from sample, nodes []*node) {
	if len(nodes) == 0 || s.exhausted() {
		return
	}
	context := from
	words, ok := s.accepts(func() sample {
		config := maps.Clone(context)
		for _, n := range nodes {
			if _, fixed := config[n]; !fixed {
				config.put(n, n.value(0))
			}
		}
		return config
	})
	switch {
	case ok:
	case len(nodes) > 1:
		s.partition(from, nodes[:len(nodes)/2])
		s.partition(from, nodes[len(nodes)/2:])
		return
	default:
		if context, ok = s.rescue(from, nodes[0], words, maxRescues); !ok {
			context, nodes[0].isRefused = from, !s.findAccepted(from, nodes[0], words)
		}
	}
	for _, n := range nodes {
		n.context = context
	}
	s.groups = append(s.groups, nodes)
}

// findAccepted searches the families for values of a string that the provider quoted in its refusal.
func (s *subject) findAccepted(context sample, n *node, words string) bool {
	return n.takesStrings() && !n.isChoice && strings.Contains(words, n.word(0)) && s.searchFamilies(n, func() bool {
		config := context.with(n, n.value(0))
		return !s.update(config, config).diags.HasErrors()
	})
}

// searchFamilies gives a string the values of the first family that suits, and leaves it its own if none does.
func (s *subject) searchFamilies(n *node, suits func() bool) bool {
	own := n.scalars
	use := func(change func()) {
		change()
		if n.isRequired() {
			// The key of a sample does not tell which values a required argument has.
			clear(s.answers)
		}
	}
	for _, f := range slices.Concat(families(), rareFamilies()) {
		if use(func() { n.useStrings(f.make) }); suits() {
			return true
		}
	}
	use(func() { n.scalars = own })
	return false
}
