package config

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/base/schema"
)

// Resource is a resource, data or ephemeral block.
type Resource struct {
	Declaration
	Repetition
	Addr      addrs.Resource
	TypeRange hcl.Range
	Provider  ProviderRef
	DependsOn []hcl.Traversal
	// Body holds what the provider's schema describes.
	Body Body
	// Check is the check block that contains this data source, or nil.
	Check *Check

	Preconditions, Postconditions []*Condition

	CreateBeforeDestroy bool
	// PreventDestroy is nil unless it is written.
	PreventDestroy hcl.Expression
	// SkipDestroy is set by destroy = false.
	SkipDestroy        bool
	IgnoreAllChanges   bool
	IgnoreChanges      []hcl.Traversal
	ReplaceTriggeredBy []Address
	ActionTriggers     []*ActionTrigger
	Provisioners       []*Provisioner
	// Connection is empty unless there is a connection block.
	Connection Body

	shapeOnce sync.Once
	shape     *schema.Shape
	bound     atomic.Pointer[Bound]
}

// Shape returns the cached shape of the body. Callers must not change it.
func (r *Resource) Shape() *schema.Shape {
	r.shapeOnce.Do(func() { r.shape = r.Body.Shape() })
	return r.shape
}

// Bind binds the body to a schema. It caches the result for that schema, unless there are diagnostics to report again.
func (r *Resource) Bind(block *schema.Block) (*Bound, hcl.Diagnostics) {
	if kept := r.bound.Load(); kept != nil && kept.Schema == block {
		return kept, nil
	}
	bound, diags := r.Body.Bind(block)
	if len(diags) == 0 {
		r.bound.Store(bound)
	}
	return bound, diags
}

// Repetition says how many instances a resource or module call has. At most one field is set.
type Repetition struct {
	Count, ForEach, Enabled hcl.Expression
}

// Expr returns whichever field is set, or nil.
func (r Repetition) Expr() hcl.Expression {
	switch {
	case r.Count != nil:
		return r.Count
	case r.ForEach != nil:
		return r.ForEach
	}
	return r.Enabled
}

var (
	metaArguments = []string{"count", "for_each", "provider", "depends_on"}
	managedSpec   = Spec{
		Optional: metaArguments,
		Blocks:   map[string]int{"lifecycle": 0, "_": 0, "locals": 0, "connection": 0, "provisioner": 1},
		reserved: []string{"locals"},
	}
	dataSpec      = Spec{Optional: metaArguments, Blocks: map[string]int{"lifecycle": 0, "_": 0, "locals": 0}, reserved: managedSpec.reserved}
	ephemeralSpec = Spec{Optional: metaArguments, Blocks: managedSpec.Blocks, reserved: []string{"locals", "connection", "provisioner"}}

	managedLifecycleSpec = Spec{
		Optional: []string{"enabled", "create_before_destroy", "prevent_destroy", "destroy", "ignore_changes", "replace_triggered_by"},
		Blocks:   map[string]int{"precondition": 0, "postcondition": 0, "action_trigger": 0},
	}
	dataLifecycleSpec = Spec{Optional: []string{"enabled"}, Blocks: map[string]int{"precondition": 0, "postcondition": 0}}
)

func (d *decoder) resource(block *Block) *Resource {
	mode, content, lifecycle, rest := d.resourceParts(block)
	resource := &Resource{
		Repetition:          d.repetition(content, lifecycle),
		Addr:                addrs.Resource{Mode: mode, Type: block.Labels[0], Name: block.Labels[1]},
		TypeRange:           block.LabelRanges[0],
		DependsOn:           d.traversals(content.Expr("depends_on")),
		Body:                rest,
		Preconditions:       d.conditions(lifecycle, "precondition"),
		Postconditions:      d.conditions(lifecycle, "postcondition"),
		CreateBeforeDestroy: d.flag(lifecycle.Expr("create_before_destroy"), false),
		PreventDestroy:      d.preventDestroy(lifecycle.Expr("prevent_destroy")),
		SkipDestroy:         d.skipDestroy(lifecycle.Expr("destroy")),
		ReplaceTriggeredBy:  d.triggers(lifecycle.Expr("replace_triggered_by")),
		ActionTriggers:      d.actionTriggers(lifecycle),
		Provisioners:        d.provisioners(content),
	}
	if blocks := content.OfType("connection"); len(blocks) > 0 {
		resource.Connection = blocks[0].Body
	}
	if expr := content.Expr("provider"); expr != nil {
		resource.Provider = d.providerRef(expr)
	} else {
		resource.Provider = d.impliedProvider(resource, block.Body.Range)
	}
	if expr := lifecycle.Expr("ignore_changes"); expr != nil {
		d.ignoreChanges(expr, resource)
	}
	return resource
}

// resourceParts splits a block into its meta-arguments, its lifecycle block and the body that the provider's schema describes.
func (d *decoder) resourceParts(block *Block) (mode addrs.Mode, content, lifecycle Content, rest Body) {
	switch block.Type {
	case "resource":
		content, rest = d.splitReserved(block, managedSpec)
		return addrs.Managed, content, d.decode(d.only(content, "lifecycle"), managedLifecycleSpec), rest
	case "data":
		content, rest = d.splitReserved(block, dataSpec)
		return addrs.Data, content, d.decode(d.only(content, "lifecycle"), dataLifecycleSpec), rest
	}
	content, rest = d.splitReserved(block, ephemeralSpec)
	body := d.only(content, "lifecycle")
	lifecycle = d.decode(body, Spec{Optional: managedLifecycleSpec.Optional, Blocks: dataLifecycleSpec.Blocks})
	for name := range lifecycle.Arguments {
		if !dataLifecycleSpec.hasArgument(name) {
			d.fail(body.Range, "Invalid lifecycle of an ephemeral resource", "%q is only for managed resources. Remove it.", name)
		}
	}
	return addrs.Ephemeral, content, lifecycle, rest
}

func (d *decoder) repetition(content, lifecycle Content) Repetition {
	written := slices.DeleteFunc(
		[]*hcl.Attribute{content.Arguments["count"], content.Arguments["for_each"], lifecycle.Arguments["enabled"]},
		func(argument *hcl.Attribute) bool { return argument == nil })
	if len(written) == 2 && lifecycle.Arguments["enabled"] == nil && written[0].Range.Filename != written[1].Range.Filename {
		// OpenTofu does not compare an override with its base, and looks at count first.
		return Repetition{Count: content.Expr("count")}
	}
	if len(written) > 1 {
		order.Sort(written, func(a, b *hcl.Attribute) int { return a.Range.Start.Byte - b.Range.Start.Byte })
		d.fail(hcl.RangeOver(written[0].NameRange, written[1].NameRange), "Invalid combination of meta-arguments",
			"%q and %q both say how many instances there are. Keep one of them.", written[0].Name, written[1].Name)
	}
	return Repetition{content.Expr("count"), content.Expr("for_each"), lifecycle.Expr("enabled")}
}

func (d *decoder) ignoreChanges(expr hcl.Expression, resource *Resource) {
	if hcl.ExprAsKeyword(expr) == "all" {
		resource.IgnoreAllChanges = true
		return
	}
	for _, item := range d.list(expr) {
		if text, _ := quotedText(item); text == "*" {
			d.failWithFix(expr.Range(), "all", "Invalid ignore_changes wildcard", "Since Terraform 0.12 this is written ignore_changes = all.")
			continue
		}
		traversal, diags := hcl.RelTraversalForExpr(d.unquoted(item))
		if d.add(diags); !diags.HasErrors() {
			resource.IgnoreChanges = append(resource.IgnoreChanges, traversal)
		}
	}
}

func (d *decoder) triggers(expr hcl.Expression) []Address {
	var triggers []Address
	for _, item := range d.list(expr) {
		trigger, ok := d.address(item)
		if !ok {
			continue
		}
		reference, err := addrs.ParseReference(trigger.Written)
		if err != nil || reference.Resource.Mode != addrs.Managed {
			d.fail(item.Range(), "Invalid replace_triggered_by expression",
				"Only a managed resource or its attributes can trigger a replacement. Put another value in a terraform_data and name that.")
			continue
		}
		for _, key := range trigger.Keys {
			if traversal, diags := hcl.AbsTraversalForExpr(key); diags.HasErrors() || !isInstanceKey(traversal) {
				d.fail(key.Range(), "Invalid replace_triggered_by expression", "An index here is a constant, count.index or each.key.")
			}
		}
		triggers = append(triggers, trigger)
	}
	return triggers
}
