package view

import (
	"slices"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/order"
)

// bySeverity lists the actions from the most destructive to the least.
var bySeverity = []Action{Delete, Replace, UpdateOrReplace, ForgetThenCreate, Forget, Update, Create, Invoke, Read, NoOp}

// Severity is higher for an action that is more destructive.
func (a Action) Severity() int { return len(bySeverity) - slices.Index(bySeverity, a) }

// Graph returns the dependencies between blocks. For a block that no configuration declares, they are those in the state.
func (v *View) Graph() *Graph {
	overview, graph := v.Overview(), &Graph{}
	positions := map[addrs.ConfigResource]int{}
	add := func(addr addrs.ResourceInstance, id string) {
		block := addr.Config()
		if _, ok := positions[block]; !ok {
			positions[block] = len(graph.Nodes)
			graph.Nodes = append(graph.Nodes, GraphNode{Address: Clean(block.String()), Module: Clean(block.Module.String())})
		}
		node := &graph.Nodes[positions[block]]
		node.Rows = append(node.Rows, id)
	}
	for _, row := range overview.Rows {
		add(v.subjects[row.ID].addr(), row.ID)
	}
	for _, source := range overview.Data {
		add(v.subjects[source.ID].addr(), source.ID)
	}
	for block, needs := range v.dependencies() {
		from, ok := positions[block]
		for _, needed := range needs {
			if to, found := positions[needed]; ok && found && to != from {
				graph.Nodes[from].Needs = append(graph.Nodes[from].Needs, to)
			}
		}
	}
	graph.dropImpliedEdges()
	return graph
}

func (s subject) addr() addrs.ResourceInstance {
	switch {
	case s.change != nil:
		return s.change.Addr
	case s.data != nil:
		return s.data.Addr
	}
	return s.object.Addr
}

func (v *View) dependencies() map[addrs.ConfigResource][]addrs.ConfigResource {
	needs := map[addrs.ConfigResource][]addrs.ConfigResource{}
	for _, object := range v.storedState().Objects() {
		needs[object.Addr.Config()] = object.Dependencies
	}
	if v.plan.Foreign != nil {
		v.addForeignDependencies(needs)
		return needs
	}
	if v.plan.Evaluation == nil {
		return needs
	}
	for _, block := range v.plan.Evaluation.Graph.Resources() {
		needs[block.Addr] = nil
		for _, source := range block.Sources() {
			needs[block.Addr] = append(needs[block.Addr], source.Addr)
		}
	}
	return needs
}

// dropImpliedEdges keeps only direct dependencies. A state lists the indirect ones too.
func (g *Graph) dropImpliedEdges() {
	direct := make([][]int, len(g.Nodes))
	impliedFor := make([]int, len(g.Nodes))
	for i, node := range g.Nodes {
		// The dependency with the most dependencies of its own is the nearest, and implies most of the others, so it goes first.
		needs := order.Sorted(slices.Values(node.Needs), func(a, b int) int { return len(g.Nodes[b].Needs) - len(g.Nodes[a].Needs) })
		for _, needed := range needs {
			if impliedFor[needed] == i+1 {
				continue
			}
			direct[i], impliedFor[needed] = append(direct[i], needed), i+1
			for _, further := range g.Nodes[needed].Needs {
				impliedFor[further] = i + 1
			}
		}
	}
	for i := range g.Nodes {
		g.Nodes[i].Needs = slices.Sorted(slices.Values(direct[i]))
	}
}
