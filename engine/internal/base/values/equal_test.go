package values

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestComparisonsAgreeWithTheLibrary(t *testing.T) {
	m := maker{Rand: rand.New(rand.NewPCG(20, 21))}
	for range rounds {
		ty, seed := m.someType(m.IntN(4)), m.Uint64()
		twin := func(ty cty.Type) cty.Value { return maker{Rand: rand.New(rand.NewPCG(seed, 0))}.value(ty) }
		a := twin(ty)
		for _, b := range []cty.Value{twin(ty), twin(m.someType(m.IntN(3))), m.value(ty), m.value(ty), cty.NullVal(cty.DynamicPseudoType), cty.DynamicVal} {
			if RawEquals(a, b) != a.RawEquals(b) {
				t.Fatalf("RawEquals differs on %#v and %#v", a, b)
			}
			x, _ := a.UnmarkDeep()
			y, _ := b.UnmarkDeep()
			if want := x.IsWhollyKnown() && y.IsWhollyKnown() && (x.RawEquals(y) || x.Equals(y).RawEquals(cty.True)); Same(x, y) != want {
				t.Fatalf("Same is not %v for %#v and %#v", want, x, y)
			}
		}
	}
}

func TestEqualSetsAreTheSameInWhicheverOrderTheyList(t *testing.T) {
	account := func(id int64) cty.Value { return cty.ObjectVal(map[string]cty.Value{"id": cty.NumberIntVal(id)}) }
	one, two, three := account(123456789011), account(123456789012), account(123456789013)
	set := cty.SetVal([]cty.Value{one, two})
	if !Same(set, cty.SetVal([]cty.Value{two, one})) || Same(set, cty.SetVal([]cty.Value{one, three})) {
		t.Error("sets are compared by the order of their elements")
	}
}

func TestALargeSetListsItsOwnElementsEachTime(t *testing.T) {
	defer ForgetSets()
	// The sets differ in one element, and are more than are kept.
	sets := make([]cty.Value, mostListings+2)
	for n := range sets {
		elements := []cty.Value{cty.StringVal("only in " + strconv.Itoa(n))}
		for i := range partsWorthKeeping {
			elements = append(elements, cty.StringVal(strconv.Itoa(i)))
		}
		sets[n] = cty.SetVal(elements)
	}
	random := rand.New(rand.NewPCG(22, 23))
	for range 100 {
		set := sets[random.IntN(len(sets))]
		got := Slice(set)
		if !slices.Equal(got, set.AsValueSlice()) {
			t.Fatalf("%#v lists %#v", set, got)
		}
		clear(got)
		if first, again := list(set), list(set); &first[0] != &again[0] || len(recent.listings) > mostListings {
			t.Fatalf("it was sorted again, or %d sets are kept", len(recent.listings))
		}
	}
}
