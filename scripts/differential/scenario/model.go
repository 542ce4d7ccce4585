package scenario

import "fmt"

// module is a list of blocks, each of which can refer only to those before it.
type module struct {
	blocks []*block
	// refactorings are moved, removed and import blocks, as text.
	refactorings []string
	// settings give the root module's variables.
	settings uint64
}

type kind int

const (
	managed kind = iota
	data
	call
	local
	output
	check
)

func (k kind) repeats() bool { return k <= call }

type repetition int

const (
	single repetition = iota
	counted
	keyed
	enabled
)

func (r repetition) firstKey() string {
	return map[repetition]string{counted: "[0]", keyed: `["a"]`}[r]
}

// block holds seeds in place of expressions. They are drawn when the block is written, from what is
// then in scope, so no edit can leave a reference dangling.
type block struct {
	// id survives a change of name.
	id     uint64
	name   string
	kind   kind
	ty     *resourceType
	child  *module
	repeat repetition
	seeds  [aspects]uint64
	// wasSecret is true once the block has been written with an argument that may be sensitive.
	wasSecret bool
	// refactored is true once a moved or import block names it.
	refactored bool
	// ignoresNothing keeps ignore_changes out of the block.
	ignoresNothing bool
}

// An aspect is a part of a block that can be edited alone.
const (
	firstArgument = iota
	secondArgument
	instances
	lifecycle
	ordering
	aspects
)

func (b *block) address() string {
	switch b.kind {
	case managed:
		return b.ty.name + "." + b.name
	case data:
		return "data." + b.ty.name + "." + b.name
	case call:
		return "module." + b.name
	default:
		return "local." + b.name
	}
}

type generator struct {
	dice
	names int
}

func (g *generator) name() string {
	g.names++
	// The letter keeps the order of names apart from that of dependencies.
	return fmt.Sprintf("%c%d", 'a'+g.IntN(26), g.names)
}

func (g *generator) module(depth int) *module {
	m := &module{settings: g.Uint64()}
	for range 2 + g.IntN(8/(depth+1)) {
		m.blocks = append(m.blocks, g.block(depth))
	}
	return m
}

func (g *generator) block(depth int) *block {
	const deepest = 2
	b := &block{id: g.Uint64(), name: g.name()}
	b.kind = pick(g.dice, managed, managed, managed, managed, managed, managed, managed, data, data, call, call, local, local, output, output, output, check)
	if b.kind == call && depth == deepest {
		b.kind = managed
	}
	switch b.kind {
	case managed:
		b.ty = pick(g.dice, managedTypes...)
	case data:
		b.ty = pick(g.dice, dataTypes...)
	case call:
		b.child = g.module(depth + 1)
	default:
	}
	if b.kind.repeats() {
		b.repeat = g.repetition()
	}
	for aspect := range b.seeds {
		b.seeds[aspect] = g.Uint64()
	}
	return b
}

func (g *generator) repetition() repetition {
	return pick(g.dice, single, single, single, single, counted, counted, keyed, keyed, enabled)
}
