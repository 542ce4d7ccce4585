package meter

// Usage is what has been evaluated on a meter so far.
type Usage struct {
	Steps int
	// ClockReads counts the results that will differ in the next run.
	ClockReads int
}

// Usage tells, by the difference of two, what some work has taken.
func (m *Meter) Usage() Usage { return Usage{int(m.steps.Load()), int(m.clockReads.Load())} }

// ReadClock notes that a result depends on the time.
func (m *Meter) ReadClock() { m.clockReads.Add(1) }

// Affords reports whether some more steps are sure to be within the budget.
func (m *Meter) Affords(steps int) bool {
	return !m.isSpent() && m.check(m.steps.Load()+int64(steps)) == nil
}

// Repeat charges for work that was skipped as if it had been done, so that the same limit is passed
// at the same place.
func (m *Meter) Repeat(since Usage, steps int) { m.steps.Store(int64(since.Steps + steps)) }
