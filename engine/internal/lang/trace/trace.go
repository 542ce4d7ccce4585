// Package trace answers where a value comes from. It walks the syntax a second time, over the scopes that evaluation kept, and nothing that it finds feeds
// back into a planned value.
//
// A [Site] is a part of an expression's value in one scope. A [Hop] leads from a site to the one that supplies its value, through references, module
// boundaries, containers and the functions that only pick. Where no hop leads on, the value is computed from its [Tracer.Inputs]. Views follow these a
// step at a time, and [Terms] follows them all, to build a [Term] that can be compared with that of another revision.
package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/funcs"
)

// Tracer holds the scopes of one walk, with the values that have been looked up in them. Its zero value
// is ready for use. It is not safe for concurrent use.
type Tracer struct {
	// Reveal lets Narrow and Inputs go on into what is sensitive.
	Reveal bool
	// IsStatic is set if the modules are those of eval.Result.AnyInstance. A module is then traced by itself,
	// for any variables and any workspace, so all that it refers to but its locals is a leaf.
	IsStatic bool

	modules, callers map[*eval.Module]*Scope
	instances        map[*eval.Instance]*Scope
	arguments        map[*eval.Instance][]Argument
	chainEnds        map[Key]chainEnd
	contexts         map[*Context]*Scope
	rootNames        map[hcl.Expression][]string
	queries          eval.Queries
}

// cached returns a map's entry, and computes it the first time.
func cached[K comparable, V any](cache *map[K]V, key K, compute func() V) V {
	value, ok := (*cache)[key]
	if !ok {
		if value = compute(); *cache == nil {
			*cache = map[K]V{}
		}
		(*cache)[key] = value
	}
	return value
}

// InModule is the site of an expression that stands in a module's locals or outputs.
func (t *Tracer) InModule(module *eval.Module, expr hcl.Expression) Site {
	return Site{Scope: cached(&t.modules, module, func() *Scope {
		scope := &Scope{outer: module.Scope().Sharing(&t.queries)}
		if t.IsStatic {
			scope = scope.with("terraform", cty.DynamicVal, symbol{}).with("tofu", cty.DynamicVal, symbol{})
		}
		return scope
	}), Expr: expr}
}

// InCall is the site of an argument with which a module instance is called.
func (t *Tracer) InCall(module *eval.Module, expr hcl.Expression) Site {
	return Site{Expr: expr, Scope: cached(&t.callers, module, func() *Scope {
		return t.repeatedScope(module.Caller, module.Config.Call.ForEach, module.Addr[len(module.Addr)-1].Key)
	})}
}

// InInstance is the site of an expression that stands in a resource's block.
func (t *Tracer) InInstance(instance *eval.Instance, expr hcl.Expression) Site {
	return Site{Expr: expr, Scope: cached(&t.instances, instance, func() *Scope {
		return t.repeatedScope(instance.Scope, instance.Block.Config.ForEach, instance.Addr.Key)
	})}
}

var repetitionNames = []string{"count", "each", "self"}

func (t *Tracer) repeatedScope(outer eval.Scope, forEach hcl.Expression, key addrs.Key) *Scope {
	repeated := &Scope{outer: outer.Sharing(&t.queries)}
	if !t.IsStatic {
		repeated.parent, repeated.binds = t.InModule(outer.Module, nil).Scope, repetitionNames
	}
	if forEach != nil && key != nil {
		repeated.symbols = map[string]symbol{"each": {origin: t.InModule(outer.Module, forEach).At(key), isIterator: true}}
	}
	return repeated
}

// Outermost moves a call, a loop or a splat out of each repetition whose symbols it does not read, so that all the turns have one site for it.
func (t *Tracer) Outermost(s Site) Site {
	switch s.Expr.(type) {
	case *hclsyntax.FunctionCallExpr, *hclsyntax.ForExpr, *hclsyntax.SplatExpr:
	default:
		return s
	}
	for s.Scope.parent != nil {
		read := cached(&t.rootNames, s.Expr, func() (names []string) {
			for _, reference := range funcs.References(s.Expr) {
				names = append(names, reference.RootName())
			}
			return names
		})
		if slices.ContainsFunc(s.Scope.binds, func(name string) bool { return slices.Contains(read, name) }) {
			break
		}
		s.Scope = s.Scope.parent
	}
	return s
}
