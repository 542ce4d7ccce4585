package preview_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/session/preview"
	"github.com/planlens/planlens/engine/internal/view"
	generator "github.com/planlens/planlens/scripts/differential/scenario"
)

var editRounds = flag.Int("edit-rounds", 1, "how many sequences of random edits to make to each configuration")

// editor previews after each edit, both with what it has kept and from scratch.
type editor struct {
	t       *testing.T
	lasting preview.Previewer
	args    []string
	now     time.Time
	// base is set for a comparison. basePlans has each plan of it that the lasting previewer has made.
	base      sources
	basePlans map[*plan.Plan]bool
	// adjust, if set, changes each request.
	adjust func(*preview.Request)
}

// check returns how many changes were not planned again.
func (e *editor) check(given sources) (spared int) {
	e.t.Helper()
	e.now = e.now.Add(time.Hour)
	outcome := func(previewer *preview.Previewer) (*preview.Result, string) {
		request := requestOf(e.t, given, e.args)
		if request.Now = e.now; e.base != nil {
			request.Base = folderOf(e.base)
		}
		if e.adjust != nil {
			e.adjust(&request)
		}
		result := previewer.Run(e.t.Context(), request)
		document, err := result.JSON()
		shown := []any{err, json.RawMessage(document), result.Report(view.Options{})}
		if result.Plan != nil {
			shown = append(shown, view.OfPlan(result.Plan, view.Options{}).Whole())
		}
		text, _ := json.Marshal(shown)
		return result, string(text)
	}
	result, got := outcome(&e.lasting)
	if _, want := outcome(preview.Thorough()); got != want {
		e.t.Fatalf("for %s\nagainst %s\n(-from scratch +incremental):\n%s", given, e.base, cmp.Diff(strings.Split(want, ","), strings.Split(got, ",")))
	}
	if result.Plan != nil {
		if e.base != nil {
			e.basePlans[result.Plan.Earlier] = true
		}
		for _, change := range result.Plan.Changes {
			if instance := result.Plan.Evaluation.Instance(change.Addr); instance != nil && instance.IsAsBefore {
				spared++
			}
		}
	}
	return spared
}

var (
	literalPattern   = regexp.MustCompile(`"[^"$\n]*"|\b(\d+|true|false|null)\b`)
	referencePattern = regexp.MustCompile(`\b[a-z_]+(\.\w+)+`)
	argumentPattern  = regexp.MustCompile(`(?m)^ *\w+ *= .*[^{[(]\n`)
	blockPattern     = regexp.MustCompile(`(?m)^\w.*\{\n(?:[^}].*\n)*\}\n|^\w.*\}\n`)
)

// randomEdit changes one file, mostly so that it stays valid.
func randomEdit(dice *rand.Rand, current sources, versions []sources) sources {
	version := versions[dice.IntN(len(versions))]
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(version)), func(name string) bool { return name == "terraform.tfstate" })
	if dice.IntN(4) == 0 || len(names) == 0 {
		return version
	}
	name, edited := names[dice.IntN(len(names))], maps.Clone(current)
	text := string(current[name])
	pattern := []*regexp.Regexp{literalPattern, literalPattern, referencePattern, argumentPattern, blockPattern}[dice.IntN(5)]
	found := pattern.FindAllStringIndex(text, -1)
	if len(found) == 0 || dice.IntN(6) == 0 {
		edited[name] = slices.Concat([]byte("\n"), version[name])
		return edited
	}
	target, other := found[dice.IntN(len(found))], found[dice.IntN(len(found))]
	replacement := text[other[0]:other[1]]
	if pattern == argumentPattern || pattern == blockPattern {
		replacement = ""
	}
	edited[name] = []byte(text[:target[0]] + replacement + text[target[1]:])
	return edited
}

// editAtRandom starts from the first version, whose apply has made the state.
func editAtRandom(t *testing.T, seed uint64, args []string, versions ...sources) (spared int) {
	t.Helper()
	if seed%4 != 0 && versions[0]["terraform.tfstate"] == nil {
		if stored, ok := simulated(t, versions[0]); ok {
			for _, version := range versions {
				version["terraform.tfstate"] = stored
			}
		}
	}
	e, dice, current := &editor{t: t, args: args}, rand.New(rand.NewPCG(seed, 1)), versions[0]
	for range 8 {
		spared += e.check(current)
		current = randomEdit(dice, current, versions)
	}
	return spared
}

func TestAnIncrementalPlanEqualsOneFromScratch(t *testing.T) {
	t.Parallel()
	var seed uint64
	spared := 0
	for range *editRounds {
		for _, written := range scenariosIn(t, "testdata/*.txtar") {
			if seed++; !slices.Contains(written.args, "-base") {
				spared += editAtRandom(t, seed, written.args, written.earlier(), written.files)
			}
		}
		for range 30 {
			seed++
			generated := generator.Generate(seed)
			spared += editAtRandom(t, seed, nil, bytesOf(generated.Before), bytesOf(generated.After))
		}
	}
	if t.Logf("%d sequences spared %d changes", seed, spared); spared < 500 {
		t.Errorf("only %d changes were spared, so little was tested", spared)
	}
}

func bytesOf(texts map[string]string) sources {
	given := sources{}
	for name, text := range texts {
		given[name] = []byte(text)
	}
	return given
}

var choice = regexp.MustCompile(`«([^|]*)\|([^»]*)»`)

// versionsOf returns the two versions of some files that write «before|after».
func versionsOf(texts map[string]string) []sources {
	versions := []sources{{}, {}}
	for path, text := range texts {
		for i, side := range []string{"${1}", "${2}"} {
			versions[i][choice.ReplaceAllString(path, side)] = []byte(choice.ReplaceAllString(text, side))
		}
	}
	return versions
}

// Each case writes «before|after» where something changes that the edited blocks do not show.
func TestAnEditReachesAllThatItBearsOn(t *testing.T) {
	t.Parallel()
	const reader = `resource "terraform_data" "reader" { input = %s }` + "\n"
	reading := func(expression string) string { return fmt.Sprintf(reader, expression) }
	cases := map[string]map[string]string{
		"a template": {"main.tf": reading(`templatefile("t", {})`), "t": "«a|b»"},
		"a file that two calls of a module read": {
			"main.tf": `module "a" { source = "./m" }` + "\n" + `module "b" { source = "./m" }`, "m/main.tf": reading(`[for i in [1, 2] : yamldecode(file("f"))]`), "f": "«a|b»",
		},
		"a tuple that may be a set no more": {"main.tf": `resource "acme_disk" "a" { zones = ["a"] }
			variable "zone" { default = "a" }
			locals { zones = «acme_disk.a.zones|[var.zone]» }
			resource "terraform_data" "zone" { for_each = local.zones }`},
		"a missing file": {"main.tf": reading(`[fileexists("b"), try(file("b"), "")]`), "«a|b»": "text"},
		"a listing":      {"main.tf": reading(`fileset(".", "*.txt")`), "«a|b».txt": ""},
		"the clock":      {"main.tf": reading(`templatefile("t", {})`), "t": "${plantimestamp()}"},
		"a sign":         {"main.tf": "locals { n = «0|-0» }\n" + reading(`tostring(local.n)`)},
		"a mark":         {"main.tf": "locals { n = «1|sensitive(1)» }\n" + reading(`local.n`)},
		"a tfvars file":  {"main.tf": "variable \"v\" {}\n" + reading(`var.v`), "terraform.tfvars": "v = «1|2»"},
		"an override":    {"main.tf": reading(`1`), "override.tf": reading(`«2|3»`)},
		"a JSON file":    {"main.tf.json": `{"resource": {"terraform_data": {"a": {"input": «1|2»}}}}`},
		"a stand-in": {
			"main.tf": "data \"acme_a\" \"a\" {}\n" + reading(`data.acme_a.a.id`), "planlens.tfmock.hcl": `mock_data "acme_a" { defaults = { id = "«a|b»" } }`,
		},
		"a module's folder": {"main.tf": `module "m" { source = "./«a|b»" }`, "a/main.tf": reading(`path.module`), "b/main.tf": reading(`path.module`)},
		"a file that two calls of a module read in each instance": {
			"main.tf":   "module \"a\" {\nsource = \"./m\"\ncount = 2\n}\nmodule \"b\" {\nsource = \"./m\"\ncount = 2\n}",
			"m/main.tf": reading(`jsondecode(file("${path.root}/f"))`), "f": "«1|2»",
		},
		"a module's argument": {
			"main.tf": "module \"m\" {\nsource = \"./m\"\n«v = 2|»\n}", "m/main.tf": "variable \"v\" { default = 1 }\n" + reading(`var.v`),
		},
		"an empty call": {
			"main.tf": "module \"m\" {\nsource = \"./m\"\n«count = 0|for_each = {}»\n}\n" + reading(`module.m`), "m/main.tf": `output "o" { value = 1 }`,
		},
		"a constant that a block with no instance reads": {
			"main.tf": "variable \"v\" { default = 1 }\nlocals { n = «var.v|1» }\nresource \"terraform_data\" \"a\" {\ncount = 0\ninput = local.n.id\n}",
		},
		"the type of a variable that a block with no instance reads": {
			"main.tf": "variable \"v\" {\ntype = «any|object({ a = number })»\ndefault = { a = 1 }\n}\nresource \"terraform_data\" \"a\" {\ncount = 0\ninput = var.v.b\n}",
		},
		"create_before_destroy from a dependent": {"main.tf": `
			resource "terraform_data" "a" { triggers_replace = timestamp() }
			resource "terraform_data" "b" {
				input = terraform_data.a.id
				lifecycle { create_before_destroy = «false|true» }
			}`},
		"a trigger": {"main.tf": `
			resource "terraform_data" "a" { input = «1|2» }
			resource "terraform_data" "b" {
				lifecycle { replace_triggered_by = [terraform_data.a] }
			}`},
		"an import":               {"main.tf": "«|import {\nto = terraform_data.new\nid = \"i\"\n}»\nresource \"terraform_data\" \"«old|new»\" {}"},
		"a move":                  {"main.tf": "«|moved {\nfrom = terraform_data.a\nto = terraform_data.b\n}»\n«resource \"terraform_data\" \"a\" {}|»\nresource \"terraform_data\" \"b\" {}"},
		"a provider's settings":   {"main.tf": "provider \"aws\" {\ndefault_tags { tags = { a = \"«a|b»\" } }\n}\nresource \"aws_vpc\" \"a\" {}"},
		"a provider's version":    {"main.tf": "terraform {\nrequired_providers { aws = { version = \"~> «5|6».0\" } }\n}\nresource \"aws_vpc\" \"a\" {}"},
		"a provider's host":       {"main.tf": `resource "null_resource" "a" {}`, ".terraform.lock.hcl": "«|provider \"registry.terraform.io/hashicorp/null\" { version = \"3.2.0\" }»"},
		"an attribute newly read": {"main.tf": "resource \"aws_vpc\" \"a\" {}\n" + reading(`aws_vpc.a.«id|quite_unheard_of»`)},
		"the steps that others leave": {"main.tf": `
			locals {
				long = format("%100000s", "")
				a    = [for i in range(«1|1000») : local.long == ""]
				b    = [for i in range(1000) : local.long == ""]
			}`},
	}
	for name, texts := range cases {
		t.Run(name, func(t *testing.T) {
			versions := versionsOf(texts)
			compareEachWay(t, versions)
			for _, stored := range [][]byte{nil, apply(t, versions[0])} {
				e := &editor{t: t}
				for _, version := range []sources{versions[0], versions[1], versions[1], versions[0]} {
					if stored != nil {
						version["terraform.tfstate"] = stored
					}
					e.check(version)
				}
			}
		})
	}
}

func TestAnEditSparesWhatItDoesNotBearOn(t *testing.T) {
	configuration := func(name, input string) sources {
		return sources{"main.tf": fmt.Appendf(nil, `
			locals { name = lower(%q) }
			resource "terraform_data" "edited" { input = %q }
			resource "terraform_data" "after" { input = terraform_data.edited.input }
			resource "terraform_data" "others" {
				count = 5
				input = local.name
			}`, name, input)}
	}
	e := &editor{t: t}
	e.check(configuration("a", "short"))
	if spared := e.check(configuration("A", "much longer")); spared != 5 {
		t.Errorf("%d changes were spared, want 5", spared)
	}
}

// A plan from scratch decodes the objects of a large block ahead of their instances, and one with a cache does not.
func TestObjectsDecodedAheadGiveTheSamePlan(t *testing.T) {
	const block = "resource \"terraform_data\" \"a\" {\n  count = 50\n  input = \"v${count.index % 40}\"\n}\n"
	object := func(index int, more string) string {
		input := fmt.Sprintf(`{"value": "v%d", "type": "string"}`, index)
		return fmt.Sprintf(`{"index_key": %d, %s "attributes": {"id": "i", "input": %s, "output": %[3]s, "triggers_replace": null}}`, index, more, input)
	}
	for _, last := range []string{object(3, `"deposed": "00000001",`), object(49, `"schema_version": 9,`), object(99, `"schema_version": 9,`)} {
		var objects []string
		for index := range 60 {
			if index != 7 && index != 49 {
				objects = append(objects, object(index, ""))
			}
		}
		stored := `{"version": 4, "resources": [{"mode": "managed", "type": "terraform_data", "name": "a", "provider": "provider[\"terraform.io/builtin/terraform\"]",
			"instances": [` + strings.Join(append(objects, last), ",") + `]}]}`
		for _, moves := range []string{"", "moved {\n  from = terraform_data.a[55]\n  to = terraform_data.a[7]\n}\n"} {
			given := sources{"main.tf": []byte(block + moves), "terraform.tfstate": []byte(stored)}
			(&editor{t: t}).check(given)
			if result := preview.Thorough().Run(t.Context(), requestOf(t, given, nil)); (result.Plan != nil) != strings.Contains(last, "deposed") {
				t.Errorf("with %s: %v", last, result.Diagnostics)
			}
		}
	}
}
