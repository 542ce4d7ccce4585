package explain

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/view/document"
)

// Variable is a value that a template reads, with holes in place of unknowns and secrets.
type Variable struct {
	Name  string
	Value document.Value

	given cty.Value
	// origin tells apart values that look alike and whose holes have other names. It is zero for a value with no holes.
	origin trace.Key
}

// variableKey is a variable of one call of a template, in whichever instance.
type variableKey struct {
	place hcl.Range
	name  string
}

// Variables returns what the template reads, in the order of the names. Instances that follow each other and are given the same value get the same Variable.
func (t *Template) Variables() (variables []*Variable) {
	if t.concealed {
		return nil
	}
	template, sites := t.body.Template()
	if template == nil {
		sites = map[string]trace.Site{}
		for _, traversal := range t.body.Expr.Variables() {
			sites[addrs.FormatTraversal(traversal)] = t.body.Reference(traversal)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sites)) {
		if sites[name].Exists() {
			variables = append(variables, t.explainer.variable(variableKey{t.Place, name}, sites[name]))
		}
	}
	return variables
}

func (e *Explainer) variable(key variableKey, s trace.Site) *Variable {
	r := &renderer{Explainer: e}
	if !e.Reveal && e.leaks != nil && e.leaks.Reaches(s) {
		// Which of its parts are secret depends on the way by which it came, and not on the value.
		return &Variable{Name: key.name, Value: document.FromCty(r.structure(s))}
	}
	end, _ := e.tracer.Narrow(s)
	if last := e.variables[key]; last != nil && (last.origin == trace.Key{} || last.origin == end.Key()) && values.Identical(last.given, s.Value()) {
		return last
	}
	variable := &Variable{Name: key.name, Value: document.FromCty(r.structure(s)), given: s.Value()}
	if !r.isPlain(s) {
		variable.origin = end.Key()
	}
	e.variables[key] = variable
	return variable
}
