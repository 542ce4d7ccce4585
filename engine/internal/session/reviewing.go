package session

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/files/memfs"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/session/options"
	"github.com/planlens/planlens/engine/internal/session/preview"
	"github.com/planlens/planlens/engine/internal/session/repo"
	"github.com/planlens/planlens/engine/internal/session/review"
	"github.com/planlens/planlens/engine/internal/view"
	"github.com/planlens/planlens/engine/internal/view/layout"
	"github.com/planlens/planlens/engine/internal/view/markdown"
)

// Revisions sets the stored files against an earlier revision.
type Revisions struct {
	// BeforeFiles has the stored name of each file of the earlier revision, by its path in that revision.
	BeforeFiles map[string]string `json:"before,omitempty"`
	// UnstoredBefore belongs to the earlier revision, and Unstored to the stored files.
	UnstoredBefore Unstored `json:"unstoredBefore,omitzero"`
	Unstored       Unstored `json:"unstored,omitzero"`
}

// Inputs are what a root is planned with in one environment. Their paths are those of its revision.
type Inputs struct {
	Root string `json:"root"`
	// Environment is empty if the root has no other, and nothing names it.
	Environment string            `json:"environment,omitempty"`
	Workspace   string            `json:"workspace,omitempty"`
	VarFiles    []string          `json:"varFiles,omitempty"`
	Vars        map[string]string `json:"vars,omitempty"`
}

func inputsOf(side *repo.Side) *Inputs {
	if side == nil {
		return nil
	}
	// JavaScript calls the top folder "".
	return &Inputs{path.Join("/", side.Path)[1:], side.Name, side.Workspace, side.VarFiles, side.Vars}
}

type RootsParams struct {
	// Files has the stored name of each file to search, by its path. If it is left out, all stored files are searched.
	Files    map[string]string `json:"files,omitempty"`
	Unstored Unstored          `json:"unstored,omitzero"`
}

// Roots lists each root in each of its environments, as a review finds them.
func (s *Server) Roots(params RootsParams) []Inputs {
	contents := s.files
	if params.Files != nil {
		contents = s.contents(params.Files)
	}
	found := []Inputs{}
	for _, root := range s.scan(newRevision(contents, params.Unstored)).Roots() {
		for _, environment := range root.Environments {
			found = append(found, *inputsOf(&repo.Side{Path: root.Path, Environment: environment}))
		}
	}
	return found
}

// scan outlines a revision outside a review, which leaves its own folder and modules in the scanner.
func (s *Server) scan(tree *revision) *repo.Revision {
	s.scanner.Dir, s.scanner.Modules = "", nil
	return s.scanner.Scan(context.Background(), repo.Tree{Files: tree, Names: tree.names})
}

type ReviewParams struct {
	Revisions
	// Base names the earlier revision, and Cwd is the absolute path of the top folder.
	Base string `json:"base,omitempty"`
	Cwd  string `json:"cwd,omitempty"`
	// All and Summary are the flags of those names.
	All       bool     `json:"all,omitempty"`
	Summary   bool     `json:"summary,omitempty"`
	PackFiles []string `json:"packs,omitempty"`
	// Env and Features hold for every Terragrunt unit, and SuppliedModules is as in PlanParams.
	Env             map[string]string `json:"env,omitempty"`
	Features        map[string]string `json:"features,omitempty"`
	SuppliedModules string            `json:"suppliedModules,omitempty"`
	// Assumptions are what the caller had to assume to make the revisions. Each becomes a warning.
	Assumptions []Assumption `json:"assumptions,omitempty"`
	// IsForPage asks for Page and Sides in place of Document and View.
	IsForPage bool `json:"isForPage,omitempty"`
	Fetching
}

type Assumption struct {
	Summary string `json:"summary"`
	Detail  string `json:"detail"`
}

// Sides are the inputs of a root in each revision that has it.
type Sides struct {
	Before *Inputs `json:"before,omitempty"`
	After  *Inputs `json:"after,omitempty"`
}

// ReviewOutcome has Markdown unless no review could be made, or there are shards or modules to fetch first.
type ReviewOutcome struct {
	Markdown string `json:"markdown,omitempty"`
	// Diagnostics are about the review as a whole.
	Diagnostics       []view.Diagnostic `json:"diagnostics,omitempty"`
	MissingShards     []string          `json:"missingShards,omitempty"`
	MissingFromMirror []string          `json:"missingFromMirror,omitempty"`

	// Document is what `planlens review -json` prints.
	Document json.RawMessage `json:"document,omitempty"`
	View     *view.Review    `json:"view,omitempty"`

	Page *layout.ReviewPage `json:"page,omitempty"`
	// Sides has an item for each root of Page.
	Sides []Sides `json:"sides,omitempty"`
	// NotFound are the files that a root with errors looked for in vain. If Git ignores one, a pipeline may make it, and the
	// caller should review again with that one absent.
	NotFound []string `json:"notFound,omitempty"`
}

// Review reviews the stored files against an earlier revision. It keeps nothing of the plans.
func (s *Server) Review(params ReviewParams) ReviewOutcome {
	later, earlier := newRevision(s.files, params.Unstored), newRevision(s.contents(params.BeforeFiles), params.UnstoredBefore)
	shared := PlanParams{
		Options:   options.Options{Files: later, Env: params.Env, Features: params.Features},
		PackFiles: params.PackFiles, SuppliedModules: params.SuppliedModules, Fetching: params.Fetching,
	}
	request := review.Request{
		Files: later, Before: earlier, Listing: listingOf(earlier, later, params.BeforeFiles), Base: params.Base, Dir: strings.ReplaceAll(params.Cwd, `\`, "/"),
		All: params.All, Packs: s.packs(".", shared), Modules: s.finder(shared), Terragrunt: options.Terragrunt(shared.Options), Now: s.now(),
		Previewer: &s.previewer, Scanner: &s.scanner, NoValues: params.Summary, Keep: review.Keep{JSON: !params.IsForPage, Whole: params.IsForPage},
		Progress: s.progress,
	}
	for _, each := range params.Assumptions {
		request.Warnings = append(request.Warnings, diag.Warning(diag.Nowhere, each.Summary, "%s", each.Detail)...)
	}
	var notFound sync.Map
	request.Listing.Ignored = func(names []string) []string {
		for _, name := range names {
			notFound.Store(name, true)
		}
		return nil
	}
	result := review.Run(context.Background(), request)
	if wanted := s.mirror.toFetch(); len(wanted) > 0 {
		return ReviewOutcome{MissingFromMirror: wanted}
	}
	if result.Review == nil {
		return ReviewOutcome{Diagnostics: result.Errors, MissingShards: result.MissingShards}
	}
	outcome := ReviewOutcome{Markdown: markdown.Review(result.Review, !params.Summary), Diagnostics: result.Review.Diagnostics}
	if params.IsForPage {
		outcome.Page = layout.PageOf(result.Review)
		for name := range notFound.Range {
			outcome.NotFound = append(outcome.NotFound, name.(string))
		}
		for _, entry := range result.Entries {
			outcome.Sides = append(outcome.Sides, Sides{inputsOf(entry.Before), inputsOf(entry.After)})
		}
		return outcome
	}
	var document bytes.Buffer
	if err := result.WriteJSON(&document); err != nil {
		return ReviewOutcome{Diagnostics: view.Diagnostics(diag.Error(diag.Nowhere, "Cannot write the review as JSON", "%s.", err), nil, view.Options{})}
	}
	outcome.Document, outcome.View = document.Bytes(), result.Review
	return outcome
}

// listingOf takes a file that both revisions have under one stored name to be the same.
func listingOf(earlier, later *revision, stored map[string]string) *review.Listing {
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(earlier.names, later.names, earlier.Unlisted, later.Unlisted))))
	listing := &review.Listing{Before: earlier.names, After: later.names}
	for _, name := range all {
		if earlier.Links[name] != later.Links[name] {
			listing.Differ = append(listing.Differ, name)
		} else if stored[name] != name {
			listing.MayDiffer = append(listing.MayDiffer, name)
		}
	}
	return listing
}

// setAgainstBefore makes a request a comparison with the earlier revision.
func (s *Server) setAgainstBefore(request *preview.Request, params PlanParams) {
	earlier, place := fs.FS(newRevision(s.contents(params.BeforeFiles), params.UnstoredBefore)), request.Folder.Place()
	switch {
	case params.Reviewed == nil:
	case params.Reviewed.Before == nil:
		earlier, request.Review = memfs.New(nil), &preview.Review{Workspace: request.Workspace}
	default:
		was := *params.Reviewed.Before
		place.Root = path.Clean(was.Root)
		place.Dir = path.Join(place.Dir, repo.Relative(request.Folder.Place().Root, place.Root))
		place.Cwd = place.Dir
		request.Review = &preview.Review{Workspace: was.Workspace, Variables: earlierVariables(was, params)}
	}
	request.Base = files.New(earlier, place)
}

// earlierVariables keeps the values that the user has given, since those are no part of the change.
func earlierVariables(was Inputs, params PlanParams) config.Variables {
	earlier := options.Options{Vars: map[string]string{}, UnknownVars: true}
	maps.Copy(earlier.Vars, params.Vars)
	if is := params.Reviewed.After; is != nil {
		maps.DeleteFunc(earlier.Vars, func(name, _ string) bool { return has(is.Vars, name) })
	}
	maps.Copy(earlier.Vars, was.Vars)
	for _, name := range was.VarFiles {
		earlier.VarFiles = append(earlier.VarFiles, repo.Relative(path.Clean(was.Root), name))
	}
	request, _ := options.Request(earlier) // Only a root, a mode and addresses can be invalid.
	return request.Variables
}
