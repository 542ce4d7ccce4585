package funcs

import (
	"math/big"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/base/values"
)

// Short ways to declare a function. What a parameter does not allow, cty handles: a null is an error, an unknown makes the result unknown, and marks move
// to the result.

type parameters = []function.Parameter

func param(name string, ty cty.Type) function.Parameter {
	return function.Parameter{Name: name, Type: ty}
}

func textParam(name string) function.Parameter { return param(name, cty.String) }

// markedTextParam leaves marks to the function. As in OpenTofu, an unknown argument then loses its own.
func markedTextParam(name string) function.Parameter {
	return function.Parameter{Name: name, Type: cty.String, AllowMarked: true}
}

// rawParam passes any value to the function as it is.
func rawParam(name string) function.Parameter {
	return function.Parameter{
		Name: name, Type: cty.DynamicPseudoType,
		AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true,
	}
}

func notNull(result *cty.RefinementBuilder) *cty.RefinementBuilder { return result.NotNull() }

func define(spec function.Spec) *builtin { return from(function.New(&spec)) }

// returning declares a function whose result has one type and is never null.
func returning(result cty.Type, params parameters, impl func(args []cty.Value) (cty.Value, error)) *builtin {
	return define(function.Spec{
		Params: params, Type: function.StaticReturnType(result), RefineResult: notNull,
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return impl(args) },
	})
}

// mapping declares a function from one string to another, which keeps its marks.
func mapping(param function.Parameter, impl func(string) (string, error)) *builtin {
	return returning(cty.String, parameters{param}, func(args []cty.Value) (cty.Value, error) {
		text, err := impl(values.Text(args[0]))
		return cty.StringVal(text).WithSameMarks(args[0]), err
	})
}

func infallible(impl func(string) string) func(string) (string, error) {
	return func(text string) (string, error) { return impl(text), nil }
}

func toBigInt(number cty.Value, index int) (*big.Int, error) {
	whole, accuracy := number.AsBigFloat().Int(nil)
	if accuracy != big.Exact {
		return nil, function.NewArgErrorf(index, "it must be a whole number")
	}
	return whole, nil
}

func toInt(number cty.Value, index int) (int, error) {
	whole, ok := values.Int64(number)
	if !ok {
		return 0, function.NewArgErrorf(index, "it must be a whole number that fits in 64 bits")
	}
	return int(whole), nil
}
