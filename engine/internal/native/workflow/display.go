package workflow

import (
	"os"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/planfile/planjson"
	"github.com/planlens/planlens/engine/internal/state"
	"github.com/planlens/planlens/engine/internal/view"
	"github.com/planlens/planlens/engine/internal/view/markdown"
)

// showPlan prints the run's plan in the form that the flags ask for.
func (r *Run) showPlan() hcl.Diagnostics {
	if r.JSON {
		return r.printJSON(planjson.Write(r.planned))
	}
	shown, printer := r.planView(), r.printer(os.Stdout)
	switch {
	case r.Explain != "":
		return failure("Nothing to explain", printer.Explain(shown, r.Explain))
	case r.Markdown && r.Summary:
		return r.Print(markdown.Summary(shown))
	case r.Markdown:
		return r.Print(markdown.Plan(shown))
	case r.Summary:
		return printed(printer.Summary(shown))
	}
	return printed(printer.Plan(shown))
}

func (r *Run) showState(stored *state.State) hcl.Diagnostics {
	if r.Summary || r.Explain != "" {
		return invalidFlags("-summary and -explain are about changes, and a state has none. Name a plan.")
	}
	shown := view.OfState(stored, r.viewOptions())
	if r.Markdown {
		return r.Print(markdown.State(shown))
	}
	return printed(r.printer(os.Stdout).State(shown))
}
