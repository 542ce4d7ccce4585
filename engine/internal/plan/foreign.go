package plan

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/order"
)

// Unread decodes a change's values on demand: the attributes that keep accepts, or all if keep is nil. Decoding a whole large plan takes seconds in a
// browser, and a reader opens few of its changes.
type Unread func(keep func(name string) bool) (before, after cty.Value)

// Load decodes Before and After, if that has not been done yet, and returns the change.
func (c *Change) Load() *Change {
	if c.Unread != nil {
		c.Before, c.After = c.Unread(nil)
		c.Unread = nil
	}
	return c
}

// Peek returns Before and After without loading all of them. The results include at least the parts that are sensitive on either side, and those under a
// name that keep accepts.
func (c *Change) Peek(keep func(name string) bool) (before, after cty.Value) {
	if c.Unread != nil {
		return c.Unread(keep)
	}
	return c.Before, c.After
}

// IsValid reports whether an action that was read from a file is one of the known ones.
func (a Action) IsValid() bool {
	return slices.Contains([]Action{NoOp, Create, Read, Update, Delete, DeleteThenCreate, CreateThenDelete, Forget, ForgetThenCreate, Open}, a)
}

// UnknownAction returns the Undecided entry for a change, in another tool's plan, whose action planlens does not know.
func UnknownAction(addr addrs.ResourceInstance, action string) Undecided {
	return Undecided{
		Addr:    addrs.Target(addr.WithKey(nil)),
		Cause:   "The plan gives it the action " + action + ", which planlens does not know. Read it with the tool that made the plan.",
		Objects: []addrs.ResourceInstance{addr},
	}
}

// SortAsRead sorts the changes, drift and outputs of a plan that was read from another tool's file.
func (p *Plan) SortAsRead() {
	order.Sort(p.Changes, compareChanges)
	order.Sort(p.Drift, compareChanges)
	order.Sort(p.Outputs, func(a, b *OutputChange) int { return cmp.Compare(a.Name, b.Name) })
}
