// Package diag builds hcl diagnostics and what planlens attaches to them: a fix that an editor can
// apply, or the path of the argument that a provider complains about.
package diag

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/base/syntax"
)

// Error returns an error diagnostic at a source range, or with no range if that is zero. The detail should say what to do.
func Error(at hcl.Range, summary, detail string, args ...any) hcl.Diagnostics {
	return one(hcl.DiagError, at, summary, fmt.Sprintf(detail, args...))
}

// Warning reports something that does not stop a plan.
func Warning(at hcl.Range, summary, detail string, args ...any) hcl.Diagnostics {
	return one(hcl.DiagWarning, at, summary, fmt.Sprintf(detail, args...))
}

// Nowhere is the place of a diagnostic that no line of any file caused.
var Nowhere hcl.Range

func one(severity hcl.DiagnosticSeverity, at hcl.Range, summary, detail string) hcl.Diagnostics {
	diagnostic := &hcl.Diagnostic{Severity: severity, Summary: summary, Detail: detail}
	if at.Filename != "" {
		diagnostic.Subject = &at
	}
	return hcl.Diagnostics{diagnostic}
}

// Fix is an edit that mends what a diagnostic reports.
type Fix struct {
	Range       hcl.Range
	Replacement string
}

// WithFix attaches an edit to diagnostics that were just made.
func WithFix(diags hcl.Diagnostics, at hcl.Range, replacement string) hcl.Diagnostics {
	for _, diagnostic := range diags {
		diagnostic.Extra = Fix{at, replacement}
	}
	return diags
}

// Argument is the path, within a block, of the argument that a diagnostic is about. Providers see
// values and no source, so the caller turns the path into a place.
type Argument cty.Path

// AtArgument attaches a path to diagnostics that were just made.
func AtArgument(diags hcl.Diagnostics, path cty.Path) hcl.Diagnostics {
	for _, diagnostic := range diags {
		diagnostic.Extra = Argument(path)
	}
	return diags
}

// RefusedValue takes the place of Argument when a pack's validator refuses a value. The caller shows Meant, the valid string that was probably meant,
// only if the value is not sensitive.
type RefusedValue struct {
	Argument Argument
	Meant    string
}

// FailedStep returns the step of a traversal that an error from evaluation is about, or nil. It is the
// root for a variable that does not exist.
func FailedStep(diagnostic *hcl.Diagnostic) hcl.Traverser {
	for node := range syntax.Nodes[hclsyntax.Expression](diagnostic.Expression) {
		var steps hcl.Traversal
		switch node := node.(type) {
		case *hclsyntax.ScopeTraversalExpr:
			steps = node.Traversal
		case *hclsyntax.RelativeTraversalExpr:
			steps = node.Traversal
		}
		for _, step := range steps {
			if diagnostic.Subject != nil && step.SourceRange() == *diagnostic.Subject {
				return step
			}
		}
	}
	return nil
}

// Tidy sorts diagnostics, errors first and then by place, and drops those that repeat another.
func Tidy(diags hcl.Diagnostics) hcl.Diagnostics {
	sorted := order.Sorted(slices.Values(diags), compare)
	return slices.CompactFunc(sorted, func(a, b *hcl.Diagnostic) bool { return compare(a, b) == 0 })
}

func compare(a, b *hcl.Diagnostic) int {
	placeA, placeB := cmp.Or(a.Subject, &Nowhere), cmp.Or(b.Subject, &Nowhere)
	return cmp.Or(
		cmp.Compare(a.Severity, b.Severity),
		cmp.Compare(placeA.Filename, placeB.Filename),
		cmp.Compare(placeA.Start.Byte, placeB.Start.Byte),
		cmp.Compare(a.Summary, b.Summary),
		cmp.Compare(a.Detail, b.Detail),
	)
}

// Recover, when deferred, turns a panic into an error at the given place. cty panics on misuse, and
// a user must get a diagnostic all the same.
func Recover(diags *hcl.Diagnostics, at hcl.Range) {
	if cause := recover(); cause != nil {
		*diags = append(*diags, Error(at, "Internal error",
			"planlens failed here: %v. This is a bug in planlens; please report it with the configuration that causes it.", cause)...)
	}
}
