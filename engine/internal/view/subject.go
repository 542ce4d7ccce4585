package view

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/explain/document"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/provider"
	"github.com/planlens/planlens/engine/internal/schema"
	"github.com/planlens/planlens/engine/internal/state"
)

// subject is what an ID stands for. One of its pointers is set.
type subject struct {
	change  *plan.Change
	isDrift bool
	data    *plan.DataResult
	output  *plan.OutputChange
	object  *state.Object
}

// Detail opens a row, an output or a data source.
func (v *View) Detail(id string) (*Detail, bool) {
	v.Overview()
	s, ok := v.subjects[id]
	if !ok {
		return nil, false
	}
	detail := &Detail{ID: id}
	if s.output != nil {
		detail.Attributes = v.outputNodes(s.output)
		if s.output.Doubt != "" {
			detail.Notes = []string{Clean("it hangs on " + s.output.Doubt + ", which is not readable offline")}
		}
		return detail, true
	}
	change := v.asChange(s)
	detail.Declaration = declaration(change.Addr.Resource)
	detail.Attributes = v.objectNodes(s, change)
	if s.change != nil {
		detail.Notes = v.changeNotes(change)
	}
	return detail, true
}

// asChange gives any subject but an output in one form.
func (v *View) asChange(s subject) *plan.Change {
	switch {
	case s.data != nil:
		return &plan.Change{Addr: s.data.Addr, Type: s.data.Type, Action: plan.NoOp, Before: s.data.Value, After: s.data.Value}
	case s.object != nil:
		value := v.decode(s.object)
		return &plan.Change{Addr: s.object.Addr, Action: plan.NoOp, Before: value, After: value}
	}
	return s.change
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
	switch {
	case change.Action == plan.Forget:
		after = before
	case change.Action == plan.Read, s.data != nil, before != nil && before.Kind == document.Unknown:
		before = nil
	}
	var block *schema.Block
	if change.Type != nil {
		block = change.Type.Schema
	}
	d := v.differFor(s)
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

// settle makes nodes read as a value that simply is.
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
			forces = append(forces, force{keysOf(path), action})
		}
	}
	return forces
}

// keysOf follows a path until it enters a set of objects.
func keysOf(path cty.Path) []addrs.Key {
	var keys []addrs.Key
	for _, step := range path {
		key, ok := addrs.PathKey(step)
		if !ok {
			break
		}
		keys = append(keys, key)
	}
	return keys
}

func (v *View) differFor(s subject) *differ {
	d := &differ{masker: v.masker}
	switch {
	case s.output != nil:
		if d.verbatim = v.isState; s.output.Doubt != "" {
			d.doubts = map[string]string{"": s.output.Doubt}
		}
	case s.data != nil && s.data.From != provider.FromProvider:
		d.doubts = map[string]string{"": s.data.Addr.String()}
	case s.change != nil:
		d.doubts = s.change.Doubts
		d.unhashed = func(_ []addrs.Key, digest document.Digest) (string, bool) {
			text, ok := v.textBehind(digest)
			return text, ok && !holds(s.change, text)
		}
	}
	return d
}

// holds reports whether an object has a text in the clear, so that its hash says nothing more.
func holds(change *plan.Change, text string) bool {
	return document.FromCty(change.After).Contains(func(item document.Value) bool { return item.Text == text })
}

func (v *View) changeNotes(change *plan.Change) []string {
	var notes []string
	note := func(format string, args ...any) { notes = append(notes, Clean(fmt.Sprintf(format, args...))) }
	if reason := reasonOf(change); reason != "" {
		note("%s", reason)
	}
	for _, trigger := range change.Triggers {
		note("because %s changes", trigger)
	}
	if change.Deposed != "" {
		note("left over from a replacement that did not finish")
	}
	if change.MovedFrom != nil {
		note("moved from %s", change.MovedFrom)
	}
	if change.Import != nil && change.Import.ID != "" {
		note("imported from %s", v.quoted(change.Import.ID))
	}
	if change.Import != nil && change.Action.Destroys() {
		note("warning: this destroys the object that is imported")
	}
	if sources := slices.Compact(slices.Sorted(maps.Values(change.Doubts))); change.Uncertainty == plan.MayChange && len(sources) > 0 {
		note("it hangs on what is not readable offline: %s", strings.Join(sources, ", "))
	}
	return notes
}
