package funcs

import (
	"errors"
	"io"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func impureFunctions(env Env) map[string]*builtin {
	atApply := func(params parameters, variadic *function.Parameter, impl func(args []cty.Value) (string, error)) *builtin {
		return define(function.Spec{
			Params: params, VarParam: variadic, Type: function.StaticReturnType(cty.String), RefineResult: notNull,
			Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
				if env.Applying == nil {
					return cty.UnknownVal(cty.String), nil
				}
				text, err := impl(args)
				return cty.StringVal(text), err
			},
		})
	}
	return map[string]*builtin{
		"bcrypt": atApply(parameters{textParam("str")}, new(param("cost", cty.Number)), env.bcrypt),
		"timestamp": atApply(nil, nil, func([]cty.Value) (string, error) {
			return env.Applying.Now().UTC().Format(time.RFC3339), nil
		}),
		"uuid": atApply(nil, nil, func([]cty.Value) (string, error) {
			// As in OpenTofu, all the bits are random, with none for a version.
			var id [16]byte
			_, err := io.ReadFull(env.Applying.Random, id[:])
			return FormatUUID(id[:]), err
		}),
		"plantimestamp": {call: func([]cty.Value) (cty.Value, error) {
			if env.Meter.ReadClock(); env.PlanTime.IsZero() {
				return cty.UnknownVal(cty.String), nil
			}
			return cty.StringVal(env.PlanTime.UTC().Format(time.RFC3339)), nil
		}},
	}
}

// BcryptCost is the cost of a hash for which none is given.
const BcryptCost = 10

func (env Env) bcrypt(args []cty.Value) (string, error) {
	if len(args) > 2 {
		return "", errors.New("it takes one or two arguments")
	}
	cost := BcryptCost
	if len(args) == 2 {
		var err error
		if cost, err = toInt(args[1], 1); err != nil {
			return "", err
		}
	}
	return env.Applying.Bcrypt(args[0].AsString(), "", cost)
}
