package plan

import (
	"cmp"
	"slices"

	"github.com/planlens/planlens/engine/internal/addrs"
)

// IsValid reports whether an action that was read from a file is one of the known ones.
func (a Action) IsValid() bool {
	return slices.Contains([]Action{NoOp, Create, Read, Update, Delete, DeleteThenCreate, CreateThenDelete, Forget}, a)
}

// UnknownAction stands for a change, in another tool's plan, whose action is newer than planlens.
func UnknownAction(addr addrs.ResourceInstance, action string) Undecided {
	return Undecided{
		Addr:    addrs.Target(addr.WithKey(nil)),
		Cause:   "The plan gives it the action " + action + ", which planlens does not know. Read it with the tool that made the plan.",
		Objects: []addrs.ResourceInstance{addr},
	}
}

// SortAsRead puts the changes and outputs of a plan that was read from another tool's file in order.
func (p *Plan) SortAsRead() {
	byAddress := func(a, b *Change) int { return cmp.Or(a.Addr.Compare(b.Addr), cmp.Compare(a.Deposed, b.Deposed)) }
	slices.SortFunc(p.Changes, byAddress)
	slices.SortFunc(p.Drift, byAddress)
	slices.SortFunc(p.Outputs, func(a, b *OutputChange) int { return cmp.Compare(a.Name, b.Name) })
}
