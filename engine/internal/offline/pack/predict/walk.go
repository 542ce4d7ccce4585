package predict

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/schema"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
)

// walk is one pass over an object.
type walk struct {
	*Change
	// updating is set once it is known that something changes.
	updating bool

	replace, mayReplace []cty.Path
}

// place is one block of an object, or the object itself.
type place struct {
	outer *place
	// name is that of the field in the outer block.
	name          string
	block         *format.Block
	prior, config cty.Value
	// step leads from the field to this block, unless the field holds only one.
	step cty.PathStep
	// inSet is set within a set, where replace paths cannot point.
	inSet bool
}

func (p *place) inner(name string, step cty.PathStep, prior, config cty.Value) *place {
	field := p.block.Fields[name]
	return &place{p, name, field.Block, prior, config, step, p.inSet || field.Nesting == schema.NestingSet}
}

func (p *place) path() cty.Path {
	if p.outer == nil {
		return nil
	}
	path := p.outer.path().GetAttr(p.name)
	if p.step != nil {
		path = append(path, p.step)
	}
	return path
}

// key names a field as the keys of Change.Exceptions do.
func (p *place) key(name string) string {
	if p.outer == nil {
		return name
	}
	return p.outer.key(p.name + "." + name)
}

func (p *place) site(name string) Site {
	return Site{p.block.Fields[name], values.Attribute(p.prior, name), values.Attribute(p.config, name), p.block, p.prior, p.config}
}

// blame records the path of a field that forces a replacement, or might.
func (w *walk) blame(at *place, name string, effect format.Effect) {
	switch {
	case at.inSet:
	case effect == format.Replaces:
		w.replace = append(w.replace, at.path().GetAttr(name))
	case effect == format.NotLearned:
		w.mayReplace = append(w.mayReplace, at.path().GetAttr(name))
	}
}

// object plans a block that was there before.
func (w *walk) object(at *place) (cty.Value, format.Effect) {
	members := make(map[string]cty.Value, len(at.block.Fields))
	gravest := format.Ignored
	for _, name := range at.block.Names() {
		value, effect := w.field(at, name)
		members[name], gravest = value, format.Gravest(gravest, effect)
	}
	if !at.config.IsKnown() {
		return at.config, format.Gravest(gravest, format.Updates)
	}
	return cty.ObjectVal(members), gravest
}

// unchanged reports whether object would find no change, and stops at the first one.
func (w *walk) unchanged(at *place) bool {
	for _, name := range at.block.Names() {
		if _, effect := w.field(at, name); effect != format.Ignored {
			return false
		}
	}
	return at.config.IsKnown()
}

func (w *walk) field(at *place, name string) (cty.Value, format.Effect) {
	field := at.block.Fields[name]
	site := at.site(name)
	exception := w.exception(at, name)
	switch {
	case field.WriteOnly:
		if !site.New.IsNull() && isRemembered(at.block, name) {
			w.blame(at, name, format.NotLearned)
		}
		return cty.NullVal(field.ValueType()), format.Ignored
	case w.updating && field.Volatile && field.Default == nil && isOmitted(field, site.New):
		effect := format.Ignored
		if field.IsArgument() && field.Effects.Of(format.Unset) == format.Replaces {
			effect = format.Replaces
		}
		w.blame(at, name, effect)
		return cty.UnknownVal(field.ValueType()), effect
	case !field.IsArgument() || (exception.Same != nil && exception.Same(site)):
		return site.Old, format.Ignored
	}
	var value cty.Value
	var own, inner format.Effect
	if field.Block == nil {
		value, own = w.argument(at, name, site)
	} else {
		value, own, inner = w.blocks(at, name, site)
	}
	own = unlessConditional(field, own)
	if exception.Effect != nil && own != format.Ignored {
		if own = exception.Effect(site, own); own == format.Ignored {
			return site.Old, own
		}
	}
	w.blame(at, name, own)
	return value, format.Gravest(own, inner)
}

func isOmitted(field *format.Field, written cty.Value) bool {
	return written.IsNull() || (field.Kind == format.KindBlock && !field.IsSingle() && format.IsBlank(written))
}
