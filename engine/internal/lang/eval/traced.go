package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/syntax"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/facts"
)

// keepsItsTerms reports whether a node that has given the same values as in an earlier walk is also traced to the same terms by all that reads it.
// A trace ends at a known value and at a planned object. Elsewhere it goes on into the node's source and inputs, which are the same if isAsWritten,
// and into the files that its functions may read, of which there are none if isUnedited.
func (n *Node) keepsItsTerms(now, earlier results, isAsWritten, isUnedited bool) bool {
	isKnown := func() bool {
		return !slices.ContainsFunc(now.values, func(each result) bool { return each.value.Type() != cty.NilType && !values.IsWhollyKnown(each.value) })
	}
	switch n.symbol.kind {
	case resourceSymbol:
		return slices.EqualFunc(now.resources, earlier.resources, func(is, was *resourceResult) bool { return is.keepsItsTerms(was, isUnedited) })
	case callSymbol:
		// The term of an undecided call has its arguments and its module's code, and the node depends on neither.
		return !slices.ContainsFunc(now.calls, func(call *callResult) bool {
			return call.expansion.doubt.IsSet() || (!isUnedited && !call.expansion.isKnown())
		})
	case providerSymbol:
		return isUnedited || (isAsWritten && isKnown())
	case variableSymbol:
		// A wrapper's value is traced on into the wrapper's files.
		isUnedited = isUnedited && (n.module.Parent != nil || n.module.Inputs[n.symbol.name].Expr == nil)
	}
	return isUnedited || isKnown()
}

func (r *resourceResult) keepsItsTerms(earlier *resourceResult, isUnedited bool) bool {
	switch {
	case r.expansion.doubt.IsSet():
		return isUnedited
	case r.block.Addr.Resource.Mode == addrs.Managed:
	case !r.block.Type.Open && values.IsWhollyKnown(r.value):
		return true
	case !isUnedited:
		return false
	}
	return slices.EqualFunc(r.instances, earlier.instances, func(is, was *Instance) bool {
		return is.Outcome.Identity != nil && is.Outcome.Identity == was.Outcome.Identity
	})
}

func (e *expansion) isKnown() bool {
	for _, value := range e.values {
		if !values.IsWhollyKnown(value) {
			return false
		}
	}
	return true
}

// mayLookOutward reports whether a node calls a function that reads a file or the clock. A trace may read through it what evaluation did not, such as a
// template whose variables are unknown. The earlier entry has the same source.
func (r *cacheEntry) mayLookOutward(node *Node, earlier *cacheEntry) bool {
	if r.looksOutward = earlier.looksOutward; r.looksOutward == nil {
		r.looksOutward = new(slices.ContainsFunc(node.uses, func(use config.Use) bool {
			if _, isNative := use.Expr.(hclsyntax.Expression); isNative {
				return facts.Calls(use.Expr, facts.Function.LooksOutward)
			}
			return slices.ContainsFunc(syntax.Calls(use.Expr), func(call syntax.Call) bool { return facts.Of(call.Name).LooksOutward() })
		}))
	}
	return *r.looksOutward
}

// OutputVersion returns a number that two walks with one Cache have in common only if a root output is the same in both. It is 0 with no cache.
func (r *Result) OutputVersion(name string) int {
	return at(r.versions, r.Root.declared(symbol{outputSymbol, name}).index)
}

// HasReadClock reports whether anything that was evaluated in the graph depends on the time.
func (g *Graph) HasReadClock() bool { return g.meter.Usage().ClockReads > 0 }

// RenewBudget lets a graph that is kept be queried again, however much earlier queries have spent.
func (g *Graph) RenewBudget() { g.meter.Reset() }
