// Package files is the one way in which a plan reads files. It resolves the paths that a
// configuration uses against a file system that it is given, and remembers every answer, so that one
// run sees one version of each file and a saved plan can hold all that was read.
package files

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"strings"
	"sync"

	"github.com/planlens/planlens/engine/internal/base/limits"
)

// ErrOutside is the cause when a path leaves the files that were given. Whether such a file exists is
// not known, so it never counts as missing.
var ErrOutside = errors.New("it is outside the files that planlens was given")

var errAbove = fmt.Errorf("%w; give it a folder further up", ErrOutside)

// Place says where a root module stands, and how much a run may ask for there. All its paths use forward slashes.
type Place struct {
	// Root is the root module's folder within the file system, or ".".
	Root string
	// Dir is the absolute name of that folder, against which abspath resolves.
	Dir string
	// Cwd is path.cwd. It differs from Dir only under -chdir.
	Cwd string
	// Home is what ~ stands for, or empty if that is not known.
	Home string
	// DataDir is the value of TF_DATA_DIR, or empty.
	DataDir string
	// Bounds belong to the run, and are never stored.
	Bounds limits.Bounds
}

// LooksLike reports whether a configuration cannot tell two places apart, which it cannot by the folder within the file system.
func (p Place) LooksLike(other Place) bool {
	other.Root = p.Root
	return p == other
}

// InDataDir returns the path of a file in the folder that "init" fills.
func (p Place) InDataDir(name string) string { return path.Join(cmp.Or(p.DataDir, ".terraform"), name) }

// Kind says what a path names. Symbolic links are followed.
type Kind string

// The kinds.
const (
	Missing   Kind = "missing"
	File      Kind = "file"
	Directory Kind = "directory"
	Special   Kind = "special"
)

// Entry is a name in a folder.
type Entry struct {
	Name string
	Kind Kind
}

// Snapshot holds the result of every read from a Folder, by path within the file system.
type Snapshot struct {
	Place    Place
	Contents map[string][]byte
	Kinds    map[string]Kind
	Listings map[string][]Entry
	// Mounts has the file system at each mounted path. It is never stored.
	Mounts map[string]fs.FS
}

// Folder reads files by paths that are absolute or relative to the root module. It is safe for
// concurrent use, and callers must not change what it returns.
type Folder struct {
	files fs.FS
	// lender answers for the borrowed paths, and all below them.
	lender   *Folder
	borrowed []string
	// omitted lists what was left out, if the files are a bundle's.
	omitted func() *omissions
	// view is set if the folder reads through another.
	view *view

	mutex  sync.Mutex
	seen   Snapshot
	mounts map[string]*Folder
	absent map[string]AbsentError
	// watched gathers the answers while isWatched is set.
	isWatched bool
	watched   Answers
}

// New reads from files, in which the root module stands at the given place.
func New(files fs.FS, place Place) *Folder {
	return Replay(Snapshot{Place: place}, files)
}

// Replay answers from a snapshot, and from files for what the snapshot does not hold.
func Replay(snapshot Snapshot, files fs.FS) *Folder {
	f := &Folder{files: files, seen: snapshot.clone(), mounts: map[string]*Folder{}, absent: map[string]AbsentError{}}
	for at, mount := range snapshot.Mounts {
		f.mounts[at] = New(mount, snapshot.Place)
	}
	f.omitted = sync.OnceValue(f.readOmissions)
	return f
}

// Borrow has another folder answer for those of the paths that this one lacks or cannot reach. Call it before any read.
func (f *Folder) Borrow(lender *Folder, names ...string) {
	for _, name := range names {
		// What is only absent has a content of its own here, which the other's cannot stand for.
		kind, err := f.Kind(name)
		if _, isAbsent := errors.AsType[AbsentError](err); !isAbsent && (kind == Missing || errors.Is(err, ErrOutside)) {
			f.Defer(lender, name)
		}
	}
}

// Defer has another folder answer for a path and all below it, whatever this one holds there. Call it before any read.
func (f *Folder) Defer(lender *Folder, name string) {
	f.lender, f.borrowed = lender, append(f.borrowed, path.Clean(name))
}

// holderOf returns the folder that answers for a path: a mount, the lender, or f itself.
func (f *Folder) holderOf(name string) *Folder {
	if inside, err := f.resolve(name); err == nil {
		if mount := f.mountOf(inside); mount != f {
			return mount
		}
	}
	for _, borrowed := range f.borrowed {
		if strings.HasPrefix(path.Clean(name)+"/", borrowed+"/") {
			return f.lender
		}
	}
	return f
}

// Clone returns a folder with the same files, for a plan whose reads are not to count. A view is its own clone.
func (f *Folder) Clone() *Folder {
	if f.view != nil {
		return f
	}
	return Replay(f.Snapshot(), f.files)
}

// Files is the file system that the folder reads.
func (f *Folder) Files() fs.FS { return f.files }

// Place is where the root module stands.
func (f *Folder) Place() Place { return f.seen.Place }

// Bounds are the limits of the run that reads the folder. With no folder they are as stated.
func (f *Folder) Bounds() limits.Bounds {
	if f == nil {
		return limits.Bounds{}
	}
	return f.seen.Place.Bounds
}

func (s Snapshot) clone() Snapshot {
	clone := Snapshot{s.Place, map[string][]byte{}, map[string]Kind{}, map[string][]Entry{}, nil}
	maps.Copy(clone.Contents, s.Contents)
	maps.Copy(clone.Kinds, s.Kinds)
	maps.Copy(clone.Listings, s.Listings)
	return clone
}

// ReadFile returns a file's bytes. The error for a missing file is fs.ErrNotExist.
func (f *Folder) ReadFile(name string) ([]byte, error) {
	if f.view != nil {
		return throughView(f, question{aboutContent, name}, f.view.read)
	}
	watcher, f := f, f.holderOf(name)
	return remember(watcher, f, f.seen.Contents, question{aboutContent, name}, func(inside string) ([]byte, error) {
		switch kind, err := f.kindOf(inside); {
		case err != nil:
			return nil, err
		case kind == Missing:
			return nil, fs.ErrNotExist
		case kind != File:
			return nil, errors.New("it is not a regular file")
		case f.omitted().kinds[inside] == File:
			return nil, ErrLeftOut
		}
		if info, err := fs.Stat(f.files, inside); err == nil {
			if err := f.Bounds().Check(limits.FileBytes, int(info.Size())); err != nil {
				return nil, err
			}
		}
		if sharer, ok := f.files.(Sharer); ok {
			return sharer.Share(inside), nil
		}
		return fs.ReadFile(f.files, inside)
	})
}

// Sharer is a file system in memory that can return the content of an existing file without copying it.
type Sharer interface{ Share(name string) []byte }

// Kind says what a path names.
func (f *Folder) Kind(name string) (Kind, error) {
	if f.view != nil {
		return throughView(f, question{aboutKind, name}, f.view.kind)
	}
	watcher, f := f, f.holderOf(name)
	return remember(watcher, f, f.seen.Kinds, question{aboutKind, name}, f.kindOf)
}

// List returns a folder's entries in name order. The error for a missing folder is fs.ErrNotExist.
func (f *Folder) List(name string) ([]Entry, error) {
	if f.view != nil {
		return throughView(f, question{aboutEntries, name}, f.view.list)
	}
	watcher, f := f, f.holderOf(name)
	return remember(watcher, f, f.seen.Listings, question{aboutEntries, name}, func(inside string) ([]Entry, error) {
		found, err := fs.ReadDir(f.files, inside)
		if err != nil && (!errors.Is(err, fs.ErrNotExist) || f.omitted().kinds[inside] != Directory) {
			return nil, err
		}
		entries := make([]Entry, len(found))
		for i, entry := range found {
			entries[i] = Entry{entry.Name(), kindOfMode(entry.Type())}
			if entry.Type()&fs.ModeSymlink != 0 {
				// A link that cannot be followed is listed, and fails when it is read.
				entries[i].Kind, _ = f.kindOf(path.Join(inside, entry.Name()))
			}
		}
		return f.asBundled(inside, entries), nil
	})
}

// Sandbox is a file system that lets only some paths be read, and may let a called module's be among them.
type Sandbox interface{ AdmitModule(name string) }

// ListModule lists a module's folder like List, after admitting it to the sandbox if there is one.
func (f *Folder) ListModule(name string) ([]Entry, error) {
	f.Admit(name)
	return f.List(name)
}

// Admit asks the sandbox, if there is one, to let a folder of the configuration be read.
func (f *Folder) Admit(name string) {
	inside, err := f.resolve(name)
	switch sandbox, ok := f.files.(Sandbox); {
	case !ok || err != nil:
	case f.view != nil:
		for _, outer := range f.view.behind(inside) {
			f.view.outer.Admit(outer)
		}
	case !f.IsMounted(name):
		sandbox.AdmitModule(inside)
	}
}

func (f *Folder) kindOf(inside string) (Kind, error) {
	info, err := fs.Stat(f.files, inside)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return cmp.Or(f.omitted().kinds[inside], Missing), nil
	case err != nil:
		return Missing, err
	}
	return kindOfMode(info.Mode()), nil
}

func kindOfMode(mode fs.FileMode) Kind {
	switch {
	case mode.IsDir():
		return Directory
	case mode.IsRegular():
		return File
	}
	return Special
}

// remember answers a question from what f has seen, or else asks and keeps the answer. The watcher is the folder that was asked.
func remember[T any](watcher, f *Folder, seen map[string]T, asked question, ask func(inside string) (T, error)) (answer T, err error) {
	inside, err := f.resolve(asked.name)
	if err != nil {
		return answer, err
	}
	defer func() {
		watcher.mutex.Lock()
		defer watcher.mutex.Unlock()
		if watcher.isWatched {
			watcher.note(asked, answerOf(answer, err))
		}
	}()
	f.mutex.Lock()
	defer f.mutex.Unlock()
	answer, ok := seen[inside]
	if ok {
		return answer, nil
	}
	if answer, err = ask(inside); err != nil {
		if absent, ok := errors.AsType[AbsentError](err); ok {
			f.absent[absent.Path] = absent
		}
		// The caller names the path as the user wrote it.
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err
		}
		return answer, err
	}
	seen[inside] = answer
	return answer, nil
}

// Abs makes a path absolute, as abspath does.
func (f *Folder) Abs(name string) string {
	if IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(f.Place().Dir, name)
}

// IsAbs reports whether a path is absolute, here or on Windows.
func IsAbs(name string) bool {
	hasDrive := len(name) > 2 && name[1:3] == ":/"
	return path.IsAbs(name) || hasDrive
}

// resolve turns a configuration's path into one within the file system.
func (f *Folder) resolve(name string) (string, error) {
	place := f.Place()
	if IsAbs(name) {
		name = Relative(place.Dir, path.Clean(name))
	}
	inside := path.Join(place.Root, name)
	if !fs.ValidPath(inside) {
		return "", errAbove
	}
	return inside, nil
}

// Relative returns the path that leads from one absolute path to another.
func Relative(from, to string) string {
	up := "."
	for from = path.Clean(from); from != "/" && from != "."; from = path.Dir(from) {
		if rest, ok := strings.CutPrefix(to+"/", from+"/"); ok {
			return path.Join(up, rest)
		}
		up = path.Join(up, "..")
	}
	return path.Join(up, to)
}
