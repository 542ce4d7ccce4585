package review

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/terragrunt"
	"github.com/planlens/planlens/engine/internal/session/repo"
	"github.com/planlens/planlens/engine/internal/view"
)

// isEdited reports whether a root differs in its inputs, or in the files that are loaded before anything is evaluated.
func (r *reviewer) isEdited(pair repo.Pair) bool {
	was, is := pair.Before, pair.After
	if was == nil || is == nil || was.Path != is.Path || was.Workspace != is.Workspace || !slices.Equal(was.VarFiles, is.VarFiles) || !maps.Equal(was.Vars, is.Vars) {
		return true
	}
	loaded := slices.Concat(is.VarFiles, r.before.AutomaticFiles(is.Path), r.after.AutomaticFiles(is.Path),
		[]string{path.Join(is.Path, config.LockFile), path.Join(is.Path, config.OverridesFile)})
	return slices.ContainsFunc(loaded, func(name string) bool { return r.differs(question{aboutContent, name}) }) ||
		r.before.IsUnit(is.Path) != r.after.IsUnit(is.Path) || r.areModulesEdited(is.Path)
}

func (r *reviewer) areModulesEdited(root string) bool {
	return slices.ContainsFunc(r.after.Modules(root), func(dir string) bool { return r.before.Outline(dir).Digest != r.after.Outline(dir).Digest })
}

// mayTouch reports whether evaluating a root that is not edited could read a changed file.
func (r *reviewer) mayTouch(root repo.Side) bool {
	if r.after.IsUnit(root.Path) {
		return r.mayTouchUnit(root.Path)
	}
	return r.after.MayRead(root, r.reachable, slices.Collect(maps.Values(r.Environment)))
}

// unread lists the changed files that no root read: those of Terraform, and then all others.
func (r *reviewer) unread(entries []Entry) (unread, others []string) {
	// A file that is read through a link is known by its content in both revisions.
	versions := func(name string) string {
		return r.earlier.digest(question{aboutContent, name}) + " " + r.later.digest(question{aboutContent, name})
	}
	// A submodule, or a link to a folder, is read if a file in it is.
	linked, read := map[string]bool{}, map[string]bool{}
	for each := range r.opened.Range {
		name := each.(string)
		_, isChanged := slices.BinarySearch(r.changed, name)
		if len(r.changed) == 0 || !r.differs(question{aboutContent, name}) {
			continue
		}
		if !isChanged || r.earlier.isLink(name) || r.later.isLink(name) {
			linked[versions(name)] = true
		}
		for ; name != "."; name = path.Dir(name) {
			read[name] = true
		}
	}
	roots := map[string]bool{}
	for _, entry := range entries {
		roots[entry.Latest().Path] = true
	}
	for _, name := range r.changed {
		switch _, isOpened := r.opened.Load(name); {
		case isOpened || read[name] || name == repo.SettingsFile || name == repo.AtlantisFile || (len(linked) > 0 && linked[versions(name)]):
		case isTerraforms(path.Base(name)), isTerragrunts(path.Base(name)) && (r.before.HasUnits() || r.after.HasUnits()):
			unread = append(unread, name)
		default:
			others = append(others, name)
		}
	}
	// A file within a root is the likeliest to matter, as a script or a chart does.
	outside := func(name string) int {
		for ; name != "."; name = path.Dir(name) {
			if roots[name] {
				return 0
			}
		}
		return 1
	}
	order.Sort(others, func(a, b string) int { return outside(a) - outside(b) })
	return unread, others
}

func isTerraforms(name string) bool {
	return config.IsConfigurationFile(strings.ToLower(name)) || repo.IsVariableFile(name) || name == config.LockFile || path.Ext(name) == ".tfbackend" ||
		terragrunt.IsFile(name)
}

// isTerragrunts leaves out the files of other tools, such as image.pkr.hcl and .tflint.hcl.
func isTerragrunts(name string) bool {
	return path.Ext(name) == ".hcl" && strings.Count(name, ".") == 1
}

// settingsEdits reports the edits of the files that say what is reviewed. Through them a change could hide itself.
func (r *reviewer) settingsEdits() (edits []view.Edit) {
	for _, name := range []string{repo.SettingsFile, repo.AtlantisFile} {
		if !r.differs(question{aboutContent, name}) {
			continue
		}
		edit := view.Edit{Address: name, Reason: "It says which roots and environments are reviewed. Those that either revision has are in this review."}
		if name == repo.SettingsFile {
			edit.Differences = differences(r.before.Settings(), r.after.Settings())
		}
		edits = append(edits, edit)
	}
	return edits
}

func differences(before, after []string) (lines []string) {
	const most = 20
	for _, line := range before {
		if !slices.Contains(after, line) {
			lines = append(lines, "removed: "+view.Clean(line))
		}
	}
	for _, line := range after {
		if !slices.Contains(before, line) {
			lines = append(lines, "added: "+view.Clean(line))
		}
	}
	if len(lines) > most {
		return append(lines[:most], "and "+view.Count(len(lines)-most, "more setting"))
	}
	return lines
}
