// Package order sorts with one copy of the algorithm. Go compiles package slices' sorts anew for each type of element, and the engine's
// download would hold them some forty times.
package order

import (
	"cmp"
	"iter"
	"slices"
)

// Sort sorts a slice, and keeps equal elements in their order.
func Sort[T any](elements []T, compare func(a, b T) int) {
	if len(elements) < 2 {
		return
	}
	unsorted := slices.Clone(elements)
	for to, from := range ranking(len(elements), func(i, j int) int { return compare(unsorted[i], unsorted[j]) }) {
		elements[to] = unsorted[from]
	}
}

// Sorted collects a sequence and sorts it as Sort does.
func Sorted[T any](sequence iter.Seq[T], compare func(a, b T) int) []T {
	elements := slices.Collect(sequence)
	Sort(elements, compare)
	return elements
}

func ranking(length int, compare func(i, j int) int) []int {
	indices := make([]int, length)
	for i := range indices {
		indices[i] = i
	}
	slices.SortFunc(indices, func(i, j int) int { return cmp.Or(compare(i, j), i-j) })
	return indices
}
