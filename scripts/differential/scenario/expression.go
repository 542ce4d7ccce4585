package scenario

import (
	"fmt"
	"hash/fnv"
	"slices"
)

// text is an expression that gives a string.
type text struct {
	source string
	// secret is true if it may be sensitive.
	secret bool
}

// symbol is something to refer to.
type symbol struct {
	id    uint64
	block *block
	read  func(dice) text
}

func fixed(source string, secret bool) symbol {
	id := fnv.New64a()
	id.Write([]byte(source))
	return symbol{id: id.Sum64(), read: func(dice) text { return text{source, secret} }}
}

type scope []symbol

// choose picks a symbol so that adding or removing another one does not change the choice.
func (s scope) choose(d dice, suits func(symbol) bool) (symbol, bool) {
	draw := d.Uint64()
	var chosen symbol
	var best uint64
	for _, candidate := range s {
		if score := newDice(draw ^ candidate.id).Uint64(); score >= best && suits(candidate) {
			chosen, best = candidate, score
		}
	}
	return chosen, chosen.read != nil
}

// reference leans towards blocks, since dependencies are what makes plans hard.
func (s scope) reference(d dice) text {
	needsBlock := !d.oneIn(3) && slices.ContainsFunc(s, func(candidate symbol) bool { return candidate.block != nil })
	chosen, _ := s.choose(d, func(candidate symbol) bool { return !needsBlock || candidate.block != nil })
	return chosen.read(newDice(d.Uint64()))
}

func (s scope) expression(seed uint64) text {
	d := newDice(seed)
	form, literal := d.IntN(20), fmt.Sprintf("%q", pick(d, "red", "green", "blue", "é ü"))
	a, b := s.reference(newDice(d.Uint64())), s.reference(newDice(d.Uint64()))
	switch {
	case form < 4:
		return text{literal, false}
	case form < 12:
		return a
	case form == 12:
		return text{fmt.Sprintf("sensitive(%s)", pick(d, literal, a.source)), true}
	}
	return text{fmt.Sprintf(pick(d,
		`"${%s}-${%s}"`,
		`upper(format("%%s:%%s", %s, %s))`,
		`(var.on ? %s : %s)`,
		`(%s != "" ? "set" : %s)`,
		`try(%s, %s)`,
		`coalesce(%s, %s, "none")`,
		`sha1(jsonencode({ a = %s, b = [%s] }))`,
		`join(",", [for item in [%s, %s] : lower(item)])`,
		`lookup({ a = %s, b = %s }, var.on ? "a" : "b")`,
	), a.source, b.source), a.secret || b.secret}
}

// instanceReader reads one instance of a block, or all of them, however many there are.
func instanceReader(b *block, readings []string, secret bool) func(dice) text {
	return func(d dice) text {
		reading, whole := pick(d, readings...), b.address()
		switch {
		case b.repeat == single:
			return text{fmt.Sprintf(reading, whole), secret}
		case b.repeat == enabled:
			// Before OpenTofu 1.12, the comparison is sensitive if any attribute is.
			return text{fmt.Sprintf(`(nonsensitive(%s != null) ? %s : "off")`, whole, fmt.Sprintf(reading, whole)), secret}
		case d.oneIn(2):
			return text{fmt.Sprintf(`try(%s, "absent")`, fmt.Sprintf(reading, whole+b.repeat.firstKey())), secret}
		}
		return text{fmt.Sprintf(`join(",", [for one in %s : %s])`, whole, fmt.Sprintf(reading, "one")), secret}
	}
}
