//go:build js && wasm

package main

import "runtime"

// collectIfDue collects garbage once most of the heap's room is used. It is called between two edits, because a collection
// during a plan makes a slight edit take half as long again.
func collectIfDue() {
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.HeapAlloc > stats.NextGC/3*2 {
		runtime.GC()
		allocatedBefore = stats.TotalAlloc
	}
}

// allocatedBefore is how much had been allocated when the last call began.
var allocatedBefore uint64

// collectAfterHeavyCall runs before each call. One that has used up its budget leaves hundreds of megabytes of garbage, which the collector still takes for live.
// The next call would add its own to that, and a wasm's memory never shrinks.
func collectAfterHeavyCall() {
	const heavy = 200 << 20
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.TotalAlloc-allocatedBefore > heavy && stats.HeapAlloc > heavy {
		runtime.GC()
	}
	allocatedBefore = stats.TotalAlloc
}
