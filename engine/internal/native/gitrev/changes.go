package gitrev

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/files"
)

// Top returns the top of the working tree around a folder.
func Top(ctx context.Context, folder string) (string, error) {
	up, err := git{ctx: ctx, dir: folder}.line("rev-parse", "--show-cdup")
	if err == nil && !exists(filepath.Join(folder, up, ".git")) && os.Getenv("GIT_DIR") == "" {
		return "", errors.New("this folder is in no working tree")
	}
	return filepath.Join(folder, up), err
}

// MergeBase returns the commit at which HEAD left the remote's default branch.
func MergeBase(ctx context.Context, top string) (string, error) {
	g := git{ctx: ctx, dir: top}
	listed, err := g.line("remote")
	if err != nil {
		return "", err
	}
	remote := "origin"
	if remotes := strings.Fields(listed); len(remotes) == 1 {
		remote = remotes[0]
	}
	// Only a clone records the default branch. A checkout that was fetched, as in CI, has just the branches.
	for _, branch := range []string{"HEAD", "main", "master"} {
		ref := "refs/remotes/" + remote + "/" + branch
		if _, err := g.line("rev-parse", "--verify", "--quiet", ref+"^{commit}"); err != nil {
			continue
		}
		commit, err := g.line("merge-base", "HEAD", ref)
		if err != nil {
			return "", fmt.Errorf("HEAD has no commit in common with %s/%s. In a shallow clone, fetch more history; or name the base with -base-ref", remote, branch)
		}
		return commit, nil
	}
	return "", fmt.Errorf(`this repository has no default branch of a remote %q to compare with. Name the base with -base-ref, as in -base-ref=main`, remote)
}

// Changes is a commit beside the working tree. Its paths are relative to the top.
type Changes struct {
	Commit string
	// Files is as Open returns it, but without what a sparse checkout leaves out.
	Files fs.FS
	// Before and After name the files and links of each that Git does not ignore, in order.
	Before, After []string
	// Differ has the files, links and submodules that are known to differ, and MayDiffer the files and links that must be read to tell. Both go into
	// the submodules that are checked out at the commit's own.
	Differ, MayDiffer []string
	// LeftOut has the files that a sparse checkout leaves out, and that differ from the commit's.
	LeftOut []string
}

// Compare opens a revision like Open, for the top of a working tree, and lists where the two may differ.
func Compare(ctx context.Context, ref, top string, disk fs.FS, place files.Place) (*Changes, error) {
	opened, err := open(ctx, ref, top, disk, place)
	if err != nil {
		return nil, err
	}
	outer := opened.outer
	found, err := outer.survey()
	if err != nil {
		return nil, err
	}
	changes, committed, verdicts := &Changes{Commit: outer.commit, Files: opened, After: found.present}, found.committed, found.verdicts
	for _, each := range found.skipped {
		if each.object != committed[each.path] {
			changes.LeftOut = append(changes.LeftOut, each.path)
		}
		opened.remove(path.Join(outer.top, each.path))
		delete(committed, each.path)
	}
	maps.DeleteFunc(committed, func(_ string, each object) bool { return each.mode == submoduleMode })
	for _, name := range slices.Sorted(maps.Keys(verdicts)) {
		switch verdicts[name] {
		case isSame:
		case differs:
			changes.Differ = append(changes.Differ, name)
		case mayDiffer:
			changes.MayDiffer = append(changes.MayDiffer, name)
		}
	}
	slices.Sort(changes.After)
	changes.Before, changes.After = slices.Sorted(maps.Keys(committed)), slices.Compact(changes.After)
	return changes, nil
}

// WouldIgnore picks those of some paths below the top of a working tree that Git would ignore, as a file or as a folder.
func WouldIgnore(ctx context.Context, top string, names []string) []string {
	if len(names) == 0 {
		return nil
	}
	// The dot keeps a name from being read as a pattern, since the command refuses literal paths. A folder is asked about
	// through a file in it, which has its name so that no other rule matches.
	spellings := func(name string) []string { return []string{"./" + name, "./" + name + "/" + path.Base(name)} }
	var asked []string
	for _, name := range names {
		asked = append(asked, spellings(name)...)
	}
	// It fails if it finds none.
	output, _ := git{ctx, top, []string{"GIT_LITERAL_PATHSPECS=0"}}.run(strings.Join(asked, "\x00")+"\x00", "check-ignore", "--no-index", "--stdin", "-z")
	found := strings.Split(string(output), "\x00")
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !slices.ContainsFunc(spellings(name), func(spelling string) bool { return slices.Contains(found, spelling) })
	})
}

// remove takes a file out of the revision, and the folders that it leaves empty.
func (r *revision) remove(name string) {
	for ; name != r.outer.top && r.nodes[name] != nil && len(r.nodes[name].children) == 0; name = path.Dir(name) {
		delete(r.nodes, name)
		delete(r.nodes[path.Dir(name)].children, path.Base(name))
	}
}
