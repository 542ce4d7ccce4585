package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/lang/funcs"
	"github.com/planlens/planlens/engine/internal/lang/meter"
)

// static evaluates an expression that must be known before planning, such as a module's source or a backend's argument. It may read variables and locals
// that do not depend on a resource. The value is unknown if it reads a variable whose error has already been reported.
func (t *Tree) static(expr hcl.Expression, budget *meter.Meter) (cty.Value, hcl.Diagnostics) {
	return (&staticScope{known: map[staticName]cty.Value{}, meter: budget}).evaluate(t, expr)
}

// Paths is the value of "path" in the module.
func (t *Tree) Paths() cty.Value {
	t.pathsOnce.Do(func() {
		t.paths = cty.ObjectVal(map[string]cty.Value{
			"module": cty.StringVal(t.Dir),
			"root":   cty.StringVal("."),
			"cwd":    cty.StringVal(t.Folder.Place().Cwd),
		})
	})
	return t.paths
}

// WorkspaceValue returns the value of terraform.workspace.
func (s *Setting) WorkspaceValue() cty.Value {
	if s.IsWorkspaceUnknown {
		return cty.UnknownVal(cty.String).RefineNotNull()
	}
	return cty.StringVal(s.Workspace)
}

type staticScope struct {
	known   map[staticName]cty.Value
	pending []staticName
	meter   *meter.Meter
}

type staticName struct {
	module *Tree
	name   string
}

func (s *staticScope) evaluate(module *Tree, expr hcl.Expression) (cty.Value, hcl.Diagnostics) {
	named := map[addrs.ReferenceKind]map[string]cty.Value{addrs.ToVariable: {}, addrs.ToLocal: {}}
	for _, traversal := range funcs.References(expr) {
		reference, err := addrs.ParseReference(traversal)
		if err != nil {
			return cty.DynamicVal, diag.Error(traversal.SourceRange(), "Invalid reference", "%s.", err)
		}
		if reference.Kind == addrs.ToPath || reference.Kind == addrs.ToTerraform {
			continue
		}
		value, diags := s.remembered(module, reference)
		if diags.HasErrors() {
			return cty.DynamicVal, diags
		}
		named[reference.Kind][reference.Name] = value
	}
	workspace := cty.ObjectVal(map[string]cty.Value{"workspace": module.WorkspaceValue()})
	return s.meter.Value(expr, &hcl.EvalContext{Functions: module.functions, Variables: map[string]cty.Value{
		"var": cty.ObjectVal(named[addrs.ToVariable]), "local": cty.ObjectVal(named[addrs.ToLocal]),
		"path": module.Paths(), "terraform": workspace, "tofu": workspace,
	}})
}

func (s *staticScope) remembered(module *Tree, reference addrs.Reference) (cty.Value, hcl.Diagnostics) {
	name := staticName{module, reference.String()}
	if value, ok := s.known[name]; ok {
		return value, nil
	}
	if slices.Contains(s.pending, name) {
		return cty.DynamicVal, diag.Error(reference.Range(), "Cycle", "%s depends on itself.", reference)
	}
	if diags := limits.Report(s.meter.Bounds().Check(limits.StaticDepth, len(s.pending)), reference.Range()); diags != nil {
		return cty.DynamicVal, diags
	}
	s.pending = append(s.pending, name)
	value, diags := s.lookUp(module, reference)
	s.pending, s.known[name] = s.pending[:len(s.pending)-1], value
	return value, diags
}

func (s *staticScope) lookUp(module *Tree, reference addrs.Reference) (cty.Value, hcl.Diagnostics) {
	local, variable := module.Locals[reference.Name], module.Variables[reference.Name]
	switch {
	case reference.Kind == addrs.ToLocal && local != nil:
		return s.evaluate(module, local.Expr)
	case reference.Kind == addrs.ToVariable && variable != nil && variable.constant.RawEquals(cty.False):
		return cty.DynamicVal, diag.Error(reference.Range(), "Variable is not constant", "%s says const = false, so it cannot be used before planning.", reference)
	case reference.Kind == addrs.ToVariable && variable != nil:
		return s.variable(module, variable)
	case reference.Kind == addrs.ToLocal || reference.Kind == addrs.ToVariable:
		return cty.DynamicVal, diag.Error(reference.Range(), "Reference to something undeclared", "This module does not declare %s.", reference)
	}
	return cty.DynamicVal, diag.Error(reference.Range(), "Value is needed before planning",
		"A module's source, a provider's for_each, a backend's settings and the value of a const variable can use variables and locals, but not %s.", reference)
}

func (s *staticScope) variable(module *Tree, variable *Variable) (cty.Value, hcl.Diagnostics) {
	given := cty.DynamicVal
	if !variable.Required() {
		given = variable.Default
	}
	var diags hcl.Diagnostics
	if module.Parent == nil {
		if input, ok := module.Inputs[variable.Name]; ok {
			given = input.Value
		}
	} else if argument := module.Call.Arguments[variable.Name]; argument != nil {
		given, diags = s.evaluate(module.Parent, argument.Expr)
	}
	value, err := variable.Accept(given)
	if err != nil {
		diags = append(diags, diag.Error(variable.Range, "Invalid value for input variable", "The value does not fit var.%s: %s.", variable.Name, err)...)
	}
	return value, diags
}

// checkConstants checks that a call's arguments for variables with const = true are known before planning.
func (l *loader) checkConstants(child *Tree) {
	for _, name := range slices.Sorted(maps.Keys(child.Call.Arguments)) {
		if variable := child.Variables[name]; variable != nil && variable.constant.RawEquals(cty.True) {
			_, diags := child.Parent.static(child.Call.Arguments[name].Expr, l.budget)
			l.add(diags)
		}
	}
}

// staticText evaluates a call's source or version.
func (l *loader) staticText(child *Tree, expr hcl.Expression) (string, bool) {
	if expr == nil {
		return "", true
	}
	value, diags := child.Parent.static(expr, l.budget)
	if l.add(diags); l.diags.HasErrors() && !value.IsKnown() {
		return "", false
	}
	value, err := convert.Convert(value, cty.String)
	switch {
	case err == nil && !value.IsKnown() && (l.leaveUnknown || l.IsWorkspaceUnknown || l.Wrapper != nil):
		child.Unavailable = "Its source or version comes from a variable or a workspace that is not supplied."
		return "", true
	case err != nil || !value.IsKnown() || value.IsMarked():
		l.fail(expr.Range(), "Unsuitable value", "This must be a string that is known before planning, and neither sensitive nor ephemeral.")
		return "", false
	case value.IsNull():
		return "", true
	}
	return value.AsString(), true
}
