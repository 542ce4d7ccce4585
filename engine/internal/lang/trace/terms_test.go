package trace_test

import (
	"fmt"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/files/memfs"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/session/preview"
)

const unknowns = `
variable "x" { type = string }
variable "flag" { type = bool }
variable "names" { type = list(string) }
variable "any" {}
`

// termsOf returns the terms of the named outputs, worked out in that order. Each file is a name and then its content.
func termsOf(t *testing.T, outputs []string, main string, others ...string) (terms []*trace.Term) {
	t.Helper()
	given := map[string][]byte{"main.tf": []byte(unknowns + main)}
	for i := 0; i < len(others); i += 2 {
		given[others[i]] = []byte(others[i+1])
	}
	result := new(preview.Previewer).Run(t.Context(), preview.Request{
		Folder:    files.New(memfs.New(given), files.Place{Root: ".", Dir: "/infra", Cwd: "/infra"}),
		Variables: config.Variables{LeaveUnknown: true},
	})
	if result.Plan == nil {
		t.Fatal(result.Diagnostics)
	}
	tracer, root := trace.Terms{Planned: func(trace.Attribute) *trace.Term { return nil }}, result.Plan.Evaluation.Root
	for _, name := range outputs {
		terms = append(terms, tracer.Of(tracer.InModule(root, root.Config.Outputs[name].Value)))
	}
	return terms
}

func termOf(t *testing.T, main string, files ...string) *trace.Term {
	t.Helper()
	return termsOf(t, []string{"o"}, main, files...)[0]
}

func output(expr string) string { return "\noutput \"o\" {\nvalue = " + expr + "\n}\n" }

// spell leaves out conversions, which every typed variable has.
func spell(term *trace.Term) string {
	var parts []string
	for _, part := range term.Parts {
		parts = append(parts, spell(part))
	}
	switch term.Kind {
	case trace.Known:
		return strings.TrimSuffix(strings.SplitN(term.Value.GoString(), "(", 2)[1], ")")
	case trace.Leaf:
		return term.Name
	case trace.Conversion:
		return parts[0]
	}
	return map[trace.Kind]string{trace.Concatenation: "concat", trace.Collection: "items", trace.Condition: "if"}[term.Kind] + term.Name + "(" + strings.Join(parts, ", ") + ")"
}

func TestTerms(t *testing.T) {
	const locals = `locals { settings = merge({ size = 1 }, { name = var.x }) }`
	for expr, want := range map[string]string{
		`upper("a")`:                         `"A"`,
		`local.settings.name`:                `var.x`,
		`lookup(local.settings, "name", "")`: `var.x`,
		`element([1, var.x], 3)`:             `var.x`,
		`flatten([[1], toset(["a", "b"]), [[var.x], null]])[3]`:       `var.x`,
		`flatten([var.any, var.x])[1]`:                                `[1](flatten(items(0, var.any, 1, var.x)))`,
		`zipmap(["a", "b", "a"], [1, 2, var.x]).a`:                    `var.x`,
		`slice([1, 2, var.x, 3], 1, 3)[1]`:                            `var.x`,
		`setproduct([1, 2], ["a", "b", var.x], [3, 4])[10][1]`:        `var.x`,
		`coalescelist([], [var.x], [1])[0]`:                           `var.x`,
		`{ for v in [1, var.x] : "k" => v... }.k[1]`:                  `var.x`,
		"{ " + strings.Repeat("a = 1, ", 20) + "a = var.x, b = 2 }.a": `var.x`,
		`values({ b = var.x, a = 1 })[1]`:                             `var.x`,
		`merge({ a = 1 }, [null, { a = var.x }, { b = 2 }]...).a`:     `var.x`,
		`concat([1], [[2], [var.x]]...)[2]`:                           `var.x`,
		`[for v in [var.x] : v][0]`:                                   `var.x`,
		`true ? var.x : "no"`:                                         `var.x`,
		`var.flag ? var.x : "no"`:                                     `if(var.flag, var.x, "no")`,
		`"${var.x}/read"`:                                             `concat(var.x, "/read")`,
		`format("%s/read", var.x)`:                                    `concat(var.x, "/read")`,
		`templatefile("t.tftpl", { v = var.x })`:                      `concat("host=", var.x)`,
		`templatefile("t.tftpl", var.any)`:                            `concat("host=", var.any.v)`,
		`{ a = upper(var.x) }`:                                        `items("a", upper(var.x))`,
		`try(var.any.a, "none")`:                                      `try(var.any.a, "none")`,
		`[for n in var.names : upper(n)]`:                             `for n(var.names, upper(n))`,
	} {
		if got := spell(termOf(t, locals+output(expr), "t.tftpl", "host=${v}")); got != want {
			t.Errorf("%s is %s, want %s", expr, got, want)
		}
	}
}

// Each case is a configuration in which EDIT is replaced in two ways.
func TestAnEditChangesATermExactlyIfItCanChangeTheValue(t *testing.T) {
	const call = `module "m" {
source = "./m"
v = { a = var.x, b = var.any }
}`
	for _, c := range []struct {
		name, main, module, before, after string
		isSame                            bool
	}{
		{"a neighbour", output(`{ a = var.x, b = EDIT }.a`), "", "1", "2", true},
		{"layout", output(`[for n in var.names :EDITn]`), "", " ", " /* why */ ", true},
		{"a branch not taken", output(`true ? var.x : "EDIT"`), "", "a", "b", true},
		{"what a loop does not read", output(`[for k, v in { a = { n = EDIT } } : k if contains(var.names, k)]`), "", "1", "2", true},
		{"what a loop may keep", output(`[for k, v in { a = { n = EDIT } } : v if contains(var.names, k)]`), "", "1", "2", false},
		{"an operator", output(`var.any EDIT 1`), "", "+", "-", false},
		{"a fallback", output(`try([var.any.a], [EDIT])[0]`), "", "1", "2", false},
		{"what an unknown map may override", output(`merge({ a = EDIT }, var.any).a`), "", "1", "2", false},
		{"an index of a splat", output(`(var.any[*].id)[EDIT]`), "", "0", "1", false},
		{"text in a loop", output(`"%{for n in var.names}${n} # EDIT%{endfor}"`), "", "a", "b", false},
		{"a key that is no name", `locals { m = { true = "EDIT${var.x}" } }` + output(`local.m[true]`), "", "a", "b", false},
		{"a root variable's type", `variable "v" { type = EDIT }` + output("var.v"), "", "string", "number", false},
		{"a root variable's optional default", `variable "v" { type = object({ a = optional(string, "EDIT") }) }` + output("var.v.a"), "", "a", "b", false},
		{"an optional default", call + output("module.m.o"), `variable "v" { type = object({ a = optional(string, "EDIT") }) }` + output("var.v.a"), "a", "b", false},
		{"another attribute's default", call + output("module.m.o"), `variable "v" { type = object({ a = string, b = optional(string, "EDIT") }) }` + output("var.v.a"), "a", "b", true},
		{"an attribute's type", call + output("module.m.o"), `variable "v" { type = object({ b = EDIT }) }` + output("var.v.b"), "string", "number", false},
		{"nullable", "module \"m\" {\nsource = \"./m\"\nv = var.x\n}" + output("module.m.o"), "variable \"v\" {\ndefault = \"d\"\nnullable = EDIT\n}" + output("var.v"), "true", "false", false},
		{"a block with no instance", "resource \"terraform_data\" \"a\" {\ncount = 0\ninput = EDIT\n}" + output(`try(terraform_data.a[0].id, var.any.a, "")`), "", "1", "2", true},
		{"a block that may have none", "resource \"terraform_data\" \"a\" {\ncount = var.any\ninput = EDIT\n}" + output(`try(terraform_data.a[0].id, var.any.a, "")`), "", "1", "2", false},
		{"a try around a splat", "resource \"terraform_data\" \"a\" { count = 2 }" + output(`element(EDIT, 1)`), "", "try(terraform_data.a[*].id, [])", "terraform_data.a[*].id", true},
		{"a try around a splat that may fail", "locals { a = [var.any] }" + output(`element(EDIT, 0)`), "", "try(local.a[*].id, [1])", "local.a[*].id", false},
		{"an undecided block", "resource \"terraform_data\" \"a\" {\nfor_each = var.any\ninput = try(each.value.EDIT, 1)\n}" + output(`terraform_data.a["k"].id`), "", "a", "b", false},
	} {
		edited := func(with string) string {
			return termOf(t, strings.ReplaceAll(c.main, "EDIT", with), "m/main.tf", strings.ReplaceAll(c.module, "EDIT", with)).Digest
		}
		before, again := edited(c.before), edited(c.before)
		if before != again || (before == edited(c.after)) != c.isSame {
			t.Errorf("%s: want the terms to be the same: %t", c.name, c.isSame)
		}
	}
}

func TestJSONHasTheTermsOfTheNativeSyntax(t *testing.T) {
	native := termOf(t, output(`{ a = ["\"${var.x}\""] }`))
	if inJSON := termOf(t, "", "o.tf.json", `{"output": {"o": {"value": {"a": ["\"${var.x}\""]}}}}`); inJSON.Digest != native.Digest {
		t.Errorf("got %s, want %s", spell(inJSON), spell(native))
	}
}

func TestEachTermOfACycleDependsOnAllOfIt(t *testing.T) {
	const main = `
module "absent" {
  source = "acme/bucket/aws"
  name   = "EDIT"
  policy = local.policy
}
locals { policy = "allow ${module.absent.arn}" }
output "arn" { value = module.absent.arn }
output "policy" { value = local.policy }
`
	for _, order := range [][]string{{"arn", "policy"}, {"policy", "arn"}} {
		before, again, after := termsOf(t, order, main), termsOf(t, order, main), termsOf(t, order, strings.ReplaceAll(main, "EDIT", "other"))
		for i, name := range order {
			if before[i].Digest != again[i].Digest || before[i].Digest == after[i].Digest {
				t.Errorf("in the order %s, %s does not follow the module's name", order, name)
			}
		}
	}
}

func TestALongChainThatDoublesNeedsNoStack(t *testing.T) {
	const links = 3000
	var main strings.Builder
	main.WriteString("locals {\nl0 = var.any\n")
	for i := range links {
		fmt.Fprintf(&main, "l%d = max(local.l%d, local.l%[2]d)\n", i+1, i)
	}
	defer debug.SetMaxStack(debug.SetMaxStack(256 << 10))
	depth := 0
	for term := termOf(t, main.String()+"}"+output(fmt.Sprint("local.l", links))); term.Kind == trace.Call; term = term.Parts[0] {
		if depth++; term.Parts[0] != term.Parts[1] {
			t.Fatal("equal parts are not shared at depth", depth)
		}
	}
	if depth != links {
		t.Errorf("the term is %d deep, want %d", depth, links)
	}
}
