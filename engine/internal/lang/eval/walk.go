package eval

import (
	"context"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/provider"
)

// Options say how to walk a graph.
type Options struct {
	Resolver Resolver
	// Selection is what to evaluate. The zero value is everything.
	Selection Selection
	// Slots bounds how many instances are resolved at once. With nil the walk starts no goroutine.
	Slots Slots
	// Applying is the value of terraform.applying.
	Applying bool
	// ConditionsOnlyWarn turns failed preconditions and postconditions into warnings.
	ConditionsOnlyWarn bool
	// LacksState is set if objects that look new may well exist. What must be known while planning, and depends on
	// such an object, is then undecided.
	LacksState bool
	// Cache, if set, is read and brought up to date. The walk then uses no slots.
	Cache *Cache
}

type walk struct {
	Options
	*Result
	ctx context.Context
	// cacheUse is nil if Options.Cache is.
	cacheUse *cacheUse
	// failed counts the nodes with errors.
	failed int
}

// Walk runs each selected node once all that it depends on has run without error, so that no error
// is reported that only follows from another. When ctx ends, nothing new starts.
func (g *Graph) Walk(ctx context.Context, options Options) (*Result, hcl.Diagnostics) {
	w := &walk{options, &Result{
		Graph:           g,
		applying:        options.Applying,
		lacksState:      options.LacksState,
		done:            make([]bool, len(g.nodes)),
		results:         make([]results, len(g.nodes)),
		modules:         map[*config.Tree][]*Module{},
		providers:       map[addrs.ProviderInstance]provider.Configured{},
		imports:         map[string]*Import{},
		doubtfulImports: map[addrs.ConfigResource]*Import{},
		checks:          map[*Node]map[checked]CheckInstance{},
	}, ctx, nil, 0}
	if options.Cache != nil {
		w.Slots, w.cacheUse, w.versions = nil, options.Cache.use(g), make([]int, len(g.nodes))
		defer w.cacheUse.forgetOthers(g)
	}
	// Later work on this meter, such as rendering templates again to explain the plan, starts with a new budget.
	defer g.meter.Reset()
	w.Root = &Module{}
	w.addModules(g.Config, []*Module{w.Root})
	nodes, diags := g.order()
	if diags.HasErrors() && options.Applying {
		return w.Result, diags
	}
	markConstants(nodes)
	markUniform(nodes)
	markLoose(nodes)
	nodes = g.selected(nodes, options.Selection)
	diags = append(diags, w.runAll(nodes)...)
	if ctx.Err() != nil {
		diags = append(diags, Interrupted()...)
	}
	g.offerFunctionFixes(diags)
	return w.Result, diag.Tidy(append(diags, w.checkImportTargets()...))
}

// Interrupted is the error of a run whose context ended.
func Interrupted() hcl.Diagnostics {
	return diag.Error(diag.Nowhere, "Interrupted", "The run was stopped before it was done.")
}

// runAll runs each node after its dependencies. The nodes must be in dependency order.
func (w *walk) runAll(nodes []*Node) hcl.Diagnostics {
	isSelected := make([]bool, len(w.Graph.nodes))
	finished := make([]sync.WaitGroup, len(w.Graph.nodes))
	for _, node := range nodes {
		isSelected[node.index] = true
		finished[node.index].Add(1)
	}
	return together(w.Slots, nodes, func(_ int, node *Node) hcl.Diagnostics {
		defer finished[node.index].Done()
		for _, dep := range node.deps {
			// Only a step can depend on a node that is not selected.
			if finished[dep.index].Wait(); isSelected[dep.index] && !w.isDone(dep) {
				return nil
			}
		}
		return w.attempt(node)
	})
}

func (w *walk) attempt(node *Node) hcl.Diagnostics {
	if node.broken || w.ctx.Err() != nil {
		return nil
	}
	if diags := w.Graph.meter.Failure(); diags != nil {
		return diags
	}
	diags := w.run(node)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.done[node.index] = !diags.HasErrors() && w.ctx.Err() == nil
	if diags.HasErrors() && !w.Applying {
		w.failed++
		w.Graph.meter.Exceed(w.Graph.meter.Bounds().Check(limits.Errors, w.failed), node.at)
	}
	return diags
}

func (r *Result) isDone(node *Node) bool {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	return node.index < len(r.done) && r.done[node.index]
}

func (w *walk) run(node *Node) (diags hcl.Diagnostics) {
	defer diag.Recover(&diags, node.at)
	if node.step != nil {
		return node.step(w.ctx, w.Result)
	}
	w.mutex.RLock()
	modules := w.modules[node.module]
	w.mutex.RUnlock()
	w.Graph.meter.Begin(w.Applying, node.uniformReferences(len(modules)))
	if w.cacheUse != nil {
		return w.runCached(node, modules)
	}
	return w.evaluateIn(node, modules, cachedNode{})
}

// evaluateIn runs a node in each instance of its module. If the cached results are still valid, it skips validation, which would find nothing new.
func (w *walk) evaluateIn(node *Node, modules []*Module, earlier cachedNode) hcl.Diagnostics {
	if diags := w.Graph.Spend(len(modules)*node.leastSteps(), node.at); diags != nil {
		return diags
	}
	if earlier.holds && node.onlyMakesValue {
		w.setResults(node, earlier.results)
		return nil
	}
	w.setResults(node, newResults(node, len(modules)))
	node.accepted = nil
	slots := w.Slots
	if node.resource == nil {
		// Only a provider's work is worth a goroutine.
		slots = nil
	}
	diags := together(slots, modules, func(position int, module *Module) (diags hcl.Diagnostics) {
		defer diag.Recover(&diags, node.at)
		if diags := w.Graph.meter.Failure(); diags != nil {
			return diags
		}
		return node.evaluate(w, module, earlier.in(position))
	})
	if !earlier.holds && !w.Applying && !diags.HasErrors() && hasNoInstances(node, modules) {
		diags = append(diags, w.evaluateBlind(node, modules)...)
	}
	return diags
}

// leastSteps returns the fixed cost of a node in one instance of its module, before any expression is counted.
func (n *Node) leastSteps() int {
	if n.onlyMakesValue {
		return 4
	}
	return 24
}

func (w *walk) setResults(node *Node, to results) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.results[node.index] = to
}
