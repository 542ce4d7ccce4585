package predict

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/schema"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
)

// member is one of the objects of a field, with its index or label.
type member struct {
	key, object cty.Value
}

func membersOf(field *format.Field, value cty.Value) (members []member) {
	switch {
	case value.IsNull() || !value.IsKnown():
	case field.IsSingle():
		members = []member{{cty.Zero, value}}
	case value.Type().IsSetType():
		for object := range values.Parts(value) {
			members = append(members, member{object, object})
		}
	default:
		for key, object := range value.Elements() {
			members = append(members, member{key, object})
		}
	}
	return members
}

func collect(field *format.Field, members []member) cty.Value {
	objects, labels := make([]cty.Value, len(members)), make([]string, len(members))
	for i, member := range members {
		objects[i] = member.object
		if field.Nesting == schema.NestingMap {
			labels[i] = member.key.AsString()
		}
	}
	return field.Collect(objects, labels)
}

// blocks plans a field that holds objects. It returns the effect of the field itself separately from that of changes within its objects, which have their
// own replace paths.
func (w *walk) blocks(at *place, name string, site Site) (value cty.Value, own, inner format.Effect) {
	field := at.block.Fields[name]
	if !site.New.IsKnown() {
		return site.New, format.Agreed(w.countEffect(at, field, format.Set), w.held(at, name, site.Old, format.Unset)), format.Ignored
	}
	written := site.New
	if fallback, ok := field.DefaultValue(); ok && written.IsNull() && w.Type.Strict {
		return w.toDefault(at, name, site.Old, fallback)
	}
	stored := membersOf(field, site.Old)
	if isOmitted(field, written) && !w.removes(at, name) {
		var changes bool
		if written, changes = w.inPlaceOfBlocks(at, name, site, stored); !changes {
			return site.Old, format.Ignored, format.Ignored
		}
	}
	members := membersOf(field, written)
	switch {
	case len(members) == 0 && len(stored) == 0:
		if w.Type.Strict && site.Old.IsNull() != written.IsNull() {
			return written, w.countEffect(at, field, format.Set), format.Ignored
		}
		return site.Old, format.Ignored, format.Ignored
	case len(stored) == 0 && w.ignoresEmpty(field, members):
		return site.Old, format.Ignored, format.Ignored
	case field.Nesting == schema.NestingSet:
		members, own = w.set(at, name, stored, members)
		inner = format.Ignored
	default:
		members, own, inner = w.keyed(at, name, stored, members)
	}
	switch {
	case format.Gravest(own, inner) == format.Ignored && !w.updating:
		return site.Old, own, inner
	case len(members) == 0:
		return written, own, inner
	default:
		return collect(field, members), own, inner
	}
}

func (w *walk) toDefault(at *place, name string, old, fallback cty.Value) (value cty.Value, own, inner format.Effect) {
	effect := at.block.Fields[name].Effects.Of(format.Unset)
	if old.RawEquals(fallback) || effect == format.Ignored {
		return old, format.Ignored, format.Ignored
	}
	return fallback, effect, format.Ignored
}

// countEffect is the effect of one more or one fewer of a field's objects.
func (w *walk) countEffect(at *place, field *format.Field, transition format.Transition) format.Effect {
	effects := w.effects(at, field)
	effect := effects.Of(transition)
	// Only leaving out all of them, or adding an empty one, is ignored.
	if effect == format.Ignored && transition == format.Set {
		effect = effects.Of(format.Raise)
	} else if effect == format.Ignored {
		effect = effects.Of(format.Lower)
	}
	return format.Gravest(effect, format.Updates)
}

// keyed plans objects that are told apart by their index or label.
func (w *walk) keyed(at *place, name string, stored, written []member) (planned []member, own, inner format.Effect) {
	field := at.block.Fields[name]
	own, inner = format.Ignored, format.Ignored
	for _, m := range written {
		var step cty.PathStep
		if !field.IsSingle() {
			step = cty.IndexStep{Key: m.key}
		}
		var effect format.Effect
		if i := slices.IndexFunc(stored, func(old member) bool { return old.key.RawEquals(m.key) }); i >= 0 {
			m.object, effect = w.object(at.inner(name, step, stored[i].object, m.object))
			stored, inner = without(stored, i), format.Gravest(inner, effect)
		} else {
			m.object, effect = w.added(at, name, m.object)
			own = format.Gravest(own, effect)
		}
		planned = append(planned, m)
	}
	for _, m := range stored {
		own = format.Gravest(own, w.removed(at, name, m.object))
	}
	return planned, own, inner
}

var nothing = cty.NullVal(cty.DynamicPseudoType)

func (w *walk) added(at *place, name string, object cty.Value) (cty.Value, format.Effect) {
	inner := at.inner(name, nil, nothing, object)
	effect := format.Gravest(w.countEffect(at, at.block.Fields[name], format.Set), w.carried(inner, object, format.Set))
	return w.fresh(inner), effect
}

func (w *walk) removed(at *place, name string, object cty.Value) format.Effect {
	effect := w.countEffect(at, at.block.Fields[name], format.Unset)
	if w.Type.Strict {
		// The plugin framework does not look inside a removed object.
		return effect
	}
	return format.Gravest(effect, w.carried(at.inner(name, nil, object, nothing), object, format.Unset))
}

// carried returns the effect of the optional arguments of an object that is added or removed as a whole. The effect of its required arguments is part of
// what was learned for the block.
func (w *walk) carried(at *place, object cty.Value, transition format.Transition) format.Effect {
	gravest := format.Ignored
	for name, field := range at.block.Fields {
		value := values.Attribute(object, name)
		if !field.IsArgument() || field.WriteOnly || format.IsBlank(value) || (field.IsComputed() && transition == format.Unset) {
			continue
		}
		own := format.Updates
		if field.MinItems == 0 && !field.Required {
			own = w.effects(at, field).Of(transition)
		}
		own = unlessConditional(field, own)
		if decide := w.exception(at, name).Effect; decide != nil && own != format.Ignored {
			site := Site{field, nothing, value, at.block, nothing, object}
			if transition == format.Unset {
				site = Site{field, value, nothing, at.block, object, nothing}
			}
			own = decide(site, own)
		}
		gravest = format.Gravest(gravest, own)
		if field.Block != nil {
			gravest = format.Gravest(gravest, w.held(at, name, value, transition))
		}
	}
	return gravest
}

// held returns the gravest effect that carried finds among the objects of a field.
func (w *walk) held(at *place, name string, value cty.Value, transition format.Transition) format.Effect {
	gravest := format.Ignored
	for _, object := range at.block.Fields[name].Objects(value) {
		gravest = format.Gravest(gravest, w.carried(at.inner(name, nil, object, object), object, transition))
	}
	return gravest
}

// without takes a member out in place. It is nearly always the first, for which slices.Delete would move all the others.
func without(members []member, position int) []member {
	copy(members[1:], members[:position])
	return members[1:]
}
