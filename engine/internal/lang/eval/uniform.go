package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/lang/config"
)

// markUniform sets isUniform on each node. The nodes must be in dependency order.
func markUniform(nodes []*Node) {
	for _, node := range nodes {
		isValue := node.symbol.kind == variableSymbol || node.symbol.kind == localSymbol
		node.isUniform = !isRepeated(node.module) || (isValue && !slices.ContainsFunc(node.refs, reference.varies))
	}
}

// isRepeated reports whether a module may have several instances.
func isRepeated(module *config.Tree) bool {
	for ; module != nil && module.Call != nil; module = module.Parent {
		if module.Call.Count != nil || module.Call.ForEach != nil {
			return true
		}
	}
	return false
}

func (r reference) varies() bool {
	if r.target == nil {
		return r.Kind != addrs.ToPath && r.Kind != addrs.ToTerraform
	}
	return !r.onlyWaits && !r.target.isUniform
}

// uniformReferences has the places of the references that read the same in all instances of the node's module.
func (n *Node) uniformReferences(instances int) map[hcl.Range]bool {
	if instances < 2 {
		return nil
	}
	places := map[hcl.Range]bool{}
	for _, ref := range n.refs {
		if !ref.varies() {
			places[ref.Range()] = true
		}
	}
	return places
}
