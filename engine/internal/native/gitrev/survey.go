package gitrev

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// survey is what a repository's index tells of its working tree, beside its commit.
type survey struct {
	committed map[string]object
	// verdicts has the paths within submodules too.
	verdicts map[string]verdict
	// present names the files and links that Git does not ignore, and skipped has those that a sparse checkout leaves out.
	present []string
	skipped []indexed
}

func (r *repository) survey() (*survey, error) {
	index, indexErr := r.index()
	untracked, err := r.entries("ls-files", "--others", "--exclude-standard", "-z")
	if err := errors.Join(indexErr, err); err != nil {
		return nil, err
	}
	s := &survey{committed: map[string]object{}, verdicts: map[string]verdict{}}
	for _, each := range r.objects {
		s.committed[each.path], s.verdicts[each.path] = each, mayDiffer
	}
	for _, name := range untracked {
		// A name that ends in a slash is another repository.
		if !strings.HasSuffix(name, "/") {
			s.present, s.verdicts[name] = append(s.present, name), mayDiffer
		}
	}
	for _, each := range index {
		info, err := os.Lstat(filepath.Join(r.onDisk, each.path))
		isAsCommitted := each.object == s.committed[each.path]
		switch {
		case err != nil && each.isSkipped:
			s.skipped, s.verdicts[each.path] = append(s.skipped, each), isSame
		case each.mode == submoduleMode:
			if s.verdicts[each.path] = differs; isAsCommitted && err == nil {
				s.addSubmodule(r, each.object)
			}
		case err != nil || info.IsDir():
		default:
			s.present, s.verdicts[each.path] = append(s.present, each.path), each.verdict(isAsCommitted, info)
			if !isAsCommitted || !hasStamps(each.stamps, info) {
				s.checkLink(r, each.path)
			}
		}
	}
	return s, nil
}

// checkLink finds out whether a link leads elsewhere than it did. Reading could not tell that of two folders whose files have the same names.
func (s *survey) checkLink(r *repository, name string) {
	if s.committed[name].mode != linkMode {
		return
	}
	if is, err := os.Readlink(filepath.Join(r.onDisk, name)); err == nil {
		if was, err := r.blob(s.committed[name]); err != nil || string(was) != filepath.ToSlash(is) {
			s.verdicts[name] = differs
		}
	}
}

// addSubmodule adds what is edited within a submodule that the index has at the commit's own commit. One that cannot be surveyed differs as a whole.
func (s *survey) addSubmodule(parent *repository, link object) {
	inner := &repository{bounds: parent.bounds, commit: link.id, onDisk: filepath.Join(parent.onDisk, link.path)}
	if !exists(filepath.Join(inner.onDisk, ".git")) {
		if isEmpty(inner.onDisk) {
			s.verdicts[link.path] = isSame
		}
		return
	}
	inner.git = parent.checkoutOf(link)
	var errs [4]error
	var head string
	var within *survey
	head, errs[0] = inner.line("rev-parse", "HEAD")
	inner.gitDir, errs[1] = inner.line("rev-parse", "--absolute-git-dir")
	if inner.objects, errs[2] = inner.committed(link.id); head == link.id {
		within, errs[3] = inner.survey()
	}
	if within == nil || errors.Join(errs[:]...) != nil {
		return
	}
	s.verdicts[link.path] = isSame
	for name, found := range within.verdicts {
		s.verdicts[path.Join(link.path, name)] = found
	}
}

// indexed is an entry of the index.
type indexed struct {
	object
	// isSkipped is set if a sparse checkout leaves it out.
	isSkipped bool
	// stamps is what "ls-files --debug" prints of the file as Git last saw it. It is empty if the file may have been
	// written again within the same tick of the clock.
	stamps string
}

func (r *repository) index() (entries []indexed, err error) {
	output, err := r.run("", "ls-files", "--stage", "-t", "--debug", "-z")
	written, _ := os.Stat(filepath.Join(r.gitDir, "index")) // With no index there are no entries.
	// Each entry is "TAG MODE ID STAGE\tPATH\0", and then indented lines.
	for rest := string(output); rest != ""; {
		var heading string
		heading, rest, _ = strings.Cut(rest, "\x00")
		about, name, _ := strings.Cut(heading, "\t")
		fields, stamps := strings.Fields(about), ""
		for strings.HasPrefix(rest, "  ") {
			line, more, _ := strings.Cut(rest, "\n")
			stamps, rest = stamps+"\n"+line, more
		}
		if len(fields) < 3 {
			return nil, fmt.Errorf("git ls-files printed %q, which is no entry of the index", heading)
		}
		var seconds int64
		_, modified, _ := strings.Cut(stamps, "mtime: ")
		if _, err := fmt.Sscanf(modified, "%d:", &seconds); err != nil || written == nil || seconds >= written.ModTime().Unix() {
			stamps = ""
		}
		entries = append(entries, indexed{object{fields[1], fields[2], name}, fields[0] == "S", stamps})
	}
	return entries, err
}

// verdict is what the index tells of a path, with no file read.
type verdict int

const (
	isSame verdict = iota
	mayDiffer
	differs
)

// verdict trusts the index for a file that has not been written since Git last saw it, and has kept its mode.
func (i indexed) verdict(isAsCommitted bool, info fs.FileInfo) verdict {
	const byOwner = 0o100
	switch {
	// What a link leads to may differ even if the link does not.
	case i.mode == linkMode || !hasStamps(i.stamps, info) || (info.Mode()&byOwner != 0) != (i.mode == executableMode):
		return mayDiffer
	case isAsCommitted:
		return isSame
	}
	return differs
}

// hasStamps reports whether what "ls-files --debug" printed has a file's time and size.
func hasStamps(printed string, info fs.FileInfo) bool {
	modified := info.ModTime()
	return strings.Contains(printed, fmt.Sprintf("\n  mtime: %d:%d\n", modified.Unix(), modified.Nanosecond())) &&
		strings.Contains(printed, fmt.Sprintf("\n  size: %d\t", info.Size()))
}
