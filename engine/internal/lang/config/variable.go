package config

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

// Variable is a variable block.
type Variable struct {
	Declaration
	Name        string
	Description string
	Deprecated  string
	// Type is the constraint, which is cty.DynamicPseudoType if there is none.
	Type cty.Type
	// Default is converted to Type. DefaultExpr is nil if the variable is required.
	Default     cty.Value
	DefaultExpr hcl.Expression
	Nullable    bool
	Sensitive   bool
	Ephemeral   bool
	Validations []*Condition
	// TakesText is set if a value from -var or the environment is the text itself, not an expression.
	TakesText bool
	// TypeDefaults has the defaults of the optional attributes in Type, or is nil.
	TypeDefaults *typeexpr.Defaults

	// constant is the const argument, which is null unless it is written.
	constant cty.Value

	// bounds are those under which the block was decoded.
	bounds limits.Bounds
}

var variableSpec = Spec{
	Optional: []string{"type", "default", "description", "deprecated", "nullable", "sensitive", "ephemeral", "const"},
	Blocks:   map[string]int{"validation": 0},
}

var reservedVariableNames = []string{"source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals", "provider", "_"}

// Required reports whether the variable has no default.
func (v *Variable) Required() bool { return v.DefaultExpr == nil }

// Accept converts a given value to the variable's type, applies defaults, and adds the declared marks.
func (v *Variable) Accept(given cty.Value) (cty.Value, error) {
	value, err := v.convert(given)
	switch {
	case err != nil:
		return cty.DynamicVal, err
	case value.IsNull() && !v.Nullable && v.Required():
		return cty.DynamicVal, errors.New("it is null, and the variable says nullable = false")
	case value.IsNull() && !v.Nullable:
		value = v.Default
	}
	return v.Mark(value), nil
}

// Mark adds to a value the marks that the variable declares.
func (v *Variable) Mark(value cty.Value) cty.Value {
	if v.Sensitive {
		value = value.Mark(marks.Sensitive)
	}
	if v.Ephemeral {
		value = value.Mark(marks.Ephemeral)
	}
	return value
}

func (v *Variable) convert(value cty.Value) (cty.Value, error) {
	converted, err := quick.ConvertWithDefaults(v.bounds, value, v.Type, v.TypeDefaults)
	if inner, ok := errors.AsType[cty.PathError](err); ok && len(inner.Path) > 0 && !v.Sensitive {
		err = fmt.Errorf("at %s, %w", addrs.FormatPath(inner.Path), err)
	}
	return converted, err
}

func (d *decoder) variable(block *Block) *Variable {
	content := d.decode(block.Body, variableSpec)
	variable := &Variable{
		bounds:      d.budget.Bounds(),
		Name:        block.Labels[0],
		Description: d.description(content.Expr("description")),
		Deprecated:  d.deprecation(content.Expr("deprecated"), block.LabelRanges[0]),
		Type:        cty.DynamicPseudoType,
		DefaultExpr: content.Expr("default"),
		Nullable:    d.flag(content.Expr("nullable"), true),
		Sensitive:   d.flag(content.Expr("sensitive"), false),
		Ephemeral:   d.flag(content.Expr("ephemeral"), false),
		Validations: d.conditions(content, "validation"),
		TakesText:   true,
		constant:    d.constant(content.Expr("const"), cty.Bool),
	}
	if slices.Contains(reservedVariableNames, variable.Name) {
		d.fail(block.LabelRanges[0], "Invalid variable name", "%q has a meaning of its own in a module block. Choose another name.", variable.Name)
	}
	if expr := content.Expr("type"); expr != nil {
		variable.Type, variable.TypeDefaults = d.typeConstraint(expr)
		variable.TakesText = variable.Type.IsPrimitiveType()
	}
	if !variable.Required() {
		d.setDefault(variable, block.Body)
	}
	for _, validation := range variable.Validations {
		if !readsVariable(validation.Test, variable.Name) && len(validation.Test.Variables()) > 0 {
			d.fail(validation.Test.Range(), "Invalid variable validation condition", "The condition must test var.%s.", variable.Name)
		}
	}
	return variable
}

func readsVariable(expr hcl.Expression, name string) bool {
	return slices.ContainsFunc(expr.Variables(), func(traversal hcl.Traversal) bool {
		return traversal.RootName() == "var" && addrs.StepName(traversal, 1) == name
	})
}

func (d *decoder) setDefault(variable *Variable, body Body) {
	expr := variable.DefaultExpr
	value, diags := d.budget.Value(expr, nil)
	variable.Default = cty.DynamicVal
	if !diags.HasErrors() {
		diags = d.budget.Pass(value, variable.Type, expr.Range())
	}
	if d.add(diags); diags.HasErrors() {
		return
	}
	at, isOverridden := body.overrideRange()
	if !isOverridden {
		at = expr.Range()
	}
	switch value, err := variable.convert(value); {
	case err != nil:
		d.fail(at, "Invalid default value for variable", "The default does not fit the variable's type: %s.", err)
	case value.IsNull() && !variable.Nullable:
		d.fail(at, "Invalid default value for variable", "The default cannot be null when nullable = false.")
	default:
		variable.Default = value
	}
}

func (d *decoder) typeConstraint(expr hcl.Expression) (cty.Type, *typeexpr.Defaults) {
	if text, ok := quotedText(expr); ok {
		if text == "list" || text == "map" {
			text += "(string)"
		}
		d.failWithFix(expr.Range(), text, "Invalid quoted type constraint", "Since Terraform 0.12 a type has no quotes. Write %s.", text)
		return cty.DynamicPseudoType, nil
	}
	switch hcl.ExprAsKeyword(expr) {
	case "list":
		return cty.List(cty.DynamicPseudoType), nil
	case "map":
		return cty.Map(cty.DynamicPseudoType), nil
	}
	if d.breaks(func() { expr = d.native(expr); d.add(d.budget.CheckType(expr)) }) {
		return cty.DynamicPseudoType, nil
	}
	ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
	if d.add(diags); diags.HasErrors() {
		return cty.DynamicPseudoType, nil
	}
	return ty, defaults
}
