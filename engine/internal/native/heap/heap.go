// Package heap tunes memory for a process that mostly ends within a second.
package heap

// Prepare gives a ballast, which the caller keeps alive. The collector counts it as live, and so lets
// most runs end before it starts. It is never touched, and takes no memory.
func Prepare() (ballast []byte) {
	ballast = make([]byte, 96<<20)
	useHugePages(64 << 20)
	return ballast
}
