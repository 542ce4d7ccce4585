package limits

import (
	"cmp"
	"math/bits"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
)

// Size is how large a value is. Parts that are shared count each time.
type Size struct {
	Elements, Bytes int
	// HasUnknowns and HasMarks are set if the value or any part of it is unknown or marked.
	HasUnknowns, HasMarks bool
	// work is what it takes cty to walk the value, and ownWork what it took to measure it.
	work, ownWork int
	depth         int
}

// These weights are relative times, as measured.
const (
	workPerStep          = 32
	workPerElement       = 8
	workPerContainer     = 16
	workPerNumber        = 7
	workPerName          = 4
	workPerType          = 16
	workPerFraction      = 512
	bytesPerWork         = 32
	squaredDigitsPerWork = 12
	// cty sorts a set whenever it walks one, and a set of objects by their hashes.
	comparisonsPerRound = 5
	hashesPerRound      = 5
)

// The rates at which work on values counts as steps.
const (
	ElementsPerStep    = 4
	ComparisonsPerStep = 16
	// WalksPerCall is how often cty walks an argument in a call of a function.
	WalksPerCall = 4
	// TicksPerStep is the number of parts in which a step is counted, since the quickest work takes far less than one.
	TicksPerStep = 16
)

// Steps is what it costs to walk the value once.
func (s Size) Steps() int { return s.work / workPerStep }

// Ticks is what it cost to measure the value, apart from listing its sets.
func (s Size) Ticks() int { return s.ownWork * TicksPerStep / workPerStep }

// Plus is the size of two values together.
func (s Size) Plus(other Size) Size {
	return Size{
		s.Elements + other.Elements, s.Bytes + other.Bytes, s.HasUnknowns || other.HasUnknowns, s.HasMarks || other.HasMarks,
		s.work + other.work, s.ownWork + other.ownWork, max(s.depth, other.depth),
	}
}

// Within is the size of an object or a tuple whose parts have this size together.
func (s Size) Within(parts int) Size {
	s.depth++
	return s.Plus(Size{Elements: parts, work: parts * (workPerElement + workPerName)})
}

// CheckTotal checks a size that was added up against the limits on one value.
func (b Bounds) CheckTotal(size Size) error {
	return cmp.Or(b.Check(ValueDepth, size.depth), b.Check(ValueElements, size.Elements), b.Check(ValueBytes, size.Bytes))
}

// CheckValue checks a whole value against the limits. The walk ends at the first limit exceeded, so it is quick even for a value that was doubled thirty
// times.
func (b Bounds) CheckValue(value cty.Value) error {
	_, err := b.Measure(value)
	return err
}

// Measure checks a value like CheckValue, and returns the size that it walked.
func (b Bounds) Measure(value cty.Value) (Size, error) {
	return b.MeasureListing(value, nil, b.Most(Steps))
}

// MeasureListing is Measure for a caller that has its own way to list a set, and pays for sorting it there. The walk ends once it has taken the
// steps that are left.
func (b Bounds) MeasureListing(value cty.Value, list func(set cty.Value) ([]cty.Value, error), stepsLeft int) (Size, error) {
	m := b.measurer()
	m.list, m.stepsLeft = list, stepsLeft
	err := m.add(value, 0, 1)
	return m.Size, err
}

// MeasureType measures and checks a type, which can be huge even where its value is null.
func (b Bounds) MeasureType(ty cty.Type) (Size, error) {
	m := b.measurer()
	err := m.addType(ty, 0, 1)
	return m.Size, err
}

// StepsToSort is what it costs cty to list a set whose elements have this size together. For the zero Size it is the least that the type and length imply.
// Each comparison hashes two elements, unless they are primitive.
func (s Size) StepsToSort(element cty.Type, length int) int {
	const walksPerRound = 8
	rounds := bits.Len(uint(length) >> 1)
	if element.IsPrimitiveType() {
		return length * rounds * 9 / 8
	}
	least := length * (1 + len(values.PartTypes(element))) * (workPerElement + workPerName) / workPerStep
	return rounds * walksPerRound * max(least, s.Steps())
}

type measurer struct {
	Size
	bounds Bounds
	list   func(set cty.Value) ([]cty.Value, error)
	// The limits are looked up once, since the walk checks them for each element.
	mostBytes, mostElements, mostDepth, mostSteps, stepsLeft int
}

func (b Bounds) measurer() measurer {
	steps := b.Most(Steps)
	return measurer{bounds: b, mostBytes: b.Most(ValueBytes), mostElements: b.Most(ValueElements), mostDepth: b.Most(ValueDepth), mostSteps: steps, stepsLeft: steps}
}

func (m *measurer) addWork(work, visits int) {
	const mostWork = 1 << 50
	m.ownWork += work
	m.work = min(m.work+work*visits, mostWork)
}

func (m *measurer) check(depth int) error {
	m.depth = max(m.depth, depth)
	switch {
	case depth > m.mostDepth:
		return m.bounds.Check(ValueDepth, depth)
	case m.Elements > m.mostElements:
		return m.bounds.Check(ValueElements, m.Elements)
	case m.Bytes > m.mostBytes:
		return m.bounds.Check(ValueBytes, m.Bytes)
	case m.ownWork/workPerStep > m.stepsLeft:
		return m.bounds.Check(Steps, m.mostSteps+1)
	case m.list == nil && m.Steps() > m.mostSteps:
		return m.bounds.Check(Steps, m.Steps())
	}
	return nil
}

// add adds one part of a value to the size. visits is the number of times that cty visits this part in a walk of the whole value.
func (m *measurer) add(value cty.Value, depth, visits int) error {
	if value.IsMarked() {
		m.HasMarks = true
		value, _ = value.Unmark()
	}
	switch ty := value.Type(); {
	case !value.IsKnown():
		m.HasUnknowns = true
		return m.addType(ty, depth, visits)
	case value.IsNull() || ((ty.IsListType() || ty.IsMapType() || ty.IsSetType()) && value.LengthInt() == 0):
		return m.addType(ty, depth, visits)
	case ty == cty.String:
		length := len(value.AsString())
		m.Bytes += length
		m.work += visits * length / bytesPerWork
		return m.check(depth)
	case ty == cty.Number:
		number := value.AsBigFloat()
		digits := digitsOf(number)
		if !number.IsInt() || digits > harmlessDigits {
			m.work += visits * (workPerFraction + digits*digits/squaredDigitsPerWork)
		}
		m.ownWork += workPerNumber
		return m.bounds.Check(NumberDigits, digits)
	case value.CanIterateElements():
		return m.addParts(value, depth+1, visits)
	}
	return nil
}

func (m *measurer) addParts(value cty.Value, depth, visits int) error {
	ty, length := value.Type(), value.LengthInt()
	m.Elements += length
	if ty.IsSetType() {
		return m.addSet(value, length, depth, visits)
	}
	// Our walk goes through a sequence more quickly than cty's, and through a map more slowly than through an object.
	work, ownWork := workPerElement, workPerElement/2
	if ty.IsObjectType() {
		work, ownWork = workPerElement+workPerName, workPerElement+workPerName
	} else if ty.IsMapType() {
		work, ownWork = workPerElement+workPerName, 2*workPerElement+workPerName
	}
	m.addWork(length*work, visits)
	m.ownWork += workPerContainer + length*(ownWork-work)
	if err := m.check(depth); err != nil {
		return err
	}
	for element := range values.Parts(value) {
		if err := m.add(element, depth, visits); err != nil {
			return err
		}
	}
	return nil
}

func (m *measurer) addSet(set cty.Value, length, depth, visits int) error {
	const mostVisits = 1 << 24
	element, perRound := set.Type().ElementType(), hashesPerRound
	if element.IsPrimitiveType() {
		perRound = comparisonsPerRound
	}
	visits = min(visits*(1+bits.Len(uint(length)>>1)*perRound), mostVisits)
	m.addWork(length*workPerElement, visits)
	if err := m.check(depth); err != nil {
		return err
	}
	var elements []cty.Value
	var err error
	if m.list != nil {
		elements, err = m.list(set)
	} else if err = m.bounds.Check(Steps, Size{}.StepsToSort(element, length)); err == nil {
		// The sorting comes before the first element, so its least cost is checked against the limit beforehand.
		elements = set.AsValueSlice()
	}
	for i := 0; err == nil && i < len(elements); i++ {
		err = m.add(elements[i], depth, visits)
	}
	return err
}

func (m *measurer) addType(ty cty.Type, depth, visits int) error {
	if ty.IsPrimitiveType() || ty == cty.DynamicPseudoType {
		return nil
	}
	parts := values.PartTypes(ty)
	m.addWork(len(parts)*workPerType, visits)
	if ty.IsTupleType() {
		m.ownWork -= len(parts) * (workPerType - workPerName)
	}
	err := m.check(depth + 1)
	for i := 0; err == nil && i < len(parts); i++ {
		err = m.addType(parts[i], depth+1, visits)
	}
	return err
}
