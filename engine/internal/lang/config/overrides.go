package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/lang/meter"
)

// OverridesFile holds the user's results for data sources that cannot be read offline.
const OverridesFile = "planlens.tfmock.hcl"

// Override is an override_data block, or a mock_data block, which has only a type in its Target.
type Override struct {
	Target addrs.Target
	// Values is an object.
	Values cty.Value
	Range  hcl.Range
	// SensitiveOutputs names the outputs that are sensitive in the state which the values come from.
	SensitiveOutputs []string
}

// Overrides is a list of overrides, sorted from the least specific to the most.
type Overrides []Override

var (
	overridesSpec    = Spec{Blocks: map[string]int{"override_data": 0, "mock_data": 1}}
	overrideDataSpec = Spec{Required: []string{"target", "values"}}
	mockDataSpec     = Spec{Required: []string{"defaults"}}
)

// Overrides reads the root module's overrides file, if there is one, and what else was supplied.
func (t *Tree) Overrides() (Overrides, hcl.Diagnostics) {
	body, diags := t.parseOptional(OverridesFile)
	d := decoder{diags: diags, budget: meter.New(t.Folder.Bounds())}
	var overrides Overrides
	add := func(read func() Override) {
		var override Override
		if !d.breaks(func() { override = read() }) {
			overrides = append(overrides, override)
		}
	}
	blocks := d.decode(body, overridesSpec).Blocks
	for _, file := range t.OverrideSources.Files {
		syntax, diags := t.parse(file)
		if d.add(diags); syntax != nil {
			blocks = append(blocks, d.decode(bodyOf(syntax, syntax.MissingItemRange()), overridesSpec).Blocks...)
		}
	}
	for _, block := range blocks {
		add(func() Override { return d.dataOverride(t, block) })
	}
	for _, address := range slices.Sorted(maps.Keys(t.OverrideSources.RemoteStates)) {
		add(func() Override { return d.remoteState(t, address, t.OverrideSources.RemoteStates[address]) })
	}
	order.Sort(overrides, func(a, b Override) int { return cmp.Compare(a.specificity(), b.specificity()) })
	return overrides, d.diags
}

func (d *decoder) dataOverride(root *Tree, block *Block) Override {
	if block.Type == "mock_data" {
		values := d.decode(block.Body, mockDataSpec).Expr("defaults")
		return d.overrideValues(root, addrs.Target{Resource: addrs.Resource{Mode: addrs.Data, Type: block.Labels[0]}}, values)
	}
	content := d.decode(block.Body, overrideDataSpec)
	target, ok := d.target(content.Expr("target"))
	switch {
	case !ok:
	case target.Resource.Mode != addrs.Data:
		d.fail(content.Expr("target").Range(), "Invalid override target", "The target is the address of a data source, such as data.aws_ami.base.")
	default:
		d.checkOverridden(root, target, content.Expr("target").Range())
	}
	return d.overrideValues(root, target, content.Expr("values"))
}

func (d *decoder) checkOverridden(root *Tree, target addrs.Target, at hcl.Range) {
	if addr := target.Instance().Config(); root.Resource(addr) == nil && !root.Hides(addr.Module) {
		d.warn(at, "Override is not used", "The configuration does not declare %s.", addr)
	}
}

func (d *decoder) overrideValues(root *Tree, target addrs.Target, expr hcl.Expression) Override {
	if expr == nil {
		return Override{}
	}
	values, diags := d.budget.Value(expr, &hcl.EvalContext{Functions: root.functions})
	isObject := values.Type().IsObjectType() || values.Type().IsMapType()
	if d.add(diags); !diags.HasErrors() && (!isObject || values.IsNull() || !values.IsKnown() || values.IsMarked()) {
		d.fail(expr.Range(), "Invalid override values", `Give an object of attributes, such as { id = "ami-0123" }.`)
	}
	return Override{Target: target, Values: values, Range: expr.Range()}
}

func (o Override) specificity() int {
	if o.Target.Resource.Name == "" {
		return 0
	}
	keys := 1
	for _, step := range append(slices.Clone(o.Target.Module), addrs.ModuleStep{Key: o.Target.Key}) {
		if step.Key != nil {
			keys++
		}
	}
	return keys
}

// For lists the overrides that cover an instance. A step with no key covers every key.
func (o Overrides) For(addr addrs.ResourceInstance) Overrides {
	return slices.DeleteFunc(slices.Clone(o), func(override Override) bool {
		target := override.Target
		if target.Resource.Name == "" {
			return target.Resource.Type != addr.Resource.Type
		}
		covers := func(want, have addrs.ModuleStep) bool {
			return want.Name == have.Name && (want.Key == nil || want.Key == have.Key)
		}
		return target.Resource != addr.Resource || (target.Key != nil && target.Key != addr.Key) ||
			!slices.EqualFunc(target.Module, addr.Module, covers)
	})
}
