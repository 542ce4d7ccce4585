package compare

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/funcs"
	"github.com/planlens/planlens/engine/internal/lang/meter"
	"github.com/planlens/planlens/engine/internal/lang/trace"
)

// isHole reports whether an unmarked value is a stand-in of which nothing at all is known.
func (s *speller) isHole(value cty.Value) bool {
	if text, ok := values.String(value); ok || values.Length(value) != 1 {
		return s.standIns[text].isHole
	}
	for item := range values.Parts(value) {
		text := values.Text(item)
		return s.standIns[text].isHole && strings.HasPrefix(text, itemsStart)
	}
	return false
}

// holdsStandIn reports whether a value has a stand-in or an unknown anywhere.
func (s *speller) holdsStandIn(value cty.Value) bool {
	for _, part := range cty.DeepValues(value) {
		if _, isStandIn := s.standIns[values.Text(part)]; isStandIn || !part.IsKnown() {
			return true
		}
	}
	return false
}

func (r *revision) call(function string, argument cty.Value) (cty.Value, bool) {
	if r.functions == nil {
		r.functions = funcs.Table(funcs.Env{Meter: meter.New(r.bounds)})
	}
	result, err := funcs.Call(r.functions[function], argument)
	return result, err == nil
}

// differ reports whether two unmarked values with stand-ins differ, whatever their holes turn out to be.
func (r *revision) differ(a, b cty.Value, isUnordered bool) bool {
	switch {
	case !a.IsKnown() || !b.IsKnown() || r.isHole(a) || r.isHole(b):
		return false
	case a.IsNull() || b.IsNull():
		return a.IsNull() != b.IsNull()
	case a.Type().IsPrimitiveType() && b.Type().IsPrimitiveType():
		return r.textsDiffer(trace.TextOf(a), trace.TextOf(b))
	case a.Type().IsSetType() || b.Type().IsSetType() || (isUnordered && (a.Type().IsTupleType() || b.Type().IsTupleType())):
		return r.lacksOne(asItems(a), asItems(b), isUnordered) || r.lacksOne(asItems(b), asItems(a), isUnordered)
	}
	keys, _ := trace.KeysOf(a)
	others, _ := trace.KeysOf(b)
	return !slices.Equal(keys, others) || slices.ContainsFunc(keys, func(key addrs.Key) bool { return r.differ(item(a, key), item(b, key), isUnordered) })
}

// item returns an element of an unmarked collection, or null if it has no such key.
func item(collection cty.Value, key addrs.Key) cty.Value {
	if found, ok := trace.Follow(collection, []addrs.Key{key}); ok {
		return found
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

func member(object cty.Value, name string) cty.Value { return item(object, addrs.StringKey(name)) }

// asItems takes a lone value for a list of one, as a policy does.
func asItems(value cty.Value) []cty.Value {
	if ty := value.Type(); ty.IsSetType() || ty.IsListType() || ty.IsTupleType() {
		return values.Slice(value)
	}
	return []cty.Value{value}
}

// lacksOne reports whether one of the wanted elements differs from all that a set has.
func (r *revision) lacksOne(set, wanted []cty.Value, isUnordered bool) bool {
	isPresent := func(sought cty.Value) bool {
		return slices.ContainsFunc(set, func(element cty.Value) bool { return values.Identical(sought, element) })
	}
	// Writing out a block takes long, since each null in it has its whole type, so an index pays only for many.
	const mostUnindexed = 32
	if len(set) > mostUnindexed {
		present := map[string]bool{}
		for _, element := range set {
			present[element.GoString()] = true
		}
		isPresent = func(sought cty.Value) bool { return present[sought.GoString()] }
	}
	return slices.ContainsFunc(wanted, func(sought cty.Value) bool {
		return !isPresent(sought) && !slices.ContainsFunc(set, func(element cty.Value) bool { return !r.differ(sought, element, isUnordered) })
	})
}

func (r *revision) textsDiffer(a, b string) bool {
	first, isStandIn := r.standIns[a]
	second, otherIsStandIn := r.standIns[b]
	switch decoder := cmp.Or(first.decoder, second.decoder); {
	case a == b || first.isHole || second.isHole:
		return false
	case len(first.pieces) == len(second.pieces) && r.onePieceDiffers(first.pieces, second.pieces):
		return true
	case decoder != "" && (first.decoder == decoder || !isStandIn) && (second.decoder == decoder || !otherIsStandIn):
		decodedA, okA := r.call(decoder, cty.StringVal(a))
		decodedB, okB := r.call(decoder, cty.StringVal(b))
		return okA && okB && r.differ(decodedA, decodedB, first.isUnordered || second.isUnordered)
	case first.hidesHoles || second.hidesHoles:
		return false
	}
	// A hole in an encoded document need not be a string, and then has other quotes and layout around it.
	loose := "\" \n"
	if first.signature+second.signature == "" && (isStandIn || otherIsStandIn) {
		loose = ""
	}
	return symbolsDiffer(symbolsOf(a), symbolsOf(b), loose)
}

// onePieceDiffers reports whether all pieces but one are equal, and that one surely is not.
func (r *revision) onePieceDiffers(a, b []string) bool {
	for i := range a {
		if a[i] != b[i] {
			return slices.Equal(a[i+1:], b[i+1:]) && r.textsDiffer(a[i], b[i])
		}
	}
	return false
}

// symbolsOf splits a stand-in into its characters and its holes.
func symbolsOf(text string) (symbols []string) {
	for text != "" {
		_, length := utf8.DecodeRuneInString(text)
		if strings.HasPrefix(text, holeStart) {
			length = max(length, strings.Index(text, holeEnd)+len(holeEnd))
		}
		symbols, text = append(symbols, text[:length]), text[length:]
	}
	return symbols
}

func isHoleSymbol(symbol string) bool { return strings.HasPrefix(symbol, holeStart) }

// symbolsDiffer takes off what two texts share at either end. They surely differ if different characters then
// face each other, or if the one with more characters has all the holes of the other.
func symbolsDiffer(a, b []string, loose string) bool {
	startsFixed := func(symbols []string) bool {
		next := slices.IndexFunc(symbols, func(symbol string) bool { return !strings.Contains(loose, symbol) })
		return len(symbols) > 0 && (next < 0 || !isHoleSymbol(symbols[next]))
	}
	for range 2 {
		for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
			a, b = a[1:], b[1:]
		}
		if startsFixed(a) && startsFixed(b) {
			return true
		}
		slices.Reverse(a)
		slices.Reverse(b)
	}
	return !slices.ContainsFunc(slices.Concat(a, b), isHoleSymbol) || isLonger(a, b, loose) || isLonger(b, a, loose)
}

func isLonger(a, b []string, loose string) bool {
	characters, holes := 0, map[string]int{}
	for sign, symbols := range map[int][]string{1: a, -1: b} {
		for _, symbol := range symbols {
			if isHoleSymbol(symbol) {
				holes[symbol] += sign
			} else if !strings.Contains(loose, symbol) {
				characters += sign
			}
		}
	}
	for _, surplus := range holes {
		if surplus < 0 {
			return false
		}
	}
	return characters > 0
}
