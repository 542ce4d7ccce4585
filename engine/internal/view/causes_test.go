package view_test

import (
	"fmt"
	"strings"
	"testing"
)

// replacing returns the files with the first of 40 servers replaced, or all of them, against their state.
func replacing(t *testing.T, count int, readers string) sources {
	t.Helper()
	main := func(edited int) sources {
		return sources{"main.tf": fmt.Sprintf(`
resource "terraform_data" "server" {
  count            = 40
  triggers_replace = count.index < %d ? "new" : "old"
}
%s`, edited, readers)}
	}
	return main(count).with(main(0).applied(t))
}

func TestAnItemIsTracedThroughWhatArrangesIt(t *testing.T) {
	for _, item := range []string{
		`flatten([for server in terraform_data.server : [[server.id]]])[count.index]`,
		`zipmap([for i in range(40) : "k${i}"], terraform_data.server[*].id)["k${count.index}"]`,
		`merge([for i, server in terraform_data.server : { "k${i}" = server.id }]...)["k${count.index}"]`,
		`setproduct(terraform_data.server, ["a"])[count.index][0].id`,
		`element(coalescelist([], terraform_data.server[*].id), count.index)`,
		`element(try(terraform_data.server[*].id, []), count.index)`,
	} {
		shown := replacing(t, 2, "resource \"terraform_data\" \"reader\" {\ncount = 2\ntriggers_replace = "+item+"\n}").view(t)
		detail, _ := shown.Detail("terraform_data.reader[1]")
		if got := fmt.Sprint(detail.Traces); !strings.Contains(got, "terraform_data.server[1].id") || strings.Contains(got, "server[0]") {
			t.Errorf("%s is traced to %s", item, got)
		}
	}
}

func TestEachReaderOfAValueMadeFromManyHasItsWholeTrace(t *testing.T) {
	shown := replacing(t, 40, `
locals { all = sha1(join(",", terraform_data.server[*].id)) }
resource "terraform_data" "reader" {
  count            = 2
  triggers_replace = "${count.index}-${local.all}"
}`).view(t)
	for _, reader := range []string{"terraform_data.reader[0]", "terraform_data.reader[1]"} {
		detail, _ := shown.Explain(reader)
		steps := detail.Traces[0].Steps
		if last := steps[len(steps)-1]; len(steps) != 41 || steps[0].Subject != "local.all" || last.Subject != "terraform_data.server[39].id" || last.Depth != 1 {
			t.Errorf("%s is traced to %v", reader, steps)
		}
	}
}

func TestACauseReachesThroughReadsThatWaitForMany(t *testing.T) {
	shown := replacing(t, 40, `
data "template_file" "text" {
  count      = 2
  template   = "a"
  depends_on = [terraform_data.server]
}
resource "terraform_data" "reader" {
  count            = 2
  triggers_replace = data.template_file.text[count.index].id
}`).view(t)
	wantIn(t, planText(t, shown), "(28 more changes: see -explain)")
	if groups := shown.Causes().Groups; len(groups) != 1 || len(groups[0].Rows) != 42 {
		t.Errorf("want one cause for all 42 objects, got %v", groups)
	}
}
