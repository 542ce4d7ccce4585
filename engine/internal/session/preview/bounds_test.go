package preview_test

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/plan/planfile"
	"github.com/planlens/planlens/engine/internal/session/preview"
)

func stateWith(resourceType, provider, attributes string) string {
	return `{"version":4,"resources":[{"mode":"managed","type":"` + resourceType + `","name":"a","provider":"provider[\"` + provider +
		`\"]","instances":[{"schema_version":0,"attributes":` + attributes + `}]}]}`
}

func deepModules(depth int) map[string]string {
	given := map[string]string{strings.Repeat("m/", depth) + "main.tf": ""}
	for level := range depth {
		given[strings.Repeat("m/", level)+"main.tf"] = `module "m" { source = "./m" }`
	}
	return given
}

// One previewer runs each case under the stated limits, under raised ones, and under the stated ones again,
// so that none of its caches can answer for other bounds. A limit that takes long to reach is restated.
func TestEachLimitScalesWithItsRun(t *testing.T) {
	const (
		nested  = `<<150|[>><<150|]>>`
		archive = "data \"archive_file\" \"a\" {\ntype = \"zip\"\nsource_dir = \"d\"\noutput_path = \"a.zip\"\n}"
		calls   = "<<9|module \"m$i\" { source = \"./m\" }\n>>"
	)
	type files = map[string]string
	output := func(value string) files { return files{"main.tf": `output "a" { value = ` + value + ` }`} }
	folder := func(main string) files { return files{"main.tf": main, "d/a": "aaaa", "d/b": "bbbb", "d/c": "cccc"} }
	for _, test := range []struct {
		limit    *limits.Limit
		restated int
		files    files
	}{
		{limits.SourceBytes, 100, files{"main.tf": "# <<200|a>>"}},
		{limits.SourceBytes, 100, files{"main.tf": `locals { a = templatefile("t", {}) }`, "t": "<<200|a>>"}},
		{limits.SourceWords, 100, output("[<<100|1,>>]")},
		{limits.StateBytes, 10, files{"main.tf": "", "terraform.tfstate": `{"version": 4}`}},
		{limits.FileBytes, 100, files{"main.tf": `locals { a = file("f") }`, "f": "<<200|a>>"}},
		{limits.ArchiveBytes, 10, folder(archive)},
		{limits.ArchiveEntries, 2, folder(archive)},
		{limits.SearchedPaths, 2, folder(`locals { a = fileset(".", "**") }`)},
		{limits.SyntaxDepth, 0, files{"main.tf": "locals {\na = <<150|(>>1<<150|)>>\n}\nlocals {\n}\n"}},
		{limits.SyntaxDepth, 0, files{"main.tf": `locals { a = templatefile("t", {}) }`, "t": "${<<150|(>>1<<150|)>>}"}},
		{limits.OperatorChain, 0, output("<<500|1+>>1")},
		{limits.ModuleDepth, 0, deepModules(40)},
		{limits.ModuleCalls, 5, files{"main.tf": calls, "m/main.tf": ""}},
		{limits.Declarations, 5, files{"main.tf": calls, "m/main.tf": "locals { a = 1 }"}},
		{limits.Moves, 2, files{"main.tf": "<<3|moved {\nfrom = terraform_data.a$i\nto = terraform_data.b$i\n}\n>>"}},
		{limits.Errors, 0, files{"main.tf": "locals {\n<<300|a$i = local.absent\n>>}"}},
		{limits.StaticDepth, 0, files{"main.tf": "module \"m\" { source = local.a0 }\nlocals {\n<<150|a$i = local.a$j\n>>a150 = \"./m\"\n}", "m/main.tf": ""}},
		{limits.UnitDepth, 0, files{"main.tf": "", "terragrunt.hcl": "locals {\n<<70|a$i = local.a$j\n>>a70 = 1\n}"}},
		{limits.UnitChain, 1, files{
			"main.tf": "", "terragrunt.hcl": `dependency "a" { config_path = "a" }`, "a/terragrunt.hcl": `dependency "a" { config_path = "a" }`,
			"a/a/terragrunt.hcl": `dependency "a" { config_path = "a" }`, "a/a/a/terragrunt.hcl": "",
		}},
		{limits.Instances, 5, files{"main.tf": `resource "terraform_data" "a" { count = 9 }`}},
		{limits.TemplateDepth, 0, files{
			"main.tf": `locals { a = templatefile("t", { n = 40 }) }`,
			"t":       `%{ for _ in range(min(n, 1)) }${templatefile("t", { n = n - 1 })}%{ endfor }`,
		}},
		{limits.NestedTemplates, 5, files{"main.tf": `locals { a = templatefile("t", {}) }`, "t": `<<9|${templatefile("u", {})}>>`, "u": ""}},
		{limits.Steps, 1000, output("[for a in range(999) : a]")},
		{limits.ValueBytes, 100, output(`format("%200s", "")`)},
		{limits.ValueElements, 100, output("range(200)")},
		{limits.PlanText, 100, output(`"<<200|a>>"`)},
		{limits.PlanElements, 100, output("range(200)")},
		{limits.ValueDepth, 0, output(`length(jsondecode("` + nested + `"))`)},
		{limits.ValueDepth, 0, output(`length(yamldecode("` + nested + `"))`)},
		{limits.ValueDepth, 0, files{
			"main.tf":           `resource "acme_thing" "a" { name = "b" }`,
			"terraform.tfstate": stateWith("acme_thing", "registry.terraform.io/hashicorp/acme", `{"id":"a","deep":`+nested+`}`),
		}},
		{limits.NumberDigits, 0, output("2e5000 + 1")},
		{limits.NumberDigits, 0, files{"main.tf": "variable \"a\" {\ntype = number\ndefault = \"2e5000\"\n}"}},
		{limits.ValueElements, 50, output("setproduct(range(5), range(5))")},
		{limits.Comparisons, 10, output(`tolist([<<10|{ a$i = 1 }, >>])`)},
	} {
		t.Run(test.limit.Name, func(t *testing.T) {
			given := sources{}
			for name, content := range test.files {
				given[name] = expand([]byte(content))
			}
			low, high := stated, limits.Times(2)
			if test.restated > 0 {
				low, high = stated.Restating(test.limit, test.restated), limits.Times(100).Restating(test.limit, test.restated)
			}
			var previewer preview.Previewer
			for _, bounds := range []limits.Bounds{low, high, low} {
				result := previewFully(t, &previewer, within(bounds, requestOf(t, given, nil)))
				got := describe(result)
				isRefused := strings.Contains(got, "the limit on "+test.limit.Name)
				if isRefused != (bounds == low) || (bounds == high && result.Plan == nil && test.limit != limits.Errors) {
					t.Fatalf("with at most %d, got %.600s", bounds.Most(test.limit), got)
				}
			}
		})
	}
}

func TestTheLimitsOnPlansAndPacksScaleWithTheirRun(t *testing.T) {
	var pack bytes.Buffer
	writer := gzip.NewWriter(&pack)
	_, _ = writer.Write([]byte(`{"planlens_pack":1,"provider":"example.com/a/acme","release":"1.0.0","config":{}}`))
	_ = writer.Close()
	var previewer preview.Previewer
	for _, factor := range []int{1, 100, 1} {
		_, diags := planfile.Open(limits.Times(factor).Restating(limits.PlanBytes, 10), "plan", []byte(`{"format_version":"1.2","planned_values":{}}`))
		if isRefused := diags.HasErrors(); isRefused != (factor == 1) || (isRefused && !strings.Contains(diags.Error(), "the limit on a plan")) {
			t.Errorf("a plan under a factor of %d gave %v", factor, diags)
		}
		request := within(limits.Times(factor).Restating(limits.PackBytes, 10), requestOf(t, sources{"main.tf": nil}, nil))
		request.Packs.Own = []preview.PackFile{{Name: "acme.pack", Content: pack.Bytes()}}
		diags = previewer.Run(t.Context(), request).Diagnostics
		if isRefused := diags.HasErrors(); isRefused != (factor == 1) || (isRefused && !strings.Contains(diags.Error(), "the limit on a pack")) {
			t.Errorf("a pack under a factor of %d gave %v", factor, diags)
		}
	}
}
