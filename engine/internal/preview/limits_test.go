package preview_test

import (
	"fmt"
	"strings"
	"testing"
)

// doubling defines locals v0 to v40, each made from the one before.
func doubling(first, next string) string {
	source := "locals {\n  v0 = " + first + "\n"
	for i := range 40 {
		source += fmt.Sprintf("  v%d = %s\n", i+1, strings.ReplaceAll(next, "@", fmt.Sprintf("local.v%d", i)))
	}
	return source + "}\n"
}

func nested(open, inner, closing string, depth int) string {
	return strings.Repeat(open, depth) + inner + strings.Repeat(closing, depth)
}

func output(expr string) files {
	return files{"main.tf": []byte(`output "a" { value = ` + expr + " }")}
}

func fanningModules() files {
	given := files{}
	for depth, dir := 0, ""; depth < 12; depth, dir = depth+1, dir+"m/" {
		for i := range 10 {
			given[dir+"main.tf"] = fmt.Appendf(given[dir+"main.tf"], "module \"m%d\" { source = \"./m\" }\n", i)
		}
		given[dir+"m/main.tf"] = nil
	}
	return given
}

func TestSmallInputsThatExplodeMeetALimit(t *testing.T) {
	const loops = "[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : 1]]]"
	letDouble := "[for a in [[1]] : " + nested("[for a in [[a, a]] : ", "a == a", "]", 40) + "]"
	counted := "module \"m\" {\n  source = \"./m\"\n  count = 1000\n}"
	for name, test := range map[string]struct {
		given files
		limit string
	}{
		"nested loops":             {output(loops), "the work of evaluating"},
		"nested loops within try":  {output("try(" + loops + ", 1)"), "the work of evaluating"},
		"nested loops in JSON":     {files{"main.tf.json": []byte(`{"output": {"a": {"value": "${` + loops + `}"}}}`)}, "the work of evaluating"},
		"nested loops in template": {files{"main.tf": output(`templatefile("t", {})`)["main.tf"], "t": []byte("${" + loops + "}")}, "the work of evaluating"},
		"nested loops in tfvars":   {files{"main.tf": []byte(`variable "a" {}`), "terraform.tfvars": []byte("a = " + nested("[for a in [0,1,2,3,4,5,6,7,8,9] : ", "1", "]", 12))}, "the work of evaluating"},
		"a string doubled":         {files{"main.tf": []byte(doubling(`"x"`, `"${@}${@}"`))}, "the work of evaluating"},
		"a tuple doubled":          {files{"main.tf": []byte(doubling("1", "[@, @]"))}, "the elements in one value"},
		"a tuple doubled in loops": {output(letDouble), "the elements in one value"},
		"a number squared":         {files{"main.tf": []byte(doubling("10", "@ * @"))}, "the length of a number"},
		"a huge literal":           {output(`"${1e1000000}!"`), "the length of a number"},
		"a huge number as text":    {output(`"1e-100000" < 1`), "the length of a number"},
		"setproduct":               {output("setproduct(range(1000), range(1000))"), "the result of setproduct"},
		"a wide format":            {output(`format("%999999999s", "")`), "the text in one value"},
		"brackets":                 {output(nested("[", "1", "]", 5000)), "nested brackets"},
		"brackets in JSON":         {files{"main.tf.json": []byte(`{"output": {"a": {"value": "${` + nested("[", "1", "]", 5000) + `}"}}}`)}, "nested brackets"},
		"operators":                {output("1" + strings.Repeat(" + 1", 5000)), "the operators in one expression"},
		"a large count":            {files{"main.tf": []byte(`resource "terraform_data" "a" { count = 1e9 }`)}, "the instances"},
		"counts that multiply":     {files{"main.tf": []byte(counted), "m/main.tf": []byte(counted), "m/m/main.tf": nil}, "the instances"},
		"calls that multiply":      {fanningModules(), "the module blocks"},
		"a large file":             {files{"main.tf": []byte(strings.Repeat("#\n", 3<<20))}, "a configuration file"},
	} {
		t.Run(name, func(t *testing.T) {
			result := run(t, test.given)
			if got := describe(result); len(result.Diagnostics) != 1 || result.Diagnostics[0].Subject == nil || !strings.Contains(got, "the limit on "+test.limit) {
				t.Errorf("got %.600s, want one error with a place and the limit on %s", got, test.limit)
			}
		})
	}
}
