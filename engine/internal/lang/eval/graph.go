package eval

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/meter"
	"github.com/planlens/planlens/engine/internal/provider"
)

// Graph is the dependency graph of a configuration. It has one node for each declaration in the module tree, however many instances that has.
type Graph struct {
	Config *config.Tree

	meter     *meter.Meter
	functions map[string]function.Function
	// offlineFunctions names the functions that return unknown because they cannot be run offline.
	offlineFunctions []string
	// functionOrigins records which provider supplies each provider-defined function.
	functionOrigins []string
	providers       map[addrs.Provider]provider.Provider

	nodes         []*Node
	declared      map[*config.Tree]map[symbol]*Node
	resources     map[addrs.ConfigResource]*Resource
	providerNodes map[addrs.ProviderConfig]*Node
}

// Node is a declaration or an added step. It runs after all its dependencies have run without error.
type Node struct {
	// index is the node's position in the graph.
	index  int
	name   string
	at     hcl.Range
	symbol symbol
	module *config.Tree

	// source is the text that the node evaluates.
	source [][]byte

	deps []*Node
	refs []reference
	uses []config.Use
	// readings groups refs by declaration, as readingsOf does. It is filled on first use.
	readings     [][]reference
	readingsOnce sync.Once
	// broken is set if an error about the node was reported before the walk.
	broken bool
	// deferred has the errors that are reported only if the code that contains them is evaluated.
	deferred deferredErrors
	// isConstant is set by a walk for a local value that refers only to other constant local values.
	isConstant bool
	// isUniform is set by a walk if nothing that the node reads differs between the instances of its module.
	isUniform bool
	// isLoose is set by a walk if the node's value may be made from an object of an open type, whose sets, lists and maps read as tuples and objects.
	isLoose bool

	// accepted is the last collection that a variable was given. A node evaluates the instances of its module one at a time.
	accepted *acceptance

	// A node has one of these: evaluate runs for each instance of its module, and step runs once.
	evaluate func(*walk, *Module, cachedInstance) hcl.Diagnostics
	step     func(context.Context, *Result) hcl.Diagnostics
	resource *Resource
	// onlyMakesValue is set if evaluating the node does no more than set its value.
	onlyMakesValue bool
}

// symbol names a declaration within its module.
type symbol struct {
	kind symbolKind
	name string
}

func resourceSymbolOf(addr addrs.Resource) symbol { return symbol{resourceSymbol, addr.String()} }

type symbolKind string

const (
	variableSymbol   = symbolKind(addrs.ToVariable)
	localSymbol      = symbolKind(addrs.ToLocal)
	resourceSymbol   = symbolKind(addrs.ToResource)
	callSymbol       = symbolKind(addrs.ToModule)
	outputSymbol     = symbolKind("output")
	validationSymbol = symbolKind("validation")
	checkSymbol      = symbolKind("check")
	providerSymbol   = symbolKind("provider")
	importSymbol     = symbolKind("import")
	// wholeModuleSymbol is the node that depends on everything that a called module declares.
	wholeModuleSymbol = symbolKind("whole module")
)

func (n *Node) String() string { return n.name }

// After makes the node wait for others.
func (n *Node) After(others ...*Node) { n.deps = append(n.deps, others...) }

// AddStep adds a node that runs once. It sees the result of the walk so far.
func (g *Graph) AddStep(name string, step func(context.Context, *Result) hcl.Diagnostics) *Node {
	node := &Node{index: len(g.nodes), name: name, step: step}
	g.nodes = append(g.nodes, node)
	return node
}

// Spend charges the meter for work outside expressions, and returns an error once the budget is exceeded.
func (g *Graph) Spend(steps int, at hcl.Range) hcl.Diagnostics { return g.meter.Spend(steps, at) }

// Resource finds a resource, data or ephemeral block, or nil.
func (g *Graph) Resource(addr addrs.ConfigResource) *Resource { return g.resources[addr] }

// Resources lists all resource, data and ephemeral blocks.
func (g *Graph) Resources() []*Resource { return resourcesAmong(g.nodes) }

func resourcesAmong(nodes []*Node) []*Resource {
	var resources []*Resource
	for _, node := range nodes {
		if node.resource != nil {
			resources = append(resources, node.resource)
		}
	}
	return resources
}

// reach returns the given nodes and all the nodes reachable from them along the edges.
func reach(from []*Node, edges func(*Node) []*Node) []*Node {
	found := make([]*Node, 0, len(from))
	seen := make(map[*Node]bool, len(from))
	visit := func(nodes []*Node) {
		for _, node := range nodes {
			if !seen[node] {
				seen[node] = true
				found = append(found, node)
			}
		}
	}
	visit(from)
	for next := 0; next != len(found); next++ {
		visit(edges(found[next]))
	}
	return found
}

func dependenciesOf(node *Node) []*Node { return node.deps }

func (g *Graph) dependents() func(*Node) []*Node {
	dependents := make([][]*Node, len(g.nodes))
	for _, node := range g.nodes {
		for _, dep := range node.deps {
			dependents[dep.index] = append(dependents[dep.index], node)
		}
	}
	return func(node *Node) []*Node { return dependents[node.index] }
}

// order lists the nodes, each after its dependencies. It leaves out those in or behind a cycle.
func (g *Graph) order() ([]*Node, hcl.Diagnostics) {
	waiting := make([]int, len(g.nodes))
	ordered := make([]*Node, 0, len(g.nodes))
	for _, node := range g.nodes {
		if waiting[node.index] = len(node.deps); len(node.deps) == 0 {
			ordered = append(ordered, node)
		}
	}
	dependents := g.dependents()
	for i := 0; i < len(ordered); i++ {
		for _, dependent := range dependents(ordered[i]) {
			if waiting[dependent.index]--; waiting[dependent.index] == 0 {
				ordered = append(ordered, dependent)
			}
		}
	}
	return ordered, g.cycles(func(node *Node) bool { return waiting[node.index] > 0 })
}

// cycles returns an error for each cycle among the stuck nodes, which are those that could not be ordered. It follows stuck dependencies from each one
// until the path meets itself or an earlier path.
func (g *Graph) cycles(isStuck func(*Node) bool) hcl.Diagnostics {
	var diags hcl.Diagnostics
	seen := map[*Node]bool{}
	for _, node := range g.nodes {
		var path []*Node
		for ; isStuck(node) && !seen[node]; node = node.deps[slices.IndexFunc(node.deps, isStuck)] {
			seen[node] = true
			path = append(path, node)
		}
		if start := slices.Index(path, node); start >= 0 {
			diags = append(diags, cycleError(path[start:])...)
		}
	}
	return diags
}

func cycleError(cycle []*Node) hcl.Diagnostics {
	var names []string
	for _, node := range cycle {
		names = append(names, node.name)
	}
	names = append(slices.Compact(names), cycle[0].name)
	at := cycle[0].at
	for _, ref := range cycle[0].refs {
		if ref.target == cycle[1%len(cycle)] {
			at = ref.Range()
		}
	}
	return diag.Error(at, "Cycle", "Each of these depends on the next, so none can come first: %s. Remove one of the references.", strings.Join(names, " → "))
}

// WorkspaceRead finds a place where the configuration reads the workspace's name.
func (g *Graph) WorkspaceRead() (hcl.Range, bool) {
	for _, node := range g.nodes {
		for _, ref := range node.refs {
			if ref.Kind == addrs.ToTerraform && ref.Name == "workspace" {
				return ref.Range(), true
			}
		}
	}
	return hcl.Range{}, false
}
