package session

import (
	"fmt"
	"runtime"
	"testing"
)

func liveBytes() int {
	var stats runtime.MemStats
	// What is in a sync.Pool outlives one collection.
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAThousandEditsLeaveMemoryFlat(t *testing.T) {
	editAThousandTimes(t, `{}`, `"create":25`, map[string]string{
		"main.tf":   `module "m" { source = "./m" }`,
		"m/kept.tf": "resource \"terraform_data\" \"kept\" {\ncount = 20\ninput = local.shared\n}",
	})
}

// The base revision is kept, and each plan asks it about a setting, an undecided block and one with no instance.
func TestAThousandEditsWhileComparingLeaveMemoryFlat(t *testing.T) {
	const kept = `
		resource "terraform_data" "first" {}
		data "acme_a" "a" { name = "${terraform_data.first.id} ${local.shared}" }
		resource "terraform_data" "kept" { input = data.acme_a.a.id }
		resource "terraform_data" "undecided" {
			count = data.acme_a.a.size
			input = "${terraform_data.first.id}-${local.shared}"
		}
		resource "terraform_data" "idle" {
			count = 0
			input = local.shared
		}`
	const root = `{"module": {"m": {"source": "./m"}}, "provider": {"acme": {"region": "a"}}}`
	editAThousandTimes(t, `{"base": "old"}`, `"create":5`, map[string]string{
		"main.tf.json": root, "m/kept.tf": kept, "old/main.tf.json": root, "old/m/kept.tf": kept, "old/m/edited.tf": "locals { shared = -1 }",
	})
}

func editAThousandTimes(t *testing.T, params, planned string, stored map[string]string) {
	t.Helper()
	bench := benchWith(stored)
	var early int
	for edit := range 1000 {
		// Each edit renames a block. Some change what others read, and some are half typed.
		text := fmt.Sprintf("locals { shared = %d }\nresource \"terraform_data\" \"r%d\" {\ncount = 5\n}\n", edit/3, edit)
		want := planned
		if ending := []string{"", "", "", "resource {", `output "o" { value = local.absent }`}[edit%5]; ending != "" {
			text, want = text+ending, `"severity":"error"`
		}
		bench.Store("m/edited.tf", []byte(text))
		if expectReply(t, bench, "plan", params, want); edit == 99 {
			early = liveBytes()
		}
	}
	// To keep one small record for each edit would add more than this.
	if grown := liveBytes() - early; grown > 50_000 {
		t.Errorf("900 edits added %d bytes to %d", grown, early)
	}
	runtime.KeepAlive(bench)
}
