package view

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/lang/facts"
	"github.com/planlens/planlens/engine/internal/lang/funcs"
	"github.com/planlens/planlens/engine/internal/lang/meter"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/view/document"
)

// Diagnostics converts diagnostics for display: it adds source excerpts, and masks the secrets that their expressions read. If read is nil or fails for a
// file, there is no excerpt from it.
func Diagnostics(diags hcl.Diagnostics, read func(filename string) ([]byte, error), options Options) []Diagnostic {
	return OfPlan(&plan.Plan{}, options).Diagnostics(diags, read)
}

// Diagnostics is like the function Diagnostics, but also masks the secrets of the view's plan, which may have errors.
func (v *View) Diagnostics(diags hcl.Diagnostics, read func(filename string) ([]byte, error)) []Diagnostic {
	e := &excerpter{masker: v.masker, view: v, read: read, broken: firstSyntaxErrors(diags), names: map[string][]extent{}}
	if len(diags) > 0 && !v.reveal {
		e.addSecretsRead(diags)
	}
	converted := make([]Diagnostic, len(diags))
	for i, diagnostic := range diags {
		converted[i] = e.diagnostic(diagnostic, diagnostic.Subject != nil && !v.reveal && e.holdsValues(diagnostic.Subject.Filename))
	}
	return converted
}

// diagnostic converts one diagnostic. hidesValues is set if it is about a file whose values may not be shown.
func (e *excerpter) diagnostic(diagnostic *hcl.Diagnostic, hidesValues bool) Diagnostic {
	summary, detail := e.wording(diagnostic, hidesValues)
	converted := Diagnostic{Severity: "error", Summary: e.phrase(summary), Detail: e.paragraph(detail)}
	// hcl ends a function's error with a full stop, whatever it ends with.
	if question, ok := strings.CutSuffix(converted.Detail, "?."); ok {
		converted.Detail = question + "?"
	}
	if !e.view.options.NoValues {
		converted.Detail += e.paragraph(bomNote(e.view.plan.Bounds, diagnostic))
	}
	if diagnostic.Severity == hcl.DiagWarning {
		converted.Severity = "warning"
	}
	if fix, ok := hcl.DiagnosticExtra[diag.Fix](diagnostic); ok && e.mayOffer(fix, hidesValues) {
		converted.Fix = &Fix{rangeOf(fix.Range), fix.Replacement}
	}
	if diagnostic.Subject == nil {
		return converted
	}
	converted.Range = new(rangeOf(*diagnostic.Subject))
	if converted.Snippet = e.snippet(*diagnostic.Subject, diagnostic.Context, hidesValues); converted.Snippet != nil {
		converted.Snippet.Values = e.snippetValues(diagnostic)
	}
	for _, cause := range e.errorsWithin(diagnostic) {
		if inner := e.diagnostic(cause, false); inner.Snippet != nil {
			converted.Within = append(converted.Within, inner)
		}
	}
	return converted
}

// errorsWithin returns the diagnostics of a template that a function failed to render.
func (e *excerpter) errorsWithin(diagnostic *hcl.Diagnostic) hcl.Diagnostics {
	call, ok := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](diagnostic)
	if !ok {
		return nil
	}
	known := facts.Of(call.CalledFunctionName())
	if _, isAboutArgument := errors.AsType[function.ArgError](call.FunctionCallError()); isAboutArgument && known.Renders && known.ReadsFiles {
		return e.renderAgain(diagnostic)
	}
	return funcs.ErrorsIn(call.FunctionCallError())
}

// renderAgain repeats a failed templatefile call to find the variables that the template lacks. cty keeps only the text of an error about an argument, so
// the call is parsed again from its source.
func (e *excerpter) renderAgain(diagnostic *hcl.Diagnostic) hcl.Diagnostics {
	if e.read == nil || diagnostic.Context == nil || diagnostic.EvalContext == nil {
		return nil
	}
	source, _ := e.read(diagnostic.Context.Filename) // With no source there is no call to parse.
	expr, _ := hclsyntax.ParseExpression(diagnostic.Context.SliceBytes(source), "", hcl.InitialPos)
	call, ok := expr.(*hclsyntax.FunctionCallExpr)
	if !ok || len(call.Args) != 2 {
		return nil
	}
	bounds := e.view.plan.Bounds
	name, _ := meter.New(bounds).Value(call.Args[0], diagnostic.EvalContext)
	given, _ := meter.New(bounds).Value(call.Args[1], diagnostic.EvalContext)
	vars, _ := funcs.TemplateVariables(given)
	filename := path.Clean(document.FromCty(name).Text)
	if source, _ = e.read(filename); source == nil || vars == nil || name.IsMarked() {
		return nil
	}
	template, nested := funcs.ParseTemplate(bounds, string(source), filename)
	if template != nil {
		_, nested = template.Render(bounds, vars, nil)
	}
	return nested
}

func rangeOf(at hcl.Range) Range {
	return Range{at.Filename, Position(at.Start), Position(at.End)}
}

type valueRead struct {
	reference string
	traversal hcl.Traversal
	value     cty.Value
}

// valuesRead evaluates each reference in a diagnostic's expression as far as it can be followed.
func valuesRead(diagnostic *hcl.Diagnostic) []valueRead {
	if diagnostic.Expression == nil || diagnostic.EvalContext == nil {
		return nil
	}
	var values []valueRead
	for _, traversal := range diagnostic.Expression.Variables() {
		for end := len(traversal); end > 0 && (end > 1 || !isNamespace(traversal)); end-- {
			if value, diags := traversal[:end].TraverseAbs(diagnostic.EvalContext); !diags.HasErrors() {
				values = append(values, valueRead{addrs.FormatTraversal(traversal[:end]), traversal[:end], value})
				break
			}
		}
	}
	order.Sort(values, func(a, b valueRead) int { return strings.Compare(a.reference, b.reference) })
	return slices.CompactFunc(values, func(a, b valueRead) bool { return a.reference == b.reference })
}

func isNamespace(traversal hcl.Traversal) bool {
	return slices.Contains([]string{"var", "local", "module", "data", "path"}, traversal.RootName())
}

func (e *excerpter) snippetValues(diagnostic *hcl.Diagnostic) []SnippetValue {
	values := []SnippetValue{}
	if e.view.options.NoValues {
		return values
	}
	for _, read := range valuesRead(diagnostic) {
		if read.value.Type().IsPrimitiveType() && read.value.IsKnown() && !read.value.IsNull() && e.hasLostMark(diagnostic, read) {
			read.value = read.value.Mark(marks.Sensitive)
		}
		values = append(values, SnippetValue{e.phrase(read.reference), e.statement(read.value)})
	}
	return values
}

func (e *excerpter) statement(marked cty.Value) string {
	value, _ := marked.Unmark()
	switch ty := value.Type(); {
	case marked.IsMarked() && !e.reveal:
		return "has a sensitive value"
	case !value.IsKnown() && ty == cty.DynamicPseudoType:
		return "is not known yet"
	case !value.IsKnown():
		return "is a " + ty.FriendlyName() + " that is not known yet"
	case value.IsNull():
		return "is null"
	case ty.IsPrimitiveType():
		d := differ{masker: e.masker, verbatim: true}
		return "is " + inlineAfter(d.value(nil, new(document.FromCty(value)), spot{})...).String()
	case ty.IsObjectType():
		return "is an object with " + Count(value.LengthInt(), "attribute")
	case value.CanIterateElements():
		return fmt.Sprintf("is a %s with %s", ty.FriendlyName(), Count(value.LengthInt(), "element"))
	default:
		return "is a " + ty.FriendlyName()
	}
}
