package schema

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
)

// Proposed merges a configuration with the prior object, as providers expect it before they plan:
// each argument comes from the configuration, and each computed attribute that the configuration
// leaves null keeps its prior value. Both values are unmarked, and prior is null for a create.
func (b *Block) Proposed(prior, config cty.Value) cty.Value {
	if config.IsNull() || !config.IsKnown() || prior.IsNull() {
		return config
	}
	merged := values.Attributes(config)
	for name, configured := range merged {
		before := priorAttribute(prior, name, configured.Type())
		attribute := b.Attributes[name]
		if attribute != nil && attribute.Computed && configured.IsNull() && !attribute.wasConfigured(before) {
			merged[name] = before
		} else if nested := b.Child(name); nested != nil {
			merged[name] = nested.proposed(before, configured)
		}
	}
	return cty.ObjectVal(merged)
}

// Unread is what is known of a data source before it is read: its configuration, with each computed
// attribute that is not set there unknown.
func (b *Block) Unread(config cty.Value) cty.Value {
	return b.Proposed(cty.UnknownVal(b.Type()), config)
}

func priorAttribute(prior cty.Value, name string, ty cty.Type) cty.Value {
	switch {
	case !prior.IsKnown():
		return cty.UnknownVal(ty)
	case prior.Type().IsObjectType() && prior.Type().HasAttribute(name):
		return prior.GetAttr(name)
	default:
		return cty.NullVal(ty)
	}
}

// wasConfigured reports whether an optional and computed object holds something that only a
// configuration can have set, so that leaving it out now removes it.
func (a *Attribute) wasConfigured(prior cty.Value) bool {
	if !a.Optional || a.Nested == nil {
		return false
	}
	arguments := a.Nested.appendPaths(nil, nil, prior, func(inner *Attribute) bool { return !inner.Computed })
	return slices.ContainsFunc(arguments, func(path cty.Path) bool {
		value, err := path.Apply(prior)
		return err != nil || !value.IsNull()
	})
}

func (n *Nested) proposed(prior, config cty.Value) cty.Value {
	if n.IsSingle() {
		return n.Block.Proposed(prior, config)
	}
	if config.IsNull() || !config.IsKnown() || prior.IsNull() || config.LengthInt() == 0 {
		return config
	}
	partner := n.partners(prior)
	var objects []cty.Value
	var labels []string
	for key, configured := range values.Elements(config) {
		objects = append(objects, n.Block.Proposed(partner(key, configured), configured))
		if n.Nesting == NestingMap {
			labels = append(labels, key.AsString())
		}
	}
	return values.CollectedAs(config.Type(), labels, objects)
}

// partners returns a function that finds the prior object for each configured one, or null.
func (n *Nested) partners(prior cty.Value) func(key, configured cty.Value) cty.Value {
	var unpaired []cty.Value
	if prior.IsKnown() && n.Nesting == NestingSet {
		unpaired = values.Slice(prior)
	}
	return func(key, configured cty.Value) cty.Value {
		switch {
		case !prior.IsKnown():
			return cty.UnknownVal(configured.Type())
		case n.Nesting == NestingSet:
			// A set has no keys: an object's partner is one that its configuration would leave as it is.
			for i, candidate := range unpaired {
				if values.RawEquals(n.Block.Proposed(candidate, configured), candidate) {
					unpaired = slices.Delete(unpaired, i, i+1)
					return candidate
				}
			}
		case prior.Type().IsObjectType():
			return priorAttribute(prior, key.AsString(), configured.Type())
		case prior.HasIndex(key).True():
			return prior.Index(key)
		}
		return cty.NullVal(configured.Type())
	}
}
