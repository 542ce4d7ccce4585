package validators

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/schema"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
)

// node is one argument or block of a resource type, at one place in its tree.
type node struct {
	name     string
	field    *format.Field
	parent   *node
	children []*node
	depth    int
	// key is the node's name in the plugin SDK's messages, such as "rule.0.port".
	key string
	// word is a string of small letters that no other node is given.
	word string
	// accepted is the last value that the provider accepted.
	accepted cty.Value

	// rivals must be unset, and partners set, for the provider to look at the node's value.
	rivals, partners []*node
}

// plant builds the tree of a copy of the block. Equal blocks of a decoded type are shared, but their validators may differ.
func (l *learner) plant(block *format.Block) {
	l.root = &node{field: &format.Field{Kind: format.KindBlock, Nesting: schema.NestingSingle, Block: block}}
	l.byKey = map[string]*node{}
	l.sprout(l.root)
	for queue := slices.Clone(l.root.children); len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; n.isBlock() && n.depth < maxDepth && n.field.Nesting != schema.NestingMap {
			l.sprout(n)
			queue = append(queue, n.children...)
		}
	}
}

func (l *learner) sprout(n *node) {
	original, fields := n.field.Block, map[string]*format.Field{}
	for _, name := range original.Names() {
		field := *original.Fields[name]
		field.Validator, fields[name] = nil, &field
		// The plugin SDK calls these optional, though it validates them in another way.
		if !field.IsArgument() || (n == l.root && !field.Required && (name == "id" || name == "timeouts")) {
			continue
		}
		child := &node{name: name, field: &field, parent: n, depth: n.depth + 1, key: n.prefix() + name, word: wordFor(len(l.nodes))}
		n.children, l.nodes, l.byKey[child.key] = append(n.children, child), append(l.nodes, child), child
	}
	n.field.Block = &format.Block{Fields: fields}
}

func wordFor(number int) string {
	return "probe" + string([]rune{rune('a' + number/676), rune('a' + number/26%26), rune('a' + number%26)})
}

// prefix is how the keys of the node's children start.
func (n *node) prefix() string {
	switch {
	case n.parent == nil:
		return ""
	case n.field.IsSingle():
		return n.key + "."
	}
	return n.key + ".0."
}

func (n *node) isBlock() bool { return n.field.Block != nil }

func (n *node) isRequired() bool { return n.field.Required || n.field.MinItems > 0 }

func (n *node) isWithin(outer *node) bool {
	return n == outer || (n.parent != nil && n.parent.isWithin(outer))
}

// pathFrom returns the path to the node from a block, as format.Relation has it.
func (n *node) pathFrom(block *node) string {
	if !n.parent.isWithin(block) {
		return "../" + n.pathFrom(block.parent)
	}
	var names []string
	for ; n != block; n = n.parent {
		names = append(names, n.name)
	}
	slices.Reverse(names)
	return strings.Join(names, "/")
}

func (n *node) validator() *format.Validator {
	if n.field.Validator == nil {
		n.field.Validator = &format.Validator{}
	}
	return n.field.Validator
}

// object builds the configuration of the node's block. An argument that is required, or is set to cty.NilVal, gets any value.
func (n *node) object(set map[*node]cty.Value) cty.Value {
	attributes := n.field.Block.Schema().EmptyMembers()
	for _, child := range n.children {
		switch value, isSet := set[child]; {
		case !isSet && !child.isRequired():
		case child.isBlock():
			attributes[child.name] = child.field.Collect([]cty.Value{child.object(set)}, []string{"key"})
		case value != cty.NilVal:
			attributes[child.name] = value
		default:
			attributes[child.name] = child.anyValue()
		}
	}
	return cty.ObjectVal(attributes)
}

func (n *node) anyValue() cty.Value {
	if n.accepted != cty.NilVal {
		return n.accepted
	}
	return filled(n.field.Type, cty.StringVal(n.word), cty.NumberIntVal(1), cty.True)
}

// filled makes a value of a type from a string, a number and a bool. Each collection in it has one element.
func filled(ty cty.Type, scalars ...cty.Value) cty.Value {
	switch {
	case ty.IsMapType():
		return cty.MapVal(map[string]cty.Value{"key": filled(ty.ElementType(), scalars...)})
	case ty.IsCollectionType():
		return values.Sequence(ty, []cty.Value{filled(ty.ElementType(), scalars...)})
	case ty.IsObjectType():
		attributes := map[string]cty.Value{}
		for name, inner := range ty.AttributeTypes() {
			attributes[name] = filled(inner, scalars...)
		}
		return cty.ObjectVal(attributes)
	}
	for _, scalar := range scalars {
		if ty == cty.DynamicPseudoType || ty.Equals(scalar.Type()) {
			return scalar
		}
	}
	return cty.NullVal(ty)
}

// several makes a value of a list or set of strings or numbers, with that many elements.
func (n *node) several(count int) cty.Value {
	elements := make([]cty.Value, count)
	for i := range elements {
		elements[i] = filled(n.field.Type.ElementType(), cty.StringVal(n.word+strconv.Itoa(i)), cty.NumberIntVal(int64(i+1)))
	}
	return values.Sequence(n.field.Type, elements)
}
