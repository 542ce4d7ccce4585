package predict

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
)

// trustedEffects returns an argument's effects, without what is ignored for no proven reason. It also distrusts a finding that an unknown value is ignored
// if a real plan would know the value, or if the provider could parse none of the probe's values.
func (w *walk) trustedEffects(at *place, name string, site Site) format.Effects {
	field := at.block.Fields[name]
	effects := w.effects(at, field)
	// Nothing written and nothing stored is no edit, and so needs no proof. Providers keep some bools as strings.
	stored, _ := format.Text(site.Old)
	if isAbsent := site.New.IsNull() && (format.IsBlank(site.Old) || stored == "false"); !isAbsent && !w.isTimeout(at, name) {
		effects = field.Trusted(effects)
	}
	changed := format.Agreed(effects.Of(format.Raise), effects.Of(format.Lower))
	switch {
	case effects.Of(format.Obscure) != format.Ignored:
	case w.isDoubtful(at, name) || changed == format.NotLearned && field.Type != cty.Bool:
		return effects.With(format.Obscure, changed)
	case w.Type.Strict && changed != format.Ignored:
		// Such a provider puts the stored value in place of the unknown, but still plans an update of objects that hold more than the probe's.
		return effects.With(format.Obscure, format.Agreed(changed, format.Updates))
	}
	return effects
}

// overlooksUnknownSet reports whether the provider ignores a computed set that is wholly unknown. The plugin SDK treats it as not set, whereas a set with
// an unknown member, which is what a probe tries, is a change.
func (w *walk) overlooksUnknownSet(at *place, name string, site Site) bool {
	field := at.block.Fields[name]
	return !w.Type.Strict && field.Computed && field.Type.IsSetType() && !site.New.IsKnown() && !format.IsBlank(site.Old) &&
		!w.isDoubtful(at, name) && w.exception(at, name).Effect == nil
}

// isTimeout reports whether a field is, or is in, the block that the plugin SDK keeps apart from a resource's arguments.
func (w *walk) isTimeout(at *place, name string) bool {
	for ; at.outer != nil; at = at.outer {
		name = at.name
	}
	return name == "timeouts" && !w.Type.Strict && at.block.Fields[name].IsSingle()
}

// inPlaceOfBlocks returns what the provider plans as if it were written when all of a field's blocks are left out, and false if it keeps the stored ones.
func (w *walk) inPlaceOfBlocks(at *place, name string, site Site, stored []member) (cty.Value, bool) {
	field := at.block.Fields[name]
	effects, empty := w.effects(at, field), field.Block.Schema().Empty()
	switch isIgnored := effects.Of(format.Unset) == format.Ignored; {
	case !isIgnored && effects != field.Effects:
		return site.New, true
	case field.Hollow && len(stored) == 1:
		return field.Collect([]cty.Value{empty}, []string{""}), true
	case field.IsComputed() || (isIgnored && (field.Proven || w.isTimeout(at, name))):
		return site.New, false
	case !isIgnored || field.Hollow || len(stored) == 0:
		return site.New, true
	case field.Vacant || effects.Of(format.Set) == format.Ignored:
		return site.New, len(stored) > 1 || !w.unchanged(at.inner(name, nil, stored[0].object, empty))
	}
	// The probe of a version 1 pack saw the block kept with its own arguments set, which says nothing of the blocks within it.
	bare := slices.Clone(stored)
	for i, m := range stored {
		attributes := values.Attributes(m.object)
		for name, inner := range field.Block.Fields {
			if inner.Block != nil {
				attributes[name] = empty.GetAttr(name)
			}
		}
		bare[i].object = cty.ObjectVal(attributes)
	}
	return collect(field, bare), true
}

func (w *walk) isDoubtful(at *place, name string) bool {
	top, _, _ := strings.Cut(at.key(name), ".")
	return w.Doubts[top].IsSet()
}

// ignoresEmpty reports whether a block holds only zero values, and the provider treats such a block as absent.
func (w *walk) ignoresEmpty(field *format.Field, written []member) bool {
	if w.Type.Strict || len(written) != 1 || field.Effects.Of(format.Set) != format.Ignored || !written[0].object.IsKnown() {
		return false
	}
	for _, value := range values.Attributes(written[0].object) {
		if !format.IsBlank(value) {
			return false
		}
	}
	return true
}
