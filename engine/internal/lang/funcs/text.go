package funcs

import (
	"path"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func textFunctions() map[string]*builtin {
	partlyKnown := function.Parameter{Name: "str", Type: cty.String, AllowUnknown: true}
	return map[string]*builtin{
		"basename":   mapping(textParam("path"), infallible(path.Base)),
		"dirname":    mapping(textParam("path"), infallible(path.Dir)),
		"startswith": returning(cty.Bool, parameters{partlyKnown, textParam("prefix")}, startsWith),
		"endswith": returning(cty.Bool, parameters{textParam("str"), textParam("suffix")}, func(args []cty.Value) (cty.Value, error) {
			return cty.BoolVal(strings.HasSuffix(args[0].AsString(), args[1].AsString())), nil
		}),
		// Unlike its siblings, OpenTofu does not promise that this one is not null.
		"strcontains": define(function.Spec{
			Params: parameters{textParam("str"), textParam("substr")}, Type: function.StaticReturnType(cty.Bool),
			Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
				return cty.BoolVal(strings.Contains(args[0].AsString(), args[1].AsString())), nil
			},
		}),
		"timecmp": returning(cty.Number, parameters{textParam("timestamp_a"), textParam("timestamp_b")}, compareTimes),
	}
}

func startsWith(args []cty.Value) (cty.Value, error) {
	start, prefix := args[0].Range().StringPrefix(), args[1].AsString()
	if !args[0].IsKnown() && len(start) < len(prefix) {
		return cty.UnknownVal(cty.Bool), nil
	}
	return cty.BoolVal(strings.HasPrefix(start, prefix)), nil
}

func compareTimes(args []cty.Value) (cty.Value, error) {
	var times [2]time.Time
	for i, arg := range args {
		var err error
		if times[i], err = time.Parse(time.RFC3339, arg.AsString()); err != nil {
			return cty.NilVal, function.NewArgErrorf(i, "%q is not an RFC 3339 timestamp such as 2030-01-31T09:00:00Z", arg.AsString())
		}
	}
	return cty.NumberIntVal(int64(times[0].Compare(times[1]))), nil
}
