package session

import (
	"context"
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/session/options"
	"github.com/planlens/planlens/engine/internal/session/preview"
	"github.com/planlens/planlens/engine/internal/state/untyped"
	"github.com/planlens/planlens/engine/internal/view"
)

// PlanParams says how to preview the stored files. JSON carries no file's content, so the options that
// are files are given here by the names under which they are stored.
type PlanParams struct {
	options.Options
	// Base is the root module of a revision to compare with, if that is a folder among the files.
	Base string `json:"base,omitempty"`
	Revisions
	// Reviewed makes the comparison as a review makes it for this root: from its earlier inputs, or from nothing.
	Reviewed  *Sides   `json:"reviewed,omitempty"`
	StateFile string   `json:"state,omitempty"`
	PackFiles []string `json:"packs,omitempty"`
	// Variables win over VarFiles and Vars. They let JavaScript give files and values of any type in one order.
	Variables     []VariableSource `json:"variables,omitempty"`
	ShowSensitive bool             `json:"showSensitive,omitempty"`
	// Limits multiplies every limit, as -limits does. It is no option, so that no link can raise them.
	Limits int `json:"limits,omitempty"`
	// SuppliedModules is the folder among the files that has the remote modules which the user added by hand.
	SuppliedModules string `json:"suppliedModules,omitempty"`
	Fetching
}

// Fetching says which shards of the embedded packs, and which remote modules, the caller has fetched.
type Fetching struct {
	// Shards has the stored name of each.
	Shards map[string]string `json:"shards,omitempty"`
	// Fetched says that the shards which are still missing cannot be had.
	Fetched bool `json:"fetched,omitempty"`
	// Mirror is left out if the caller has none.
	Mirror *Mirror `json:"mirror,omitempty"`
}

// VariableSource is a file relative to the root module, or values. A string is read as -var reads it.
type VariableSource struct {
	File   string                     `json:"file,omitempty"`
	Values map[string]json.RawMessage `json:"values,omitempty"`
}

// Outcome has an Overview unless there are errors, or shards to fetch first.
type Outcome struct {
	Overview    *view.Overview    `json:"overview,omitempty"`
	Diagnostics []view.Diagnostic `json:"diagnostics,omitempty"`
	// MissingShards are to be stored, and named in Shards, when the call is made again.
	MissingShards []string `json:"missingShards,omitempty"`
	// MissingFromMirror are likewise to be named in Mirror.
	MissingFromMirror []string `json:"missingFromMirror,omitempty"`

	// Plan is the plan JSON, which only Preview returns.
	Plan json.RawMessage `json:"plan,omitempty"`
	// Whole is returned in place of Overview by the call of that name, and by Inspect on request.
	Whole *view.Whole `json:"whole,omitempty"`
	// Only the call Plan returns these.
	MissingVariables []Variable      `json:"missingVariables,omitempty"`
	MissingModules   []MissingModule `json:"missingModules,omitempty"`
	Modules          []string        `json:"modules,omitempty"`
	// IsPastLimit says that the plan might get further with a higher PlanParams.Limits.
	IsPastLimit bool `json:"isPastLimit,omitempty"`
}

// Preview is the call behind the package's public one. It keeps nothing of the plan.
func (s *Server) Preview(params PlanParams) Outcome {
	result := s.run(params)
	outcome := Outcome{MissingShards: result.MissingShards, MissingFromMirror: s.mirror.toFetch()}
	if result.Plan != nil {
		if document, err := result.JSON(); err != nil {
			result.Diagnostics = append(result.Diagnostics, diag.Error(diag.Nowhere, "Cannot write the plan as JSON", "%s.", err)...)
		} else {
			outcome = Outcome{Plan: document, Overview: view.OfPlan(result.Plan, view.Options{}).Overview()}
		}
	}
	outcome.Diagnostics = result.Report(view.Options{})
	return outcome
}

func (s *Server) run(params PlanParams) *preview.Result {
	params.Files, params.Now, params.Cwd = s.stored(params.Unstored), s.now(), strings.ReplaceAll(params.Cwd, `\`, "/")
	request, diags := options.Request(params.Options)
	request.Modules = s.finder(params)
	given, moreDiags := givenVariables(params.Variables)
	if diags = append(diags, moreDiags...); diags.HasErrors() {
		return &preview.Result{Diagnostics: diags}
	}
	if place := request.Folder.Place(); params.Limits > 1 {
		place.Bounds = limits.Times(params.Limits)
		request.Folder = files.New(params.Files, place)
	}
	root := request.Folder.Place().Root
	request.Variables.Given = append(request.Variables.Given, given...)
	request.Packs = s.packs(root, params)
	if params.BeforeFiles != nil {
		s.setAgainstBefore(&request, params)
	} else if params.Base != "" {
		request.Base = baseAmongFiles(request.Folder, params)
	}
	if params.StateFile != "" {
		request.State = &preview.StateFile{Name: filename(root, params.StateFile), Content: s.files[params.StateFile]}
	}
	result := s.previewer.Run(context.Background(), request)
	if len(s.mirror.wanted) > 0 {
		// The plan lacks modules that the next call may have, so it must not be kept or shown.
		return &preview.Result{MissingShards: result.MissingShards}
	}
	return result
}

// baseAmongFiles opens the folder that holds the earlier revision.
func baseAmongFiles(later *files.Folder, params PlanParams) *files.Folder {
	place := later.Place()
	place.Root = path.Clean(params.Base)
	base := files.New(params.Files, place)
	depth := func(dir string) int { return strings.Count(path.Join("top", dir), "/") }
	// Only from a folder as deep as the root module can the path of a module lead to that revision's copy of it.
	if depth(place.Root) != depth(later.Place().Root) {
		for _, dir := range params.Modules {
			base.Defer(later, dir)
		}
	}
	return base
}

// contents replaces each stored name with the file's content.
func (s *Server) contents(stored map[string]string) map[string][]byte {
	contents := map[string][]byte{}
	for key, name := range stored {
		contents[key] = s.files[name]
	}
	return contents
}

func (s *Server) packs(root string, params PlanParams) preview.Packs {
	packs := preview.Packs{CanFetch: !params.Fetched, Shards: func(name string) ([]byte, bool) {
		stored, ok := params.Shards[name]
		return s.files[stored], ok
	}}
	for _, stored := range params.PackFiles {
		packs.Own = append(packs.Own, preview.PackFile{Name: filename(root, stored), Content: s.files[stored]})
	}
	return packs
}

// filename is what diagnostics call a stored file.
func filename(root, stored string) string {
	if name, isHidden := strings.CutPrefix(stored, "/"); isHidden {
		return name
	}
	// Rel fails only if one path is absolute, or the first climbs.
	name, _ := filepath.Rel(root, stored)
	return filepath.ToSlash(name)
}

func givenVariables(sources []VariableSource) (given []config.Given, diags hcl.Diagnostics) {
	for _, source := range sources {
		if source.File != "" {
			given = append(given, config.Given{File: source.File})
		}
		for _, name := range slices.Sorted(maps.Keys(source.Values)) {
			value, err := untyped.FromJSON(limits.Bounds{}, source.Values[name])
			switch {
			case err != nil:
				diags = append(diags, diag.Error(diag.Nowhere, "Invalid value for a variable", "The value of %q cannot be read: %s.", name, err)...)
			case value.Type() == cty.String:
				given = append(given, config.Given{Name: name, Text: value.AsString()})
			default:
				given = append(given, config.Given{Name: name, Value: &value})
			}
		}
	}
	return given, diags
}
