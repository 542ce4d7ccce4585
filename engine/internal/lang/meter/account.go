package meter

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

// Pay, List, Listed and Measure make a meter a quick.Account. They record no failure: the node that then asks hcl meets the limit again, and has a place for it.

// Pay charges some ticks, and reports whether they were within the budget.
func (m *Meter) Pay(ticks int) bool { return m.tick(ticks) == nil }

// List returns the elements of a known and unmarked set, unless that exceeds a limit.
func (m *Meter) List(set cty.Value) ([]cty.Value, bool) {
	elements, err := m.list(set)
	return elements, m.paysFor(err)
}

// Listed keeps the elements of a set that has just been made. One of strings is soon sorted again, but a large one of tuples is kept for the whole run,
// at the least price that this has.
func (m *Meter) Listed(set cty.Value, elements []cty.Value) {
	values.Listed(set, elements)
	element := set.Type().ElementType()
	steps := limits.Size{}.StepsToSort(element, len(elements))
	made := &listing{set: set, elements: elements, steps: min(steps, costlySteps-1)}
	if !element.IsPrimitiveType() {
		// Only setproduct makes such a set, and its elements hold only strings.
		made.ticksToTell = walksToTell * len(elements) * len(values.PartTypes(element)) * ticksPerAttribute
	}
	if element.IsPrimitiveType() || steps < costlySteps {
		m.sets.add(made)
	} else if kept, _ := m.sets.find(set, len(elements)); kept == nil && m.Pay(costlySteps*limits.TicksPerStep) {
		made.steps = costlySteps
		m.sets.add(made)
	}
}

// Measure returns the size of a value, unless it exceeds a limit.
func (m *Meter) Measure(value cty.Value) (limits.Size, bool) {
	size, err := m.size(value)
	return size, m.paysFor(err)
}

// paysFor reports whether some work had no error. Work that would have been past the budget uses it up.
func (m *Meter) paysFor(err error) bool {
	if err != nil && limits.Steps.Caused(err) {
		m.ticks.Add(mostTicks)
	}
	return err == nil
}

// size checks a value against the size limits, and charges for the walk that this takes.
func (m *Meter) size(value cty.Value) (limits.Size, error) {
	size, err := m.bounds.MeasureListing(value, m.list, int(m.stepsLeft(m.ticks.Load())))
	return size, cmp.Or(err, m.tick(size.Ticks()))
}

func (m *Meter) measure(value cty.Value) error {
	_, err := m.size(value)
	return err
}

// weigh charges for the several walks that cty makes over a function's argument.
func (m *Meter) weigh(value cty.Value) error { return m.payForWalks(value, limits.WalksPerCall) }

// skim charges for two of cty's walks over a value.
func (m *Meter) skim(value cty.Value) error { return m.payForWalks(value, 2) }

// payForWalks checks a value against the size limits, and charges for some of cty's walks over it.
func (m *Meter) payForWalks(value cty.Value, walks int) error {
	size, err := m.size(value)
	return cmp.Or(err, m.spend(walks*size.Steps()))
}

// generate charges for a value of which every part has just been made.
func (m *Meter) generate(value cty.Value) error {
	const stepsPerElement = 4
	size, err := m.size(value)
	return cmp.Or(err, m.spend(size.Elements*stepsPerElement))
}

// produce charges for a value that has just been made, without looking inside its elements.
func (m *Meter) produce(value cty.Value) error {
	switch value.Type() {
	case cty.String:
		return m.tick(len(values.Text(value)) / quick.BytesPerTick)
	case cty.Number:
		return m.payForWalks(value, 1)
	}
	return m.spend(values.Length(value) / limits.ElementsPerStep)
}

// skimmed is an argument of try or can that is left to hcl, which walks its value.
type skimmed struct {
	hclsyntax.Expression
	meter *Meter
}

func (s skimmed) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	value, diags := s.Expression.Value(context)
	if s.meter.isSpent() || !s.meter.allows(s.meter.skim(value), s) {
		return cty.DynamicVal, nil
	}
	return value, diags
}
