package preview_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/files/memfs"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/modules"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/session/preview"
	generator "github.com/planlens/planlens/scripts/differential/scenario"
)

func newComparer(t *testing.T, base sources, args ...string) *editor {
	return &editor{t: t, args: args, base: base, basePlans: map[*plan.Plan]bool{}}
}

// randomOptions returns a change of the options, which may name what the plan of some files has.
func randomOptions(t *testing.T, dice *rand.Rand, given sources) func(*preview.Request) {
	var instance addrs.ResourceInstance
	var variable string
	if made := preview.Thorough().Run(t.Context(), requestOf(t, given, []string{"-unknown-vars"})).Plan; made != nil && len(made.Changes) > 0 {
		names := append(slices.Sorted(maps.Keys(made.Variables)), "undeclared")
		instance, variable = made.Changes[dice.IntN(len(made.Changes))].Addr, names[dice.IntN(len(names))]
	}
	kind, number := dice.IntN(6), fmt.Sprint(dice.IntN(3))
	return func(request *preview.Request) {
		switch {
		case kind == 0:
			request.Workspace = "w" + number
		case kind == 1:
			request.OverrideSources.SampleAccount = true
		case variable == "":
		case kind == 2:
			request.Replace = []addrs.ResourceInstance{instance}
		case kind == 3:
			request.Targets = []addrs.Target{addrs.Target(instance)}
		case kind == 4:
			request.Variables.Given = append(request.Variables.Given, config.Given{Name: variable, Text: number})
		}
	}
}

// compareAtRandom starts with the first version as the base and the second as the later revision, and edits either of them or the options.
func compareAtRandom(t *testing.T, seed uint64, args []string, versions ...sources) (spared, plans, basePlans int) {
	t.Helper()
	for i := range versions {
		versions[i] = maps.Clone(versions[i])
		delete(versions[i], "terraform.tfstate")
	}
	e, dice, current := newComparer(t, versions[0], args...), rand.New(rand.NewPCG(seed, 2)), versions[1]
	for plans < 6 {
		spared, plans = spared+e.check(current), plans+1
		switch dice.IntN(8) {
		case 0:
			e.base = randomEdit(dice, e.base, versions)
		case 1:
			e.adjust = randomOptions(t, dice, current)
		default:
			current = randomEdit(dice, current, versions)
		}
	}
	return spared, plans, len(e.basePlans)
}

func TestAnIncrementalComparisonEqualsOneFromScratch(t *testing.T) {
	t.Parallel()
	var seed uint64
	var spared, plans, basePlans int
	try := func(args []string, versions ...sources) {
		seed++
		a, b, c := compareAtRandom(t, seed, args, versions...)
		spared, plans, basePlans = spared+a, plans+b, basePlans+c
	}
	for round := range *editRounds {
		for i, written := range scenariosIn(t, "testdata/*.txtar") {
			// A scenario that is about something else takes its turn in every fourth round.
			if slices.Contains(written.args, "-base") || (i+round)%4 == 0 {
				try(written.args, written.earlier(), written.files)
			}
		}
		for range 10 {
			generated := generator.Generate(seed)
			try(nil, bytesOf(generated.Before), bytesOf(generated.After))
		}
		for range 20 {
			first, dice := &revision{seed: seed}, rand.New(rand.NewPCG(seed, 3))
			versions := []sources{first.files()}
			var edited []string
			for range 6 {
				edited = append(edited[:dice.IntN(len(edited)+1):len(edited)], first.places[dice.IntN(len(first.places))])
				versions = append(versions, (&revision{seed: seed, edited: slices.Clone(edited)}).files())
			}
			try([]string{"-unknown-vars"}, versions...)
		}
	}
	if t.Logf("%d comparisons spared %d changes, and planned %d bases", plans, spared, basePlans); spared < 500 || basePlans > plans/2 {
		t.Errorf("%d comparisons spared only %d changes and planned %d bases, so little was tested", plans, spared, basePlans)
	}
}

// compareEachWay goes back and forth between two versions, in the later revision and then in the base.
func compareEachWay(t *testing.T, versions []sources) {
	t.Helper()
	e := newComparer(t, nil, "-unknown-vars")
	for _, step := range [][2]int{{0, 0}, {0, 1}, {0, 1}, {0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}} {
		e.base = versions[step[0]]
		e.check(versions[step[1]])
	}
}

// In each case the values stay as unknown as they were, and only a trace tells that something is edited.
func TestAnEditReachesAllThatIsTracedThroughIt(t *testing.T) {
	t.Parallel()
	reading := func(expression string) string {
		return fmt.Sprintf(`
			variable "u" {}
			resource "terraform_data" "a" {}
			resource "terraform_data" "b" {}
			resource "terraform_data" "reader" { input = %[1]s }
			resource "terraform_data" "next" { input = "${terraform_data.reader.output}!" }
			output "o" { value = %[1]s }
		`, expression)
	}
	const either, passing = "terraform_data.«a|b».id", "variable \"v\" {}\noutput \"o\" { value = var.v }"
	cases := map[string]map[string]string{
		"a local":             {"main.tf": reading("local.m") + "locals {\nl = " + either + "\nm = upper(local.l)\n}"},
		"a module's argument": {"main.tf": reading("module.m.o") + "module \"m\" {\nsource = \"./m\"\nv = " + either + "\n}", "m/main.tf": passing},
		"each.value of a call": {
			"main.tf": reading(`module.m["k"].o`) + "module \"m\" {\nsource = \"./m\"\nfor_each = { k = " + either + " }\nv = each.value\n}", "m/main.tf": passing,
		},
		"an absent module's argument": {"main.tf": reading("module.m.o") + "locals { l = «1|2» }\nmodule \"m\" {\nsource = \"acme/m/any\"\nv = local.l\n}"},
		"an undecided module's code": {
			"main.tf": reading("module.m[0].o") + "module \"m\" {\nsource = \"./m\"\ncount = var.u\n}", "m/main.tf": `output "o" { value = «1|2» }`,
		},
		"an undecided block":        {"main.tf": reading("terraform_data.c[0].output") + "resource \"terraform_data\" \"c\" {\ncount = var.u\ninput = «1|2»\n}"},
		"a block with no instance":  {"main.tf": reading(`var.u ? terraform_data.c[0].id : ""`) + "resource \"terraform_data\" \"c\" {\ncount = 0\ninput = «1|2»\n}"},
		"a replaced object":         {"main.tf": reading("terraform_data.c.id") + `resource "terraform_data" "c" { triggers_replace = «1|2» }`},
		"an index of another type":  {"main.tf": reading(`terraform_data.c["0"].id`) + "resource \"terraform_data\" \"c\" {\ncount = 1\ntriggers_replace = «1|2»\n}"},
		"a data source's question":  {"main.tf": reading("data.acme_a.a.id") + `data "acme_a" "a" { name = ` + either + " }"},
		"a data source's provider":  {"main.tf": reading("data.acme_a.a.id") + "data \"acme_a\" \"a\" {}\nprovider \"acme\" { key = " + either + " }"},
		"a data source's program":   {"main.tf": reading("data.external.a.result.x") + `data "external" "a" { program = ["sh", "a.sh"] }`, "a.sh": "«a|b»"},
		"a template that is traced": {"main.tf": reading(`templatefile("t", var.u)`), "t": "«a|b» ${x}"},
		"a template in a local":     {"main.tf": reading("local.l") + `locals { l = templatefile("t", var.u) }`, "t": `${file("f")} ${x}`, "f": "«a|b»"},
		"the clock in a template":   {"main.tf": reading(`templatefile("t", var.u)`), "t": "${plantimestamp()} ${x}"},
		"a file with no known name": {"main.tf": reading("file(var.u)"), "f": "«a|b»"},
		"a variable's default":      {"main.tf": reading("var.v.a") + `variable "v" { type = object({ a = optional(string, "«a|b»") }) }`},
		"an idle block's local":     {"main.tf": "locals {\nl = «1|2»\nm = [local.l]\n}\nresource \"terraform_data\" \"c\" {\ncount = 0\ninput = local.m\n}"},
		"an idle block's file":      {"main.tf": "resource \"terraform_data\" \"c\" {\ncount = 0\ninput = file(\"f\")\n}", "f": "«a|b»"},
		"an idle block's clock":     {"main.tf": "resource \"terraform_data\" \"c\" {\ncount = «0|0 * 1»\ninput = templatefile(\"t\", var.u)\n}\nvariable \"u\" {}", "t": "${plantimestamp()}"},
		"an unread variable file":   {"main.tf": reading("var.u"), "other.tfvars": "u = «1|2»"},
	}
	// Sparing is held to the thorough way, which is held to seeing the edit.
	isSilent := map[string]bool{"the clock in a template": true, "an idle block's clock": true}
	for name, texts := range cases {
		t.Run(name, func(t *testing.T) {
			versions := versionsOf(texts)
			compareEachWay(t, versions)
			request := requestOf(t, versions[1], []string{"-unknown-vars"})
			request.Base = folderOf(versions[0])
			if result := new(preview.Previewer).Run(t.Context(), request); result.Plan == nil || result.Plan.HasChanges() == isSilent[name] {
				t.Errorf("the comparison gives %s", describe(result))
			}
		})
	}
}

// shelf is a modules.Finder with one version of every module, or with none if it has no files.
type shelf struct{ files sources }

func (s *shelf) Find(limits.Bounds, modules.Request) (*modules.Package, error) {
	if s.files == nil {
		return nil, errors.New("it is not on the shelf")
	}
	return &modules.Package{Files: memfs.New(s.files), Version: "1.0.0"}, nil
}

func TestABaseIsKeptWhileItsRemoteModulesAre(t *testing.T) {
	calling := func(input string) sources {
		return sources{"main.tf": fmt.Appendf(nil, "module \"m\" {\nsource = \"acme/m/any\"\nv = %q\n}", input)}
	}
	e, remote := newComparer(t, calling("a")), &shelf{}
	e.adjust = func(request *preview.Request) { request.Modules = remote }
	for i, text := range []string{"", `resource "terraform_data" "a" { input = var.v }`, `resource "terraform_data" "b" { input = var.v }`} {
		if text != "" {
			remote.files = sources{"main.tf": []byte("variable \"v\" {}\n" + text)}
		}
		e.check(calling("b"))
		if e.check(calling("c")); len(e.basePlans) != i+1 {
			t.Fatalf("%d versions of the module took %d plans of the base", i+1, len(e.basePlans))
		}
	}
}

func TestAComparisonSparesWhatNoEditBearsOn(t *testing.T) {
	configuration := func(suffix, note string) sources {
		return sources{"main.tf": fmt.Appendf(nil, `
			resource "terraform_data" "first" {}
			resource "terraform_data" "unedited" {
				count = 3
				input = terraform_data.first.id
			}
			resource "terraform_data" "edited" {
				count = 5
				input = "${terraform_data.first.id}%s"
			}
			output "note" { value = %q }`, suffix, note)}
	}
	e := newComparer(t, configuration("a", "a"))
	if spared := e.check(configuration("b", "a")); spared != 4 {
		t.Errorf("%d changes were taken from the base revision, want 4", spared)
	}
	if spared := e.check(configuration("b", "b")); spared != 9 || len(e.basePlans) != 1 {
		t.Errorf("after an edit, %d changes were spared and the base was planned %d times, want 9 and 1", spared, len(e.basePlans))
	}
}

// The schema of such a block is made anew for each plan.
func TestABlockThatAPackIsFittedToIsSparedWhileItsTypeStays(t *testing.T) {
	configuration := func(version, read string) sources {
		return sources{"main.tf": fmt.Appendf(nil, `
			terraform {
				required_providers {
					aws = { source = "hashicorp/aws", version = %q }
				}
			}
			resource "aws_sqs_queue" "q" {
				count = 2
				not_in_any_pack = "a"
			}
			output "o" { value = aws_sqs_queue.q[0].%s }`, version, read)}
	}
	e := newComparer(t, configuration("~> 6.0", "id"))
	if spared := e.check(configuration("~> 6.0", "arn")); spared != 2 {
		t.Errorf("%d changes were taken from the base revision, want 2", spared)
	}
	for _, edited := range []sources{configuration("~> 6.0", "not_in_one_either"), configuration("~> 99.0", "id")} {
		if spared := newComparer(t, e.base).check(edited); spared != 0 {
			t.Errorf("%d changes of another type were taken from the base revision", spared)
		}
	}
}
