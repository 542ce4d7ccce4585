package planfile_test

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var record = flag.String("record", "", "the path of a tofu or terraform, whose files for the scenario are added to testdata")

// TestRecord writes the files that the other tests read.
func TestRecord(t *testing.T) {
	if *record == "" {
		t.Skip("give -record=PROGRAM")
	}
	folder := t.TempDir()
	run := func(args ...string) []byte {
		command := exec.Command(*record, args...)
		command.Dir, command.Stderr, command.Env = folder, os.Stderr, append(os.Environ(), "CHECKPOINT_DISABLE=1")
		output, err := command.Output()
		if err != nil {
			t.Fatalf("%v: %v\n%s", args, err, output)
		}
		return output
	}
	words := strings.Fields(strings.ToLower(string(run("version"))))
	release := words[0] + "-" + strings.TrimPrefix(words[1], "v")
	write := func(name string, content []byte) {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, content, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	prepare := func(stage string) {
		for name, content := range scenario(stage) {
			if name != "recent.tf" || !strings.HasPrefix(release, "terraform-1.5.") {
				write(filepath.Join(folder, name), content)
			}
		}
		run("init")
	}
	prepare("before")
	run("apply", "-auto-approve")
	prepare("after")
	run("plan", "-refresh=false", "-replace=terraform_data.requested", "-out=plan.tfplan")
	for name, content := range map[string][]byte{
		"plan.tfplan":       must(os.ReadFile(filepath.Join(folder, "plan.tfplan"))),
		"plan.json":         run("show", "-json", "plan.tfplan"),
		"terraform.tfstate": must(os.ReadFile(filepath.Join(folder, "terraform.tfstate"))),
		"state.json":        run("show", "-json"),
	} {
		write(filepath.Join("testdata", "recorded", release, name), content)
	}
}

// scenario gives the files of one stage, by their names in the root module.
func scenario(stage string) map[string][]byte {
	files := map[string][]byte{}
	for _, file := range must(txtar.ParseFile("testdata/scenario.txtar")).Files {
		if name, ok := strings.CutPrefix(file.Name, stage+"/"); ok {
			files[name] = file.Data
		}
	}
	return files
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
