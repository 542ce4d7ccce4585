package preview_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/session/preview"
)

const tables = `
locals {
  table  = { for i in range(300) : "h${i}" => { size = i, tags = { name = "h${i}" } } }
  other  = merge(local.table, { h7 = { size = 0, tags = { name = "other" } } })
  secret = merge(local.table, { h7 = { size = sensitive(7), tags = { name = "h7" } } })
  rows   = values(local.table)
}
`

const tableType = `map(object({ size = string, tags = map(string), zone = optional(string, "a") }))`

func TestATableThatAllInstancesReadIsPaidForOnce(t *testing.T) {
	bounds := stated.Restating(limits.Steps, 100_000)
	for name, test := range map[string]struct{ given, declared, read string }{
		"by a type":                     {`local.table`, "type = " + tableType, `var.given["h${var.i}"]`},
		"by a loop in the module":       {`local.table`, "", `{ for name, row in var.given : name => row.size }["h${var.i}"]`},
		"by a validation":               {`local.table`, "validation {\ncondition = alltrue([for row in var.given : row.size >= 0])\nerror_message = \"No.\"\n}", `1`},
		"by a template":                 {`local.table`, "", `templatefile("t", { table = var.given, i = var.i })`},
		"by a template, in part secret": {`local.secret`, "", `templatefile("t", { table = var.given, i = var.i })`},
		"within an object":              {`{ net = [local.table], i = each.key }`, "", `{ all = var.given.net[0].h1, i = var.i }`},
		"within a merge":                {`merge({ table = local.table }, { i = each.key })`, "", `1`},
		"within a local value":          {`local.table`, "", `{ table = var.given, i = var.i }`},
		"by a conditional":              {`local.rows`, "", `length(var.i % 2 == 0 ? var.given : [])`},
		"picked by a name":              {`{ a = local.table, b = local.other }[each.value]`, "type = " + tableType, `1`},
	} {
		t.Run(name, func(t *testing.T) {
			given := sources{
				"main.tf":   fmt.Appendf(nil, "%smodule \"m\" {\nsource = \"./m\"\nfor_each = { for i in range(300) : i => \"a\" }\ni = each.key\ngiven = %s\n}", tables, test.given),
				"m/main.tf": fmt.Appendf(nil, "variable \"i\" {}\nvariable \"given\" {\n%s\n}\nlocals { read = %s }", test.declared, test.read),
				"t":         []byte(`${table["h${i}"].size}`),
			}
			if result := new(preview.Previewer).Run(t.Context(), within(bounds, requestOf(t, given, nil))); result.Plan == nil {
				t.Errorf("got %.600s, want a plan", describe(result))
			}
		})
	}
}

func TestWhatALaterInstancePutsBesideATableIsChecked(t *testing.T) {
	bounds := stated.Restating(limits.ValueElements, 2000)
	for late, want := range map[string]string{
		`var.token`:   "does not allow ephemeral value",
		`local.other`: "the elements in one value",
		`local.deep`:  "the nesting of one value",
	} {
		for _, given := range []string{`{ table = local.table, late = PICK }`, `merge({ table = local.table }, { late = PICK })`, `[local.table, PICK]`} {
			given = strings.ReplaceAll(given, "PICK", "count.index < 3 ? null : "+late)
			files := sources{"m/main.tf": []byte(`variable "given" {}`), "main.tf": []byte(tables + `
variable "token" {
  ephemeral = true
  default   = "t"
}
locals { deep = jsondecode("${join("", [for i in range(128) : "["])}${join("", [for i in range(128) : "]"])}") }
module "m" {
  source = "./m"
  count  = 4
  given  = ` + given + `
}`)}
			if got := describe(new(preview.Previewer).Run(t.Context(), within(bounds, requestOf(t, files, nil)))); !strings.Contains(got, "main.tf:17") || !strings.Contains(got, want) {
				t.Errorf("%s: got %.300s, want %s", given, got, want)
			}
		}
	}
}

// Separate calls of a module share nothing, so they say what each instance of one call must get.
func TestInstancesThatShareATableGetWhatSeparateCallsDo(t *testing.T) {
	const module = `
output "seen" {
  value = [
    var.given, issensitive(var.given), try(issensitive(var.given.table.h7.size), null),
    try([for row in var.given.table : row.tags.name], null), try(issensitive(templatefile("t", { all = var.given })), null),
  ]
}`
	for _, given := range []string{
		`{ table = local.table, i = 1 }`, `{ table = local.secret, i = 1 }`, `sensitive({ table = local.table, i = 1 })`, `{ table = local.table, i = I }`,
		`{ table = [local.table, local.table, local.other, local.secret, local.table][I], i = I }`,
		`[{ table = local.table }, { table = local.table, i = 1 }, null, { table = null }, { table = local.table }][I]`,
	} {
		for _, declared := range []string{
			"", "sensitive = true", `type = object({ table = any, i = optional(number, 9) })`, `type = object({ table = ` + tableType + `, i = optional(string) })`,
		} {
			at := func(index string) string { return strings.ReplaceAll(given, "I", index) }
			main := tables + "module \"many\" {\nsource = \"./m\"\ncount = 5\ngiven = " + at("count.index") + "\n}\n"
			for i := range 5 {
				main += fmt.Sprintf("module \"one%d\" {\nsource = \"./m\"\ngiven = %s\n}\n", i, at(fmt.Sprint(i)))
				main += fmt.Sprintf("output \"same%d\" {\nsensitive = true\nvalue = module.many[%[1]d].seen == module.one%[1]d.seen\n}\n", i)
			}
			files := sources{"main.tf": []byte(main), "m/main.tf": []byte("variable \"given\" {\n" + declared + "\n}" + module), "t": []byte("${all.i}")}
			result := new(preview.Previewer).Run(t.Context(), requestOf(t, files, nil))
			if result.Plan == nil || len(result.Plan.Outputs) != 5 {
				t.Fatalf("%s under %q: %.600s", given, declared, describe(result))
			}
			for _, output := range result.Plan.Outputs {
				if same, _ := output.After.Unmark(); !values.IsTrue(same) {
					t.Errorf("%s under %q: %s is %#v", given, declared, output.Name, same)
				}
			}
		}
	}
}
