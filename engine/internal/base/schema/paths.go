package schema

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
)

// SensitivePaths lists the attributes in an unmarked value that the schema calls sensitive.
func (b *Block) SensitivePaths(value cty.Value) []cty.Path {
	return b.Paths(value, func(attribute *Attribute) bool { return attribute.Sensitive })
}

// WriteOnlyPaths lists the write-only attributes in an unmarked value.
func (b *Block) WriteOnlyPaths(value cty.Value) []cty.Path {
	return b.Paths(value, func(attribute *Attribute) bool { return attribute.WriteOnly })
}

// Paths lists the attributes in an unmarked value, at any depth, that match.
func (b *Block) Paths(value cty.Value, match func(*Attribute) bool) []cty.Path {
	return b.appendPaths(nil, nil, value, match)
}

func (b *Block) appendPaths(paths []cty.Path, at cty.Path, value cty.Value, match func(*Attribute) bool) []cty.Path {
	if value.IsNull() || !value.IsKnown() || !value.Type().IsObjectType() {
		return paths
	}
	for name := range value.Type().AttributeTypes() {
		if attribute := b.Attributes[name]; attribute != nil && match(attribute) {
			paths = append(paths, at.GetAttr(name))
		} else if nested := b.Child(name); nested != nil {
			paths = nested.appendPaths(paths, at.GetAttr(name), value.GetAttr(name), match)
		}
	}
	return paths
}

func (n *Nested) appendPaths(paths []cty.Path, at cty.Path, value cty.Value, match func(*Attribute) bool) []cty.Path {
	if n.IsSingle() {
		return n.Block.appendPaths(paths, at, value, match)
	}
	if value.IsNull() || !value.IsKnown() || !value.CanIterateElements() {
		return paths
	}
	if value.Type().IsSetType() {
		if value.LengthInt() == 0 || !n.Block.has(match) {
			return paths
		}
		for object := range values.Parts(value) {
			paths = n.Block.appendPaths(paths, at.Index(object), object, match)
		}
		return paths
	}
	for key, object := range value.Elements() {
		paths = n.Block.appendPaths(paths, at.Index(key), object, match)
	}
	return paths
}

// has reports whether any attribute matches, at any depth. Most blocks have none, and their sets then need not be sorted.
func (b *Block) has(match func(*Attribute) bool) bool {
	for _, attribute := range b.Attributes {
		if match(attribute) || (attribute.Nested != nil && attribute.Nested.Block.has(match)) {
			return true
		}
	}
	for _, nested := range b.Blocks {
		if nested.Block.has(match) {
			return true
		}
	}
	return false
}
