package values

import (
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"
)

// listing is a set with its elements in order.
type listing struct {
	set      cty.Value
	elements []cty.Value
}

// recent has the large sets that were listed last, the latest first. cty sorts a set each time that it is listed, and writes out two whole elements for
// each comparison. One set is listed to check it, to plan it, to show it and to explain it, by packages that have nothing else in common. Values never change,
// so runs that share this list cannot affect each other's results.
var recent struct {
	sync.Mutex
	// listings is replaced and never changed, so it can be searched without the lock.
	listings []*listing
}

const (
	// A set with fewer parts than this, at any depth, is sorted anew each time.
	partsWorthKeeping = 200
	// These bound the memory that recent keeps in use, apart from the latest set.
	mostListings, mostListedElements = 16, 20_000
)

// list returns the elements of a known and unmarked set in cty's order. Callers must not change the list.
func list(set cty.Value) []cty.Value {
	length := set.LengthInt()
	if length < 2 {
		return set.AsValueSlice()
	}
	recent.Lock()
	listings := recent.listings
	recent.Unlock()
	for _, kept := range listings {
		if len(kept.elements) == length && Identical(kept.set, set) {
			keep(kept)
			return kept.elements
		}
	}
	elements := set.AsValueSlice()
	Listed(set, elements)
	return elements
}

// Listed notes the elements of a known and unmarked set, in cty's order, so that it need not be sorted. Nobody may change the list afterwards.
func Listed(set cty.Value, elements []cty.Value) {
	left := partsWorthKeeping
	if slices.ContainsFunc(elements, func(element cty.Value) bool { return exhausts(element, &left) }) {
		keep(&listing{set, elements})
	}
}

// exhausts counts down for each part of a value, and reports whether zero is reached. It does not look into sets.
func exhausts(value cty.Value, left *int) bool {
	if *left--; value.Type().IsSetType() {
		*left -= Length(value)
		return *left <= 0
	}
	for part := range Parts(value) {
		if exhausts(part, left) {
			break
		}
	}
	return *left <= 0
}

func keep(latest *listing) {
	recent.Lock()
	defer recent.Unlock()
	listings, elements := []*listing{latest}, 0
	for _, kept := range recent.listings {
		if kept != latest && len(listings) < mostListings && elements+len(kept.elements) <= mostListedElements {
			listings, elements = append(listings, kept), elements+len(kept.elements)
		}
	}
	recent.listings = listings
}

// ForgetSets lets go of the sets that were listed last.
func ForgetSets() {
	recent.Lock()
	defer recent.Unlock()
	recent.listings = nil
}
