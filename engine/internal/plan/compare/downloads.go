package compare

import (
	"fmt"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/plan"
)

// addIdle notes an edit that changes no object with these variables. A new version of a downloaded module has such edits by the dozen, in
// all that the caller does not use, so they are summed up under its call.
func (d declared) addIdle(found edit) {
	if !d.isInUndecidedModule() {
		for tree := d.tree(); tree.Parent != nil; tree = tree.Parent {
			if !tree.IsLocal() {
				found.download = tree
			}
		}
	}
	d.add(found)
}

// summedUp replaces the idle edits within each downloaded module with one edit of its call.
func summedUp(idle []*edit) (edits []plan.Edit) {
	const mostNames = 5
	byModule := map[*config.Tree][]*edit{}
	for _, each := range idle {
		byModule[each.download] = append(byModule[each.download], each)
	}
	for tree, within := range byModule {
		address, destructive := tree.Path.String(), 0
		var names []string
		for _, each := range within {
			names = append(names, strings.TrimPrefix(each.Address, address+"."))
			if each.IsDestructive {
				destructive++
			}
		}
		listed := strings.Join(names[:min(len(names), mostNames)], ", ")
		if len(names) > mostNames {
			listed += fmt.Sprintf(" and %d more", len(names)-mostNames)
		}
		reason := "Its code differs in what changes no object with these variables in this workspace: " + listed + "."
		if destructive > 0 {
			reason += fmt.Sprintf(" With other variables, %d of these may destroy objects.", destructive)
		}
		edits = append(edits, plan.Edit{Address: address, Reason: reason, Range: tree.Call.Range})
	}
	order.Sort(edits, func(x, y plan.Edit) int { return strings.Compare(x.Address, y.Address) })
	return edits
}
