package files

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/order"
)

const (
	// LeftOutFile stands in the root module of a bundle that lacks something, and holds a LeftOut.
	LeftOutFile = "planlens.left-out.json"
	// LeftOutVersion is the version of its format.
	LeftOutVersion = 1
)

// ErrLeftOut is the cause when a file that was left out of a bundle is read.
var ErrLeftOut = fmt.Errorf("%w: it was left out of this bundle", ErrOutside)

// LeftOut lists what the preview of a bundle's source read, and the bundle lacks.
type LeftOut struct {
	Version int `json:"version"`
	// Files are relative to the root module. They are listed and found as they were, and cannot be read.
	// If they were just missing, fileset, try and an archive would each give another result in silence.
	Files []string `json:"files,omitempty"`
	// Inputs name the state, the variable files and the variables that a preview does without.
	Inputs []string `json:"inputs,omitempty"`
}

// omissions is a LeftOut by paths within the file system.
type omissions struct {
	LeftOut
	err   error
	kinds map[string]Kind
	// entries maps each folder to the entries that are left out of it.
	entries map[string][]Entry
}

func (f *Folder) readOmissions() *omissions {
	found := &omissions{kinds: map[string]Kind{}, entries: map[string][]Entry{}}
	name := path.Join(f.Place().Root, LeftOutFile)
	if info, err := fs.Stat(f.files, name); err != nil || !info.Mode().IsRegular() {
		return found
	}
	content, err := fs.ReadFile(f.files, name)
	if found.err = errors.Join(err, json.Unmarshal(content, &found.LeftOut)); found.err == nil && found.Version != LeftOutVersion {
		found.err = errors.New("it was written by a newer planlens")
	}
	// A file that has been put back since is read as any other.
	found.Files = slices.DeleteFunc(found.Files, func(file string) bool {
		_, err := fs.Stat(f.files, path.Join(f.Place().Root, file))
		return err == nil
	})
	for _, file := range found.Files {
		kind := File
		for inside := path.Join(f.Place().Root, file); fs.ValidPath(inside) && inside != "." && found.kinds[inside] == ""; inside = path.Dir(inside) {
			found.kinds[inside] = kind
			found.entries[path.Dir(inside)] = append(found.entries[path.Dir(inside)], Entry{path.Base(inside), kind})
			kind = Directory
		}
	}
	return found
}

// LeftOut returns what the files lack, if they are a bundle's. It is empty otherwise.
func (f *Folder) LeftOut() (LeftOut, error) { return f.omitted().LeftOut, f.omitted().err }

// asBundled adds the left-out entries to a listing, so that it is as it was where the bundle was made.
func (f *Folder) asBundled(inside string, entries []Entry) []Entry {
	omitted := f.omitted()
	if omitted.Version == 0 {
		return entries
	}
	entries = slices.DeleteFunc(entries, func(entry Entry) bool { return entry.Name == LeftOutFile && inside == f.Place().Root })
	entries = append(entries, omitted.entries[inside]...)
	order.Sort(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(entries, func(a, b Entry) bool { return a.Name == b.Name })
}
