package cores

import (
	"runtime"
	"slices"
	"sync"
	"testing"
)

func TestEachPositionIsWorkedOnOnce(t *testing.T) {
	for _, count := range []int{0, 1, 1000} {
		times := make([]int, count)
		Each(t.Context(), count, func(i int) { times[i]++ })
		if !slices.Equal(times, slices.Repeat([]int{1}, count)) {
			t.Errorf("of %d: %v", count, times)
		}
	}
}

func TestAPanicOnAnyCoreReachesTheCaller(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	for failing := range 2 {
		var both sync.WaitGroup
		both.Add(2)
		func() {
			defer func() {
				if cause := recover(); cause != "fault" {
					t.Errorf("got %v", cause)
				}
			}()
			Each(t.Context(), 2, func(i int) {
				both.Done()
				if both.Wait(); i == failing {
					panic("fault")
				}
			})
		}()
	}
}
