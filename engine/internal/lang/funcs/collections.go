package funcs

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

func (b bounded) collectionFunctions() map[string]*builtin {
	anyList, bools := cty.List(cty.DynamicPseudoType), parameters{param("list", cty.List(cty.Bool))}
	list, lists := param("list", cty.DynamicPseudoType), cty.Map(cty.List(cty.String))
	candidates := rawParam("values")
	candidates.AllowMarked = false
	return map[string]*builtin{
		"alltrue":  returning(cty.Bool, bools, allTrue),
		"anytrue":  returning(cty.Bool, bools, anyTrue),
		"coalesce": define(function.Spec{VarParam: &candidates, Type: commonType, RefineResult: notNull, Impl: b.coalesce}),
		"contains": from(stdlib.ContainsFunc).shortcut(containsText).rewriting(typeSoughtNull),
		"distinct": from(stdlib.DistinctFunc).shortcut(distinctByHash),
		"index":    returning(cty.Number, parameters{list, param("value", cty.DynamicPseudoType)}, indexOf),
		"matchkeys": define(function.Spec{
			Params: parameters{param("values", anyList), param("keys", anyList), param("searchset", anyList)},
			Type:   matchKeysType, RefineResult: notNull, Impl: b.matchKeys,
		}),
		"merge":     from(stdlib.MergeFunc).shortcut(quick.Merge),
		"one":       define(function.Spec{Params: parameters{list}, Type: oneType, Impl: one}),
		"range":     from(stdlib.RangeFunc),
		"sum":       returning(cty.Number, parameters{list}, b.sum),
		"transpose": returning(lists, parameters{param("values", lists)}, transpose),
	}
}

func allTrue(args []cty.Value) (cty.Value, error) {
	for _, element := range args[0].Elements() {
		if !element.IsKnown() {
			return cty.UnknownVal(cty.Bool), nil
		}
		if element.IsNull() || element.False() {
			return cty.False, nil
		}
	}
	return cty.True, nil
}

func anyTrue(args []cty.Value) (cty.Value, error) {
	switch {
	case slices.ContainsFunc(args[0].AsValueSlice(), cty.True.RawEquals):
		return cty.True, nil
	case !args[0].IsWhollyKnown():
		return cty.UnknownVal(cty.Bool), nil
	}
	return cty.False, nil
}

func commonType(args []cty.Value) (cty.Type, error) {
	types := make([]cty.Type, len(args))
	for i, arg := range args {
		types[i] = arg.Type()
	}
	common, _ := convert.UnifyUnsafe(types)
	if common == cty.NilType {
		return cty.NilType, errors.New("the arguments must have one type")
	}
	return common, nil
}

func (b bounded) coalesce(args []cty.Value, common cty.Type) (cty.Value, error) {
	for i, arg := range args {
		candidate, err := b.convert(arg, common)
		switch {
		case err != nil:
			return cty.NilVal, argumentError(i, err)
		case !candidate.IsKnown():
			return cty.UnknownVal(common), nil
		case !candidate.IsNull() && (common != cty.String || candidate.AsString() != ""):
			return candidate, nil
		}
	}
	return cty.NilVal, errors.New("every argument is null or an empty string")
}

// typeSoughtNull converts an untyped null argument of contains to a typed one, since the result would otherwise be unknown. Nulls of all types are equal.
func typeSoughtNull(args []cty.Value) []cty.Value {
	if args[1].IsNull() && args[1].Type() == cty.DynamicPseudoType {
		return []cty.Value{args[0], cty.NullVal(cty.String).WithSameMarks(args[1])}
	}
	return args
}

// containsText is a fast path for contains. It walks a collection of strings once, where the library takes six walks.
func containsText(args []cty.Value) (cty.Value, bool) {
	if !values.IsTextSearch(args[0], args[1]) {
		return cty.NilVal, false
	}
	collection, _ := args[0].Unmark()
	sought, _ := args[1].Unmark()
	wanted := sought.AsString()
	found, marked := cty.False, slices.Clone(args)
	for element := range values.Parts(collection) {
		if element.IsMarked() {
			marked = append(marked, element)
			element, _ = element.Unmark()
		}
		switch text, isText := values.String(element); {
		case isText && text == wanted:
			found = cty.True
		case !isText && found == cty.False && !sought.Equals(element).IsKnown():
			found = cty.UnknownVal(cty.Bool).RefineNotNull()
		}
	}
	return found.WithSameMarks(marked...), true
}

// distinctByHash is a fast path for distinct. It takes linear time where the library compares every pair.
func distinctByHash(args []cty.Value) (cty.Value, bool) {
	list, all := values.UnmarkDeep(args[0])
	if values.Length(list) == 0 || !list.IsWhollyKnown() {
		return cty.NilVal, false
	}
	seen := map[int][]cty.Value{}
	var kept []cty.Value
	for _, element := range list.Elements() {
		hash := hashOf(element)
		if !slices.ContainsFunc(seen[hash], func(other cty.Value) bool { return element.Equals(other).True() }) {
			seen[hash] = append(seen[hash], element)
			kept = append(kept, element)
		}
	}
	return cty.ListVal(kept).WithMarks(all), true
}

// hashOf returns a hash that is the same for equal values. cty's own hash distinguishes 0 from -0.
func hashOf(value cty.Value) int {
	value = values.Rewrite(value, func(_ cty.Path, part cty.Value) cty.Value {
		if part.Type() == cty.Number && !part.IsNull() && part.AsBigFloat().Sign() == 0 {
			return cty.Zero
		}
		return part
	})
	return value.Hash()
}

func indexOf(args []cty.Value) (cty.Value, error) {
	if ty := args[0].Type(); !ty.IsListType() && !ty.IsTupleType() {
		return cty.NilVal, errors.New("the first argument must be a list or tuple")
	}
	switch index, found := firstEqual(args[0], args[1]); {
	case !found.IsKnown():
		return cty.UnknownVal(cty.Number), nil
	case found.True():
		return index, nil
	}
	return cty.NilVal, errors.New("the value is not in the list")
}

func matchKeysType(args []cty.Value) (cty.Type, error) {
	if _, err := commonType(args[1:]); err != nil {
		return cty.NilType, errors.New("keys and searchset must have one type")
	}
	return args[0].Type(), nil
}

func (b bounded) matchKeys(args []cty.Value, result cty.Type) (cty.Value, error) {
	if args[0].LengthInt() != args[1].LengthInt() {
		return cty.NilVal, errors.New("values and keys must have the same length")
	}
	common, _ := commonType(args[1:])
	keys, keysErr := b.convert(args[1], common)
	sought, soughtErr := b.convert(args[2], common)
	none := cty.ListValEmpty(result.ElementType())
	switch err := errors.Join(keysErr, soughtErr); {
	case err != nil:
		return cty.NilVal, err
	case sought.LengthInt() == 0:
		return none, nil
	case !args[0].IsWhollyKnown() || !keys.IsWhollyKnown():
		return cty.UnknownVal(result), nil
	}
	var matched []cty.Value
	for index, key := range keys.Elements() {
		switch _, found := firstEqual(sought, key); {
		case !found.IsKnown():
			// OpenTofu plans an empty list here, though the search is undecided.
			return none, nil
		case found.True():
			matched = append(matched, args[0].Index(index))
		}
	}
	if len(matched) == 0 {
		return none, nil
	}
	return cty.ListVal(matched), nil
}

// firstEqual stops at the first element that is or may be the one sought, and says which.
func firstEqual(list, sought cty.Value) (index, found cty.Value) {
	for index, element := range list.Elements() {
		if equal := element.Equals(sought); !equal.IsKnown() || equal.True() {
			return index, equal
		}
	}
	return cty.NilVal, cty.False
}

var errNotOne = function.NewArgErrorf(0, "it must be a list, set or tuple with at most one element")

func oneType(args []cty.Value) (cty.Type, error) {
	switch ty := args[0].Type(); {
	case ty.IsListType() || ty.IsSetType():
		return ty.ElementType(), nil
	case ty.IsTupleType() && ty.Length() == 0:
		return cty.DynamicPseudoType, nil
	case ty.IsTupleType() && ty.Length() == 1:
		return ty.TupleElementType(0), nil
	}
	return cty.NilType, errNotOne
}

func one(args []cty.Value, result cty.Type) (cty.Value, error) {
	switch {
	case !args[0].Length().IsKnown():
		return cty.UnknownVal(result), nil
	case args[0].LengthInt() == 0:
		return cty.NullVal(result), nil
	case args[0].LengthInt() == 1:
		return args[0].AsValueSlice()[0], nil
	}
	return cty.NilVal, errNotOne
}

func (b bounded) sum(args []cty.Value) (cty.Value, error) {
	errNotNumbers := function.NewArgErrorf(0, "it must be a list, set or tuple of one or more numbers")
	if ty := args[0].Type(); ty.IsMapType() || ty.IsObjectType() || values.Length(args[0]) == 0 {
		return cty.NilVal, errNotNumbers
	}
	if !args[0].IsWhollyKnown() {
		return cty.UnknownVal(cty.Number), nil
	}
	var total cty.Value
	for i, element := range args[0].AsValueSlice() {
		switch number, err := b.convert(element, cty.Number); {
		case unanswerable(err) != nil:
			return cty.NilVal, err
		case err != nil || number.IsNull():
			return cty.NilVal, errNotNumbers
		case i == 0:
			total = number
		default:
			total = total.Add(number)
		}
	}
	return total, nil
}

func transpose(args []cty.Value) (cty.Value, error) {
	if !args[0].IsWhollyKnown() {
		return cty.UnknownVal(args[0].Type()), nil
	}
	keysOf := map[string][]cty.Value{}
	for key, list := range args[0].Elements() {
		if list.IsNull() || slices.ContainsFunc(list.AsValueSlice(), cty.Value.IsNull) {
			return cty.NilVal, function.NewArgErrorf(0, "neither its lists nor their strings may be null")
		}
		for _, element := range list.Elements() {
			keysOf[element.AsString()] = append(keysOf[element.AsString()], key)
		}
	}
	if len(keysOf) == 0 {
		return cty.MapValEmpty(cty.List(cty.String)), nil
	}
	transposed := make(map[string]cty.Value, len(keysOf))
	for element, keys := range keysOf {
		transposed[element] = cty.ListVal(keys)
	}
	return cty.MapVal(transposed), nil
}
