package terminal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planlens/planlens/engine/internal/view"
	"github.com/planlens/planlens/engine/internal/view/layout"
)

// State prints each object of a state, and its outputs.
func (p *Printer) State(v *view.View) error {
	overview := v.Overview()
	for _, row := range overview.Rows {
		detail, _ := v.Detail(row.ID)
		p.section("")
		p.colored("# "+layout.Join(" ", row.Title(), row.Phrase)+":", bold)
		p.write("\n" + detail.Declaration + " {\n")
		p.lines(layout.Nodes(detail.Attributes, 0))
		p.write("}\n")
	}
	if len(overview.Outputs) > 0 {
		p.section("Outputs:")
		p.section("")
		p.outputs(v)
	}
	p.section("")
	p.prose("", strings.Join(append(slices.Clone(overview.Notes), overview.Headline), "\n"), dim)
	return p.finish()
}

// Outputs prints "name = value" for each output of a state.
func (p *Printer) Outputs(v *view.View) error {
	p.outputs(v)
	return p.finish()
}

func (p *Printer) outputs(v *view.View) {
	for _, output := range v.Overview().Outputs {
		detail, _ := v.Detail(output.ID)
		p.write(output.Name + " = ")
		p.literal(detail.Attributes[0], "", "")
	}
}

// Output prints the value of one output of a state.
func (p *Printer) Output(v *view.View, name string) error {
	detail, ok := v.Detail("output." + name)
	if !ok {
		return fmt.Errorf("the state has no output %q", name)
	}
	p.literal(detail.Attributes[0], "", "")
	return p.finish()
}

// literal prints a value that does not change as a configuration would write it.
func (p *Printer) literal(node view.Node, indent, ending string) {
	opening, closing := "{", "}"
	switch node.Shape {
	case view.ShapeValue:
		p.text(slices.Concat(node.After, layout.Plain(ending)))
		return
	case view.ShapeText:
		p.write("<<EOT\n")
		for _, line := range node.Lines {
			p.text(line.Text)
		}
		if p.write("EOT\n"); ending != "" {
			p.write(indent + ending + "\n")
		}
		return
	case view.ShapeList:
		opening, closing = "[", "]"
	default:
	}
	if p.write(opening); len(node.Children) > 0 {
		p.write("\n")
		closing = indent + closing
	}
	for _, child := range node.Children {
		if node.Shape == view.ShapeList {
			p.write(indent + "  ")
			p.literal(child, indent+"  ", ",")
		} else {
			p.write(indent + "  " + child.Name + " = ")
			p.literal(child, indent+"  ", "")
		}
	}
	p.write(closing + ending + "\n")
}
