package config

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/base/schema"
)

// Bound is a body that has been checked against its schema. It is made once for a block and evaluated for each instance.
type Bound struct {
	Schema    *schema.Block
	Range     hcl.Range
	Arguments hcl.Attributes
	// Sorted has the arguments sorted by name.
	Sorted []*hcl.Attribute
	// Blocks are in source order.
	Blocks []*BoundBlock

	usesOnce sync.Once
	uses     []Use
}

// BoundBlock is a nested block, or a dynamic block that makes them.
type BoundBlock struct {
	Type string
	// Nested comes from the schema, or from an attribute's type if that is written as blocks.
	Nested *schema.Nested
	Body   *Bound
	// Label is the key of a block in a map of blocks, or nil.
	Label hcl.Expression
	// ForEach and Iterator are set for a dynamic block.
	ForEach  hcl.Expression
	Iterator string
}

var dynamicSpec = Spec{Required: []string{"for_each"}, Optional: []string{"iterator", "labels"}, Blocks: map[string]int{"content": 0}}

// Shape returns the names that are written in the body.
func (b Body) Shape() *schema.Shape {
	shape := &schema.Shape{Range: b.Range}
	b.addTo(shape)
	return shape
}

// addTo adds the body's names to a shape. It ignores errors, which Bind reports.
func (b Body) addTo(shape *schema.Shape) {
	if shape.Arguments == nil {
		shape.Arguments, shape.Blocks = map[string]hcl.Range{}, map[string]*schema.Shape{}
	}
	content, _ := b.read(Spec{Blocks: map[string]int{"dynamic": 1}})
	for name, argument := range content.Arguments {
		shape.Arguments[name] = argument.NameRange
	}
	for _, block := range content.Blocks {
		name := block.generates()
		if shape.Blocks[name] == nil {
			shape.Blocks[name] = &schema.Shape{Range: block.nameRange()}
		}
		nested := shape.Blocks[name]
		if block.Type != "dynamic" {
			nested.Labelled = len(block.Labels) > 0
			block.Body.addTo(nested)
			continue
		}
		dynamic, _ := block.Body.Decode(dynamicSpec)
		nested.Labelled = dynamic.Expr("labels") != nil
		for _, inner := range dynamic.Blocks {
			inner.Body.addTo(nested)
		}
	}
}

func (b *Block) nameRange() hcl.Range {
	if b.Type == "dynamic" && len(b.Labels) > 0 {
		return b.LabelRanges[0]
	}
	return b.TypeRange
}

// Bind checks a body against a schema.
func (b Body) Bind(block *schema.Block) (*Bound, hcl.Diagnostics) {
	spec := specOf(block)
	content, diags := b.Decode(spec)
	bound := &Bound{Schema: block, Range: b.Range, Arguments: content.Arguments}
	bound.Sorted = order.Sorted(maps.Values(content.Arguments), func(a, b *hcl.Attribute) int { return strings.Compare(a.Name, b.Name) })
	for _, written := range content.Blocks {
		name := written.generates()
		nested := NestedBlock(block, name)
		switch {
		case nested == nil:
			diags = append(diags, unsupportedBlock(name, written.nameRange(), spec)...)
		case content.Arguments[name] != nil:
			diags = append(diags, diag.Error(written.nameRange(), "Argument is also written as a block", "Write %q in one of the two ways.", name)...)
		default:
			inner, moreDiags := bindBlock(written, nested)
			if diags = append(diags, moreDiags...); inner != nil {
				bound.Blocks = append(bound.Blocks, inner)
			}
		}
	}
	return bound, diags
}

func specOf(block *schema.Block) Spec {
	spec := Spec{Blocks: map[string]int{"dynamic": 1}}
	for name, attribute := range block.Attributes {
		if attribute.Required {
			spec.Required = append(spec.Required, name)
		} else {
			spec.Optional = append(spec.Optional, name)
		}
		if mayBeBlocks(attribute) {
			spec.Blocks[name] = 0
		}
	}
	for name, nested := range block.Blocks {
		spec.Blocks[name] = 0
		if nested.Nesting == schema.NestingMap {
			spec.Blocks[name] = 1
		}
	}
	return spec
}

// mayBeBlocks reports whether an attribute is a list or set of objects, which may be written as blocks.
func mayBeBlocks(attribute *schema.Attribute) bool {
	ty := attribute.Type
	return attribute.Nested == nil && (ty.IsListType() || ty.IsSetType()) && ty.ElementType().IsObjectType()
}

// NestedBlock returns the schema of the nested block type with the given name, or nil. That includes an
// attribute that may be written as blocks.
func NestedBlock(block *schema.Block, name string) *schema.Nested {
	attribute := block.Attributes[name]
	if attribute == nil || !mayBeBlocks(attribute) {
		return block.Blocks[name]
	}
	nested := &schema.Nested{Nesting: schema.NestingList, Block: &schema.Block{Attributes: map[string]*schema.Attribute{}}}
	if attribute.Type.IsSetType() {
		nested.Nesting = schema.NestingSet
	}
	for name, ty := range attribute.Type.ElementType().AttributeTypes() {
		nested.Block.Attributes[name] = &schema.Attribute{Type: ty, Optional: true}
	}
	return nested
}

func bindBlock(written *Block, nested *schema.Nested) (*BoundBlock, hcl.Diagnostics) {
	block := &BoundBlock{Type: written.generates(), Nested: nested}
	var d decoder
	body := written.Body
	if written.Type == "dynamic" {
		if body = d.dynamic(written, block); d.diags.HasErrors() {
			return nil, d.diags
		}
	} else if len(written.Labels) > 0 {
		block.Label = hcl.StaticExpr(cty.StringVal(written.Labels[0]), written.LabelRanges[0])
	}
	bound, diags := body.Bind(nested.Block)
	if block.Body = bound; block.ForEach != nil && isWrittenEmpty(block.ForEach) {
		// The block can never yield anything, so OpenTofu does not look at its content.
		return block, nil
	}
	return block, diags
}

// dynamic decodes a dynamic block's for_each, iterator and labels, and returns the body of its content block.
func (d *decoder) dynamic(written *Block, block *BoundBlock) Body {
	content := d.decode(written.Body, dynamicSpec)
	block.ForEach, block.Iterator = content.Expr("for_each"), block.Type
	if iterator := content.Expr("iterator"); iterator != nil {
		if block.Iterator = hcl.ExprAsKeyword(iterator); block.Iterator == "" {
			d.fail(iterator.Range(), "Invalid dynamic iterator name", "An iterator is a single name, with no quotes.")
		}
	}
	if labels := d.list(content.Expr("labels")); len(labels) == 1 {
		block.Label = labels[0]
	}
	if (block.Label != nil) != (block.Nested.Nesting == schema.NestingMap) {
		d.fail(written.Body.Range, "Wrong number of block labels", "\"labels\" must have as many items as a %s block has labels.", block.Type)
	}
	if len(content.Blocks) != 1 {
		d.fail(written.Body.Range, "Invalid dynamic block", "A dynamic block needs exactly one content block.")
		return Body{}
	}
	return content.Blocks[0].Body
}

// Place finds where the value at a path is written, or the nearest block around that.
func (b *Bound) Place(path cty.Path) hcl.Range {
	if len(path) == 0 {
		return b.Range
	}
	key, _ := addrs.PathKey(path[0])
	name, _ := key.(addrs.StringKey)
	if argument := b.Arguments[string(name)]; argument != nil {
		return argument.Expr.Range()
	}
	blocks := slices.DeleteFunc(slices.Clone(b.Blocks), func(block *BoundBlock) bool { return block.Type != string(name) })
	switch {
	case len(blocks) == 0:
		return b.Range
	case blocks[0].Nested.IsSingle() || len(path) == 1:
		return blocks[0].Body.Place(path[1:])
	}
	key, _ = addrs.PathKey(path[1])
	index, _ := key.(addrs.IntKey)
	return blocks[max(0, min(int(index), len(blocks)-1))].Body.Place(path[2:])
}
