// Package heap tunes memory for a process that mostly ends within a second.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	ballastSize = 320 << 20
	usualGrowth = 40
)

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
	debug.SetGCPercent(usualGrowth)
	afterEachCollection(limitGrowth)
	return ballast
}

func afterEachCollection(work func()) {
	runtime.AddCleanup(new([64]byte), func(work func()) {
		work()
		afterEachCollection(work)
	}, work)
}

// limitGrowth trades time for memory once the heap is large. Beyond 360 MiB it may grow to only 1.15 times what is truly live.
func limitGrowth() {
	const roomy = 360 << 20
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(0, int64(sample[0].Value.Uint64())-ballastSize)
	room := max(roomy-live, live*15/100)
	debug.SetGCPercent(int(min(usualGrowth, 100*room/(ballastSize+live))))
}
