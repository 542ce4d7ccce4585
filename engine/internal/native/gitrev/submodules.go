package gitrev

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/files"
)

const notCheckedOut = "it is in a Git submodule that is not checked out"

// addSubmodule takes in the files of a submodule's commit.
func (r *revision) addSubmodule(parent *repository, link object) error {
	inner := &repository{bounds: parent.bounds, commit: link.id, top: path.Join(parent.top, link.path), onDisk: filepath.Join(parent.onDisk, link.path)}
	missing := files.AbsentError{Path: strings.TrimPrefix(inner.top, r.outer.top+"/"), Version: link.id, IsSubmodule: true, Reason: notCheckedOut}
	// With no files on the later side there is nothing to compare with, even if the commit is at hand.
	if isEmpty(inner.onDisk) {
		return missing
	}
	for _, inner.git = range parent.repositoriesOf(link) {
		if _, err := inner.line("cat-file", "-e", link.id+"^{commit}"); err == nil {
			return r.add(inner)
		}
	}
	missing.Reason = "it is in a Git submodule, at a commit that has not been fetched"
	return missing
}

// repositoriesOf lists where a submodule's commits may be: in its checkout, or where Git keeps them even
// after the submodule has been moved or removed.
func (r *repository) repositoriesOf(link object) (found []git) {
	if exists(filepath.Join(r.onDisk, link.path, ".git")) {
		found = append(found, r.checkoutOf(link))
	}
	// A commit with no .gitmodules names no submodule.
	declared, _ := r.settings("--blob", r.commit+":.gitmodules", "--no-includes")
	for key, value := range declared {
		name, isPath := strings.CutSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		if !isPath || value != link.path || !filepath.IsLocal(name) {
			continue
		}
		for _, dir := range []string{r.gitDir, r.commonDir} {
			// The working tree that the repository remembers may be gone, so it is given another.
			kept := filepath.Join(dir, "modules", name)
			found = append(found, git{r.ctx, kept, []string{"GIT_DIR=" + kept, "GIT_WORK_TREE=" + kept}})
		}
	}
	return found
}

func (r *repository) checkoutOf(link object) git {
	checkout := filepath.Join(r.onDisk, link.path)
	return git{r.ctx, checkout, []string{"GIT_DIR=" + filepath.Join(checkout, ".git"), "GIT_WORK_TREE=" + checkout}}
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

func isEmpty(folder string) bool {
	entries, err := os.ReadDir(folder)
	return err == nil && len(entries) == 0
}

// EmptySubmodules finds the submodules that are not checked out in the repository around a folder. It returns
// the error for reading in each, by its absolute path.
func EmptySubmodules(ctx context.Context, folder string) (map[string]files.AbsentError, error) {
	top, empty := repositoryAbove(filepath.Join(folder, ".git")), map[string]files.AbsentError{}
	for pending := []string{top}; top != "" && len(pending) > 0; pending = pending[1:] {
		if !exists(filepath.Join(pending[0], ".gitmodules")) || !exists(filepath.Join(pending[0], ".git")) {
			continue
		}
		staged, err := git{ctx: ctx, dir: pending[0]}.staged()
		if err != nil {
			return nil, err
		}
		for _, each := range staged {
			switch dir := filepath.Join(pending[0], each.path); {
			case each.mode != submoduleMode:
			case isEmpty(dir):
				within := filepath.ToSlash(strings.TrimPrefix(dir, top+string(filepath.Separator)))
				empty[dir] = files.AbsentError{Path: within, Version: each.id, IsSubmodule: true, Reason: notCheckedOut}
			default:
				pending = append(pending, dir)
			}
		}
	}
	return empty, nil
}
