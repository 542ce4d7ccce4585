package eval

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/provider"
)

// Resource is a resource, data or ephemeral block in the graph.
type Resource struct {
	Addr   addrs.ConfigResource
	Config *config.Resource
	Node   *Node
	// Type and Body are nil if the block has an error.
	Type   *provider.Type
	Body   *config.Bound
	Wiring config.Wiring
	// CreateBeforeDestroy is set in the block, or inherited from a block that depends on it.
	CreateBeforeDestroy bool

	dependenciesOnce sync.Once
	dependencies     []addrs.ConfigResource
}

func (b *builder) addResource(module *config.Tree, block *config.Resource) {
	name := resourceSymbolOf(block.Addr)
	node := b.add(module, name, name.name, block.Declaration)
	resource := &Resource{Addr: addrs.ConfigResource{Module: module.Path, Resource: block.Addr}, Config: block, Node: node}
	node.resource, b.resources[resource.Addr] = resource, resource
	node.evaluate = func(w *walk, instance *Module, earlier cachedInstance) hcl.Diagnostics {
		return w.resource(resource, instance, earlier)
	}

	outside := site{module: module, check: block.Check}
	inside := site{module: module, check: block.Check, repetition: block.Repetition}
	withSelf := inside
	withSelf.hasSelf = true
	b.read(node, outside, block.Expr(), block.PreventDestroy)
	b.read(node, inside, block.Provider.Key)
	b.dependOn(node, module, block.DependsOn)
	b.readConditions(node, inside, block.Preconditions)
	b.readConditions(node, withSelf, block.Postconditions)
	for _, trigger := range block.ReplaceTriggeredBy {
		b.readTraversal(node, inside, trigger.Written)
		b.read(node, inside, slices.Collect(maps.Values(trigger.Keys))...)
	}
	b.readProvisioners(node, withSelf, block)
	if b.wire(resource); b.describe(resource, nil) {
		b.readUses(node, inside, resource.Body.Uses())
		b.checkIgnoredPaths(resource)
	}
}

func (b *builder) wire(resource *Resource) {
	wiring, diags := resource.Node.module.Wire(resource.Config.Provider)
	resource.Wiring = wiring
	if b.report(resource.Node, diags); !diags.HasErrors() {
		resource.Node.After(b.ProviderNode(wiring.Addr))
	}
}

// describe asks the provider for the block's type, and binds the body to it.
func (b *builder) describe(resource *Resource, read map[string]hcl.Range) bool {
	block, node := resource.Config, resource.Node
	answering := b.providers[node.module.ProviderFor(block.Provider.Local).Canonical()]
	if answering == nil {
		node.broken = true
		return false
	}
	usage := provider.Usage{TypeName: provider.TypeName{Mode: block.Addr.Mode, Name: block.Addr.Type}, Written: block.Shape(), Read: read}
	ty, diags := answering.Describe(usage)
	if block.Addr.Mode == addrs.Ephemeral && ty == nil {
		// Ephemeral resources are never opened, so a missing schema is no error.
		ty, diags = &provider.Type{TypeName: usage.TypeName, Schema: usage.Written.Loose(), Grade: provider.Inferred, Open: true}, nil
	}
	diags = placeAt(diags, func(cty.Path) hcl.Range { return block.Range })
	for _, diagnostic := range diags {
		if *diagnostic.Subject == block.Range {
			diag.FixAsSuggested(diagnostic, block.TypeRange, block.Addr.Type)
		}
	}
	if b.report(node, diags); ty == nil || diags.HasErrors() {
		node.broken = true
		return false
	}
	resource.Type = ty
	resource.Body, diags = block.Bind(ty.Schema)
	b.report(node, diags)
	return true
}

// placeAt returns a copy of a provider's diagnostics, with a source range added to those that have none.
func placeAt(diags hcl.Diagnostics, place func(cty.Path) hcl.Range) hcl.Diagnostics {
	placed := make(hcl.Diagnostics, len(diags))
	for i, original := range diags {
		diagnostic := *original
		if diagnostic.Subject == nil {
			path, _ := diagnostic.Extra.(diag.Argument)
			if at := place(cty.Path(path)); at.Filename != "" {
				diagnostic.Subject = &at
			}
		}
		placed[i] = &diagnostic
	}
	return placed
}

func (b *builder) checkIgnoredPaths(resource *Resource) {
	for _, traversal := range resource.Config.IgnoreChanges {
		// Only an exact schema is checked: a pack may be older than the argument, and ignoring a missing argument does no harm.
		if resource.Type.Grade == provider.Exact {
			b.report(resource.Node, checkTraversal(resource.Type, traversal))
		}
	}
}

func (b *builder) spreadCreateBeforeDestroy() {
	for node := range creatingFirst(b.nodes) {
		node.resource.CreateBeforeDestroy = true
	}
}

// creatingFirst returns the nodes that set create_before_destroy, and the managed resources that inherit it from them.
func creatingFirst(nodes []*Node) map[*Node]bool {
	var written []*Node
	for _, resource := range resourcesAmong(nodes) {
		if resource.Config.CreateBeforeDestroy {
			written = append(written, resource.Node)
		}
	}
	return setOf(slices.DeleteFunc(reach(written, dependenciesOf), func(node *Node) bool {
		return node.resource == nil || node.resource.Addr.Resource.Mode != addrs.Managed
	}))
}

// Dependencies lists every block that this one depends on, however indirectly, as states record them.
func (r *Resource) Dependencies() []addrs.ConfigResource {
	r.dependenciesOnce.Do(func() {
		blocks := resourcesAmong(reach(r.Node.deps, declaredDependenciesOf))
		order.Sort(blocks, func(a, b *Resource) int { return cmp.Compare(a.Node.name, b.Node.name) })
		for _, block := range blocks {
			r.dependencies = append(r.dependencies, block.Addr)
		}
	})
	return slices.Clip(r.dependencies)
}

// declaredDependenciesOf returns a node's dependencies, or none for a step, whose edges do not come from the configuration.
func declaredDependenciesOf(node *Node) []*Node {
	if node.step != nil {
		return nil
	}
	return node.deps
}

// Sources lists the blocks that this one reads or waits for, through any number of locals, variables
// and outputs but through no other block.
func (r *Resource) Sources() []*Resource {
	return resourcesAmong(reach(r.Node.deps, func(node *Node) []*Node {
		if node.resource != nil {
			return nil
		}
		return declaredDependenciesOf(node)
	}))
}

// Awaited lists the resources and modules whose pending changes defer the read of a data source.
type Awaited struct {
	Resources []*Resource
	// Modules are awaited as a whole, including their orphans.
	Modules []addrs.Module
}

// Awaited returns what a data source waits for: what it names directly or in depends_on, and everything reachable from the depends_on of an enclosing
// module call. A data source with conditions waits for all its transitive dependencies.
func (g *Graph) Awaited(r *Resource) Awaited {
	var direct, throughout []*Node
	if len(r.Config.Preconditions)+len(r.Config.Postconditions) > 0 {
		throughout = r.Node.deps
	}
	for module := r.Node.module; module.Parent != nil; module = module.Parent {
		for _, ref := range g.callNode(module).refs {
			if ref.onlyWaits && ref.target != nil {
				throughout = append(slices.Clip(throughout), ref.target)
			}
		}
	}
	for _, ref := range r.Node.refs {
		if ref.Kind == addrs.ToResource && ref.target != nil {
			direct = append(direct, ref.target)
		} else if ref.onlyWaits && ref.target != nil {
			throughout = append(slices.Clip(throughout), ref.target)
		}
	}
	var awaited Awaited
	nodes := slices.Concat(direct, reach(throughout, declaredDependenciesOf))
	// The meter remembers an exceeded limit, so the error can be dropped here.
	_ = g.Spend(len(nodes), r.Config.Range)
	for _, node := range nodes {
		if node.resource != nil && node.resource.Addr.Resource.Mode == addrs.Managed {
			awaited.Resources = append(awaited.Resources, node.resource)
		} else if node.symbol.kind == wholeModuleSymbol {
			awaited.Modules = append(awaited.Modules, node.module.Path.Child(node.symbol.name))
		}
	}
	return awaited
}
