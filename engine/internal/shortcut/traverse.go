package shortcut

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// Traverse is TraverseAbs through values that are known and unmarked. It declines all else, and any fault.
func Traverse(traversal hcl.Traversal, context *hcl.EvalContext) (value cty.Value, ok bool) {
	for name := traversal.RootName(); context != nil && !ok; context = context.Parent() {
		value, ok = context.Variables[name]
	}
	for i := 1; ok && i < len(traversal); i++ {
		switch step := traversal[i].(type) {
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
	if name, ok := contentOf(key).(string); ok {
		return Member(collection, name)
	}
	elements, _ := contentOf(collection).([]any)
	if key.Type() != cty.Number || key.IsMarked() || !key.IsKnown() || key.IsNull() {
		return cty.NilVal, false
	}
	index, ok := Int64(key)
	if !ok || index < 0 || index >= int64(len(elements)) {
		return cty.NilVal, false
	}
	return valueOf(elementType(collection.Type(), int(index)), elements[index]), true
}
