package repo

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/order"
)

// Side is a root in one environment, as one revision has it.
type Side struct {
	Path string
	Environment
}

// Pair is what is compared. One side is nil if the root or the environment is added or removed.
type Pair struct {
	Before, After *Side
	// Why says what makes the folder a root.
	Why string
	// IsWholeRoot is set if the side that is nil lacks the root, and not just this environment.
	IsWholeRoot bool
}

// Latest returns the later side, unless that is removed.
func (p Pair) Latest() *Side { return cmp.Or(p.After, p.Before) }

// Match finds the roots of two revisions, and pairs them and their environments. They are in order of their paths.
func Match(before, after *Revision) (pairs []Pair) {
	// While a folder has a syntax error, its place among the others is taken from the revision in which it has none.
	outlineIn := func(own, other *Revision) func(string) *Outline {
		return func(dir string) *Outline {
			if own.Outline(dir).IsBroken && len(other.Outline(dir).Files) > 0 {
				return other.Outline(dir)
			}
			return own.Outline(dir)
		}
	}
	was, is := before.findRoots(outlineIn(before, after)), after.findRoots(outlineIn(after, before))
	// A module that loses its last caller does not become a root by that.
	wasUsed := before.findUse(outlineIn(before, after))
	maps.DeleteFunc(is, func(dir, _ string) bool {
		return was[dir] == "" && wasUsed.isCalled(dir, before.Outline(dir)) && before.Outline(dir).Digest == after.Outline(dir).Digest && !after.isDeclared(dir)
	})
	after.keepRoots(is, was, outlineIn(after, before))
	before.keepRoots(was, is, outlineIn(before, after))
	earlier, later := byPath(before.describe(was)), byPath(after.describe(is))
	renamed := renames(before, after, onlyIn(earlier, later), onlyIn(later, earlier))
	for dir, root := range later {
		from := cmp.Or(renamed[dir], dir)
		pairs = append(pairs, pairEnvironments(before, after, earlier[from], root)...)
		delete(earlier, from)
	}
	for _, root := range earlier {
		pairs = append(pairs, pairEnvironments(before, after, root, nil)...)
	}
	order.Sort(pairs, func(a, b Pair) int {
		return cmp.Or(strings.Compare(a.Latest().Path, b.Latest().Path), strings.Compare(a.Latest().Name, b.Latest().Name))
	})
	return pairs
}

// keepRoots adds the other revision's roots whose folders are still here, and are not called as modules. So an edit
// that hides a root from the search does not hide what else happens to it.
func (r *Revision) keepRoots(own, others map[string]string, outline func(string) *Outline) {
	used := r.findUse(outline)
	for dir, why := range others {
		if of := outline(dir); own[dir] == "" && len(of.Files) > 0 && (!used.isCalled(dir, of) || (of.backend != "" && !used.sources[dir])) {
			own[dir] = why
		}
	}
}

// isDeclared reports whether a file says that a folder is a root.
func (r *Revision) isDeclared(dir string) bool {
	return r.IsUnit(dir) || len(r.projects[dir]) > 0 || r.settings.rootAt(dir) != nil
}

func byPath(roots []Root) map[string]*Root {
	found := map[string]*Root{}
	for i, root := range roots {
		found[root.Path] = &roots[i]
	}
	return found
}

func onlyIn(these, others map[string]*Root) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(these)), func(dir string) bool { return others[dir] != nil })
}

// renames returns the earlier path of each root that has another now.
func renames(before, after *Revision, removed, added []string) map[string]string {
	if len(removed) == 0 || len(added) == 0 {
		return nil
	}
	linesOf := func(r *Revision, roots []string) (found []lines) {
		for _, root := range roots {
			found = append(found, r.lines(r.ownFiles(root)))
		}
		return found
	}
	renamed := map[string]string{}
	for later, earlier := range mostAlike(linesOf(before, removed), linesOf(after, added), func(earlier, later int) int {
		// Roots that are copies of each other are told apart by their paths.
		words := wordsOf(added[later])
		if isOfAnotherStage(wordsOf(removed[earlier]), words) {
			return -1
		}
		return len(slices.DeleteFunc(wordsOf(removed[earlier]), func(word string) bool { return !slices.Contains(words, word) }))
	}) {
		renamed[added[later]] = removed[earlier]
	}
	return renamed
}

// lines are the distinct lines of some files, without their spaces.
type lines map[string]bool

func (r *Revision) lines(names []string) lines {
	found := lines{}
	for _, name := range names {
		content, _ := r.folder(".").ReadFile(name) // A file that cannot be read is like no other.
		for line := range bytes.Lines(content) {
			if text := string(bytes.Join(bytes.Fields(line), nil)); len(text) > len("})") {
				found[text] = true
			}
		}
	}
	return found
}

// likeness is the share of the longer text's lines that the other has too.
func (l lines) likeness(other lines) float64 {
	shared := 0
	for line := range l {
		if other[line] {
			shared++
		}
	}
	return float64(shared) / float64(max(len(l), len(other), 1))
}

// mostAlike pairs the texts of two lists, and returns the earlier one's index by the later one's. Of pairs that are
// equally alike, the one with the higher rank is taken. One with a rank below zero never is.
func mostAlike(earlier, later []lines, rank func(earlier, later int) int) map[int]int {
	// Git asks for half. Unrelated roots have much in common, and a false rename would hide a removal.
	const leastLikeness = 0.7
	type candidate struct {
		earlier, later, rank int
		likeness             float64
	}
	var candidates []candidate
	for i := range earlier {
		for j := range later {
			if likeness := earlier[i].likeness(later[j]); likeness >= leastLikeness && rank(i, j) >= 0 {
				candidates = append(candidates, candidate{i, j, rank(i, j), likeness})
			}
		}
	}
	order.Sort(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.likeness, a.likeness), b.rank-a.rank) })
	paired, isTaken := map[int]int{}, map[int]bool{}
	for _, each := range candidates {
		if _, isPaired := paired[each.later]; !isPaired && !isTaken[each.earlier] {
			paired[each.later], isTaken[each.earlier] = each.earlier, true
		}
	}
	return paired
}

// pairEnvironments takes a root in each revision, of which one may be nil.
func pairEnvironments(before, after *Revision, was, is *Root) (pairs []Pair) {
	if was == nil || is == nil {
		root := cmp.Or(was, is)
		for _, environment := range root.Environments {
			pair := Pair{Why: root.Why, IsWholeRoot: true, After: &Side{root.Path, environment}}
			if is == nil {
				pair.Before, pair.After = pair.After, nil
			}
			pairs = append(pairs, pair)
		}
		return pairs
	}
	add := func(earlier, later *Environment) {
		pair := Pair{Why: is.Why}
		if earlier != nil {
			pair.Before = &Side{was.Path, *earlier}
		}
		if later != nil {
			pair.After = &Side{is.Path, *later}
		}
		pairs = append(pairs, pair)
	}
	earlier, later := slices.Clone(was.Environments), []Environment{}
	for _, environment := range is.Environments {
		if i := slices.IndexFunc(earlier, func(each Environment) bool { return each.Name == environment.Name }); i >= 0 {
			add(&earlier[i], &environment)
			earlier = slices.Delete(earlier, i, i+1)
		} else {
			later = append(later, environment)
		}
	}
	alike := mostAlike(before.ownLines(earlier), after.ownLines(later), func(i, j int) int {
		if isOfAnotherStage(wordsOf(earlier[i].Name), wordsOf(later[j].Name)) || earlier[i].isProject && earlier[i].Workspace != later[j].Workspace {
			return -1
		}
		return 0
	})
	for j, environment := range later {
		if i, ok := alike[j]; ok {
			add(&earlier[i], &environment)
		} else {
			add(before.counterpart(was, environment), &environment)
		}
	}
	taken := slices.Collect(maps.Values(alike))
	for i, environment := range earlier {
		if !slices.Contains(taken, i) && environment.Name != "" {
			add(&environment, after.counterpart(is, environment))
		}
	}
	// An environment with no name is only the root itself, which the pairs above stand for.
	if len(earlier) > 0 && len(later) == 1 && later[0].Name == "" && len(alike) == 0 {
		return slices.DeleteFunc(pairs, func(pair Pair) bool { return pair.Latest().Name == "" })
	}
	return pairs
}

// ownLines has the lines of each environment's last variable file, which is the one that sets it apart.
func (r *Revision) ownLines(environments []Environment) (found []lines) {
	for _, environment := range environments {
		found = append(found, r.lines(environment.VarFiles[max(0, len(environment.VarFiles)-1):]))
	}
	return found
}

// counterpart returns what stands in this revision for an environment that was found only in the other, or nil if
// it does not exist here.
func (r *Revision) counterpart(root *Root, other Environment) *Environment {
	first := root.Environments[0]
	switch isHere := len(other.own) == 0 || slices.ContainsFunc(other.own, r.has); {
	case other.isProject && first.isProject:
		return nil
	case isHere:
		other.VarFiles = slices.DeleteFunc(slices.Clone(other.VarFiles), func(name string) bool { return !r.has(name) })
		return &other
	case len(root.Environments) == 1 && first.Name == "":
		// The root was given its values in some other way, so the environment is no newer or older than the root.
		first.Name, first.Workspace = other.Name, cmp.Or(first.Workspace, other.Workspace)
		return &first
	}
	return nil
}
