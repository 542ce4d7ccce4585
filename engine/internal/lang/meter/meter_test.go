package meter_test

import (
	"strconv"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/lang/meter"
)

var scope = &hcl.EvalContext{
	Functions: map[string]function.Function{"upper": stdlib.UpperFunc, "max": stdlib.MaxFunc, "length": stdlib.LengthFunc, "contains": stdlib.ContainsFunc},
	Variables: map[string]cty.Value{
		"later":  cty.UnknownVal(cty.String),
		"secret": cty.StringVal("s").Mark("sensitive"),
		"set":    cty.SetVal([]cty.Value{cty.ObjectVal(map[string]cty.Value{"n": cty.NumberIntVal(9)}), cty.ObjectVal(map[string]cty.Value{"n": cty.NumberIntVal(10)})}),
		"hidden": cty.SetVal([]cty.Value{cty.StringVal("b"), cty.StringVal("a").Mark("sensitive")}),
		"partly": cty.SetVal([]cty.Value{cty.UnknownVal(cty.String), cty.StringVal("a")}),
		"hosts":  cty.TupleVal([]cty.Value{cty.ObjectVal(map[string]cty.Value{"ports": cty.TupleVal([]cty.Value{cty.Zero})})}),
	},
}

func parse(t *testing.T, source string) hclsyntax.Expression {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(source), "main.tf", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return expr
}

func TestMeteringChangesNoResult(t *testing.T) {
	for _, source := range []string{
		`{ for i, host in hosts : "k${i}" => host.ports[0] + 1... if i < 2 }`,
		`{ plain = 1, (upper("a")) = -2, "${secret}" = !true }`,
		`"a-${later}" != "" && (1 < "2" || later == "x")`,
		`"%{ for host in hosts }${host.ports[0]},%{ endfor }%{ if true }${secret}%{ endif }"`,
		`[hosts[*].ports[0], hosts.*.ports, max([1, 2]...), "${[1]}", true ? 1 : "a"]`,
		`{ a = 1, "a" = 2, "" = later, true = secret, null = "", "e\u0301" = "e\u0301", é = hosts[0].ports }`,
		`[{ 1 = 2 }, { (later) = 1 }, { (secret) = 1 }, { hosts.a = 1 }, { a = nothing, b = hosts.a }, "$${a}", "%%{"]`,
		`[hosts[1 - 1].ports[0], hosts[0]["${"ports"}"], hosts[0 + 1].ports, hosts[later].a, hosts[0 * 1].absent, { s = 1 }[secret], nothing[0 + 0].a]`,
		`[[for a in set : a.n], [for k, a in set : k.n], set[*].n, [for a in hidden : a], hidden[*], [for a in partly : a], partly[*], set[*].absent]`,
		`[for s in [hidden, partly, set, hidden, partly] : [length(s), contains(s, "a"), contains(s, "c"), contains(s, later), contains([s], s)]]`,
		`[later == "a", "a" != later, "a-${later}" == "b", "a-${later}" != "a-b", later == secret, later == null, [for a in [] : a if a == "a"]]`,
		`[hosts[9], upper(hosts), "x${hosts}", "a" * 2]`,
	} {
		expr := parse(t, source)
		want, wantDiags := expr.Value(scope)
		got, gotDiags := meter.New(limits.Bounds{}).Value(expr, scope)
		if !got.RawEquals(want) || len(gotDiags) != len(wantDiags) {
			t.Errorf("%s: got %#v and %v, want %#v and %v", source, got, gotDiags, want, wantDiags)
		}
	}
}

func TestADiagnosticStillShowsWhatItsExpressionReads(t *testing.T) {
	_, diags := meter.New(limits.Bounds{}).Value(parse(t, `max("x${secret}")`), scope)
	if len(diags) != 1 || len(diags[0].Expression.Variables()) != 1 {
		t.Errorf("got %v", diags)
	}
}

func TestWhatDoesNotChangeIsEvaluatedOnce(t *testing.T) {
	for _, test := range []struct {
		source string
		calls  int
	}{
		{`counted(shared)`, 1},
		{`[counted(shared), instance]`, 1},
		{`counted(instance)`, 3},
		{`[for a in ten : counted(shared)]`, 1},
		{`[for a in ten : [counted(instance), a]]`, 3},
		{`[for a in ten : [for b in ten : counted(a)]]`, 10},
		// The inner loop keeps its values from its second run on.
		{`[for a in ten : [for b in ten : [a, counted(b)]]]`, 20},
		{`[for a in ten : [for b in ten : counted([a, b])]]`, 100},
		{`[for a in ten : [for a in [a] : counted(a)]]`, 10},
		{`[for a in ten : uuid(shared)]`, 30},
		{`[for a in ten : templatefile(shared)]`, 30},
	} {
		calls := 0
		counted := function.New(&function.Spec{
			Params: []function.Parameter{{Type: cty.DynamicPseudoType}}, Type: function.StaticReturnType(cty.Bool),
			Impl: func([]cty.Value, cty.Type) (cty.Value, error) { calls++; return cty.True, nil },
		})
		ten, _ := stdlib.Range(cty.NumberIntVal(10))
		block := &hcl.EvalContext{
			Functions: map[string]function.Function{"counted": counted, "uuid": counted, "templatefile": counted},
			Variables: map[string]cty.Value{"shared": cty.EmptyObjectVal, "ten": ten},
		}
		budget, expr := meter.New(limits.Bounds{}), parse(t, test.source)
		budget.Begin(true, nil)
		for instance := range 3 {
			context := block.NewChild()
			context.Variables = map[string]cty.Value{"instance": cty.StringVal(strconv.Itoa(instance))}
			if _, diags := budget.Value(expr, context); diags != nil {
				t.Fatal(diags)
			}
		}
		if calls != test.calls {
			t.Errorf("%s made %d calls, want %d", test.source, calls, test.calls)
		}
	}
}

// Whichever declaration first needs a large set pays for sorting it, also if that one's result is taken from an earlier run.
func TestARepeatedDeclarationLeavesTheSameBudget(t *testing.T) {
	objects := make([]cty.Value, 2000)
	for i := range objects {
		objects[i] = cty.ObjectVal(map[string]cty.Value{"n": cty.StringVal(strconv.Itoa(i))})
	}
	context, expr := &hcl.EvalContext{Variables: map[string]cty.Value{"set": cty.SetVal(objects)}}, parse(t, `set[*].n`)
	declare := func(budget *meter.Meter) meter.Usage {
		budget.Begin(false, nil)
		before := budget.Usage()
		if _, diags := budget.Value(expr, context); diags != nil {
			t.Fatal(diags)
		}
		return budget.Usage().Since(before)
	}
	left := func(budget *meter.Meter) (steps int) {
		for ; budget.Spend(100, hcl.Range{}) == nil; steps += 100 {
		}
		return steps
	}
	fresh, repeated, once := meter.New(limits.Bounds{}), meter.New(limits.Bounds{}), meter.New(limits.Bounds{})
	first := declare(fresh)
	declare(fresh)
	repeated.Repeat(repeated.Usage(), first)
	declare(repeated)
	declare(once)
	afterTwo, afterOne := left(fresh), left(once)
	if got := left(repeated); got != afterTwo {
		t.Errorf("%d steps are left, and %d from scratch", got, afterTwo)
	}
	if forFirst, forSecond := (limits.Bounds{}).Most(limits.Steps)-afterOne, afterOne-afterTwo; 10*forSecond > forFirst {
		t.Errorf("the first declaration took %d steps, and the second %d", forFirst, forSecond)
	}
}
