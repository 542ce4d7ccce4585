package predict

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/offline/pack/format"
)

// maxPairings bounds the search for the stored object that a changed one is most like.
const maxPairings = 2500

// set plans a set of objects. A stored object that the configuration leaves unchanged is kept. The others are paired with the configured objects most like
// them, and the rest are added or removed.
func (w *walk) set(at *place, name string, stored, written []member) (planned []member, gravest format.Effect) {
	gravest = format.Ignored
	var changed []cty.Value
	candidates, isKept := w.candidatesAmong(at, name, stored), make([]bool, len(stored))
	for _, m := range written {
		positions := candidates.of(m.object)
		i := slices.IndexFunc(positions, func(i int) bool { return !isKept[i] && w.unchanged(at.inner(name, nil, stored[i].object, m.object)) })
		if i < 0 {
			changed = append(changed, m.object)
			continue
		}
		kept := stored[positions[i]]
		if w.updating {
			kept.object, _ = w.object(at.inner(name, nil, kept.object, m.object))
		}
		planned, isKept[positions[i]] = append(planned, kept), true
	}
	var left []member
	for i, m := range stored {
		if !isKept[i] {
			left = append(left, m)
		}
	}
	stored = left
	search := len(changed)*len(stored) <= maxPairings
	for _, object := range changed {
		var effect format.Effect
		if len(stored) == 0 {
			object, effect = w.added(at, name, object)
		} else {
			i := 0
			if search && len(stored) > 1 {
				i = w.mostLike(at, name, stored, object)
			}
			object, effect = w.exchanged(at.inner(name, nil, stored[i].object, object))
			stored = without(stored, i)
		}
		planned, gravest = append(planned, member{object: object}), format.Gravest(gravest, effect)
	}
	for _, m := range stored {
		gravest = format.Gravest(gravest, w.removed(at, name, m.object))
	}
	return planned, gravest
}

func (w *walk) mostLike(at *place, name string, stored []member, object cty.Value) (best int) {
	fewest := -1
	for i, candidate := range stored {
		inner, differences := at.inner(name, nil, candidate.object, object), 0
		for _, field := range inner.block.Names() {
			if _, effect := w.field(inner, field); effect != format.Ignored {
				differences++
			}
		}
		if fewest < 0 || differences < fewest {
			best, fewest = i, differences
		}
	}
	return best
}

// exchanged plans a changed member of a set. The plugin SDK sees a different object, so each argument of the old one is unset and each of the new one is
// set.
func (w *walk) exchanged(at *place) (cty.Value, format.Effect) {
	value, effect := w.object(at)
	if w.Type.Strict {
		return value, effect
	}
	return w.fresh(at), format.Gravest(effect, w.carried(at, at.prior, format.Unset), w.carried(at, at.config, format.Set))
}
