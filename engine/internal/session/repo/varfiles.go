package repo

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/lang/config"
)

// variableKeys are the names that a variable file sets.
type variableKeys struct {
	names []string
	// isBroken is set if the file is encrypted or has a syntax error.
	isBroken bool
}

func (r *Revision) keysOf(name string) variableKeys {
	return r.keys.get(name, func() variableKeys {
		body, _, ok := config.ParseFile(r.folder("."), nil, name)
		return variableKeys{slices.Sorted(maps.Keys(body.Items().Arguments)), !ok}
	})
}

// declared counts the variables of a file that a root declares.
func (r *Revision) declared(root, name string) (count int) {
	for _, key := range r.keysOf(name).names {
		if _, ok := r.Outline(root).isRequired[key]; ok {
			count++
		}
	}
	return count
}

// backendArguments are the usual ones in a file for -backend-config. A root may well declare variables of these names too.
var backendArguments = strings.Fields(`access_key acl address bucket container_name dynamodb_table encrypt key kms_key_id path prefix profile region resource_group_name
	role_arn storage_account_name subscription_id tenant_id use_azuread_auth use_lockfile use_oidc workspace_key_prefix`)

// fits reports whether a root declares at least half of a file's variables, and the file is not for its backend. A file that cannot
// be told apart fits, so that the plan reports what is wrong with it.
func (r *Revision) fits(root, name string) bool {
	keys, declared := r.keysOf(name), r.declared(root, name)
	isNamedSo := hasWord(Relative(root, name), []string{"backend", "backends"})
	hasOnlyArguments := !slices.ContainsFunc(keys.names, func(key string) bool { return !slices.Contains(backendArguments, key) })
	switch {
	case hasOnlyArguments && isNamedSo && !hasWord(path.Base(root), []string{"backend"}):
		return false
	case r.Outline(root).IsBroken || keys.isBroken || declared == len(keys.names):
		return true
	}
	return !hasOnlyArguments && 2*declared >= len(keys.names)
}

// ownedFile is a variable file that belongs to a root.
type ownedFile struct {
	name string
	// folders and stem are the parts of its path that could name an environment.
	folders []string
	stem    string
	// top is the highest folder in which to look for common files.
	top string
	// relation is a phrase that says how the file is tied to the root.
	relation string
}

// fileSearch gives each variable file of a revision to the roots that it belongs to.
type fileSearch struct {
	*Revision
	roots map[string]string
	// byName has the roots by the names of their folders.
	byName map[string][]string
	owned  map[string][]ownedFile
	// loose has the files that belong to no root, and lie in none.
	loose []string
}

func (r *Revision) assignVariableFiles(roots map[string]string) map[string][]ownedFile {
	s := fileSearch{Revision: r, roots: roots, byName: map[string][]string{}, owned: map[string][]ownedFile{}}
	for _, root := range slices.Sorted(maps.Keys(roots)) {
		if r.IsUnit(root) {
			continue
		}
		s.byName[path.Base(root)] = append(s.byName[path.Base(root)], root)
	}
	for _, dir := range slices.Sorted(maps.Keys(r.variableFiles)) {
		for _, name := range r.variableFiles[dir] {
			if !hasWord(stemOf(name), sampleWords) && !r.settings.ignores(name) {
				s.assign(name)
			}
		}
	}
	for root := range roots {
		if len(s.owned[root]) == 0 {
			s.adoptLoose(root)
		}
	}
	return s.owned
}

// holder returns the nearest root or module around a folder, or "". A folder that has only declarations holds nothing.
func (s *fileSearch) holder(dir string) string {
	for ; ; dir = path.Dir(dir) {
		if _, isListed := slices.BinarySearch(s.folders, dir); s.roots[dir] != "" || (isListed && s.Outline(dir).hasWork) {
			return dir
		}
		if dir == "." {
			return ""
		}
	}
}

func (s *fileSearch) assign(name string) {
	dir := path.Dir(name)
	holder := s.holder(dir)
	switch {
	case holder == dir && config.IsVariableFile(path.Base(name)):
	case holder != dir && !isSample(dir) && s.assignByName(name, holder):
	case holder == "":
		if !isSample(dir) {
			s.loose = append(s.loose, name)
		}
	case s.roots[holder] != "" && !isSample(path.Join(below(holder, dir)...)) && s.fits(holder, name):
		s.owned[holder] = append(s.owned[holder], ownedFile{name, below(holder, dir), stemOf(name), holder, "is in the root's folder"})
	}
}

// assignByName gives a file to the roots that it, or a folder above it, is named after.
func (s *fileSearch) assignByName(name, holder string) bool {
	stem, dir := stemOf(name), path.Dir(name)
	// Each candidate is a root's name, and what is then left of the stem.
	candidates := [][2]string{{stem, ""}}
	for i, separator := range stem {
		if strings.ContainsRune("-_.", separator) {
			for _, candidate := range [][2]string{{stem[:i], stem[i+1:]}, {stem[i+1:], stem[:i]}} {
				if isStage(candidate[1]) {
					candidates = append(candidates, candidate)
				}
			}
		}
	}
	order.Sort(candidates, func(a, b [2]string) int { return len(b[0]) - len(a[0]) })
	for _, folder := range slices.Backward(below(".", dir)) {
		candidates = append(candidates, [2]string{folder, stem})
	}
	for _, candidate := range candidates {
		roots := s.nearest(name, slices.DeleteFunc(slices.Clone(s.byName[candidate[0]]), func(root string) bool {
			// A file within one root goes to another only if that lies within the first, and is the better fit.
			isKept := holder != "" && (!isWithin(holder, root) || (s.roots[holder] != "" && s.declared(holder, name) >= s.declared(root, name)))
			return isKept || isWithin(root, name) || !s.fits(root, name)
		}))
		for _, root := range roots {
			top := commonFolder(root, dir)
			file := ownedFile{name, slices.DeleteFunc(below(top, dir), func(folder string) bool { return folder == candidate[0] }), candidate[1], top, "is named after the root"}
			if isStage(candidate[0]) && isPlain(file.stem) {
				file.stem = candidate[0]
			}
			s.owned[root] = append(s.owned[root], file)
		}
		if len(roots) > 0 {
			return true
		}
	}
	return false
}

// nearest keeps, of roots that share a name, those whose paths have the most words in common with a file's.
func (s *fileSearch) nearest(name string, roots []string) (kept []string) {
	most, words := 0, wordsOf(name)
	for _, root := range roots {
		rootWords := wordsOf(root)
		if isOfAnotherStage(rootWords, words) {
			continue
		}
		switch shared := len(slices.DeleteFunc(rootWords, func(word string) bool { return !slices.Contains(words, word) })); {
		case shared > most:
			most, kept = shared, []string{root}
		case shared == most:
			kept = append(kept, root)
		}
	}
	return kept
}

// adoptLoose gives a root the files in the nearest neighbouring folders, if they set what it needs and nothing that it lacks,
// and one of them is named after a stage.
func (s *fileSearch) adoptLoose(root string) {
	const mostLevels = 2
	missing := s.Unset(root, nil)
	if len(missing) == 0 || isStage(root) {
		return
	}
	byDistance := map[int][]ownedFile{}
	for _, name := range s.loose {
		dir := path.Dir(name)
		top := commonFolder(root, dir)
		distance := len(below(top, root))
		if top == dir || distance > mostLevels || s.declared(root, name) < len(s.keysOf(name).names) || !s.fits(root, name) {
			continue
		}
		if slices.ContainsFunc(s.keysOf(name).names, func(key string) bool { return slices.Contains(missing, key) }) {
			byDistance[distance] = append(byDistance[distance], ownedFile{name, below(top, dir), stemOf(name), top, "sets variables that the root requires"})
		}
	}
	for distance := 1; distance <= mostLevels && len(s.owned[root]) == 0; distance++ {
		found := byDistance[distance]
		s.owned[root] = slices.DeleteFunc(slices.Clone(found), func(file ownedFile) bool {
			return !slices.ContainsFunc(found, func(other ownedFile) bool {
				return path.Dir(other.name) == path.Dir(file.name) && isStage(path.Join(below(other.top, other.name)...))
			})
		})
	}
}

// Unset lists the required variables of a root that neither its automatic files nor the given ones set.
func (r *Revision) Unset(root string, given []string) (names []string) {
	isSet := map[string]bool{}
	for _, name := range slices.Concat(r.AutomaticFiles(root), given) {
		for _, key := range r.keysOf(name).names {
			isSet[key] = true
		}
	}
	for name, isRequired := range r.Outline(root).isRequired {
		if isRequired && !isSet[name] {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// AutomaticFiles lists the variable files that a root loads without being told to.
func (r *Revision) AutomaticFiles(root string) (names []string) {
	entries, _ := r.folder(root).List(".") // A folder that cannot be listed has none.
	for _, entry := range entries {
		if config.IsVariableFile(entry.Name) {
			names = append(names, path.Join(root, entry.Name))
		}
	}
	return names
}
