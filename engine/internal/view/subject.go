package view

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/schema"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/provider"
	"github.com/planlens/planlens/engine/internal/state"
	"github.com/planlens/planlens/engine/internal/view/document"
	"github.com/planlens/planlens/engine/internal/view/explain"
)

// subject is what a row's ID refers to. One of its pointers is set.
type subject struct {
	change  *plan.Change
	isDrift bool
	data    *plan.DataResult
	output  *plan.OutputChange
	object  *state.Object
	// invocation is set beside change, whose After then holds the action's arguments.
	invocation *plan.PlannedInvocation
}

// Detail returns the expanded form of a row, an output or a data source.
func (v *View) Detail(id string) (*Detail, bool) { return v.detail(id, false) }

func (v *View) detail(id string, full bool) (*Detail, bool) {
	v.Overview()
	s, ok := v.subjects[id]
	if !ok {
		return nil, false
	}
	detail := &Detail{ID: id}
	if s.output != nil {
		detail.Attributes = v.outputNodes(s.output)
		if tree := v.plan.Config; tree != nil && tree.Outputs[s.output.Name] != nil {
			detail.Place = v.placeOf(tree.Outputs[s.output.Name].Range)
		}
		if s.output.Doubt.IsSet() {
			detail.Notes = []string{Clean("it depends on " + s.output.Doubt.Source + ", which cannot be determined offline")}
		}
		return detail, true
	}
	change := v.asChange(s)
	detail.Declaration, detail.Place = declaration(change.Addr.Resource), v.placeOfBlock(change.Addr.Config())
	detail.Attributes = v.objectNodes(s, change)
	if s.change != nil {
		detail.Notes = v.changeNotes(change, full)
		if change.Action == plan.Update && change.Uncertainty == "" && v.plan.Foreign != nil && !slices.ContainsFunc(detail.Attributes, isChanged) {
			detail.Notes = append(detail.Notes, "no value differs: only a type, or what the configuration marks as sensitive, changes")
		}
	}
	if s.change != nil && !s.isDrift {
		detail.Traces = v.traces(change, full)
	}
	return detail, true
}

// asChange returns any subject other than an output as a change. A data source or stored object becomes a no-op.
func (v *View) asChange(s subject) *plan.Change {
	switch {
	case s.data != nil:
		return &plan.Change{Addr: s.data.Addr, Type: s.data.Type, Action: plan.NoOp, Before: s.data.Value, After: s.data.Value}
	case s.object != nil:
		value := v.decode(s.object)
		return &plan.Change{Addr: s.object.Addr, Action: plan.NoOp, Before: value, After: value}
	}
	return s.change.Load()
}

func declaration(resource addrs.Resource) string {
	keyword := string(resource.Mode)
	if resource.Mode == addrs.Managed {
		keyword = "resource"
	}
	return Clean(keyword) + " " + addrs.Quote(resource.Type) + " " + addrs.Quote(resource.Name)
}

func (v *View) objectNodes(s subject, change *plan.Change) []Node {
	name := change.Addr.Resource.Type
	before, after := shown(change.Before, name, change.Type), shown(change.After, name, change.Type)
	if change.Spelt != cty.NilVal {
		after = shown(change.Spelt, name, change.Type)
	}
	switch {
	case change.Action == plan.Forget:
		after = before
	case change.Action == plan.Read, s.data != nil, before != nil && before.Kind == document.Unknown:
		before = nil
	}
	if before != nil && !v.isState {
		markLiterals(before, v.leakedIn(explain.Subject{Instance: change.Addr}))
	}
	var block *schema.Block
	if change.Type != nil {
		block = change.Type.Schema
	}
	d := v.differFor(s)
	d.isOpen = v.holdsOnlyWhatIsWritten(change) && v.plan.Basis != plan.AgainstCode
	d.isBlankCertain = change.Type == nil || change.Type.Grade == "" || change.Type.Grade == provider.Exact
	if v.plan.Foreign != nil && change.Action != plan.NoOp {
		d.marksAt = marksOf(change)
	}
	if d.isSensitive(before) || d.isSensitive(after) || (after != nil && !after.HasNames()) {
		return d.value(before, after, spot{})
	}
	nodes := d.attributes(before, after, block, spot{forces: forcesOf(change)})
	switch {
	case s.change == nil:
		settle(nodes)
	case before != nil && after != nil && change.Import == nil:
		fold(nodes, ShapeBlock)
	}
	return nodes
}

// holdsOnlyWhatIsWritten reports whether a planned object lacks what only its provider could have said.
// In a foreign plan a type is open because its schema may be of another version, but the object is whole.
func (v *View) holdsOnlyWhatIsWritten(change *plan.Change) bool {
	return change.Type != nil && change.Type.Open && (v.plan.Foreign == nil || change.Type.Grade == provider.Inferred)
}

// marksOf returns a function that reports which sides a change itself marks as sensitive at a path. List items may have shifted, so it reports both as
// marked unless the two sides are equal.
func marksOf(change *plan.Change) func([]addrs.Key) (before, after bool) {
	sides := sync.OnceValues(func() (_, _ document.Value) { return document.FromCty(change.Before), document.FromCty(change.After) })
	return func(path []addrs.Key) (bool, bool) {
		before, after := sides()
		if before, after = explain.ValueAt(before, path), explain.ValueAt(after, path); !before.Equal(after) {
			return true, true
		}
		return before.Sensitive, after.Sensitive
	}
}

// settle sets the action of the nodes and all their parts to NoOp, so that they are drawn as a plain value and not as a diff.
func settle(nodes []Node) {
	for i := range nodes {
		nodes[i].Action = NoOp
		for line := range nodes[i].Lines {
			nodes[i].Lines[line].Action = NoOp
		}
		settle(nodes[i].Children)
	}
}

func forcesOf(change *plan.Change) []force {
	var forces []force
	for action, paths := range map[Action][]cty.Path{Replace: change.ReplacePaths, UpdateOrReplace: change.MayReplacePaths} {
		for _, path := range paths {
			forces = append(forces, force{explain.KeysOf(path), action})
		}
	}
	return forces
}

func (v *View) differFor(s subject) *differ {
	d := &differ{masker: v.masker}
	if v.isExplained {
		d.configured = v.hiddenLeaks(s)
	}
	var of explain.Subject
	// A binary plan is drawn from its values alone, as its JSON must be.
	d.isUntyped = v.plan.Foreign != nil
	drawsFromConfig := v.plan.Evaluation != nil && v.plan.Foreign == nil
	switch {
	case s.object != nil || s.isDrift || s.invocation != nil:
		return d
	case s.output != nil:
		if of.Output, d.verbatim = s.output.Name, v.isState; s.output.Doubt.IsSet() {
			d.doubts = addrs.Doubts{"": s.output.Doubt}
		}
	case s.data != nil:
		of.Instance, d.doubts = s.data.Addr, addrs.Doubts{"": addrs.Unreadable(s.data.Addr)}
	default:
		of.Instance, d.doubts = s.change.Addr, s.change.Doubts
		d.unhashed = func(path []addrs.Key, digest document.Digest) (string, bool) {
			if drawsFromConfig {
				if text, ok := v.explainer().Unhashed(of, argumentOf(of, path), digest); ok && !v.isConcealed(of, path) {
					return text, true
				}
			}
			text, ok := v.asInJSON().textBehind(digest)
			return text, ok && !holds(s.change, text)
		}
	}
	if drawsFromConfig {
		d.configured = v.configuredTexts(of)
	}
	return d
}

func (v *View) placeOfBlock(addr addrs.ConfigResource) *Place {
	if v.plan.Config != nil {
		if block := v.plan.Config.Resource(addr); block != nil {
			return v.placeOf(block.Range)
		}
	}
	return nil
}

// holds reports whether the planned object contains a text unhashed, so that there is no need to show it for a hash too.
func holds(change *plan.Change, text string) bool {
	return document.FromCty(change.After).Contains(func(item document.Value) bool { return item.Text == text })
}

// changeNotes lists only the first triggers and differences, unless full is set.
func (v *View) changeNotes(change *plan.Change, full bool) []string {
	var notes []string
	note := func(format string, args ...any) { notes = append(notes, Clean(fmt.Sprintf(format, args...))) }
	if reason := reasonOf(change); reason != "" {
		note("%s", reason)
	}
	if change.Action == plan.ForgetThenCreate {
		note("the old object only leaves the state, because its lifecycle block has destroy = false")
	}
	list := func(length int, noun string, noteOne func(int)) {
		for i := range length {
			if left := length - i; !full && i == briefSteps && left > 1 {
				note("%s: see -explain", Count(left, "more "+noun))
				return
			}
			noteOne(i)
		}
	}
	list(len(change.Triggers), "change", func(i int) { note("because %s changes", change.Triggers[i]) })
	if change.Deposed != "" {
		note("left over from a replacement that did not finish")
	}
	if change.MovedFrom != nil {
		note("moved from %s", change.MovedFrom)
	}
	if change.Import != nil && change.Import.ID != "" {
		note("imported from %s", v.quoted(change.Import.ID))
	}
	if change.Import != nil && change.Import.ID == "" && !change.Import.Identity.IsNull() {
		note("imported by its identity %s", inlineAfter(v.Value(change.Import.Identity, addrs.Doubt{})))
	}
	if isUnseenImport(change) {
		note("the object cannot be read offline, so a real plan may also update it, or even replace it, to match this block")
	} else if change.Import != nil && change.Action.Destroys() {
		note("warning: this destroys the object that is imported")
	}
	if sources := change.Doubts.Sources(); change.Uncertainty == plan.MayChange && len(sources) > 0 {
		note("it depends on %s, which cannot be determined offline", strings.Join(sources, ", "))
	}
	list(len(change.Differences), "difference", func(i int) { note("%s", v.phrase(change.Differences[i].String())) })
	return notes
}
