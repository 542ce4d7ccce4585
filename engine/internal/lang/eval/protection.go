package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

// PreventDestroy evaluates a block's prevent_destroy argument for an instance, which may be an orphan. The value is a bool that may be null or unknown.
// doubt is set if it is unknown because something is not readable offline.
func (r *Result) PreventDestroy(block *Resource, addr addrs.ResourceInstance) (value cty.Value, doubt addrs.Doubt, diags hcl.Diagnostics) {
	module := r.Module(addr.Module)
	if module == nil {
		module = r.DetachedScope(addr).Module
	}
	expr, seen := block.Config.PreventDestroy, module.sharedFrame(block.Node)
	evaluated, diags := seen.evaluate(expr)
	if diags.HasErrors() {
		return cty.NilVal, doubt, diags
	}
	const summary = "Invalid value for prevent_destroy"
	value, err := quick.Convert(seen.meter.Bounds(), evaluated.value, cty.Bool)
	switch {
	case evaluated.value.IsMarked():
		return cty.NilVal, doubt, about(expr, seen.context, summary, "It can be neither sensitive nor ephemeral, since the plan would reveal it.")
	case err != nil:
		return cty.NilVal, doubt, about(expr, seen.context, summary, "It must be true or false.")
	}
	return value, evaluated.doubt, diags
}
