// Package schema describes the arguments and attributes of a resource, data source or provider
// block, and holds the pure functions over values that need such a description.
package schema

import (
	"maps"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
)

// Block describes a block's body. It must not change once a method has been called.
type Block struct {
	Attributes map[string]*Attribute
	Blocks     map[string]*Nested

	typeOnce  sync.Once
	ty        cty.Type
	isDynamic bool

	emptyOnce    sync.Once
	empty        cty.Value
	emptyMembers map[string]cty.Value
}

// Attribute describes an argument, a computed attribute, or one that can be either.
type Attribute struct {
	// Type is unset when Nested describes the value, attribute by attribute (protocol 6).
	Type   cty.Type
	Nested *Nested

	Required  bool
	Optional  bool
	Computed  bool
	Sensitive bool
	WriteOnly bool
	// Deprecated is known only of plugins and built-in providers.
	Deprecated bool
	// Choices are the valid values of the argument or of its elements, as text. They are known only of packs.
	Choices []string
}

// Nesting says how the objects of a nested block or attribute are collected.
type Nesting string

// The nestings, spelt as in `providers schema -json`.
const (
	// NestingSingle is one object, or null.
	NestingSingle Nesting = "single"
	// NestingGroup is one object, which is empty rather than null when it is not written.
	NestingGroup Nesting = "group"
	NestingList  Nesting = "list"
	NestingSet   Nesting = "set"
	NestingMap   Nesting = "map"
)

// Nested describes a nested block type, or the objects of a nested attribute.
type Nested struct {
	Block   *Block
	Nesting Nesting
	// MinItems and MaxItems bound a list or set of blocks; zero is no bound.
	MinItems int
	MaxItems int
}

// Type is the object type of the block's values.
func (b *Block) Type() cty.Type {
	b.typeOnce.Do(func() {
		types := make(map[string]cty.Type, len(b.Attributes)+len(b.Blocks))
		for name, attribute := range b.Attributes {
			types[name] = attribute.ValueType()
			b.isDynamic = b.isDynamic || types[name].HasDynamicTypes()
		}
		for name, nested := range b.Blocks {
			types[name] = nested.BlocksType()
			b.isDynamic = b.isDynamic || nested.Block.HasDynamicTypes()
		}
		b.ty = cty.Object(types)
	})
	return b.ty
}

// HasDynamicTypes reports whether any attribute, at any depth, takes values of any type.
func (b *Block) HasDynamicTypes() bool {
	b.Type()
	return b.isDynamic
}

// Empty is the value of a block in which nothing is written.
func (b *Block) Empty() cty.Value {
	b.emptyOnce.Do(func() {
		members := make(map[string]cty.Value, len(b.Attributes)+len(b.Blocks))
		for name, attribute := range b.Attributes {
			members[name] = cty.NullVal(attribute.ValueType())
		}
		for name, nested := range b.Blocks {
			members[name] = nested.Collect(nil, nil)
		}
		b.empty, b.emptyMembers = cty.ObjectVal(members), members
	})
	return b.empty
}

// EmptyMembers returns the attributes of Empty, in a map that the caller may change.
func (b *Block) EmptyMembers() map[string]cty.Value {
	b.Empty()
	return maps.Clone(b.emptyMembers)
}

// Child describes the objects in the named block or nested attribute, or is nil.
func (b *Block) Child(name string) *Nested {
	if attribute := b.Attributes[name]; attribute != nil {
		return attribute.Nested
	}
	return b.Blocks[name]
}

// ValueType is the type of the attribute's values.
func (a *Attribute) ValueType() cty.Type {
	if a.Nested != nil {
		return a.Nested.wrap(a.Nested.Block.Type())
	}
	return a.Type
}

// ConfigType is the type that a configured value is converted to. In it, each attribute of a nested
// object that is not required may be left out.
func (a *Attribute) ConfigType() cty.Type {
	if a.Nested == nil {
		return a.Type
	}
	types := map[string]cty.Type{}
	var optional []string
	for name, attribute := range a.Nested.Block.Attributes {
		types[name] = attribute.ConfigType()
		if !attribute.Required {
			optional = append(optional, name)
		}
	}
	return a.Nested.wrap(cty.ObjectWithOptionalAttrs(types, optional))
}

func (n *Nested) wrap(object cty.Type) cty.Type {
	switch n.Nesting {
	case NestingList:
		return cty.List(object)
	case NestingSet:
		return cty.Set(object)
	case NestingMap:
		return cty.Map(object)
	default:
		return object
	}
}

// IsSingle reports whether the value is one object rather than a collection of them.
func (n *Nested) IsSingle() bool { return n.Nesting == NestingSingle || n.Nesting == NestingGroup }

// isRagged reports whether the blocks may differ in type, and so form a tuple or an object.
func (n *Nested) isRagged() bool {
	return (n.Nesting == NestingList || n.Nesting == NestingMap) && n.Block.HasDynamicTypes()
}

// BlocksType is the type of what Collect makes of nested blocks.
func (n *Nested) BlocksType() cty.Type {
	if n.isRagged() {
		return cty.DynamicPseudoType
	}
	return n.wrap(n.Block.Type())
}

// Collect gathers the objects of nested blocks into one value. Only a map uses the labels.
func (n *Nested) Collect(objects []cty.Value, labels []string) cty.Value {
	switch {
	case n.Nesting == NestingMap:
		return n.collectMap(objects, labels)
	case n.isRagged():
		return cty.TupleVal(objects)
	case len(objects) == 0:
		return n.none()
	case n.Nesting == NestingList:
		return cty.ListVal(objects)
	case n.Nesting == NestingSet:
		return cty.SetVal(objects)
	default:
		return objects[0]
	}
}

func (n *Nested) none() cty.Value {
	switch n.Nesting {
	case NestingList:
		return cty.ListValEmpty(n.Block.Type())
	case NestingSet:
		return cty.SetValEmpty(n.Block.Type())
	case NestingGroup:
		return n.Block.Empty()
	default:
		return cty.NullVal(n.Block.Type())
	}
}

func (n *Nested) collectMap(objects []cty.Value, labels []string) cty.Value {
	byLabel := make(map[string]cty.Value, len(objects))
	for i, object := range objects {
		byLabel[labels[i]] = object
	}
	if n.isRagged() {
		return cty.ObjectVal(byLabel)
	}
	return values.Mapping(cty.Map(n.Block.Type()), byLabel)
}
