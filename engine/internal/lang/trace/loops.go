package trace

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
)

// iterations are the results of a for expression, in order and by key, or the items of an object or a call, by key alone.
type iterations struct {
	results []Site
	byKey   map[addrs.Key]Site
	// groups takes the place of byKey in a loop that groups its results.
	groups map[addrs.Key][]Site
}

// iterate returns the results of a for expression, or nil if it is not known which results there are, or if that is sensitive.
func iterate(s Site, loop *hclsyntax.ForExpr) *iterations {
	return cached(&s.Scope.iterations, hcl.Expression(loop), func() *iterations {
		candidates, ok := candidatesOf(s, loop)
		if !ok {
			return nil
		}
		found := &iterations{byKey: make(map[addrs.Key]Site, len(candidates))}
		if loop.Group {
			found.groups = map[addrs.Key][]Site{}
		}
		for _, result := range candidates {
			if !found.add(loop, result) {
				return nil
			}
		}
		return found
	})
}

// candidatesOf returns a loop's result for each element, whether or not its condition keeps it. It reports
// false if the collection is unknown or sensitive, or its order is not known yet.
func candidatesOf(s Site, loop *hclsyntax.ForExpr) ([]Site, bool) {
	collection := s.Sub(loop.CollExpr)
	value := collection.Value()
	if !collection.IsPublic() || !value.CanIterateElements() || (value.Type().IsSetType() && !values.IsWhollyKnown(value)) {
		return nil, false
	}
	return cached(&s.Scope.candidates, hcl.Expression(loop), func() (results []Site) {
		for key, item := range value.Elements() {
			origin := collection.At(addrs.ElementKey(value, key, len(results)))
			results = append(results, Site{Scope: s.Scope.with(loop.KeyVar, key, symbol{}).with(loop.ValVar, item, symbol{origin: origin}), Expr: loop.ValExpr})
		}
		return results
	}), true
}

// add adds one result of a loop. It reports false if it is not known whether the result is kept, or under which key.
func (i *iterations) add(loop *hclsyntax.ForExpr, result Site) bool {
	if condition := result.Sub(loop.CondExpr); loop.CondExpr != nil && (!condition.IsPublic() || condition.Text() != "true") {
		return condition.IsPublic()
	}
	key := addrs.Key(addrs.IntKey(len(i.results)))
	if name := result.Sub(loop.KeyExpr); loop.KeyExpr != nil {
		if key = addrs.StringKey(name.Text()); !name.Value().IsKnown() {
			return false
		}
	}
	if i.results = append(i.results, result); loop.Group {
		i.groups[key] = append(i.groups[key], result)
	} else {
		i.byKey[key] = result
	}
	return true
}

// AnyIteration is the result of a loop for an element of which nothing is known.
func AnyIteration(s Site, loop *hclsyntax.ForExpr) Site {
	return s.Sub(loop).withUnknowns(loop.KeyVar, loop.ValVar).Sub(loop.ValExpr)
}

func hopFor(s Site, loop *hclsyntax.ForExpr) Hop {
	if len(s.Path) == 0 {
		return Hop{}
	}
	found := iterate(s, loop)
	if found == nil {
		return Hop{}
	}
	if group := found.groups[s.Path[0]]; len(s.Path) > 1 {
		if index, ok := s.Path[1].(addrs.IntKey); ok && index >= 0 && int(index) < len(group) {
			return Hop{To: group[index].At(s.Path[2:]...)}
		}
	}
	return Hop{To: found.byKey[s.Path[0]].At(s.Path[1:]...)}
}
