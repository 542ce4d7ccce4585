// Package modules turns a remote module's source and version constraint into files. It opens no connection: it reads
// a cache, which is the same on a disk and on a site.
package modules

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"strings"
	"sync"

	"github.com/hashicorp/go-version"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/order"
)

// Request is a remote module as a call asks for it.
type Request struct {
	Source string `json:"source"`
	// Version is a constraint. It is empty for any version, and for a source that is not in a registry.
	Version string `json:"version,omitempty"`
}

// FromTerragrunt reads a unit's terraform.source, where tfr://HOST/NAMESPACE/NAME/SYSTEM?version=V names a module in a registry.
func FromTerragrunt(source string) Request {
	rest, ok := strings.CutPrefix(source, "tfr://")
	if !ok {
		return Request{Source: source}
	}
	address, rawQuery, _ := strings.Cut(strings.TrimPrefix(rest, "/"), "?")
	query, _ := url.ParseQuery(rawQuery) // What can be parsed is returned in any case.
	return Request{Source: address, Version: query.Get("version")}
}

// String names the module without its credentials.
func (r Request) String() string { return strings.TrimSpace(Redact(r.Source) + " " + r.Version) }

// Compare orders requests by source and then by constraint.
func (r Request) Compare(other Request) int {
	return cmp.Or(strings.Compare(r.Source, other.Source), strings.Compare(r.Version, other.Version))
}

// Allows reports whether a version meets the constraint.
func (r Request) Allows(text string) bool {
	parsed, err := version.NewVersion(text)
	if err != nil || r.Version == "" {
		return err == nil
	}
	constraint, err := version.NewConstraint(r.Version)
	return err == nil && constraint.Check(parsed)
}

// Exact returns the one version that the constraint allows, or nil if it allows a range.
func (r Request) Exact() *version.Version {
	exact, _ := version.NewVersion(strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(r.Version), "=")))
	return exact
}

// Choose returns the version that init would install of those that are published, or "" if none fits. That is the
// newest, and a pre-release only if it is asked for by name.
func (r Request) Choose(published []string) (chosen string) {
	var newest *version.Version
	for _, text := range published {
		parsed, err := version.NewVersion(text)
		if err == nil && r.Allows(text) && (parsed.Prerelease() == "" || r.Exact() != nil) && (newest == nil || parsed.GreaterThan(newest)) {
			chosen, newest = text, parsed
		}
	}
	return chosen
}

// Package is what one download holds: a repository's or an archive's files.
type Package struct {
	Files fs.FS
	// Subdir is the folder of the module that was asked for, or ".".
	Subdir string
	// Version is empty unless the package is from a registry.
	Version string
}

// newPackage finds the module's folder, whose name may be a pattern that must match one entry.
func newPackage(files fs.FS, version string, subdirs ...string) (*Package, error) {
	subdir := cmp.Or(path.Join(subdirs...), ".")
	if strings.Contains(subdir, "*") {
		matches, _ := fs.Glob(files, subdir) // A bad pattern matches nothing.
		if len(matches) != 1 {
			return nil, fmt.Errorf("its folder %q must match one entry of the package, and matches %d", subdir, len(matches))
		}
		subdir = matches[0]
	}
	return &Package{Files: files, Subdir: subdir, Version: version}, nil
}

// ErrNotDownloaded is the cause when a finder knows nothing that fits a request.
var ErrNotDownloaded = errors.New("it has not been downloaded")

// Finder has the files of remote modules. It is safe for concurrent use.
type Finder interface {
	// Find returns a module's package. The error is a clause that says why there is none.
	Find(limits.Bounds, Request) (*Package, error)
}

// Prefetcher is a Finder that gains from knowing what it is about to be asked.
type Prefetcher interface {
	// Prefetch does not wait.
	Prefetch(limits.Bounds, Request)
}

// Finders asks each in turn, and answers with the first package or else the most telling error.
type Finders []Finder

// Find implements Finder.
func (f Finders) Find(bounds limits.Bounds, request Request) (*Package, error) {
	cause := ErrNotDownloaded
	for _, finder := range f {
		found, err := finder.Find(bounds, request)
		if err == nil {
			return found, nil
		}
		if errors.Is(cause, ErrNotDownloaded) {
			cause = err
		}
	}
	return nil, cause
}

// Recorder is a Finder that remembers what another could not find.
type Recorder struct {
	// Finder may be nil, which finds nothing.
	Finder Finder

	mutex   sync.Mutex
	missing map[Request]bool
}

// Find implements Finder.
func (r *Recorder) Find(bounds limits.Bounds, request Request) (found *Package, err error) {
	if err = ErrNotDownloaded; r.Finder != nil {
		found, err = r.Finder.Find(bounds, request)
	}
	if err != nil {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		if r.missing == nil {
			r.missing = map[Request]bool{}
		}
		r.missing[request] = true
	}
	return found, err
}

// Prefetch implements Prefetcher.
func (r *Recorder) Prefetch(bounds limits.Bounds, request Request) {
	if prefetcher, ok := r.Finder.(Prefetcher); ok {
		prefetcher.Prefetch(bounds, request)
	}
}

// Missing lists the requests that failed, in order.
func (r *Recorder) Missing() []Request {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return order.Sorted(maps.Keys(r.missing), Request.Compare)
}
