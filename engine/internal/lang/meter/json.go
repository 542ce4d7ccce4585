package meter

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// evaluateJSON evaluates an expression in JSON syntax. hcl parses its strings as templates internally, where they cannot be metered, so each string is
// first evaluated on the meter as a trial.
func (m *Meter) evaluateJSON(expr hcl.Expression, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if context == nil {
		return expr.Value(nil)
	}
	written, _ := expr.Value(nil)
	for path, part := range cty.DeepValues(written) {
		if len(path) > 0 {
			if name, ok := path[len(path)-1].(cty.GetAttrStep); ok {
				m.tryText(name.Name, expr.Range(), context)
			}
		}
		if part.Type() == cty.String && part.IsKnown() && !part.IsNull() {
			m.tryText(part.AsString(), expr.Range(), context)
		}
	}
	if m.isSpent() {
		return cty.DynamicVal, nil
	}
	value, diags := expr.Value(context)
	m.fails(m.measure(value), expr.Range())
	return value, diags
}

func (m *Meter) tryText(text string, at hcl.Range, context *hcl.EvalContext) {
	if !strings.Contains(text, "${") && !strings.Contains(text, "%{") {
		return
	}
	// Errors other than an exceeded limit are left for the real evaluation to report.
	if template, diags := hclsyntax.ParseTemplate([]byte(text), at.Filename, at.Start); !diags.HasErrors() {
		m.try(template, context)
	}
}
