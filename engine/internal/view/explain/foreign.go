package explain

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/provider"
	"github.com/planlens/planlens/engine/internal/view/document"
)

// The reasons why a trace in another tool's plan goes no further.
const (
	noteNeedsMachine = "cannot be followed: it reads a file, a folder or a provider's function that the plan file does not hold"
	noteNeedsSchema  = "cannot be followed: without the provider's schema, its blocks cannot be matched with those in the plan"
	noteNotEvaluated = "cannot be followed: the plan file does not hold all that it is made from"
)

func deadEnd(subject string, at hcl.Range, note string) []Step {
	return []Step{{Subject: subject, Place: at, Note: note, IsOrigin: true, IsCertain: true, IsCircumstance: true}}
}

// untraceable returns a dead-end trace for an argument that cannot be evaluated again from another tool's plan. The tracer would otherwise mistake the
// missing part for the one that changed.
func (e *Explainer) untraceable(change *plan.Change, instance *eval.Instance, path []addrs.Key) ([]Step, bool) {
	if e.plan.Foreign == nil {
		return nil, false
	}
	name, _ := trace.CutName(path)
	after := document.FromCty(change.After)
	for _, written := range e.tracer.Arguments(instance, name) {
		var note string
		switch {
		case e.needsMachine(written.Site):
			note = noteNeedsMachine
		case len(written.Within) > 1 && instance.Block.Type.Grade == provider.Inferred:
			note = noteNeedsSchema
		case !values.IsWhollyKnown(written.Value()) && after.Get(name).IsKnown():
			note = noteNotEvaluated
		default:
			continue
		}
		if isNew := change.Before.IsNull() || change.Action == plan.Read; isNew && after.Get(name).IsKnown() {
			return nil, true
		}
		return deadEnd(change.Addr.Config().String()+"."+name, written.Place(), note), true
	}
	return nil, false
}

// needsMachine reports whether a value is made from something that only the machine which made the plan had.
func (e *Explainer) needsMachine(start trace.Site) bool {
	if e.machineReads == nil {
		e.machineReads = trace.NewFinder(trace.Site.Key, e.tracedInputs, func(s trace.Site) bool {
			_, hops := e.tracer.Hop(s)
			return !hops && e.tracer.Items(s) == nil && readsMachine(s.Expr)
		})
	}
	return e.machineReads.Reaches(start)
}

// tracedInputs lists all that a trace may go on to, which includes the arguments of data sources and templates.
func (e *Explainer) tracedInputs(s trace.Site) []trace.Site {
	sites := e.tracer.Inputs(s)
	for _, read := range s.Attributes() {
		if read.Instance.Addr.Resource.Mode == addrs.Data || isRendering(read) {
			for _, written := range e.tracer.Arguments(read.Instance, "") {
				sites = append(sites, written.Site)
			}
		}
	}
	return sites
}

func readsMachine(expr hcl.Expression) bool {
	found := slices.ContainsFunc(expr.Variables(), func(read hcl.Traversal) bool { return addrs.FormatTraversal(read) == "path.cwd" })
	if native, ok := expr.(hclsyntax.Expression); ok {
		_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
				found = found || plan.NeedsMachine(call.Name) || strings.HasPrefix(call.Name, "provider::")
			}
			return nil
		})
	}
	return found
}
