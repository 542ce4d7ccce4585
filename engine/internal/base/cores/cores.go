// Package cores spreads work over the processor's cores. In a browser there is one.
package cores

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// IsSingle is set where there can only be one core, so that the compiler leaves out what needs another.
const IsSingle = runtime.GOARCH == "wasm"

// Each works on the positions from 0 to count-1 side by side, one on each core, and takes no further one once ctx has ended. A panic in the work comes again in the caller.
func Each(ctx context.Context, count int, work func(position int)) {
	var taken atomic.Int64
	drain := func() {
		for i := int(taken.Add(1)); i <= count && ctx.Err() == nil; i = int(taken.Add(1)) {
			work(i - 1)
		}
	}
	if IsSingle {
		drain()
		return
	}
	var others sync.WaitGroup
	var panicked atomic.Pointer[any]
	for range min(runtime.GOMAXPROCS(0), count) - 1 {
		others.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					panicked.Store(&cause)
				}
			}()
			drain()
		})
	}
	drain()
	if others.Wait(); panicked.Load() != nil {
		panic(*panicked.Load())
	}
}
