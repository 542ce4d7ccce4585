// Package repo finds the root modules of a repository, and the environments in which each is planned. It reads
// only a file system that it is given, and says why it chose each root and each environment.
package repo

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/cores"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/modules"
	"github.com/planlens/planlens/engine/internal/lang/terragrunt"
)

// Tree is one revision of a repository. All paths in this package are relative to its top, which is ".".
type Tree struct {
	Files fs.FS
	// Names are the files and links to search, in order. List makes them, unless version control knows better.
	Names []string
}

// Root is a folder that is planned by itself.
type Root struct {
	Path string
	// Why is a sentence that says what makes the folder a root.
	Why string
	// Environments has at least one.
	Environments []Environment
}

// Environment is one set of inputs with which a root is planned.
type Environment struct {
	// Name is empty if the root has no other, and nothing names it.
	Name string
	// Workspace is empty if it is not known.
	Workspace string
	// VarFiles are applied in order, after those that are loaded automatically.
	VarFiles []string
	// Vars are read as -var reads them.
	Vars map[string]string
	// Why is a sentence that says where the environment was found. It is empty if Name is.
	Why string

	// StandsForOthers is set for the default workspace, where it only stands for those that the code does not name.
	StandsForOthers bool

	// own are the variable files that only this environment has. It exists as long as one of them does.
	own []string
	// isProject is set if Atlantis plans it.
	isProject bool
}

// List names the files and links in a file system, outside the folders in which tools keep their own.
func List(tree fs.FS) (names []string, err error) {
	err = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !entry.IsDir():
			names = append(names, name)
		case name != "." && IsToolFolder(entry.Name()):
			return fs.SkipDir
		}
		return nil
	})
	slices.Sort(names)
	return names, err
}

// IsToolFolder reports whether a folder of this name holds what a tool has downloaded or generated.
func IsToolFolder(name string) bool {
	return slices.Contains([]string{".git", ".terraform", terragrunt.CacheDir, terragrunt.StackDir, "node_modules"}, name)
}

// IsVariableFile reports whether a file could be given to -var-file.
func IsVariableFile(name string) bool {
	return strings.HasSuffix(name, ".tfvars") || strings.HasSuffix(name, ".tfvars.json")
}

// Scanner scans revisions. A folder that is the same in several is parsed once. The zero value is ready.
type Scanner struct {
	Bounds limits.Bounds
	// Dir is the absolute path of the top. It is "/" if it is left out.
	Dir string
	// Modules has the remote sources of Terragrunt's stacks. It may be nil.
	Modules modules.Finder

	outlines memo[string, *Outline]
}

// Revision is a tree that has been scanned. It is safe for concurrent use.
type Revision struct {
	Tree
	// Diagnostics are about the files that steer the search. After an error, that file has been passed over.
	Diagnostics hcl.Diagnostics

	scanner *Scanner
	// folders are those among the names that have configuration files, in order.
	folders []string
	// variableFiles has those among the names, by their folders.
	variableFiles map[string][]string
	units         map[string]terragrunt.Found
	settings      settings
	projects      map[string][]project

	outlines memo[string, *Outline]
	keys     memo[string, variableKeys]
	// These cache Revision.templatesReadFiles and Revision.leadsOut.
	templatesRead, leadingOut memo[string, bool]
}

// Scan reads the outline of every folder that has configuration files. It stops early if ctx ends.
func (s *Scanner) Scan(ctx context.Context, tree Tree) *Revision {
	r := &Revision{Tree: tree, scanner: s, variableFiles: map[string][]string{}}
	folders := map[string]bool{}
	var units []string
	for _, name := range tree.Names {
		switch dir := path.Dir(name); {
		case slices.ContainsFunc(strings.Split(dir, "/"), IsToolFolder):
		case config.IsConfigurationFile(path.Base(name)):
			folders[dir] = true
		case terragrunt.IsFile(path.Base(name)):
			units = append(units, dir)
		case IsVariableFile(name):
			r.variableFiles[dir] = append(r.variableFiles[dir], name)
		}
	}
	r.folders = slices.Sorted(maps.Keys(folders))
	cores.Each(ctx, len(r.folders), func(i int) { r.Outline(r.folders[i]) })
	r.readSettings(slices.Concat(r.folders, units))
	r.findUnits(units)
	r.readProjects()
	return r
}

// Roots lists the revision's roots in order.
func (r *Revision) Roots() []Root { return r.describe(r.findRoots(r.Outline)) }

// folder reads files by their paths from one folder of the revision.
func (r *Revision) folder(dir string) *files.Folder {
	absolute := path.Join(cmp.Or(r.scanner.Dir, "/"), dir)
	return files.New(r.Files, files.Place{Root: dir, Dir: absolute, Cwd: absolute, Bounds: r.scanner.Bounds})
}

// has reports whether a path names a file, or a link to one.
func (r *Revision) has(name string) bool {
	info, err := fs.Stat(r.Files, name)
	return err == nil && !info.IsDir()
}

// memo works out the value for each key once. The zero value is ready, and it is safe for concurrent use.
type memo[Key comparable, Value any] struct{ values sync.Map }

func (m *memo[Key, Value]) get(key Key, work func() Value) Value {
	once, ok := m.values.Load(key)
	if !ok {
		once, _ = m.values.LoadOrStore(key, sync.OnceValue(work))
	}
	return once.(func() Value)()
}
