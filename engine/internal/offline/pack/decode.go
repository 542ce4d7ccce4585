package pack

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/schema"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
	"github.com/planlens/planlens/engine/internal/provider"
	"github.com/planlens/planlens/engine/internal/state"
	"github.com/planlens/planlens/engine/internal/state/untyped"
)

// decoder decodes a stored object by attribute names alone, since a different release than the pack's may have written it, and only the real provider can
// upgrade it.
type decoder struct {
	bounds   limits.Bounds
	settings cty.Value
	// misfits names the fields whose stored values do not fit the pack's types.
	misfits []string
	// undescribed names the stored attributes, at any depth, that the pack lacks and that are not blank.
	undescribed []string
}

func (c *configured) decode(described description, stored *state.Object) (provider.Object, hcl.Diagnostics) {
	raw, err := new(untyped.Decoder).Flagged(stored.Attributes, nil, nil)
	if stored.Attributes == nil {
		err = errors.New("they were last written before Terraform 0.12; refresh the state once")
	} else if err == nil && (raw.IsNull() || !raw.Type().IsObjectType()) {
		err = errors.New("they are not an object")
	}
	if err != nil {
		return provider.Object{Value: cty.NullVal(described.Root.Schema().Type())},
			diag.Error(diag.Nowhere, "Invalid object in the state", "The attributes of %s cannot be read: %s.", stored.Addr, err)
	}
	d := &decoder{bounds: c.from.bounds, settings: c.settings}
	attributes := d.attributes(described.Root, raw)
	for _, name := range described.read {
		if raw.Type().HasAttribute(name) {
			attributes[name] = raw.GetAttr(name)
		}
	}
	object := provider.Object{Value: values.Sharing(described.Root.Schema().Type(), cty.ObjectVal(attributes)), Private: stored.Private, Identity: stored.Identity, IdentityVersion: stored.IdentityVersion}
	// Other releases of the pack's own provider leave attributes behind that are no longer arguments.
	object.IsPartial = c.from.isExtended && slices.ContainsFunc(d.undescribed, func(name string) bool { return !slices.Contains(described.read, name) })
	if d.misfits == nil {
		return object, nil
	}
	slices.Sort(d.misfits)
	return object, diag.Warning(diag.Nowhere, "Stored object does not fit the pack",
		"The state holds %s of %s in a form that %s does not know. The preview treats that as not set, and may show a change that a real plan would not.",
		strings.Join(slices.Compact(d.misfits), ", "), stored.Addr, c.from.pack)
}

func (d *decoder) attributes(block *format.Block, raw cty.Value) map[string]cty.Value {
	values := block.Schema().EmptyMembers()
	for name := range raw.Type().AttributeTypes() {
		if block.Fields[name] == nil && !format.IsBlank(raw.GetAttr(name)) {
			d.undescribed = append(d.undescribed, name)
		}
	}
	for name, field := range block.Fields {
		var value cty.Value
		ok := true
		switch {
		case field.WriteOnly:
			continue
		case !raw.Type().HasAttribute(name):
			if value, ok = d.newer(field); !ok {
				continue
			}
		case raw.GetAttr(name).IsNull():
			continue
		case field.Block != nil:
			value, ok = d.objects(field, raw.GetAttr(name))
		case field.Type == cty.DynamicPseudoType:
			value = d.unwrapped(raw.GetAttr(name))
		default:
			value, ok = d.typed(raw.GetAttr(name), field.Type)
		}
		if ok {
			values[name] = value
		} else if !format.IsBlank(raw.GetAttr(name)) {
			d.misfits = append(d.misfits, name)
		}
	}
	return values
}

// newer returns the value that the first refresh would give a field which is newer than the state.
func (d *decoder) newer(field *format.Field) (cty.Value, bool) {
	if field.Setting == "" {
		return field.DefaultValue()
	}
	setting := values.Attribute(d.settings, field.Setting)
	return setting, setting.IsKnown() && setting.Type().Equals(field.ValueType())
}

// objects decodes a field that holds objects. It accepts one object for a list of one, and the reverse, since providers have switched between the two.
func (d *decoder) objects(field *format.Field, raw cty.Value) (cty.Value, bool) {
	if isWrapped(raw) && field.ValueType() == cty.DynamicPseudoType {
		raw = raw.GetAttr("value")
	}
	var labels []string
	members := []cty.Value{raw}
	switch ty := raw.Type(); {
	case ty.IsTupleType() && field.Nesting != schema.NestingMap:
		members = raw.AsValueSlice()
	case ty.IsObjectType() && field.Nesting == schema.NestingMap:
		members, labels = raw.AsValueSlice(), slices.Sorted(maps.Keys(ty.AttributeTypes()))
	case !ty.IsObjectType():
		return cty.NilVal, false
	}
	for i, member := range members {
		if member.IsNull() {
			member = cty.EmptyObjectVal
		}
		if !member.Type().IsObjectType() {
			return cty.NilVal, false
		}
		// A set keeps the type of its members to itself.
		if members[i] = cty.ObjectVal(d.attributes(field.Block, member)); field.Nesting == schema.NestingSet {
			members[i] = values.Sharing(field.Block.Schema().Type(), members[i])
		}
	}
	return field.Collect(members, labels), !field.IsSingle() || len(members) <= 1
}

// typed converts a value to a type, allowing objects to have missing or extra attributes.
func (d *decoder) typed(raw cty.Value, ty cty.Type) (cty.Value, bool) {
	switch rawType := raw.Type(); {
	case raw.IsNull():
		return cty.NullVal(ty), true
	case ty.IsPrimitiveType() && ty.Equals(rawType):
		return raw, true
	case ty.IsObjectType() && rawType.IsObjectType():
		attributes, fits := map[string]cty.Value{}, true
		for name, inner := range ty.AttributeTypes() {
			attribute, ok := d.typed(values.Attribute(raw, name), inner)
			attributes[name], fits = attribute, fits && ok
		}
		if !fits {
			return cty.NilVal, false
		}
		return cty.ObjectVal(attributes), true
	case (ty.IsListType() || ty.IsSetType()) && rawType.IsTupleType() && !format.IsBlank(raw) && !ty.HasDynamicTypes():
		elements := raw.AsValueSlice()
		for i := range elements {
			var ok bool
			if elements[i], ok = d.typed(elements[i], ty.ElementType()); !ok {
				return cty.NilVal, false
			}
		}
		if ty.IsSetType() {
			return cty.SetVal(elements), true
		}
		return cty.ListVal(elements), true
	}
	value, err := d.bounds.Convert(raw, ty)
	return value, err == nil
}

// isWrapped reports whether a value is stored together with its type, as the value of a dynamically typed attribute is.
func isWrapped(raw cty.Value) bool {
	ty := raw.Type()
	return ty.IsObjectType() && len(ty.AttributeTypes()) == 2 && ty.HasAttribute("value") && ty.HasAttribute("type")
}

func (d *decoder) unwrapped(raw cty.Value) cty.Value {
	if !isWrapped(raw) {
		return raw
	}
	encoded, err := ctyjson.SimpleJSONValue{Value: raw}.MarshalJSON()
	if err != nil {
		return raw
	}
	if value, err := d.bounds.Unmarshal(encoded, cty.DynamicPseudoType); err == nil {
		return value
	}
	return raw
}
