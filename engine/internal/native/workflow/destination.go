package workflow

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/native/atomicfile"
	"github.com/planlens/planlens/engine/internal/native/machine"
	"github.com/planlens/planlens/engine/internal/plan/planfile"
)

// inputSuffixes end the names of the files that a plan is made from.
var inputSuffixes = []string{
	".tf", ".tf.json", ".tofu", ".tofu.json", ".tfvars", ".tfvars.json", ".hcl", ".tftpl", ".tpl",
	".tfstate", ".tfstate.backup", ".tfstate.journal",
}

// destinations guards and writes the files that -out, -html and -json-into name.
type destinations struct {
	*Options
	dir machine.Dir
}

// clear removes the files of those flags, so that a run that fails leaves no older one to
// be taken for its result. It refuses to remove any input.
func (d destinations) clear(otherInputs ...string) hcl.Diagnostics {
	inputs := slices.Concat(otherInputs, d.Packs, d.TargetFiles, d.ExcludeFiles, d.variableFiles(), []string{d.State, d.State + ".backup"})
	diags := slices.Concat(d.remove("-out", d.Out, inputs), d.remove("-html", d.HTML, inputs), d.remove("-json-into", d.JSONInto, inputs))
	for flag, name := range map[string]string{"-out": d.Out, "-json-into": d.JSONInto} {
		if d.isSameFile(name, d.HTML) {
			diags = append(diags, invalidFlags("%s and -html name the same file.", flag)...)
		}
	}
	return diags
}

func (d destinations) remove(flag, name string, inputs []string) hcl.Diagnostics {
	if name == "" {
		return nil
	}
	if slices.ContainsFunc(inputSuffixes, func(suffix string) bool { return strings.HasSuffix(strings.ToLower(name), suffix) }) ||
		slices.ContainsFunc(inputs, func(input string) bool { return d.isSameFile(name, input) }) {
		return wouldOverwrite(flag, name)
	}
	if isDevice(d.dir, name) {
		return nil
	}
	if info, err := d.dir.Stat(name); err == nil && info.IsDir() {
		return invalidFlags("%s=%s names a folder. Give the name of a file.", flag, name)
	}
	if existing, err := d.dir.ReadFile(name); err == nil && holdsState(existing) {
		return wouldOverwrite(flag, name)
	}
	if err := d.dir.Remove(name); !errors.Is(err, fs.ErrNotExist) {
		return failure("The older "+flag+" file cannot be removed", err)
	}
	return nil
}

func holdsState(data []byte) bool {
	kind := planfile.Sniff(limits.Bounds{}, data)
	return kind == planfile.State || kind == planfile.Encrypted
}

func wouldOverwrite(flag, name string) hcl.Diagnostics {
	return diag.Error(diag.Nowhere, flag+" names a state or a configuration file",
		"Writing %s would destroy it, or create a file that would be mistaken for one. Choose another name.", name)
}

func (d destinations) isSameFile(a, b string) bool {
	if a == "" || b == "" || isDevice(d.dir, a) {
		return false
	}
	infoA, errA := d.dir.Stat(a)
	infoB, errB := d.dir.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(infoA, infoB)
	}
	absoluteA, errA := filepath.Abs(d.dir.Path(a))
	absoluteB, errB := filepath.Abs(d.dir.Path(b))
	return errA == nil && errB == nil && absoluteA == absoluteB
}

func (d destinations) write(name string, data []byte) hcl.Diagnostics {
	if isDevice(d.dir, name) {
		return failure(name+" cannot be written", d.dir.Shorten(os.WriteFile(d.dir.Path(name), data, 0o600)))
	}
	return failure(name+" cannot be written", d.dir.Shorten(atomicfile.Write(d.dir.Path(name), data)))
}
