package terragrunt

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/quick"
	"github.com/planlens/planlens/engine/internal/lang/trace"
)

// Every value is a trace.Derived, so that causes and comparisons can follow it. A nil one is an argument or a block that is left out.

type members = map[string]*trace.Derived

func constant(value cty.Value, at hcl.Range) *trace.Derived {
	return &trace.Derived{Val: value, Place: at}
}

// object leaves out the members that are nil.
func object(all members, at hcl.Range) *trace.Derived {
	made, attributes := &trace.Derived{Place: at, Members: map[addrs.Key]*trace.Derived{}}, map[string]cty.Value{}
	for name, member := range all {
		if member != nil {
			made.Members[addrs.StringKey(name)], attributes[name] = member, member.Val
		}
	}
	made.Val = cty.ObjectVal(attributes)
	return made
}

func tuple(items []*trace.Derived, at hcl.Range) *trace.Derived {
	made, elements := &trace.Derived{Place: at, Members: map[addrs.Key]*trace.Derived{}}, make([]cty.Value, len(items))
	for i, item := range items {
		made.Members[addrs.IntKey(i)], elements[i] = item, item.Val
	}
	made.Val = cty.TupleVal(elements)
	return made
}

// unknownOf is a value that an operator makes of others, and that is not known because one of those is not.
func unknownOf(operator string, parts ...*trace.Derived) *trace.Derived {
	parts = slices.DeleteFunc(parts, func(part *trace.Derived) bool { return part == nil })
	return &trace.Derived{Val: cty.DynamicVal, Place: parts[len(parts)-1].Place, Operator: operator, Parts: parts}
}

func named(name string, value *trace.Derived, at hcl.Range) *trace.Derived {
	return &trace.Derived{Val: value.Val, Name: name, Place: at, Of: value}
}

func isSet(value *trace.Derived) bool { return value != nil && !value.Val.IsNull() }

// get follows names into a value. A null is as good as left out.
func get(value *trace.Derived, names ...string) *trace.Derived {
	for _, name := range names {
		if value = value.At(addrs.StringKey(name)); !isSet(value) {
			return nil
		}
	}
	return value
}

func isMapping(value *trace.Derived) bool {
	return isSet(value) && value.Val.IsKnown() && (value.Val.Type().IsObjectType() || value.Val.Type().IsMapType())
}

func isSequence(value *trace.Derived) bool {
	return isSet(value) && value.Val.IsKnown() && !isMapping(value) && (value.Val.Type().IsCollectionType() || value.Val.Type().IsTupleType())
}

// membersOf returns none unless the value is a known object or map. The caller may change the result.
func membersOf(value *trace.Derived) members {
	all := members{}
	if isMapping(value) {
		for key, member := range value.Items() {
			all[string(key.(addrs.StringKey))] = member
		}
	}
	return all
}

// itemsOf returns none unless the value is a known list, tuple or set.
func itemsOf(value *trace.Derived) (all []*trace.Derived) {
	if !isSequence(value) {
		return nil
	}
	plain, _ := value.Val.Unmark()
	written := value.Items()
	for i, element := range plain.AsValueSlice() {
		item := written[addrs.IntKey(i)]
		if item == nil {
			// An element of a set has no position to follow.
			item = unknownOf("element", value, constant(cty.NumberIntVal(int64(i)), value.Place))
			item.Val = element.WithSameMarks(value.Val)
		}
		all = append(all, item)
	}
	return all
}

func sortedNames[T any](all map[string]T) []string { return slices.Sorted(maps.Keys(all)) }

// as converts an argument. The result is unknown if it is left out, is not wholly known or has the wrong type, of which the last is reported.
func (e *evaluator) as(value *trace.Derived, ty cty.Type) cty.Value {
	if !isSet(value) {
		return cty.DynamicVal
	}
	plain, _ := values.UnmarkDeep(value.Val)
	converted, err := quick.Convert(e.folder.Bounds(), plain, ty)
	if err != nil {
		e.fail(value.Place, "Unsuitable value", "Terragrunt needs a %s here: %s.", ty.FriendlyName(), err)
	}
	if err != nil || !converted.IsWhollyKnown() {
		return cty.DynamicVal
	}
	return converted
}

// text returns an argument that must be known, or "" if it is left out or is not.
func (e *evaluator) text(value *trace.Derived, what string) string {
	if isSet(value) && !value.Val.IsKnown() {
		e.need(value, what)
	}
	return values.Text(e.as(value, cty.String))
}

func (e *evaluator) texts(value *trace.Derived, what string) (all []string) {
	if isSet(value) && !value.Val.IsWhollyKnown() {
		e.need(value, what)
	}
	if list := e.as(value, cty.List(cty.String)); list.IsKnown() {
		for _, item := range list.Elements() {
			all = append(all, values.Text(item))
		}
	}
	return all
}

// is reports whether an argument is known to be that bool.
func (e *evaluator) is(value *trace.Derived, wanted bool) bool {
	return e.as(value, cty.Bool).RawEquals(cty.BoolVal(wanted))
}

// oneOf returns an argument that must be one of some words. If it is left out, it is the first.
func (e *evaluator) oneOf(value *trace.Derived, what string, words ...string) string {
	word := e.text(value, what)
	if slices.Contains(words, word) {
		return word
	}
	if isSet(value) && value.Val.IsKnown() {
		e.fail(value.Place, "Unsuitable value", "%s must be one of: %s.", what, strings.Join(words, ", "))
	}
	return words[0]
}
