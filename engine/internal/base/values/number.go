package values

import (
	"math/big"
	"strconv"
	"sync/atomic"

	"github.com/zclconf/go-cty/cty"
)

// Number returns a known, unmarked number, and declines any other value.
func Number(value cty.Value) (*big.Float, bool) {
	if value.Type() != cty.Number || !isPlain(value) {
		return nil, false
	}
	return value.AsBigFloat(), true
}

// Int64 returns a known, unmarked number if it is whole and fits.
func Int64(number cty.Value) (int64, bool) {
	exact := number.AsBigFloat()
	whole, accuracy := exact.Int64()
	return whole, accuracy == big.Exact && exact.IsInt()
}

// Digits returns a whole number as cty prints it, and declines any other value.
func Digits(value cty.Value) (string, bool) {
	plain, ok := Known(value)
	if !ok || plain.Type() != cty.Number {
		return "", false
	}
	// Beyond 2^53 the library prints the shortest digits that identify a float64, not the integer.
	const exactBelow = 1 << 53
	whole, ok := Int64(plain)
	if !ok || (whole == 0 && plain.AsBigFloat().Signbit()) || whole <= -exactBelow || whole >= exactBelow {
		return "", false
	}
	return strconv.FormatInt(whole, 10), true
}

// IntegerText converts a whole number to a string, and declines any other value.
func IntegerText(value cty.Value) (cty.Value, bool) {
	digits, ok := Digits(value)
	if !ok {
		return cty.NilVal, false
	}
	return cty.StringVal(digits).WithSameMarks(value), true
}

const numbersPerBlock = 128

// smallNumbers holds the numbers from zero on, in blocks that are made on first use.
var smallNumbers [512]atomic.Pointer[[numbersPerBlock]cty.Value]

// Int is cty.NumberIntVal. It allocates nothing for the numbers that are usual as an index or a length.
func Int(number int) cty.Value {
	if number < 0 || number >= len(smallNumbers)*numbersPerBlock {
		return cty.NumberIntVal(int64(number))
	}
	slot, within := &smallNumbers[number/numbersPerBlock], number%numbersPerBlock
	block := slot.Load()
	if block == nil {
		block = new([numbersPerBlock]cty.Value)
		for i := range block {
			block[i] = cty.NumberIntVal(int64(number - within + i))
		}
		slot.Store(block)
	}
	return block[within]
}
