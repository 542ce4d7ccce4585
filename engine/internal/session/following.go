package session

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/session/assist"
	"github.com/planlens/planlens/engine/internal/view"
)

// Variable is a required variable that nothing sets.
type Variable struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Description string `json:"description,omitempty"`
	Sensitive   bool   `json:"sensitive,omitempty"`
}

// Plan is the page's call after each edit. It returns only the overview, and keeps a good plan for the calls that open its parts.
func (s *Server) Plan(params PlanParams) Outcome {
	options := view.Options{ShowSensitive: params.ShowSensitive, Lean: true}
	result := s.run(params)
	outcome := Outcome{MissingShards: result.MissingShards, MissingFromMirror: s.mirror.toFetch(), MissingModules: missingModules(result)}
	// The page asks for these in a form.
	result.Diagnostics = slices.DeleteFunc(result.Diagnostics, func(diagnostic *hcl.Diagnostic) bool {
		missing, ok := diagnostic.Extra.(config.MissingVariable)
		if ok {
			variable := Variable{missing.Name, typeexpr.TypeString(missing.Type), missing.Description, missing.Sensitive}
			outcome.MissingVariables = append(outcome.MissingVariables, variable)
		}
		return ok
	})
	outcome.Diagnostics = result.Report(options)
	outcome.IsPastLimit = slices.ContainsFunc(result.Diagnostics, func(diagnostic *hcl.Diagnostic) bool {
		_, isLimit := diagnostic.Extra.(limits.ExceededError)
		return isLimit
	})
	if result.Plan != nil {
		s.shown, s.root = view.OfPlan(result.Plan, options), cmp.Or(params.Root, ".")
		s.assistant = &assist.Assistant{Evaluation: result.Plan.Evaluation, View: s.shown}
		outcome.Overview, outcome.Modules = s.shown.Overview(), s.assistant.Modules()
	}
	return outcome
}

// Whole is the call for embeds. They share one server, so it keeps nothing and returns every part at once.
func (s *Server) Whole(params PlanParams) Outcome {
	result := s.run(params)
	outcome := Outcome{MissingShards: result.MissingShards, MissingFromMirror: s.mirror.toFetch(), Diagnostics: result.Report(view.Options{})}
	if result.Plan != nil {
		outcome.Whole = view.OfPlan(result.Plan, view.Options{}).Whole()
	}
	return outcome
}

// Forget drops what is shown, when the page turns to other files or stops showing secrets.
func (s *Server) Forget(None) None {
	s.shown, s.assistant = nil, nil
	s.previewer.Forget()
	return None{}
}
