package workflow

import (
	"encoding/json"
	"io/fs"
	"os"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/state"
	"github.com/planlens/planlens/engine/internal/view"
	"github.com/planlens/planlens/engine/internal/view/markdown"
)

// report prints diagnostics. The caller does not return them too.
func (d *display) report(diags hcl.Diagnostics) {
	// If the standard error cannot be written, there is nowhere left to say so.
	_ = d.printer(os.Stderr).Diagnostics(d.describe(diags))
	d.reported = append(d.reported, diags...)
}

// printFailure prints the diagnostics as JSON or Markdown, in place of the plan that a failed run cannot print.
func (d *display) printFailure(diags hcl.Diagnostics) hcl.Diagnostics {
	return d.printDescribedFailure(d.describe(diags))
}

func (d *display) printDescribedFailure(described []view.Diagnostic) hcl.Diagnostics {
	switch {
	case d.JSON:
		return printJSON(json.Marshal(struct {
			Errored     bool              `json:"errored"`
			Diagnostics []view.Diagnostic `json:"diagnostics"`
		}{true, described}))
	case d.Markdown:
		return Print(markdown.Diagnostics(described))
	}
	return nil
}

func (d *display) describe(diags hcl.Diagnostics) []view.Diagnostic {
	if d.planned == nil || len(diags) == 0 {
		return view.Diagnostics(diag.Tidy(diags), d.readSource, d.viewOptions())
	}
	return d.planView().Diagnostics(diag.Tidy(diags), d.readSource)
}

func (d *display) readSource(filename string) ([]byte, error) {
	if d.root == nil {
		return nil, fs.ErrNotExist
	}
	if content, ok := d.root.arguments.sources[filename]; ok {
		return state.Text(content), nil
	}
	if d.source != nil {
		return d.source(filename)
	}
	return d.root.folder.ReadFile(filename)
}

// withReported returns all the warnings of the run, given those that have not been printed.
func (d *display) withReported(warnings hcl.Diagnostics) hcl.Diagnostics {
	return diag.Tidy(slices.Concat(d.reported, warnings))
}

// storedWarnings returns the run's warnings for the JSON and the saved plan, if either is written. Those
// outlast the run, so the warnings are masked whatever the flags say.
func (d *display) storedWarnings(warnings hcl.Diagnostics) hcl.Diagnostics {
	if !d.JSON && d.Out == "" {
		return nil
	}
	masked := d.planView()
	if d.viewOptions() != (view.Options{}) {
		masked = view.OfPlan(d.planned, view.Options{})
	}
	return view.StoredWarnings(masked.Diagnostics(d.withReported(warnings), nil))
}
