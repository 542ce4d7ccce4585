// Package limits states how much a configuration may ask for. A few lines can describe a value that
// fills any memory, so each limit stands well above real use and is checked before the work is done.
package limits

import (
	"errors"
	"fmt"
	"math"
)

// Limit is something of which there may be only so much. Only a run's Bounds can say how much.
type Limit struct {
	// Name completes "the limit on …".
	Name   string
	stated int
	unit   string
}

// Bounds are the limits as they apply to one run. The zero value has them as they are stated. A cache
// that outlasts a run must have its Bounds in the key.
type Bounds struct {
	// raised is one less than the factor on each limit.
	raised   int
	isLifted bool
	// restated is a limit that has another number than the stated one.
	restated *Limit
	number   int
}

const (
	// boundless is more than any machine can reach, and leaves room to add to it.
	boundless = math.MaxInt / 4
	// deepest keeps a recursion within the stack. Go's JSON decoder, and so OpenTofu, stops there too.
	deepest = 10_000
)

// Times returns the stated limits, each multiplied by a factor.
func Times(factor int) Bounds { return Bounds{raised: factor - 1} }

// Restating puts another number in the place of the one that is stated for a limit. It replaces any earlier one.
func (b Bounds) Restating(limit *Limit, number int) Bounds {
	b.restated, b.number = limit, number
	return b
}

// Lifted returns the bounds for a run with real providers, which trusts its configuration. Most limits are removed, since a value that is known only after
// apply could exceed one and stop the apply halfway. What remains are the limits on a state, a plan and a pack, which are read before any change, and
// those that end a runaway recursion.
func (b Bounds) Lifted(templateDepth int) Bounds {
	b.isLifted = true
	return b.Restating(TemplateDepth, templateDepth)
}

// Admitted returns the bounds for reading again data that has already been checked against the bounds of its run.
func Admitted() Bounds { return Bounds{}.Lifted(deepest) }

// Most is the greatest amount that is within a limit.
func (b Bounds) Most(limit *Limit) int {
	number := limit.stated
	if limit == b.restated {
		number = b.number
	}
	if !b.isLifted {
		return number * (1 + b.raised)
	}
	switch limit {
	case StateBytes, PlanBytes, PackBytes:
		return number * (1 + b.raised)
	case TemplateDepth:
		return number
	case ValueDepth, SyntaxDepth, ModuleDepth, StaticDepth:
		return deepest
	}
	return boundless
}

// Check returns an ExceededError if the amount is past the limit.
func (b Bounds) Check(limit *Limit, amount int) error {
	if most := b.Most(limit); amount > most {
		return ExceededError{limit, most, b.suggestedFactor(limit)}
	}
	return nil
}

// suggestedFactor is a value of -limits to try next, or 0 if that flag does not raise the limit.
func (b Bounds) suggestedFactor(limit *Limit) int {
	const step = 4
	more := b
	if more.raised++; more.Most(limit) == b.Most(limit) {
		return 0
	}
	return step * (1 + b.raised)
}

// CheckProduct is Check for a product of amounts, which may be too large for an int.
func (b Bounds) CheckProduct(limit *Limit, amounts ...int) error {
	product := 1.0
	for _, amount := range amounts {
		product *= float64(amount)
	}
	return b.Check(limit, int(min(product, 2*boundless)))
}

// ExceededError says which limit was exceeded. It is not an error of the language, so try and can do not catch it.
type ExceededError struct {
	Limit                 *Limit
	most, suggestedFactor int
}

func (e ExceededError) Error() string {
	text := fmt.Sprintf("this is past the limit on %s, which is %d %s", e.Limit.Name, e.most, e.Limit.unit)
	if e.suggestedFactor > 0 {
		text += fmt.Sprintf(". To go on, raise the limits, as with -limits=%d", e.suggestedFactor)
	}
	return text
}

// Caused reports whether an error says that this limit was passed.
func (l *Limit) Caused(err error) bool {
	exceeded, _ := errors.AsType[ExceededError](err)
	return exceeded.Limit == l
}
