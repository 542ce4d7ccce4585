package untyped_test

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/planlens/planlens/engine/internal/marks"
	"github.com/planlens/planlens/engine/internal/state"
	"github.com/planlens/planlens/engine/internal/untyped"
)

type members = map[string]cty.Value

func FuzzFromJSONAgreesWithCty(f *testing.F) {
	for _, seed := range []string{
		`null`, `"e\u0301\n"`, `-12`, `0.1`, `1e40`, `123456789012345678901234567890`, `[]`, `{}`, `[1,`, `{} {}`,
		`{"a":[1,"b",null,{"c":false}],"\u00e9":{}}`, `{"value":1,"type":"number"}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		got, err := untyped.FromJSON(raw)
		var want ctyjson.SimpleJSONValue
		if err == nil && want.UnmarshalJSON(raw) == nil && !got.RawEquals(want.Value) {
			t.Errorf("got %#v, want %#v", got, want.Value)
		}
	})
}

func TestFromJSONRefuses(t *testing.T) {
	for raw, want := range map[string]string{
		`{"a":`:                    "unexpected EOF",
		`[1] 2`:                    "more text follows",
		`1e1000000`:                "length of a number",
		`[1e-100000]`:              "length of a number",
		strings.Repeat("[", 10000): "nested more than",
	} {
		if _, err := untyped.FromJSON([]byte(raw)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: got %v, want an error with %q", raw, err, want)
		}
	}
}

func TestFlaggedJoinsTheThreeFields(t *testing.T) {
	var decoder untyped.Decoder
	unknown, _ := decoder.Flags([]byte(`{"id":true,"key":true,"ports":[false,true],"tags":{}}`))
	sensitive, _ := decoder.Flags([]byte(`{"key":true,"tags":{"a":true},"absent":true}`))
	got, err := decoder.Flagged([]byte(`{"ports":[80,null],"tags":{"a":"x"}}`), unknown, sensitive)
	want := cty.ObjectVal(members{
		"id":    cty.DynamicVal,
		"key":   cty.DynamicVal.Mark(marks.Sensitive),
		"ports": cty.TupleVal([]cty.Value{cty.NumberIntVal(80), cty.DynamicVal}),
		"tags":  cty.ObjectVal(members{"a": cty.StringVal("x").Mark(marks.Sensitive)}),
	})
	if err != nil || !got.RawEquals(want) {
		t.Errorf("got %#v, %v; want %#v", got, err, want)
	}
}

func TestStoredTellsATypedValueFromAnObjectLikeIt(t *testing.T) {
	got, err := untyped.Stored(&state.Object{
		Attributes:     []byte(`{"input":{"value":{"a":"x"},"type":["map","string"]},"parameter":{"type":"string","value":"y"}}`),
		SensitivePaths: []cty.Path{cty.GetAttrPath("input").IndexString("a")},
	})
	want := cty.ObjectVal(members{
		"input":     cty.ObjectVal(members{"a": cty.StringVal("x").Mark(marks.Sensitive)}),
		"parameter": cty.ObjectVal(members{"type": cty.StringVal("string"), "value": cty.StringVal("y")}),
	})
	if err != nil || !got.RawEquals(want) {
		t.Errorf("got %#v, %v; want %#v", got, err, want)
	}
}
