package plan

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/quick"
	"github.com/planlens/planlens/engine/internal/state"
)

// OutputChanges compares the root outputs that a walk evaluated with the stored ones, and prunes those that are no longer declared. With -target or
// -exclude, outputs that were not evaluated are left as they are.
func OutputChanges(walk *eval.Result, stored *state.State, options Options) []*OutputChange {
	declared := walk.Graph.Config.Outputs
	names := slices.Concat(slices.Collect(maps.Keys(declared)), slices.Collect(maps.Keys(stored.Outputs)))
	slices.Sort(names)
	var changes []*OutputChange
	for _, name := range slices.Compact(names) {
		null := cty.NullVal(cty.DynamicPseudoType)
		change := &OutputChange{Name: name, Action: Delete, Before: null, After: null}
		before, wasStored := stored.Outputs[name]
		if wasStored {
			change.Before, change.BeforeSensitive = before.Value, before.Sensitive
		}
		if value, doubt, ok := walk.Root.Output(name); ok {
			change.After, _ = values.UnmarkDeep(value)
			change.AfterSensitive, change.Doubt = declared[name].Sensitive, doubt
			change.decide(walk.Graph.Config.Folder.Bounds(), wasStored, walk.IsOutputLoose(name))
		} else if !wasStored || options.IsPartial() {
			continue
		}
		changes = append(changes, change)
	}
	return changes
}

func (c *OutputChange) decide(bounds limits.Bounds, wasStored, typesAreLoose bool) {
	if typesAreLoose {
		// With no schema, a stored list or map reads as a tuple or an object.
		if converted, err := quick.Convert(bounds, c.After, c.Before.Type()); err == nil && !c.After.Type().IsPrimitiveType() && hasSameSize(converted, c.After) && values.Same(converted, c.Before) {
			c.After = converted
		}
	}
	switch {
	case c.After.IsNull() && c.Before.IsNull():
		c.Action = NoOp
	case !wasStored:
		c.Action = Create
	case c.BeforeSensitive == c.AfterSensitive && values.Same(c.After, c.Before):
		c.Action = NoOp
	default:
		c.Action = Update
	}
}

// hasSameSize reports whether a conversion dropped nothing, as it does with an object's extra attributes.
func hasSameSize(a, b cty.Value) bool {
	size := func(value cty.Value) (count int) {
		for range cty.DeepValues(value) {
			count++
		}
		return count
	}
	return size(a) == size(b)
}
