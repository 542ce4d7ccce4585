package view

import (
	"slices"

	"github.com/planlens/planlens/engine/internal/view/explain"
)

// Whole is a view with every part computed in advance, for a page that has no engine, such as the HTML report.
type Whole struct {
	Overview  Overview           `json:"overview"`
	Details   map[string]*Detail `json:"details"`
	Causes    *Causes            `json:"causes"`
	Templates []WholeTemplate    `json:"templates,omitempty"`
	// Variables holds each variable once, since a thousand templates may all be given one large map.
	Variables [][]Node `json:"variables,omitempty"`
	Graph     *Graph   `json:"graph"`
}

// WholeTemplate is a template whose variables are given as positions in Whole.Variables.
type WholeTemplate struct {
	Template  Template `json:"template"`
	Variables []int    `json:"variables,omitempty"`
}

// Whole computes the detail of every row, output, data source and template.
func (v *View) Whole() *Whole {
	whole := &Whole{Overview: *v.Overview(), Details: map[string]*Detail{}, Causes: v.Causes(), Graph: v.Graph()}
	add := func(id string) { whole.Details[id], _ = v.Detail(id) }
	for _, row := range slices.Concat(whole.Overview.Rows, whole.Overview.Drift) {
		add(row.ID)
	}
	for _, output := range whole.Overview.Outputs {
		add(output.ID)
	}
	for _, source := range whole.Overview.Data {
		add(source.ID)
	}
	positions := map[*explain.Variable]int{}
	for _, row := range v.Templates() {
		template, variables := v.drawTemplate(v.renderings[row.ID])
		entry := WholeTemplate{Template: *template}
		for _, variable := range variables {
			if _, ok := positions[variable]; !ok {
				positions[variable] = len(whole.Variables)
				whole.Variables = append(whole.Variables, v.drawVariable(variable))
			}
			entry.Variables = append(entry.Variables, positions[variable])
		}
		whole.Templates = append(whole.Templates, entry)
	}
	return whole
}

// Changed is the part of Whole that a comment or a terminal draws: the detail of what changes, and no template or graph.
func (v *View) Changed() *Whole {
	changed := &Whole{Overview: *v.Overview(), Details: map[string]*Detail{}, Causes: &Causes{}}
	if !changed.Overview.HasChanges {
		// A review holds thousands of these.
		changed.Overview.Rows, changed.Overview.Data, changed.Overview.Outputs, changed.Overview.Checks = nil, nil, nil, nil
		return changed
	}
	changed.Causes = v.Causes()
	for _, row := range changed.Overview.Rows {
		if row.IsChange() {
			changed.Details[row.ID], _ = v.Detail(row.ID)
		}
	}
	for _, output := range changed.Overview.Outputs {
		if output.Action != NoOp {
			changed.Details[output.ID], _ = v.Detail(output.ID)
		}
	}
	return changed
}
