package config

import (
	"maps"
	"math"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planlens/planlens/engine/internal/base/diag"
)

// Body is the body of a block in native or JSON syntax, together with its overrides from override files.
type Body struct {
	// Range is the block's header, where a missing argument is reported.
	Range  hcl.Range
	layers []layer
}

// layer is the body of the base block or of one override. taken has the names that split has already consumed.
type layer struct {
	syntax hcl.Body
	header hcl.Range
	taken  Spec
}

// Spec says what a body may hold.
type Spec struct {
	Required []string
	Optional []string
	// Blocks maps each block type to its number of labels.
	Blocks map[string]int
	// reserved are those of the names above that are known only so that they can be refused.
	reserved []string
}

// OptionalLabel is the number of labels of a block that has one or none. It holds only in the native syntax.
const OptionalLabel = -1

// Content is a body's arguments and blocks.
type Content struct {
	Arguments hcl.Attributes
	Blocks    []*Block
}

// Block is a nested block.
type Block struct {
	Type        string
	Labels      []string
	Body        Body
	TypeRange   hcl.Range
	LabelRanges []hcl.Range
}

func bodyOf(syntax hcl.Body, header hcl.Range) Body {
	return Body{Range: header, layers: []layer{{syntax: syntax, header: header}}}
}

func blockOf(block *hcl.Block) *Block {
	return &Block{block.Type, block.Labels, bodyOf(block.Body, block.DefRange), block.TypeRange, block.LabelRanges}
}

// Extents returns the source range of each layer. The JSON parser does not say where a body ends, so for JSON it is the whole file.
func (b Body) Extents() []hcl.Range {
	extents := make([]hcl.Range, len(b.layers))
	for i, layer := range b.layers {
		if native, ok := layer.syntax.(*hclsyntax.Body); ok {
			extents[i] = native.SrcRange
		} else {
			extents[i] = hcl.Range{Filename: layer.syntax.MissingItemRange().Filename, End: hcl.Pos{Byte: math.MaxInt}}
		}
	}
	return extents
}

// under returns b overridden by another body, whose arguments win and whose blocks replace all of b's of the same type.
func (b Body) under(over Body) Body {
	b.layers = slices.Concat(b.layers, over.layers)
	return b
}

func (s Spec) hasArgument(name string) bool {
	return slices.Contains(s.Required, name) || slices.Contains(s.Optional, name)
}

func (s Spec) hasBlock(name string) bool {
	_, ok := s.Blocks[name]
	return ok
}

// Decode reads a body that may hold only what the spec names.
func (b Body) Decode(spec Spec) (Content, hcl.Diagnostics) {
	all, diags := b.read(spec)
	content, moreDiags := b.pick(all, spec)
	return content, slices.Concat(diags, moreDiags, rejectOthers(all, spec))
}

// split reads what the spec names, and leaves the rest for a later schema.
func (b Body) split(spec Spec) (Content, Body, hcl.Diagnostics) {
	all, diags := b.read(spec)
	content, moreDiags := b.pick(all, spec)
	for _, name := range spec.Required {
		// pick leaves a misspelt required argument to the error about the unknown name, but split reports no unknown names.
		if content.Arguments[name] == nil && isMiswritten(name, all, spec) {
			diags = append(diags, b.lacks(name)...)
		}
	}
	rest := Body{Range: b.Range}
	for _, layer := range b.layers {
		layer.taken = spec
		rest.layers = append(rest.layers, layer)
	}
	rest, escapeDiags := unescape(rest, content.OfType("_"))
	return content, rest, slices.Concat(diags, moreDiags, escapeDiags)
}

// Items returns all that a body holds, with no check. In the JSON syntax, all of it is arguments.
func (b Body) Items() Content {
	all, _ := b.read(Spec{})
	return all
}

// Arguments reads a body that holds arguments of any name, and no blocks.
func (b Body) Arguments() (hcl.Attributes, hcl.Diagnostics) {
	all, diags := b.read(Spec{})
	for _, block := range all.Blocks {
		diags = append(diags, blockForArgument(block)...)
	}
	return all.Arguments, diags
}

func (b Body) pick(all Content, spec Spec) (Content, hcl.Diagnostics) {
	var diags hcl.Diagnostics
	content := Content{Arguments: maps.Clone(all.Arguments)}
	maps.DeleteFunc(content.Arguments, func(name string, _ *hcl.Attribute) bool { return !spec.hasArgument(name) })
	for _, block := range all.Blocks {
		labels, ok := spec.Blocks[block.Type]
		if ok && (labels == len(block.Labels) || (labels == OptionalLabel && len(block.Labels) <= 1)) {
			content.Blocks = append(content.Blocks, block)
		} else if ok {
			diags = append(diags, wrongLabels(block, max(labels, -labels))...)
		}
	}
	for _, name := range spec.Required {
		if content.Arguments[name] == nil && !isMiswritten(name, all, spec) {
			diags = append(diags, b.lacks(name)...)
		}
	}
	return content, diags
}

func (b Body) lacks(name string) hcl.Diagnostics {
	return diag.Error(b.Range, "Missing required argument", "This block needs the argument %q.", name)
}

// read merges the layers. JSON needs the spec to tell which of its members are blocks.
func (b Body) read(spec Spec) (Content, hcl.Diagnostics) {
	merged := Content{Arguments: hcl.Attributes{}}
	var diags hcl.Diagnostics
	for i, layer := range b.layers {
		content, moreDiags := layer.read(spec)
		diags = append(diags, moreDiags...)
		if i > 0 && spec.hasBlock("_") {
			// Only the spec of a block's meta-arguments has the escaping block.
			overrideMetaArguments(merged, content)
		}
		maps.Copy(merged.Arguments, content.Arguments)
		merged.Blocks = overrideBlocks(merged.Blocks, content.Blocks)
	}
	return merged, diags
}

func overrideBlocks(base, over []*Block) []*Block {
	for _, block := range over {
		base = slices.DeleteFunc(base, func(old *Block) bool { return old.generates() == block.generates() })
	}
	return append(base, over...)
}

// generates returns the block's type or, for a dynamic block, the type that it generates.
func (b *Block) generates() string {
	if b.Type == "dynamic" && len(b.Labels) > 0 {
		return b.Labels[0]
	}
	return b.Type
}

func (l layer) read(spec Spec) (Content, hcl.Diagnostics) {
	arguments, blocks, diags := itemsOf(l.syntax, spec, l.taken)
	content := Content{Arguments: arguments}
	maps.DeleteFunc(arguments, func(name string, _ *hcl.Attribute) bool { return l.taken.hasArgument(name) })
	for _, block := range blocks {
		if !l.taken.hasBlock(block.Type) {
			content.Blocks = append(content.Blocks, blockOf(block))
		}
	}
	return content, diags
}

func itemsOf(syntax hcl.Body, specs ...Spec) (hcl.Attributes, hcl.Blocks, hcl.Diagnostics) {
	native, ok := syntax.(*hclsyntax.Body)
	if !ok {
		content, diags := syntax.Content(jsonSchema(syntax, specs))
		return content.Attributes, content.Blocks, diags
	}
	arguments := make(hcl.Attributes, len(native.Attributes))
	for name, attribute := range native.Attributes {
		arguments[name] = attribute.AsHCLAttribute()
	}
	blocks := make(hcl.Blocks, len(native.Blocks))
	for i, block := range native.Blocks {
		blocks[i] = block.AsHCLBlock()
	}
	return arguments, blocks, nil
}

// jsonSchema returns a schema in which each member of a JSON object is an argument, unless a spec says it is a block.
func jsonSchema(syntax hcl.Body, specs []Spec) *hcl.BodySchema {
	schema := &hcl.BodySchema{}
	isBlock := map[string]bool{}
	for _, spec := range specs {
		for name, labels := range spec.Blocks {
			if !spec.hasArgument(name) {
				isBlock[name] = true
				schema.Blocks = append(schema.Blocks, hcl.BlockHeaderSchema{Type: name, LabelNames: slices.Repeat([]string{"name"}, labels)})
			}
		}
	}
	// What is wrong with the members is reported when they are read with this schema.
	members, _ := syntax.JustAttributes()
	for name := range members {
		if !isBlock[name] {
			schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: name})
		}
	}
	return schema
}

// Expr is the named argument's expression, or nil.
func (c Content) Expr(name string) hcl.Expression {
	if argument := c.Arguments[name]; argument != nil {
		return argument.Expr
	}
	return nil
}

// OfType lists the blocks of one type, in order.
func (c Content) OfType(name string) []*Block {
	return slices.DeleteFunc(slices.Clone(c.Blocks), func(block *Block) bool { return block.Type != name })
}
