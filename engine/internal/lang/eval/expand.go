package eval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

// expansion lists the instances that count, for_each or enabled makes of a block in one module instance.
type expansion struct {
	keys   []addrs.Key
	values map[string]cty.Value
	// valueDoubt is the doubt of the values in for_each.
	valueDoubt addrs.Doubt
	// doubt is set, and keys is empty, if the set of instances depends on something that is not readable offline.
	doubt addrs.Doubt
}

// positionOf returns the index of a key in keys, or -1.
func (e *expansion) positionOf(key addrs.Key) int {
	if position, found := slices.BinarySearchFunc(e.keys, key, addrs.CompareKeys); found {
		return position
	}
	return -1
}

// scope returns the scope of the instance with the given key.
func (e *expansion) scope(module *Module, key addrs.Key) Scope {
	name, _ := key.(addrs.StringKey)
	scope := module.Scope().repeated(key, e.values[string(name)])
	scope.doubt = e.valueDoubt
	return scope
}

func (f *frame) expand(repetition config.Repetition, block hcl.Range) (expansion, hcl.Diagnostics) {
	expanded, diags := f.instancesOf(repetition)
	return expanded, append(diags, f.meter.AddInstances(len(expanded.keys), block)...)
}

func (f *frame) instancesOf(repetition config.Repetition) (expansion, hcl.Diagnostics) {
	expr := repetition.Expr()
	if expr == nil {
		return expansion{keys: []addrs.Key{nil}}, nil
	}
	evaluated, diags := f.evaluate(expr)
	if diags.HasErrors() {
		return expansion{}, diags
	}
	argument, expanded, problem := expandValue(f.meter.Bounds(), repetition, evaluated.value, evaluated.value.Type().IsTupleType() && f.isLoose(expr))
	if problem == notKnown && !evaluated.doubt.IsSet() {
		evaluated.doubt = f.hiddenDoubt(expr)
	}
	switch {
	case problem == "":
		expanded.valueDoubt = evaluated.doubt
		return expanded, diags
	case problem == notKnown && evaluated.doubt.IsSet():
		return expansion{doubt: evaluated.doubt}, diags
	}
	return expansion{}, about(expr, f.context, "Invalid "+argument+" argument", "%s %s", argument, problem)
}

// expandValue returns the name of the argument that repeats a block, and the instances or what is wrong
// with the value. A tuple may stand for a set, since a stored object of an open type holds sets as tuples.
func expandValue(bounds limits.Bounds, repetition config.Repetition, value cty.Value, tupleMayBeSet bool) (argument string, expanded expansion, problem string) {
	switch {
	case repetition.Count != nil:
		expanded, problem = expandCount(bounds, value)
		return "count", expanded, problem
	case repetition.ForEach != nil:
		expanded, problem = expandForEach(value, tupleMayBeSet)
		return "for_each", expanded, problem
	}
	expanded, problem = expandEnabled(bounds, value)
	return "enabled", expanded, problem
}

// notKnown, like all the problems that expandValue returns, completes a sentence that starts with the argument's name.
const notKnown = "depends on a value that is known only after apply, so the instances cannot be determined while planning. " +
	"Derive them from values that are written in the configuration, or first apply what they depend on with -target."

const isSecret = "is sensitive or ephemeral, and the instances' addresses would reveal it. If it is safe to show, use nonsensitive()."

func expandEnabled(bounds limits.Bounds, value cty.Value) (expansion, string) {
	enabled, err := quick.Convert(bounds, value, cty.Bool)
	switch {
	case value.IsMarked():
		return expansion{}, isSecret
	case err != nil || enabled.IsNull():
		return expansion{}, "must be true or false."
	case !enabled.IsKnown():
		return expansion{}, notKnown
	case enabled.True():
		return expansion{keys: []addrs.Key{nil}}, ""
	}
	return expansion{}, ""
}

func expandCount(bounds limits.Bounds, value cty.Value) (expansion, string) {
	if value.HasMark(marks.Ephemeral) {
		return expansion{}, "is ephemeral, so it could differ between the plan and the apply."
	}
	value, _ = value.Unmark()
	number, err := quick.Convert(bounds, value, cty.Number)
	if err == nil && !number.IsKnown() {
		return expansion{}, notKnown
	}
	var key addrs.Key
	var isWhole bool
	if err == nil {
		key, isWhole = addrs.KeyOf(number)
	}
	count, _ := key.(addrs.IntKey)
	if !isWhole || count < 0 {
		return expansion{}, "must be a whole number, zero or more."
	}
	if err := bounds.Check(limits.Instances, int(count)); err != nil {
		return expansion{}, "is too large: " + err.Error() + "."
	}
	keys := make([]addrs.Key, count)
	for i := range keys {
		keys[i] = addrs.IntKey(i)
	}
	return expansion{keys: keys}, ""
}

func expandForEach(value cty.Value, tupleMayBeSet bool) (expansion, string) {
	ty := value.Type()
	switch {
	case value.IsMarked():
		return expansion{}, isSecret
	case value.IsNull():
		return expansion{}, "is null. For no instances, give an empty map."
	case !ty.IsMapType() && !ty.IsObjectType() && !ty.IsSetType() && ty != cty.DynamicPseudoType && (!tupleMayBeSet || !ty.IsTupleType()):
		return expansion{}, "needs a map or a set of strings, not a " + ty.FriendlyName() + ". A list of strings becomes a set with toset()."
	case !value.IsKnown():
		return expansion{}, notKnown
	}
	values, problem := keyedValues(value)
	expanded := expansion{values: values}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		expanded.keys = append(expanded.keys, addrs.StringKey(key))
	}
	return expanded, problem
}

func keyedValues(collection cty.Value) (map[string]cty.Value, string) {
	if ty := collection.Type(); ty.IsMapType() || ty.IsObjectType() {
		return values.Attributes(collection), ""
	}
	byKey := make(map[string]cty.Value, collection.LengthInt())
	for element := range values.Parts(collection) {
		switch {
		case element.IsMarked():
			return nil, isSecret
		case element.Type() != cty.String && element.Type() != cty.DynamicPseudoType:
			return nil, "needs a map or a set of strings, but this holds a " + element.Type().FriendlyName() + "."
		case element.IsNull():
			return nil, "holds a null, which cannot be a key."
		case !element.IsKnown():
			return nil, notKnown
		}
		byKey[element.AsString()] = element
	}
	return byKey, ""
}
