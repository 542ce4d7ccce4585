package inferred

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
)

// pairOff reports whether each configured object has a stored one of its own that satisfies it, in any
// order. First come, first served would not do: an object that sets little could take the only partner
// of one that sets more. So a later object may make an earlier one look again.
func pairOff(stored, configured []cty.Value, satisfies func(stored, configured cty.Value) bool) bool {
	if len(stored) != len(configured) {
		return false
	}
	const free = -1
	takenBy := slices.Repeat([]int{free}, len(stored))
	all, likeliest := make([]int, len(stored)), likelyPartners(stored)
	for i := range all {
		all[i] = i
	}
	var place func(wanted int, asked []bool) bool
	place = func(wanted int, asked []bool) bool {
		for _, positions := range [][]int{likeliest(configured[wanted]), all} {
			for _, i := range positions {
				if takenBy[i] == free && satisfies(stored[i], configured[wanted]) {
					takenBy[i] = wanted
					return true
				}
			}
		}
		for i := range stored {
			if takenBy[i] != free && !asked[i] && satisfies(stored[i], configured[wanted]) {
				if asked[i] = true; place(takenBy[i], asked) {
					takenBy[i] = wanted
					return true
				}
			}
		}
		return false
	}
	for wanted := range configured {
		if !place(wanted, make([]bool, len(stored))) {
			return false
		}
	}
	return true
}

// likelyPartners returns a function that lists the stored objects which share an object's rarest string or number. To try those first spares a large set
// the comparison of every pair.
func likelyPartners(stored []cty.Value) func(cty.Value) []int {
	const fewestIndexed = 8
	if len(stored) < fewestIndexed {
		return func(cty.Value) []int { return nil }
	}
	keyOf := func(name string, value cty.Value) string {
		digits, _ := values.Digits(value)
		return name + "=" + digits + values.Text(value)
	}
	positions := map[string][]int{}
	for i, object := range stored {
		for name, value := range values.Members(object) {
			key := keyOf(name, value)
			positions[key] = append(positions[key], i)
		}
	}
	return func(object cty.Value) (fewest []int) {
		for name, value := range values.Members(object) {
			if sharing := positions[keyOf(name, value)]; len(sharing) > 0 && (fewest == nil || len(sharing) < len(fewest)) {
				fewest = sharing
			}
		}
		return fewest
	}
}
