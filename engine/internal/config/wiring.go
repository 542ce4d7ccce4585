package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/diag"
)

// Wiring is the provider configuration that a use comes to, after all passing and inheriting.
type Wiring struct {
	Addr addrs.ProviderConfig
	// Block is nil for the root module's implied, empty configuration.
	Block *Provider
	// Key picks the instance of a block that has for_each. It is written in the call of KeyCall, or
	// in the resource itself if that is nil.
	Key     hcl.Expression
	KeyCall *Tree
}

// Wire follows a use of a provider in the module up to its configuration.
func (t *Tree) Wire(ref ProviderRef) (Wiring, hcl.Diagnostics) {
	wiring := Wiring{Key: ref.Key}
	use := ref
	module, provider, alias := t, t.ProviderFor(ref.Local), ref.Alias
	for {
		wiring.Block = module.ProviderBlock(provider, alias)
		passed, isPassed := module.passed(provider, alias)
		switch {
		case isPassed && (wiring.Block == nil || wiring.Block.isEmpty()):
			if use = passed; passed.Key != nil {
				wiring.Key, wiring.KeyCall = passed.Key, module
			}
			module, provider, alias = module.Parent, module.Parent.ProviderFor(passed.Local), passed.Alias
		case wiring.Block == nil && alias != "":
			return wiring, diag.Error(use.Range, "Provider configuration not present",
				"There is no provider %q with alias %q here. Declare it, or pass it in the module call's \"providers\".", use.Local, alias)
		case module.Parent != nil && (wiring.Block == nil || (alias == "" && wiring.Block.isEmpty())):
			module = module.Parent
		default:
			wiring.Addr = addrs.ProviderConfig{Module: module.Path, Provider: provider, Alias: alias}
			return wiring, wiring.checkKey(use)
		}
	}
}

func (w Wiring) checkKey(use ProviderRef) hcl.Diagnostics {
	repeats := w.Block != nil && w.Block.ForEach != nil
	switch {
	case repeats && w.Key == nil:
		return diag.Error(use.Range, "Missing provider instance key", "The provider %[1]s has for_each. Pick one instance: %[1]s[KEY].", use.ProviderName)
	case !repeats && w.Key != nil:
		return diag.Error(w.Key.Range(), "Unexpected provider instance key", "The provider %s has no for_each. Remove the key.", use.ProviderName)
	}
	return nil
}

// ProviderBlock finds the module's own block for a provider, whatever its local name, or nil.
func (m *Module) ProviderBlock(provider addrs.Provider, alias string) *Provider {
	block, _ := findProvider(m, m.Providers, provider, alias)
	return block
}

func (t *Tree) passed(provider addrs.Provider, alias string) (ProviderRef, bool) {
	if t.Call == nil {
		return ProviderRef{}, false
	}
	return findProvider(t.Module, t.Call.Providers, provider, alias)
}

func findProvider[T any](module *Module, entries map[ProviderName]T, provider addrs.Provider, alias string) (entry T, found bool) {
	var local string
	for name, candidate := range entries {
		matches := name.Alias == alias && module.ProviderFor(name.Local).Canonical() == provider.Canonical()
		if matches && (!found || name.Local < local) {
			entry, found, local = candidate, true, name.Local
		}
	}
	return entry, found
}

func (l *loader) checkPassedProviders(child *Tree) {
	for _, required := range child.RequiredProviders {
		for _, name := range required.Aliases {
			if _, ok := child.Call.Providers[name]; !ok && child.Providers[name] == nil {
				l.fail(child.Call.Range, "Missing required provider configuration", "The module needs the provider %s. Pass it in \"providers\".", name)
			}
		}
	}
	ownsProvider := slices.ContainsFunc(slices.Collect(maps.Values(child.Providers)), func(block *Provider) bool { return !block.isEmpty() })
	for module := child; ownsProvider && module.Call != nil; module = module.Parent {
		var at hcl.Range
		switch call := module.Call; {
		case call.Expr() != nil:
			at = call.Expr().Range()
		case len(call.DependsOn) > 0:
			at = call.DependsOn[0].SourceRange()
		default:
			continue
		}
		l.fail(at, "Module is incompatible with count, for_each, enabled and depends_on",
			"%s has provider blocks of its own. Move them to the root module and pass them in \"providers\".", child.Path)
	}
}
