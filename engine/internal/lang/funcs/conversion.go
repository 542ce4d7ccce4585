package funcs

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/base/syntax"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/facts"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

func (b bounded) conversionFunctions() map[string]*builtin {
	return map[string]*builtin{
		"tobool":   b.conversionTo(cty.Bool),
		"tolist":   b.conversionTo(cty.List(cty.DynamicPseudoType)),
		"tomap":    b.conversionTo(cty.Map(cty.DynamicPseudoType)),
		"tonumber": b.conversionTo(cty.Number),
		"toset":    b.conversionTo(cty.Set(cty.DynamicPseudoType)),
		"tostring": b.conversionTo(cty.String),
		// Terraform and later releases of OpenTofu have this one.
		"convert": {params: parameters{rawParam("value"), param("type", customdecode.ExpressionType)}, call: b.convertTo},
		"list":    retired("tolist([ … ])"),
		"map":     retired("tomap({ … })"),
	}
}

func (b bounded) conversionTo(want cty.Type) *builtin {
	return &builtin{params: parameters{rawParam("value")}, call: func(args []cty.Value) (cty.Value, error) {
		converted, err := b.convert(args[0], want)
		switch {
		case unanswerable(err) != nil:
			return cty.NilVal, err
		case err != nil:
			return cty.NilVal, function.NewArgError(0, notConvertible(args[0], want))
		case !args[0].IsKnown():
			// OpenTofu keeps neither the marks nor the refinements of an unknown.
			return cty.UnknownVal(want), nil
		}
		return converted, nil
	}}
}

func (b bounded) convertTo(args []cty.Value) (cty.Value, error) {
	want, defaults, diags := typeexpr.TypeConstraintWithDefaults(customdecode.ExpressionFromVal(args[1]))
	if diags.HasErrors() {
		return cty.NilVal, function.NewArgError(1, nestedError(diags))
	}
	value, err := quick.ConvertWithDefaults(b.Bounds, args[0], want, defaults)
	if err != nil {
		return cty.NilVal, argumentError(0, err)
	}
	return value, nil
}

// References returns expr.Variables without the type names in calls of convert, which only look like
// references.
func References(expr hcl.Expression) []hcl.Traversal {
	// Most expressions are one of these, and need no walk.
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return nil
	case *hclsyntax.ScopeTraversalExpr:
		return []hcl.Traversal{expr.Traversal}
	}
	references := expr.Variables()
	if !slices.ContainsFunc(references, isTypeName) {
		return references
	}
	for call := range syntax.Nodes[*hclsyntax.FunctionCallExpr](expr) {
		if facts.Of(facts.Name(call)).TakesType && len(call.Args) == 2 {
			references = slices.DeleteFunc(references, func(reference hcl.Traversal) bool {
				return reference.SourceRange().Overlaps(call.Args[1].Range())
			})
		}
	}
	return references
}

func isTypeName(reference hcl.Traversal) bool {
	return len(reference) == 1 && slices.Contains([]string{"any", "bool", "number", "string"}, reference.RootName())
}

func notConvertible(value cty.Value, want cty.Type) error {
	switch {
	case value.Type() == cty.String && want == cty.Bool:
		return fmt.Errorf(`cannot convert %q to bool: only "true" and "false" can be`, values.Text(value))
	case value.Type() == cty.String && want == cty.Number:
		return fmt.Errorf("cannot convert %q to number: it must be written in decimal digits", values.Text(value))
	}
	return fmt.Errorf("cannot convert %s to %s", value.Type().FriendlyName(), want.FriendlyNameForConstraint())
}

func retired(successor string) *builtin {
	return &builtin{variadic: new(rawParam("values")), call: func([]cty.Value) (cty.Value, error) {
		return cty.NilVal, fmt.Errorf("this function was retired after Terraform 0.12; write %s instead", successor)
	}}
}

func (b bounded) convert(value cty.Value, want cty.Type) (cty.Value, error) {
	return quick.Convert(b.Bounds, value, want)
}
