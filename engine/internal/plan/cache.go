package plan

import (
	"slices"
	"sync/atomic"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/state"
)

// Cache lets a preview plan again only what an edit has touched. The zero value is ready, and it
// serves one preview at a time.
type Cache struct {
	evaluation eval.Cache
	// The other fields are the inputs that every entry depends on. The cache is emptied when one changes.
	state     *state.State
	workspace string
	place     files.Place
	replace   []addrs.ResourceInstance
}

// cacheFor returns the evaluation cache to use for a request, or nil if it must be planned from scratch.
func cacheFor(request Request) *eval.Cache {
	m := request.Cache
	if m == nil || !request.Preview || request.Mode != Normal || request.IsPartial() {
		return nil
	}
	if m.state != request.State || m.workspace != request.Workspace || !m.place.LooksLike(request.Folder.Place()) ||
		!slices.EqualFunc(m.replace, request.Replace, addrs.ResourceInstance.Equal) {
		m.evaluation.Forget()
		m.state, m.workspace, m.place, m.replace = request.State, request.Workspace, request.Folder.Place(), request.Replace
	}
	m.evaluation.IsTraced = request.Comparison != nil
	return &m.evaluation
}

// ForLater returns a copy of the base revision's cache, for the request that plans the later revision against it. To the copy, that is one more edit.
func (m *Cache) ForLater(request Request) *Cache {
	return &Cache{evaluation: m.evaluation.Clone(), state: request.State, workspace: m.workspace, place: m.place, replace: request.Replace}
}

// memo is the cached planning of one managed instance, kept in eval.Outcome.Memo for the next preview.
type memo struct {
	stored *state.Object
	prior  Prior
	change *Change
	// compared is the Memo that the comparison, if there is one, gave for the instance.
	compared any
}

// memoOf returns the last preview's memo of an instance, if that started from the same stored object.
func memoOf(instance *eval.Instance, stored *state.Object) *memo {
	if instance.Earlier == nil {
		return nil
	}
	if earlier, ok := instance.Earlier.Memo.(*memo); ok && earlier.stored == stored {
		return earlier
	}
	return nil
}

// isSelfContained reports whether a change follows from its instance's arguments and stored object alone.
func (p *planner) isSelfContained(instance *eval.Instance) bool {
	return instance.Import == nil && len(instance.Block.Config.ReplaceTriggeredBy) == 0 && p.moves.Origin(instance.Addr) == nil
}

// repeat adds the cached change to the plan. It reports false, and adds nothing, if that change may be out of date.
func (p *planner) repeat(instance *eval.Instance, earlier *memo) bool {
	if earlier == nil || !instance.IsAsBefore || !p.isSelfContained(instance) {
		return false
	}
	change := *earlier.change
	if change.Provider != p.objects.spelt(instance.ProviderAddr) || change.CreateBeforeDestroy != p.createsFirst(instance.Block) {
		return false
	}
	change.Addr, change.Type = instance.Addr, instance.Block.Type
	if p.Comparison != nil && !p.Comparison.Repeat(instance, &change, earlier.compared) {
		return false
	}
	p.add(&change)
	return true
}

// remember gives an outcome the memo by which the next plan can repeat it, if it can.
func (m *managedPlanning) remember(outcome *eval.Outcome, stored *state.Object) {
	switch {
	case m.Comparison != nil && m.Comparison.IsApplied():
		// The later revision gets the comparison's own memo.
		m.change.isUnmarked = new(atomic.Bool)
	case m.cache != nil && len(m.diags) == 0 && m.isSelfContained(m.instance):
		outcome.Memo, m.change.isUnmarked = &memo{stored, m.prior, m.change, outcome.Memo}, new(atomic.Bool)
	default:
		outcome.Memo = nil
	}
}
