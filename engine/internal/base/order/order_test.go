package order_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/planlens/planlens/engine/internal/base/order"
)

func TestSortsAsAStableSortDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	byKey := func(a, b [2]int) int { return a[0] - b[0] }
	for length := range 100 {
		elements := make([][2]int, length)
		for i := range elements {
			elements[i] = [2]int{random.IntN(10), i}
		}
		want := slices.SortedStableFunc(slices.Values(elements), byKey)
		if got := order.Sorted(slices.Values(elements), byKey); !slices.Equal(got, want) {
			t.Fatalf("%v is sorted as %v, want %v", elements, got, want)
		}
	}
}
