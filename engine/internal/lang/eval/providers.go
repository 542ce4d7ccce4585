package eval

import (
	"cmp"
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/base/schema"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/quick"
	"github.com/planlens/planlens/engine/internal/provider"
)

func (b *builder) addProviders(module *config.Tree) {
	blocks := order.Sorted(maps.Values(module.Providers), func(a, b *config.Provider) int {
		return cmp.Compare(a.Name.String(), b.Name.String())
	})
	for _, block := range blocks {
		addr := addrs.ProviderConfig{Module: module.Path, Provider: module.ProviderFor(block.Name.Local), Alias: block.Name.Alias}
		node, body, diags := b.addProvider(module, addr, block)
		if b.reportAt(node, nil, diags); body != nil {
			b.read(node, site{module: module}, block.ForEach)
			b.readUses(node, site{module: module, repetition: config.Repetition{ForEach: block.ForEach}}, body.Uses())
		}
	}
}

func (g *Graph) addProvider(module *config.Tree, addr addrs.ProviderConfig, block *config.Provider) (*Node, *config.Bound, hcl.Diagnostics) {
	node := g.add(module, symbol{kind: providerSymbol, name: addr.String()}, "provider."+block.Name.String(), block.Declaration)
	g.providerNodes[addr.Canonical()] = node
	answering := g.providers[addr.Provider.Canonical()]
	if answering == nil {
		node.broken = true
		return node, nil, nil
	}
	body, diags := block.Body.Bind(answering.ConfigSchema(block.Body.Shape()))
	// An empty block may be a proxy for a passed configuration, so missing required arguments are left for the provider to report.
	if block.IsEmpty() {
		body.Schema, diags = withoutRequirements(body.Schema), nil
	}
	node.evaluate = func(w *walk, instance *Module, _ cachedInstance) hcl.Diagnostics {
		if diags := node.deferred.in(nil); diags != nil {
			return diags
		}
		return w.configure(node, addr, answering, body, config.Repetition{ForEach: block.ForEach}, instance)
	}
	return node, body, diags
}

func withoutRequirements(block *schema.Block) *schema.Block {
	relaxed := &schema.Block{Attributes: block.Attributes, Blocks: map[string]*schema.Nested{}}
	for name, nested := range block.Blocks {
		relaxed.Blocks[name] = &schema.Nested{Block: nested.Block, Nesting: nested.Nesting, MaxItems: nested.MaxItems}
	}
	return relaxed
}

// ProviderNode finds the node that configures a provider block, or nil if there is no such block. The
// root module implies an empty default block for every provider. Call it before Select and Walk.
func (g *Graph) ProviderNode(addr addrs.ProviderConfig) *Node {
	node := g.providerNodes[addr.Canonical()]
	if node == nil && addr.Module == addrs.RootModule && (addr.Alias == "" || g.Config.IsIncomplete()) {
		node, _, _ = g.addProvider(g.Config, addr, &config.Provider{Name: config.ProviderName{Local: addr.Provider.Type, Alias: addr.Alias}})
	}
	return node
}

// Describe returns the resource type of an object that is in the state but has no block.
func (g *Graph) Describe(addr addrs.Provider, name provider.TypeName, written *schema.Shape) (*provider.Type, hcl.Diagnostics) {
	answering := g.providers[addr.Canonical()]
	if answering == nil {
		return nil, diag.Error(diag.Nowhere, "Provider is not available", "The state holds a %s, which needs the provider %s.", name.Name, addr.Short())
	}
	return answering.Describe(provider.Usage{TypeName: name, Written: written})
}

// configure configures each instance of a provider block. It stores the settings as the node's value, so that a later walk can tell whether they have
// changed.
func (w *walk) configure(node *Node, addr addrs.ProviderConfig, answering provider.Provider, body *config.Bound, repetition config.Repetition, module *Module) hcl.Diagnostics {
	seen, settings := module.frame(node), map[addrs.Key]cty.Value{}
	expanded, diags := seen.expand(repetition, body.Range)
	if expanded.doubt.Cause == addrs.NotSupplied {
		module.set(node, result{cty.DynamicVal, expanded.doubt})
		return diags
	}
	if expanded.doubt.IsSet() {
		return diag.Error(repetition.ForEach.Range(), "Invalid for_each argument", "A provider's instances must be known before planning, but these depend on %s.", expanded.doubt.Source)
	}
	for _, key := range expanded.keys {
		value, moreDiags := seen.within(expanded.scope(seen.module, key)).decode(body)
		if diags = append(diags, moreDiags...); diags.HasErrors() {
			break
		}
		settings[key], _ = values.UnmarkDeep(value)
		configured, moreDiags := answering.Configure(w.ctx, settings[key])
		if diags = append(diags, placeAt(moreDiags, body.Place)...); diags.HasErrors() {
			break
		}
		w.mutex.Lock()
		w.providers[addrs.ProviderInstance{ProviderConfig: addr.Canonical(), Key: key}] = configured
		w.mutex.Unlock()
	}
	module.set(node, result{value: collect(w.Graph.meter.Bounds(), repetition, settings, cty.DynamicPseudoType)})
	return diags
}

// Provider finds an instance of a provider block that the walk has configured, or nil.
func (r *Result) Provider(addr addrs.ProviderInstance) provider.Configured {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	return r.providers[addrs.ProviderInstance{ProviderConfig: addr.Canonical(), Key: addr.Key}]
}

// chooseProvider evaluates which instance of its provider block serves a resource instance.
func (w *walk) chooseProvider(instance *Instance) hcl.Diagnostics {
	wiring := instance.Block.Wiring
	instance.ProviderAddr = addrs.ProviderInstance{ProviderConfig: wiring.Addr}
	if wiring.Key != nil {
		scope := keyScope(wiring, instance.Scope)
		value, diags := scope.Value(wiring.Key)
		if diags.HasErrors() {
			return diags
		}
		if name, err := quick.Convert(scope.Module.Config.Folder.Bounds(), value, cty.String); err == nil {
			instance.ProviderAddr.Key, _ = addrs.PathKey(cty.IndexStep{Key: name})
		}
	}
	if instance.Provider = w.Provider(instance.ProviderAddr); instance.Provider == nil {
		return diag.Error(instance.Block.Config.Range, "Provider instance not present",
			"%s needs %s, which is not an instance of the provider's for_each. The key must be a known string that is not sensitive.", instance.Addr, instance.ProviderAddr)
	}
	return nil
}

// keyScope returns the scope in which the key of an instance's provider is written.
func keyScope(wiring config.Wiring, scope Scope) Scope {
	for wiring.KeyCall != nil && scope.Module.Config != wiring.KeyCall.Parent {
		scope = scope.Module.Caller
	}
	return scope
}

// providerDoubt is set if a block picks among the instances of a provider, and they or its pick depend on what is not supplied.
func (w *walk) providerDoubt(resolved *resourceResult, module *Module) addrs.Doubt {
	wiring := resolved.block.Wiring
	if wiring.Key == nil {
		return addrs.Doubt{}
	}
	owner := module
	for owner.Config.Path != wiring.Addr.Module {
		owner = owner.Caller.Module
	}
	if settings, _ := owner.get(w.Graph.providerNodes[wiring.Addr.Canonical()]); settings.doubt.IsSet() {
		return settings.doubt
	}
	for _, key := range resolved.expansion.keys {
		scope := keyScope(wiring, resolved.expansion.scope(module, key))
		if doubt := scope.Doubt(wiring.Key); doubt.Cause == addrs.NotSupplied {
			if value, _ := scope.Value(wiring.Key); !value.IsKnown() {
				return doubt
			}
		}
	}
	return addrs.Doubt{}
}
