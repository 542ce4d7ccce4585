package session

import (
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/files/memfs"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/plan/planfile"
	"github.com/planlens/planlens/engine/internal/view"
)

type InspectParams struct {
	File          string `json:"file"`
	ShowSensitive bool   `json:"showSensitive,omitempty"`
	// IsWhole asks for every part at once, as an embed needs.
	IsWhole bool `json:"isWhole,omitempty"`
	Fetching
}

// openedFile caches the inspected file, since it may be large, and is asked for again with shards or with secrets shown.
type openedFile struct {
	name       string
	file       *planfile.File
	diags      hcl.Diagnostics
	hasSchemas bool
}

// Inspect shows a file that holds a plan or a state.
func (s *Server) Inspect(params InspectParams) Outcome {
	if s.opened == nil || s.opened.name != params.File {
		file, diags := planfile.Open(limits.Bounds{}, params.File, s.files[params.File])
		s.opened = &openedFile{name: params.File, file: file, diags: diags}
	}
	file, options := s.opened.file, view.Options{ShowSensitive: params.ShowSensitive}
	if file == nil {
		return Outcome{Diagnostics: view.Diagnostics(s.opened.diags, nil, options)}
	}
	if !s.opened.hasSchemas {
		if missing := s.useSchemas(file, params.Fetching); missing != nil {
			return Outcome{MissingShards: missing}
		}
		s.opened.hasSchemas = true
	}
	s.assistant = nil
	if file.Plan != nil {
		s.shown = view.OfPlan(file.Plan, options)
	} else {
		s.shown = view.OfState(file.State, options)
	}
	diags := diag.Tidy(slices.Concat(s.opened.diags, file.Warnings))
	outcome := Outcome{Diagnostics: s.shown.Diagnostics(diags, file.Source)}
	if params.IsWhole {
		outcome.Whole = s.shown.Whole()
	} else {
		outcome.Overview = s.shown.Overview()
	}
	return outcome
}

// useSchemas masks what only a schema calls secret, or else names the shards that it needs first.
func (s *Server) useSchemas(file *planfile.File, fetching Fetching) (missing []string) {
	ctx, noFiles := context.Background(), files.New(memfs.New(nil), files.Place{Root: "."})
	// Only the user's own packs can fail to open, and there are none here.
	providers, _ := s.previewer.Providers(s.packs(".", PlanParams{Fetching: fetching}), noFiles, s.now())
	for _, required := range file.Requirements() {
		_, _ = providers.Find(ctx, required)
	}
	if providers.Missing == nil {
		file.UseSchemas(ctx, providers.Find)
	}
	return providers.Missing
}
