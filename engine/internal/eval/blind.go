package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/shortcut"
)

func hasNoInstances(node *Node, modules []*Module) bool {
	return !slices.ContainsFunc(modules, func(module *Module) bool {
		return node.resource == nil || len(module.resource(node).expansion.keys) > 0
	})
}

// evaluateBlind finds the errors in a block with no instances that no input could mend. All that it
// reads is unknown, but for constant locals.
func (w *walk) evaluateBlind(node *Node, modules []*Module) hcl.Diagnostics {
	blind := &hcl.EvalContext{Functions: w.Graph.functions, Variables: map[string]cty.Value{}}
	locals := map[string]cty.Value{}
	for _, ref := range node.refs {
		blind.Variables[ref.Traversal.RootName()] = cty.DynamicVal
		if ref.Kind == addrs.ToLocal {
			locals[ref.Name] = cty.DynamicVal
			if len(modules) > 0 && ref.target.isConstant {
				local, _ := modules[0].get(ref.target)
				locals[ref.Name] = local.value
			}
		}
	}
	blind.Variables["local"] = shortcut.Object(locals)
	if node.resource != nil {
		_, diags := (&frame{context: blind, meter: w.Graph.meter}).decode(node.resource.Body)
		return diags
	}
	var diags hcl.Diagnostics
	for _, use := range node.uses {
		if len(use.Iterators) == 0 {
			_, moreDiags := w.Graph.meter.Value(use.Expr, blind)
			diags = append(diags, moreDiags...)
		}
	}
	return diags
}

// markConstants takes the nodes in order.
func markConstants(nodes []*Node) {
	for _, node := range nodes {
		node.isConstant = node.symbol.kind == localSymbol && !slices.ContainsFunc(node.refs, func(ref reference) bool {
			return ref.Kind != addrs.ToLocal || !ref.target.isConstant
		})
	}
}
