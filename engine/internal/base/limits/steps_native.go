//go:build !wasm

package limits

// statedSteps is as much work as takes a few seconds.
const statedSteps = 6_000_000
