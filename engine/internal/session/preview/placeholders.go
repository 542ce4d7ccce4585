package preview

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/plan/compare"
)

// PlaceholderWarning is the summary of the warning about each placeholder.
const PlaceholderWarning = "A default is taken as a placeholder"

// placeholders has, by name, the root variables whose default cannot be the value that is really used, with the
// error that shows it. The base revision has been applied, so it cannot have had that error.
type placeholders map[string]*hcl.Diagnostic

// simulation is one try at simulating the base revision. base is nil if it has errors.
type simulation struct {
	base    *compare.Base
	diags   hcl.Diagnostics
	unknown []string
}

func simulate(ctx context.Context, request plan.Request, unknown ...string) simulation {
	if request.Variables.Unknown = unknown; request.Cache != nil {
		request.Cache = &plan.Cache{}
	}
	base, diags := compare.Simulate(ctx, request)
	return simulation{base, diags, unknown}
}

func (s simulation) has(failure *hcl.Diagnostic) bool {
	return slices.ContainsFunc(s.diags, func(each *hcl.Diagnostic) bool {
		return each.Summary == failure.Summary && each.Subject != nil && *each.Subject == *failure.Subject
	})
}

// withoutPlaceholders mends a failed simulation by leaving as few defaults unknown as it can. If that does not get rid
// of every error, the simulation that it returns has only those that remain.
func withoutPlaceholders(ctx context.Context, request plan.Request, tried simulation) (simulation, placeholders) {
	// Each try is a whole plan, so only the likeliest variables are tried by themselves.
	const mostSingleTries = 8
	found := placeholders{}
	graph, diags := plan.Prepare(ctx, request)
	for tried.base == nil && graph != nil && !diags.HasErrors() {
		// Errors are sorted before warnings.
		failure := tried.diags[0]
		suspects := suspectsOf(graph, failure, tried.unknown)
		if len(suspects) == 0 {
			break
		}
		mended := simulate(ctx, request, slices.Concat(tried.unknown, suspects)...)
		if mended.has(failure) {
			break
		}
		for i := 0; len(suspects) > 1 && i < min(len(suspects), mostSingleTries); i++ {
			if single := simulate(ctx, request, slices.Concat(tried.unknown, suspects[i:i+1])...); !single.has(failure) {
				mended = single
				break
			}
		}
		for _, name := range mended.unknown[len(tried.unknown):] {
			found[name] = failure
		}
		tried = mended
	}
	return tried, found
}

// suspectsOf lists the variables behind an error that have only their default, the likeliest placeholder first.
func suspectsOf(graph *eval.Graph, failure *hcl.Diagnostic, unknown []string) []string {
	if failure.Subject == nil {
		return nil
	}
	// A failed validation is reported at the value, but its condition may read other variables too.
	suspects := graph.VariablesBehind(*failure.Subject)
	if failure.Expression != nil {
		suspects = append(suspects, slices.DeleteFunc(graph.VariablesBehind(failure.Expression.Range()), func(name string) bool { return slices.Contains(suspects, name) })...)
	}
	suspects = slices.DeleteFunc(suspects, func(name string) bool {
		_, isGiven := graph.Config.Inputs[name]
		return isGiven || slices.Contains(unknown, name)
	})
	rank := func(name string) int {
		value, _ := values.UnmarkDeep(graph.Config.Variables[name].Default)
		isEmpty := value.IsNull() || value.RawEquals(cty.StringVal("")) || (value.CanIterateElements() && value.LengthInt() == 0)
		return slices.Index([]bool{isEmpty, value.Type().IsPrimitiveType(), true}, true)
	}
	order.Sort(suspects, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return suspects
}

// keptBy lists those whose default the later revision has not edited.
func (p placeholders) keptBy(earlier, later *config.Module) (names []string) {
	for name := range p {
		if variable := later.Variables[name]; variable != nil && !variable.Required() && variable.Default.RawEquals(earlier.Variables[name].Default) {
			names = append(names, name)
		}
	}
	return names
}

func (p placeholders) warnings(later *config.Module) (diags hcl.Diagnostics) {
	for name, failure := range p {
		var at hcl.Range
		if variable := later.Variables[name]; variable != nil {
			at = variable.Range
		}
		diags = append(diags, diag.WithNoValues(diag.Warning(at, PlaceholderWarning,
			"With the default of var.%s, the base revision has the error %q at %s. The variable is taken as not supplied. To give it a value, use -var or -var-file.",
			name, failure.Summary, config.Place(*failure.Subject)))...)
	}
	return diags
}
