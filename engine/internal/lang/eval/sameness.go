package eval

import (
	"maps"
	"slices"

	"github.com/planlens/planlens/engine/internal/base/schema"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/provider"
)

// hasTypeAsIn reports whether a resource block has the type that it had in an earlier walk.
func (n *Node) hasTypeAsIn(earlier results) bool {
	if n.resource == nil {
		return true
	}
	if len(earlier.resources) == 0 {
		return false
	}
	was, is := earlier.resources[0].block.Type, n.resource.Type
	// A schema that is inferred, or fitted to the block, is rebuilt from the source on each run, so its pointer is not compared.
	return was.Grade == is.Grade && (was.Schema == is.Schema || is.Grade == provider.Inferred || (is.FittedFrom != nil && is.FittedFrom == was.FittedFrom))
}

// gaveTheSame reports whether two runs of a node look the same to every node that depends on it.
func (n *Node) gaveTheSame(now, earlier *cacheEntry, holds bool) bool {
	if now.isConstant != earlier.isConstant || now.isLoose != earlier.isLoose || (n.symbol.kind == providerSymbol && !now.hasSourceOf(earlier)) {
		return false
	}
	if n.symbol.kind == variableSymbol && !now.declaredType.Equals(earlier.declaredType) {
		return false
	}
	is, was := now.results, earlier.results
	return slices.EqualFunc(is.resources, was.resources, (*resourceResult).isSameAs) && slices.EqualFunc(is.calls, was.calls, (*callResult).isSameAs) &&
		(holds || slices.EqualFunc(is.values, was.values, result.isSameAs))
}

func (r result) isSameAs(other result) bool {
	return r.doubt == other.doubt && values.Identical(r.value, other.value)
}

func (e *expansion) isSameAs(other expansion) bool {
	return e.doubt == other.doubt && e.valueDoubt == other.valueDoubt && slices.Equal(e.keys, other.keys) &&
		maps.EqualFunc(e.values, other.values, values.Identical)
}

func (c *callResult) isSameAs(other *callResult) bool {
	is, was := c.child, other.child
	return is.Dir == was.Dir && is.Unavailable == was.Unavailable && isSameKind(is.Call.Repetition, was.Call.Repetition) && c.expansion.isSameAs(other.expansion)
}

func isSameKind(a, b config.Repetition) bool {
	return (a.Count == nil) == (b.Count == nil) && (a.ForEach == nil) == (b.ForEach == nil) && (a.Enabled == nil) == (b.Enabled == nil)
}

func (r *resourceResult) isSameAs(other *resourceResult) bool {
	is, was := r.block.Type, other.block.Type
	// The value of an open type's object depends on which of its names are nested blocks.
	hasSameBlocks := !is.Open || maps.EqualFunc(is.Schema.Blocks, was.Schema.Blocks, func(_, _ *schema.Nested) bool { return true })
	return is.Open == was.Open && hasSameBlocks && isSameKind(r.block.Config.Repetition, other.block.Config.Repetition) &&
		(r.isRepeated || (r.result.isSameAs(other.result) && maps.Equal(r.partial, other.partial) && maps.Equal(r.argumentDoubts, other.argumentDoubts)))
}
