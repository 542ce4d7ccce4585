package trace

import (
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/facts"
)

// arranged returns where the items of a call's result come from, for the functions that take long to find one alone. It returns nil for any other, and if
// the result's keys are not known or are sensitive.
func arranged(s Site) *iterations {
	call := s.Expr.(*hclsyntax.FunctionCallExpr)
	known := facts.Of(facts.Name(call))
	joinsAll := call.ExpandFinal && (known.Picks == facts.Merged || known.Picks == facts.Concatenated)
	arranges := known.Picks == facts.Listed || (known.Arranges != 0 && known.Arranges != facts.Combined)
	if len(s.Path) == 0 || len(call.Args) == 0 || (!joinsAll && (call.ExpandFinal || !arranges)) {
		return nil
	}
	return cached(&s.Scope.iterations, s.Expr, func() *iterations {
		whole, args := s.Sub(call), s.subs(call.Args...)
		result, isKnown := values.Known(whole.Value())
		if !isKnown || (!whole.IsPublic() && known.Picks != facts.Listed) {
			return nil
		}
		found := &iterations{byKey: map[addrs.Key]Site{}}
		if !found.arrange(known, args) || len(found.byKey) != result.LengthInt() {
			return nil
		}
		return found
	})
}

// arrange adds the items of a function's result. It reports false if it is not known which they are.
func (i *iterations) arrange(function facts.Function, args []Site) bool {
	if function.Arranges == facts.Flattened {
		return i.flatten(args[0])
	}
	items, ok := args[len(args)-1].items()
	switch {
	case function.Picks == facts.Listed:
		i.push(items...)
	case function.Arranges == facts.Sliced:
		from, fromErr := strconv.Atoi(args[1].Text())
		to, toErr := strconv.Atoi(args[2].Text())
		if items, ok = args[0].items(); ok && fromErr == nil && toErr == nil {
			i.push(items[from:to]...)
		}
	case function.Arranges == facts.Zipped:
		for position, item := range items {
			key := args[0].At(addrs.IntKey(position))
			i.byKey[addrs.StringKey(key.Text())], ok = item, ok && key.IsPublic()
		}
	default:
		for _, part := range append(args[:len(args)-1], items...) {
			ok = ok && i.join(part)
		}
	}
	return ok
}

// push adds items to the end of a sequence.
func (i *iterations) push(items ...Site) {
	for _, item := range items {
		i.byKey[addrs.IntKey(len(i.byKey))] = item
	}
}

// join adds the items of one argument of merge or concat.
func (i *iterations) join(part Site) bool {
	items, ok := part.items()
	for _, item := range items {
		if name, isNamed := item.Path[len(item.Path)-1].(addrs.StringKey); isNamed {
			i.byKey[name] = item
		} else {
			i.push(item)
		}
	}
	return ok || part.Value().IsNull()
}

func (i *iterations) flatten(s Site) bool {
	value := s.Value()
	switch ty := value.Type(); {
	case value.IsNull() || (!ty.IsListType() && !ty.IsTupleType() && !ty.IsSetType()):
		i.push(s)
		return value.IsKnown() || ty != cty.DynamicPseudoType
	case ty.IsSetType():
		// No path leads into a set, so its elements only take up their places.
		i.push(make([]Site, values.Length(value))...)
		return ty.ElementType().IsPrimitiveType() && values.IsWhollyKnown(value)
	}
	items, ok := s.items()
	for _, item := range items {
		ok = ok && i.flatten(item)
	}
	return ok
}

// items returns a site for each of Keys.
func (s Site) items() ([]Site, bool) {
	keys, ok := s.Keys()
	items := make([]Site, len(keys))
	for i, key := range keys {
		items[i] = s.At(key)
	}
	return items, ok
}
