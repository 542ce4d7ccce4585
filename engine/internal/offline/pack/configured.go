package pack

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/offline/inferred"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
	"github.com/planlens/planlens/engine/internal/offline/pack/predict"
	"github.com/planlens/planlens/engine/internal/provider"
	"github.com/planlens/planlens/engine/internal/state"
)

// configured is a pack with the value of one provider block.
type configured struct {
	// Configured answers for imports, which cannot be read offline, and for inferred types.
	provider.Configured
	from     *predicted
	settings cty.Value
}

func (p *predicted) Configure(ctx context.Context, config cty.Value) (provider.Configured, hcl.Diagnostics) {
	fallback, diags := p.Provider.Configure(ctx, config)
	return &configured{fallback, p, config}, append(diags, p.unknownSettings(config)...)
}

// unknownSettings warns about the provider arguments that ConfigSchema accepted although the pack does not know them.
func (p *predicted) unknownSettings(config cty.Value) hcl.Diagnostics {
	if !config.Type().IsObjectType() || p.isExtended {
		return nil
	}
	var diags hcl.Diagnostics
	for name := range config.Type().AttributeTypes() {
		if p.config.Root.Fields[name] == nil {
			unknown := diag.Warning(diag.Nowhere, "Unknown provider setting", "The provider has no setting %q in %s, which the pack was made from. Your version may have it.", name, p.pack)
			diags = append(diags, diag.AtArgument(unknown, cty.GetAttrPath(name))...)
		}
	}
	return diags
}

func (c *configured) describe(ty *provider.Type) (description, bool) {
	stored, _ := c.from.described.Load(ty.Schema)
	found, ok := stored.(description)
	return found, ok
}

func (c *configured) Decode(ctx context.Context, ty *provider.Type, stored *state.Object) (provider.Object, hcl.Diagnostics) {
	described, ok := c.describe(ty)
	if !ok {
		return c.Configured.Decode(ctx, ty, stored)
	}
	return c.decode(described, stored)
}

func (c *configured) Move(ctx context.Context, ty *provider.Type, stored *state.Object) (provider.Object, hcl.Diagnostics) {
	described, ok := c.describe(ty)
	if !ok {
		return c.Configured.Move(ctx, ty, stored)
	}
	object, diags := c.decode(described, stored)
	return object, append(diags, diag.Warning(diag.Nowhere, "Move between types is not checked",
		"Only the real provider knows whether it can turn %s into a %s. The preview takes over the attributes of the same name.", stored.Addr, ty.Name)...)
}

func (c *configured) Plan(ctx context.Context, ty *provider.Type, request provider.PlanRequest) (provider.Planned, hcl.Diagnostics) {
	described, ok := c.describe(ty)
	if !ok {
		return c.Configured.Plan(ctx, ty, request)
	}
	prior := request.Prior.Value
	change := &predict.Change{Type: described.Type, Prior: prior, Config: request.Config, Provider: c.settings, Doubts: request.Doubts}
	// A rule that fails shows in the plan, as "update or replace" or as an unknown.
	planned, _ := described.rules.Plan(change)
	planned.Private, planned.Identity, planned.IdentityVersion = request.Prior.Private, request.Prior.Identity, request.Prior.IdentityVersion
	if described.read != nil && !prior.IsNull() && prior.IsKnown() {
		attributes := values.Attributes(prior)
		maps.Copy(attributes, values.Attributes(planned.Value))
		planned.Value = cty.ObjectVal(attributes)
	}
	if !c.from.isSameMajor && !prior.IsNull() {
		planned.RequiresReplace, planned.MayReplace = nil, slices.Concat(planned.RequiresReplace, planned.MayReplace, changedArguments(described.Root, prior, planned.Value))
	}
	planned.Value = values.Sharing(ty.Schema.Type(), planned.Value)
	return planned, nil
}

func changedArguments(block *format.Block, prior, planned cty.Value) (paths []cty.Path) {
	for _, name := range block.Names() {
		field, after := block.Fields[name], values.Attribute(planned, name)
		if field.IsArgument() && !values.RawEquals(after, values.Attribute(prior, name)) {
			paths = append(paths, cty.GetAttrPath(name))
		}
	}
	return paths
}

// Read returns the stored result if it was read with the same arguments and provider settings.
func (c *configured) Read(ctx context.Context, ty *provider.Type, request provider.ReadRequest) (provider.Reading, hcl.Diagnostics) {
	described, ok := c.describe(ty)
	if !ok {
		return c.Configured.Read(ctx, ty, request)
	}
	stored := request.Stored
	if !stored.IsNull() && sameArguments(described.Root, stored, request.Config) && inferred.SamePlace(c.settings, request.Config, stored) {
		return provider.Reading{Value: stored, From: provider.FromState}, nil
	}
	return provider.Reading{Value: unread(described.Root, ty.Schema.Unread(request.Config)), From: provider.Unreadable}, nil
}
