package repo

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/planlens/planlens/engine/internal/lang/config"
)

// isSample reports whether a folder is, or is within, one whose files are not deployed.
func isSample(dir string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(dir), "/"), func(name string) bool {
		return slices.Contains([]string{"example", "examples", "_examples", "fixtures", "testdata", "tests", "vendor"}, name)
	})
}

func isHidden(dir string) bool { return dir != "." && strings.Contains("/"+dir, "/.") }

// isLibrary reports whether a folder is, or is within, one with a name such as "modules" or "shared-modules".
func isLibrary(dir string) bool {
	return slices.ContainsFunc(strings.Split(dir, "/"), func(name string) bool { return name == "module" || slices.Contains(wordsOf(name), "modules") })
}

// use is how the folders of a revision are used by others.
type use struct {
	// called has the folders that are called as modules, and the digests of those that are called through a link.
	called map[string]bool
	// sources has the folders that Terragrunt's units are made from.
	sources map[string]bool
	// linked has the digests of the configuration files that links lead to, or that units generate theirs from.
	linked map[string]bool
}

func (r *Revision) findUse(outline func(string) *Outline) use {
	found := use{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for dir, unit := range r.units {
		found.sources[unit.Source], found.called[unit.Source] = unit.Source != dir, found.called[unit.Source] || unit.Source != dir
		for _, name := range unit.Snippets {
			if _, isListed := slices.BinarySearch(r.folders, path.Dir(name)); isListed {
				of := outline(path.Dir(name))
				if i := slices.Index(of.Files, name); i >= 0 {
					found.linked[of.contents[i]] = true
				}
			}
		}
	}
	for _, dir := range r.folders {
		if isSample(dir) {
			continue
		}
		for _, called := range outline(dir).calls {
			found.called[called] = found.called[called] || called != dir
			if _, isListed := slices.BinarySearch(r.folders, called); !isListed && len(outline(called).Files) > 0 {
				found.called[outline(called).Digest] = true
			}
		}
		for _, content := range outline(dir).linked {
			found.linked[content] = true
		}
	}
	return found
}

func (u use) isCalled(dir string, of *Outline) bool { return u.called[dir] || u.called[of.Digest] }

// isOnlyLinked reports whether other folders link to each of a folder's files, or copy it.
func (u use) isOnlyLinked(of *Outline) bool {
	return len(of.linked) == 0 && !slices.ContainsFunc(of.contents, func(content string) bool { return !u.linked[content] })
}

// findRoots returns why each root is one, by its path.
func (r *Revision) findRoots(outline func(string) *Outline) map[string]string {
	roots, used := map[string]string{}, r.findUse(outline)
	for _, dir := range r.folders {
		if why := r.whyRoot(dir, outline(dir), used); why != "" {
			roots[dir] = why
		}
	}
	for dir := range r.projects {
		if len(outline(dir).Files) > 0 {
			roots[dir] = "It is a project in " + AtlantisFile + "."
		}
	}
	for dir, unit := range r.units {
		roots[dir] = whyUnit(unit)
	}
	for _, dir := range r.folders {
		if r.settings.rootAt(dir) != nil {
			roots[dir] = "It is named in " + SettingsFile + "."
		}
	}
	if len(roots) == 0 {
		// A repository of modules is reviewed through its examples, and through the modules that none calls.
		for _, dir := range r.folders {
			if of := outline(dir); !used.isCalled(dir, of) && (of.hasWork || of.IsBroken) {
				roots[dir] = "No folder looks like a root, and no other calls this one."
			}
		}
	}
	maps.DeleteFunc(roots, func(dir, _ string) bool { return r.settings.ignores(dir) })
	return roots
}

// whyRoot returns "" for a folder that does not look like a root.
func (r *Revision) whyRoot(dir string, of *Outline, used use) string {
	hasInputs := slices.ContainsFunc(r.variableFiles[dir], func(name string) bool { return config.IsVariableFile(path.Base(name)) })
	switch {
	case isSample(dir), used.sources[dir], !of.hasWork && !of.IsBroken, used.isOnlyLinked(of) && len(r.variableFiles[dir]) == 0:
		return ""
	case of.isBackendSet:
		return "It has a backend."
	case used.isCalled(dir, of), isHidden(dir):
		return ""
	case of.backend != "":
		return "It has a backend."
	case isLibrary(dir) && (!of.hasProvider || !hasInputs):
		return ""
	case of.hasProvider:
		return "It configures a provider, and no folder calls it."
	}
	return "No folder calls it as a module."
}

// describe adds the environments to the roots.
func (r *Revision) describe(why map[string]string) (roots []Root) {
	owned := r.assignVariableFiles(why)
	for _, dir := range slices.Sorted(maps.Keys(why)) {
		roots = append(roots, Root{Path: dir, Why: why[dir], Environments: r.environments(dir, owned[dir])})
	}
	return roots
}

// environments takes them from the settings, or else from Atlantis, or else from the variable files and the code.
func (r *Revision) environments(root string, owned []ownedFile) []Environment {
	if given := r.settings.rootAt(root); given != nil && len(given.environments) > 0 {
		return given.environmentsOf(root)
	}
	if r.IsUnit(root) {
		// A unit chooses its own inputs.
		return []Environment{{}}
	}
	found := r.withProjects(root, r.variableEnvironments(root, owned))
	if only := r.Outline(root).workspaces.only; only != "" {
		found = append(found, make([]Environment, 1-min(len(found), 1))...)
		for i := range found {
			found[i].Workspace = only
		}
		return found
	}
	if found = withWorkspaces(found, r.namedWorkspaces(root)); len(found) == 0 {
		return []Environment{{}}
	}
	return found
}

// withWorkspaces gives each environment the workspace of its name. The other workspaces are planned only if no
// environment has one that is not known, since that could be any of them.
func withWorkspaces(found, named []Environment) []Environment {
	if len(found) == 1 && found[0].Name == "" && found[0].Workspace == "" && len(named) > 0 {
		for i := range named {
			named[i].VarFiles = found[0].VarFiles
		}
		return named
	}
	for i, environment := range found {
		if environment.Workspace == "" && slices.ContainsFunc(named, func(each Environment) bool { return each.Name == environment.Name }) {
			found[i].Workspace, found[i].Why = environment.Name, environment.Why+" The code names a workspace alike."
		}
	}
	if len(found) == 0 {
		return named
	}
	if slices.ContainsFunc(found, func(each Environment) bool { return each.Workspace == "" || each.isProject }) {
		return found
	}
	return append(found, slices.DeleteFunc(named, func(workspace Environment) bool {
		return workspace.Name == config.DefaultWorkspace || slices.ContainsFunc(found, func(each Environment) bool { return each.Name == workspace.Name })
	})...)
}
