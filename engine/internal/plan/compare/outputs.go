package compare

import (
	"cmp"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/plan"
)

// settleOutputs says what becomes of each output that holds an unknown in either revision.
func (c *comparison) settleOutputs(made *plan.Plan) {
	memos := map[string]outputMemo{}
	for _, output := range made.Outputs {
		if output.Action != plan.Update || (values.IsWhollyKnown(output.After) && len(c.base.outputs[output.Name].terms) == 0) {
			continue
		}
		version, earlier := made.Evaluation.OutputVersion(output.Name), c.base.later.outputs[output.Name]
		switch c.takeJournal(); {
		case version != 0 && version == c.base.plan.Evaluation.OutputVersion(output.Name) && output.AfterSensitive == output.BeforeSensitive:
			output.After, output.Action, output.Doubt = output.Before, plan.NoOp, addrs.Doubt{}
		case version != 0 && version == earlier.version && output.AfterSensitive == earlier.change.AfterSensitive && c.replay(earlier.journal):
			*output, memos[output.Name] = earlier.change, earlier
		default:
			c.settleOutput(made, output)
			memos[output.Name] = outputMemo{version, *output, c.takeJournal()}
		}
	}
	c.base.later.outputs = memos
}

func (c *comparison) settleOutput(made *plan.Plan, output *plan.OutputChange) {
	spelt, met := c.spellOutput(made, output)
	found := c.boundsOf(versions{output.Before, spelt, cty.NullVal(cty.DynamicPseudoType)}, c.base.outputs[output.Name], met)
	switch isCertain := found.isCertain || output.AfterSensitive != output.BeforeSensitive; {
	case !found.isDoubtful && !isCertain:
		output.After, output.Action, output.Doubt = output.Before, plan.NoOp, addrs.Doubt{}
	case isCertain:
		output.After, output.Doubt = found.most, addrs.Doubt{}
	default:
		output.After, output.Doubt = found.most, cmp.Or(output.Doubt, addrs.Doubt{Source: "output." + output.Name})
	}
}
