// Package heap tunes memory for a process that mostly ends within a second.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const ballastSize = 320 << 20

// Prepare returns a ballast, which the caller keeps alive. It is never touched and takes no memory, but the
// collector counts it as live. So the heap may grow to 128 MiB and 1.4 times what is truly
// live, and most runs end before the first collection.
func Prepare() (ballast []byte) {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") != "" {
		return nil
	}
	debug.SetGCPercent(-1)
	ballast = make([]byte, ballastSize)
	useHugePages(384 << 20)
	debug.SetGCPercent(40)
	afterEachCollection(limitGrowth)
	return ballast
}

func afterEachCollection(work func()) {
	runtime.AddCleanup(new([64]byte), func(work func()) {
		work()
		afterEachCollection(work)
	}, work)
}

// limitGrowth trades time for memory once the heap is large. The runtime then keeps all that it holds, free pages included, within
// 400 MiB or 1.3 times what is truly live.
func limitGrowth() {
	const roomy = 400 << 20
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := int64(sample[0].Value.Uint64()) - ballastSize //nolint:gosec // No heap is that large.
	debug.SetMemoryLimit(ballastSize + max(roomy, live*13/10))
}
