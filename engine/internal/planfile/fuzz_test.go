package planfile_test

import (
	"os"
	"strings"
	"testing"

	"github.com/planlens/planlens/engine/internal/planfile"
	"github.com/planlens/planlens/engine/internal/planfile/archive"
	"github.com/planlens/planlens/engine/internal/planfile/planjson"
)

// survives fails if opening the data panics, or gives a file that cannot then be written without one.
func survives(t *testing.T, data []byte) {
	file, diags := planfile.Open("f", data)
	if (file == nil) != diags.HasErrors() || strings.Contains(diags.Error(), "Internal error") {
		t.Fatalf("got %v and %v", file, diags)
	}
	if file != nil && file.Plan != nil {
		_, _ = planjson.Write(file.Plan)
	} else if file != nil {
		_, _ = planjson.WriteState(file.State)
	}
}

func FuzzOpen(f *testing.F) {
	for _, name := range []string{"plan.json", "plan.tfplan", "state.json"} {
		f.Add(read(tofu, name))
	}
	f.Fuzz(survives)
}

// fuzzEntry varies one entry of an archive, where FuzzOpen would get no further than the checksum.
func fuzzEntry(f *testing.F, path, varied string, others ...string) {
	entries := must(archive.Open(must(os.ReadFile(path))))
	f.Add(must(entries.Read(varied)))
	f.Fuzz(func(t *testing.T, content []byte) {
		parts := []part{entry(varied, string(content))}
		for _, name := range others {
			parts = append(parts, entry(name, string(must(entries.Read(name)))))
		}
		survives(t, zipOf(parts...))
	})
}

func FuzzBinaryPlan(f *testing.F) {
	fuzzEntry(f, tofu+"/plan.tfplan", "tfplan", "tfstate", "tfstate-prev", "tfconfig/modules.json")
}

func FuzzSavedPlan(f *testing.F) {
	fuzzEntry(f, "saved/testdata/version-1.plan", "plan.json", "planlens-version", "prior.tfstate", "stored.tfstate")
}
