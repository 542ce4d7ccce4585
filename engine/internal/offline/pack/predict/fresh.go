package predict

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/offline/pack/equivalence"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
)

// fresh plans a block that was not there before.
func (w *walk) fresh(at *place) cty.Value {
	if at.config.IsNull() || !at.config.IsKnown() {
		return at.config
	}
	members := make(map[string]cty.Value, len(at.block.Fields))
	for name := range at.block.Fields {
		members[name] = w.freshField(at, name)
	}
	return cty.ObjectVal(members)
}

func (w *walk) freshField(at *place, name string) cty.Value {
	field, written := at.block.Fields[name], values.Attribute(at.config, name)
	switch {
	case field.WriteOnly:
		return cty.NullVal(field.ValueType())
	case !w.Type.Strict && field.Kind != format.KindBlock && field.ValueType().IsCollectionType() && format.IsBlank(written):
		return w.blankCollection(at, field, written)
	case isOmitted(field, written) || (field.Computed && w.saysNothing(written) && field.Block == nil):
		return w.leftOut(at, field, written)
	case field.Block == nil:
		return w.stored(at, name, written)
	case !written.IsKnown() || format.IsBlank(written):
		return written
	}
	members := membersOf(field, written)
	if !at.inSet && !field.IsSingle() && !field.IsComputed() && w.ignoresEmpty(field, members) && values.RawEquals(members[0].object, field.Block.Schema().Empty()) {
		return field.Collect(nil, nil)
	}
	for i, member := range members {
		members[i].object = w.fresh(at.inner(name, nil, nothing, member.object))
	}
	return collect(field, members)
}

// blankCollection plans a collection that is null or empty, as the plugin SDK does. Its flat form of an object has no count for one that stays empty, so
// only a list gets its emptiness back from the configuration. Within a member of a set, every list and set is counted.
func (w *walk) blankCollection(at *place, field *format.Field, written cty.Value) cty.Value {
	ty := field.ValueType()
	_, hasDefault := w.defaultOf(field)
	switch isWritten := !written.IsNull(); {
	case hasDefault && !isWritten:
	case at.inSet && !ty.IsMapType() && (!field.IsComputed() || isWritten && ty.IsSetType()):
		return format.Blank(ty)
	case !at.inSet && ty.IsListType() && isWritten:
		return written
	}
	return w.leftOut(at, field, cty.NullVal(ty))
}

// saysNothing reports whether a value is an empty one that the provider treats as not set.
func (w *walk) saysNothing(written cty.Value) bool {
	return !w.Type.Strict && format.IsBlank(written) && written.Type() != cty.Bool && written.Type() != cty.Number
}

func (w *walk) leftOut(at *place, field *format.Field, written cty.Value) cty.Value {
	value, hasDefault := w.defaultOf(field)
	switch {
	case hasDefault && (field.Computed || w.effects(at, field) != format.Always(format.Ignored)):
		return value
	case !field.IsComputed() && field.Setting == "":
		return written
	case !w.Type.Strict && !w.Prior.IsNull() && !at.inSet && field.Block == nil && field.Type.IsPrimitiveType():
		// The plugin SDK computes these for a new object or a new member of a set, and not otherwise.
		return cty.NullVal(field.Type)
	default:
		return cty.UnknownVal(field.ValueType())
	}
}

// defaultOf returns the default of a field, from the pack or from the provider block, if one is known.
func (w *walk) defaultOf(field *format.Field) (cty.Value, bool) {
	if field.Setting == "" {
		return field.DefaultValue()
	}
	setting := values.Attribute(w.Provider, field.Setting)
	if !setting.IsKnown() {
		return cty.UnknownVal(field.ValueType()), true
	}
	return setting, !format.IsBlank(setting) && setting.Type().Equals(field.ValueType())
}

// stored returns a configured value as the provider would store it.
func (w *walk) stored(at *place, name string, written cty.Value) cty.Value {
	field, store := at.block.Fields[name], w.exception(at, name).Store
	if !w.Type.Strict && written.Type().IsCollectionType() && !written.IsWhollyKnown() {
		// The plugin SDK does not know how many elements there are once one of them is unknown.
		return cty.UnknownVal(written.Type())
	}
	if (field.Stored == "" && store == nil) || written.Type() != cty.String || written.IsNull() {
		return written
	}
	if !written.IsKnown() {
		// An unknown string's known prefix does not hold for the stored form.
		return cty.UnknownVal(cty.String)
	}
	if store != nil {
		site := at.site(name)
		site.New = written
		return store(site)
	}
	if text, ok := equivalence.Store(field.Stored, written.AsString()); ok {
		return cty.StringVal(text)
	}
	return cty.UnknownVal(cty.String)
}
