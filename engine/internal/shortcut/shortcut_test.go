package shortcut

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

const rounds = 3000

type maker struct {
	*rand.Rand
	// isStorable keeps marks and unknowns out.
	isStorable bool
}

func pick[T any](m maker, choices ...T) T { return choices[m.IntN(len(choices))] }

func (m maker) someType(depth int) cty.Type {
	if depth == 0 {
		return pick(m, cty.String, cty.Number, cty.Bool)
	}
	inner := func() cty.Type { return m.someType(m.IntN(depth)) }
	return pick(m, cty.List(inner()), cty.Set(inner()), cty.Map(inner()), cty.EmptyObject, cty.EmptyTuple,
		cty.Tuple([]cty.Type{inner(), inner()}), cty.Object(map[string]cty.Type{"a": inner(), "é": inner()}))
}

var numbers = []cty.Value{
	cty.Zero, cty.Zero.Negate(), cty.NumberIntVal(-7), cty.NumberFloatVal(3), cty.MustParseNumberVal("3"), cty.NumberFloatVal(0.1),
	cty.MustParseNumberVal("0.1"), cty.NumberIntVal(1<<53 - 1), cty.NumberFloatVal(1 << 60), cty.MustParseNumberVal("1e30"), cty.MustParseNumberVal("1e-30"),
}

func (m maker) value(ty cty.Type) cty.Value {
	switch choice := m.IntN(20); {
	case choice == 0:
		return cty.NullVal(ty)
	case choice == 1 && !m.isStorable:
		return cty.UnknownVal(ty)
	case choice == 2 && !m.isStorable:
		return m.value(ty).Mark(pick(m, "one", "other"))
	case ty == cty.String:
		return cty.StringVal(pick(m, "", "a", "1", "<\"\n\u2028"))
	case ty == cty.Number:
		return pick(m, numbers...)
	case ty == cty.Bool:
		return cty.BoolVal(choice%2 == 0)
	case ty.IsTupleType():
		var elements []cty.Value
		for _, inner := range ty.TupleElementTypes() {
			elements = append(elements, m.value(inner))
		}
		return cty.TupleVal(elements)
	case ty.IsObjectType() && ty.HasAttribute("a"):
		return cty.ObjectVal(map[string]cty.Value{"a": m.value(ty.AttributeType("a")), "é": m.value(ty.AttributeType("é"))})
	case ty.IsObjectType():
		return cty.EmptyObjectVal
	}
	inner := ty.ElementType()
	a, b, isEmpty := m.value(inner), m.value(inner), m.IntN(5) == 0
	switch {
	case ty.IsListType() && isEmpty:
		return cty.ListValEmpty(inner)
	case ty.IsListType():
		return cty.ListVal([]cty.Value{a, b})
	case ty.IsSetType() && isEmpty:
		return cty.SetValEmpty(inner)
	case ty.IsSetType():
		return cty.SetVal([]cty.Value{a, b})
	case isEmpty:
		return cty.MapValEmpty(inner)
	}
	return cty.MapVal(map[string]cty.Value{"a": a, "b": b})
}

func TestWalksAgreeWithTheLibrary(t *testing.T) {
	m := maker{Rand: rand.New(rand.NewPCG(1, 2))}
	for range rounds {
		value := m.value(m.someType(m.IntN(4)))
		if ContainsMarked(value) != value.ContainsMarked() || HasMarkDeep(value, "one") != value.HasMarkDeep("one") || IsWhollyKnown(value) != value.IsWhollyKnown() {
			t.Fatalf("they differ on %#v", value)
		}
		if plain, _ := value.Unmark(); plain.Type().IsObjectType() && plain.IsKnown() && !plain.IsNull() && !cty.ObjectVal(Attributes(plain)).RawEquals(plain) {
			t.Fatalf("the attributes of %#v are %#v", plain, Attributes(plain))
		}
	}
}

func TestPartsOfALongList(t *testing.T) {
	elements := make([]cty.Value, (len(positionPages)+1)*positionsPerPage)
	for i := range elements {
		elements[i] = cty.StringVal(strconv.Itoa(i))
	}
	if got := slices.Collect(Parts(cty.ListVal(elements))); !slices.Equal(got, elements) {
		t.Errorf("its %d parts are not the %d elements", len(got), len(elements))
	}
}

func TestTextsOfASet(t *testing.T) {
	// The first two share a hash.
	want := []string{"buckeroo", "plumless", "é"}
	set := cty.SetVal([]cty.Value{cty.StringVal("plumless"), cty.StringVal("e\u0301"), cty.StringVal("buckeroo")})
	if got, ok := Texts(set.Mark("one")); !ok || !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, other := range []cty.Value{
		cty.ListVal([]cty.Value{cty.StringVal("a")}), cty.SetVal([]cty.Value{cty.Zero}), cty.NullVal(set.Type()), cty.UnknownVal(set.Type()),
		cty.SetVal([]cty.Value{cty.StringVal("a"), cty.UnknownVal(cty.String)}), cty.SetVal([]cty.Value{cty.NullVal(cty.String)}),
	} {
		if _, ok := Texts(other); ok {
			t.Errorf("it took %#v", other)
		}
	}
}

func TestOperateAgreesWithTheLibrary(t *testing.T) {
	m := maker{Rand: rand.New(rand.NewPCG(5, 6))}
	operand := func() cty.Value {
		return pick(m, m.value(cty.Number), m.value(cty.Number), m.value(m.someType(m.IntN(3))), cty.NullVal(cty.DynamicPseudoType), cty.PositiveInfinity)
	}
	for _, op := range []*hclsyntax.Operation{
		hclsyntax.OpAdd, hclsyntax.OpSubtract, hclsyntax.OpMultiply, hclsyntax.OpEqual, hclsyntax.OpNotEqual,
		hclsyntax.OpLessThan, hclsyntax.OpLessThanOrEqual, hclsyntax.OpGreaterThan, hclsyntax.OpGreaterThanOrEqual,
	} {
		taken := 0
		for range rounds {
			a, b := operand(), operand()
			if got, ok := Operate(op, a, b); ok {
				expr := hclsyntax.BinaryOpExpr{LHS: &hclsyntax.LiteralValueExpr{Val: a}, Op: op, RHS: &hclsyntax.LiteralValueExpr{Val: b}}
				if want, diags := expr.Value(nil); diags.HasErrors() || !Identical(got, want) {
					t.Fatalf("%#v and %#v gave %#v, want %#v and %v", a, b, got, want, diags)
				}
				taken++
			}
		}
		if taken < rounds/20 {
			t.Errorf("it took only %d pairs", taken)
		}
	}
}

func TestIdenticalTellsAllNumbersApart(t *testing.T) {
	nested := func(number cty.Value) cty.Value {
		return cty.ObjectVal(map[string]cty.Value{"a": cty.TupleVal([]cty.Value{cty.SetVal([]cty.Value{number}).Mark("one")})})
	}
	for i, a := range numbers {
		for j, b := range numbers {
			if Identical(a, b) != (i == j) || Identical(nested(a), nested(b)) != (i == j) || Identical(a, b.Mark("one")) {
				t.Errorf("it is wrong about numbers %d and %d", i, j)
			}
		}
	}
}

func TestIntegerTextAgreesWithTheLibrary(t *testing.T) {
	taken := 0
	for _, number := range append([]cty.Value{cty.Zero.Mark("one"), cty.UnknownVal(cty.Number), cty.NullVal(cty.Number), cty.True}, numbers...) {
		if got, ok := IntegerText(number); ok {
			if taken++; !got.RawEquals(must(convert.Convert(number, cty.String))) {
				t.Errorf("%#v gave %#v", number, got)
			}
		}
	}
	if taken != 6 {
		t.Errorf("it took %d numbers, want 6", taken)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestUnmarshalAgreesWithTheLibrary(t *testing.T) {
	m := maker{rand.New(rand.NewPCG(3, 4)), true}
	for range rounds {
		ty := m.someType(m.IntN(4))
		value := m.value(ty)
		if m.IntN(2) == 0 {
			value, ty = cty.TupleVal([]cty.Value{value, m.value(ty)}), cty.Tuple([]cty.Type{cty.DynamicPseudoType, cty.DynamicPseudoType})
		}
		text := must(ctyjson.Marshal(value, ty))
		if _, ok := UnmarshalExact(text, ty); !ok {
			t.Fatalf("%s was declined", text)
		}
		damaged := bytes.Clone(text)
		damaged[m.IntN(len(text))] = pick(m, []byte(`1"]},a `)...)
		for _, text := range [][]byte{text, damaged} {
			for _, ty := range []cty.Type{ty, m.someType(m.IntN(3))} {
				if got, ok := UnmarshalExact(text, ty); ok && !Identical(got, must(ctyjson.Unmarshal(text, ty))) {
					t.Fatalf("%s as %#v gave %#v", text, ty, got)
				}
			}
		}
	}
}
