package terminal

import (
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/planlens/planlens/engine/internal/view"
	"github.com/planlens/planlens/engine/internal/view/layout"
)

// Explain prints one change, with a trace in full for each argument that changes or is unknown.
func (p *Printer) Explain(v *view.View, address string) error {
	detail, err := v.Explain(address)
	if err != nil {
		return err
	}
	rows := v.Overview().Rows
	row := rows[slices.IndexFunc(rows, func(row view.Row) bool { return row.ID == detail.ID })]
	if !row.IsChange() {
		row.Phrase = "does not change"
	}
	p.section("")
	p.lines(layout.Change(row, detail))
	for _, cause := range v.Causes().Groups {
		if slices.Contains(cause.Rows, row.ID) {
			p.section("First cause:")
			p.lines(layout.Cause(cause))
		}
	}
	return p.finish()
}

// causes prints the groups of more than one change, which a single trace does not show, and the hints.
func (p *Printer) causes(causes *view.Causes) {
	if lines := layout.KnockOnCauses(causes); len(lines) > 0 {
		p.section("Causes:")
		p.lines(lines)
	}
	for _, hint := range causes.Hints {
		p.section("")
		p.prose("", hint.Message, bold)
		p.section("")
		p.code("  ", hint.Moved)
	}
}

// Templates lists the rendered templates, each under the address that renders it.
func (p *Printer) Templates(v *view.View) error {
	templates := v.Templates()
	if len(templates) == 0 {
		p.write("No template reaches a resource or an output.\n")
		return p.finish()
	}
	counts := map[string]int{}
	for _, template := range templates {
		counts[template.Address]++
	}
	table := tabwriter.NewWriter(p.out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "ADDRESS\tTEMPLATE\tAT\tRESULT") // The printer keeps any error.
	for _, template := range templates {
		address, result := template.Address, templateResults[template.Action]
		if counts[address] > 1 {
			address = template.ID
		}
		if template.Holes > 0 {
			result += ", " + view.Count(template.Holes, "hole")
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", address, layout.Join(" ", template.Kind, template.Name), layout.At(template.Place), result)
	}
	_ = table.Flush()
	return p.finish()
}

var templateResults = map[view.Action]string{view.NoOp: "unchanged", view.Create: "new", view.Update: "changed"}
