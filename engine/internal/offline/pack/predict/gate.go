package predict

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
)

// effects returns a field's effects, given the values of the fields that gate it.
func (w *walk) effects(at *place, field *format.Field) format.Effects {
	var open, possible []format.Effects
	for _, gate := range field.Gates {
		old, value := w.resolve(at, gate.Path)
		text, _ := format.Text(value)
		if value.IsNull() && value.Type() == cty.Bool {
			text = "false"
		}
		for condition, effects := range gate.When {
			switch {
			case condition == format.AnyChange:
				if !values.RawEquals(old, value) && (!format.IsBlank(old) || !format.IsBlank(value)) {
					open = append(open, effects)
				}
			case !value.IsKnown() && condition != format.AnyValue:
				possible = append(possible, effects)
			case strings.EqualFold(condition, text) || (condition == format.AnyValue && !format.IsBlank(value)):
				open = append(open, effects)
			}
		}
	}
	effects := field.Effects
	if len(open) > 0 {
		effects = combine(open, format.Gravest)
	}
	if len(possible) > 0 {
		effects = combine(append(possible, effects), format.Agreed)
	}
	return effects
}

func combine(all []format.Effects, together func(...format.Effect) format.Effect) (combined format.Effects) {
	for transition := range format.Transitions {
		each := make([]format.Effect, len(all))
		for i, effects := range all {
			each[i] = effects.Of(transition)
		}
		combined = combined.With(transition, together(each...))
	}
	return combined
}

// resolve returns the prior and the new value of the field at a path. Among several blocks it takes the one that contains from, or else the first.
func (w *walk) resolve(from *place, path []string) (old, value cty.Value) {
	var around []*place
	for at := from; at != nil; at = at.outer {
		around = append(around, at)
	}
	slices.Reverse(around)
	at := around[0]
	for depth, name := range path {
		field := at.block.Fields[name]
		if field == nil {
			break
		}
		old, value = values.Attribute(at.prior, name), values.Attribute(at.config, name)
		if field.IsComputed() && isOmitted(field, value) && !old.IsNull() {
			value = old
		}
		switch {
		case field.Block == nil || !value.IsKnown():
			if fallback, ok := w.defaultOf(field); ok && value.IsNull() && !at.config.IsNull() {
				value = fallback
			}
			return old, value
		case depth+1 < len(around) && around[depth] == at && around[depth+1].name == name:
			at = around[depth+1]
		default:
			at = at.inner(name, nil, append(field.Objects(old), nothing)[0], append(field.Objects(value), nothing)[0])
		}
	}
	return nothing, nothing
}
