package rules

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/lang/funcs"
	"github.com/planlens/planlens/engine/internal/lang/meter"
	"github.com/planlens/planlens/engine/internal/offline/pack/equivalence"
)

// borrowed are the functions of the language that rules may call. None reads a file or the time.
const borrowed = `abs alltrue anytrue base64decode base64encode basename can cidrcontains cidrhost coalesce compact concat contains distinct endswith flatten
	format join jsondecode jsonencode keys length lookup lower max merge min one regex regexall replace setintersection setsubtract setunion slice sort split
	startswith strcontains substr sum tolist tonumber toset tostring trim trimprefix trimspace trimsuffix try upper values`

// Functions returns those that a rule may call. Packs refer to them by name, so a name must never change its meaning.
var Functions = sync.OnceValue(func() map[string]function.Function {
	table := map[string]function.Function{
		"versioncmp":  ordering("version", equivalence.CompareVersions),
		"quantitycmp": ordering("quantity", equivalence.CompareQuantities),
		"equivalent": ofStrings(3, cty.Bool, func(args []string) (cty.Value, error) {
			return cty.BoolVal(equivalence.Same(strings.Fields(args[0]), args[1], args[2])), nil
		}),
		"storedas": ofStrings(2, cty.String, func(args []string) (cty.Value, error) {
			if stored, ok := equivalence.Store(args[0], args[1]); ok {
				return cty.StringVal(stored), nil
			}
			return cty.NilVal, errors.New("the string cannot be stored in that form")
		}),
		"ecs_meaning":     rewriting(2, func(args []string) string { return containersMeaning(args[0], args[1] == "awsvpc") }),
		"ecs_stored":      rewriting(1, func(args []string) string { return containersStored(args[0]) }),
		"batch_meaning":   rewriting(1, func(args []string) string { return jobMeaning(args[0]) }),
		"bigquery_change": rewriting(2, func(args []string) string { return columnsChange(args[0], args[1]) }),
		"google_scope":    rewriting(1, func(args []string) string { return scopeAddress(args[0]) }),
		"names_image": ofStrings(2, cty.Bool, func(args []string) (cty.Value, error) {
			return cty.BoolVal(namesImage(args[0], args[1])), nil
		}),
	}
	language := funcs.Table(funcs.Env{Meter: meter.New(bounds)})
	for name := range strings.FieldsSeq(borrowed) {
		table[name] = language[name]
	}
	return table
})

// ofStrings declares a function of some strings.
func ofStrings(count int, result cty.Type, impl func([]string) (cty.Value, error)) function.Function {
	params := make([]function.Parameter, count)
	for i := range params {
		params[i] = function.Parameter{Name: "string", Type: cty.String}
	}
	return function.New(&function.Spec{
		Params: params, Type: function.StaticReturnType(result),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			texts := make([]string, len(args))
			for i, arg := range args {
				texts[i] = arg.AsString()
			}
			return impl(texts)
		},
	})
}

func rewriting(count int, rewrite func([]string) string) function.Function {
	return ofStrings(count, cty.String, func(args []string) (cty.Value, error) { return cty.StringVal(rewrite(args)), nil })
}

// ordering declares a function that returns -1, 0 or 1, and fails for a string that is not of its kind.
func ordering(kind string, compare func(a, b string) (int, bool)) function.Function {
	return ofStrings(2, cty.Number, func(args []string) (cty.Value, error) {
		if order, ok := compare(args[0], args[1]); ok {
			return cty.NumberIntVal(int64(order)), nil
		}
		return cty.NilVal, fmt.Errorf("each argument must be a %s", kind)
	})
}
