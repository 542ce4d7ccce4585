//go:build js && wasm

package main

import "runtime"

// A collection stops a plan for about as long as a slight edit takes. These make it rare during one.

// ballast is never touched, but the collector counts it as live and so lets a small heap grow further.
var ballast = make([]byte, 12<<20)

// collectIfDue is for the time between two edits. It collects once most of the room is used.
func collectIfDue() {
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.HeapAlloc > stats.NextGC/3*2 {
		runtime.GC()
	}
	runtime.KeepAlive(ballast)
}
