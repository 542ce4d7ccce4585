// Package quick gives the results of the most used functions and conversions in the usual cases, in a small part of the time that hcl and cty take.
// Whatever is unusual or in error it declines, and leaves to them. Tests compare each result with theirs.
package quick

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
)

// Account pays for the work. Each method reports false once a limit is exceeded, and the function then declines.
type Account interface {
	Bounds() limits.Bounds
	// Pay charges some ticks, of which limits.TicksPerStep make a step.
	Pay(ticks int) bool
	// List returns the elements of a known and unmarked set. Callers must not change them.
	List(set cty.Value) ([]cty.Value, bool)
	// Listed says what List would return for a set that has just been made.
	Listed(set cty.Value, elements []cty.Value)
	// Measure checks a value against the limits.
	Measure(value cty.Value) (limits.Size, bool)
}

// Function is the quick form of a built-in function.
type Function struct {
	name string
	// least and most bound the number of arguments.
	least, most int
	call        func(Account, []*Operand) (cty.Value, bool)
}

const many = 1 << 30

var functions = []Function{
	{"alltrue", 1, 1, allTrue}, {"anytrue", 1, 1, anyTrue}, {"contains", 2, 2, contains}, {"index", 2, 2, index},
	{"element", 2, 2, element}, {"length", 1, 1, length}, {"lookup", 2, 3, lookup},

	{"compact", 1, 1, compact}, {"concat", 1, many, concat}, {"distinct", 1, 1, distinct}, {"flatten", 1, 1, flatten},
	{"keys", 1, 1, keys}, {"merge", 1, many, merge}, {"range", 1, 1, countUp}, {"slice", 3, 3, slice}, {"sort", 1, 1, sort},
	{"sum", 1, 1, sum}, {"tolist", 1, 1, toList}, {"values", 1, 1, valuesOf}, {"zipmap", 2, 2, zipMap},

	{"setintersection", 2, 2, setIntersection}, {"setsubtract", 2, 2, setSubtract}, {"setunion", 2, 2, setUnion},
	{"setproduct", 2, many, setProduct}, {"toset", 1, 1, toSet},

	{"coalesce", 1, many, coalesce}, {"endswith", 2, 2, endsWith}, {"format", 1, many, format}, {"join", 2, 2, join},
	{"lower", 1, 1, lower}, {"replace", 3, 3, replace}, {"split", 2, 2, split}, {"startswith", 2, 2, startsWith},
	{"strcontains", 2, 2, containsText}, {"tostring", 1, 1, toString}, {"trimprefix", 2, 2, trimPrefix},
	{"trimspace", 1, 1, trimSpace}, {"trimsuffix", 2, 2, trimSuffix}, {"upper", 1, 1, upper},

	{"cidrhost", 2, 2, cidrHost}, {"cidrsubnet", 3, 3, cidrSubnet}, {"regex", 2, 2, findFirst}, {"regexall", 2, 2, findAll},
	{"formatlist", 2, many, formatList}, {"jsonencode", 1, 1, encodeJSON}, {"matchkeys", 3, 3, matchKeys}, {"substr", 3, 3, substring},
}

// Of returns the quick form of a function. If there is none, it declines every call.
func Of(name string) Function {
	for i := range functions {
		if functions[i].name == name {
			return functions[i]
		}
	}
	return Function{}
}

// Call returns the function's result, or declines. The marks of each argument as a whole pass to the result, so a function for which they do not must
// look for them with wasMarked.
func (f Function) Call(account Account, args []*Operand) (cty.Value, bool) {
	if f.call == nil || len(args) < f.least || len(args) > f.most {
		return cty.NilVal, false
	}
	var marked []cty.Value
	for i, arg := range args {
		if arg.Value.IsMarked() {
			if marked == nil {
				args = slices.Clone(args)
			}
			args[i], marked = arg.unmarked(), append(marked, arg.Value)
		}
	}
	value, ok := f.call(account, args)
	if !ok || (marked != nil && !account.Pay(len(marked)*TicksPerMark)) {
		return declined()
	}
	return Marked(value, marked), true
}

// Marked returns a value with the marks of some others, of which there are mostly none.
func Marked(value cty.Value, others []cty.Value) cty.Value {
	if others == nil {
		return value
	}
	return value.WithSameMarks(others...)
}

// The prices in ticks, as measured. That of something made also covers the memory that it may keep.
const (
	ticksPerItem       = 2
	ticksPerMember     = 10
	ticksPerText       = 8
	ticksPerSetElement = 4 * limits.TicksPerStep
	// TicksPerElement is the price of a place in a tuple or a list.
	TicksPerElement = 6
	// BytesPerTick is the price of making or searching a text.
	BytesPerTick = 4
	// TicksPerObject and TicksPerAttribute are the price of making an object or a map.
	TicksPerObject    = limits.StepsPerObject * limits.TicksPerStep
	TicksPerAttribute = limits.TicksPerAttribute
	// TicksPerMark is the price of taking the marks off a value, and putting them on another.
	TicksPerMark = 34
)

func declined() (cty.Value, bool) { return cty.NilVal, false }
