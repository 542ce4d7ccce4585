package predict

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/offline/pack/equivalence"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
)

// argument plans a field that has no nested Block.
func (w *walk) argument(at *place, name string, site Site) (cty.Value, format.Effect) {
	field, old, written := at.block.Fields[name], site.Old, site.New
	effects := w.trustedEffects(at, name, site)
	isUnset := written.IsNull() || (field.Computed && w.saysNothing(written) && written.Type() == cty.String)
	isRemoved := isUnset && w.removes(at, name)
	if isRemoved {
		if fallback, hasDefault := w.defaultOf(field); hasDefault {
			written = fallback
		}
	} else if isUnset {
		var changes bool
		if written, changes = w.inPlaceOf(field, effects, old); !changes {
			return old, format.Ignored
		}
	}
	if text, _ := format.Text(written); w.same(field, old, written) || (format.IsBlank(old) && slices.Contains(field.Assumed, text)) {
		return old, format.Ignored
	}
	value := w.stored(at, name, written)
	if w.same(field, old, value) {
		return old, format.Ignored
	}
	effect := w.effectOf(field, effects, old, written)
	if decide := w.exception(at, name).Effect; effect == format.Ignored && isRemoved {
		effect = w.countEffect(at, field, format.Unset)
	} else if effect == format.Ignored && decide != nil && !site.New.IsNull() {
		effect = decide(site, effect)
	}
	switch {
	case effect == format.Ignored:
		return old, effect
	case effect == format.Updates && w.overlooksUnknownSet(at, name, site):
		return value, format.Ignored
	case written.IsWhollyKnown() && !value.IsKnown() && !format.IsBlank(old):
		// It is stored in a form that cannot be worked out, and so may not have changed at all.
		return value, format.Agreed(effect, format.Ignored)
	default:
		return value, effect
	}
}

// inPlaceOf returns the planned value of an argument that is not set, and false if it keeps its prior value.
func (w *walk) inPlaceOf(field *format.Field, effects format.Effects, old cty.Value) (cty.Value, bool) {
	text, _ := format.Text(old)
	if slices.Contains(field.Implied, text) {
		return old, false
	}
	value, hasDefault := w.defaultOf(field)
	unset := effects.Of(format.Unset)
	switch {
	case field.Setting != "" && w.Type.Strict:
		// The plugin framework applies the provider's setting only if something else changes.
		return value, hasDefault && w.updating && !format.IsBlank(old)
	case unset == format.Ignored || (field.IsComputed() && unset == format.NotLearned && !w.Type.Strict):
		return old, false
	case hasDefault && field.Setting != "":
		return value, !format.IsBlank(old)
	case hasDefault:
		return value, !field.Computed || w.Type.Strict || !format.IsBlank(value)
	case !w.Type.Strict && field.Type.IsCollectionType() && !field.IsComputed() && !format.IsBlank(old):
		// The plugin SDK removes a collection by counting it down to no elements.
		return format.Blank(field.Type), true
	default:
		return cty.NullVal(field.Type), !field.IsComputed() && field.Setting == ""
	}
}

// effectOf returns the effect of going from one value to another.
func (w *walk) effectOf(field *format.Field, effects format.Effects, old, value cty.Value) format.Effect {
	from, _ := format.Text(old)
	to, _ := format.Text(value)
	fallback, _ := field.DefaultValue()
	isOrdinary := fallback != cty.NilVal && !format.IsBlank(fallback)
	isUngated := effects == field.Effects || effects == field.Trusted(field.Effects)
	switch effect, isPair := field.Pairs[from][to]; {
	case !value.IsWhollyKnown() && len(field.Pairs[from]) > 0:
		return format.Agreed(effects.Of(format.Obscure), format.Gravest(slices.Collect(maps.Values(field.Pairs[from]))...))
	case !value.IsKnown() && old.RawEquals(cty.True):
		// The probe tried an unknown only from false, so the effect of going from true to false is added.
		return format.Gravest(effects.Of(format.Obscure), effects.Of(format.Lower))
	case !value.IsWhollyKnown():
		return effects.Of(format.Obscure)
	case isPair && isUngated:
		return effect
	case old.IsNull() || (!w.Type.Strict && format.IsBlank(old) && old.Type() != cty.Bool && !isOrdinary):
		return effects.Of(format.Set)
	case value.IsNull() || (w.saysNothing(value) && !field.IsComputed() && !isOrdinary):
		return effects.Of(format.Unset)
	}
	raise, lower := effects.Of(format.Raise), effects.Of(format.Lower)
	if effect, ok := caseOf(field, old, value); ok && isUngated {
		return effect
	}
	if raise == lower {
		return raise
	}
	switch rises, falls, known := direction(old, value); {
	case !known:
		return format.Agreed(raise, lower)
	case rises && !falls:
		return raise
	case falls && !rises:
		return lower
	default:
		return format.Gravest(raise, lower)
	}
}

// caseOf returns the effect of the particular case that a change is, if one was learned.
func caseOf(field *format.Field, old, value cty.Value) (effect format.Effect, ok bool) {
	switch ty := value.Type(); {
	case len(field.Cases) == 0 || !ty.Equals(old.Type()):
	case format.IsBlank(value):
		effect, ok = field.Cases[format.Emptied]
	case !ty.IsListType() && !ty.IsSetType():
	case old.LengthInt() == value.LengthInt() && includes(old, value) && includes(value, old):
		effect, ok = field.Cases[format.Reordered]
	case !slices.ContainsFunc(value.AsValueSlice(), holderOf(old)):
		effect, ok = field.Cases[format.Disjoint]
	}
	return effect, ok
}

// direction says whether a value grows or shrinks. A collection can do both at once.
func direction(old, value cty.Value) (rises, falls, known bool) {
	switch ty := value.Type(); {
	case !ty.Equals(old.Type()):
		return false, false, false
	case ty == cty.Bool:
		return value.True(), value.False(), true
	case ty == cty.Number:
		order := value.AsBigFloat().Cmp(old.AsBigFloat())
		return order > 0, order < 0, true
	case ty == cty.String:
		order, ok := equivalence.CompareVersions(value.AsString(), old.AsString())
		if !ok {
			order, ok = equivalence.CompareQuantities(value.AsString(), old.AsString())
		}
		return order > 0, order < 0, ok
	case ty.IsCollectionType():
		return !includes(old, value), !includes(value, old), true
	default:
		return false, false, false
	}
}

func includes(whole, part cty.Value) bool {
	if whole.Type().IsMapType() {
		for key, element := range part.Elements() {
			if whole.HasIndex(key).False() || !whole.Index(key).RawEquals(element) {
				return false
			}
		}
		return true
	}
	holds := holderOf(whole)
	return !slices.ContainsFunc(part.AsValueSlice(), func(element cty.Value) bool { return !holds(element) })
}

// holderOf returns a function that reports whether a list or a set has an element.
func holderOf(collection cty.Value) func(cty.Value) bool {
	byText := map[string][]cty.Value{}
	for element := range values.Parts(collection) {
		text := values.Text(element)
		byText[text] = append(byText[text], element)
	}
	return func(element cty.Value) bool {
		return slices.ContainsFunc(byText[values.Text(element)], element.RawEquals)
	}
}
