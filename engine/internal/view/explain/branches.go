package explain

import "github.com/planlens/planlens/engine/internal/lang/trace"

// wideBranch is the number of suspects from which on all that follows from a value is kept. Each of many objects may read a value that is made from as many others.
const wideBranch = 32

// maxBranchSteps bounds the memory of the branches that are kept.
const maxBranchSteps = 20_000

// branchKey has all that decides what follows from a suspect with no old value.
type branchKey struct {
	site                                        trace.Key
	isCertain, isPrivate, isConcealed, hasMoved bool
}

// visitOnce is visit, but follows a wide branch to its ends by itself, and only for the first trace that meets it.
func (t *investigation) visitOnce(s suspect, site trace.Key) []suspect {
	if s.before != nil || t.isBranch {
		return t.visit(s)
	}
	key := branchKey{site, s.isCertain, s.isPrivate, s.isConcealed, t.hasMoved}
	branch := t.branches[key]
	if branch == nil {
		count := len(t.steps)
		if further := t.visit(s); len(further)+len(t.steps)-count < wideBranch {
			return further
		}
		t.steps, t.parents = t.steps[:count], t.parents[:count]
		branch = &investigation{Explainer: t.Explainer, drafts: &renderer{Explainer: t.Explainer}, seen: map[trace.Key]bool{}, hasMoved: t.hasMoved, isBranch: true}
		first := s
		first.parent = -1
		branch.follow([]suspect{first})
		branch.sharedVisits, branch.seen = len(branch.seen), nil
		if t.branchSteps += len(branch.steps); t.branchSteps > maxBranchSteps {
			clear(t.branches)
			t.branchSteps = len(branch.steps)
		}
		t.branches[key] = branch
	}
	for _, parent := range branch.parents {
		if parent < 0 {
			t.parents = append(t.parents, s.parent)
		} else {
			t.parents = append(t.parents, parent+len(t.steps))
		}
	}
	t.steps, t.sharedVisits = append(t.steps, branch.steps...), t.sharedVisits+branch.sharedVisits
	return nil
}
