package eval

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

// call makes the instances of a called module.
func (w *walk) call(node *Node, child *config.Tree, caller *Module, earlier cachedInstance) hcl.Diagnostics {
	var expanded expansion
	var diags hcl.Diagnostics
	isAsBefore := earlier.holds && !earlier.call.expansion.doubt.IsSet()
	if isAsBefore {
		expanded = earlier.call.expansion
		diags = w.Graph.meter.AddInstances(len(expanded.keys), child.Call.Range)
	} else {
		expanded, diags = caller.frame(node).expand(child.Call.Repetition, child.Call.Range)
	}
	if diags.HasErrors() {
		return diags
	}
	addr := addrs.Target{Module: caller.Addr.Child(child.Call.Name, nil)}
	if child.Unavailable != "" && (len(expanded.keys) > 0 || expanded.doubt.IsSet()) {
		expanded = expansion{doubt: addrs.Unreadable(addr)}
		w.leaveUndecided(Undecided{Addr: addr, Cause: child.Unavailable, Range: child.Call.Source.Range()})
	} else if expanded.doubt.IsSet() {
		w.leaveUndecided(undecidedBy(addr, child.Call.Expr(), expanded.doubt))
	}
	call := &callResult{child, expanded, make([]*Module, len(expanded.keys))}
	for i, key := range expanded.keys {
		if isAsBefore {
			before := earlier.call.instances[i]
			call.instances[i] = &Module{Addr: before.Addr, Caller: before.Caller.in(caller)}
		} else {
			call.instances[i] = &Module{Addr: caller.Addr.Child(child.Call.Name, key), Caller: expanded.scope(caller, key)}
		}
	}
	w.addModules(child, call.instances)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	caller.resultsOf(node).calls[caller.position] = call
	return diags
}

func undecidedBy(addr addrs.Target, repetition hcl.Expression, doubt addrs.Doubt) Undecided {
	return Undecided{addr, fmt.Sprintf("Its instances depend on %s, which is %s.", doubt.Source, doubt.Why()), repetition.Range(), doubt}
}

func (m *Module) variable(node *Node, variable *config.Variable) hcl.Diagnostics {
	given, origin, diags := m.given(node, variable)
	if diags.HasErrors() {
		return diags
	}
	budget, argument := m.result.Graph.meter, m.argumentFor(variable)
	// The instances of a module are often all given one large table, which is then converted once. Two values are compared only if they should be
	// the very same, since an equal copy takes a walk to recognize, which nothing would pay for.
	if last := node.accepted; last != nil && (node.isUniform || budget.HasRepeated(argument)) && values.Identical(last.given, given.value) {
		m.set(node, result{last.value, given.doubt})
		return diags
	}
	mayHaveMarks, failure := budget.PassArgument(argument, given.value, variable.Type, m.givenAt(variable))
	if failure != nil {
		return failure
	}
	if mayHaveMarks && !variable.Ephemeral && values.HasMarkDeep(given.value, marks.Ephemeral) {
		return diag.Error(m.givenAt(variable), "Variable does not allow ephemeral value", "The value is ephemeral, so var.%s must say ephemeral = true.", variable.Name)
	}
	value, err := variable.Accept(given.value)
	if err != nil {
		at := variable.Range
		if given.value.IsNull() || (m.Config.Call == nil && m.Config.Inputs[variable.Name].Expr != nil) {
			at = m.givenAt(variable)
		}
		return diag.Error(at, "Invalid value for input variable", "The value from %s does not fit %s: %s.%s",
			origin, m.Addr.Qualify("var."+variable.Name), err, diag.AboutBOM("the value", given.value))
	}
	if values.Length(given.value) > 0 {
		node.accepted = &acceptance{given.value, value}
	}
	m.set(node, result{value, given.doubt})
	return diags
}

// acceptance is a value that was given for a variable, and what the variable made of it.
type acceptance struct{ given, value cty.Value }

func (m *Module) given(node *Node, variable *config.Variable) (given result, origin string, diags hcl.Diagnostics) {
	if caller := m.Caller.Module; caller != nil {
		if argument := m.Config.Call.Arguments[variable.Name]; argument != nil {
			given, diags = caller.sharedFrame(node).within(m.Caller).evaluate(argument.Expr)
			return given, config.Place(argument.Range), diags
		}
	} else if input, ok := m.Config.Inputs[variable.Name]; ok {
		if input.NotSupplied {
			return result{input.Value, addrs.Doubt{Source: "var." + variable.Name, Cause: addrs.NotSupplied}}, "", nil
		}
		if input.Range.Filename != "" {
			input.Origin = config.Place(input.Range)
		}
		return result{input.Value, input.Doubt}, input.Origin, nil
	}
	return result{value: variable.Default}, "its default", nil
}

// argumentFor returns the expression by which the module's call sets a variable, or nil.
func (m *Module) argumentFor(variable *config.Variable) hcl.Expression {
	if call := m.Config.Call; call != nil && call.Arguments[variable.Name] != nil {
		return call.Arguments[variable.Name].Expr
	}
	return nil
}

// givenAt returns the range of the module argument that sets a variable, or else of the variable's declaration.
func (m *Module) givenAt(variable *config.Variable) hcl.Range {
	if argument := m.argumentFor(variable); argument != nil {
		return argument.Range()
	}
	if input := m.Config.Inputs[variable.Name]; m.Config.Call == nil && input.Expr != nil {
		return input.Range
	}
	return variable.Range
}

func (w *walk) output(node *Node, output *config.Output, module *Module) hcl.Diagnostics {
	seen := module.frame(node)
	diags := w.require(node, nil, seen, output.Preconditions, "Output precondition failed")
	if diags.HasErrors() {
		return diags
	}
	evaluated, moreDiags := seen.evaluate(output.Value)
	if diags = append(diags, moreDiags...); diags.HasErrors() {
		return diags
	}
	pay := seen.meter.Pass
	if module.Caller.Module == nil {
		pay = seen.meter.Hold
	}
	if diags := pay(evaluated.value, output.Type, output.Value.Range()); diags != nil {
		return diags
	}
	evaluated.value, moreDiags = outputValue(w.Graph.meter.Bounds(), output, evaluated.value, module.Caller.Module == nil)
	if diags = append(diags, moreDiags...); !diags.HasErrors() {
		module.set(node, evaluated)
	}
	return diags
}

func outputValue(bounds limits.Bounds, output *config.Output, value cty.Value, isRoot bool) (cty.Value, hcl.Diagnostics) {
	value, err := quick.ConvertWithDefaults(bounds, value, output.Type, output.TypeDefaults)
	switch {
	case err != nil:
		return value, diag.Error(output.Value.Range(), "Invalid output value", "The value does not fit the output's type: %s.", err)
	case !output.Ephemeral && values.HasMarkDeep(value, marks.Ephemeral):
		return value, diag.Error(output.Value.Range(), "Output does not allow ephemeral value",
			"The value is ephemeral. Use ephemeralasnull(), or in a called module say ephemeral = true.")
	case isRoot && !output.Sensitive && values.HasMarkDeep(value, marks.Sensitive):
		return value, diag.Error(output.Range, "Output refers to sensitive values",
			"The value of %q is sensitive, in whole or in part. If it is meant to be exported, add sensitive = true.", output.Name)
	}
	if output.Sensitive {
		value = value.Mark(marks.Sensitive)
	}
	if output.Ephemeral {
		value = value.Mark(marks.Ephemeral)
	}
	return value, nil
}
