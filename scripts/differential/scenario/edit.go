package scenario

import (
	"fmt"
	"slices"
)

// edit makes one change somewhere in the tree.
func (g *generator) edit(root *module) {
	m, depth := root, 0
	for calls := m.calls(); len(calls) > 0 && g.oneIn(2); calls = m.calls() {
		m, depth = pick(g.dice, calls...).child, depth+1
	}
	if len(m.blocks) == 0 || g.oneIn(8) {
		g.add(m, depth)
		return
	}
	b := pick(g.dice, m.blocks...)
	switch choice := g.IntN(16); {
	case choice < 2:
		root.settings = g.Uint64()
	case choice < 8 || b.refactored:
		b.seeds[pick(g.dice, firstArgument, firstArgument, firstArgument, secondArgument, secondArgument, instances, lifecycle, ordering)] = g.Uint64()
	case choice < 10:
		g.remove(m, b)
	case choice < 12:
		g.rename(m, b)
	case choice < 14:
		g.repeatOtherwise(m, b)
	default:
		g.moveIntoModule(m, b)
	}
}

func (m *module) calls() []*block {
	return slices.DeleteFunc(slices.Clone(m.blocks), func(b *block) bool { return b.kind != call })
}

func (m *module) drop(b *block) {
	m.blocks = slices.DeleteFunc(m.blocks, func(other *block) bool { return other == b })
}

func (m *module) moved(b *block, from, to string) {
	b.refactored = true
	m.refactorings = append(m.refactorings, fmt.Sprintf("moved {\nfrom = %s\nto = %s\n}", from, to))
}

func (b *block) isStored() bool { return b.kind == managed || b.kind == call }

func (g *generator) add(m *module, depth int) {
	b := g.block(depth)
	m.blocks = slices.Insert(m.blocks, g.IntN(len(m.blocks)+1), b)
	if depth == 0 && b.kind == managed && b.ty.importID != "" {
		b.repeat, b.refactored = single, true
		// Ignoring a change would leave the imported object's nulls for others to read.
		b.ignoresNothing = true
		m.refactorings = append(m.refactorings, fmt.Sprintf("import {\nto = %s\nid = %q\n}", b.address(), b.ty.importID))
	}
}

func (g *generator) remove(m *module, b *block) {
	m.drop(b)
	if b.isStored() && g.oneIn(2) {
		m.refactorings = append(m.refactorings, fmt.Sprintf("removed {\nfrom = %s\nlifecycle {\ndestroy = %t\n}\n}", b.address(), g.oneIn(3)))
	}
}

func (g *generator) rename(m *module, b *block) {
	from := b.address()
	b.name = g.name()
	if b.isStored() && !g.oneIn(4) {
		m.moved(b, from, b.address())
	}
}

func (g *generator) repeatOtherwise(m *module, b *block) {
	if !b.kind.repeats() {
		return
	}
	from := b.address() + b.repeat.firstKey()
	b.repeat = g.repetition()
	if to := b.address() + b.repeat.firstKey(); b.isStored() && from != to && g.oneIn(2) {
		m.moved(b, from, to)
	}
}

func (g *generator) moveIntoModule(m *module, b *block) {
	calls := slices.DeleteFunc(m.calls(), func(c *block) bool { return c.refactored })
	if b.kind != managed || len(calls) == 0 {
		return
	}
	into := pick(g.dice, calls...)
	m.drop(b)
	into.child.blocks, into.refactored = append(into.child.blocks, b), true
	m.moved(b, b.address(), into.address()+into.repeat.firstKey()+"."+b.address())
}
