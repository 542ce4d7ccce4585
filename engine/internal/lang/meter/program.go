package meter

import (
	"math/bits"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
)

// sources is the set of things from which the value of a part of an expression follows. There is one bit for the variables of the loop at each depth,
// and one for each reference to the context. References share bits if there are many, which only makes a part seem to change more often.
type sources uint32

const (
	loopBits  = 8
	inputBits = 22
	// splatItem is the element that the steps after [*] are applied to.
	splatItem sources = 1 << (loopBits + inputBits)
	// volatile is anything that may differ from one moment to the next.
	volatile = splatItem << 1
)

// program is the metered copy of an expression. Its nodes remember their last values, so only one evaluation at a time may use it.
type program struct {
	*Meter
	root   *memo
	inputs []*input
	// isTrial is set if hcl is to evaluate the expression afterwards. The copy then takes no short way that hcl lacks.
	isTrial bool

	// clock advances whenever a source changes, and changedAt has the time at which each last did. Nothing from before began is valid.
	clock, began int
	changedAt    [loopBits + inputBits]int
}

// run evaluates the expression. With reuses, what earlier runs worked out stays valid until a reference has another value.
func (p *program) run(context *hcl.EvalContext, reuses bool) (cty.Value, hcl.Diagnostics) {
	if p.clock++; !reuses || p.began == 0 {
		p.began = p.clock
	}
	for _, input := range p.inputs {
		if input.refresh(context, p.began == p.clock) {
			p.changedAt[input.bit], input.size = p.clock, nil
		}
	}
	return p.root.Value(context)
}

// isUnchanged reports whether all the sources are as they were at a time.
func (p *program) isUnchanged(from sources, since int) bool {
	if since < p.began || from >= splatItem {
		return false
	}
	for ; from != 0; from &= from - 1 {
		if p.changedAt[bits.TrailingZeros32(uint32(from))] > since {
			return false
		}
	}
	return true
}

// input is a reference to the context in which the whole expression is evaluated.
type input struct {
	*hclsyntax.ScopeTraversalExpr
	meter *Meter
	bit   int
	// isUniform is as in Begin. Only such a reference is compared whatever its value, since an equal copy of a large one takes a walk to recognize.
	isUniform bool
	// home is the context that defines the reference's first name. The instances of a block share the one that has all but count and each.
	home    *hcl.EvalContext
	value   cty.Value
	isFound bool
	// size is that of the value, once sizeOf has needed it.
	size *limits.Size
}

// refresh looks the reference up for a new run, and reports whether its value may have changed.
func (i *input) refresh(context *hcl.EvalContext, isFirst bool) bool {
	var root cty.Value
	for name := i.Traversal.RootName(); context != nil; context = context.Parent() {
		var ok bool
		if root, ok = context.Variables[name]; ok {
			break
		}
	}
	if context == i.home && !isFirst {
		return false
	}
	before, wasFound := i.value, i.isFound
	if i.home, i.isFound = context, false; context != nil {
		i.value, i.isFound = values.Follow(root, i.Traversal[1:])
	}
	// Each instance of a module has a context of its own, but they often agree in a name or in what their call gives to all.
	if isFirst || !wasFound || !i.isFound {
		return true
	}
	if now, isText := values.String(i.value); isText {
		was, wasText := values.String(before)
		return !wasText || now != was
	}
	return !i.isUniform || !values.Identical(i.value, before)
}

func (i *input) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if i.isFound {
		return i.value, nil
	}
	return i.meter.byLibrary(i.ScopeTraversalExpr, context)
}
