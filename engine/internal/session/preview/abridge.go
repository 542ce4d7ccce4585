package preview

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/order"
)

// abridged keeps the first errors and warnings, up to the limit, and counts the rest. The diagnostics must be sorted.
func abridged(bounds limits.Bounds, diags hcl.Diagnostics) hcl.Diagnostics {
	const detail = "Only %d of %d are shown. On the command line, -limits=N shows N times as many."
	errors := slices.DeleteFunc(slices.Clone(diags), func(each *hcl.Diagnostic) bool { return each.Severity != hcl.DiagError })
	warnings, most := diags[len(errors):], bounds.Most(limits.Errors)
	if len(errors) > most {
		errors = append(sample(errors, most), diag.Error(diag.Nowhere, "Too many errors to show", detail, most, len(errors))...)
	}
	if len(warnings) > most {
		warnings = append(sample(warnings, most), diag.Warning(diag.Nowhere, "Too many warnings to show", detail, most, len(warnings))...)
	}
	return append(errors, warnings...)
}

// sample picks count diagnostics, in their original order. It always keeps an exceeded limit, and does not let one error in many instances crowd out the
// others.
func sample(diags hcl.Diagnostics, count int) hcl.Diagnostics {
	ranks, positions := make([]int, len(diags)), make([]int, len(diags))
	for i, each := range diags {
		if _, isLimit := each.Extra.(limits.ExceededError); isLimit {
			ranks[i] = -1
		} else if i > 0 && each.Summary == diags[i-1].Summary && *cmp.Or(each.Subject, &diag.Nowhere) == *cmp.Or(diags[i-1].Subject, &diag.Nowhere) {
			ranks[i] = ranks[i-1] + 1
		}
		positions[i] = i
	}
	order.Sort(positions, func(a, b int) int { return ranks[a] - ranks[b] })
	var kept hcl.Diagnostics
	for _, position := range slices.Sorted(slices.Values(positions[:count])) {
		kept = append(kept, diags[position])
	}
	return kept
}
