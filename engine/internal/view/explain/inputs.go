package explain

import (
	"slices"

	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/plan"
)

// DropsMarks reports whether a resource type returns its inputs without their sensitive marks.
func DropsMarks(resourceType string) bool {
	return renders(resourceType) || resourceType == "terraform_data"
}

// watchForLeaks prepares the search for values that are made from secrets and have lost their mark.
func (e *Explainer) watchForLeaks() {
	if e.Reveal || e.result == nil {
		return
	}
	mayLeak := slices.ContainsFunc(e.plan.Changes, func(change *plan.Change) bool {
		return DropsMarks(change.Addr.Resource.Type) && change.HasMarks() && values.ContainsMarked(change.After)
	}) || slices.ContainsFunc(e.plan.Data, func(result *plan.DataResult) bool {
		return DropsMarks(result.Addr.Resource.Type) && values.ContainsMarked(result.Value)
	})
	if !mayLeak && len(e.secretOutputs) == 0 {
		return
	}
	e.leaks = trace.NewFinder(trace.Site.Key, func(s trace.Site) []trace.Site { return append(e.tracer.Inputs(s), e.argumentsBehind(s)...) }, func(s trace.Site) bool {
		return !s.Value().IsMarked() && slices.ContainsFunc(s.Attributes(), func(read trace.Attribute) bool {
			return e.readsSecretOutput(read) || (DropsMarks(read.Instance.Addr.Resource.Type) &&
				slices.ContainsFunc(e.argumentsOf(read), func(argument trace.Site) bool { return values.ContainsMarked(argument.Value()) }))
		})
	})
}

// argumentsBehind lists the arguments that are copied or rendered into the attributes that a site reads.
func (e *Explainer) argumentsBehind(s trace.Site) []trace.Site {
	var sites []trace.Site
	for _, read := range s.Attributes() {
		sites = append(sites, e.argumentsOf(read)...)
	}
	return sites
}

func (e *Explainer) argumentsOf(read trace.Attribute) []trace.Site {
	if copied, ok := e.copied(read); ok {
		return []trace.Site{copied}
	}
	name, _ := trace.CutName(read.Path)
	if isRendering(read) {
		name = ""
	}
	var sites []trace.Site
	for _, written := range e.tracer.Arguments(read.Instance, name) {
		sites = append(sites, written.Site)
	}
	return sites
}

// isSecret reports whether anything in a value is sensitive, or is made from what is.
func (e *Explainer) isSecret(s trace.Site) bool {
	return !e.Reveal && (values.ContainsMarked(s.Value()) || (e.leaks != nil && e.leaks.Reaches(s)))
}
