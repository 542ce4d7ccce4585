// Package predict works out what a provider would plan for one object, from what a pack learned of
// its type. It knows no provider by name: what cannot be learned comes in as exceptions.
package predict

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
	"github.com/planlens/planlens/engine/internal/provider"
)

// Change is a create or an update to predict.
type Change struct {
	Type *format.Type
	// Prior is null for a create.
	Prior, Config cty.Value
	// Provider is the value of the provider block.
	Provider cty.Value
	// Doubts has the top-level arguments that hold an unknown which a real plan would know.
	Doubts addrs.Doubts

	// Exceptions are keyed by the names that lead to a field, joined by dots. A key that ends in ".*" stands for that field and all within it.
	Exceptions map[string]Exception
	// Derived holds the values of top-level attributes that follow from other values.
	Derived map[string]Derived
}

// Exception overrides what was learned of a field. Any part may be nil.
type Exception struct {
	// Same reports whether a difference is no change.
	Same func(Site) bool
	// Effect returns the effect of a change. It is also asked about a written value that the probe saw ignored.
	Effect func(site Site, learned format.Effect) format.Effect
	// Removes reports whether leaving the field out clears it, even if the probe saw the stored value kept.
	Removes func(Site) bool
	// Store returns the form in which a string is stored.
	Store func(Site) cty.Value
	// Unknown says whether an update of some top-level fields makes this top-level attribute unknown, or reports that it does not decide.
	Unknown func(changed []string) (isUnknown, decides bool)
}

// Site is a field with its prior and its configured value.
type Site struct {
	Field *format.Field
	// New is null if the field is left out, and may be unknown.
	Old, New cty.Value
	// Prior and Config are the objects that hold the field, and Block describes them.
	Block         *format.Block
	Prior, Config cty.Value
}

// Derived is the value of a computed attribute. A change to it has the effect of a change to the argument Like, or is an update if there is none.
type Derived struct {
	Value cty.Value
	Like  string
}

// Plan returns the provider's likely answer.
func (c *Change) Plan() provider.Planned {
	planned := provider.Planned{LegacyTypes: true}
	if c.Prior.IsNull() {
		members := values.Attributes((&walk{Change: c}).fresh(c.root()))
		for name, field := range c.Type.Root.Fields {
			if field.Template != nil && field.Type == cty.String && values.Attribute(c.Config, name).IsNull() {
				members[name] = format.Expand(field.Template, members)
			}
		}
		for name, derived := range c.Derived {
			members[name] = derived.Value
		}
		planned.Value = cty.ObjectVal(members)
		return planned
	}
	w := &walk{Change: c}
	members, changed := w.top()
	if len(changed) == 0 {
		planned.Value, planned.MayReplace = c.Prior, w.mayReplace
		return planned
	}
	if c.Type.Strict {
		w = &walk{Change: c, updating: true}
		members, _ = w.top()
	}
	c.unsettle(members, changed)
	planned.Value, planned.RequiresReplace, planned.MayReplace = cty.ObjectVal(members), w.replace, w.mayReplace
	return planned
}

func (c *Change) root() *place {
	return &place{block: c.Type.Root, prior: c.Prior, config: c.Config}
}

// top plans the top-level fields, and lists those that change.
func (w *walk) top() (values map[string]cty.Value, changed []string) {
	at := w.root()
	values = map[string]cty.Value{}
	for _, name := range at.block.Names() {
		var effect format.Effect
		like := name
		if derived, ok := w.Derived[name]; ok {
			values[name], effect = w.derived(at, name, derived)
			like = cmp.Or(derived.Like, name)
		} else {
			values[name], effect = w.field(at, name)
		}
		if effect != format.Ignored {
			changed = append(changed, like)
		}
	}
	return values, changed
}

func (w *walk) derived(at *place, name string, derived Derived) (cty.Value, format.Effect) {
	old := values.Attribute(at.prior, name)
	if old.RawEquals(derived.Value) || (format.IsBlank(old) && format.IsBlank(derived.Value)) {
		return old, format.Ignored
	}
	effect := format.Updates
	if like := at.block.Fields[derived.Like]; like != nil {
		effect = format.Gravest(format.Updates, w.effectOf(like, w.effects(at, like), old, derived.Value))
	}
	if decide := w.exception(at, name).Effect; decide != nil {
		site := at.site(name)
		site.New = derived.Value
		effect = decide(site, effect)
	}
	w.blame(at, name, effect)
	return derived.Value, effect
}

// unsettle makes unknown the computed attributes that the changed fields affect.
func (c *Change) unsettle(attributes map[string]cty.Value, changed []string) {
	fields := c.Type.Root.Fields
	var unknown []string
	for name, field := range fields {
		if field.Volatile && !c.Type.Strict {
			unknown = append(unknown, name)
		}
		if slices.Contains(changed, name) {
			unknown = append(unknown, field.Unsettles...)
			for flag, names := range field.UnsettlesUnder {
				if c.mayBeOn(flag) {
					unknown = append(unknown, names...)
				}
			}
		}
	}
	for _, name := range unknown {
		if field := fields[name]; field != nil && isOmitted(field, values.Attribute(c.Config, name)) {
			attributes[name] = cty.UnknownVal(field.ValueType())
		}
	}
	for name, exception := range c.Exceptions {
		field := fields[name]
		if exception.Unknown == nil || field == nil || !field.IsComputed() || !isOmitted(field, values.Attribute(c.Config, name)) {
			continue
		}
		if isUnknown, decides := exception.Unknown(changed); isUnknown {
			attributes[name] = cty.UnknownVal(field.ValueType())
		} else if decides {
			attributes[name] = values.Attribute(c.Prior, name)
		}
	}
	// The plugin SDK plans nothing for new timeouts alone, but takes them along with any other change.
	if timeouts := fields["timeouts"]; timeouts != nil && timeouts.IsSingle() && !c.Type.Strict {
		attributes["timeouts"] = c.Config.GetAttr("timeouts")
	}
}

// mayBeOn reports whether a top-level bool is planned to be true, or is not known.
func (c *Change) mayBeOn(flag string) bool {
	field := c.Type.Root.Fields[flag]
	return field != nil && !format.IsBlank(c.Proposed(field, values.Attribute(c.Prior, flag), values.Attribute(c.Config, flag)))
}
