package preview

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/config"
	"github.com/planlens/planlens/engine/internal/diag"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/state"
	"github.com/planlens/planlens/engine/internal/workdir"
)

const (
	stateFileName     = "terraform.tfstate"
	workspaceFileName = ".terraform/environment"
	pullAdvice        = `Run "terraform state pull" and give its output as the state.`
)

// StateFile is a state that is given in place of the one among the files.
type StateFile struct {
	// Name is what diagnostics call it.
	Name    string
	Content []byte
	// Parsed stands in for both, if the caller has read the state itself.
	Parsed *state.State
}

func (p *Previewer) findState(request Request) (workspace string, stored *state.State, diags hcl.Diagnostics) {
	// With no such file, the workspace is the default one.
	selected, _ := request.Folder.ReadFile(workspaceFileName)
	workspace = cmp.Or(request.Workspace, strings.TrimSpace(string(state.Text(selected))), plan.DefaultWorkspace)
	if request.State != nil && request.State.Parsed != nil {
		return workspace, request.State.Parsed, nil
	}
	if request.State != nil {
		stored, diags = state.Parse(request.State.Name, request.State.Content)
		return workspace, stored, diags
	}
	if strings.ContainsAny(workspace, `/\`) || workspace == "." || workspace == ".." {
		return workspace, nil, diag.Error(diag.Nowhere, "Invalid workspace name", "%q cannot be the name of a folder. Choose another workspace.", workspace)
	}
	// What is wrong with the root module is reported when the plan loads it.
	backend := &config.Backend{Type: "local"}
	if root, _ := config.LoadRoot(request.Folder, &p.parser); root != nil && root.Backend != nil {
		backend = root.Backend
	}
	stored, diags = localState(request.Folder, backend, workspace)
	return workspace, stored, diags
}

func localState(folder *workdir.Folder, backend *config.Backend, workspace string) (*state.State, hcl.Diagnostics) {
	name := localStatePath(backend, workspace)
	content, err := folder.ReadFile(name)
	switch isLocal := backend.Type == "local"; {
	case errors.Is(err, fs.ErrNotExist) && isLocal:
		return state.New(), nil
	case errors.Is(err, fs.ErrNotExist):
		return state.New(), diag.Warning(backend.Body.Range, "The state is not here, so everything looks new",
			"A preview opens no connection to the %s backend. %s", backend.Type, pullAdvice)
	case err != nil:
		return nil, diag.Error(backend.Body.Range, "Cannot read the state", "%s cannot be read: %s.", name, err)
	case !isLocal:
		stored, diags := state.Parse(name, content)
		return stored, append(diags, diag.Warning(backend.Body.Range, "Using a local copy of the state",
			"The state is kept in the %s backend, and %s may be older. %s", backend.Type, name, pullAdvice)...)
	}
	return state.Parse(name, content)
}

func localStatePath(backend *config.Backend, workspace string) string {
	arguments, _ := backend.Body.Arguments()
	setting := func(name, otherwise string) string {
		if argument := arguments[name]; argument != nil && backend.Type == "local" {
			if value, _ := argument.Expr.Value(nil); value.Type() == cty.String && value.IsKnown() && !value.IsNull() {
				return value.AsString()
			}
		}
		return otherwise
	}
	if workspace == plan.DefaultWorkspace {
		return setting("path", stateFileName)
	}
	return path.Join(setting("workspace_dir", "terraform.tfstate.d"), workspace, stateFileName)
}
