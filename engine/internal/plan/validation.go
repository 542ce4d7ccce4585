package plan

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/schema"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/provider"
)

// validConfig evaluates an instance's arguments and has its provider check them.
func (p *planner) validConfig(ctx context.Context, instance *eval.Instance) (cty.Value, hcl.Diagnostics) {
	config, diags := instance.Config()
	if diags.HasErrors() {
		return config, diags
	}
	return config, append(diags, p.validate(ctx, instance, config)...)
}

func (p *planner) validate(ctx context.Context, instance *eval.Instance, config cty.Value) (diags hcl.Diagnostics) {
	ty := instance.Block.Type
	if p.IsApplied && ty.Grade == provider.Predicted {
		return nil
	}
	plain, sensitive := marks.Split(config, marks.Sensitive)
	for _, found := range instance.Provider.Validate(ctx, ty, plain) {
		refused, isOfValue := found.Extra.(diag.RefusedValue)
		if isOfValue {
			found.Extra = refused.Argument
		}
		placed := instance.Place(hcl.Diagnostics{found})[0]
		if isOfValue && p.mayBeMadeUp(instance, placed.Expression) {
			continue
		}
		path, _ := found.Extra.(diag.Argument)
		switch {
		case ty.Grade == provider.Predicted && isSecretArgument(ty.Schema, cty.Path(path)):
			// Nothing marks such a value before it is planned, so its line and its variables would be shown as they are.
			found.Extra = diag.Argument(nil)
			placed = instance.Place(hcl.Diagnostics{found})[0]
		case refused.Meant != "" && !isMarked(cty.Path(path), sensitive):
			// A suggestion would give away most of a secret.
			suggest(placed, refused.Meant)
		}
		diags = append(diags, placed)
	}
	return diags
}

// mayBeMadeUp reports whether an argument's value may come from a simulated state or a sample, which no validator should judge. The expression can be nil.
func (p *planner) mayBeMadeUp(instance *eval.Instance, expr hcl.Expression) bool {
	hasMadeUp := p.OverrideSources.SampleAccount || (p.State.Simulated && p.Comparison == nil)
	return hasMadeUp && (expr == nil || len(expr.Variables()) > 0) && len(instance.Block.Dependencies()) > 0
}

func isSecretArgument(block *schema.Block, path cty.Path) bool {
	for _, step := range path {
		if named, ok := step.(cty.GetAttrStep); ok {
			if attribute := block.Attributes[named.Name]; attribute != nil && (attribute.Sensitive || attribute.WriteOnly) {
				return true
			}
			if nested := block.Child(named.Name); nested != nil {
				block = nested.Block
			}
		}
	}
	return false
}

// isMarked compares the top-level names alone, since a path into a set says nothing of which element it means.
func isMarked(path cty.Path, secrets []cty.Path) bool {
	return slices.ContainsFunc(secrets, func(secret cty.Path) bool { return len(secret) == 0 || secret.HasPrefix(path[:1]) })
}

// suggest adds a fix too, if the value is written out in the argument.
func suggest(diagnostic *hcl.Diagnostic, meant string) {
	diagnostic.Detail += fmt.Sprintf(" Did you mean %q?", meant)
	if written, ok := diagnostic.Expression.(*hclsyntax.TemplateExpr); ok && written.IsStringLiteral() {
		diagnostic.Extra = diag.Fix{Range: written.Range(), Replacement: string(hclwrite.TokensForValue(cty.StringVal(meant)).Bytes())}
	}
}
