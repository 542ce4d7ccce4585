// Package format is the content of a pack and its encoding: a provider's schemas, and what a probe
// learned of each argument. It holds facts, and knows nothing of how a plan uses them.
package format

import (
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/schema"
)

// Type is a resource type, a data source or a provider block.
type Type struct {
	Version int64
	// Strict is set if the provider distinguishes null from "", 0, false and an empty collection, as those written with the plugin framework do.
	Strict bool
	Root   *Block
}

// Block is the body of a block or an object. It must not change once a method has been called.
type Block struct {
	Fields map[string]*Field

	once   sync.Once
	names  []string
	schema *schema.Block

	validatedOnce sync.Once
	validated     []string
}

// Kind says how a field that holds objects is written in a configuration.
type Kind string

const (
	// KindValue is an attribute whose parts are not described.
	KindValue Kind = ""
	// KindBlock is a nested block type.
	KindBlock Kind = "block"
	// KindNested is a nested attribute of protocol 6.
	KindNested Kind = "nested"
	// KindObjects is an argument whose type is a list or set of objects.
	KindObjects Kind = "objects"
)

// Field is an attribute or a nested block type.
type Field struct {
	Kind Kind `json:"kind,omitempty"`
	// Type is set for KindValue, and Block for the others.
	Type     cty.Type       `json:"-"`
	Block    *Block         `json:"-"`
	Nesting  schema.Nesting `json:"nesting,omitempty"`
	MinItems int            `json:"min,omitempty"`
	MaxItems int            `json:"max,omitempty"`

	Required  bool `json:"required,omitempty"`
	Optional  bool `json:"optional,omitempty"`
	Computed  bool `json:"computed,omitempty"`
	Sensitive bool `json:"sensitive,omitempty"`
	WriteOnly bool `json:"write_only,omitempty"`

	Validator *Validator `json:"valid,omitempty"`

	Behaviour
}

// Behaviour is what a probe learned about a field. The zero value means that nothing was learned.
type Behaviour struct {
	// Default is what a create plans when the field is left out.
	Default json.RawMessage `json:"default,omitempty"`
	// Setting names the argument of the provider block that supplies the default instead, such as region.
	Setting string `json:"setting,omitempty"`
	// Template makes the value that a create plans from other top-level strings. Literal text and the names of those strings alternate in it.
	Template []string `json:"template,omitempty"`
	// Filled is set if it is computed when left out, though the schema does not say so.
	Filled bool `json:"filled,omitempty"`
	// Implied lists the stored values that are equivalent to leaving the field out.
	Implied []string `json:"implied,omitempty"`
	// Assumed lists the written values that are equivalent to having none stored.
	Assumed []string `json:"assumed,omitempty"`
	// Hollow is set for a block that the provider keeps when it is removed, with all its arguments unset.
	Hollow bool `json:"hollow,omitempty"`
	// Vacant is set for a block whose removal is ignored only while it holds no value.
	Vacant bool `json:"vacant,omitempty"`

	// Effects has what the probe saw. For a block, Set and Unset are of an empty one, and Raise and Lower of one that holds values.
	Effects Effects `json:"effects,omitempty"`
	// Proven is set if the probe found out why the provider ignores a change, so that it was not for want of a meaningful value.
	Proven bool `json:"proven,omitempty"`
	// Cases holds the effects of particular changes, where they are not those of their transition.
	Cases map[Case]Effect `json:"cases,omitempty"`
	// Pairs holds the effect of changing from one of the field's allowed values to another, if that varies. "" stands for leaving it out.
	Pairs map[string]map[string]Effect `json:"pairs,omitempty"`
	Gates []Gate                       `json:"gates,omitempty"`
	// Conditional is set if the provider's code can force a replacement for this field under a condition, which a probe may not have met. For a field that
	// holds objects, it is about adding and removing them.
	Conditional bool `json:"conditional,omitempty"`

	// Equivalences names the field's diff suppressions, and Stored the form that the state keeps. Package equivalence defines both.
	Equivalences []string `json:"spellings,omitempty"`
	Stored       string   `json:"stored,omitempty"`

	// Volatile is set if any update makes the field unknown.
	Volatile bool `json:"volatile,omitempty"`
	// Unsettles lists the top-level attributes that a change of this top-level field makes unknown.
	Unsettles []string `json:"unsettles,omitempty"`
	// UnsettlesUnder lists more of them, by the top-level bool that must be true.
	UnsettlesUnder map[string][]string `json:"unsettles_under,omitempty"`
}

// Gate says that the effects of a field depend on another one.
type Gate struct {
	// Path names the other field, from the root.
	Path []string `json:"path"`
	// When maps each value of the other field, or AnyValue or AnyChange, to the effects that then apply.
	When map[string]Effects `json:"when"`
}

// The conditions of a gate that are not values.
const (
	AnyValue  = "*"
	AnyChange = "~"
)

// ValueType is the type of the field's values.
func (f *Field) ValueType() cty.Type {
	if f.Block == nil {
		return f.Type
	}
	if f.Kind == KindBlock {
		return f.nested().BlocksType()
	}
	return (&schema.Attribute{Nested: f.nested()}).ValueType()
}

// IsArgument reports whether a configuration can set the field.
func (f *Field) IsArgument() bool { return f.Kind == KindBlock || f.Required || f.Optional }

// IsComputed reports whether the provider chooses a value when the configuration gives none.
func (f *Field) IsComputed() bool { return f.Computed || f.Filled }

// IsSingle reports whether the field holds one object rather than a collection of them.
func (f *Field) IsSingle() bool { return f.Block != nil && f.nested().IsSingle() }

// Collect gathers objects into a value of the field. Only a map uses the labels.
func (f *Field) Collect(objects []cty.Value, labels []string) cty.Value {
	return f.nested().Collect(objects, labels)
}

func (f *Field) nested() *schema.Nested {
	nested := &schema.Nested{Block: f.Block.Schema(), Nesting: f.Nesting, MinItems: f.MinItems, MaxItems: f.MaxItems}
	if f.Kind == KindBlock && f.Nesting == schema.NestingSet && nested.Block.HasDynamicTypes() {
		// An argument that the pack lacks can give the objects different types, which a set cannot hold.
		nested.Nesting = schema.NestingList
	}
	return nested
}

// Names lists the fields, sorted.
func (b *Block) Names() []string {
	b.once.Do(b.derive)
	return b.names
}

// Schema describes the block to the rest of the engine.
func (b *Block) Schema() *schema.Block {
	b.once.Do(b.derive)
	return b.schema
}

func (b *Block) derive() {
	b.names = slices.Sorted(maps.Keys(b.Fields))
	b.schema = &schema.Block{Attributes: map[string]*schema.Attribute{}, Blocks: map[string]*schema.Nested{}}
	for name, field := range b.Fields {
		if field.Kind == KindBlock {
			b.schema.Blocks[name] = field.nested()
			continue
		}
		attribute := &schema.Attribute{
			Required: field.Required, Optional: field.Optional, Computed: field.Computed,
			Sensitive: field.Sensitive, WriteOnly: field.WriteOnly,
		}
		if field.Validator != nil {
			attribute.Choices = field.Validator.Choices
		}
		if field.Kind == KindNested {
			attribute.Nested = field.nested()
		} else {
			attribute.Type = field.ValueType()
		}
		b.schema.Attributes[name] = attribute
	}
}

// FromSchema describes a block of which nothing has been learned.
func FromSchema(described *schema.Block) *Block {
	block := &Block{Fields: map[string]*Field{}}
	for name, nested := range described.Blocks {
		block.Fields[name] = &Field{
			Kind: KindBlock, Block: FromSchema(nested.Block),
			Nesting: nested.Nesting, MinItems: nested.MinItems, MaxItems: nested.MaxItems,
		}
	}
	for name, attribute := range described.Attributes {
		field := &Field{Type: attribute.Type}
		if nested := attribute.Nested; nested != nil {
			field = &Field{Kind: KindNested, Block: FromSchema(nested.Block), Nesting: nested.Nesting}
		} else if attribute.Required || attribute.Optional {
			field = argumentOf(attribute.Type)
		}
		field.Required, field.Optional, field.Computed = attribute.Required, attribute.Optional, attribute.Computed
		field.Sensitive, field.WriteOnly = attribute.Sensitive, attribute.WriteOnly
		block.Fields[name] = field
	}
	return block
}

// argumentOf returns the field for an argument of a type. A list or set of objects gets a Block, since its attributes behave like those of nested blocks.
func argumentOf(ty cty.Type) *Field {
	if (!ty.IsListType() && !ty.IsSetType()) || !ty.ElementType().IsObjectType() || ty.HasDynamicTypes() {
		return &Field{Type: ty, Optional: true}
	}
	field := &Field{Kind: KindObjects, Nesting: schema.NestingList, Optional: true, Block: &Block{Fields: map[string]*Field{}}}
	if ty.IsSetType() {
		field.Nesting = schema.NestingSet
	}
	for name, inner := range ty.ElementType().AttributeTypes() {
		field.Block.Fields[name] = argumentOf(inner)
	}
	return field
}
