package funcs

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/meter"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

// argument makes a value of a kind: s for a string, n for a number, and l, m or b for a list, a map or a list of bools. t is a list of strings,
// p a range of addresses, f and g a format with one verb and with two, c a bool, and q a set of strings that sort in another way once they are quoted.
func (m maker) argument(kind rune) cty.Value {
	if m.IntN(10) == 0 {
		return m.argument(kind).Mark(pick(m, marks.Sensitive, marks.Ephemeral))
	}
	element := m.constraint(m.IntN(2))
	ty := map[rune]cty.Type{'s': cty.String, 'n': cty.Number, 't': cty.List(cty.String), 'b': cty.List(cty.Bool), 'l': cty.List(element), 'm': cty.Map(element)}[kind]
	switch {
	case kind == 'p':
		return cty.StringVal(pick(m, "10.0.0.0/8", "10.1.2.3/29", "10.0.0.0/31", "255.255.255.255/32", "0.0.0.0/0", "010.0.0.0/8", "fd00::/56", "a"))
	case kind == 'c':
		return m.value(cty.Bool)
	case kind == 'g':
		return cty.StringVal("%s:%s")
	case kind == 'f':
		return cty.StringVal("a%" + pick(m, "", "", "-", "+", "0", "-0") + pick(m, "", "", "1", "5", "12", ".1") + pick(m, "s", "q", "v", "d", "x", "t", ""))
	case kind == 'q':
		texts := make([]cty.Value, 1+m.IntN(6))
		for i := range texts {
			texts[i] = cty.StringVal(pick(m, "a", "a ", "a!", "a#", "a\n", "a\"", "aZ", "é", ""))
		}
		return pick(m, cty.SetVal, cty.TupleVal)(texts)
	case kind == 's' && m.IntN(2) == 0:
		return cty.StringVal(pick(m, " Ab ", "a,b", "a", "é", "\u0301", "e", "\r\n", "%s-%d", "%03d%%", "%s", "%", "/a/", "^a", "(a)|b", "(?P<x>a)(b)", "a*", "(",
			"/(a)|b*/", "/", "<$1>", `"\`))
	case kind == 'n' && m.IntN(2) == 0:
		return cty.NumberIntVal(int64(m.IntN(5)))
	case kind == 't' && m.IntN(8) == 0:
		long := make([]cty.Value, 18)
		for i := range long {
			long[i] = pick(m, cty.StringVal("a"), cty.StringVal(fmt.Sprint(m.IntN(50))))
		}
		return pick(m, cty.ListVal, cty.SetVal, cty.TupleVal)(long)
	}
	value := m.value(ty)
	if ty.IsListType() && m.IntN(4) == 0 {
		ty = cty.Set(ty.ElementType())
	}
	if converted, err := convert.Convert(value, ty); err == nil && m.IntN(2) == 0 {
		return converted
	}
	return value
}

func TestQuickFormsAgreeWithTheFunctions(t *testing.T) {
	m := newMaker()
	for signature := range strings.FieldsSeq(`alltrue:b anytrue:b contains:ts contains:ln contains:ll index:ts index:ln index:lm element:ln length:l
		length:m length:s lookup:ms lookup:mss lookup:msl compact:t concat:ll concat:tt distinct:t flatten:l keys:m merge:mm range:n slice:lnn sort:t sum:l
		tolist:l values:m zipmap:tl setintersection:tt setsubtract:tt setunion:tt setproduct:lt toset:t coalesce:ss coalesce:nn coalesce:tt coalesce:mm endswith:ss format:ss format:sn
		format:ssn join:st lower:s replace:sss split:ss startswith:ss strcontains:ss tostring:s tostring:n trimprefix:ss trimspace:s trimsuffix:ss upper:s regexall:ss
		cidrhost:pn cidrsubnet:pnn format:fs format:fn format:fc formatlist:ft formatlist:ss formatlist:gts formatlist:gtt jsonencode:l jsonencode:m
		jsonencode:s matchkeys:ttt regex:ss setproduct:tt setproduct:qq substr:snn`) {
		name, kinds, _ := strings.Cut(signature, ":")
		taken, operands := 0, make([]*quick.Operand, len(kinds))
		for round := range rounds / 20 {
			// An operand is kept for some calls, as in a loop.
			args := make([]cty.Value, len(kinds))
			for i, kind := range kinds {
				if round == 0 || m.IntN(4) == 0 {
					operands[i] = &quick.Operand{Value: m.argument(kind)}
				}
				args[i] = operands[i].Value
			}
			budget := meter.New(limits.Bounds{})
			if got, ok := quick.Of(name).Call(budget, operands); ok {
				taken++
				if plain, _ := got.Unmark(); plain.Type().IsSetType() && values.Length(plain) > 0 {
					if listed, _ := budget.List(plain); !cty.TupleVal(listed).RawEquals(cty.TupleVal(plain.AsValueSlice())) {
						t.Fatalf("%s of %#v is listed as %#v", name, args, listed)
					}
				}
				if want, err := Call(selfContained()[name], args...); err != nil || !got.RawEquals(want) {
					t.Fatalf("%s of %#v\n got %#v\nwant %#v, %v", name, args, got, want, err)
				}
			}
		}
		if taken == 0 {
			t.Errorf("%s declined every call", signature)
		}
	}
}

// expression writes an expression that mostly gives a value of a kind, from variables whose names begin with their kinds. c is a condition.
func (m maker) expression(kind rune, depth int, names []string) string {
	if m.IntN(30) == 0 {
		kind = pick(m, []rune("sncltm")...)
	}
	if depth == 0 {
		fitting := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return rune(name[0]) != kind })
		return pick(m, append(fitting, fitting[len(fitting)-1], fitting[len(fitting)-1])...)
	}
	// In a form, a capital stands for an expression of that kind. Between < and > the variables of a loop are known.
	form := pick(m, map[rune][]string{
		's': {`"a"`, `"${S}-${N}"`, `lower(S)`, `(C ? S : S)`, `try(M.a, S)`, `lookup(M, S, S)`, `join(S, T)`, `T[N]`, `M[S]`, `format("%s%d", S, N)`,
			`"%{ for sK, sV in T }<${S}%{ if C }.%{ endif }>%{ endfor }"`, `uper(S)`, `try([for mV in [M, M] : try(mV.c, mV.a.b, mV.d[S])][0], S)`},
		'n': {`1`, `length(L)`, `(N + N)`, `(N % N)`, `(N * N - N)`, `(N / N)`, `-N`, `index(T, S)`, `(C ? N : null)`},
		'c': {`true`, `(S == S)`, `(N <= N)`, `(N != N)`, `([L] == [L])`, `(tostring(S) != null)`, `!C`, `(C && C)`, `(C || C)`, `contains(T, S)`, `can(M.b)`, `[for mV in [M] : can(mV.c.a)][0]`, `(S != S)`, `can(regex(S, S))`},
		't': {`[S, S]`, `keys(M)`, `toset(T)`, `[for sV in T : <S>]`, `[for nK, sV in T : <S if C>]`, `concat(T, T)`, `(C ? T : [])`, `[M, M][*].a`},
		'l': {`T`, `[for sV in T : <L>]`, `[for sK, lV in M : <[S, L] if C>]`, `flatten(L)`, `(C ? L : L)`, `L[*]`, `tolist(L)`, `toset(L)`, `[M][*][S]`, `[for sV in T : <M>]`},
		'm': {`{ a = S, b = L }`, `{ (S) = N }`, `{ for sV in T : <S =» S> }`, `{ for sK, sV in M : <S =» L... if C> }`, `merge(M, M)`, `merge([M, M]...)`, `(C ? M : {})`, `(C ? { a = S, b = T } : { a = N, b = [] })`, `(C ? { a = null, b = M } : { a = S, b = M })`, `tomap(M)`},
	}[kind]...)
	// Few names are used, so that some hide others.
	loop := fmt.Sprint(m.IntN(3))
	form = strings.NewReplacer("K", "k"+loop, "V", "v"+loop).Replace(strings.ReplaceAll(form, " <= ", " ≤ "))
	var written strings.Builder
	inside := names
	for _, r := range form {
		switch {
		case r == '<':
			declared, _, _ := strings.Cut(form[strings.Index(form, "for ")+len("for "):], " in ")
			inside = slices.Concat(names, strings.Split(declared, ", "))
		case r == '>':
			inside = names
		case strings.ContainsRune("SNCLTM", r):
			written.WriteString(m.expression(r-'A'+'a', m.IntN(depth), inside))
		default:
			written.WriteRune(r)
		}
	}
	return strings.NewReplacer("»", ">", "≤", "<=").Replace(written.String())
}

// describe gives all that a user is shown of some diagnostics, with the values of the variables that they name.
func describe(diags hcl.Diagnostics) (text string) {
	for _, diagnostic := range diags[:min(len(diags), 20)] {
		// hcl suggests whichever near name it meets first, cty misses whichever attribute it looks for first, and a panic has its stack.
		detail, _, _ := strings.Cut(diagnostic.Detail, "Did you mean")
		detail, _, _ = strings.Cut(detail, "required attribute")
		detail, _, _ = strings.Cut(detail, "\ngoroutine")
		text += fmt.Sprintln(diagnostic.Subject, diagnostic.Summary, detail)
		for context := diagnostic.EvalContext; context != nil && context.Parent() != nil; context = context.Parent() {
			text += fmt.Sprintf("%#v\n", context.Variables)
		}
	}
	// Marks are printed in any order.
	return strings.ReplaceAll(text, `"sensitive", "ephemeral"`, `"ephemeral", "sensitive"`)
}

// Each expression is evaluated for several instances, which share some of their variables.
func TestTheMeterAgreesWithHCLOnRandomExpressions(t *testing.T) {
	m, clean := newMaker(), 0
	variables := func(suffix string) map[string]cty.Value {
		made := map[string]cty.Value{"c" + suffix: m.value(cty.Bool)}
		for _, kind := range "snltm" {
			made[string(kind)+suffix] = m.argument(kind)
		}
		return made
	}
	for range rounds / 20 {
		source := m.expression(pick(m, 's', 't', 'l', 'l', 'm'), 5, strings.Fields("s1 n1 c1 l1 t1 m1 s0 n0 c0 l0 t0 m0"))
		expr, diags := hclsyntax.ParseExpression([]byte(source), "main.tf", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatal(source, diags)
		}
		budget := meter.New(limits.Bounds{})
		budget.Begin(false, nil)
		var block *hcl.EvalContext
		for instance := range 4 {
			if instance%3 == 0 {
				block = &hcl.EvalContext{Functions: selfContained(), Variables: variables("0")}
			}
			context := block.NewChild()
			context.Variables = variables("1")
			want, wantDiags, crashed := evaluateByHCL(expr, context)
			if crashed {
				break
			}
			got, gotDiags := budget.Value(expr, context)
			if !got.RawEquals(want) || describe(gotDiags) != describe(wantDiags) {
				t.Fatalf("%s with %#v and %#v\n got %#v\n%s\nwant %#v\n%s", source, block.Variables, context.Variables, got, describe(gotDiags), want, describe(wantDiags))
			}
			if len(gotDiags) == 0 {
				clean++
			}
		}
	}
	if clean < rounds/20 {
		t.Errorf("only %d evaluations had no error", clean)
	}
}

// inJSON writes arrays and objects of strings, some of which are templates.
func (m maker) inJSON(depth int) string {
	text := func() string {
		return strconv.Quote(pick(m, "a", "b", "", "$$a %% $", "$${a}", "é\n", "${", "${s0}", "${n0}", "-${s0}", "${"+m.expression('l', 2, []string{"s0", "n0", "c0", "l0", "t0", "m0"})+"}"))
	}
	parts, isObject := make([]string, m.IntN(3)), m.IntN(2) == 0
	if depth == 0 {
		return pick(m, text(), text(), "1.5", "true", "null")
	}
	for i := range parts {
		if parts[i] = m.inJSON(m.IntN(depth)); isObject {
			parts[i] = text() + ": " + parts[i]
		}
	}
	if isObject {
		return "{" + strings.Join(parts, ",\n") + "}"
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func TestTheMeterAgreesWithHCLOnJSONSyntax(t *testing.T) {
	m, clean := newMaker(), 0
	// One meter takes all, so it sees other texts at the same places.
	budget := meter.New(limits.Times(100))
	places := func(diags hcl.Diagnostics) (text string) {
		for _, diagnostic := range diags[:min(len(diags), 20)] {
			text += fmt.Sprintln(diagnostic.Subject, diagnostic.Summary)
		}
		return text
	}
	for range rounds / 10 {
		source, context := m.inJSON(m.IntN(4)), &hcl.EvalContext{Functions: selfContained(), Variables: map[string]cty.Value{}}
		for _, kind := range "sncltm" {
			context.Variables[string(kind)+"0"] = m.argument(kind)
		}
		expr, diags := json.ParseExpression([]byte(source), "main.tf.json")
		if diags.HasErrors() {
			t.Fatal(source, diags)
		}
		want, wantDiags, crashed := evaluateByHCL(expr, context)
		got, gotDiags := budget.Value(expr, context)
		switch {
		case crashed:
		case !got.RawEquals(want) || places(gotDiags) != places(wantDiags):
			t.Fatalf("%s with %#v\n got %#v\n%s\nwant %#v\n%s", source, context.Variables, got, places(gotDiags), want, places(wantDiags))
		case len(gotDiags) == 0:
			clean++
		}
	}
	if clean < rounds/20 {
		t.Errorf("only %d evaluations had no error", clean)
	}
}

func evaluateByHCL(expr hcl.Expression, context *hcl.EvalContext) (value cty.Value, diags hcl.Diagnostics, crashed bool) {
	defer func() { crashed = recover() != nil }()
	value, diags = expr.Value(context)
	return value, diags, false
}
