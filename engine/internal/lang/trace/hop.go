package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
)

// Hop leads from a site to the one that supplies its value.
type Hop struct {
	To Site
	// Name and Place are set if the hop passes a local, a module's variable or its output.
	Name  string
	Place hcl.Range
	// Selectors chose that site over others: a condition, or a key.
	Selectors []Site
	// Otherwise is the branch that was not taken, and Among is the collection from which a key picks.
	Otherwise, Among Site
	// Conceals is set if the hop passes something that declares the value sensitive.
	Conceals bool

	// isTentative is set if another site may turn out to supply the value, once the unknowns are known.
	isTentative bool
	// declared is what the variable or output that the hop passes puts in the place of a null.
	declared defaults
}

// Hop follows a site one step towards the source of its value. It reports false if the value is computed at the site.
func (t *Tracer) Hop(s Site) (Hop, bool) {
	next := t.tryHop(s)
	return next, next.To.Exists()
}

// tryHop is like Hop, but may lead to a site that does not exist, such as a position in a set.
func (t *Tracer) tryHop(s Site) Hop {
	s = t.Outermost(s)
	into := func(expr hcl.Expression, keys ...addrs.Key) Site { return s.Sub(expr).At(keys...).At(s.Path...) }
	switch expr := s.Expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return Hop{To: into(expr.Expression)}
	case *hclsyntax.TemplateWrapExpr:
		return Hop{To: into(expr.Wrapped)}
	case *hclsyntax.ScopeTraversalExpr:
		return t.hopReference(s, expr.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		if keys, ok := addrs.KeysOf(expr.Traversal); ok {
			return Hop{To: into(expr.Source, keys...)}
		}
	case *hclsyntax.IndexExpr:
		if key, ok := keyAt(s.Sub(expr.Key)); ok {
			return Hop{To: into(expr.Collection, key), Among: s.Sub(expr.Collection), Selectors: s.subs(expr.Key)}
		}
	case *hclsyntax.ConditionalExpr:
		if taken, other, ok := Branches(s, expr); ok {
			return Hop{To: into(taken), Otherwise: into(other), Selectors: s.subs(expr.Condition)}
		}
	case *hclsyntax.SplatExpr:
		return hopSplat(s, expr)
	case *hclsyntax.ForExpr:
		return hopFor(s, expr)
	case *Derived:
		return t.hopDerived(s, expr)
	case *hclsyntax.FunctionCallExpr:
		if result := s.wrapperCall(); result != nil && result.Note == "" {
			return Hop{To: t.Derived(result).At(s.Path...)}
		}
		return t.hopCall(s)
	case *hclsyntax.ObjectConsExpr, *hclsyntax.TupleConsExpr:
		return hopItem(s)
	case hclsyntax.Expression:
	default:
		return hopJSON(s)
	}
	return Hop{}
}

// Branches returns the branch that a conditional takes, and the other one. It reports false if the condition is unknown or sensitive.
func Branches(s Site, expr *hclsyntax.ConditionalExpr) (taken, other hclsyntax.Expression, ok bool) {
	condition := s.Sub(expr.Condition)
	if condition.Text() == "true" {
		return expr.TrueResult, expr.FalseResult, condition.IsPublic()
	}
	return expr.FalseResult, expr.TrueResult, condition.IsPublic()
}

func keyAt(s Site) (addrs.Key, bool) {
	if !s.IsPublic() {
		return nil, false
	}
	return addrs.KeyOf(s.Value())
}

// Narrow hops as far as it can. It stops at what declares a value sensitive, and then returns its name.
func (t *Tracer) Narrow(s Site) (end Site, concealedBy string) {
	// Many values may lead down one long chain. A short one is quicker to follow than to look up.
	const shortChain = 16
	var passed []Key
	found, isFound := chainEnd{}, false
	for hops := 0; !isFound; hops++ {
		if hops >= shortChain {
			key := s.Key()
			if found, isFound = t.chainEnds[key]; isFound {
				break
			}
			passed = append(passed, key)
		}
		switch next, ok := t.Hop(s); {
		case !ok:
			found, isFound = chainEnd{end: s}, true
		case next.Conceals && !t.Reveal:
			found, isFound = chainEnd{s, next.Name}, true
		default:
			s = next.To
		}
	}
	for _, key := range passed {
		cached(&t.chainEnds, key, func() chainEnd { return found })
	}
	return found.end, found.concealedBy
}

type chainEnd struct {
	end         Site
	concealedBy string
}

// hopItem enters an object or a tuple that is written out, in either syntax.
func hopItem(s Site) Hop {
	if len(s.Path) == 0 {
		return Hop{}
	}
	keys, items := itemsWritten(s)
	if index, ok := s.Path[0].(addrs.IntKey); ok && keys == nil && index >= 0 && int(index) < len(items) {
		return Hop{To: items[index].At(s.Path[1:]...)}
	}
	wanted := TextOf(s.Path[0].Value())
	// A few items are quicker to search than to index.
	const fewItems = 16
	if len(keys) > fewItems {
		return Hop{To: cached(&s.Scope.iterations, s.Expr, func() *iterations { return indexItems(keys, items) }).byKey[addrs.StringKey(wanted)].At(s.Path[1:]...)}
	}
	for i, key := range slices.Backward(keys) {
		if name, ok := nameOfKey(key); !ok {
			break
		} else if name == wanted {
			return Hop{To: items[i].At(s.Path[1:]...)}
		}
	}
	return Hop{}
}

// nameOfKey reports false for a key that is unknown or sensitive, and so may override any item before it.
func nameOfKey(key Site) (string, bool) {
	name := hcl.ExprAsKeyword(key.Expr)
	if native, ok := key.Expr.(*hclsyntax.ObjectConsKeyExpr); name == "" || (ok && native.ForceNonLiteral) {
		return key.Text(), key.IsPublic()
	}
	return name, true
}

func indexItems(keys, items []Site) *iterations {
	indexed := &iterations{byKey: make(map[addrs.Key]Site, len(keys))}
	for i, key := range keys {
		if name, ok := nameOfKey(key); ok {
			indexed.byKey[addrs.StringKey(name)] = items[i]
		} else {
			clear(indexed.byKey)
		}
	}
	return indexed
}

// itemsWritten returns the items of a tuple, or the keys and the items of an object. It keeps them, since
// the JSON syntax makes new expressions each time that it is asked.
func itemsWritten(s Site) (keys, items []Site) {
	written := cached(&s.Scope.items, s.Expr, func() (written [2][]Site) {
		listed, _ := hcl.ExprList(s.Expr)
		for _, item := range listed {
			written[1] = append(written[1], s.Sub(item))
		}
		pairs, _ := hcl.ExprMap(s.Expr)
		for _, pair := range pairs {
			written[0], written[1] = append(written[0], s.Sub(pair.Key)), append(written[1], s.Sub(pair.Value))
		}
		return written
	})
	return written[0], written[1]
}

// hopJSON reads a JSON string as the template that it is.
func hopJSON(s Site) Hop {
	written, _ := s.Expr.Value(nil)
	if written.Type() != cty.String || !written.IsKnown() {
		return hopItem(s)
	}
	return Hop{To: s.open("JSON string", func() Site {
		at, inner := s.Expr.Range(), s.Scope.nested()
		at.Start.Byte++
		inner.source, inner.sourceStart = written.AsString(), at.Start.Byte
		template, diags := hclsyntax.ParseTemplate([]byte(inner.source), at.Filename, at.Start)
		if diags.HasErrors() {
			return Site{}
		}
		return Site{Scope: inner, Expr: template}
	}).At(s.Path...)}
}

func hopSplat(s Site, splat *hclsyntax.SplatExpr) Hop {
	var keys []addrs.Key
	each := splat.Each
	for relative, ok := each.(*hclsyntax.RelativeTraversalExpr); ok; relative, ok = each.(*hclsyntax.RelativeTraversalExpr) {
		steps, _ := addrs.KeysOf(relative.Traversal)
		if steps == nil {
			return Hop{}
		}
		keys, each = append(steps, keys...), relative.Source
	}
	if len(s.Path) == 0 || each != splat.Item {
		return Hop{}
	}
	source := s.Sub(splat.Source)
	ty := source.Value().Type()
	if ty.IsListType() || ty.IsTupleType() || ty.IsSetType() {
		source = source.At(s.Path[0])
	}
	return Hop{To: source.At(keys...).At(s.Path[1:]...), isTentative: ty == cty.DynamicPseudoType}
}
