package eval

import (
	"bytes"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/lang/meter"
)

// Cache lets a walk skip the nodes whose source, inputs and files are unchanged since an earlier walk. Walks that share a cache must select all nodes, run
// one node at a time, and have the same workspace and files.Place. The zero value is ready to use.
type Cache struct {
	// IsTraced is set if the walks are those of a comparison, which tells two unknowns apart by where they come from.
	IsTraced bool

	entries     map[entryKey]*cacheEntry
	lastVersion int
	// surroundings are the facts about the whole graph on which any expression may depend. The cache is emptied when they change.
	surroundings []string
}

// Clone returns a cache that starts with the same entries.
func (m *Cache) Clone() Cache {
	clone := *m
	clone.entries = maps.Clone(m.entries)
	return clone
}

// Forget empties the cache. The versions that it gives afterwards are still new.
func (m *Cache) Forget() { m.entries = nil }

type entryKey struct {
	name string
	kind symbolKind
}

func (n *Node) entryKey() entryKey {
	if n.symbol.kind == providerSymbol {
		// The node's name is not unique, since two providers can have the same local name.
		return entryKey{n.symbol.name, providerSymbol}
	}
	return entryKey{n.name, n.symbol.kind}
}

// cacheEntry records the last time that a node ran without error.
type cacheEntry struct {
	// version changes whenever the node's results do.
	version int
	results results
	// call and provider are the versions of the node's module call and of a resource's provider block.
	call, provider      int
	isConstant, isLoose bool
	// declaredType is a variable's type constraint, which a block with no instances sees in place of the value.
	declaredType cty.Type

	// The results are valid while source, inputs and files are unchanged.
	source [][]byte
	inputs []int
	files  files.Answers

	used meter.Usage
	// isRepeatable is false if the node produced diagnostics, or read something that is not recorded here.
	isRepeatable bool
	// looksOutward is the node's method of that name. It is set only in a cache that is traced, once a second walk has found the same source.
	looksOutward *bool
}

// cachedNode is the cached result of a node. The zero value is a cache miss.
type cachedNode struct {
	results results
	// holds is set if the results are still valid: evaluating the node again would produce the same.
	holds        bool
	sameProvider bool
	// isUnedited is as in Instance.
	isUnedited bool
}

// cachedInstance is the cached result of a node in one module instance.
type cachedInstance struct {
	resource                        *resourceResult
	call                            *callResult
	holds, sameProvider, isUnedited bool
}

func (r cachedNode) in(position int) cachedInstance {
	return cachedInstance{at(r.results.resources, position), at(r.results.calls, position), r.holds, r.sameProvider, r.isUnedited}
}

// cacheUse is one walk's use of a Cache.
type cacheUse struct {
	*Cache
	// current has the entries of the nodes that have run in this walk, by node index.
	current []*cacheEntry
}

func (m *Cache) use(g *Graph) *cacheUse {
	surroundings := slices.Sorted(slices.Values(slices.Concat(g.offlineFunctions, g.functionOrigins)))
	if m.entries == nil || !slices.Equal(m.surroundings, surroundings) {
		m.entries, m.surroundings = make(map[entryKey]*cacheEntry, len(g.nodes)), surroundings
	}
	return &cacheUse{m, make([]*cacheEntry, len(g.nodes))}
}

// forgetOthers evicts the entries of nodes that are no longer in the graph. It does nothing while a module has a syntax error, since its nodes will come
// back.
func (r *cacheUse) forgetOthers(g *Graph) {
	if len(r.entries) <= len(g.nodes) {
		return
	}
	for module := range g.Config.All() {
		if module.Broken {
			return
		}
	}
	present := make(map[entryKey]bool, len(g.nodes))
	for _, node := range g.nodes {
		present[node.entryKey()] = true
	}
	maps.DeleteFunc(r.entries, func(key entryKey, _ *cacheEntry) bool { return !present[key] })
}

func (r *cacheUse) versionOf(node *Node) int {
	if node == nil || r.current[node.index] == nil {
		return 0
	}
	return r.current[node.index].version
}

func (r *cacheUse) begin(g *Graph, node *Node) *cacheEntry {
	now := &cacheEntry{isConstant: node.isConstant, isLoose: node.isLoose, source: node.source, inputs: make([]int, len(node.deps))}
	for i, dep := range node.deps {
		if now.inputs[i] = r.versionOf(dep); dep.symbol.kind == providerSymbol && node.resource != nil {
			now.provider = now.inputs[i]
		}
	}
	if node.symbol.kind == variableSymbol {
		now.declaredType = node.module.Variables[node.symbol.name].Type
	}
	if node.module.Parent != nil {
		now.call = r.versionOf(g.callNode(node.module))
	}
	return now
}

func (r *cacheEntry) hasSourceOf(other *cacheEntry) bool {
	return slices.EqualFunc(r.source, other.source, bytes.Equal)
}

// runCached runs a node like evaluateIn, but reuses what is still valid in its cache entry, and then updates the entry.
func (w *walk) runCached(node *Node, modules []*Module) (diags hcl.Diagnostics) {
	r, folder, meter := w.cacheUse, w.Graph.Config.Folder, w.Graph.meter
	now, earlier := r.begin(w.Graph, node), r.entries[node.entryKey()]
	if earlier == nil || earlier.call != now.call {
		// The module's instances have changed, so nothing can be reused.
		earlier = &cacheEntry{}
	}
	isAsWritten := earlier.version != 0 && now.hasSourceOf(earlier) && slices.Equal(now.inputs, earlier.inputs) && node.hasTypeAsIn(earlier.results)
	holds := isAsWritten && earlier.isRepeatable && node.isRepeatable() && meter.Affords(earlier.used) && folder.Confirms(earlier.files)
	isUnedited := isAsWritten && r.IsTraced && !now.mayLookOutward(node, earlier)

	before := meter.Usage()
	now.files = folder.Watch(func() {
		diags = w.evaluateIn(node, modules, cachedNode{earlier.results, holds, now.provider == earlier.provider, isUnedited})
	})
	if diags.HasErrors() || w.ctx.Err() != nil {
		return diags
	}
	if holds {
		now.files = earlier.files
		meter.Repeat(before, earlier.used)
	}
	now.results, now.used = w.results[node.index], meter.Usage().Since(before)
	now.isRepeatable = len(diags) == 0 && now.used.ClockReads == 0
	if now.version = earlier.version; now.version == 0 || !node.gaveTheSame(now, earlier, holds) ||
		(r.IsTraced && !node.keepsItsTerms(now.results, earlier.results, isAsWritten, isUnedited)) {
		r.lastVersion++
		now.version = r.lastVersion
	}
	r.current[node.index], r.entries[node.entryKey()] = now, now
	w.versions[node.index] = now.version
	return diags
}

// isRepeatable reports whether a node's results may be reused. They may not if the node has side effects, or reads something that the cache does not
// record.
func (n *Node) isRepeatable() bool {
	switch n.symbol.kind {
	case localSymbol, wholeModuleSymbol, callSymbol:
		return true
	case variableSymbol:
		return n.module.Parent != nil
	case outputSymbol:
		return checkKind(n) == ""
	case resourceSymbol:
		return n.resource.Addr.Resource.Mode == addrs.Managed
	default:
		return false
	}
}
