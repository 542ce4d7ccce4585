package compare

import (
	"slices"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/plan"
)

// Stays implements plan.Comparison.
func (c *comparison) Stays(walk *eval.Result, undecided addrs.Target) bool {
	now, before := c.terms.Undecided(walk, undecided), c.base.undecided[c.base.earlierAddress(walk.Graph.Config, undecided).String()]
	// The leaf's name is the block's, which a moved block may have changed.
	return before != nil && trace.NewTerm(trace.Leaf, before.Name, now.Parts...).Equals(before)
}

// earlierAddress follows back the moved blocks that rename a whole block or call within its module.
func (b *Base) earlierAddress(root *config.Tree, target addrs.Target) addrs.Target {
	if b.declares(target) {
		// A moved block that leads here was applied before.
		return target
	}
	within, local := target.Module, addrs.Target{Resource: target.Resource}
	if last := len(target.Module) - 1; target.IsModule() {
		within, local = target.Module[:last], addrs.Target{Module: target.Module[last:]}
	}
	for _, moved := range root.Descendant(within.Module()).Moved {
		if moved.To.String() == local.String() {
			return addrs.Target{Module: slices.Concat(within, moved.From.Module), Resource: moved.From.Resource, Key: moved.From.Key}
		}
	}
	return target
}

// settleUndecided says which undecided items are as they were, and leaves undecided what was so in the base.
func (c *comparison) settleUndecided(made *plan.Plan) {
	now := map[string]bool{}
	for i, undecided := range made.Undecided {
		now[undecided.Addr.String()], now[c.base.earlierAddress(made.Config, undecided.Addr).String()] = true, true
		made.Undecided[i].Unchanged = c.Stays(made.Evaluation, undecided.Addr)
	}
	for _, earlier := range c.base.plan.Undecided {
		switch {
		case now[earlier.Addr.String()] || (made.IsPartial() && !covers(made, earlier.Addr)):
		case !covers(made, earlier.Addr):
			c.gone = append(c.gone, earlier)
		default:
			made.Changes = slices.DeleteFunc(made.Changes, func(change *plan.Change) bool {
				return change.Action == plan.Create && earlier.Addr.Contains(change.Addr)
			})
			made.Undecided = append(made.Undecided, plan.Undecided{Addr: earlier.Addr, Cause: "It was undecided in the base revision, so what it had made is not known. " + earlier.Cause})
		}
	}
	order.Sort(made.Undecided, func(a, b plan.Undecided) int { return a.Addr.Instance().Compare(b.Addr.Instance()) })
}

func covers(made *plan.Plan, target addrs.Target) bool {
	return slices.ContainsFunc(made.Changes, func(change *plan.Change) bool { return target.Contains(change.Addr) }) ||
		slices.ContainsFunc(made.Undecided, func(item plan.Undecided) bool { return item.Addr.IsModule() && item.Addr.Contains(target.Instance()) })
}

// blockAddress is a target's without the keys of its modules, so that the edit of a block is listed once.
func blockAddress(target addrs.Target) string {
	if target.IsModule() {
		return target.Module.Module().String()
	}
	return target.Instance().Config().String()
}

// undecided accounts for the blocks and calls whose instances are not known in one revision or both.
func (a *accounting) undecided() {
	for _, item := range a.gone {
		a.add(a.removal(item))
	}
	for _, item := range a.plan.Undecided {
		module := a.plan.Evaluation.Module(item.Addr.Module)
		if item.Unchanged || item.Range.Filename == "" || (!item.Addr.IsModule() && item.Addr.Resource.Mode != addrs.Managed) {
			continue
		}
		found := edit{Edit: plan.Edit{Address: blockAddress(item.Addr), Range: item.Range}, isWhole: true}
		earlier := a.base.earlierAddress(a.plan.Config, item.Addr)
		before, now := a.base.undecided[earlier.String()], a.terms.Undecided(a.plan.Evaluation, item.Addr)
		switch {
		case before == nil && !a.base.declares(earlier):
			found.Reason = "It is new, and its instances are not known."
			found.differences = trace.Differences(trace.NewTerm(trace.Collection, ""), now.Parts[0], a.secretsOf(item.Addr))
		case before == nil:
			found.Reason, found.IsDestructive = "Its instances are no longer known, so any that it had may be destroyed.", len(item.Objects) > 0
		case item.Addr.IsModule():
			found.Reason = "The module's files are not available, so what this does to its objects is not known."
			if a.plan.Config.Descendant(item.Addr.Module.Module()).Unavailable == "" {
				found.Reason = "Its instances are not known, so neither is what this does to them."
			}
			found.differences = trace.Differences(before.Parts[0], now.Parts[0], a.secretsOf(item.Addr))
			found.isWhole = len(found.differences) > 0
		default:
			found.differences = trace.Differences(before.Parts[0], now.Parts[0], a.secretsOf(item.Addr))
			found.isWhole = len(found.differences) > 0
			change := a.rehearsed([2]*revision{a.rehearsing(), a.revision}, a.base.anyInstance(earlier), module.AnyInstance(item.Addr.Resource))
			found.Reason, found.IsDestructive = effectOf(change, found.differences)
			found.Reason += " Its instances are not known."
		}
		a.add(found)
	}
}

func (b *Base) anyInstance(block addrs.Target) *eval.Instance {
	if b.anyInstances[block.String()] == nil {
		b.anyInstances[block.String()] = b.plan.Evaluation.Module(block.Module).AnyInstance(block.Resource)
	}
	return b.anyInstances[block.String()]
}

func (b *Base) declares(target addrs.Target) bool {
	if target.IsModule() {
		return b.plan.Config.Descendant(target.Module.Module()) != nil
	}
	return b.plan.Config.Resource(target.Instance().Config()) != nil
}

// removal is the edit for what was undecided in the base revision, and has no instances in the later one.
func (a *accounting) removal(item plan.Undecided) edit {
	found := edit{Edit: plan.Edit{Address: blockAddress(item.Addr), IsDestructive: true}, isWhole: true}
	inside := item.Addr.Instance().Config()
	switch removed := a.plan.Config.RemovedBlock(inside); {
	case !item.Addr.IsModule() && item.Addr.Resource.Mode != addrs.Managed:
		return edit{Edit: plan.Edit{Address: found.Address}}
	case removed != nil && !removed.Destroy:
		found.Reason, found.IsDestructive = "It is removed, and its objects leave the state without being destroyed.", false
	case a.plan.Config.Descendant(inside.Module) != nil && (item.Addr.IsModule() || a.plan.Config.Resource(inside) != nil):
		found.Reason = "It has no instances any more, so each that exists is destroyed."
	case item.Addr.IsModule():
		found.Reason = "The module is removed, so all that it made is destroyed."
	default:
		found.Reason = "It is removed, so each instance that exists is destroyed."
	}
	if a.isMoved(item.Addr) {
		found.Reason += " A moved block may keep some of them."
	}
	return found
}

func (a *accounting) isMoved(target addrs.Target) bool {
	for tree := range a.plan.Config.All() {
		if slices.ContainsFunc(tree.Moved, func(moved *config.Moved) bool {
			return strings.HasPrefix(tree.Path.Qualify(blockAddress(moved.From))+".", blockAddress(target)+".")
		}) {
			return true
		}
	}
	return false
}
