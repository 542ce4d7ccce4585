package statestore

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/planlens/planlens/engine/internal/config"
	"github.com/planlens/planlens/engine/internal/diag"
	"github.com/planlens/planlens/engine/internal/state"
)

const (
	defaultFile      = "terraform.tfstate"
	defaultWorkspace = "default"
	terragruntFile   = "terragrunt.hcl"

	previewAdvice = `To preview against it, run "terraform state pull | planlens preview -state=-".`
)

// Backend is where a root module keeps its states.
type Backend struct {
	// declared is zero if the root module has no backend or cloud block.
	declared config.Backend
	recorded record
}

// record is what "init" wrote down, which includes the settings given with -backend-config.
type record struct {
	Type   string
	Config json.RawMessage
	// Hash is that of the block as it stood.
	Hash int
}

// DataDir is the folder that "init" fills.
func DataDir() string { return cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform") }

func recordPath() string { return filepath.Join(DataDir(), defaultFile) }

func workspacePath() string { return filepath.Join(DataDir(), "environment") }

// SettingsFiles lists what Workspace and FindBackend read.
func SettingsFiles() []string { return []string{workspacePath(), recordPath()} }

// Workspace is the name of the selected workspace.
func Workspace() (string, hcl.Diagnostics) {
	selected, err := os.ReadFile(workspacePath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", diag.Error(diag.Nowhere, "The selected workspace cannot be read", "%v.", err)
	}
	name := cmp.Or(os.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(state.Text(selected))), defaultWorkspace)
	if url.PathEscape(name) != name || name == "." || name == ".." {
		return "", diag.Error(diag.Nowhere, "Invalid workspace name",
			"%q cannot be part of a path or a URL. Select another workspace, or set TF_WORKSPACE.", name)
	}
	return name, nil
}

// FindBackend reads what "init" recorded. The block may be nil. It opens no connection.
func FindBackend(declared *config.Backend) (*Backend, hcl.Diagnostics) {
	var file struct{ Backend record }
	data, err := os.ReadFile(recordPath())
	if len(data) > 0 {
		err = json.Unmarshal(state.Text(data), &file)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, diag.Error(diag.Nowhere, "The record of the backend cannot be read",
			`%s says where the state is kept: %v. Run "tofu init" or "terraform init" again.`, recordPath(), err)
	}
	return &Backend{*cmp.Or(declared, &config.Backend{}), file.Backend}, nil
}

// elsewhere says what keeps the state if that is not a local file, and gives the place that says so.
func (b *Backend) elsewhere() (keeper string, at hcl.Range) {
	if _, err := os.Stat(terragruntFile); err == nil {
		return "the backend that Terragrunt chooses in " + terragruntFile, diag.Nowhere
	}
	switch {
	case b.declared.Type == "cloud":
		return "the service that this cloud block names", b.declared.Body.Range
	case !isLocal(b.declared.Type):
		return "the " + b.declared.Type + " backend", b.declared.Body.Range
	case !isLocal(b.recorded.Type):
		return "the " + b.recorded.Type + " backend that " + recordPath() + " names", diag.Nowhere
	}
	return "", diag.Nowhere
}

func isLocal(backendType string) bool { return backendType == "" || backendType == "local" }

// Offline locates a workspace's state for a command that opens no connection. If the state is not
// local, a copy that was saved as terraform.tfstate will do. With none the location is nil, and a
// warning says so.
func (b *Backend) Offline(workspace string) (*Location, hcl.Diagnostics) {
	keeper, at := b.elsewhere()
	if keeper == "" {
		return b.local(workspace)
	}
	if info, err := os.Stat(defaultFile); err == nil && info.Size() > 0 {
		return File(defaultFile), diag.Warning(at, "Using a local copy of the state",
			"The state is kept in %s, and %s may be older. %s", keeper, defaultFile, previewAdvice)
	}
	return nil, diag.Warning(at, "The state is not here, so everything looks new",
		"It is kept in %s, and a preview opens no connection. %s", keeper, previewAdvice)
}

// Locate finds a workspace's true state. A file, if one is named, stands in for a local state.
func (b *Backend) Locate(ctx context.Context, workspace, file string) (*Location, hcl.Diagnostics) {
	keeper, at := b.elsewhere()
	_, terragrunt := os.Stat(terragruntFile)
	switch {
	case keeper == "" && file != "":
		return File(file), nil
	case keeper == "":
		return b.local(workspace)
	case terragrunt == nil || cmp.Or(b.declared.Type, b.recorded.Type) != "s3":
		return nil, diag.Error(at, "Unsupported backend",
			"The state is kept in %s, and planlens can lock and write only local files and S3. %s", keeper, previewAdvice)
	case file != "":
		return nil, diag.Error(at, "-state cannot be used with a backend",
			"The state is kept in %s. Changes made from a copy would be missing there, so leave -state out.", keeper)
	}
	if diags := b.checkInitialized(); diags.HasErrors() {
		return nil, diags
	}
	location, err := locateInS3(ctx, b.recorded.Config, workspace)
	if err != nil {
		return nil, diag.Error(at, "The s3 backend cannot be used", "%v.", err)
	}
	return location, nil
}

func (b *Backend) local(workspace string) (*Location, hcl.Diagnostics) {
	settings, diags := b.localSettings()
	if diags.HasErrors() {
		return nil, diags
	}
	if workspace == defaultWorkspace {
		return File(cmp.Or(settings["path"], defaultFile)), nil
	}
	return File(filepath.Join(cmp.Or(settings["workspace_dir"], "terraform.tfstate.d"), workspace, defaultFile)), nil
}

// localSettings needs no "init" if the block says it all.
func (b *Backend) localSettings() (map[string]string, hcl.Diagnostics) {
	settings := map[string]string{}
	if b.recorded.Type != "" {
		if err := json.Unmarshal(b.recorded.Config, &settings); err != nil {
			return nil, b.needsInit("The recorded settings cannot be read: " + err.Error() + ".")
		}
		return settings, b.checkInitialized()
	}
	written, diags := b.written()
	if diags != nil {
		return nil, diags
	}
	for name, value := range written {
		value, err := convert.Convert(value, cty.String)
		if err != nil || !value.IsKnown() {
			return nil, b.needsInit("The backend's " + name + " is not a plain string.")
		}
		if !value.IsNull() {
			settings[name] = value.AsString()
		}
	}
	return settings, nil
}
