package funcs

import (
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// fallbackFunctions differ from hcl's tryfunc in two ways. They evaluate each argument once, where
// the library's try doubles the work at each level of nesting, and they let unanswerable errors through.
func fallbackFunctions() map[string]*builtin {
	return map[string]*builtin{
		"try": {variadic: new(param("expressions", customdecode.ExpressionClosureType)), call: try},
		"can": {params: parameters{param("expression", customdecode.ExpressionClosureType)}, call: can},
	}
}

func try(args []cty.Value) (cty.Value, error) {
	if len(args) == 0 {
		return cty.NilVal, errors.New("it needs at least one argument")
	}
	var failures hcl.Diagnostics
	for _, arg := range args {
		value, diags := customdecode.ExpressionClosureFromVal(arg).Value()
		switch err := unanswerableIn(diags); {
		case err != nil:
			return cty.NilVal, err
		case diags.HasErrors():
			failures = append(failures, diags...)
		case !value.IsWhollyKnown():
			// It may still fail once it is known, and then another argument supplies the result.
			return cty.DynamicVal, nil
		default:
			return value, nil
		}
	}
	return cty.NilVal, fmt.Errorf("every argument failed. %w", nestedError(failures))
}

func can(args []cty.Value) (cty.Value, error) {
	value, diags := customdecode.ExpressionClosureFromVal(args[0]).Value()
	switch err := unanswerableIn(diags); {
	case err != nil:
		return cty.NilVal, err
	case !diags.HasErrors() && !value.IsWhollyKnown():
		return cty.UnknownVal(cty.Bool), nil
	}
	return cty.BoolVal(!diags.HasErrors()), nil
}

// unanswerableIn finds an unanswerable error that a function returned, or that a diagnostic has as its Extra.
func unanswerableIn(diags hcl.Diagnostics) error {
	for _, diagnostic := range diags {
		err, _ := diagnostic.Extra.(error)
		if call, ok := diagnostic.Extra.(hclsyntax.FunctionCallDiagExtra); ok {
			err = call.FunctionCallError()
		}
		if err != nil && unanswerable(err) != nil {
			return err
		}
	}
	return nil
}

// nestedError holds the diagnostics of expressions that a function evaluated.
type nestedError hcl.Diagnostics

func (e nestedError) Error() string {
	const mostShown = 5
	var sentences []string
	for _, diagnostic := range e[:min(len(e), mostShown)] {
		sentence := diagnostic.Summary + ": " + strings.TrimSuffix(diagnostic.Detail, ".")
		if at := diagnostic.Subject; at != nil {
			sentence = fmt.Sprintf("%s, line %d: %s", at.Filename, at.Start.Line, sentence)
		}
		sentences = append(sentences, sentence)
	}
	if len(e) > mostShown {
		sentences = append(sentences, fmt.Sprintf("There are %d more errors", len(e)-mostShown))
	}
	return strings.Join(sentences, ". ")
}

func (e nestedError) Unwrap() error { return unanswerableIn(hcl.Diagnostics(e)) }
