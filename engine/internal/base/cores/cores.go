// Package cores spreads work over the processor's cores. In a browser there is one.
package cores

import (
	"context"
	"runtime"
	"sync"
)

// Each works on the items side by side, one on each core, and takes no further item once ctx has ended.
func Each[Item any](ctx context.Context, items []Item, work func(Item)) {
	waiting := make(chan Item, len(items))
	for _, item := range items {
		waiting <- item
	}
	close(waiting)
	drain := func() {
		for item := range waiting {
			if ctx.Err() == nil {
				work(item)
			}
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) - 1 {
		others.Go(drain)
	}
	drain()
	others.Wait()
}
