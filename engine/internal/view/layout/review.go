package layout

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/view"
)

// The headings of a review.
const (
	DestroyedHeading = "Destroyed or replaced"
	AccessHeading    = "Policies, permissions and network rules"
	UnreadHeading    = "Changed, and read by no root"
)

// TableHeadings name the columns of a review's table.
var TableHeadings = []string{"Root", "Environment", "Add", "Change", "Replace", "Destroy", "Also"}

// TableRow is a root in those of its environments that have the same counts.
type TableRow struct {
	Path         string
	Environments []string
	// Counts are empty where they are zero.
	Counts [4]string
	Also   string
	// Rank is higher for a row that matters more, and zero for one that has no change.
	Rank int
}

// Table has a row for each root that was planned, those that matter most first.
func Table(review *view.Review) (rows []TableRow) {
	start := 0
	for _, root := range review.Roots {
		if root.Status == view.RootUntouched {
			continue
		}
		row := tableRow(root)
		if len(rows) > 0 && rows[start].Path != row.Path {
			start = len(rows)
		}
		same := slices.IndexFunc(rows[start:], func(each TableRow) bool {
			return each.Counts == row.Counts && each.Also == row.Also && each.Rank == row.Rank
		})
		if same < 0 {
			rows = append(rows, row)
		} else {
			rows[start+same].Environments = append(rows[start+same].Environments, row.Environments...)
		}
	}
	order.Sort(rows, func(a, b TableRow) int { return b.Rank - a.Rank })
	return rows
}

func tableRow(root view.ReviewedRoot) TableRow {
	row := TableRow{Path: root.Path, Rank: 4 - slices.Index([]bool{root.HasNewError, root.Destructive, root.HasChanges, len(root.Diagnostics) > 0, true}, true)}
	if root.Environment != "" {
		row.Environments = []string{root.Environment}
	}
	also := []string{root.Phrase}
	tally := func(count int, what string) {
		if count > 0 {
			also = append(also, fmt.Sprintf("%d %s", count, what))
		}
	}
	counted := func(count int, noun string) { tally(count, strings.TrimLeft(view.Count(count, noun), "0123456789 ")) }
	if root.Plan == nil {
		if len(root.Diagnostics) > 0 {
			also[0] = Join(": ", root.Phrase, root.Diagnostics[0].Summary)
		}
		row.Also = also[0]
		return row
	}
	overview := root.Plan.Overview
	counts := overview.Counts
	for i, count := range []int{counts.Create, counts.Update, counts.Replace + counts.ForgetThenCreate, counts.Delete} {
		if count > 0 {
			row.Counts[i] = strconv.Itoa(count)
		}
	}
	tally(counts.UpdateOrReplace, "to update or replace")
	tally(counts.MayChange+counts.Follow, "may change")
	tally(counts.Forget, "to forget")
	tally(counts.Import, "to import")
	tally(counts.Move, "to move")
	tally(counts.Invoke, "to invoke")
	tally(len(overview.Undecided), "undecided")
	// The phrase says what the edit of the root as a whole does.
	counted(len(slices.DeleteFunc(slices.Clone(overview.Edits), func(edit view.Edit) bool { return edit.Address == view.WholeRoot })), "edit")
	counted(counts.Outputs, "output")
	if slices.ContainsFunc(overview.Edits, func(edit view.Edit) bool { return edit.Address == "terraform.backend" }) {
		also = append(also, "the backend is edited")
	}
	if !root.HasChanges {
		also = append(also, "no changes")
	}
	counted(len(root.Diagnostics), "warning")
	row.Also = Join(", ", also...)
	return row
}

// Section is what some roots and environments have in common. Nothing in it is in another.
type Section struct {
	// Roots are in order, and what differs between them is shown as the first has it.
	Roots []*view.ReviewedRoot
	Items []Item
}

// Item is a change, an edit or anything else that a review says of a root. It has Lines, a Sentence or a Diagnostic.
type Item struct {
	Lines      []Line
	Sentence   string
	Diagnostic *view.Diagnostic
	// Brief has no value, and is set beside Lines.
	Brief []Line

	// signature is the same for two items if they differ at most in what does not change.
	signature string
	address   string
}

// Names lists the roots, each with its environments.
func (s Section) Names() (names []string) {
	for roots := s.Roots; len(roots) > 0; {
		var environments []string
		path := roots[0].Path
		for ; len(roots) > 0 && roots[0].Path == path; roots = roots[1:] {
			environments = append(environments, roots[0].Environment)
		}
		if listed := Some(environments); listed != "" {
			path += " (" + listed + ")"
		}
		names = append(names, path)
	}
	return names
}

// Title names the first few roots.
func (s Section) Title() string { return Some(s.Names()) }

// Caveat says whose values are shown, or is empty if there is no choice.
func (s Section) Caveat() string {
	first, last := s.Roots[0], s.Roots[len(s.Roots)-1]
	switch {
	case first == last:
		return ""
	case first.Path == last.Path:
		return "The same in each. Names and unchanged values are those of " + first.Environment + "."
	}
	return "The same in each. Names and unchanged values are those of " + first.Title() + "."
}

// sections shows each item once, for all the roots that have it. An item also counts as the same if one environment's
// name stands where another has its own.
func sections(review *view.Review, itemsOf func(*view.ReviewedRoot) []Item) (found []Section) {
	type shared struct {
		Item
		roots []int
	}
	var all []*shared
	bySignature := map[string]*shared{}
	for i := range review.Roots {
		root := &review.Roots[i]
		for _, item := range itemsOf(root) {
			exact := item.address + "\x00" + item.signature
			named := exact
			if item.Lines != nil && root.Environment != "" {
				named = root.Path + "\x00" + item.address + "\x00" + strings.ReplaceAll(item.signature, root.Environment, "\x00")
			}
			same := cmp.Or(bySignature[exact], bySignature[named])
			if same == nil {
				same = &shared{Item: item}
				all, bySignature[exact], bySignature[named] = append(all, same), same, same
			}
			if len(same.roots) == 0 || same.roots[len(same.roots)-1] != i {
				same.roots = append(same.roots, i)
			}
		}
	}
	order.Sort(all, func(a, b *shared) int {
		return cmp.Or(a.roots[0]-b.roots[0], len(b.roots)-len(a.roots), slices.Compare(a.roots, b.roots))
	})
	for i, each := range all {
		if i == 0 || !slices.Equal(each.roots, all[i-1].roots) {
			var section Section
			for _, root := range each.roots {
				section.Roots = append(section.Roots, &review.Roots[root])
			}
			found = append(found, section)
		}
		found[len(found)-1].Items = append(found[len(found)-1].Items, each.Item)
	}
	return found
}

// Parts are a review's sections, in the order in which they are drawn.
type Parts struct {
	// Destroyed only names what Access and Changes show in full.
	Destroyed, Access, Changes []Section
	// Background says how the roots were planned, and what qualifies their plans.
	Background []Section
}

// Review divides what a review says of its roots.
func Review(review *view.Review) Parts {
	return Parts{
		Destroyed: sections(review, destroyedItems),
		Access:    sections(review, func(root *view.ReviewedRoot) []Item { return changeItems(root, true) }),
		Changes: sections(review, func(root *view.ReviewedRoot) []Item {
			return append(diagnosticItems(root), changeItems(root, false)...)
		}),
		Background: background(review),
	}
}

// UntouchedRoots is the sentence for the roots that were not planned, or empty.
func UntouchedRoots(review *view.Review) string {
	planned, all := map[string]bool{}, map[string]bool{}
	environments := 0
	for _, root := range review.Roots {
		all[root.Path] = true
		if root.Status != view.RootUntouched {
			planned[root.Path] = true
		}
	}
	for _, root := range review.Roots {
		if root.Status == view.RootUntouched && planned[root.Path] {
			environments++
		}
	}
	var parts []string
	if others := len(all) - len(planned); others > 0 {
		parts = append(parts, view.Count(others, "root"))
	}
	if environments > 0 {
		parts = append(parts, view.Count(environments, "other environment"))
	}
	if len(parts) == 0 {
		return ""
	}
	return "Not planned, since they read nothing that changed: " + strings.Join(parts, " and ") + "."
}

// Basis says what a review compares with, and what it therefore cannot see.
func Basis(review *view.Review) string {
	const shortCommit = 12
	base := cmp.Or(review.Base, "the base revision")
	if _, err := hex.DecodeString(base); err == nil && len(base) > shortCommit {
		base = base[:shortCommit]
	}
	return "Compared offline with the code of " + base + ", not with a state. Drift, and changes that were never applied, are not seen."
}

// OtherFiles is the sentence for the changed files that no root read, and that are neither configuration nor variables.
func OtherFiles(names []string) string {
	return "Other changed files that no root read: " + Some(names) + "."
}
