package trace

import (
	"math"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/eval"
)

// Terms works out the term of each site once. It uses no recursion, since a chain of locals can be far
// deeper than a Web Worker's stack: a term whose parts are missing is put aside, and built again after them.
type Terms struct {
	Tracer
	// Planned returns the leaf for an attribute of an object that has a planned change. It returns nil for
	// any other instance, whose result then depends on its arguments and its provider's alone.
	Planned func(Attribute) *Term

	known map[Key]*entry
	// wholes has the terms of expressions whose parts cannot be followed by themselves.
	wholes    map[Key]*Term
	folders   map[string]*Term
	named     map[*eval.Instance]*Term
	paths     map[string][]*Term
	blocks    map[*eval.Resource]hcl.Expression
	providers map[*config.Provider]*config.Bound
	// configured has the finished terms of providers, which all their instances share.
	configured map[configuredProvider]*Term
	// building is set while a term is built.
	building *attempt
}

// entry is a site whose term is finished or under way.
type entry struct {
	site Site
	term *Term
	// cycle is the lowest position in the stack of a term under way that this one depends on, or noCycle.
	// While this one is under way itself, it is its own position.
	cycle int
}

const (
	noCycle     = math.MaxInt
	withinCycle = "within a cycle"
)

// attempt is what one try at building a term has met.
type attempt struct {
	missing []Site
	cycle   int
}

// unfinished takes the place of a term that is missing, or that is being built further down the stack.
var unfinished = NewTerm(Leaf, "a cycle")

// Of returns the term of a site.
func (t *Terms) Of(s Site) *Term {
	s = t.Outermost(s)
	key := s.Key()
	found := t.known[key]
	switch {
	case found == nil && values.IsWhollyKnown(s.Value()):
		return cached(&t.known, key, func() *entry { return &entry{s, KnownTerm(s.Value()).at(s), noCycle} }).term
	case found == nil && t.building == nil:
		return t.finish(s)
	case found == nil:
		t.building.missing = append(t.building.missing, s)
		return unfinished
	case t.building != nil:
		t.building.cycle = min(t.building.cycle, found.cycle)
	}
	return found.term
}

// finish builds the term of a site, and first each of those that it needs.
//
// Only the call of an absent module can be in a cycle, since each of its outputs counts as depending on all
// its arguments. A term within a cycle lacks the part of the cycle that was still under way, so once that
// is finished it is added to each of them.
func (t *Terms) finish(root Site) *Term {
	type frame struct {
		*entry
		missing []Site
		// firstInCycle is the length that inCycles had when the term was begun.
		firstInCycle int
	}
	var stack []frame
	var inCycles []*entry
	begin := func(s Site) {
		cached(&t.known, s.Key(), func() *entry {
			stack = append(stack, frame{entry: &entry{s, unfinished, len(stack)}, firstInCycle: len(inCycles)})
			return stack[len(stack)-1].entry
		})
	}
	defer func() { t.building = nil }()
	for begin(root); len(stack) > 0; {
		position := len(stack) - 1
		top := &stack[position]
		if len(top.missing) > 0 {
			next := top.missing[0]
			top.missing = top.missing[1:]
			begin(next)
			continue
		}
		t.building = &attempt{cycle: noCycle}
		term := t.build(top.site).sensitiveIf(top.site.Value().IsMarked()).at(top.site)
		if top.missing = t.building.missing; len(top.missing) > 0 {
			continue
		}
		top.term, top.cycle = term, noCycle
		members := inCycles[top.firstInCycle:]
		if t.building.cycle < position {
			inCycles = append(inCycles, top.entry)
			for _, member := range inCycles[top.firstInCycle:] {
				member.cycle = t.building.cycle
			}
		} else {
			for _, member := range members {
				member.term, member.cycle = NewTerm(Call, withinCycle, member.term, term), noCycle
			}
			inCycles = inCycles[:top.firstInCycle]
		}
		stack = stack[:position]
	}
	return t.known[root.Key()].term
}

func (t *Terms) all(sites []Site) []*Term {
	terms := make([]*Term, len(sites))
	for i, s := range sites {
		terms[i] = t.Of(s)
	}
	return terms
}
