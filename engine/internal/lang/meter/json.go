package meter

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

// inJSON is an expression in JSON syntax. Each method returns nil unless it is an array or an object.
type inJSON interface {
	hcl.Expression
	ExprList() []hcl.Expression
	ExprMap() []hcl.KeyValuePair
}

// evaluateJSON goes through arrays and objects itself, since hcl would parse and evaluate their strings where they cannot be metered.
func (m *Meter) evaluateJSON(written hcl.Expression, context *hcl.EvalContext) (_ cty.Value, diags hcl.Diagnostics) {
	expr, isJSON := written.(inJSON)
	if !isJSON || context == nil {
		return written.Value(context)
	}
	if !m.afford(limits.TicksPerStep, expr) {
		return cty.DynamicVal, nil
	}
	if items := expr.ExprList(); items != nil {
		elements := make([]cty.Value, len(items))
		for i, item := range items {
			element, moreDiags := m.evaluateJSON(item, context)
			elements[i], diags = element, append(diags, moreDiags...)
		}
		return cty.TupleVal(elements), diags
	}
	if members := expr.ExprMap(); members != nil {
		return m.evaluateMembers(members, context)
	}
	return m.evaluateScalar(expr, context)
}

func (m *Meter) evaluateMembers(members []hcl.KeyValuePair, context *hcl.EvalContext) (_ cty.Value, diags hcl.Diagnostics) {
	attributes, isKnown := make(map[string]cty.Value, len(members)), m.Pay(quick.TicksPerObject)
	for _, member := range members {
		key, keyDiags := m.evaluateJSON(member.Key, context)
		value, valueDiags := m.evaluateJSON(member.Value, context)
		diags = append(append(diags, keyDiags...), valueDiags...)
		key, err := quick.Convert(m.bounds, key, cty.String)
		name, isName := values.String(key)
		switch _, isRepeated := attributes[name]; {
		case err == nil && !key.IsKnown():
			isKnown = false
		case !isName:
			diags = append(diags, diag.Error(member.Key.Range(), "Invalid object key expression", "A key must be a string that is neither null nor sensitive.")...)
		case isRepeated:
			diags = append(diags, diag.Error(member.Key.Range(), "Duplicate object attribute", "The object already has an attribute named %q.", name)...)
		default:
			attributes[name] = value
		}
	}
	if !isKnown {
		return cty.DynamicVal, diags
	}
	return cty.ObjectVal(attributes), diags
}

type jsonString struct {
	text string
	at   hcl.Range
}

// evaluateScalar evaluates a string as the template that it is.
func (m *Meter) evaluateScalar(expr inJSON, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	written, _ := expr.Value(nil)
	text, at := values.Text(written), expr.Range()
	// Letters, digits and most signs stand for themselves. A brace is not among those.
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > 'z' }) {
		m.Pay(len(text) / quick.BytesPerTick / quick.BytesPerTick)
		return written, nil
	}
	m.mutex.Lock()
	template := m.templates[jsonString{text, at}]
	m.mutex.Unlock()
	if template == nil {
		// The text begins after the quotation mark.
		start := hcl.Pos{Line: at.Start.Line, Column: at.Start.Column + 1, Byte: at.Start.Byte + 1}
		var diags hcl.Diagnostics
		if template, diags = hclsyntax.ParseTemplate([]byte(text), at.Filename, start); diags.HasErrors() {
			m.afford(len(text)*limits.TicksPerStep, expr)
			return cty.DynamicVal, diags
		}
		m.mutex.Lock()
		if m.templates == nil {
			m.templates = map[jsonString]hclsyntax.Expression{}
		}
		m.templates[jsonString{text, at}] = template
		m.mutex.Unlock()
	}
	return m.Value(template, context)
}
