// Package explain says what a template renders to, and why a value changes or is unknown. It follows the
// sites and hops of package trace, and sets them against the plan and the state.
package explain

import (
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/view/hole"
)

// Host is what an explainer needs from the view that shows its answers.
type Host struct {
	// Holes writes the tokens for unknowns and secrets.
	Holes *hole.Table
	// Reveal is set if secrets are to be treated as any other value.
	Reveal bool
	// Stored returns an instance's value in the state as it was given, or null.
	Stored func(addrs.ResourceInstance) cty.Value
	// Unhash finds the text behind a stored hash.
	Unhash func(hash string) (string, bool)
	// HoldsSecret reports whether a text has a known secret in it.
	HoldsSecret func(string) bool
	// IsConcealed reports whether a value is sensitive because of its position, whatever its content.
	IsConcealed func(Subject, []addrs.Key) bool
}

// Explainer answers questions about one plan. It is not safe for concurrent use.
type Explainer struct {
	Host
	plan   *plan.Plan
	result *eval.Result

	changes func() map[string]*plan.Change
	drift   map[string]*plan.Change
	data    map[string]*plan.DataResult
	// secretOutputs has the SecretOutputs of each remote state that has any.
	secretOutputs map[string][]string

	tracer         *trace.Tracer
	differs        map[string]bool
	branches       map[branchKey]*investigation
	branchSteps    int
	sharedTriggers map[*addrs.ResourceInstance]*plan.Change
	variables      map[variableKey]*Variable

	// leaks is nil if no provider in the plan drops a mark.
	leaks *trace.Finder[trace.Site, trace.Key]
	// machineReads is made for another tool's plan, when it is first needed.
	machineReads *trace.Finder[trace.Site, trace.Key]
}

// New makes an explainer. For a plan with no evaluation, it finds nothing.
func New(planned *plan.Plan, host Host) *Explainer {
	e := &Explainer{
		Host: host, plan: planned, result: planned.Evaluation,
		changes: sync.OnceValue(func() map[string]*plan.Change { return currentObjects(planned.Changes) }),
		drift:   currentObjects(planned.Drift), data: map[string]*plan.DataResult{},
		tracer: &trace.Tracer{Reveal: host.Reveal}, secretOutputs: map[string][]string{}, variables: map[variableKey]*Variable{},
		differs: map[string]bool{}, branches: map[branchKey]*investigation{}, sharedTriggers: map[*addrs.ResourceInstance]*plan.Change{},
	}
	for _, result := range planned.Data {
		e.data[result.Addr.String()] = result
		if names := SecretOutputs(result); len(names) > 0 {
			e.secretOutputs[result.Addr.String()] = names
		}
	}
	e.watchForLeaks()
	return e
}

func currentObjects(changes []*plan.Change) map[string]*plan.Change {
	byAddress := make(map[string]*plan.Change, len(changes))
	for _, change := range changes {
		if change.Deposed == "" {
			byAddress[change.Addr.String()] = change
		}
	}
	return byAddress
}

func (e *Explainer) instance(addr addrs.ResourceInstance) *eval.Instance {
	if e.result == nil {
		return nil
	}
	return e.result.Instance(addr)
}
