package repo

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/lang/config"
)

// variableEnvironments groups a root's variable files into environments.
func (r *Revision) variableEnvironments(root string, owned []ownedFile) (found []Environment) {
	byFolder := map[string][]ownedFile{}
	var shared []string
	for _, file := range owned {
		if isCommon(file.stem) && !slices.ContainsFunc(file.folders, isStage) || slices.ContainsFunc(file.folders, isCommon) || r.isShared(file, owned) {
			shared = append(shared, file.name)
		} else {
			byFolder[path.Dir(file.name)] = append(byFolder[path.Dir(file.name)], file)
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(byFolder)) {
		for _, group := range r.groups(byFolder[dir]) {
			found = append(found, r.environmentOf(root, group, shared))
		}
	}
	if len(found) == 0 && len(shared) > 0 {
		return []Environment{{VarFiles: shared}}
	}
	// Two files whose paths differ only in plain words would otherwise give one name.
	count := map[string]int{}
	for _, environment := range found {
		count[environment.Name]++
	}
	for i, environment := range found {
		if count[environment.Name] > 1 || (environment.Name == "" && len(found) > 1) {
			found[i].Name = Relative(root, environment.own[0])
		}
	}
	order.Sort(found, func(a, b Environment) int { return strings.Compare(a.Name, b.Name) })
	return found
}

// isShared reports whether a file such as tags.tfvars only adds to the environments beside it: they are named
// after stages, it is not, and it sets nothing that they set.
func (r *Revision) isShared(file ownedFile, owned []ownedFile) bool {
	if isStage(path.Join(file.folders...)+"/"+file.stem) || file.stem == config.DefaultWorkspace {
		return false
	}
	isBeside := false
	for _, other := range owned {
		if other.name == file.name || !isWithin(path.Dir(file.name), other.name) || isCommon(other.stem) {
			continue
		}
		isNamed := isStage(path.Join(other.folders...) + "/" + other.stem)
		if r.overlap(file, other) && (!isPlain(file.stem) || !isNamed) {
			return false
		}
		isBeside = isBeside || isNamed
	}
	return isBeside
}

// overlap reports whether two files set one variable, and so are alternatives. What cannot be read may.
func (r *Revision) overlap(a, b ownedFile) bool {
	first, second := r.keysOf(a.name), r.keysOf(b.name)
	return first.isBroken || second.isBroken || slices.ContainsFunc(first.names, func(key string) bool {
		_, found := slices.BinarySearch(second.names, key)
		return found
	})
}

// fileGroup is the variable files of one environment, which lie in one folder.
type fileGroup struct {
	name  string
	files []ownedFile
}

// groups takes a folder such as prod/ for one environment, unless its files are alternatives. Otherwise each file is
// one, together with those such as prod.secrets.tfvars.
func (r *Revision) groups(inFolder []ownedFile) (groups []fileGroup) {
	folder := path.Join(slices.DeleteFunc(slices.Clone(inFolder[0].folders), isPlain)...)
	specific := slices.DeleteFunc(slices.Clone(inFolder), func(file ownedFile) bool { return isCommon(file.stem) })
	areAlternatives := slices.ContainsFunc(specific, func(file ownedFile) bool {
		return isStage(file.stem) && !isStage(folder) ||
			slices.ContainsFunc(specific, func(other ownedFile) bool { return other.name != file.name && r.overlap(file, other) })
	})
	switch {
	case len(specific) == 0:
		return []fileGroup{{folder, inFolder}}
	case folder != "" && !areAlternatives && (isStage(folder) || len(specific) > 1 || isPlain(specific[0].stem)):
		return []fileGroup{{folder, specific}}
	}
	order.Sort(specific, func(a, b ownedFile) int { return cmp.Compare(len(a.stem), len(b.stem)) })
	for _, file := range specific {
		extended := slices.IndexFunc(groups, func(group fileGroup) bool {
			rest, ok := cutName(file.stem, group.files[0].stem)
			return ok && !isStage(rest) && (isCommon(rest) || !r.overlap(file, group.files[0]))
		})
		switch {
		case extended >= 0:
			groups[extended].files = append(groups[extended].files, file)
		case isPlain(file.stem):
			groups = append(groups, fileGroup{folder, []ownedFile{file}})
		default:
			groups = append(groups, fileGroup{path.Join(folder, withoutPlainWords(file.stem)), []ownedFile{file}})
		}
	}
	return groups
}

// withoutPlainWords turns a stem such as "terraform.prod" or "prod-vars" into "prod".
func withoutPlainWords(stem string) string {
	for _, word := range plainNames {
		if rest, ok := cutName(stem, word); ok && isStage(rest) {
			stem = rest
		}
	}
	return stem
}

func (r *Revision) environmentOf(root string, group fileGroup, shared []string) Environment {
	first := group.files[0]
	environment := Environment{Name: group.name, Why: fmt.Sprintf("%s %s.", first.name, first.relation)}
	for _, file := range group.files {
		environment.own = append(environment.own, file.name)
	}
	// What is further up is applied first, so that what is nearer wins.
	var common []string
	for dir := path.Dir(first.name); ; dir = path.Dir(dir) {
		common = append(slices.DeleteFunc(slices.Clone(r.variableFiles[dir]), func(name string) bool {
			isAutomatic := dir == root && config.IsVariableFile(path.Base(name))
			isUsed := r.declared(root, name) > 0 || r.keysOf(name).isBroken
			return isAutomatic || slices.Contains(environment.own, name) || r.settings.ignores(name) || !slices.Contains(shared, name) && (!isCommon(stemOf(name)) || !isUsed)
		}), common...)
		if dir == first.top {
			break
		}
	}
	elsewhere := slices.DeleteFunc(slices.Clone(shared), func(name string) bool {
		dir := path.Dir(name)
		return isWithin(dir, first.name) || !isCommon(path.Base(dir)) || !isWithin(path.Dir(dir), first.name)
	})
	environment.VarFiles = slices.Concat(elsewhere, common, environment.own)
	return environment
}
