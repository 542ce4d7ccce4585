//go:build !wasm

package limits

// statedSteps is as much work as takes a few seconds.
const statedSteps = 8_000_000

// The price of making an object is set by the memory that a budget spent on objects would fill.
const (
	StepsPerObject    = 9
	TicksPerAttribute = 16
)
