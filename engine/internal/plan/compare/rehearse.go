package compare

import (
	"strings"

	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/plan"
)

// effectOf says what an edit does to each instance of a block, given the change of one with an unknown key.
func effectOf(change *plan.Change, differences []trace.Difference) (sentence string, isDestructive bool) {
	var isRepeatedAnew, hasNewValues bool
	for _, each := range differences {
		if isRepetition(firstName(each.Path), each.Path) {
			// Below the keys of a map lie only the values of each.value.
			isBelowKeys := strings.Count(each.Path, ".") > 2
			isRepeatedAnew, hasNewValues = isRepeatedAnew || !isBelowKeys, hasNewValues || isBelowKeys
		}
	}
	switch {
	case change == nil:
		sentence = "What this does to an instance is not known."
	case change.Action == plan.NoOp && isRepeatedAnew:
		return "This may add, destroy or change instances.", true
	case change.Action == plan.NoOp && hasNewValues:
		sentence = "This may change the instances whose each.value is edited."
	case change.Action == plan.NoOp:
		sentence = "This changes no instance."
	case change.Uncertainty == plan.UpdateOrReplace:
		sentence = "This updates or replaces each instance that exists."
	case change.Uncertainty == plan.MayChange && change.Action.IsReplace():
		sentence = "This may replace each instance that exists."
	case change.Uncertainty == plan.MayChange:
		sentence = "This may update each instance that exists."
	case change.Action.IsReplace():
		sentence = "This replaces each instance that exists."
	default:
		sentence = "This updates each instance that exists."
	}
	if isRepeatedAnew {
		sentence += " It may add or destroy instances too."
	}
	return sentence, isRepeatedAnew || (change != nil && change.Action.Destroys())
}

// rehearsed plans an instance with an unknown key against what the base revision would have made of it. It
// returns nil if either cannot be planned.
func (a *accounting) rehearsed(sides [2]*revision, before, after *eval.Instance) *plan.Change {
	if before == nil || after == nil {
		return nil
	}
	oldConfig, oldDiags := before.Config()
	newConfig, diags := after.Config()
	if oldDiags.HasErrors() || diags.HasErrors() {
		return nil
	}
	proposal, diags := plan.Propose(a.ctx, before, oldConfig, plan.NoPrior(before.Block.Type))
	if diags.HasErrors() {
		return nil
	}
	earlier := sides[0].apply(before, plan.Arguments{Config: oldConfig})
	sensitive := sides[0].fill(a.ctx, before, earlier, proposal.After)
	arguments, _ := sides[1].settle(after, before.Addr, earlier, plan.Arguments{Config: newConfig})
	return plan.Rehearse(a.ctx, after, arguments, marks.Apply(earlier.filled, marks.Sensitive, sensitive))
}
