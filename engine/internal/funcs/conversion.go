package funcs

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func conversionFunctions() map[string]builtin {
	return map[string]builtin{
		"tobool":   conversionTo(cty.Bool),
		"tolist":   conversionTo(cty.List(cty.DynamicPseudoType)),
		"tomap":    conversionTo(cty.Map(cty.DynamicPseudoType)),
		"tonumber": conversionTo(cty.Number),
		"toset":    conversionTo(cty.Set(cty.DynamicPseudoType)),
		"tostring": conversionTo(cty.String),
		// Only Terraform has this one.
		"convert": from(typeexpr.ConvertFunc),
		"list":    retired("tolist([ … ])"),
		"map":     retired("tomap({ … })"),
	}
}

func conversionTo(want cty.Type) builtin {
	return builtin{params: parameters{rawParam("value")}, call: func(args []cty.Value) (cty.Value, error) {
		converted, err := Convert(args[0], want)
		switch {
		case unanswerable(err) != nil:
			return cty.NilVal, err
		case err != nil:
			return cty.NilVal, function.NewArgError(0, notConvertible(args[0], want))
		case !args[0].IsKnown():
			// OpenTofu keeps neither the marks nor the refinements of an unknown.
			return cty.UnknownVal(want), nil
		}
		return converted, nil
	}}
}

func notConvertible(value cty.Value, want cty.Type) error {
	switch {
	case value.Type() == cty.String && want == cty.Bool:
		return fmt.Errorf(`cannot convert %q to bool: only "true" and "false" can be`, knownText(value))
	case value.Type() == cty.String && want == cty.Number:
		return fmt.Errorf("cannot convert %q to number: it must be written in decimal digits", knownText(value))
	}
	return fmt.Errorf("cannot convert %s to %s", value.Type().FriendlyName(), want.FriendlyNameForConstraint())
}

func retired(successor string) builtin {
	return builtin{variadic: new(rawParam("values")), call: func([]cty.Value) (cty.Value, error) {
		return cty.NilVal, fmt.Errorf("this function was retired after Terraform 0.12; write %s instead", successor)
	}}
}
