package layout

import (
	"slices"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/view"
)

// Change lays out one row with its detail.
func Change(row view.Row, detail *view.Detail) []Line {
	var l listing
	heading := Styled(Join(" ", row.Title(), row.Phrase), RoleHeading)
	if row.Action.Destroys() {
		heading = slices.Concat(Styled(row.Title()+" ", RoleHeading), Styled(row.Phrase, RoleDanger))
	}
	l.add(0, "#", heading)
	for _, note := range detail.Notes {
		l.add(0, "#", Plain("("+note+")"))
	}
	l.add(0, Symbol(row), Plain(detail.Declaration+" {"), comment(Join(", ", At(detail.Place), Grade(row)), RoleComment))
	l.members(detail.Attributes, 1, "attribute")
	l.add(0, "", Plain("}"))
	l.followers(row)
	return append(l.lines, Traces(detail.Traces)...)
}

// Grade says how far a row can be trusted, and who said so.
func Grade(row view.Row) string { return Join(" from ", row.Grade, row.Origin) }

// Outputs lays out the outputs that change.
func Outputs(v *view.View) []Line {
	var nodes []view.Node
	for _, output := range v.Overview().Outputs {
		if output.Action != view.NoOp {
			detail, _ := v.Detail(output.ID)
			nodes = append(nodes, outputNodes(output, detail)...)
		}
	}
	return Nodes(nodes, 0)
}

func outputNodes(output view.Output, detail *view.Detail) []view.Node {
	own := slices.Clone(detail.Attributes)
	own[0].Notes = slices.Concat(own[0].Notes, detail.Notes)
	if note := OutputNote(output); note != "" {
		own[0].Notes = slices.Insert(own[0].Notes, 0, note)
	}
	if own[0].Action == view.NoOp {
		own[0].Action = output.Action
	}
	return own
}

// OutputNote returns the note beside an output's change, such as "pruned from the state", or "".
func OutputNote(output view.Output) string {
	switch {
	case output.RenamedTo != "":
		return "pruned from the state; renamed to " + output.RenamedTo
	case output.Action == view.Delete:
		return "pruned from the state"
	case output.RenamedFrom != "":
		return "renamed from " + output.RenamedFrom
	case output.MayChange:
		return "may change"
	}
	return ""
}

// Summary lays out each change on one line, with no value.
func Summary(overview *view.Overview) []Line {
	var l listing
	for _, row := range Changes(overview.Rows) {
		l.add(0, Symbol(row), Plain(row.Title()+" "+row.Phrase), comment(Join(", ", forcedBy(row), movedFrom(row)), RoleComment))
		l.followers(row)
	}
	for _, output := range overview.Outputs {
		if output.Action != view.NoOp {
			l.add(0, symbols[output.Action], Plain(output.ID), comment(OutputNote(output), RoleComment))
		}
	}
	return l.lines
}

func forcedBy(row view.Row) string {
	if len(row.ForcingArguments) == 0 {
		return ""
	}
	return "by " + strings.Join(row.ForcingArguments, ", ")
}

func movedFrom(row view.Row) string {
	if row.MovedFrom == "" {
		return ""
	}
	return "from " + row.MovedFrom
}

// Changes returns the rows to which something happens, the most destructive first.
func Changes(rows []view.Row) []view.Row {
	changes := slices.DeleteFunc(slices.Clone(rows), func(row view.Row) bool { return !row.IsChange() })
	order.Sort(changes, func(a, b view.Row) int { return b.Action.Severity() - a.Action.Severity() })
	return changes
}
