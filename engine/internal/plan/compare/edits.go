package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/plan"
)

// accounting finds the differences between two revisions that no change in the plan shows.
type accounting struct {
	*comparison
	ctx  context.Context
	plan *plan.Plan
	// static traces each module by itself in the base revision and in the later one, for any inputs.
	static [2]*revision
	// rehearsing returns the base revision with a speller of its own, so that the next plan finds the base's stand-ins as this one did.
	rehearsing func() *revision
	effects    *effects
	edits      []*edit
	// shown has the origin of each difference that a change shows.
	shown map[string]bool
}

// edit is a plan.Edit whose differences have not been sifted yet.
type edit struct {
	plan.Edit
	// isSetting is set for what decides which state and which account all the rest is about.
	isSetting bool
	// isWhole is set if the edit counts even with no differences to list, as when a block is removed.
	isWhole     bool
	differences []trace.Difference
	// download is the outermost downloaded module around an edit that changes no object with these variables.
	download *config.Tree
}

func (c *comparison) account(ctx context.Context, made *plan.Plan, request plan.Request) {
	a := &accounting{comparison: c, ctx: ctx, plan: made, effects: effectsOf(made), shown: map[string]bool{}}
	a.rehearsing = sync.OnceValue(func() *revision { return &revision{speller: c.base.clone(), terms: c.base.terms, secrets: c.secrets} })
	for side := range a.static {
		a.static[side] = newRevision(c.speller)
		a.static[side].terms.IsStatic = true
	}
	if a.lacksSource() {
		a.withoutSource()
		return
	}
	a.undecided()
	memos := map[addrs.Module]*declarationsMemo{}
	for tree := range made.Config.All() {
		if earlier := c.base.plan.Config.Descendant(tree.Path); earlier != nil && a.isInBoth() && tree.Unavailable+earlier.Unavailable == "" {
			memos[tree.Path] = a.declarations(earlier, tree, c.base.later.declarations[tree.Path])
		}
	}
	c.base.later.declarations = memos
	if a.isInBoth() {
		a.lockFile()
		a.variableValues()
		if !request.InReview {
			a.unreadVariableFiles(request.Variables)
		}
		a.unitSettings()
		a.unitInputs()
	}
	made.Edits = a.withRevisionEdits(a.sifted())
	a.dropIdleOverrides()
}

// add notes an edit, or adds to the one that has its address.
func (a *accounting) add(next edit) {
	i := slices.IndexFunc(a.edits, func(each *edit) bool { return each.Address == next.Address })
	if i < 0 {
		a.edits = append(a.edits, &next)
		return
	}
	found := a.edits[i]
	found.differences, found.isWhole = append(found.differences, next.differences...), found.isWhole || next.isWhole
	if next.download == nil {
		found.download = nil
	}
	if next.IsDestructive && !found.IsDestructive {
		found.Reason, found.IsDestructive = next.Reason, true
	}
}

// sifted lists each difference once, and none that a change shows.
func (a *accounting) sifted() (edits []plan.Edit) {
	const mostDifferences = 40
	rank := func(each *edit) int {
		isListed := each.download == nil
		return slices.Index([]bool{each.isSetting, each.IsDestructive && isListed, isListed, each.IsDestructive, true}, true)
	}
	order.Sort(a.edits, func(x, y *edit) int { return cmp.Or(rank(x)-rank(y), strings.Compare(x.Address, y.Address)) })
	listed := map[string]string{}
	var idle []*edit
	for _, each := range a.edits {
		var sharedWith []string
		for _, difference := range each.differences {
			printed := printedDifference("", difference)
			switch first := listed[difference.Origin]; {
			case a.shown[difference.Origin] && !each.isWhole, slices.Contains(each.Differences, printed):
			case first != "" && first != each.Address:
				sharedWith = append(sharedWith, first)
			case first == "":
				each.Differences = append(each.Differences, printed)
				if difference.Origin != "" {
					listed[difference.Origin] = each.Address
				}
			}
		}
		if len(each.Differences) == 0 && len(sharedWith) > 0 && each.isWhole {
			each.Reason += " It reads what is edited under " + sharedWith[0] + "."
		}
		if len(each.Differences) > mostDifferences {
			each.Reason += fmt.Sprintf(" Of %d edited values, the first %d are listed.", len(each.Differences), mostDifferences)
			each.Differences = each.Differences[:mostDifferences]
		}
		switch {
		case len(each.Differences) == 0 && !each.isWhole:
		case each.download != nil:
			idle = append(idle, each)
		default:
			edits = append(edits, each.Edit)
		}
	}
	return append(edits, summedUp(idle)...)
}

// printedDifference words where a difference lies, within an argument or, if that is empty, within a block.
func printedDifference(argument string, found trace.Difference) plan.Difference {
	where := strings.TrimPrefix(argument+found.Path, ".")
	if found.Through != "" {
		where = strings.TrimPrefix(strings.TrimPrefix(argument, ".")+", through "+found.Through+" at "+strings.TrimPrefix(found.Path, "."), ", ")
	}
	return plan.Difference{Where: strings.TrimSuffix(where, " at "), Before: found.Before, After: found.After}
}

func (a *accounting) note(address, reason string, at hcl.Range, differences []trace.Difference) {
	if len(differences) > 0 {
		a.add(edit{Edit: plan.Edit{Address: address, Reason: reason, Range: at}, differences: differences})
	}
}

// dropIdleOverrides keeps the stub of an override only where one could decide something that is edited.
func (a *accounting) dropIdleOverrides() {
	for _, result := range a.plan.Data {
		if !a.effects.undecidedBy[declaration{result.Addr.Config().Module, result.Addr.Resource.String()}] {
			result.Override = ""
		}
	}
}
