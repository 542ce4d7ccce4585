package meter

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/limits"
)

// Usage is the amount of work that a meter has counted.
type Usage struct {
	// ticks leaves out the sorting of costly sets, which is paid for by whichever declaration first needs it. Those are in listings.
	ticks, heldElements, heldBytes int64
	listings                       []*listing
	// ClockReads counts the results that depend on the time, and so will differ in the next run.
	ClockReads int
}

// Usage returns the work counted so far.
func (m *Meter) Usage() Usage {
	m.sets.mutex.Lock()
	defer m.sets.mutex.Unlock()
	return Usage{m.ticks.Load() - int64(m.sets.steps)*limits.TicksPerStep, m.heldElements.Load(), m.heldBytes.Load(), m.sets.used, int(m.clockReads.Load())}
}

// Since returns the work counted after an earlier Usage was taken.
func (u Usage) Since(before Usage) Usage {
	listings := slices.Clone(u.listings[len(before.listings):])
	return Usage{u.ticks - before.ticks, u.heldElements - before.heldElements, u.heldBytes - before.heldBytes, listings, u.ClockReads - before.ClockReads}
}

// ReadClock notes that a result depends on the time.
func (m *Meter) ReadClock() { m.clockReads.Add(1) }

// Affords reports whether some more work is sure to be within the budget.
func (m *Meter) Affords(more Usage) bool {
	_, sorting := m.sets.lacking(more.listings)
	return !m.isSpent() && m.check(m.ticks.Load()+more.ticks+int64(sorting)*limits.TicksPerStep) == nil &&
		m.checkHeld(m.heldElements.Load()+more.heldElements, m.heldBytes.Load()+more.heldBytes) == nil
}

// Repeat charges for cached work as if it had been done again, so that a cached run exceeds a limit at the same place as a fresh one.
func (m *Meter) Repeat(since, work Usage) {
	m.ticks.Store(since.ticks + work.ticks + int64(m.sets.repeat(work.listings))*limits.TicksPerStep)
	m.heldElements.Store(since.heldElements + work.heldElements)
	m.heldBytes.Store(since.heldBytes + work.heldBytes)
}

// Absorb charges for the steps that another meter has counted, and takes over its failure.
func (m *Meter) Absorb(other *Meter, at hcl.Range) hcl.Diagnostics {
	m.exceeded.CompareAndSwap(nil, other.exceeded.Load())
	m.fails(m.tick(int(other.ticks.Load())), at)
	return m.Failure()
}

// Small returns a meter with a small budget, for an early look at a value, such as a name, that is properly evaluated later.
func Small() *Meter { return New(limits.Bounds{}.Restating(limits.Steps, 1000)) }
