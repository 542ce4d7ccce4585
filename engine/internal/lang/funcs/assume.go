package funcs

import (
	"errors"
	"math"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/base/values"
)

// assumeFunctions are those of OpenTofu 1.13 with which an author says what an unknown value will be
// like. Each fails once the value is known to be otherwise.
func (b bounded) assumeFunctions() map[string]*builtin {
	functions := map[string]*builtin{
		"assumeequal":        {params: parameters{rawParam("actual_value"), rawParam("expected_value")}, call: b.assumeEqual},
		"assumenotnull":      assuming(cty.DynamicPseudoType, nil, assumeNotNull),
		"assumestringprefix": assuming(cty.String, parameters{textParam("prefix")}, assumePrefix),
	}
	least, most := param("min_length", cty.Number), param("max_length", cty.Number)
	for noun, collection := range map[string]func(cty.Type) cty.Type{"list": cty.List, "set": cty.Set, "map": cty.Map} {
		for suffix, bounds := range map[string]parameters{"": {least, most}, "min": {least}, "max": {most}} {
			functions["assume"+noun+"length"+suffix] = assuming(collection(cty.DynamicPseudoType), bounds, assumeLength(bounds))
		}
	}
	return functions
}

var errAssumption = errors.New("the value is not what it was assumed to be")

// assuming declares a function that returns its first argument, refined.
func assuming(ty cty.Type, more parameters, refine func(args []cty.Value) (cty.Value, error)) *builtin {
	subject := function.Parameter{Name: "value", Type: ty, AllowNull: true, AllowUnknown: true, AllowDynamicType: true}
	return define(function.Spec{
		Params: append(parameters{subject}, more...), Type: function.StaticReturnType(ty),
		Impl: func(args []cty.Value, _ cty.Type) (refined cty.Value, err error) {
			// cty reports a refinement that contradicts the value only with a panic.
			defer func() {
				if recover() != nil {
					refined, err = cty.NilVal, function.NewArgError(0, errAssumption)
				}
			}()
			return refine(args)
		},
	})
}

func assumeNotNull(args []cty.Value) (cty.Value, error) {
	if args[0].Type() == cty.DynamicPseudoType {
		return cty.NilVal, function.NewArgErrorf(0, "its type must be known; give it one with convert")
	}
	return args[0].RefineNotNull(), nil
}

func assumePrefix(args []cty.Value) (cty.Value, error) {
	return args[0].Refine().StringPrefix(args[1].AsString()).NewValue(), nil
}

func assumeLength(bounds parameters) func([]cty.Value) (cty.Value, error) {
	return func(args []cty.Value) (cty.Value, error) {
		refinement := args[0].Refine()
		for i, bound := range bounds {
			length, ok := values.Int64(args[i+1])
			switch {
			case !ok || length < 0 || length > math.MaxInt32:
				return cty.NilVal, function.NewArgErrorf(i+1, "it must be a whole number from 0 to %d", math.MaxInt32)
			case bound.Name == "min_length":
				refinement = refinement.CollectionLengthLowerBound(int(length))
			default:
				refinement = refinement.CollectionLengthUpperBound(int(length))
			}
		}
		return refinement.NewValue(), nil
	}
}

// assumeEqual returns the expected value, with its own marks alone: it reveals nothing that its author did not know.
func (b bounded) assumeEqual(args []cty.Value) (cty.Value, error) {
	actual, _ := values.UnmarkDeep(args[0])
	expected, _ := values.UnmarkDeep(args[1])
	actual, err := b.convertArgument(actual, expected.Type(), 0)
	if err != nil {
		return cty.NilVal, err
	}
	if equal := actual.Equals(expected); equal.IsKnown() && equal.False() {
		return cty.NilVal, function.NewArgError(0, errAssumption)
	}
	return args[1], nil
}
