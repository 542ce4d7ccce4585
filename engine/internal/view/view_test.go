package view_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"unicode"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/view"
	"github.com/planlens/planlens/engine/internal/view/markdown"
	"github.com/planlens/planlens/engine/internal/view/terminal"
)

// change is an update as another tool's file gives it: with no schema and no configuration.
func change(key addrs.Key, before, after string) *plan.Change {
	object := func(text string) cty.Value { return cty.ObjectVal(map[string]cty.Value{"text": cty.StringVal(text)}) }
	addr := addrs.ResourceInstance{Resource: addrs.Resource{Mode: addrs.Managed, Type: "acme_file", Name: "it"}, Key: key}
	return &plan.Change{Addr: addr, Action: plan.Update, Before: object(before), After: object(after)}
}

func viewOf(changes ...*plan.Change) *view.View {
	return view.OfPlan(&plan.Plan{Changes: changes}, view.Options{})
}

func compressed(text string, level, times int) string {
	var member bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&member, level)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return base64.StdEncoding.EncodeToString(bytes.Repeat(member.Bytes(), times))
}

func wantIn(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in\n%.3000s", part, text)
		}
	}
}

func TestCompressionAloneIsNamed(t *testing.T) {
	script := strings.Repeat("echo again\n", 20)
	v := viewOf(change(nil, compressed(script, gzip.NoCompression, 1), compressed(script, gzip.BestCompression, 1)))
	wantIn(t, planText(t, v), "~ text = base64gzip(…) # only the compression differs\n")
}

func TestGzipPastTheLimitIsNotDecoded(t *testing.T) {
	small, bomb := compressed("echo small\n", gzip.BestSpeed, 1), compressed(strings.Repeat("a", 1<<20), gzip.BestSpeed, 65)
	wantIn(t, planText(t, viewOf(change(nil, small, bomb))), "~ text = base64gzip(", "(too large to decode)")
	wantIn(t, planText(t, viewOf(change(nil, bomb, small))), "echo small", "the old value is too large to decode")
}

func numberedLines(count int, line func(int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

// lineShapes has ways in which long texts differ, among them the worst for a search for common lines.
var lineShapes = map[string][2]func(int) string{
	"scattered":  {func(i int) string { return fmt.Sprint("line ", i) }, func(i int) string { return fmt.Sprint("line ", i+i%50/49*1e6) }},
	"disjoint":   {func(i int) string { return fmt.Sprint("old ", i) }, func(i int) string { return fmt.Sprint("new ", i) }},
	"repetitive": {func(i int) string { return fmt.Sprint("line ", i%7) }, func(i int) string { return fmt.Sprint("line ", i*i%11) }},
}

func TestLineDiffTakesLinearMemory(t *testing.T) {
	for name, shape := range lineShapes {
		allocated := func(count int) uint64 {
			v := viewOf(change(nil, numberedLines(count, shape[0]), numberedLines(count, shape[1])))
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			detail, _ := v.Detail("acme_file.it")
			runtime.ReadMemStats(&after)
			if lines := len(detail.Attributes[0].Lines); lines <= count {
				t.Errorf("%s: the diff of %d lines has only %d", name, count, lines)
			}
			return after.TotalAlloc - before.TotalAlloc
		}
		small, large := allocated(10_000), allocated(100_000)
		if t.Logf("%s: %d kB for 10,000 lines, %d kB for 100,000", name, small>>10, large>>10); large > 14*small {
			t.Errorf("%s: ten times the lines took %d times the memory", name, large/small)
		}
	}
}

func TestLongTextsShowOnlyWhatIsNearAChange(t *testing.T) {
	before := numberedLines(100, func(i int) string { return fmt.Sprint("line ", i) })
	text := planText(t, viewOf(change(nil, before, strings.Replace(before, "line 50\n", "edited\n", 1))))
	wantIn(t, text, "(47 unchanged lines hidden)\n            line 47\n", "- line 50\n", "+ edited\n", "line 53\n            # (46 unchanged lines hidden)")
}

const unruly = "\x1b]0;title\a\x9b\u009b31m\u202e\r``````\n```\n</details><script>@team"

func TestValuesAndNamesStayText(t *testing.T) {
	hostile := change(addrs.StringKey(unruly), "a", unruly)
	hostile.Addr.Resource.Name, hostile.Deposed = unruly, unruly
	hostile.After = cty.ObjectVal(map[string]cty.Value{unruly: cty.StringVal(unruly), "encoded": cty.StringVal(compressed("\x1b[2J\n", 1, 1))})
	v := view.OfPlan(&plan.Plan{
		Changes: []*plan.Change{hostile}, WriterVersion: unruly,
		Outputs:   []*plan.OutputChange{{Name: unruly, Action: plan.Create, After: cty.StringVal(unruly)}},
		Undecided: []plan.Undecided{{Addr: addrs.Target(hostile.Addr), Cause: unruly}},
		Checks:    []*eval.Check{{Kind: "check", Name: unruly, Instances: []eval.CheckInstance{{Status: "fail", Failures: []string{unruly}}}}},
	}, view.Options{})

	if position := strings.IndexFunc(planText(t, v)+markdown.Plan(v), func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Cf) }); position >= 0 {
		t.Errorf("a control character is at %d in %q", position, planText(t, v)+markdown.Plan(v))
	}
	prose := outsideCode(markdown.Plan(v))
	if strings.Contains(prose, "<script") || strings.Contains(prose, "@team") || strings.Count(prose, "</details>") != strings.Count(prose, "<details>") {
		t.Errorf("markup is left outside code:\n%s", prose)
	}
}

var backtickRun = regexp.MustCompile("`+")

// outsideCode drops what lies between a run of backticks and the next of the same length, as Markdown reads it.
func outsideCode(text string) (prose string) {
	open, start := 0, 0
	for _, run := range backtickRun.FindAllStringIndex(text, -1) {
		if length := run[1] - run[0]; open == 0 {
			prose, open = prose+text[start:run[0]], length
		} else if length == open {
			open, start = 0, run[1]
		}
	}
	return prose + text[start:]
}

func TestMarkdownFitsInAComment(t *testing.T) {
	var changes []*plan.Change
	for i := range 1000 {
		changes = append(changes, change(addrs.IntKey(i), "old", strings.Repeat("é", 100)))
	}
	changes[999].Action, changes[999].After = plan.Delete, cty.NullVal(cty.DynamicPseudoType)
	changes[0] = change(addrs.IntKey(0), "", numberedLines(50_000, func(i int) string { return fmt.Sprint("line ", i) }))
	text := markdown.Plan(viewOf(changes...))
	if len(text) > markdown.MaxLength || len(text) < markdown.MaxLength*9/10 {
		t.Errorf("the comment has %d bytes", len(text))
	}
	shown := strings.Count(text, "will be updated in-place")
	wantIn(t, text, "-   acme_file.it[999] will be destroyed", "more lines left out", fmt.Sprintf("</details>\n\n> **Cut to fit in a comment.** Left out: %d other changes.", 999-shown))
	if strings.Count(text, "```")%2 != 0 {
		t.Error("a fence is left open")
	}
}

func TestSummaryHasNoValue(t *testing.T) {
	replaced := change(nil, "old-value", "new-value")
	replaced.Action, replaced.ReplacePaths = plan.DeleteThenCreate, []cty.Path{cty.GetAttrPath("text").IndexString("key-value")}
	v := view.OfPlan(&plan.Plan{
		Changes: []*plan.Change{replaced}, Outputs: []*plan.OutputChange{{Name: "gone", Action: plan.Delete, Before: cty.StringVal("old-value")}},
	}, view.Options{})
	for _, text := range []string{markdown.Summary(v), printed(t, func(p *terminal.Printer) error { return p.Summary(v) })} {
		if wantIn(t, text, "acme_file.it must be replaced # by text", "output.gone # pruned"); strings.Contains(text, "-value") {
			t.Errorf("a value is in\n%s", text)
		}
	}
}

func TestColourOnlyAddsEscapes(t *testing.T) {
	v := viewOf(change(nil, "port 80\nend\n", "port 81\nend\n"))
	var colored strings.Builder
	if err := terminal.New(&colored, terminal.Style{Color: true, Width: 120}).Plan(v); err != nil {
		t.Fatal(err)
	}
	wantIn(t, colored.String(), "\x1b[32m+\x1b[0m port \x1b[1;4m81\x1b[0m\n")
	if plain := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(colored.String(), ""); plain != planText(t, v) {
		t.Errorf("without its escapes it is\n%s", plain)
	}
}

func TestIncompletePlansNeverSayNoChanges(t *testing.T) {
	for _, planned := range []*plan.Plan{{Errored: true}, {Undecided: []plan.Undecided{{Cause: "Why."}}}} {
		v := view.OfPlan(planned, view.Options{})
		if text := planText(t, v) + markdown.Plan(v); strings.Contains(text, "No changes") || !v.Overview().Incomplete {
			t.Errorf("got\n%s", text)
		}
	}
	wantIn(t, planText(t, viewOf()), "No changes.")
}

func TestExcerptsOfStatesAndVariableFilesHideTheirStrings(t *testing.T) {
	for name, test := range map[string][2]string{
		"terraform.tfstate": {`{"version": 4, "padding": "` + strings.Repeat("x", 5000) + `", "password": "hunter2", "key": "cut-hunter2`, `"password": …"key": …`},
		"terraform.tfvars":  {`password = "hunter2" oops`, `password = …`},
	} {
		result := sources{"main.tf": `variable "password" { default = "" }`, name: test[0]}.run()
		text := printed(t, func(p *terminal.Printer) error { return p.Diagnostics(result.Report(view.Options{})) })
		if wantIn(t, text, "on "+name+" line 1", test[1]); strings.Contains(text, "hunter") {
			t.Errorf("a value is in\n%s", text)
		}
	}
}

func TestDriftIsShownAndBlamed(t *testing.T) {
	configuration := sources{"main.tf": `resource "terraform_data" "it" { triggers_replace = "written" }`}
	drifted := sources{"main.tf": `resource "terraform_data" "it" { triggers_replace = "meddled" }`}.applied(t)
	planned := configuration.with(drifted).preview(t).Plan
	restoring := planned.Changes[0]
	stored := restoring.Before.AsValueMap()
	stored["triggers_replace"] = cty.StringVal("written")
	planned.Drift = []*plan.Change{{Addr: restoring.Addr, Action: plan.Update, Before: cty.ObjectVal(stored), After: restoring.Before}}
	wantIn(t, planText(t, view.OfPlan(planned, view.Options{})),
		"terraform_data.it has changed", `"written" -> "meddled"`, "← terraform_data.it.triggers_replace (was changed outside)")
}

func BenchmarkLineDiff(b *testing.B) {
	for name, shape := range lineShapes {
		edit := change(nil, numberedLines(100_000, shape[0]), numberedLines(100_000, shape[1]))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				viewOf(edit).Detail("acme_file.it")
			}
		})
	}
}

// BenchmarkPlan shows 10,000 instances that one edit of a template's variable replaces.
func BenchmarkPlan(b *testing.B) {
	configuration := sources{"boot.sh": "#!/bin/sh\nrun ${name} ${port}\n", "main.tf": `
variable "port" {}
resource "terraform_data" "server" {
  count            = 10000
  triggers_replace = templatefile("boot.sh", { name = "web-${count.index}", port = var.port })
}
output "first" { value = terraform_data.server[0].id }`}
	stored := configuration.with(sources{"terraform.tfvars": "port = 80"}).applied(b)
	planned := configuration.with(sources{"terraform.tfvars": "port = 81"}).with(stored).preview(b).Plan
	for name, show := range map[string]func(*view.View){
		"overview":  func(v *view.View) { v.Overview() },
		"causes":    func(v *view.View) { v.Causes() },
		"templates": func(v *view.View) { v.Templates() },
		"terminal":  func(v *view.View) { _ = terminal.New(io.Discard, terminal.Style{}).Plan(v) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				show(view.OfPlan(planned, view.Options{}))
			}
		})
	}
}

func TestManyDifferencesAreCountedAndExplainListsThem(t *testing.T) {
	edited := change(nil, "a", "b")
	for i := range 20 {
		edited.Differences = append(edited.Differences, plan.Difference{Where: "text", Before: "old", After: fmt.Sprint("new", i)})
	}
	made := sources{"main.tf": ""}.preview(t).Plan
	made.Changes = []*plan.Change{edited}
	shown := view.OfPlan(made, view.Options{})
	text := planText(t, shown)
	if wantIn(t, text, "new11)", "(8 more differences: see -explain)"); strings.Contains(text, "new12") {
		t.Error(text)
	}
	wantIn(t, printed(t, func(p *terminal.Printer) error { return p.Explain(shown, "acme_file.it") }), "new12)", "new19)")
}
