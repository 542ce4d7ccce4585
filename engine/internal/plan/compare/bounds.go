package compare

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/trace"
)

// bounds is how far an argument or an output may have changed between the revisions.
type bounds struct {
	// most is the new value, with an unknown wherever it may differ from the old one in a way that stand-ins
	// do not tell. least has the old value in those places.
	most, least cty.Value
	// isCertain is set if some part surely changes, and isDoubtful if some part may.
	isCertain, isDoubtful bool
	// isEdited is set unless all that is doubtful is written as before, and only reads what the plan may change.
	isEdited bool
}

// versions is one value in both revisions, with stand-ins.
type versions struct {
	old, now cty.Value
	// planned is the old value as its provider planned it, which is unknown where that fills it in.
	planned cty.Value
}

func (v versions) at(key addrs.Key) versions {
	planned, _ := v.planned.Unmark()
	return versions{item(v.old, key), item(v.now, key), item(planned, key)}
}

// boundsOf compares an argument or an output, given the unknowns that each revision has in it.
func (r *revision) boundsOf(value versions, old, now unknowns) bounds {
	areAlike := maps.Equal(old.unspelt, now.unspelt)
	if areAlike && len(now.unspelt) > 0 {
		value.old, value.now = withNulls(value.old), withNulls(value.now)
	}
	found := r.bound(value, now.pending)
	if !found.isCertain && !found.isDoubtful && (!areAlike || len(old.terms) != len(now.terms)) && len(old.terms)+len(now.terms) > 0 {
		// What differs does not show in the stand-ins.
		found = bounds{most: cty.UnknownVal(value.now.Type()).WithSameMarks(value.now), least: withNulls(value.old), isDoubtful: true, isEdited: true}
	}
	for path, term := range now.terms {
		if _, isUnspelt := now.unspelt[path]; isUnspelt && term.IsNew {
			found.least, found.isCertain, found.isDoubtful = found.most, true, false
		}
	}
	return found
}

func (r *revision) bound(value versions, pending map[string]*trace.Term) bounds {
	old, oldMarks := value.old.Unmark()
	now, marks := value.now.Unmark()
	found := r.boundUnmarked(versions{old, now, value.planned}, pending)
	found.most, found.least = found.most.WithMarks(marks), found.least.WithMarks(marks)
	found.isCertain = found.isCertain || !maps.Equal(oldMarks, marks)
	return found
}

func (r *revision) boundUnmarked(value versions, pending map[string]*trace.Term) bounds {
	old, now := value.old, value.now
	isSame := ((now.IsNull() && old.IsNull()) || values.RawEquals(now, old)) && values.IsWhollyKnown(now)
	if isSame && len(pending) == 0 {
		return bounds{most: now, least: now}
	}
	if old.IsNull() && !now.IsNull() && !value.planned.IsKnown() {
		// What is written now may be just what the provider had chosen.
		old = cty.UnknownVal(old.Type())
	}
	if keys, ok := r.keysOf(now); ok && len(keys) > 0 {
		if oldKeys, ok := r.keysOf(old); ok || old.IsNull() {
			return r.boundItems(value, keys, !slices.Equal(keys, oldKeys), pending)
		}
	}
	if now.Type().IsSetType() && values.Length(now) == 1 && values.Length(old) == 1 && !r.isHole(now) && !r.isHole(old) {
		lone := versions{old: cty.TupleVal(old.AsValueSlice()), now: cty.TupleVal(now.AsValueSlice()), planned: cty.NullVal(cty.DynamicPseudoType)}
		found := r.boundItems(lone, []addrs.Key{addrs.IntKey(0)}, false, pending)
		return found.orElse(value)
	}
	unknown, isNew, mayBeNew := cty.UnknownVal(now.Type()), false, false
	for _, part := range cty.DeepValues(now) {
		if term := pending[values.Text(part)]; term != nil {
			isNew, mayBeNew = isNew || term.IsNew, true
		}
	}
	plainOld, _ := values.UnmarkDeep(old)
	plainNow, _ := values.UnmarkDeep(now)
	isDifferent := !isSame && (r.differ(plainOld, plainNow, false) || (!r.holdsStandIn(plainOld) && !r.holdsStandIn(plainNow)))
	switch {
	case isNew:
		return bounds{most: unknown, least: unknown, isCertain: true}
	case isDifferent && mayBeNew:
		return bounds{most: unknown, least: now, isCertain: true, isDoubtful: true}
	case isDifferent:
		return bounds{most: now, least: withNulls(now), isCertain: true, isDoubtful: !values.IsWhollyKnown(now)}
	case isSame && !mayBeNew:
		return bounds{most: now, least: now}
	case !r.holdsStandIn(plainNow) && !isZero(plainNow):
		// A zero would read as no change from the null that the pretend state has for an unknown number or bool.
		unknown = now
	}
	return bounds{most: unknown, least: withNulls(value.old), isDoubtful: true, isEdited: !isSame && now.IsKnown()}
}

func (r *revision) keysOf(value cty.Value) ([]addrs.Key, bool) {
	keys, ok := trace.KeysOf(value)
	return keys, ok && !r.isHole(value)
}

func (r *revision) boundItems(value versions, keys []addrs.Key, keysDiffer bool, pending map[string]*trace.Term) bounds {
	all := bounds{isCertain: keysDiffer}
	most, least := make([]cty.Value, len(keys)), make([]cty.Value, len(keys))
	for i, key := range keys {
		found := r.bound(value.at(key), pending)
		if most[i], least[i] = found.most, found.least; keysDiffer && found.least.IsNull() && found.isDoubtful {
			// An item that is added stays so, whatever it holds.
			least[i] = withNulls(value.at(key).now)
		}
		all.isCertain, all.isDoubtful, all.isEdited = all.isCertain || found.isCertain, all.isDoubtful || found.isDoubtful, all.isEdited || found.isEdited
	}
	all.most, all.least = collect(keys, most), collect(keys, least)
	return all.orElse(value)
}

// orElse keeps the values whole where nothing in them was replaced, since collecting items loses their type.
func (b bounds) orElse(value versions) bounds {
	if !b.isDoubtful && values.IsWhollyKnown(b.most) {
		b.most, b.least, b.isCertain = value.now, value.now, !values.RawEquals(value.now, value.old)
	} else if !b.isCertain {
		b.least = withNulls(value.old)
	}
	return b
}

func isZero(value cty.Value) bool {
	return value.IsNull() || value.RawEquals(cty.False) || value.RawEquals(cty.Zero) || (value.CanIterateElements() && value.LengthInt() == 0)
}
