package funcs

import (
	"fmt"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/lang/meter"
)

// forInstances calls a function for each instance of a block that can read some tables of a length, with the block's one meter.
func forInstances(t *testing.T, source string, bounds limits.Bounds, count, length int, each func(hcl.Expression, *hcl.EvalContext, *meter.Meter)) {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(source), "main.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	table := func(last cty.Value) cty.Value {
		rows := make([]cty.Value, length)
		for i := range rows {
			rows[i] = cty.StringVal(fmt.Sprint("row", i))
		}
		return cty.ListVal(append(rows, last))
	}
	secret, plain := cty.StringVal("s").Mark(marks.Sensitive), table(cty.StringVal("end"))
	env := testEnv()
	env.Meter = meter.New(bounds)
	env.Meter.Begin(false, nil)
	block := &hcl.EvalContext{Functions: Table(env), Variables: map[string]cty.Value{
		"table": plain, "secret": secret, "unknown": cty.DynamicVal, "common": cty.MapVal(map[string]cty.Value{"name": plain}),
		"secret_row": table(secret), "unknown_row": table(cty.UnknownVal(cty.String)), "first": cty.StringVal("${name[0]}"),
	}}
	for i := range count {
		context := block.NewChild()
		context.Variables = map[string]cty.Value{"i": cty.NumberIntVal(int64(i))}
		each(expr, context, env.Meter)
	}
}

func TestTheMeterAgreesWithHCLOnTemplatesWithLargeVariables(t *testing.T) {
	for _, call := range []string{`templatefile("t/list.tpl", %s)`, `templatefile("t/greet.tpl", %s)`, `templatefile("t/outer.tpl", %s)`, `templatestring(first, %s)`} {
		for _, vars := range []string{
			`{ name = table, i = i }`, `{ name = secret_row }`, `{ name = unknown_row }`, `{ name = sensitive(table) }`, `{ name = table, other = secret }`,
			`{ name = table, other = secret_row }`, `{ name = [table, secret_row][i % 2] }`, `{ (sensitive("name")) = table }`, `{ (unknown) = table }`,
			`{ name = table, "not a name" = table }`, `{ name = table.missing }`, `common`, `sensitive(common)`, `table`, `null`, `unknown`,
			`merge(common, { i = i })`, `merge(common, common)`, `merge(common, { name = "x${i}" })`, `merge(common, sensitive(common))`,
			`merge(common, null, {})`, `merge(common, unknown)`, `merge(common, table)`, `merge([common, { i = i }]...)`, `merge(merge(common), { other = secret_row })`,
		} {
			source := fmt.Sprintf(call, vars)
			forInstances(t, source, limits.Bounds{}, 3, 40, func(expr hcl.Expression, context *hcl.EvalContext, budget *meter.Meter) {
				want, wantDiags := expr.Value(context)
				if got, gotDiags := budget.Value(expr, context); !got.RawEquals(want) || describe(gotDiags) != describe(wantDiags) {
					t.Errorf("%s\n got %#v\n%s\nwant %#v\n%s", source, got, describe(gotDiags), want, describe(wantDiags))
				}
			})
		}
	}
}

func TestATableThatAllInstancesGiveToATemplateIsPaidForOnce(t *testing.T) {
	bounds := limits.Bounds{}.Restating(limits.Steps, 100_000)
	for _, source := range []string{
		`templatefile("t/greet.tpl", { name = i, hosts = table, password = secret })`,
		`templatefile("t/greet.tpl", merge(common, { hosts = table }, { name = i }))`,
		`templatestring(first, { name = table, i = i })`,
	} {
		forInstances(t, source, bounds, 300, 5000, func(expr hcl.Expression, context *hcl.EvalContext, budget *meter.Meter) {
			if _, diags := budget.Value(expr, context); diags.HasErrors() {
				t.Fatalf("%s: %v", source, diags)
			}
		})
	}
}
