package explain

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/shortcut"
)

// element is one item of a collection that is iterated over.
type element struct {
	key, value cty.Value
	// origin leads nowhere for the element of a set.
	origin site
}

// elementsOf reports false if the collection is unknown or sensitive, or its order is not known yet.
func elementsOf(collection site) ([]element, bool) {
	value, ok := collection.public()
	isSet := value.Type().IsSetType()
	if !ok || !value.CanIterateElements() || (isSet && !shortcut.IsWhollyKnown(value)) {
		return nil, false
	}
	elements := make([]element, 0, value.LengthInt())
	for key, item := range value.Elements() {
		position := addrs.Key(addrs.IntKey(len(elements)))
		if !isSet {
			position, _ = addrs.KeyOf(key)
		}
		elements = append(elements, element{key, item, collection.at(position)})
	}
	return elements, true
}

// iterations are the results of a for expression, in order and by key.
type iterations struct {
	results []site
	byKey   map[addrs.Key]site
}

// iterate is nil if it is not known which results there are.
func iterate(s site, loop *hclsyntax.ForExpr) *iterations {
	found, ok := s.scope.iterations[loop]
	if !ok {
		found = runLoop(s, loop)
		remember(&s.scope.iterations, loop, found)
	}
	return found
}

func runLoop(s site, loop *hclsyntax.ForExpr) *iterations {
	elements, ok := elementsOf(s.sub(loop.CollExpr))
	if !ok || loop.Group {
		return nil
	}
	found := &iterations{byKey: make(map[addrs.Key]site, len(elements))}
	for _, item := range elements {
		result := enterLoop(s, loop, item)
		if loop.CondExpr != nil {
			if _, ok := result.sub(loop.CondExpr).public(); !ok {
				return nil
			}
			if result.sub(loop.CondExpr).text() != "true" {
				continue
			}
		}
		key := addrs.Key(addrs.IntKey(len(found.results)))
		if loop.KeyExpr != nil {
			key = addrs.StringKey(result.sub(loop.KeyExpr).text())
		}
		found.results, found.byKey[key] = append(found.results, result), result
	}
	return found
}

// enterLoop gives the site of one iteration's result.
func enterLoop(s site, loop *hclsyntax.ForExpr, item element) site {
	values := map[string]cty.Value{loop.ValVar: item.value}
	if loop.KeyVar != "" {
		values[loop.KeyVar] = item.key
	}
	return site{scope: s.scope.with(values, map[string]site{loop.ValVar: item.origin}), expr: loop.ValExpr}
}

func hopFor(s site, loop *hclsyntax.ForExpr) hop {
	if len(s.path) == 0 {
		return hop{}
	}
	if found := iterate(s, loop); found != nil {
		return hop{to: found.byKey[s.path[0]].at(s.path[1:]...)}
	}
	return hop{}
}
