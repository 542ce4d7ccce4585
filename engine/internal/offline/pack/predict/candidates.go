package predict

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
)

// candidates narrows the search for the stored member of a set that a configured one leaves unchanged, which would otherwise try every pair.
type candidates struct {
	all []int
	// byText has, for each field whose every change counts, the positions of the stored members by their value in it.
	byText map[string]map[string][]int
}

func (w *walk) candidatesAmong(at *place, name string, stored []member) candidates {
	const fewestIndexed = 8
	c := candidates{all: make([]int, len(stored))}
	for i := range c.all {
		c.all[i] = i
	}
	if len(stored) < fewestIndexed {
		return c
	}
	c.byText = map[string]map[string][]int{}
	inner := at.inner(name, nil, nothing, nothing)
	for _, field := range inner.block.Names() {
		if !w.noticesEveryChange(inner, field) {
			continue
		}
		positions := map[string][]int{}
		for i, m := range stored {
			text := textOf(m.object, field)
			positions[text] = append(positions[text], i)
		}
		c.byText[field] = positions
	}
	return c
}

// of returns, in order, the positions of all stored members that an object could leave unchanged.
func (c candidates) of(object cty.Value) []int {
	fewest := c.all
	for field, positions := range c.byText {
		if text := textOf(object, field); text != "" && len(positions[text]) < len(fewest) {
			fewest = positions[text]
		}
	}
	return fewest
}

// textOf returns a string or a whole number in an object as text, and "" for any other value or a blank one.
func textOf(object cty.Value, name string) string {
	value := values.Attribute(object, name)
	if digits, ok := values.Digits(value); ok && digits != "0" {
		return digits
	}
	return values.Text(value)
}

// noticesEveryChange reports whether it is a change to write any string or number in a field that is not blank and not the stored one.
func (w *walk) noticesEveryChange(at *place, name string) bool {
	field, exception := at.block.Fields[name], w.exception(at, name)
	if (field.Type != cty.String && field.Type != cty.Number) || !field.IsArgument() || field.WriteOnly || field.Stored != "" ||
		len(field.Equivalences)+len(field.Assumed) > 0 || exception.Same != nil || exception.Effect != nil || exception.Store != nil {
		return false
	}
	all := []format.Effects{field.Effects}
	for _, gate := range field.Gates {
		all = slices.AppendSeq(all, maps.Values(gate.When))
	}
	for _, effects := range all {
		if strings.Contains(string(effects.With(format.Unset, format.Updates)), string(format.Ignored)) {
			return false
		}
	}
	ignores := func(effects map[string]format.Effect) bool {
		return slices.Contains(slices.Collect(maps.Values(effects)), format.Ignored)
	}
	return len(field.Cases) == 0 && !slices.ContainsFunc(slices.Collect(maps.Values(field.Pairs)), ignores)
}
