package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// HasOpenTypes reports whether some values come from resources whose types are not known.
func (g *Graph) HasOpenTypes() bool {
	return slices.ContainsFunc(g.nodes, (*Node).hasOpenType)
}

func (n *Node) hasOpenType() bool {
	return n.resource != nil && n.resource.Type != nil && n.resource.Type.Open
}

// markLoose sets isLoose on each node. The nodes must be in dependency order.
func markLoose(nodes []*Node) {
	for _, node := range nodes {
		node.isLoose = node.hasOpenType() || slices.ContainsFunc(node.deps, func(dep *Node) bool { return dep.isLoose })
	}
}

// IsOutputLoose reports whether a root output may be made from an object of an open type.
func (r *Result) IsOutputLoose(name string) bool {
	return r.Root.declared(symbol{outputSymbol, name}).isLoose
}

func (f *frame) isLoose(expr hcl.Expression) bool {
	return slices.ContainsFunc(f.refs, func(ref reference) bool {
		return ref.target != nil && ref.target.isLoose && ref.expr.Range() == expr.Range()
	})
}
