package explain

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/view/document"
)

// Hint says that some changes look like objects that only have new addresses.
type Hint struct {
	// From and To name the block, module or instance that looks renamed. They are equal for a shift.
	From, To string
	// ShiftedBy is set if the instances of a count have shifted. It is the argument whose values would
	// serve as the keys of a for_each.
	ShiftedBy string
	Changes   []*plan.Change
	// Moves holds the from and to of each moved block that would keep the objects.
	Moves [][2]string
}

// Hints finds renames and shifted indexes. It needs no configuration.
func (e *Explainer) Hints() []Hint {
	deleted, created := map[string][]*plan.Change{}, map[string][]*plan.Change{}
	counted := map[string][]*plan.Change{}
	for _, change := range e.plan.Changes {
		_, hasIndex := change.Addr.Key.(addrs.IntKey)
		if change.Deposed != "" || change.Addr.Resource.Mode != addrs.Managed {
			continue
		}
		if block := change.Addr.WithKey(nil).String(); hasIndex {
			counted[block] = append(counted[block], change)
		}
		if name := change.Addr.Resource.Type; change.Action == plan.Delete {
			deleted[name] = append(deleted[name], change)
		} else if change.Action == plan.Create {
			created[name] = append(created[name], change)
		}
	}
	var hints []Hint
	for _, block := range slices.Sorted(maps.Keys(counted)) {
		if hint, ok := e.shift(block, counted[block]); ok {
			hints = append(hints, hint)
		}
	}
	var renames []rename
	for _, name := range slices.Sorted(maps.Keys(deleted)) {
		renames = append(renames, matchRenames(deleted[name], created[name])...)
	}
	return append(hints, e.gatherRenames(renames)...)
}

type rename struct{ from, to *plan.Change }

// telling lists the attributes of a planned object that are known and not empty, and so help to identify it.
func telling(after document.Value) []string {
	var names []string
	for i, name := range after.Names {
		if item := after.Items[i]; item.IsKnown() && (item.Text != "" || len(item.Items) > 0) {
			names = append(names, name)
		}
	}
	return names
}

func signature(object document.Value, names []string) string {
	var key strings.Builder
	for _, name := range names {
		key.WriteString(document.Unordered(object.Get(name)).Fingerprint())
	}
	return key.String()
}

// matchRenames pairs each new object with a destroyed one that has all its known values: the only such
// one, or else the only one with its key and either its name or its module.
func matchRenames(deleted, created []*plan.Change) []rename {
	// Both sides are indexed once for each set of telling attributes, of which there are few.
	indexes := map[string]map[string][]*plan.Change{}
	taken := map[*plan.Change]bool{}
	var renames []rename
	for _, change := range created {
		after := document.FromCty(change.Load().After)
		names := telling(after)
		index := indexes[strings.Join(names, " ")]
		if index == nil {
			index = map[string][]*plan.Change{}
			indexes[strings.Join(names, " ")] = index
			for _, old := range deleted {
				for _, key := range likenesses(old.Addr, signature(document.FromCty(old.Load().Before), names)) {
					index[key] = append(index[key], old)
				}
			}
		}
		for _, key := range likenesses(change.Addr, signature(after, names)) {
			if alike := index[key]; len(alike) == 1 && !taken[alike[0]] && (len(names) > 0 || len(created) == len(deleted)) {
				renames, taken[alike[0]] = append(renames, rename{alike[0], change}), true
				break
			}
		}
	}
	return renames
}

func likenesses(addr addrs.ResourceInstance, values string) []string {
	local := addrs.ResourceInstance{Resource: addr.Resource, Key: addr.Key}
	unnamed := addrs.ResourceInstance{Module: addr.Module, Key: addr.Key}
	return []string{local.String() + "\n" + values, unnamed.String() + "\n" + values, values}
}

// gatherRenames writes one moved block for a whole module or resource if its instances keep their keys.
func (e *Explainer) gatherRenames(renames []rename) []Hint {
	var hints []Hint
	positions := map[[2]string]int{}
	targets := map[string]string{}
	for _, pair := range renames {
		move := e.widest(pair)
		if target, ok := targets[move[0]]; ok && target != move[1] {
			targets[move[0]] = ""
		} else {
			targets[move[0]] = move[1]
		}
	}
	for _, pair := range renames {
		move := e.widest(pair)
		blocks := move
		if targets[move[0]] == "" || move[0] == pair.from.Addr.String() {
			move = [2]string{pair.from.Addr.String(), pair.to.Addr.String()}
			blocks = [2]string{pair.from.Addr.WithKey(nil).String(), pair.to.Addr.WithKey(nil).String()}
		}
		if _, ok := positions[blocks]; !ok {
			positions[blocks], hints = len(hints), append(hints, Hint{From: move[0], To: move[1]})
		}
		hint := &hints[positions[blocks]]
		if hint.Changes = append(hint.Changes, pair.from, pair.to); len(hint.Moves) == 0 || hint.Moves[len(hint.Moves)-1] != move {
			hint.Moves = append(hint.Moves, move)
		}
	}
	return hints
}

// widest returns the from and to of the broadest moved block that covers a rename: a module, a resource or an instance.
func (e *Explainer) widest(r rename) [2]string {
	from, to := r.from.Addr, r.to.Addr
	isModuleGone := r.from.Reason == plan.DeleteBecauseNoModule || e.undeclared(from.Config()) == from.Module.Module().String()
	switch {
	case from.Key != to.Key:
	case from.Resource == to.Resource && len(from.Module) > 0 && len(to.Module) > 0 && isModuleGone:
		return [2]string{from.Module.String(), to.Module.String()}
	case r.from.Reason == plan.DeleteBecauseNoResourceConfig:
		return [2]string{from.WithKey(nil).String(), to.WithKey(nil).String()}
	}
	return [2]string{from.String(), to.String()}
}

// shift finds an argument whose values have moved from one index to another, as they do when an item
// is put into or taken out of the middle of a list.
func (e *Explainer) shift(block string, instances []*plan.Change) (Hint, bool) {
	isEdited := func(change *plan.Change) bool { return change.Action == plan.Update || change.Action.IsReplace() }
	first := slices.IndexFunc(instances, isEdited)
	if last := instances[len(instances)-1].Action; first < 0 || (last != plan.Delete && last != plan.Create) {
		return Hint{}, false
	}
	befores, afters := make([]document.Value, len(instances)), make([]document.Value, len(instances))
	for i, change := range instances {
		befores[i], afters[i] = document.FromCty(change.Load().Before), document.FromCty(change.Load().After)
	}
	for _, path := range stringPaths(afters[first], nil) {
		hint := Hint{From: block, To: block, ShiftedBy: strings.TrimPrefix(trace.FormatKeys(path), ".")}
		was, ok := e.positionsBy(befores, path)
		now, isUnique := e.positionsBy(afters, path)
		hasShifted := false
		for i := 0; ok && isUnique && i < len(instances); i++ {
			key := ValueAt(befores[i], path).Text
			if position, isKept := now[key]; isKept {
				hasShifted = hasShifted || position != was[key]
				hint.Moves = append(hint.Moves, [2]string{instances[i].Addr.String(), instances[i].Addr.WithKey(addrs.StringKey(key)).String()})
			}
		}
		if hasShifted {
			hint.Changes = slices.DeleteFunc(slices.Clone(instances), func(change *plan.Change) bool { return change.Action == plan.NoOp })
			return hint, true
		}
	}
	return Hint{}, false
}

// stringPaths lists the strings in an object and its maps, names first.
func stringPaths(object document.Value, within []addrs.Key) [][]addrs.Key {
	var paths [][]addrs.Key
	for i, name := range object.Names {
		path := append(slices.Clip(within), addrs.StringKey(name))
		if item := object.Items[i]; item.Kind == document.String {
			paths = append(paths, path)
		} else if len(within) == 0 {
			paths = append(paths, stringPaths(item, path)...)
		}
	}
	isName := func(path []addrs.Key) int { return strings.Count(strings.ToLower(trace.FormatKeys(path)), "name") }
	order.Sort(paths, func(a, b []addrs.Key) int { return cmp.Or(len(a)-len(b), isName(b)-isName(a)) })
	return paths
}

// positionsBy maps the string at a path in each object to the object's position. It reports false unless the strings are unique, short and not secret.
func (e *Explainer) positionsBy(objects []document.Value, path []addrs.Key) (map[string]int, bool) {
	positions := map[string]int{}
	for i, object := range objects {
		if object.Kind == document.Null {
			continue
		}
		key := ValueAt(object, path)
		if _, isRepeated := positions[key.Text]; isRepeated || key.Text == "" || len(key.Text) > maxHoleName || key.Sensitive || e.HoldsSecret(key.Text) {
			return nil, false
		}
		positions[key.Text] = i
	}
	return positions, true
}
