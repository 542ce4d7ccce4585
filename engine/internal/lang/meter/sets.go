package meter

import (
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
)

// listing is a set with its elements in order. cty sorts a set each time that it is listed, which for thousands of objects takes a good part of a second.
type listing struct {
	set      cty.Value
	elements []cty.Value
	// steps is what the sorting cost.
	steps int
	// ticksToTell is what it may cost to tell the set from another that is equal or nearly so. It is 0 for a set of primitives.
	ticksToTell int
}

// listings are the sets that a meter has listed.
type listings struct {
	mutex sync.Mutex
	// recent has the last few that were cheap to sort, since Begin. costly has all others, of which the budget allows only so many.
	recent, costly []*listing
	// used has an entry for each time that a costly one was needed after a Begin, and usedBefore counts those before the last Begin.
	used       []*listing
	usedBefore int
	// steps is the sum of what the costly ones cost.
	steps int
}

const (
	// A set is sorted anew each time if that takes fewer steps than stepsWorthKeeping, and is kept for the whole run from costlySteps on.
	stepsWorthKeeping = 50
	costlySteps       = 50_000
	mostRecent        = 8
	// walksToTell is the price of comparing two sets, in walks over one of them.
	walksToTell = 3
)

func (l *listing) isOf(set cty.Value, length int) bool {
	return len(l.elements) == length && values.Identical(l.set, set)
}

func (l *listings) begin() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.recent, l.usedBefore = nil, len(l.used)
}

func (l *listings) reset() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.recent, l.costly, l.used, l.usedBefore, l.steps = nil, nil, nil, 0, 0
}

// find returns the listing of a set or nil, and the price of the search. What it costs to find none is small beside the sorting that follows.
func (l *listings) find(set cty.Value, length int) (found *listing, ticks int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	telling := 0
	isOfSet := func(kept *listing) bool {
		if len(kept.elements) == length {
			telling += kept.ticksToTell
		}
		return kept.isOf(set, length)
	}
	for _, kept := range l.recent {
		if isOfSet(kept) {
			return kept, ticks + telling
		}
		if len(kept.elements) == length {
			ticks += 2 * length * ticksPerAttribute
		}
	}
	if i := slices.IndexFunc(l.costly, isOfSet); i >= 0 {
		if !slices.Contains(l.used[l.usedBefore:], l.costly[i]) {
			l.used = append(l.used, l.costly[i])
		}
		return l.costly[i], ticks + telling
	}
	return nil, ticks
}

func (l *listings) add(made *listing) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if made.steps >= costlySteps {
		l.costly, l.used, l.steps = append(l.costly, made), append(l.used, made), l.steps+made.steps
	} else if made.steps >= stepsWorthKeeping {
		l.recent = append([]*listing{made}, l.recent[:min(len(l.recent), mostRecent-1)]...)
	}
}

// lacking returns those of some costly listings that have not been paid for, and their price.
func (l *listings) lacking(wanted []*listing) (lacked []*listing, steps int) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, one := range wanted {
		if !slices.ContainsFunc(l.costly, func(kept *listing) bool { return kept.isOf(one.set, len(one.elements)) }) {
			lacked, steps = append(lacked, one), steps+one.steps
		}
	}
	return lacked, steps
}

// repeat takes over the listings that a declaration needed in an earlier run, and returns what all costly ones have cost.
func (l *listings) repeat(needed []*listing) int {
	lacked, steps := l.lacking(needed)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.costly, l.steps = append(l.costly, lacked...), l.steps+steps
	for _, one := range needed {
		if !slices.Contains(l.used[l.usedBefore:], one) {
			l.used = append(l.used, one)
		}
	}
	return l.steps
}

// list returns the elements of a known and unmarked set, and charges for sorting them unless that has been done.
func (m *Meter) list(set cty.Value) ([]cty.Value, error) {
	element, length := set.Type().ElementType(), set.LengthInt()
	least := limits.Size{}.StepsToSort(element, length)
	kept, searching := m.sets.find(set, length)
	if err := m.tick(ticksPerLoop + length*ticksPerAttribute + searching); err != nil {
		return nil, err
	}
	if kept != nil {
		return kept.elements, nil
	}
	if err := m.check(m.ticks.Load() + int64(least)*limits.TicksPerStep); err != nil {
		return nil, err
	}
	made := &listing{set: set, elements: set.AsValueSlice(), steps: least}
	if length > 1 && !element.IsPrimitiveType() {
		size, err := m.size(cty.TupleVal(made.elements))
		if err != nil {
			return nil, err
		}
		made.steps, made.ticksToTell = size.StepsToSort(element, length), walksToTell*size.Ticks()
	}
	m.sets.add(made)
	return made.elements, m.spend(made.steps)
}
