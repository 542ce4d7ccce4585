package explain

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/view/document"
)

// maxOrigins is the most root causes that are kept for one change.
const maxOrigins = 32

// Group is a set of changes that have the same root causes.
type Group struct {
	// Origins are all known to have changed, or else are alternatives of which some did.
	Origins []Step
	Changes []*plan.Change
}

// KeysOf converts a path to keys. It stops where the path enters a set of objects.
func KeysOf(path cty.Path) []addrs.Key {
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

// Differing lists the top-level arguments that are written, and that change or are unknown.
func (e *Explainer) Differing(change *plan.Change) []string {
	before, after := document.FromCty(change.Before), document.FromCty(change.After)
	var names []string
	// All the arguments within nested blocks have the name of the outermost block, whose value is compared only once.
	isCompared := map[string]bool{}
	for _, written := range e.tracer.Arguments(e.instance(change.Addr), "") {
		name, _ := trace.CutName(written.Within)
		isNew := before.Kind == document.Null || change.Action == plan.Read
		if (isNew && !values.IsWhollyKnown(written.Value())) || (!isNew && !isCompared[name] && !before.Get(name).Equal(after.Get(name))) {
			names = append(names, name)
		}
		isCompared[name] = true
	}
	if len(names) == 0 && change.Action == plan.Update {
		// An update that changes nothing which is written may come of an argument that was removed.
		for _, name := range before.Names {
			if !isZero(before.Get(name)) && after.Get(name).Kind == document.Null {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// origins returns the steps at which the traces of a change end.
func (e *Explainer) origins(change *plan.Change) []Step {
	own := func(note string) []Step {
		step := Step{Subject: change.Addr.String(), Note: note, IsCircumstance: true, IsOrigin: true, IsCertain: true}
		if instance := e.instance(change.Addr); instance != nil {
			step.Place = instance.Block.Config.Range
		}
		return []Step{step}
	}
	if change.Action == "" {
		return e.triggersOf(change)
	}
	if cause := change.Follows; cause != nil {
		return []Step{{Subject: cause.String(), Change: e.changes()[cause.String()], IsOrigin: true}}
	}
	var steps []Step
	switch change.Reason {
	case plan.ReplaceBecauseTainted:
		return own("is tainted")
	case plan.ReplaceByRequest:
		return own("is named by -replace")
	case plan.DeleteBecauseNoResourceConfig:
		return []Step{{Subject: e.undeclared(change.Addr.Config()), Note: "is no longer declared", IsOrigin: true, IsCertain: true}}
	default:
		if change.Action == plan.Create {
			return own("is new")
		}
		if steps = e.traceAll(change); IsOutOfRange(change) {
			steps = e.TraceRepetition(change)
		}
	}
	if steps = slices.DeleteFunc(append(steps, e.triggersOf(change)...), func(step Step) bool { return !step.IsOrigin }); len(steps) == 0 && change.Action != plan.Delete {
		switch {
		case change.Reason == plan.ReplaceByTriggers:
			// Another tool's plan does not say which entry fired.
			return own("is replaced through replace_triggered_by")
		case e.instance(change.Addr) == nil && e.plan.Foreign != nil:
			return own(noteNotEvaluated)
		}
		return own("is changed by its provider, or by the provider's settings")
	}
	return steps
}

// triggersOf returns the origins for a change's triggers. The instances of a data block share theirs, so a long list is one origin, which leads to a
// change that is only those triggers.
func (e *Explainer) triggersOf(change *plan.Change) (steps []Step) {
	if change.Action == plan.Read && len(change.Triggers) > maxOrigins {
		first := &change.Triggers[0]
		if e.sharedTriggers[first] == nil {
			e.sharedTriggers[first] = &plan.Change{Triggers: change.Triggers}
		}
		return []Step{{Change: e.sharedTriggers[first], IsOrigin: true, IsCertain: true}}
	}
	for _, trigger := range change.Triggers {
		address := trigger.String()
		steps = append(steps, Step{Subject: address, Change: e.changes()[address], IsOrigin: true, IsCertain: true})
	}
	return steps
}

// undeclared returns the address of the outermost module around a block that is no longer called, or else of the block itself.
func (e *Explainer) undeclared(block addrs.ConfigResource) string {
	module := addrs.RootModule
	for _, call := range block.Module.Calls() {
		if module = module.Child(call); e.plan.Config != nil && e.plan.Config.Descendant(module) == nil {
			return module.String()
		}
	}
	return block.String()
}

// IsOutOfRange reports whether an object is destroyed because a count, for_each or enabled leaves it out.
func IsOutOfRange(change *plan.Change) bool {
	return slices.Contains([]plan.Reason{
		plan.DeleteBecauseCountIndex, plan.DeleteBecauseEachKey, plan.DeleteBecauseEnabledFalse, plan.DeleteBecauseNoModule,
	}, change.Reason)
}

func (e *Explainer) traceAll(change *plan.Change) []Step {
	var steps []Step
	forcing := change.ReplacePaths
	if len(forcing) == 0 {
		forcing = change.MayReplacePaths
	}
	for _, path := range forcing {
		steps = append(steps, e.Trace(change, KeysOf(path))...)
	}
	if len(forcing) == 0 && change.Action != plan.Delete && change.Reason != plan.ReplaceByTriggers {
		for _, name := range e.Differing(change) {
			steps = append(steps, e.Trace(change, []addrs.Key{addrs.StringKey(name)})...)
		}
	}
	return steps
}

func identityOf(s Step) string {
	if s.Place.Filename == "" || s.Change != nil || s.isOutside {
		return s.Subject
	}
	return fmt.Sprintf("%s:%06d:%04d", s.Place.Filename, s.Place.Start.Line, s.Place.Start.Column)
}

// firstCauses returns each change's root causes, by following origins that are other changes to their own origins. It does not recurse.
func (e *Explainer) firstCauses(changes []*plan.Change) map[*plan.Change][]Step {
	direct, first := map[*plan.Change][]Step{}, map[*plan.Change][]Step{}
	for pending := slices.Clone(changes); len(pending) > 0; {
		change := pending[len(pending)-1]
		origins, isOpen := direct[change]
		if !isOpen {
			origins = e.origins(change)
			direct[change] = origins
			for i, origin := range origins {
				origins[i].identity = identityOf(origin)
				if _, isOpen := direct[origin.Change]; origin.Change != nil && !isOpen {
					pending = append(pending, origin.Change)
				}
			}
			continue
		}
		if pending = pending[:len(pending)-1]; origins == nil {
			continue
		}
		// Each of many changes may have as many origins, so they are not kept.
		direct[change] = nil
		found := make([]Step, 0, len(origins))
		for _, origin := range origins {
			if upstream := first[origin.Change]; len(upstream) > 0 {
				found = append(found, upstream...)
			} else {
				found = append(found, origin)
			}
		}
		first[change] = narrowed(found, func(step Step) bool { return step.IsCertain })
	}
	return first
}

// narrowed returns the preferred origins, or all if none is preferred, without duplicates and at most maxOrigins.
func narrowed(origins []Step, isPreferred func(Step) bool) []Step {
	first, hasPreferred := map[string]int{}, slices.ContainsFunc(origins, isPreferred)
	for i, origin := range slices.Backward(origins) {
		if !hasPreferred || isPreferred(origin) {
			first[origin.identity] = i
		}
	}
	identities := slices.Sorted(maps.Keys(first))
	kept := make([]Step, min(len(identities), maxOrigins))
	for i := range kept {
		kept[i] = origins[first[identities[i]]]
	}
	return kept
}

// Groups groups the updates, replacements and destroys by root cause.
func (e *Explainer) Groups() []Group {
	if e.result == nil || e.plan.Mode != plan.Normal {
		return nil
	}
	changes := slices.DeleteFunc(slices.Clone(e.plan.Changes), func(change *plan.Change) bool {
		return change.Deposed != "" || (change.Action != plan.Update && change.Action != plan.Delete && !change.Action.IsReplace())
	})
	first := e.firstCauses(changes)
	// An origin that certainly changed for one object is the likeliest explanation for another object that may read it.
	certain := map[string]Step{}
	for _, change := range changes {
		for _, origin := range first[change] {
			if _, ok := certain[origin.identity]; origin.IsCertain && !ok {
				certain[origin.identity] = origin
			}
		}
	}
	var groups []Group
	positions := map[string]int{}
	for _, change := range changes {
		origins := narrowed(first[change], func(step Step) bool { return certain[step.identity].IsCertain })
		var key strings.Builder
		for i, origin := range origins {
			if key.WriteString(origin.identity + "\n"); certain[origin.identity].IsCertain {
				origins[i] = certain[origin.identity]
			}
		}
		if _, ok := positions[key.String()]; !ok {
			positions[key.String()], groups = len(groups), append(groups, Group{Origins: origins})
		}
		group := &groups[positions[key.String()]]
		group.Changes = append(group.Changes, change)
	}
	return slices.DeleteFunc(groups, func(group Group) bool { return len(group.Origins) == 0 })
}
