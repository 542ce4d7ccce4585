package explain

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/facts"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/view/document"
)

// maxTraceVisits bounds the work for one argument. A trace that reaches it ends at what it has found.
const maxTraceVisits = 5000

const anyExpression = "the expression"

// Step is one link of a trace. The steps of a trace are a tree in reading order.
type Step struct {
	Depth   int
	Subject string
	Place   hcl.Range
	// Before and After are nil where a value cannot be told, or may not be shown.
	Before, After *document.Value
	Note          string
	// Change is set if the step is another object's change.
	Change *plan.Change
	// IsOrigin is set where the trace ends. IsCertain is set if that origin is known to have changed or
	// to be unknown; otherwise it is one of several that could have.
	IsOrigin, IsCertain bool
	// IsCircumstance is set on an origin that is no edit of the configuration, such as a taint.
	IsCircumstance bool

	// isOutside is set for a value from outside a wrapper's files. Several may have one place, as a dependency's outputs do.
	isOutside bool
	// isUnknown is set on an origin whose value is unknown, and which is no change.
	isUnknown bool
	// identity is the same for one edit in every module instance in which it appears. It is set on a root cause.
	identity string
}

// suspect is a value that may be the reason why an argument differs from the state.
type suspect struct {
	trace.Site
	// before is its old value, if the state tells.
	before *document.Value
	// parent is the position of the step that it feeds, or -1.
	parent int
	// isCertain is set while nothing else could explain the difference.
	isCertain bool
	// isPrivate is set once old values may be parts of secrets, and isConcealed once new ones are secrets.
	isPrivate, isConcealed bool
}

// then returns the suspect for a site that supplies this one's value, in whole or in part.
func (s suspect) then(next trace.Site, before *document.Value) suspect {
	s.Site, s.before = next, before
	return s
}

// maybe returns the suspect for one of several sites that could be the cause, with no old value.
func (s suspect) maybe(next trace.Site) suspect {
	s.Site, s.before, s.isCertain = next, nil, false
	return s
}

// investigation follows one argument back. Its steps are in the order of a depth-first search.
type investigation struct {
	*Explainer
	// drafts renders the unknown pieces of texts, within one budget for the whole trace.
	drafts  *renderer
	steps   []Step
	parents []int
	seen    map[trace.Key]bool
	// sharedVisits counts those of the branches that it has taken over. isBranch is set if it is one itself.
	sharedVisits int
	isBranch     bool
	// hasMoved is set if the object had another address, and so may have had another key.
	hasMoved bool
	// earlier is the old object when two revisions are compared, whose holes name what it read too.
	earlier document.Value
}

func (e *Explainer) trace(change *plan.Change, start ...suspect) []Step {
	t := investigation{Explainer: e, drafts: &renderer{Explainer: e}, seen: map[trace.Key]bool{}, hasMoved: change.MovedFrom != nil}
	if e.plan.Basis == plan.AgainstCode && change.Uncertainty != plan.MayChange {
		t.earlier = document.FromCty(change.Before)
	}
	t.follow(start)
	return t.leadingToOrigins()
}

func (t *investigation) follow(start []suspect) {
	pending := slices.Clone(start)
	slices.Reverse(pending)
	for len(pending) > 0 && len(t.seen)+t.sharedVisits < maxTraceVisits {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		next.Site = t.tracer.Outermost(next.Site)
		key := next.Key()
		if t.seen[key] || next.isUnchanged() {
			continue
		}
		t.seen[key] = true
		next.isPrivate = next.isPrivate || t.holdsSecret(next)
		further := t.visitOnce(next, key)
		slices.Reverse(further)
		pending = append(pending, further...)
	}
}

func (s suspect) isUnchanged() bool {
	return s.before != nil && IsAlike(*s.before, document.FromCty(s.Value()))
}

// IsAlike compares as a conversion would: 80 is "80", a list is the set of its items, and null is absent.
func IsAlike(a, b document.Value) bool {
	switch {
	case a.Kind == document.Unknown || b.Kind == document.Unknown:
		return false
	case !a.HasItems() && !b.HasItems():
		return a.Text == b.Text
	case a.HasNames() && b.HasNames():
		// A name that both have is compared once, or each level would double the work.
		return !slices.ContainsFunc(a.Names, func(name string) bool { return !IsAlike(a.Get(name), b.Get(name)) }) &&
			!slices.ContainsFunc(b.Names, func(name string) bool {
				_, isShared := slices.BinarySearch(a.Names, name)
				return !isShared && !IsAlike(a.Get(name), b.Get(name))
			})
	case a.Kind == document.Set || b.Kind == document.Set:
		return document.Unordered(a).Equal(document.Unordered(b))
	}
	return a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, IsAlike)
}

func (t *investigation) holdsSecret(s suspect) bool {
	return !t.Reveal && s.before != nil && (t.isSecret(s.Site) || s.before.Contains(func(item document.Value) bool {
		return item.Sensitive || t.HoldsSecret(item.Text)
	}))
}

// add records a step, and returns the suspect with that step as its parent.
func (t *investigation) add(s suspect, step Step) suspect {
	t.steps, t.parents = append(t.steps, step), append(t.parents, s.parent)
	s.parent = len(t.steps) - 1
	return s
}

// end records an origin, with its old and new values if they may be shown.
func (t *investigation) end(s suspect, step Step) []suspect {
	step.isUnknown = step.Change == nil && !s.Value().IsKnown()
	step.IsOrigin, step.IsCertain = true, step.IsCertain || s.isCertain
	if !s.isConcealed && !t.isSecret(s.Site) {
		if step.After = new(document.FromCty(s.Value())); !s.isPrivate && s.isCertain {
			step.Before = s.before
		}
		// An old number that was recovered from a text is a string, so it is converted back.
		if old := step.Before; old != nil && step.After.Kind == document.Literal && old.Kind == document.String && json.Valid([]byte(old.Text)) {
			step.Before = &document.Value{Kind: document.Literal, Text: old.Text}
		}
	}
	t.add(s, step)
	return nil
}

// wasRead reports whether a hole in the old object names a subject.
func (t *investigation) wasRead(subject string) bool {
	name := strings.ReplaceAll(subject, `"`, "'")
	return t.earlier.Contains(func(old document.Value) bool { return strings.Contains(old.Text, name) })
}

// leadingToOrigins returns the steps that lead to an origin, with their depths set.
func (t *investigation) leadingToOrigins() []Step {
	isKept := make([]bool, len(t.steps))
	for i, step := range t.steps {
		// An unknown that both revisions read is no cause of a certain change.
		if step.isUnknown && t.wasRead(step.Subject) {
			t.steps[i].IsOrigin, t.steps[i].IsCertain = false, false
		}
	}
	if slices.ContainsFunc(t.steps, func(step Step) bool { return step.IsCertain }) {
		// Any expression might have been edited; that is worth saying only while nothing better is known.
		for i, step := range t.steps {
			t.steps[i].IsOrigin = step.IsOrigin && (step.IsCertain || step.Subject != anyExpression)
		}
	}
	for i, step := range slices.Backward(t.steps) {
		if isKept[i] = isKept[i] || step.IsOrigin; isKept[i] && t.parents[i] >= 0 {
			isKept[t.parents[i]] = true
		}
	}
	for i, parent := range t.parents {
		if parent >= 0 {
			t.steps[i].Depth = t.steps[parent].Depth + 1
		}
	}
	kept := t.steps[:0]
	for i, step := range t.steps {
		if isKept[i] {
			kept = append(kept, step)
		}
	}
	return kept
}

func (t *investigation) visit(s suspect) []suspect {
	if next, ok := t.tracer.Hop(s.Site); ok {
		return t.pass(s, next)
	}
	if s.IsConstant() {
		return t.end(s, Step{Subject: "the literal", Place: s.Place()})
	}
	for _, attempt := range []func(suspect) ([]suspect, bool){t.members, t.reference, t.text, t.decoded} {
		if further, ok := attempt(s); ok {
			return further
		}
	}
	return t.guess(s)
}

func (t *investigation) pass(s suspect, next trace.Hop) []suspect {
	s.isConcealed = s.isConcealed || (next.Conceals && !t.Reveal)
	if next.Name != "" {
		step := Step{Subject: next.Name, Place: next.Place}
		if next.To.IsConstant() {
			step.Place = t.literalPlace(next.To)
			return t.end(s, step)
		}
		s = t.add(s, step)
	}
	var further []suspect
	for _, selector := range next.Selectors {
		// An unknown is explained by where it comes from, whatever chose it.
		if values.IsWhollyKnown(s.Value()) && !selector.IsConstant() && selector.Exists() && !selector.IsInstanceKey() && s.couldHaveSwitched(next) {
			further = append(further, s.maybe(selector))
		}
	}
	s.isCertain = s.isCertain && len(further) == 0
	return append([]suspect{s.then(next.To, s.before)}, further...)
}

// maxAlternatives bounds the search of a collection for an old value.
const maxAlternatives = 200

// couldHaveSwitched reports whether another branch or element could have produced the old value. If not, the condition or index alone cannot be what
// changed.
func (s suspect) couldHaveSwitched(next trace.Hop) bool {
	gives := func(other trace.Site) bool { return !other.Exists() || s.then(other, s.before).isUnchanged() }
	switch {
	case s.before == nil:
		return true
	case next.Otherwise.Expr != nil:
		return gives(next.Otherwise)
	case next.Among.Expr != nil:
		if values.Length(next.Among.Value()) > maxAlternatives {
			return true
		}
		keys, _ := next.Among.Keys()
		return slices.ContainsFunc(keys, func(key addrs.Key) bool { return gives(next.Among.At(key).At(s.Path...)) })
	}
	return true
}

// literalPlace returns the source range of the part of a constant that a site selects.
func (t *investigation) literalPlace(s trace.Site) hcl.Range {
	end, _ := t.tracer.Narrow(s)
	return end.Place()
}

// guess returns the suspects for a computed value: its unknown inputs if it has any, and otherwise all that are not constant.
func (t *investigation) guess(s suspect) []suspect {
	var known, unknown []suspect
	for _, input := range t.tracer.Inputs(s.Site) {
		if input.IsConstant() || !input.Exists() {
			continue
		}
		if values.IsWhollyKnown(input.Value()) {
			known = append(known, s.maybe(input))
		} else {
			unknown = append(unknown, s.then(input, nil))
		}
	}
	if function, _ := s.Call(); !values.IsWhollyKnown(s.Value()) {
		if len(unknown) == 0 {
			return t.end(s, Step{Subject: nameOf(s.Site), Place: s.Place(), Note: "not known before the apply", IsCircumstance: true, IsCertain: true})
		}
		return unknown
	} else if facts.Of(function).Renders {
		return known
	}
	// The expression itself may have been edited, as well as anything that it reads.
	if s.before != nil {
		t.add(s, Step{Subject: anyExpression, Place: s.Place(), IsOrigin: true, IsCertain: s.isCertain && len(known) == 0})
	}
	return known
}

// members follows the items in which two collections differ.
func (t *investigation) members(s suspect) ([]suspect, bool) {
	items := t.tracer.Items(s.Site)
	if items == nil || s.before == nil || s.before.Kind == document.Set {
		return nil, false
	}
	after := document.FromCty(s.Value())
	isRemoved := func(name string) bool {
		return after.Get(name).Kind == document.Null && s.before.Get(name).Kind != document.Null
	}
	if slices.ContainsFunc(s.before.Names, isRemoved) || (s.before.Kind == document.List && len(s.before.Items) != len(items)) {
		return nil, false
	}
	further := make([]suspect, len(items))
	for i, item := range items {
		further[i] = s.then(item, new(s.before.At(item.Path[len(item.Path)-1])))
	}
	return further, true
}
