package meter

import (
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/syntax"
)

// A reference costs nothing, however large its value. These methods charge for what is then done with the value.

// Pass charges for passing a value into or out of a module, which converts it to the wanted type.
func (m *Meter) Pass(value cty.Value, want cty.Type, at hcl.Range) hcl.Diagnostics {
	m.pass(value, want, at)
	return m.Failure()
}

// PassArgument is Pass for the value that a module's argument has just given. The argument may be nil. It reports false if the value is sure to have no marks.
func (m *Meter) PassArgument(argument hcl.Expression, value cty.Value, want cty.Type, at hcl.Range) (mayHaveMarks bool, diags hcl.Diagnostics) {
	size, ok := m.measuredSize(argument, value)
	if !ok {
		size = m.pass(value, want, at)
	} else if size.HasMarks || want != cty.DynamicPseudoType {
		m.fails(m.payToConvert(value, size, want), at)
	}
	return size.HasMarks, m.Failure()
}

func (m *Meter) pass(value cty.Value, want cty.Type, at hcl.Range) limits.Size {
	size, err := m.size(value)
	if err == nil {
		err = m.payToConvert(value, size, want)
	}
	m.fails(err, at)
	return size
}

func (m *Meter) payToConvert(value cty.Value, size limits.Size, want cty.Type) error {
	walks := 1
	if !want.IsPrimitiveType() && want != cty.DynamicPseudoType && !value.Type().Equals(want) {
		walks = limits.WalksPerCall
	}
	return m.spend(walks*size.Steps() + limits.ComparisonsToConvert(value.Type(), want, true)/limits.ComparisonsPerStep)
}

// Hold charges like Pass, and also counts the value towards the limits on the size of a plan.
func (m *Meter) Hold(value cty.Value, want cty.Type, at hcl.Range) hcl.Diagnostics {
	size := m.pass(value, want, at)
	m.fails(m.checkHeld(m.heldElements.Add(int64(size.Elements)), m.heldBytes.Add(int64(size.Bytes))), at)
	return m.Failure()
}

func (m *Meter) checkHeld(elements, bytes int64) error {
	return errors.Join(m.bounds.Check(limits.PlanElements, int(elements)), m.bounds.Check(limits.PlanText, int(bytes)))
}

// CheckType evaluates the defaults of a type's optional attributes on the meter, as a trial. hcl evaluates them internally, where they cannot be metered.
func (m *Meter) CheckType(written hcl.Expression) hcl.Diagnostics {
	for call := range syntax.Nodes[*hclsyntax.FunctionCallExpr](written) {
		if call.Name == "optional" && len(call.Args) == 2 {
			m.try(call.Args[1], nil)
		}
	}
	return m.Failure()
}
