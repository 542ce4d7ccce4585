package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/facts"
)

// hopCall sees through the functions that only pick or rearrange.
func (t *Tracer) hopCall(s Site) Hop {
	if items := arranged(s); items != nil {
		return Hop{To: items.byKey[s.Path[0]].At(s.Path[1:]...)}
	}
	function, args := s.Sub(s.Expr).Call()
	switch known := facts.Of(function); known.Picks {
	case facts.Argument:
		if known.Conceals {
			return Hop{To: args[0].At(s.Path...), Name: function + "(…)", Place: s.Place(), Conceals: true}
		}
		return Hop{To: args[0].At(s.Path...)}
	case facts.OnlyItem:
		return Hop{To: args[0].At(addrs.IntKey(0)).At(s.Path...), isTentative: !args[0].Value().IsKnown()}
	case facts.ItemByIndex, facts.ItemByKey:
		return t.hopLookup(s, known.Picks, args)
	case facts.FirstValid, facts.FirstNotEmpty, facts.FirstWithItems:
		return hopFirst(s, known.Picks, args)
	case facts.Merged:
		return hopMerged(s, args)
	case facts.Concatenated:
		return hopConcatenated(s, args)
	}
	if facts.Of(function).Arranges == facts.Combined {
		return hopCombined(s, args)
	}
	return Hop{}
}

func (t *Tracer) hopLookup(s Site, pick facts.Pick, args []Site) Hop {
	if _, isCall := args[0].Expr.(*hclsyntax.FunctionCallExpr); !isCall || args[0].Value().IsKnown() {
		return hopToItem(s, pick, args)
	}
	// A try is unknown if anything in its result is. The item of its likely result says what is waited for, but cannot stand for a value.
	likely, ok := t.Hop(args[0])
	if !ok || likely.Conceals {
		return Hop{}
	}
	next := hopToItem(s, pick, append([]Site{likely.To}, args[1:]...))
	if next.isTentative = true; next.To.Value().IsKnown() {
		return Hop{}
	}
	return next
}

func hopToItem(s Site, pick facts.Pick, args []Site) Hop {
	key, ok := keyAt(args[min(1, len(args)-1)])
	if !ok || !args[0].IsPublic() || !args[0].Value().CanIterateElements() {
		return Hop{}
	}
	index, isIndex := key.(addrs.IntKey)
	if length := addrs.IntKey(args[0].Value().LengthInt()); isIndex && pick == facts.ItemByIndex && length > 0 {
		key = (index%length + length) % length
	}
	if item := args[0].At(key); item.Exists() || len(args) < 3 {
		return Hop{To: item.At(s.Path...), Among: args[0], Selectors: args[1:2]}
	}
	return Hop{To: args[2].At(s.Path...), Selectors: args[:2]}
}

// hopFirst finds the argument that try, coalesce or coalescelist takes.
func hopFirst(s Site, pick facts.Pick, args []Site) Hop {
	for i, arg := range args {
		value, ok := arg.lookUp()
		plain, _ := value.Unmark()
		isLast, isEmpty := i == len(args)-1, pick == facts.FirstNotEmpty && (plain.IsNull() || plain.RawEquals(cty.StringVal("")))
		if pick == facts.FirstWithItems {
			isEmpty = plain.IsKnown() && values.Length(plain) == 0
		}
		switch {
		case ok && !isEmpty && (plain.IsKnown() || pick == facts.FirstValid || isLast):
			mayFail := !values.IsWhollyKnown(plain) && (!plain.IsKnown() || !onlyLooksUp(arg))
			return Hop{To: arg.At(s.Path...), Selectors: args[:i], isTentative: pick == facts.FirstValid && mayFail && !isLast}
		case ok && (!isEmpty || value.IsMarked()):
			return Hop{}
		}
	}
	return Hop{}
}

// onlyLooksUp reports whether an expression that has given a known collection is sure to give it whatever the unknowns within it are. That holds for
// a reference, and for a splat that takes one attribute from objects which are known to have it.
func onlyLooksUp(s Site) bool {
	splat, isSplat := s.Expr.(*hclsyntax.SplatExpr)
	if !isSplat {
		_, isReference := s.Expr.(*hclsyntax.ScopeTraversalExpr)
		return isReference
	}
	each, ok := splat.Each.(*hclsyntax.RelativeTraversalExpr)
	if !ok || each.Source != splat.Item || len(each.Traversal) != 1 || s.Value().Type().HasDynamicTypes() {
		return false
	}
	source := s.Sub(splat.Source)
	objects, isKnown := values.Known(source.Value())
	return isKnown && onlyLooksUp(source) && !slices.ContainsFunc(values.Slice(objects), func(object cty.Value) bool { return !object.IsKnown() })
}

func hopMerged(s Site, args []Site) Hop {
	for _, arg := range slices.Backward(args) {
		if len(s.Path) > 0 && arg.At(s.Path[0]).Exists() {
			return Hop{To: arg.At(s.Path...), isTentative: !arg.Value().IsKnown()}
		}
	}
	return Hop{}
}

// hopConcatenated finds where an item of the result of concat comes from.
func hopConcatenated(s Site, args []Site) Hop {
	if len(s.Path) == 0 {
		return Hop{}
	}
	index, isIndex := s.Path[0].(addrs.IntKey)
	for _, arg := range args {
		switch value, ok := values.Known(arg.Value()); {
		case !ok || !isIndex || !value.CanIterateElements() || index < 0:
			return Hop{}
		case int(index) >= value.LengthInt():
			index -= addrs.IntKey(value.LengthInt())
		default:
			return Hop{To: arg.At(index).At(s.Path[1:]...)}
		}
	}
	return Hop{}
}

// hopCombined finds where one side of a combination comes from. The result is a list, and so has positions, only if no argument is a set.
func hopCombined(s Site, args []Site) Hop {
	whole := s.Sub(s.Expr)
	if len(s.Path) < 2 || !whole.IsPublic() || !whole.Value().Type().IsListType() {
		return Hop{}
	}
	index, isIndex := s.Path[0].(addrs.IntKey)
	side, isSide := s.Path[1].(addrs.IntKey)
	if !isIndex || !isSide || !whole.At(index, side).Exists() {
		return Hop{}
	}
	for _, later := range args[side+1:] {
		index /= addrs.IntKey(values.Length(later.Value()))
	}
	return Hop{To: args[side].At(index % addrs.IntKey(values.Length(args[side].Value()))).At(s.Path[2:]...)}
}
