package values

import (
	"math/big"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// Traverse is TraverseAbs through values that are known and unmarked. It declines all else, and any fault.
func Traverse(traversal hcl.Traversal, context *hcl.EvalContext) (value cty.Value, ok bool) {
	for name := traversal.RootName(); context != nil && !ok; context = context.Parent() {
		value, ok = context.Variables[name]
	}
	if !ok {
		return value, false
	}
	return Follow(value, traversal[1:])
}

// Follow is the same for TraverseRel.
func Follow(value cty.Value, steps hcl.Traversal) (_ cty.Value, ok bool) {
	ok = true
	for i := 0; ok && i < len(steps); i++ {
		switch step := steps[i].(type) {
		case hcl.TraverseAttr:
			value, ok = Member(value, step.Name)
		case hcl.TraverseIndex:
			value, ok = Index(value, step.Key)
		default:
			ok = false
		}
	}
	return value, ok
}

// Index is hcl.Index for a known and unmarked collection, with a key of its own type. It declines all
// else, and any fault.
func Index(collection, key cty.Value) (cty.Value, bool) {
	if name, ok := String(key); ok {
		return Member(collection, name)
	}
	if number, ok := Number(key); ok {
		if index, accuracy := number.Int64(); accuracy == big.Exact && number.IsInt() {
			return Item(collection, index)
		}
	}
	return cty.NilVal, false
}

// At returns the part of a value at a path, or null if there is none.
func At(value cty.Value, path cty.Path) cty.Value {
	found, diags := hcl.ApplyPath(value, path, nil)
	if diags.HasErrors() {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return found
}

// Item finds a position in a known and unmarked list or tuple. It declines all else.
func Item(sequence cty.Value, index int64) (cty.Value, bool) {
	isSequence := sequence.Type().IsListType() || sequence.Type().IsTupleType()
	if !isSequence || !isPlain(sequence) || index < 0 || index >= int64(sequence.LengthInt()) {
		return cty.NilVal, false
	}
	return sequence.Index(Int(int(index))), true
}
