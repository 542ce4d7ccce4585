package planjson

import (
	"encoding/json"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/schema"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/funcs"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

type expression struct {
	ConstantValue json.RawMessage `json:"constant_value,omitempty"`
	References    []string        `json:"references,omitempty"`
}

func (c configWriter) expressionOf(written hcl.Expression) *expression {
	if written == nil {
		return &expression{}
	}
	return c.newExpression(c.constantOf(written), funcs.References(written))
}

func (c configWriter) newExpression(constant cty.Value, traversals []hcl.Traversal) *expression {
	out := &expression{}
	if constant.IsKnown() {
		if value := c.spreader.spread(constant); !value.hasUnknown && value.err == nil {
			out.ConstantValue = value.known
		}
	}
	for _, traversal := range traversals {
		out.References = append(out.References, referencesIn(traversal)...)
	}
	return out
}

func (e *expression) unlessEmpty() *expression {
	if e.ConstantValue == nil && e.References == nil {
		return nil
	}
	return e
}

// constantOf returns an expression's constant value. It is unknown if the expression needs a reference or a function, or exceeds a limit.
func (c configWriter) constantOf(written hcl.Expression) cty.Value {
	if cannotBeConstant(written) {
		return cty.DynamicVal
	}
	value, diags := c.budget.Value(written, nil)
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return value
}

// cannotBeConstant finds, in the commonest forms, a reference or a call that is sure to be evaluated.
func cannotBeConstant(written hcl.Expression) bool {
	isAmong := func(exprs []hclsyntax.Expression) bool {
		return slices.ContainsFunc(exprs, func(expr hclsyntax.Expression) bool { return cannotBeConstant(expr) })
	}
	switch expr := written.(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.FunctionCallExpr:
		return true
	case *hclsyntax.TupleConsExpr:
		return isAmong(expr.Exprs)
	case *hclsyntax.TemplateExpr:
		return isAmong(expr.Parts)
	case *hclsyntax.ConditionalExpr:
		return cannotBeConstant(expr.Condition)
	case *hclsyntax.ForExpr:
		return cannotBeConstant(expr.CollExpr)
	case *hclsyntax.SplatExpr:
		return cannotBeConstant(expr.Source)
	case *hclsyntax.IndexExpr:
		return cannotBeConstant(expr.Collection)
	case *hclsyntax.RelativeTraversalExpr:
		return cannotBeConstant(expr.Source)
	case *hclsyntax.ObjectConsExpr:
		return slices.ContainsFunc(expr.Items, func(item hclsyntax.ObjectConsItem) bool { return cannotBeConstant(item.ValueExpr) })
	}
	return false
}

// referencesIn lists a reference and each shorter one that it goes through, down to the declaration.
func referencesIn(traversal hcl.Traversal) (references []string) {
	reference, err := addrs.ParseReference(traversal)
	if err != nil {
		return nil
	}
	shortest := len(traversal) - len(reference.Rest)
	if readsOutput := reference.Kind == addrs.ToModule && len(reference.Rest) > 0; reference.Key != nil && !readsOutput {
		shortest--
	}
	for length := len(traversal); length >= shortest; length-- {
		references = append(references, addrs.FormatTraversal(traversal[:length]))
	}
	return references
}

func dependenciesOf(written []hcl.Traversal) []string {
	var out []string
	for _, traversal := range written {
		out = append(out, addrs.FormatTraversal(traversal))
	}
	return out
}

func (c configWriter) argumentsOf(written hcl.Attributes) map[string]any {
	out := make(map[string]any, len(written))
	for name, argument := range written {
		out[name] = c.expressionOf(argument.Expr)
	}
	return out
}

// bodyOf describes a body that has no schema, by its syntax.
func (c configWriter) bodyOf(body config.Body) map[string]any {
	loose := body.Shape().Loose()
	if timeouts := loose.Blocks["timeouts"]; timeouts != nil {
		// Both provider SDKs make this block a single object.
		timeouts.Nesting = schema.NestingSingle
	}
	bound, _ := body.Bind(loose)
	return c.boundOf(bound)
}

// boundOf describes a body that has a schema. It leaves dynamic blocks out, as Terraform and OpenTofu do.
func (c configWriter) boundOf(body *config.Bound) map[string]any {
	out := c.argumentsOf(body.Arguments)
	for name, blocks := range staticBlocks(body) {
		switch nested := blocks[0].Nested; {
		case body.Schema.Attributes[name] != nil:
			out[name] = c.newExpression(c.constantBlocks(blocks), traversalsIn(blocks))
		case nested.IsSingle():
			out[name] = c.boundOf(blocks[0].Body)
		case nested.Nesting == schema.NestingMap:
			byLabel := map[string]any{}
			for _, block := range blocks {
				label, _ := block.Label.Value(nil)
				byLabel[label.AsString()] = c.boundOf(block.Body)
			}
			out[name] = byLabel
		default:
			list := make([]any, len(blocks))
			for i, block := range blocks {
				list[i] = c.boundOf(block.Body)
			}
			out[name] = list
		}
	}
	return out
}

func staticBlocks(body *config.Bound) map[string][]*config.BoundBlock {
	byType := map[string][]*config.BoundBlock{}
	for _, block := range body.Blocks {
		if block.ForEach == nil {
			byType[block.Type] = append(byType[block.Type], block)
		}
	}
	return byType
}

// constantBlocks returns the value of an attribute that is written as blocks, or an unknown.
func (c configWriter) constantBlocks(blocks []*config.BoundBlock) cty.Value {
	objects := make([]cty.Value, len(blocks))
	for i, block := range blocks {
		members := block.Nested.Block.Empty().AsValueMap()
		for name, argument := range block.Body.Arguments {
			members[name] = c.constantOf(argument.Expr)
		}
		for name, inner := range staticBlocks(block.Body) {
			members[name] = c.constantBlocks(inner)
		}
		var err error
		if objects[i], err = quick.Convert(c.budget.Bounds(), cty.ObjectVal(members), block.Nested.Block.Type()); err != nil {
			return cty.DynamicVal
		}
	}
	return blocks[0].Nested.Collect(objects, nil)
}

func traversalsIn(blocks []*config.BoundBlock) (traversals []hcl.Traversal) {
	for _, block := range blocks {
		for _, use := range block.Body.Uses() {
			traversals = append(traversals, use.Traversals()...)
		}
	}
	return traversals
}
