package workflow

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/hashicorp/hcl/v2"
	"golang.org/x/term"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/native/download"
	"github.com/planlens/planlens/engine/internal/native/gitrev"
	"github.com/planlens/planlens/engine/internal/native/report"
	"github.com/planlens/planlens/engine/internal/session/options"
	"github.com/planlens/planlens/engine/internal/session/review"
	"github.com/planlens/planlens/engine/internal/view"
	"github.com/planlens/planlens/engine/internal/view/layout"
	"github.com/planlens/planlens/engine/internal/view/markdown"
)

// Review compares the working tree of the repository around the folder with a base revision, root by root.
func (r *Run) Review(ctx context.Context) hcl.Diagnostics {
	if diags := append(r.root.destinations().clear(), r.check()...); diags.HasErrors() {
		return diags
	}
	if len(r.AllowedHosts) > 0 && !r.Download {
		return invalidFlags("-allow-host has no effect without -download.")
	}
	request, diags := r.reviewRequest(ctx)
	if diags.HasErrors() {
		return diags
	}
	if r.Download {
		// The sources are the word of whoever wrote the change, so they may not reach into the network that this runs in.
		downloader, err := download.New(ctx, download.Options{PublicOnly: true, AllowedHosts: r.AllowedHosts})
		if err != nil {
			return failure("Modules cannot be downloaded", err)
		}
		defer downloader.Close()
		request.Modules = downloader
	}
	finish := showProgress(&request)
	result := review.Run(ctx, request)
	finish()
	if result.Review == nil {
		r.failed = true
		return r.display.reviewFailure(result.Errors)
	}
	r.foundChanges, r.failed = result.Review.HasChanges, result.Review.HasNewError
	if diags := append(r.writeReviewReport(path.Base(request.Dir), result.Review), r.writeReviewJSON(result)...); diags.HasErrors() {
		return diags
	}
	return r.display.review(result)
}

func (r *Run) writeReviewReport(repository string, reviewed *view.Review) hcl.Diagnostics {
	if r.HTML == "" {
		return nil
	}
	var page bytes.Buffer
	if err := report.WriteReview(&page, "Review of "+repository, reviewed); err != nil {
		return failure("The report cannot be made", err)
	}
	return r.root.destinations().write(r.HTML, page.Bytes())
}

func (r *Run) writeReviewJSON(result *review.Result) hcl.Diagnostics {
	if r.JSONInto == "" {
		return nil
	}
	var document bytes.Buffer
	if err := result.WriteJSON(&document); err != nil {
		return failure("The review's JSON cannot be made", err)
	}
	return r.root.destinations().write(r.JSONInto, document.Bytes())
}

func (r *Run) reviewRequest(ctx context.Context) (request review.Request, diags hcl.Diagnostics) {
	top, err := gitrev.Top(ctx, r.root.dir.Resolve("."))
	if err != nil {
		return request, failure("A review needs a Git checkout", err)
	}
	ref := r.BaseRef
	if ref == "" {
		if ref, err = gitrev.MergeBase(ctx, top); err != nil {
			return request, failure("The base revision is not known", err)
		}
	}
	// The sandbox keeps a link from leading out of the repository, or into Git's own files.
	around, place := r.root.newSandbox(top), r.root.folder.Place()
	if diags := around.findEmptySubmodules(ctx, top); diags.HasErrors() {
		return request, diags
	}
	place.Root = onDisk(top)
	changes, err := gitrev.Compare(ctx, ref, top, around, place)
	if err != nil {
		return request, failure("The base revision cannot be read", err)
	}
	variables, _ := r.variables() // Only -var can be invalid, and a review has none.
	request = review.Request{
		Files: subtree{around, place.Root}, Before: subtree{changes.Files, place.Root}, Base: changes.Commit, Dir: filepath.ToSlash(top),
		Listing: &review.Listing{
			Before: changes.Before, After: changes.After, Differ: changes.Differ, MayDiffer: withoutOwnOutput(top, changes.MayDiffer),
			Ignored: func(names []string) []string { return gitrev.WouldIgnore(ctx, top, names) },
		},
		All: r.All, Environment: variables.Environment, Warnings: reviewWarnings(changes), Modules: download.Cached(), Bounds: r.bounds, Now: time.Now(),
		Terragrunt: options.Terragrunt(r.Shared), NoValues: r.Summary, Keep: review.Keep{JSON: r.JSON || r.JSONInto != "", Whole: r.HTML != ""},
	}
	request.Terragrunt.Revisions = revisionsOf(ctx, top, around, place)
	request.Packs, diags = r.root.arguments.readPacks(r.Packs)
	return request, diags
}

// withoutOwnOutput leaves out the file that the shell has just made for this review's output.
func withoutOwnOutput(top string, names []string) []string {
	output, err := os.Stdout.Stat()
	if err != nil || !output.Mode().IsRegular() {
		return names
	}
	return slices.DeleteFunc(names, func(name string) bool {
		info, err := os.Lstat(filepath.Join(top, name))
		return err == nil && os.SameFile(info, output)
	})
}

func reviewWarnings(changes *gitrev.Changes) (diags hcl.Diagnostics) {
	if len(changes.LeftOut) > 0 {
		diags = diag.Warning(diag.Nowhere, "Changed files are not checked out",
			`This sparse checkout leaves out %s, so what they change is not known. Add them with "git sparse-checkout add".`, layout.Some(changes.LeftOut))
	}
	for _, name := range []string{"TF_WORKSPACE", "TF_DATA_DIR", "TF_CLI_ARGS", "TF_CLI_ARGS_plan"} {
		if os.Getenv(name) != "" {
			diags = append(diags, diag.Warning(diag.Nowhere, name+" is not used", "It is meant for one root module. A review finds the inputs of each by itself.")...)
		}
	}
	return diags
}

// showProgress keeps one line of a terminal up to date, and returns the function that clears it.
func showProgress(request *review.Request) (finish func()) {
	width, _, err := term.GetSize(int(os.Stderr.Fd()))
	if err != nil || os.Getenv("TERM") == "dumb" {
		return func() {}
	}
	show := func(text string) {
		// A line that wraps could not be cleared. A terminal that has no size tells a width of zero.
		if runes := []rune(text); width > 0 && len(runes) >= width {
			text = string(runes[:width-1])
		}
		fmt.Fprint(os.Stderr, "\r\x1b[K"+text)
	}
	show("Finding roots…")
	request.Progress = func(done, total int, root string) {
		show(fmt.Sprintf("%d of %d roots reviewed. Planning %s", done, total, root))
	}
	return func() { show("") }
}

// review prints a review in the form that the flags ask for.
func (d *display) review(result *review.Result) hcl.Diagnostics {
	// If the standard error cannot be written, there is nowhere left to say so.
	_ = d.printer(os.Stderr).Diagnostics(result.Review.Diagnostics)
	switch {
	case d.JSON:
		return printed(result.WriteJSON(standardOutput{}))
	case d.Markdown:
		return Print(markdown.Review(result.Review, !d.Summary))
	}
	return printed(d.printer(os.Stdout).Review(result.Review, !d.Summary))
}

func (d *display) reviewFailure(errors []view.Diagnostic) hcl.Diagnostics {
	_ = d.printer(os.Stderr).Diagnostics(errors)
	return d.printDescribedFailure(errors)
}

// subtree is a folder of a file system that may have no Open, which fs.Sub would need for Stat.
type subtree struct {
	whole fs.FS
	dir   string
}

// Open implements fs.FS.
func (s subtree) Open(name string) (fs.File, error) { return s.whole.Open(path.Join(s.dir, name)) }

// Stat implements fs.StatFS.
func (s subtree) Stat(name string) (fs.FileInfo, error) {
	return fs.Stat(s.whole, path.Join(s.dir, name))
}

// ReadDir implements fs.ReadDirFS.
func (s subtree) ReadDir(name string) ([]fs.DirEntry, error) {
	return fs.ReadDir(s.whole, path.Join(s.dir, name))
}

// ReadFile implements fs.ReadFileFS.
func (s subtree) ReadFile(name string) ([]byte, error) {
	return fs.ReadFile(s.whole, path.Join(s.dir, name))
}
