// Package overrides answers for data sources that cannot be read offline, with values that the user
// gave or with a sample account. Both are providers that wrap another, and change only what it reads.
package overrides

import (
	"context"
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/quick"
	"github.com/planlens/planlens/engine/internal/provider"
)

// Wrap lays the user's values over every result that is not a real read. A sample is still
// reported as one afterwards, because the rest of it is made up.
func Wrap(inner provider.Provider, bounds limits.Bounds, given config.Overrides) provider.Provider {
	return layer{inner, bounds, given, map[provider.DataOrigin]provider.DataOrigin{
		provider.Unreadable: provider.FromOverride,
		provider.FromState:  provider.FromOverride,
		provider.FromSample: provider.FromSample,
	}}
}

type layer struct {
	provider.Provider
	bounds limits.Bounds
	given  config.Overrides
	// origins has the origins of the results that are overridden, each with the origin that it has afterwards.
	origins map[provider.DataOrigin]provider.DataOrigin
}

func (l layer) Configure(ctx context.Context, settings cty.Value) (provider.Configured, hcl.Diagnostics) {
	inner, diags := l.Provider.Configure(ctx, settings)
	if inner == nil {
		return nil, diags
	}
	return configured{inner, l}, diags
}

type configured struct {
	provider.Configured
	layer layer
}

func (c configured) Read(ctx context.Context, ty *provider.Type, request provider.ReadRequest) (provider.Reading, hcl.Diagnostics) {
	reading, diags := c.Configured.Read(ctx, ty, request)
	given, origin := c.layer.given.For(request.Addr), c.layer.origins[reading.From]
	if diags.HasErrors() || len(given) == 0 || origin == "" {
		return reading, diags
	}
	attributes := map[string]cty.Value{}
	if reading.Value.IsKnown() && !reading.Value.IsNull() {
		maps.Copy(attributes, reading.Value.AsValueMap())
	}
	for _, override := range given {
		diags = append(diags, c.layer.apply(override, ty, attributes)...)
		reading.SensitiveOutputs = append(reading.SensitiveOutputs, override.SensitiveOutputs...)
	}
	if ty.Name == "terraform_remote_state" {
		addDefaultOutputs(attributes)
	}
	reading.Value, reading.From = cty.ObjectVal(attributes), origin
	return reading, diags
}

// apply sets the attributes that an override gives, converted to the types in the schema.
func (l layer) apply(override config.Override, ty *provider.Type, attributes map[string]cty.Value) (diags hcl.Diagnostics) {
	const summary = "Invalid override values"
	types := ty.Schema.Type().AttributeTypes()
	for name, value := range override.Values.AsValueMap() {
		if want, isDeclared := types[name]; ty.Open {
			attributes[name] = value
		} else if !isDeclared {
			unsupported := diag.Error(override.Range, summary, "%s has no attribute named %q.", ty.Name, name)
			diags = append(diags, diag.DidYouMean(unsupported, name, maps.Keys(types))...)
		} else if fitted, err := quick.Convert(l.bounds, completed(value, want), want); err != nil {
			diags = append(diags, diag.Error(override.Range, summary, "%q does not fit %s: %s.", name, ty.Name, err)...)
		} else {
			attributes[name] = fitted
		}
	}
	return diags
}

// completed adds an unknown for each attribute that an object in the value leaves out. Collections
// come back as tuples and objects, for the caller to convert.
func completed(marked cty.Value, want cty.Type) cty.Value {
	value, marks := marked.Unmark()
	switch {
	case value.IsNull() || !value.IsKnown() || !value.CanIterateElements():
	case want.IsObjectType() && value.Type().IsObjectType():
		attributes := map[string]cty.Value{}
		maps.Copy(attributes, value.AsValueMap())
		for name, ty := range want.AttributeTypes() {
			if given, ok := attributes[name]; ok {
				attributes[name] = completed(given, ty)
			} else {
				attributes[name] = cty.UnknownVal(ty)
			}
		}
		value = cty.ObjectVal(attributes)
	case want.IsCollectionType() && values.HasNames(value):
		elements := value.AsValueMap()
		for name, element := range elements {
			elements[name] = completed(element, want.ElementType())
		}
		value = cty.ObjectVal(elements)
	case want.IsCollectionType():
		elements := value.AsValueSlice()
		for i, element := range elements {
			elements[i] = completed(element, want.ElementType())
		}
		value = cty.TupleVal(elements)
	}
	return value.WithMarks(marks)
}

// addDefaultOutputs adds a remote state's defaults for the outputs that it lacks.
func addDefaultOutputs(attributes map[string]cty.Value) {
	if defaults, given := attributes["defaults"], attributes["outputs"]; values.HasNames(defaults) && values.HasNames(given) {
		outputs := map[string]cty.Value{}
		maps.Copy(outputs, defaults.AsValueMap())
		maps.Copy(outputs, given.AsValueMap())
		attributes["outputs"] = cty.ObjectVal(outputs)
	}
}
