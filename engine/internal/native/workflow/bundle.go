package workflow

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/diag"
	"github.com/planlens/planlens/engine/internal/native/bundle"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/state"
	"github.com/planlens/planlens/engine/internal/view"
	"github.com/planlens/planlens/engine/internal/workdir"
)

// Bundle previews, and zips the files that were read with the options that were given.
func (r *Run) Bundle(ctx context.Context) hcl.Diagnostics {
	if r.Out == "" {
		return invalidFlags("Name the zip with -out=FILE.")
	}
	if !r.ok(r.clearDestinations()) || !r.planOffline(ctx) {
		return nil
	}
	gathered, err := r.gather(r.planned.Stored)
	var archive []byte
	if err == nil {
		archive, err = gathered.Zip()
	}
	if err != nil {
		return failure("The bundle cannot be made", err)
	}
	if diags := writeDestination(r.Out, archive); diags.HasErrors() {
		return diags
	}
	return r.Print(fmt.Sprintf("Bundled %d files in %s.\n", len(gathered.Files), view.Clean(r.Out)))
}

// gather collects what a preview has just read.
func (r *Run) gather(stored *state.State) (*bundle.Bundle, error) {
	goal, _ := r.goal()
	root := r.folder.Place().Root
	gathered := &bundle.Bundle{Files: map[string][]byte{}, Settings: bundle.Settings{
		Root: root, Mode: string(goal.Mode), Targets: r.Targets, Excludes: r.Excludes, Replace: r.Replace,
		Vars: r.winningVariables(), UnknownVars: r.UnknownVars,
	}}
	supplies, _ := r.supplies()
	gathered.Overrides, gathered.SampleAccount, gathered.Modules = supplies.OverrideFiles, supplies.SampleAccount, supplies.Modules
	if r.workspace != plan.DefaultWorkspace {
		gathered.Workspace = r.workspace
	}
	if err := r.gatherFiles(gathered); err != nil {
		return nil, err
	}
	if r.WithState {
		gathered.RemoteStates = supplies.RemoteStates
	} else {
		// Another root's outputs are as secret as its state.
		for _, file := range supplies.RemoteStates {
			delete(gathered.Files, onDisk(r.folder.Abs(file)))
		}
	}
	for i, name := range r.Packs {
		gathered.Files[path.Join(root, fmt.Sprintf("%d-%s", i+1, filepath.Base(name)))] = r.opened[displayName(name)]
	}
	if !r.WithState || stored.IsEmpty() {
		return gathered, nil
	}
	text, err := stored.Marshal()
	gathered.State = path.Join(root, "terraform.tfstate")
	gathered.Files[gathered.State] = text
	return gathered, err
}

func (r *Run) gatherFiles(gathered *bundle.Bundle) error {
	read, isInside := r.folder.Snapshot(), r.fence.holds
	given := r.gatherVariableFiles(gathered, read, isInside)
	// A file that was only looked for, as by fileset, decides the plan too.
	for _, name := range slices.Sorted(maps.Keys(read.Kinds)) {
		if _, isRead := read.Contents[name]; !isRead && read.Kinds[name] == workdir.File {
			read.Contents[name] = nil
		}
	}
	for name, content := range read.Contents {
		onDisk := disk{root: gathered.Root}.path(name)
		if given[name] || (!r.WithVariables && strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")) {
			continue
		}
		if !isInside(onDisk) {
			r.ok(diag.Warning(diag.Nowhere, "A file is left out", "The configuration reads %s, which is outside its repository.", onDisk))
			continue
		}
		if content == nil {
			var err error
			if content, err = os.ReadFile(onDisk); err != nil {
				return err
			}
		}
		if r.WithState || !holdsState(content) {
			gathered.Files[name] = content
		}
	}
	return nil
}

// gatherVariableFiles gives the paths of the -var-file files. One from elsewhere moves into the root module.
func (r *Run) gatherVariableFiles(gathered *bundle.Bundle, read workdir.Snapshot, isInside func(string) bool) map[string]bool {
	given := map[string]bool{}
	for i, variable := range r.Variables {
		if !variable.IsFile {
			continue
		}
		name := onDisk(r.folder.Abs(filepath.ToSlash(variable.Text)))
		content, wasRead := read.Contents[name]
		if given[name] = true; !r.WithVariables || !wasRead {
			continue
		}
		if !isInside(variable.Text) {
			name = path.Join(gathered.Root, fmt.Sprintf("%d-%s", i+1, path.Base(name)))
		}
		gathered.Files[name], gathered.VarFiles = content, append(gathered.VarFiles, name)
	}
	return given
}

// winningVariables gives the texts from -var and the environment that no file overrides, since on the
// page such values win over every file.
func (r *Run) winningVariables() map[string]string {
	variables, _ := r.variables()
	texts := map[string]string{}
	for _, given := range variables.Given {
		if given.File == "" {
			texts[given.Name] = given.Text
		}
	}
	if r.planned == nil {
		return texts
	}
	for name, input := range r.planned.Config.Inputs {
		if input.Origin == "TF_VAR_"+name && r.WithVariables {
			texts[name] = variables.Environment[name]
		} else if input.Origin != "-var" {
			delete(texts, name)
		}
	}
	return texts
}
