// Package review compares two revisions of a whole repository. It finds the roots and environments in both, and plans
// those that the change touches. It is the one path behind the review command, the Go API and the page.
package review

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/cores"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/lang/modules"
	"github.com/planlens/planlens/engine/internal/lang/terragrunt"
	"github.com/planlens/planlens/engine/internal/session/preview"
	"github.com/planlens/planlens/engine/internal/session/repo"
	"github.com/planlens/planlens/engine/internal/view"
)

// Request is what to review. Only Files and Before are required.
type Request struct {
	// Files and Before each hold a repository from its top.
	Files, Before fs.FS
	// Listing spares a search of both, and leaves out what version control ignores.
	Listing *Listing
	// Base names the earlier revision.
	Base string
	// Dir is the absolute path of the top, from which path.cwd and abspath start. It is "/" if it is left out.
	Dir string
	// All plans the untouched roots too.
	All bool
	// Environment holds the value of each TF_VAR_NAME, keyed by NAME.
	Environment map[string]string
	// Terragrunt holds for every unit.
	Terragrunt terragrunt.Options
	// Warnings are the caller's own, about the review as a whole.
	Warnings hcl.Diagnostics

	Packs preview.Packs
	// Previewer, if set, keeps the packs that are decoded from one review to the next.
	Previewer *preview.Previewer
	// Scanner, if set, likewise keeps the outlines of the folders. It must be used with one Bounds, by one review at a time.
	Scanner *repo.Scanner
	// Modules has the remote modules that are not installed. It may be nil.
	Modules modules.Finder
	Bounds  limits.Bounds
	Now     time.Time

	// NoValues leaves out of diagnostics all that may hold a value.
	NoValues bool
	Keep     Keep
	// Progress, if set, is told of each root as work on it starts, and how many are done. Calls do not overlap.
	Progress func(done, total int, root string)
}

// Listing is what version control knows of the two revisions.
type Listing struct {
	// Before and After name the files and links of each, in order.
	Before, After []string
	// Differ has the files and submodules that are known to differ, and MayDiffer those that must be read to tell. All others are the same.
	Differ, MayDiffer []string
	// Ignored, if set, picks those of some paths that version control would ignore if they existed.
	Ignored func(names []string) []string
}

// Keep says what is kept of each plan, beyond what a comment or a terminal draws. Each takes time and memory.
type Keep struct {
	// JSON keeps the plan JSON, which Result.WriteJSON needs.
	JSON bool
	// Whole keeps the unchanged objects, the templates and the graph too, for a report.
	Whole bool
	// Views keeps each plan's view, and so the plan.
	Views bool
}

// Result is a review, or the errors that stopped it.
type Result struct {
	// Review is nil if there are errors or missing shards.
	Review *view.Review
	// Entries has one for each of Review.Roots.
	Entries []Entry
	// Errors say why no review could be made. An error within a root is no such error.
	Errors []view.Diagnostic
	// MissingShards is set, and nothing else, if those must be fetched first.
	MissingShards []string
	// MissingModules are the remote modules whose calls are undecided for want of their files.
	MissingModules []modules.Request

	unread []string
}

// Entry is a root in one environment. Its paths are as they are written, and its plan is not masked.
type Entry struct {
	repo.Pair
	// View is set for a root that has a plan, if Request.Keep asks for it.
	View *view.View

	// planJSON is compressed, since those of a large repository take hundreds of megabytes.
	planJSON []byte
	shown    view.ReviewedRoot
}

// reviewer holds what all the roots of one review share.
type reviewer struct {
	Request
	*revisions
	before, after *repo.Revision
	// changed lists the files that differ, in order.
	changed []string
	// reachable is changed with a slash after each folder, which stands for any file within it. A submodule is one, and so is a link to a folder.
	reachable []string
	units     preview.UnitCache
	// reaches has a function that returns the reach of each unit.
	reaches sync.Map

	mutex          sync.Mutex
	missingShards  map[string]bool
	missingModules map[modules.Request]bool
}

// Run reviews a change. If ctx ends, the result has only an error that says so.
func Run(ctx context.Context, request Request) *Result {
	request.Previewer = cmp.Or(request.Previewer, &preview.Previewer{})
	r := &reviewer{Request: request, revisions: newRevisions(request), missingShards: map[string]bool{}, missingModules: map[modules.Request]bool{}}
	if diags := r.scan(ctx); diags.HasErrors() {
		return &Result{Errors: r.describe(diags)}
	}
	var entries []Entry
	for _, pair := range repo.Match(r.before, r.after) {
		entries = append(entries, Entry{Pair: pair})
	}
	r.planAll(ctx, entries)
	switch {
	case ctx.Err() != nil:
		return &Result{Errors: r.describe(diag.Error(diag.Nowhere, "Interrupted", "The review was stopped before it had planned every root."))}
	case len(r.missingShards) > 0:
		return &Result{MissingShards: slices.Sorted(maps.Keys(r.missingShards))}
	}
	return r.result(entries)
}

// scan finds the changed files, and the outlines of both revisions.
func (r *reviewer) scan(ctx context.Context) hcl.Diagnostics {
	listing := r.Listing
	if listing == nil {
		before, beforeErr := repo.List(r.Before)
		after, afterErr := repo.List(r.Files)
		if err := cmp.Or(afterErr, beforeErr); err != nil {
			return diag.Error(diag.Nowhere, "The files cannot be listed", "%s.", err)
		}
		listing = &Listing{Before: before, After: after, MayDiffer: slices.Compact(slices.Sorted(slices.Values(slices.Concat(before, after))))}
	}
	r.changed = slices.Sorted(slices.Values(append(r.changedAmong(listing.MayDiffer), listing.Differ...)))
	for _, name := range r.changed {
		if r.earlier.isFolder(name) || r.later.isFolder(name) {
			name += "/"
		}
		r.reachable = append(r.reachable, name)
	}
	scanner := cmp.Or(r.Scanner, &repo.Scanner{})
	scanner.Bounds, scanner.Dir, scanner.Modules = r.Bounds, r.Dir, r.Modules
	r.after = scanner.Scan(ctx, repo.Tree{Files: r.later, Names: listing.After})
	r.before = scanner.Scan(ctx, repo.Tree{Files: r.earlier, Names: listing.Before})
	return r.after.Diagnostics
}

func (r *reviewer) describe(diags hcl.Diagnostics) []view.Diagnostic {
	return view.Diagnostics(diag.Tidy(diags), r.later.ReadFile, view.Options{NoValues: r.NoValues})
}

// planAll plans roots side by side, and the environments of one root in turn, since those share its parsed files.
func (r *reviewer) planAll(ctx context.Context, entries []Entry) {
	var roots [][]Entry
	for len(entries) > 0 {
		count := 1
		for count < len(entries) && entries[count].Latest().Path == entries[0].Latest().Path {
			count++
		}
		roots, entries = append(roots, entries[:count]), entries[count:]
	}
	done := 0
	cores.Each(ctx, len(roots), func(position int) {
		environments, previewer := roots[position], r.Previewer.Sibling()
		for i := range environments {
			r.locked(func() {
				// Once a shard is missing, the roots are only searched for more, and the work is yet to come.
				if r.Progress != nil && len(r.missingShards) == 0 {
					r.Progress(done, len(roots), view.Clean(environments[i].Latest().Path))
				}
			})
			r.plan(ctx, previewer, &environments[i])
		}
		r.locked(func() { done++ })
	})
}

func (r *reviewer) locked(work func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	work()
}

func (r *reviewer) result(entries []Entry) *Result {
	review := &view.Review{Base: view.Clean(r.Base), Roots: []view.ReviewedRoot{}, Edits: r.settingsEdits()}
	review.Diagnostics = r.describe(slices.Concat(r.Warnings, r.after.Diagnostics))
	for _, entry := range entries {
		review.Roots = append(review.Roots, entry.shown)
	}
	unread, others := r.unread(entries)
	review.Unread, review.OtherFiles = cleaned(unread), cleaned(others)
	review.SumUp()
	return &Result{Review: review, Entries: entries, unread: unread, MissingModules: order.Sorted(maps.Keys(r.missingModules), func(a, b modules.Request) int {
		return cmp.Or(strings.Compare(a.Source, b.Source), strings.Compare(a.Version, b.Version))
	})}
}

func cleaned(texts []string) (shown []string) {
	for _, text := range texts {
		shown = append(shown, view.Clean(text))
	}
	return shown
}
