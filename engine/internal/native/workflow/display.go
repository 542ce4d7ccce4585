package workflow

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/hashicorp/hcl/v2"
	"golang.org/x/term"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/native/apply"
	"github.com/planlens/planlens/engine/internal/native/report"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/plan/planfile"
	"github.com/planlens/planlens/engine/internal/session/preview"
	"github.com/planlens/planlens/engine/internal/state"
	"github.com/planlens/planlens/engine/internal/view"
	"github.com/planlens/planlens/engine/internal/view/markdown"
	"github.com/planlens/planlens/engine/internal/view/terminal"
)

// display prints plans, states and diagnostics in the form that the flags ask for. Results go to the
// standard output, and diagnostics to the standard error.
type display struct {
	*Options
	// root has the files that diagnostics quote. It is nil until the folder is opened.
	root *Root
	// source, if it is set, is used instead of the root's folder, since a plan may bring its own files.
	source func(filename string) ([]byte, error)

	// planned is the run's plan, even one that failed, and shown its view. They know what is secret.
	planned *plan.Plan
	shown   *view.View
	// explanation is a preview that tells what is secret in a state that is shown, or nil.
	explanation *plan.Plan
	// reported are the diagnostics that have been printed.
	reported hcl.Diagnostics
}

// setPreview makes a preview, which may be nil or have failed, the run's plan.
func (d *display) setPreview(result *preview.Result) {
	if result != nil {
		d.planned, d.source = result.Attempt, result.Source
	}
}

func (d *display) viewOptions() view.Options {
	return view.Options{ShowSensitive: d.ShowSensitive, NoValues: d.Summary}
}

func (d *display) planView() *view.View {
	if d.shown == nil {
		d.shown = view.OfPlan(d.planned, d.viewOptions())
	}
	return d.shown
}

func (d *display) stateView(stored *state.State, options view.Options) *view.View {
	if d.explanation == nil {
		return view.OfState(stored, options)
	}
	return view.OfPlan(d.explanation, options).State(stored)
}

// file prints a plan or a state, and writes its report.
func (d *display) file(title string, file *planfile.File, warnings hcl.Diagnostics) hcl.Diagnostics {
	switch diags := d.writeReport(title, file, warnings); {
	case diags.HasErrors():
		return diags
	case d.JSON:
		return printJSONPieces(file.JSONPieces())
	case file.Plan != nil:
		return d.plan(warnings)
	case d.Summary || d.Explain != "":
		return invalidFlags("-summary and -explain are about changes, and a state has none. Name a plan.")
	case d.Markdown:
		return Print(markdown.State(d.stateView(file.State, d.viewOptions()), d.describe(d.withReported(warnings))...))
	}
	return printed(d.printer(os.Stdout).State(d.stateView(file.State, d.viewOptions())))
}

// plan prints the run's plan. Only Markdown includes the warnings.
func (d *display) plan(warnings hcl.Diagnostics) hcl.Diagnostics {
	shown, printer := d.planView(), d.printer(os.Stdout)
	switch {
	case d.Explain != "":
		return failure("Nothing to explain", printer.Explain(shown, d.Explain))
	case d.Markdown && d.Summary:
		return Print(markdown.Summary(shown, d.describe(d.withReported(warnings))...))
	case d.Markdown:
		return Print(markdown.Plan(shown, d.describe(d.withReported(warnings))...))
	case d.Summary:
		return printed(printer.Summary(shown))
	}
	return printed(printer.Plan(shown))
}

// writeReport writes the file of -html. It never shows secrets, so it has a view of its own.
func (d *display) writeReport(title string, file *planfile.File, warnings hcl.Diagnostics) hcl.Diagnostics {
	if d.HTML == "" {
		return nil
	}
	var page bytes.Buffer
	var shown *view.View
	if file.Plan != nil {
		shown = view.OfPlan(file.Plan, view.Options{})
	} else {
		shown = d.stateView(file.State, view.Options{})
	}
	if err := report.Write(&page, title, shown, shown.Diagnostics(d.withReported(warnings), d.readSource)); err != nil {
		return failure("The report cannot be made", err)
	}
	return d.root.destinations().write(d.HTML, page.Bytes())
}

// applied says how much an apply did, and prints the outputs.
func (d *display) applied(mode plan.Mode, result apply.Result) hcl.Diagnostics {
	if mode == plan.Destroy && result.Forgotten > 0 && !d.SuppressForgetErrors {
		// Scripts take a destroy that succeeds to mean that nothing is left to pay for.
		return diag.Error(diag.Nowhere, "Destroy was successful but left behind forgotten instances",
			"%d destroyed, %d forgotten. What has destroy = false has left the state, but still exists and may still cost money. "+
				"To exit with 0 in spite of that, add -suppress-forget-errors.", result.Destroyed, result.Forgotten)
	}
	counts := fmt.Sprintf("%d added, %d changed, %d destroyed", result.Added, result.Changed, result.Destroyed)
	verb := "Apply"
	if mode == plan.Destroy {
		verb, counts = "Destroy", fmt.Sprintf("%d destroyed", result.Destroyed)
	}
	if result.Imported > 0 {
		counts = fmt.Sprintf("%d imported, %s", result.Imported, counts)
	}
	if result.Forgotten > 0 {
		counts = fmt.Sprintf("%s, %d forgotten", counts, result.Forgotten)
	}
	return d.outputsUnder(verb+" complete! Resources: "+counts+".", result.State)
}

func (d *display) outputsUnder(headline string, final *state.State) hcl.Diagnostics {
	if diags := Print("\n" + headline + "\n"); diags.HasErrors() || len(final.Outputs) == 0 {
		return diags
	}
	return append(Print("\nOutputs:\n\n"), printed(d.printer(os.Stdout).Outputs(d.planView().State(final)))...)
}

func (d *display) printer(to *os.File) *terminal.Printer {
	width, _, err := term.GetSize(int(to.Fd()))
	color := err == nil && !d.NoColor && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return terminal.New(to, terminal.Style{Color: color, Width: max(width, 0)})
}

// Print writes text to the standard output. A pipe or a file gets it byte for byte, and a terminal gets
// nothing that it would act on.
func Print(text string) hcl.Diagnostics {
	_, err := io.WriteString(standardOutput{}, text)
	return printed(err)
}

// standardOutput writes as Print does. Each write must end at the end of a character.
type standardOutput struct{}

func (standardOutput) Write(text []byte) (int, error) {
	if !term.IsTerminal(int(os.Stdout.Fd())) {
		return os.Stdout.Write(text)
	}
	_, err := io.WriteString(os.Stdout, view.Inert(string(text)))
	return len(text), err
}

func printJSON(document []byte, err error) hcl.Diagnostics {
	return printJSONPieces([][]byte{document}, err)
}

func printJSONPieces(pieces [][]byte, err error) hcl.Diagnostics {
	if err != nil {
		return failure("The JSON cannot be made", err)
	}
	const bytesPerWrite = 1 << 16
	var pending []byte
	for _, piece := range pieces {
		if pending = append(pending, piece...); len(pending) >= bytesPerWrite {
			if _, err := (standardOutput{}).Write(pending); err != nil {
				return printed(err)
			}
			pending = pending[:0]
		}
	}
	return Print(string(pending) + "\n")
}

func printed(err error) hcl.Diagnostics { return failure("The output cannot be printed", err) }
