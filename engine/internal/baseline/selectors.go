package baseline

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planlens/planlens/engine/internal/addrs"
)

// selected finds the argument, or part of it, that a function picks and gives back as it is.
func selected(at *place, call *hclsyntax.FunctionCallExpr, path []addrs.Key) (source, bool) {
	if call.ExpandFinal || len(call.Args) == 0 {
		return source{}, false
	}
	arguments := make([]source, len(call.Args))
	for i, argument := range call.Args {
		arguments[i] = at.source(argument)
	}
	switch first := arguments[0]; call.Name {
	case "sensitive", "nonsensitive":
		return first.at(path...), true
	case "tolist", "tomap":
		return first.at(path...), hasKeys(first.value())
	case "one":
		return first.at(addrs.IntKey(0)).at(path...), hasKeys(first.value())
	case "try":
		return tried(arguments, path)
	case "element", "lookup":
		return lookedUp(arguments, path)
	case "merge":
		return merged(arguments, path)
	case "concat":
		return concatenated(arguments, path)
	}
	return source{}, false
}

// tried holds only for a known collection, since an unknown may yet fail and yield to a later argument.
func tried(arguments []source, path []addrs.Key) (source, bool) {
	for _, argument := range arguments {
		if value, ok := argument.place.evaluate(argument.expr); ok {
			return argument.at(path...), value.IsKnown()
		}
	}
	return source{}, false
}

func lookedUp(arguments []source, path []addrs.Key) (source, bool) {
	collection := arguments[0].value()
	if len(arguments) < 2 || !hasKeys(collection) || collection.LengthInt() == 0 {
		return source{}, false
	}
	key, ok := keyOf(arguments[1].value())
	if index, isIndex := key.(addrs.IntKey); isIndex && index >= 0 && !isNamed(arguments[0]) {
		return arguments[0].at(index % addrs.IntKey(collection.LengthInt())).at(path...), true
	}
	return arguments[0].at(key).at(path...), ok && has(arguments[0], key)
}

func isNamed(collection source) bool {
	ty := collection.value().Type()
	return ty.IsObjectType() || ty.IsMapType()
}

func has(collection source, key addrs.Key) bool {
	name, ok := key.(addrs.StringKey)
	if !ok || !hasKeys(collection.value()) || !isNamed(collection) {
		return false
	}
	_, found := collection.value().AsValueMap()[string(name)]
	return found
}

func merged(arguments []source, path []addrs.Key) (source, bool) {
	for _, argument := range slices.Backward(arguments) {
		if len(path) == 0 || !argument.value().IsKnown() {
			break
		}
		if has(argument, path[0]) {
			return argument.at(path...), true
		}
	}
	return source{}, false
}

func concatenated(arguments []source, path []addrs.Key) (source, bool) {
	if len(path) == 0 {
		return source{}, false
	}
	index, isIndex := path[0].(addrs.IntKey)
	for _, argument := range arguments {
		if !isIndex || !hasKeys(argument.value()) {
			break
		}
		length := addrs.IntKey(argument.value().LengthInt())
		if index < length {
			return argument.at(index).at(path[1:]...), true
		}
		index -= length
	}
	return source{}, false
}
