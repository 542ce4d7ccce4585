package explain

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/view/document"
)

// Trace follows the value at a path in a change back to what made it differ, or makes it unknown.
func (e *Explainer) Trace(change *plan.Change, path []addrs.Key) []Step {
	instance := e.instance(change.Addr)
	name, _ := trace.CutName(path)
	if instance == nil || name == "" {
		return nil
	}
	if drift := e.drift[change.Addr.String()]; drift != nil && drift.Action == plan.Update && e.isRestored(change, drift, path) {
		return []Step{{Subject: change.Addr.String() + trace.FormatKeys(path), Note: "was changed outside", IsCircumstance: true, IsOrigin: true, IsCertain: true}}
	}
	if steps, ok := e.untraceable(change, instance, path); ok {
		return steps
	}
	before, after := document.FromCty(change.Before), document.FromCty(change.After)
	blocks := blockValues{object: before}
	var suspects []suspect
	for _, written := range e.tracer.Arguments(instance, name) {
		shared := min(len(path), len(written.Within))
		if !written.InSet && !slices.Equal(written.Within[:shared], path[:shared]) {
			continue
		}
		start := suspect{Site: written.Site, parent: -1, isCertain: true}
		if deeper := written.At(path[shared:]...); deeper.Exists() && !written.InSet {
			start.Site, written.Within = deeper, slices.Concat(written.Within, path[shared:])
		}
		start.isConcealed = e.IsConcealed(Subject{Instance: change.Addr}, written.Within)
		if start, ok := e.compare(start, change, &blocks, after, written); ok {
			suspects = append(suspects, start)
		}
	}
	steps := e.trace(change, suspects...)
	switch old := ValueAt(before, path); {
	case len(steps) > 0 || before.Kind == document.Null:
	case len(suspects) > 0 && ValueAt(after, path).IsKnown():
		// The values are alike but for their types.
		steps = []Step{{Subject: anyExpression, Place: suspects[0].Place(), IsOrigin: true, IsCertain: true}}
	case old.Kind != document.Null && len(e.tracer.Arguments(instance, name)) == 0:
		steps = []Step{{Subject: name, Place: instance.Block.Config.Range, Note: "is not written", IsOrigin: true, IsCertain: true}}
	}
	return steps
}

// isRestored reports whether a change only puts back what has drifted.
func (e *Explainer) isRestored(change, drift *plan.Change, path []addrs.Key) bool {
	stored := ValueAt(document.FromCty(drift.Before), path)
	return !stored.Equal(ValueAt(document.FromCty(drift.After), path)) && stored.Equal(ValueAt(document.FromCty(change.After), path))
}

// compare returns an argument's suspect with its old value filled in. It reports false if the argument cannot be the cause.
func (e *Explainer) compare(start suspect, change *plan.Change, blocks *blockValues, after document.Value, written trace.Argument) (suspect, bool) {
	before := blocks.object
	switch {
	case before.Kind == document.Null || change.Action == plan.Read:
		return start, !values.IsWhollyKnown(start.Value())
	case written.InSet:
		return start.maybe(start.Site), !blocks.has(document.FromCty(start.Value()), written.Within)
	}
	old, planned := ValueAt(before, written.Within), ValueAt(after, written.Within)
	// A replacement makes computed values unknown, and drops the zero values that mean "not set".
	if old.Equal(planned) || (start.Value().IsNull() && (planned.Kind == document.Unknown || (planned.Kind == document.Null && isZero(old)))) {
		return start, false
	}
	if _, isHash := document.ParseDigest(old.Text); isHash && !isHashing(start.Site) {
		text, ok := e.Unhash(old.Text)
		if !ok {
			return start, true
		}
		old.Text = text
	}
	start.before = &old
	return start, true
}

func isZero(value document.Value) bool {
	return len(value.Items) == 0 && (value.Text == "" || (value.Kind == document.Literal && (value.Text == "0" || value.Text == "false")))
}

// isHashing reports whether an argument is itself a hash, rather than a text that a provider stores as one.
func isHashing(s trace.Site) bool {
	_, ok := document.ParseDigest(s.Text())
	return ok
}

// ValueAt returns the value at a path. It indexes a set like a list, so the path may lead into the only block of a set.
func ValueAt(value document.Value, path []addrs.Key) document.Value {
	for _, key := range path {
		if value.Kind == document.Unknown {
			break
		}
		if value.Kind == document.Set {
			value.Kind = document.List
		}
		value = value.At(key)
	}
	return value
}

// partAt is ValueAt for an object that has not been converted, of which it converts one attribute.
func partAt(object cty.Value, path []addrs.Key) document.Value {
	name, rest := trace.CutName(path)
	if attribute, ok := values.Member(object, name); ok {
		return ValueAt(document.FromCty(attribute), rest)
	}
	return ValueAt(document.FromCty(object), path)
}

// TraceRepetition traces the count or for_each that has dropped a change's instance.
func (e *Explainer) TraceRepetition(change *plan.Change) []Step {
	if e.result == nil {
		return nil
	}
	module := e.result.Root
	var repetition hcl.Expression
	for _, step := range change.Addr.Module {
		child := module.Child(step.Name, step.Key)
		if call := module.Config.Calls[step.Name]; child == nil && call != nil {
			repetition = call.Expr()
		}
		if child == nil {
			break
		}
		module = child
	}
	if block := module.Config.Resources[change.Addr.Resource]; block != nil && len(module.Addr) == len(change.Addr.Module) {
		repetition = block.Expr()
	}
	if repetition == nil {
		return nil
	}
	start := e.tracer.InModule(module, repetition)
	if e.plan.Foreign != nil && e.needsMachine(start) {
		return deadEnd(anyExpression, start.Place(), noteNeedsMachine)
	}
	return e.trace(change, suspect{Site: start, parent: -1, isCertain: true})
}
