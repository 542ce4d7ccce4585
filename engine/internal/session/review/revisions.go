package review

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"sync"

	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/limits"
)

// question is one look at a file system.
type question struct {
	about subject
	name  string
}

type subject int

const (
	aboutKind subject = iota
	aboutEntries
	aboutContent
)

// cached asks a file system each question once, so that all roots see one version of a file and share the cost of
// reading it. It is safe for concurrent use, and callers must not change what it returns.
type cached struct {
	fs.FS
	bounds  limits.Bounds
	answers sync.Map
}

type answer[Value any] struct {
	value Value
	err   error
}

func ask[Value any](c *cached, asked question, find func(fs.FS, string) (Value, error), isKept func(Value) bool) (Value, error) {
	found, ok := c.answers.Load(asked)
	if !ok {
		value, err := find(c.FS, asked.name)
		if isKept != nil && !isKept(value) {
			return value, err
		}
		found, _ = c.answers.LoadOrStore(asked, answer[Value]{value, err})
	}
	given := found.(answer[Value])
	return given.value, given.err
}

// Stat implements fs.StatFS.
func (c *cached) Stat(name string) (fs.FileInfo, error) {
	return ask(c, question{aboutKind, name}, fs.Stat, nil)
}

// ReadDir implements fs.ReadDirFS.
func (c *cached) ReadDir(name string) ([]fs.DirEntry, error) {
	return ask(c, question{aboutEntries, name}, fs.ReadDir, nil)
}

// ReadFile implements fs.ReadFileFS.
func (c *cached) ReadFile(name string) ([]byte, error) {
	const largestKept = 256 << 10
	return ask(c, question{aboutContent, name}, c.read, func(content []byte) bool { return len(content) <= largestKept })
}

// read refuses a pipe, which would wait for its writer, and a file that is past the limit.
func (c *cached) read(from fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(from, name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	}
	if err := c.bounds.Check(limits.FileBytes, int(info.Size())); err != nil {
		return nil, err
	}
	if sharer, ok := from.(files.Sharer); ok {
		return sharer.Share(name), nil
	}
	return fs.ReadFile(from, name)
}

// revisions are the two file systems of a review.
type revisions struct {
	earlier, later *cached
	// differences has whether the answers to a question differ, and opened each file whose content a root has read.
	differences, opened sync.Map
}

func newRevisions(request Request) *revisions {
	return &revisions{earlier: &cached{FS: request.Before, bounds: request.Bounds}, later: &cached{FS: request.Files, bounds: request.Bounds}}
}

// differs reports whether the revisions answer a question differently.
func (r *revisions) differs(asked question) bool {
	// Terragrunt looks for this to find the top, and a revision that Git holds has none.
	if asked.name == ".git" {
		return false
	}
	known, ok := r.differences.Load(asked)
	if !ok {
		known = r.earlier.digest(asked) != r.later.digest(asked)
		r.differences.Store(asked, known)
	}
	return known.(bool)
}

// digest stands for all of an answer that a plan can depend on.
func (c *cached) digest(asked question) string {
	var text bytes.Buffer
	var err error
	switch asked.about {
	case aboutKind:
		var info fs.FileInfo
		if info, err = c.Stat(asked.name); err == nil {
			text.WriteString(kindOf(info))
		}
	case aboutEntries:
		var entries []fs.DirEntry
		entries, err = c.ReadDir(asked.name)
		for _, entry := range entries {
			fmt.Fprintln(&text, entry.Name(), entry.Type())
		}
	case aboutContent:
		var content []byte
		if content, err = c.ReadFile(asked.name); err == nil {
			return fmt.Sprintf("%x", sha256.Sum256(content))
		}
	}
	return text.String() + files.FailureOf(err)
}

// kindOf tells a folder from a file, and a file that can be run from one that cannot. An archive holds that mode.
func kindOf(info fs.FileInfo) string {
	const byOwner = 0o100
	return fmt.Sprint(info.Mode().Type(), !info.IsDir() && info.Mode()&byOwner != 0)
}

// changedAmong keeps the files that differ, and the links that lead to what does.
func (r *revisions) changedAmong(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		// Most of these are never read again, so they go past the cache.
		earlier, later := &cached{FS: r.earlier.FS, bounds: r.earlier.bounds}, &cached{FS: r.later.FS, bounds: r.later.bounds}
		isSame := func(about subject) bool {
			return earlier.digest(question{about, name}) == later.digest(question{about, name})
		}
		if info, err := later.Stat(name); err == nil && info.IsDir() {
			// What is no link, or is in a file system that has none, leads to "".
			was, _ := fs.ReadLink(earlier.FS, name)
			is, _ := fs.ReadLink(later.FS, name)
			return was == is && isSame(aboutKind) && isSame(aboutEntries)
		}
		return isSame(aboutKind) && isSame(aboutContent)
	})
}

func (c *cached) isFolder(name string) bool {
	info, err := c.Stat(name)
	absent, _ := errors.AsType[files.AbsentError](err)
	return absent.IsSubmodule || (err == nil && info.IsDir())
}

func (c *cached) isLink(name string) bool {
	entries, _ := c.ReadDir(path.Dir(name)) // A folder that cannot be listed has no links.
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return entry.Name() == path.Base(name) && entry.Type()&fs.ModeSymlink != 0
	})
}

// watched is one revision as one plan reads it. It notes each question.
type watched struct {
	*cached
	asked *sync.Map
	// generated are missing, and are to be taken as not known.
	generated []string
}

// Stat implements fs.StatFS.
func (w watched) Stat(name string) (fs.FileInfo, error) {
	w.asked.Store(question{aboutKind, name}, true)
	if slices.Contains(w.generated, name) {
		return nil, generatedError(name)
	}
	return w.cached.Stat(name)
}

// ReadDir implements fs.ReadDirFS.
func (w watched) ReadDir(name string) ([]fs.DirEntry, error) {
	w.asked.Store(question{aboutEntries, name}, true)
	if slices.Contains(w.generated, name) {
		return nil, generatedError(name)
	}
	return w.cached.ReadDir(name)
}

// ReadFile implements fs.ReadFileFS.
func (w watched) ReadFile(name string) ([]byte, error) {
	w.asked.Store(question{aboutContent, name}, true)
	return w.cached.ReadFile(name)
}

// anyDiffers reports whether the revisions differ in anything that a plan has asked.
func (r *revisions) anyDiffers(asked *sync.Map) bool {
	for each := range asked.Range {
		if r.differs(each.(question)) {
			return true
		}
	}
	return false
}

// noteOpened remembers the files that a plan has read.
func (r *revisions) noteOpened(asked *sync.Map) {
	for each := range asked.Range {
		if each := each.(question); each.about == aboutContent {
			r.opened.Store(each.name, true)
		}
	}
}
