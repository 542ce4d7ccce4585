package eval

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/meter"
	"github.com/planlens/planlens/engine/internal/provider"
)

// Sources are what a graph is built from.
type Sources struct {
	Config *config.Tree
	// Providers is keyed by canonical address. A missing provider has already been reported, and its blocks are skipped.
	Providers map[addrs.Provider]provider.Provider
	// Functions is the table of built-in functions. Build adds the providers' functions to it.
	Functions map[string]function.Function
	Meter     *meter.Meter
	// Offline is set if providers may have functions that cannot be run here.
	Offline bool
}

type builder struct {
	*Graph
	diags hcl.Diagnostics
	// links resolve each node's references, once all nodes exist.
	links []func()
	// checks run once all references are resolved.
	checks []func()
	// withoutFiles caches the result of functionsWithoutFiles.
	withoutFiles map[string]function.Function
	// guards caches, for each validation, whether it must pass before its variable is read.
	guards map[*Node]bool
	// failed counts the nodes with errors.
	failed int
}

// Build makes the graph of a configuration, and checks all that can be checked before any value is known. A graph with errors can still be walked: the
// walk skips the nodes that they concern. The graph is nil if a limit is exceeded.
func Build(sources Sources) (*Graph, hcl.Diagnostics) {
	b := &builder{guards: map[*Node]bool{}, Graph: &Graph{
		Config:        sources.Config,
		functions:     sources.Functions,
		providers:     sources.Providers,
		meter:         sources.Meter,
		declared:      map[*config.Tree]map[symbol]*Node{},
		resources:     make(map[addrs.ConfigResource]*Resource, len(sources.Config.Resources)),
		providerNodes: map[addrs.ProviderConfig]*Node{},
	}}
	for module := range sources.Config.All() {
		b.declared[module] = make(map[symbol]*Node, len(module.Variables)+len(module.Locals)+len(module.Resources)+len(module.Outputs))
		b.addProviderFunctions(module, sources.Offline)
		b.addModule(module)
	}
	b.addImports()
	for _, link := range b.links {
		link()
	}
	b.checkAttributes()
	for _, check := range b.checks {
		check()
	}
	b.spreadCreateBeforeDestroy()
	if diags := b.meter.Failure(); diags != nil {
		return nil, append(b.diags, diags...)
	}
	return b.Graph, b.diags
}

func sortedValues[V any](byName map[string]V) []V {
	values := make([]V, 0, len(byName))
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		values = append(values, byName[name])
	}
	return values
}

func (b *builder) addModule(module *config.Tree) {
	first := len(b.nodes)
	for _, variable := range sortedValues(module.Variables) {
		b.addVariable(module, variable)
	}
	for _, local := range sortedValues(module.Locals) {
		b.addLocal(module, local)
	}
	b.addProviders(module)
	for _, block := range order.Sorted(maps.Values(module.Resources), func(a, b *config.Resource) int { return a.Addr.Compare(b.Addr) }) {
		b.addResource(module, block)
	}
	for _, child := range sortedValues(module.Children) {
		b.addCall(child)
	}
	for _, output := range sortedValues(module.Outputs) {
		b.addOutput(module, output)
	}
	for _, check := range sortedValues(module.Checks) {
		b.addCheck(module, check)
	}
	if module.Parent != nil {
		b.wholeModuleNode(module).After(b.nodes[first:]...)
	}
}

func (g *Graph) callNode(child *config.Tree) *Node {
	return g.declared[child.Parent][symbol{kind: callSymbol, name: child.Call.Name}]
}

func (g *Graph) wholeModuleNode(child *config.Tree) *Node {
	return g.declared[child.Parent][symbol{kind: wholeModuleSymbol, name: child.Call.Name}]
}

// add adds a declaration's node to the graph. The node depends on the call of its module, which decides the module's instances.
func (g *Graph) add(module *config.Tree, name symbol, shown string, declaration config.Declaration) *Node {
	node := &Node{index: len(g.nodes), name: module.Path.Qualify(shown), at: declaration.Range, symbol: name, module: module, broken: declaration.Broken}
	for _, extent := range declaration.Extents {
		node.source = append(node.source, module.Text(extent))
	}
	if module.Parent != nil {
		node.After(g.callNode(module))
	}
	g.nodes = append(g.nodes, node)
	g.declared[module][name] = node
	return node
}

// makeValue sets the evaluate function of a node that does nothing but produce one value in each module instance.
func (n *Node) makeValue(evaluate func(*walk, *Module) hcl.Diagnostics) {
	n.onlyMakesValue = true
	n.evaluate = func(w *walk, module *Module, _ cachedInstance) hcl.Diagnostics { return evaluate(w, module) }
}

func (b *builder) report(node *Node, diags hcl.Diagnostics) {
	b.diags = append(b.diags, diags...)
	if node.broken || !diags.HasErrors() {
		return
	}
	node.broken, b.failed = true, b.failed+1
	b.meter.Exceed(b.meter.Bounds().Check(limits.Errors, b.failed), node.at)
}

func (b *builder) addCall(child *config.Tree) {
	call, caller := child.Call, child.Parent
	shown := "module." + call.Name
	node := b.add(caller, symbol{kind: callSymbol, name: call.Name}, shown, config.Declaration{Range: call.Range, Broken: child.Broken, Extents: call.Extents})
	node.evaluate = func(w *walk, module *Module, earlier cachedInstance) hcl.Diagnostics {
		return w.call(node, child, module, earlier)
	}
	b.read(node, site{module: caller}, call.Expr())
	for _, passed := range call.Providers {
		b.read(node, site{module: caller, repetition: call.Repetition}, passed.Key)
	}
	b.dependOn(node, caller, call.DependsOn)
	if child.Unavailable != "" {
		for _, argument := range sortedValues(call.Arguments) {
			b.check(node, site{module: caller, repetition: call.Repetition}, argument.Expr)
		}
	}

	whole := b.add(caller, symbol{kind: wholeModuleSymbol, name: call.Name}, shown, config.Declaration{Range: call.Range})
	whole.makeValue(func(_ *walk, module *Module) hcl.Diagnostics {
		module.set(whole, module.called(call.Name, slices.Sorted(maps.Keys(child.Outputs))))
		return nil
	})
	whole.After(node)
}

func (b *builder) addVariable(module *config.Tree, variable *config.Variable) {
	shown := "var." + variable.Name
	node := b.add(module, symbol{kind: variableSymbol, name: variable.Name}, shown, variable.Declaration)
	node.makeValue(func(_ *walk, instance *Module) hcl.Diagnostics { return instance.variable(node, variable) })
	if module.Parent == nil {
		input, given := module.Inputs[variable.Name]
		node.broken = node.broken || (given && !input.Value.IsKnown() && !input.NotSupplied && !input.Doubt.IsSet())
	} else if argument := module.Call.Arguments[variable.Name]; argument != nil {
		node.source = append(node.source, module.Parent.Text(argument.Range))
		b.read(node, site{module: module.Parent, repetition: module.Call.Repetition}, argument.Expr)
	}
	if len(variable.Validations) == 0 {
		return
	}
	validation := b.add(module, symbol{kind: validationSymbol, name: variable.Name}, shown, variable.Declaration)
	validation.evaluate = func(w *walk, instance *Module, _ cachedInstance) hcl.Diagnostics {
		return w.validate(validation, variable, instance)
	}
	validation.After(node)
	b.readConditions(validation, site{module: module}, variable.Validations)
}

func (b *builder) addLocal(module *config.Tree, local *hcl.Attribute) {
	node := b.add(module, symbol{kind: localSymbol, name: local.Name}, "local."+local.Name, config.Declaration{Range: local.Range, Extents: []hcl.Range{local.Range}})
	node.makeValue(func(_ *walk, instance *Module) hcl.Diagnostics {
		result, diags := instance.frame(node).evaluate(local.Expr)
		instance.set(node, result)
		return diags
	})
	b.read(node, site{module: module}, local.Expr)
}

func (b *builder) addOutput(module *config.Tree, output *config.Output) {
	node := b.add(module, symbol{kind: outputSymbol, name: output.Name}, "output."+output.Name, output.Declaration)
	node.makeValue(func(w *walk, instance *Module) hcl.Diagnostics { return w.output(node, output, instance) })
	b.read(node, site{module: module}, output.Value)
	b.readConditions(node, site{module: module}, output.Preconditions)
	b.dependOn(node, module, output.DependsOn)
	if output.Ephemeral && module.Parent == nil {
		b.report(node, diag.Error(output.Range, "Invalid output configuration", "A root module's outputs are stored, so they cannot be ephemeral."))
	}
}

func (b *builder) addCheck(module *config.Tree, check *config.Check) {
	node := b.add(module, symbol{kind: checkSymbol, name: check.Name}, "check."+check.Name, check.Declaration)
	node.evaluate = func(w *walk, instance *Module, _ cachedInstance) hcl.Diagnostics {
		return w.assert(node, check, instance)
	}
	b.readConditions(node, site{module: module, check: check}, check.Asserts)
	if check.Data != nil {
		node.After(b.declared[module][resourceSymbolOf(check.Data.Addr)])
	}
}
