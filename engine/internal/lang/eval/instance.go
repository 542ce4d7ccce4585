package eval

import (
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/provider"
)

// Resolver supplies the objects that references to resources see. Its methods are called concurrently.
type Resolver interface {
	// Resolve returns the object of a selected instance, after its preconditions have passed.
	Resolve(context.Context, *Instance) (Outcome, hcl.Diagnostics)
	// Kept returns the objects of a block in one module instance that references still see although they are not resolved, such as those that -target
	// leaves out. A resolved object replaces a kept one with the same key.
	Kept(ctx context.Context, walk *Result, block *Resource, module addrs.ModuleInstance) map[addrs.Key]cty.Value
}

// Outcome is a resolver's answer for one instance.
type Outcome struct {
	// Value carries its marks. It is cty.NilVal if the instance has no object.
	Value cty.Value
	// Doubt is set if the unknowns in Value depend on something that is not readable offline.
	Doubt addrs.Doubt
	// ArgumentDoubts has the doubts of individual attributes, for when the other unknowns are just known after apply.
	ArgumentDoubts addrs.Doubts
	// Partial is set unless Value is a complete, real object. It matters only for an open type.
	Partial bool
	// Memo is private to the resolver, which gets it back in Instance.Earlier. Returning the same Memo says that the outcome is unchanged. It must be
	// comparable.
	Memo any
	// Identity tells apart, in a Cache that is traced, two outcomes whose unknowns may stand for different things. It must be comparable, and nil is like
	// no other.
	Identity any
}

// Instance is one instance of a resource, data or ephemeral block.
type Instance struct {
	Addr  addrs.ResourceInstance
	Block *Resource
	// Scope defines count or each, but not self.
	Scope        Scope
	ProviderAddr addrs.ProviderInstance
	Provider     provider.Configured
	// Import is set if an import block names the instance.
	Import *Import
	// Outcome is set once the instance is resolved.
	Outcome Outcome

	// Earlier is the instance's outcome in the last walk with the same Cache and provider settings, or nil. It is set only during Resolve. IsAsBefore is
	// set if the arguments and their doubts are unchanged too.
	Earlier    *Outcome
	IsAsBefore bool
	// IsUnedited is set, if the Cache is traced, when each unknown in the arguments is sure to come from where it came from in that walk.
	IsUnedited bool

	// outer is the frame of the block, and inner adds count or each to it. Both are built on first use.
	outer *lazyFrame
	inner *frame
}

func (i *Instance) frame() *frame {
	if i.inner == nil {
		i.inner = i.outer.get().within(i.Scope)
	}
	return i.inner
}

// Config evaluates the block's body. The value carries marks, ephemeral ones only in write-only arguments.
func (i *Instance) Config() (value cty.Value, diags hcl.Diagnostics) {
	defer diag.Recover(&diags, i.Block.Config.Range)
	value, diags = i.frame().decode(i.Block.Body)
	if diags.HasErrors() || i.Addr.Resource.Mode == addrs.Ephemeral || !values.HasMarkDeep(value, marks.Ephemeral) {
		return value, diags
	}
	plain, ephemeral := marks.Split(value, marks.Ephemeral)
	writeOnly := i.Block.Type.Schema.WriteOnlyPaths(plain)
	for _, path := range ephemeral {
		// With no schema to say which arguments are write-only, any may be.
		if !i.Block.Type.Open && !slices.ContainsFunc(writeOnly, func(allowed cty.Path) bool { return path.HasPrefix(allowed) || allowed.HasPrefix(path) }) {
			diags = append(diags, diag.Error(i.Block.Body.Place(path), "Ephemeral value used in non-ephemeral context",
				"%s would be stored, so it cannot hold an ephemeral value. Use a write-only argument, or ephemeralasnull().", addrs.FormatPath(path))...)
		}
	}
	return value, diags
}

// Doubts returns the doubt of each top-level argument in config that holds an unknown which is not readable offline.
func (i *Instance) Doubts(config cty.Value) addrs.Doubts {
	if len(i.Scope.Module.result.Graph.offlineFunctions) == 0 && !i.frame().mayHaveDoubts() {
		return nil
	}
	var doubts addrs.Doubts
	// All the expressions within nested blocks have the name of the outermost block, whose value may be large, so it is walked only once.
	isKnown := map[string]bool{"": true}
	for _, use := range i.Block.Node.uses {
		if _, isWalked := isKnown[use.Name]; !isWalked {
			isKnown[use.Name] = values.IsWhollyKnown(config.GetAttr(use.Name))
		}
		if isKnown[use.Name] || doubts[use.Name].IsSet() {
			continue
		}
		if doubt := i.frame().doubt(use.Expr); doubt.IsSet() {
			if doubts == nil {
				doubts = addrs.Doubts{}
			}
			doubts[use.Name] = doubt
		}
	}
	return doubts
}

// Place sets the source range of a provider's diagnostics to the arguments that they are about, or else to the block.
func (i *Instance) Place(diags hcl.Diagnostics) hcl.Diagnostics {
	placed := placeAt(diags, i.Block.Body.Place)
	for _, diagnostic := range placed {
		for _, use := range i.Block.Node.uses {
			if diagnostic.Expression == nil && use.Expr.Range() == *diagnostic.Subject {
				diagnostic.Expression, diagnostic.EvalContext = use.Expr, i.frame().context
			}
		}
	}
	return placed
}
