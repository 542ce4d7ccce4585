package planjson_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/plan/planfile/planjson"
	"github.com/planlens/planlens/engine/internal/provider"
)

type members = map[string]cty.Value

var null = cty.NullVal(cty.DynamicPseudoType)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func changeAt(address string, action plan.Action, before, after cty.Value) *plan.Change {
	return &plan.Change{
		Addr: must(addrs.ParseResourceInstance(address)), Action: action, Before: before, After: after,
		Provider: must(addrs.ParseProviderInstance(`provider["registry.opentofu.org/acme/demo"]`)),
	}
}

func wantJSON(t *testing.T, got any, want string) {
	t.Helper()
	var gotTree, wantTree any
	if err := json.Unmarshal(must(json.Marshal(got)), &gotTree); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(want), &wantTree); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(wantTree, gotTree); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// written returns a plan's JSON by top-level key, once terraform-json has accepted it.
func written(t *testing.T, p *plan.Plan) map[string]json.RawMessage {
	t.Helper()
	text := must(planjson.Write(p))
	if err := new(tfjson.Plan).UnmarshalJSON(text); err != nil {
		t.Fatalf("terraform-json refuses the plan: %v", err)
	}
	var document map[string]json.RawMessage
	if err := json.Unmarshal(text, &document); err != nil {
		t.Fatal(err)
	}
	return document
}

func TestUnknownAndSensitiveFlags(t *testing.T) {
	after := cty.ObjectVal(members{
		"id":      cty.UnknownVal(cty.String),
		"ips":     cty.UnknownVal(cty.List(cty.String)),
		"key":     cty.UnknownVal(cty.String).Mark(marks.Sensitive),
		"nothing": cty.NullVal(cty.Map(cty.String)),
		"ports":   cty.ListVal([]cty.Value{cty.NumberFloatVal(0.5), cty.UnknownVal(cty.Number)}),
		"tags":    cty.MapVal(members{"a": cty.StringVal("x").Mark(marks.Sensitive), "b": cty.StringVal("y")}),
	})
	document := written(t, &plan.Plan{Changes: []*plan.Change{changeAt(`module.a[0].demo_x.y["k"]`, plan.Create, null, after)}})
	wantJSON(t, document["resource_changes"], `[{
		"address": "module.a[0].demo_x.y[\"k\"]", "module_address": "module.a[0]", "mode": "managed", "type": "demo_x",
		"name": "y", "index": "k", "provider_name": "registry.opentofu.org/acme/demo",
		"change": {
			"actions": ["create"], "before": null, "before_sensitive": false,
			"after": {"nothing": null, "ports": [0.5, null], "tags": {"a": "x", "b": "y"}},
			"after_unknown": {"id": true, "ips": true, "key": true, "ports": [false, true], "tags": {}},
			"after_sensitive": {"ips": [], "key": true, "ports": [false, false], "tags": {"a": true}}
		}}]`)
}

func TestDoubtIsListedUnderPlanlens(t *testing.T) {
	doubtful := changeAt("demo_x.y", plan.DeleteThenCreate, cty.EmptyObjectVal, cty.EmptyObjectVal)
	doubtful.Uncertainty, doubtful.Type = plan.UpdateOrReplace, &provider.Type{Grade: provider.Inferred}
	document := written(t, &plan.Plan{
		Preview: true,
		Changes: []*plan.Change{doubtful},
		Outputs: []*plan.OutputChange{{Name: "o", Action: plan.Update, Before: cty.True, After: cty.DynamicVal, Doubt: addrs.Doubt{Source: "data.demo_d.e"}}},
		Data:    []*plan.DataResult{{Addr: must(addrs.ParseResourceInstance("data.demo_d.e")), From: provider.Unreadable}},
		Undecided: []plan.Undecided{{
			Addr: must(addrs.ParseTarget("module.m")), Cause: "Its source is absent.",
			Objects: []addrs.ResourceInstance{must(addrs.ParseResourceInstance("module.m.demo_x.z"))},
		}},
	})
	wantJSON(t, []any{document["complete"], document["applyable"], document["planlens"]}, `[false, false, {
		"preview": true,
		"warnings": [],
		"grades": {"demo_x.y": "inferred"},
		"uncertain": [{"address": "demo_x.y", "kind": "update-or-replace"}, {"address": "output.o", "kind": "may-change"}],
		"undecided": [{"address": "module.m", "cause": "Its source is absent.", "objects": ["module.m.demo_x.z"]}],
		"data": {"data.demo_d.e": "unreadable"}}]`)

	read, _, _, err := planjson.Read(limits.Bounds{}, must(json.Marshal(document)))
	if err != nil || !read.Preview || len(read.Undecided) != 1 || read.Changes[0].Uncertainty != plan.UpdateOrReplace || read.Changes[0].Type.Grade != provider.Inferred {
		t.Errorf("read back, the plan is %+v, %v", read, err)
	}
}

func TestEphemeralVariablesAreLeftOut(t *testing.T) {
	document := written(t, &plan.Plan{Variables: members{
		"password": cty.StringVal("kept").Mark(marks.Sensitive), "token": cty.StringVal("gone").Mark(marks.Ephemeral),
	}})
	wantJSON(t, document["variables"], `{"password": {"value": "kept"}}`)
}

func TestInfinityIsAnErrorThatNamesItsPlace(t *testing.T) {
	_, err := planjson.Write(&plan.Plan{Outputs: []*plan.OutputChange{{Name: "o", Action: plan.Create, Before: null, After: cty.PositiveInfinity}}})
	if err == nil || !strings.Contains(err.Error(), "output.o") {
		t.Errorf("got %v", err)
	}
}

func TestReplacePathsComeInOpenTofusOrder(t *testing.T) {
	change := changeAt("local_file.a", plan.DeleteThenCreate, cty.EmptyObjectVal, cty.EmptyObjectVal)
	change.ReplacePaths = []cty.Path{cty.GetAttrPath("content"), cty.GetAttrPath("filename")}
	changes := string(written(t, &plan.Plan{Changes: []*plan.Change{change}})["resource_changes"])
	if !strings.Contains(changes, `"replace_paths":[["filename"],["content"]]`) {
		t.Error(changes)
	}
}

func TestLongListsOfChangesKeepTheirOrder(t *testing.T) {
	for _, count := range []int{1, 128, 129, 400} {
		var changes []*plan.Change
		for i := range count {
			after := cty.ObjectVal(members{"text": cty.StringVal(strings.Repeat("]", i))})
			changes = append(changes, changeAt(fmt.Sprintf("demo_x.y[%d]", i), plan.Update, cty.EmptyObjectVal, after))
		}
		document := written(t, &plan.Plan{Changes: changes, Drift: changes})
		for _, name := range []string{"resource_changes", "resource_drift"} {
			var entries []struct {
				Index  int
				Change struct{ After struct{ Text string } }
			}
			if err := json.Unmarshal(document[name], &entries); err != nil || len(entries) != count {
				t.Fatalf("%s has %d of %d entries: %v", name, len(entries), count, err)
			}
			for i, entry := range entries {
				if entry.Index != i || len(entry.Change.After.Text) != i {
					t.Fatalf("entry %d of %s is %+v", i, name, entry)
				}
			}
		}
	}
}
