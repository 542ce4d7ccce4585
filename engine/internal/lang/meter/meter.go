// Package meter evaluates expressions within a budget of steps. hcl has no way to stop an evaluation,
// and in a worker no timer fires during one, so each expression is evaluated as a copy in which the
// loops, calls and interpolations count what they do. The copy also works out only once what does not
// change from one turn of a loop, or one instance of a block, to the next.
package meter

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/syntax"
	"github.com/planlens/planlens/engine/internal/base/values"
)

// maxDiagnostics keeps an error in a loop from being reported for every iteration.
const maxDiagnostics = 20

// Meter is the budget of one run. It is safe for concurrent use.
type Meter struct {
	bounds limits.Bounds
	// mostSteps is the limit on steps, before instances add to it.
	mostSteps               int64
	ticks                   atomic.Int64
	instances               atomic.Int64
	clockReads              atomic.Int64
	heldElements, heldBytes atomic.Int64
	// exceeded is the first limit error. It stays set because hcl goes on after an error, and everything evaluated afterwards is unknown.
	exceeded atomic.Pointer[hcl.Diagnostics]
	sets     listings

	mutex sync.Mutex
	// idle has the programs that no evaluation is using.
	idle map[hclsyntax.Expression][]*program
	// templates has the strings of JSON syntax that have been parsed.
	templates map[jsonString]hclsyntax.Expression
	// reuses, isApplying and uniform are set by Begin.
	reuses, isApplying bool
	uniform            map[hcl.Range]bool
}

// New starts a budget.
func New(bounds limits.Bounds) *Meter {
	return &Meter{bounds: bounds, mostSteps: int64(bounds.Most(limits.Steps))}
}

// Bounds are the limits of the run.
func (m *Meter) Bounds() limits.Bounds { return m.bounds }

// Value evaluates an expression. Once a limit is exceeded, every call returns the same error.
func (m *Meter) Value(expr hcl.Expression, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	var value cty.Value
	var diags hcl.Diagnostics
	if m.afford(stepsPerExpression*limits.TicksPerStep, expr) {
		value, diags = m.evaluate(expr, context)
	}
	if failure := m.Failure(); failure != nil {
		return cty.DynamicVal, failure
	}
	diags = diags[:min(len(diags), maxDiagnostics)]
	for _, diagnostic := range diags {
		diagnostic.Expression = originalOf(diagnostic.Expression, expr)
	}
	return value, diags
}

// Begin starts on one declaration. Until the next Begin, what is worked out for one of its instances serves the others, so a context must not change
// once it has been used. Nothing passes from one declaration to the next, so that each reads its own files and is charged the same in every run.
// uniform has the places of the references that are expected to read the same in all instances of the declaration's module.
func (m *Meter) Begin(isApplying bool, uniform map[hcl.Range]bool) {
	m.sets.begin()
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.idle, m.templates, m.reuses, m.isApplying, m.uniform = nil, nil, true, isApplying, uniform
}

func (m *Meter) isUniform(reference hcl.Traversal) bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return len(m.uniform) > 0 && m.uniform[reference.SourceRange()]
}

func (m *Meter) isPlanning() bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.reuses && !m.isApplying
}

// Renew starts a new budget for the same declaration, and keeps what has been worked out for it.
func (m *Meter) Renew() {
	m.ticks.Store(0)
	m.instances.Store(0)
	m.heldElements.Store(0)
	m.heldBytes.Store(0)
}

// Reset starts a new budget, and keeps nothing.
func (m *Meter) Reset() {
	m.Renew()
	m.exceeded.Store(nil)
	m.sets.reset()
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.idle, m.templates, m.reuses = nil, nil, false
}

func (m *Meter) evaluate(expr hcl.Expression, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	native, ok := expr.(hclsyntax.Expression)
	if !ok {
		value, diags := m.evaluateJSON(expr, context)
		if context != nil {
			m.allows(m.measure(value), expr)
		}
		return value, diags
	}
	if text, ok := literalText(expr); ok {
		return text, nil
	}
	switch native := native.(type) {
	case *hclsyntax.LiteralValueExpr:
		return native.Val, nil
	case *hclsyntax.ScopeTraversalExpr:
		if value, ok := values.Traverse(native.Traversal, context); ok {
			return value, nil
		}
		return m.byLibrary(native, context)
	}
	made, reuses := m.take(native)
	if made == nil {
		made = m.compile(native, false)
	}
	if !m.afford(len(made.inputs)*2*ticksPerAttribute, expr) {
		return cty.DynamicVal, nil
	}
	value, diags := made.run(context, reuses)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.idle == nil {
		m.idle = map[hclsyntax.Expression][]*program{}
	}
	m.idle[native] = append(m.idle[native], made)
	return value, diags
}

// take returns an idle program of an expression, or nil.
func (m *Meter) take(expr hclsyntax.Expression) (made *program, reuses bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if idle := m.idle[expr]; len(idle) > 0 {
		made, m.idle[expr] = idle[len(idle)-1], idle[:len(idle)-1]
	}
	return made, m.reuses
}

// try evaluates an expression only to see whether it is within the limits, before hcl evaluates it where it cannot be metered.
func (m *Meter) try(expr hclsyntax.Expression, context *hcl.EvalContext) {
	// Any other error is left for hcl to report.
	_, _ = m.compile(expr, true).run(context, false)
}

// AddInstances counts the instances of a block or module call. Each one raises the budget by limits.StepsPerInstance.
func (m *Meter) AddInstances(count int, at hcl.Range) hcl.Diagnostics {
	m.fails(m.bounds.Check(limits.Instances, int(m.instances.Add(int64(count)))), at)
	return m.Failure()
}

// AddBlocks charges for the blocks that a dynamic block generates.
func (m *Meter) AddBlocks(count int, at hcl.Range) hcl.Diagnostics {
	m.fails(m.spend(count*stepsPerBlock), at)
	return m.Failure()
}

// Spend charges for work outside expressions, and returns Failure.
func (m *Meter) Spend(steps int, at hcl.Range) hcl.Diagnostics {
	m.fails(m.spend(steps), at)
	return m.Failure()
}

// Exceed ends the run if err is a limits.ExceededError.
func (m *Meter) Exceed(err error, at hcl.Range) { m.fails(err, at) }

// Failure returns the error for the limit that has been exceeded, or nil.
func (m *Meter) Failure() hcl.Diagnostics {
	if exceeded := m.exceeded.Load(); exceeded != nil {
		return slices.Clone(*exceeded)
	}
	return nil
}

// fails records err if it is a limits.ExceededError, and reports whether any limit has been exceeded.
func (m *Meter) fails(err error, at hcl.Range) bool {
	if exceeded, ok := errors.AsType[limits.ExceededError](err); ok {
		m.exceeded.CompareAndSwap(nil, new(exceeded.Diagnostic(at)))
	}
	return m.isSpent()
}

func (m *Meter) isSpent() bool { return m.exceeded.Load() != nil }

// allows is the opposite of fails, for where an error is rare and the node's place takes a while to find.
func (m *Meter) allows(err error, at hcl.Expression) bool {
	if err != nil {
		return !m.fails(err, at.Range())
	}
	return !m.isSpent()
}

// afford charges some ticks to a node, and reports whether the evaluation may go on.
func (m *Meter) afford(ticks int, at hcl.Expression) bool {
	// This runs several times in each turn of a loop, and the wasm inlines no call here.
	if total := m.ticks.Add(int64(min(ticks, mostTicks))); total/limits.TicksPerStep > m.mostSteps {
		return m.allows(m.check(total), at)
	}
	return m.exceeded.Load() == nil
}

// mostTicks is past any budget, and small enough that the count cannot overflow.
const mostTicks = 1 << 40

func (m *Meter) spend(steps int) error { return m.tick(min(steps, mostTicks) * limits.TicksPerStep) }

func (m *Meter) tick(ticks int) error { return m.check(m.ticks.Add(int64(min(ticks, mostTicks)))) }

func (m *Meter) check(ticks int64) error {
	if m.stepsLeft(ticks) < 0 {
		return m.bounds.Check(limits.Steps, int(m.mostSteps+1))
	}
	return nil
}

func (m *Meter) stepsLeft(ticks int64) int64 {
	return m.mostSteps + m.instances.Load()*limits.StepsPerInstance - ticks/limits.TicksPerStep
}

// A step is roughly what it takes hcl to evaluate one small node of the syntax.
const (
	stepsPerBlock      = 32
	stepsPerExpression = 2
)

// originalOf returns the node of the original expression that corresponds to a node of its metered copy. Only the original lists all its references, which
// are needed to mask the secrets in a diagnostic.
func originalOf(part, whole hcl.Expression) hcl.Expression {
	if part == nil {
		return part
	}
	at := part.Range()
	for node := range syntax.Nodes[hclsyntax.Expression](whole) {
		// The steps after [*] do not refer to their collection, so the whole splat is used instead.
		if splat, ok := node.(*hclsyntax.SplatExpr); ok && splat.Each.Range() == at {
			at = splat.Range()
		}
		if node.Range() == at {
			part = node
		}
	}
	return part
}
