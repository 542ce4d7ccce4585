package funcs

import (
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/lang/meter"
)

// TerraformProvider returns the functions of the built-in terraform provider, by their names within it.
// They are plain cty functions, as any provider's are.
func TerraformProvider(bounds limits.Bounds) map[string]function.Function {
	unary := func(param function.Parameter, result cty.Type, impl func(cty.Value) (cty.Value, error)) function.Function {
		return function.New(&function.Spec{
			Params: parameters{param}, Type: function.StaticReturnType(result),
			Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
				if !args[0].IsWhollyKnown() {
					// OpenTofu fails on a value that is partly unknown; Terraform waits for it.
					return cty.UnknownVal(result), nil
				}
				return impl(args[0])
			},
		})
	}
	budget := meter.New(bounds)
	return map[string]function.Function{
		"decode_tfvars": unary(textParam("content"), cty.DynamicPseudoType, func(content cty.Value) (cty.Value, error) {
			return decodeTfvars(content, budget)
		}),
		"encode_tfvars": unary(param("input", cty.DynamicPseudoType), cty.String, encodeTfvars),
		"encode_expr": unary(param("expr", cty.DynamicPseudoType), cty.String, func(value cty.Value) (cty.Value, error) {
			return cty.StringVal(string(hclwrite.Format(hclwrite.TokensForValue(value).Bytes()))), nil
		}),
	}
}

func decodeTfvars(content cty.Value, budget *meter.Meter) (cty.Value, error) {
	const filename = "the content"
	source := []byte(content.AsString())
	if diags := budget.Bounds().CheckSource(source, filename, hclsyntax.LexConfig); diags.HasErrors() {
		return cty.NilVal, nestedError(diags)
	}
	file, diags := hclsyntax.ParseConfig(source, filename, hcl.InitialPos)
	if diags.HasErrors() {
		return cty.NilVal, nestedError(diags)
	}
	attributes, diags := file.Body.JustAttributes()
	values := make(map[string]cty.Value, len(attributes))
	for name, attribute := range attributes {
		value, more := budget.Value(attribute.Expr, nil)
		values[name], diags = value, append(diags, more...)
	}
	if diags.HasErrors() {
		return cty.NilVal, nestedError(diag.Tidy(diags))
	}
	return cty.ObjectVal(values), nil
}

func encodeTfvars(input cty.Value) (cty.Value, error) {
	// OpenTofu takes only objects; Terraform takes maps too.
	if !input.Type().IsObjectType() && !input.Type().IsMapType() {
		return cty.NilVal, errors.New("the input must be an object")
	}
	var file []byte
	for key, value := range input.Elements() {
		if !hclsyntax.ValidIdentifier(key.AsString()) {
			return cty.NilVal, errors.New("each attribute of the input must have a name that a variable could have")
		}
		file = fmt.Appendf(file, "%s = %s\n", key.AsString(), hclwrite.TokensForValue(value).Bytes())
	}
	return cty.StringVal(string(hclwrite.Format(file))), nil
}
