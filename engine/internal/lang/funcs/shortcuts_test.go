package funcs

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"golang.org/x/text/encoding/ianaindex"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

var selfContained = sync.OnceValue(func() map[string]function.Function { return Table(Env{}) })

const rounds = 20_000

type maker struct{ *rand.Rand }

func newMaker() maker { return maker{rand.New(rand.NewPCG(1, 2))} }

func pick[T any](m maker, choices ...T) T { return choices[m.IntN(len(choices))] }

func (m maker) constraint(depth int) cty.Type {
	if depth == 0 {
		return pick(m, cty.String, cty.String, cty.Number, cty.Bool, cty.DynamicPseudoType)
	}
	inner := func() cty.Type { return m.constraint(m.IntN(depth)) }
	if m.IntN(4) == 0 {
		return cty.ObjectWithOptionalAttrs(map[string]cty.Type{"a": inner(), "b": inner()}, []string{"b", "a"}[:m.IntN(3)])
	}
	return pick(m, cty.List, cty.Set, cty.Map)(inner())
}

// value makes what an expression would give for a type: tuples and objects, mostly of the right kind.
func (m maker) value(ty cty.Type) cty.Value {
	switch m.IntN(40) {
	case 0:
		return m.value(ty).Mark(marks.Sensitive)
	case 1:
		return pick(m, cty.UnknownVal, cty.NullVal)(pick(m, cty.DynamicPseudoType, ty.WithoutOptionalAttributesDeep()))
	case 2:
		return m.value(m.constraint(m.IntN(2)))
	case 3:
		if converted, err := convert.Convert(m.value(ty), ty); err == nil {
			return converted
		}
	}
	switch {
	case ty.IsListType() || ty.IsSetType():
		elements, inner := make([]cty.Value, m.IntN(5)), m.concrete(ty.ElementType())
		for i := range elements {
			elements[i] = m.value(inner)
		}
		return cty.TupleVal(elements)
	case ty.IsMapType() || ty.IsObjectType():
		attributes := map[string]cty.Value{}
		for _, name := range []string{"a", "b", "c"}[:m.IntN(4)] {
			inner := cty.String
			if ty.IsMapType() {
				inner = ty.ElementType()
			} else if ty.HasAttribute(name) {
				inner = ty.AttributeType(name)
			}
			attributes[name] = m.value(inner)
		}
		return cty.ObjectVal(attributes)
	case ty == cty.Bool:
		return cty.BoolVal(m.IntN(2) == 0)
	case ty == cty.Number || m.IntN(4) == 0:
		return pick(m, cty.Zero, cty.Zero.Negate(), cty.NumberIntVal(1), cty.NumberIntVal(-7), cty.NumberFloatVal(1),
			cty.NumberFloatVal(0.5), cty.NumberFloatVal(1<<60), cty.NumberIntVal(1<<60), cty.MustParseNumberVal("1e30"))
	}
	return cty.StringVal(pick(m, "", "a", "b", "1"))
}

func (m maker) concrete(ty cty.Type) cty.Type {
	if ty == cty.DynamicPseudoType {
		return m.constraint(m.IntN(3))
	}
	return ty
}

func agree(t *testing.T, input any, ours, library func() (cty.Value, error)) {
	t.Helper()
	var want cty.Value
	var wantErr error
	crashed := func() (crashed bool) {
		defer func() { crashed = recover() != nil }()
		want, wantErr = library()
		return false
	}()
	if crashed {
		return
	}
	got, err := ours()
	if (err == nil) != (wantErr == nil) || (err == nil && !got.RawEquals(want)) {
		t.Fatalf("for %#v\n got %#v, %v\nwant %#v, %v", input, got, err, want, wantErr)
	}
}

func TestConvertAgreesWithTheLibrary(t *testing.T) {
	m, taken := newMaker(), 0
	for range rounds {
		want := m.constraint(m.IntN(4))
		value := m.value(want)
		agree(t, []any{value, want},
			func() (cty.Value, error) {
				if _, ok := quick.ConvertParts(limits.Bounds{}, value, want); ok {
					taken++
				}
				return quick.Convert(limits.Bounds{}, value, want)
			},
			func() (cty.Value, error) { return convert.Convert(value, want) })
	}
	if taken < rounds/5 {
		t.Errorf("only %d of %d values took the shortcut", taken, rounds)
	}
}

func TestDefaultsAgreeWithTheLibrary(t *testing.T) {
	m, fitting := newMaker(), 0
	for range rounds / 2 {
		source := "T"
		for depth := range 3 {
			source = strings.ReplaceAll(source, "T", pick(m, "list(T)", "map(T)", "set(T)", "tuple([T])", "object({ a = optional(T) })", "object({ b = optional(T, null), a = optional(string, 1) })",
				[]string{"map(T)", "list(T)", "object({ a = optional(T, {}) })"}[depth]))
		}
		source = strings.ReplaceAll(source, "T", pick(m, `object({ a = optional(string, "d"), b = optional(number, 2) })`, `object({ c = optional(any, []) })`))
		expr, _ := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
		want, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
		if diags.HasErrors() {
			continue
		}
		value := m.value(want)
		if typed, err := convert.Convert(value, want); err == nil && m.IntN(2) == 0 {
			value, fitting = typed, fitting+1
		}
		agree(t, []any{source, value},
			func() (cty.Value, error) { return quick.ConvertWithDefaults(limits.Bounds{}, value, want, defaults) },
			func() (cty.Value, error) { return convert.Convert(defaults.Apply(value), want) })
	}
	if fitting < rounds/20 {
		t.Errorf("only %d values had their type already", fitting)
	}
}

func agreeOnCall(t *testing.T, name string, library function.Function, args ...cty.Value) {
	t.Helper()
	agree(t, args, func() (cty.Value, error) { return Call(selfContained()[name], args...) }, func() (cty.Value, error) {
		converted := slices.Clone(args)
		for i, param := range library.Params() {
			var err error
			if converted[i], err = convert.Convert(args[i], param.Type); err != nil {
				return cty.NilVal, err
			}
		}
		return library.Call(converted)
	})
}

func TestListFunctionsAgreeWithTheLibrary(t *testing.T) {
	m := newMaker()
	for range rounds / 4 {
		list := m.value(cty.List(m.constraint(m.IntN(2))))
		agreeOnCall(t, "distinct", stdlib.DistinctFunc, list)
		agreeOnCall(t, "element", stdlib.ElementFunc, list, m.value(cty.Number))
		agreeOnCall(t, "setproduct", stdlib.SetProductFunc, list, m.value(cty.List(cty.String)))
	}
}

func TestMergeAgreesWithTheLibrary(t *testing.T) {
	m, taken := newMaker(), 0
	for range rounds / 4 {
		ty := cty.Map(m.constraint(m.IntN(2)))
		args := make([]cty.Value, m.IntN(4))
		for i := range args {
			args[i] = m.value(ty)
			if converted, err := convert.Convert(args[i], ty); err == nil && m.IntN(2) == 0 {
				args[i] = converted
			}
		}
		if _, ok := quick.Merge(args); ok {
			taken++
		}
		agreeOnCall(t, "merge", stdlib.MergeFunc, args...)
	}
	if taken < rounds/20 {
		t.Errorf("only %d merges took the shortcut", taken)
	}
}

func TestContainsAgreesWithTheLibrary(t *testing.T) {
	m, taken := newMaker(), 0
	for range rounds {
		elements := make([]cty.Value, 1+m.IntN(4))
		for i := range elements {
			elements[i] = m.value(cty.String)
			if m.IntN(8) == 0 {
				elements[i] = cty.UnknownVal(cty.String).Refine().StringPrefixFull(pick(m, "a", "b")).NewValue()
			}
		}
		collection, sought := cty.TupleVal(elements), m.value(cty.String)
		if converted, err := convert.Convert(collection, pick(m, cty.List(cty.String), cty.Set(cty.String), collection.Type())); err == nil {
			collection = converted
		}
		if _, ok := containsText([]cty.Value{collection, sought}); ok {
			taken++
		}
		if !sought.IsNull() {
			agreeOnCall(t, "contains", stdlib.ContainsFunc, collection, sought)
		}
	}
	if taken < rounds/5 {
		t.Errorf("only %d of %d searches took the shortcut", taken, rounds)
	}
}

func (m maker) json(depth int) string {
	if depth == 0 || m.IntN(3) == 0 {
		return pick(m, "null", "true", `"a"`, `"e\u0301"`, `""`, "0", "-1.50", "1e3", "12345678901234567890123")
	}
	parts, isObject := make([]string, m.IntN(4)), m.IntN(2) == 0
	for i := range parts {
		if parts[i] = m.json(depth - 1); isObject {
			parts[i] = fmt.Sprintf("%q: %s", pick(m, "a", "b", "c", "d"), parts[i])
		}
	}
	if isObject {
		return "{" + strings.Join(parts, ",") + "}"
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func TestJSONDecodeAgreesWithTheLibrary(t *testing.T) {
	m := newMaker()
	for range rounds / 2 {
		text := m.json(3)
		if at := m.IntN(len(text)); m.IntN(3) == 0 {
			text = text[:at] + pick(m, "", " ", ",", ":", "]", "}", "1") + text[at+m.IntN(2):]
		}
		agreeOnCall(t, "jsondecode", stdlib.JSONDecodeFunc, cty.StringVal(text))
	}
}

func TestCharsetsAgreeWithTheLibrary(t *testing.T) {
	names := eastAsianNames
	for _, entry := range charsets {
		names += " " + entry.names
	}
	for name := range strings.FieldsSeq(strings.ToUpper(names)) {
		ours, err := charsetNamed(name)
		library, libraryErr := ianaindex.IANA.Encoding(name)
		if err != nil || libraryErr != nil {
			t.Fatalf("%s: %v, %v", name, err, libraryErr)
		}
		for code := range 256 {
			got, err := ours.NewEncoder().String(string(rune(code)))
			want, wantErr := library.NewEncoder().String(string(rune(code)))
			decoded, _ := ours.NewDecoder().Bytes([]byte{byte(code)})
			wantDecoded, _ := library.NewDecoder().Bytes([]byte{byte(code)})
			if got != want || (err == nil) != (wantErr == nil) || string(decoded) != string(wantDecoded) {
				t.Fatalf("%s differs at %d", name, code)
			}
		}
	}
}

func BenchmarkLargeCollections(b *testing.B) {
	names, objects := make([]cty.Value, 5000), make([]cty.Value, 5000)
	for i := range names {
		names[i] = cty.StringVal(fmt.Sprint("name-", i))
		objects[i] = cty.ObjectVal(map[string]cty.Value{"name": names[i]})
	}
	for name, args := range map[string][]cty.Value{
		"distinct":   {cty.TupleVal(names)},
		"toset":      {cty.TupleVal(names)},
		"tolist":     {cty.TupleVal(objects)},
		"join":       {names[0], cty.TupleVal(names)},
		"setproduct": {cty.TupleVal(names), cty.TupleVal(names[:2])},
		"length":     {cty.TupleVal(objects)},
		"element":    {cty.TupleVal(objects), cty.Zero},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Call(selfContained()[name], args...); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
