package config

import (
	"iter"
	"maps"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/lang/modules"
)

// DefaultWorkspace is the workspace when none is chosen.
const DefaultWorkspace = "default"

// Tree is a node of the module tree: one module as it is called at one path, with the modules that it calls.
type Tree struct {
	// Module is empty if the module is Unavailable.
	*Module
	Path addrs.Module
	// Parent and Call are nil at the root.
	Parent   *Tree
	Call     *Call
	Children map[string]*Tree
	// Source and Version are the call's arguments, evaluated.
	Source, Version string
	// Package is set for a remote module whose files come from Request.Modules. They are mounted at InstallDir.
	Package *modules.Package
	// Downloaded is the version of a module from a registry, as installed or found.
	Downloaded string
	// Unavailable is a sentence that says why the module's files are not available. It is empty if they are.
	Unavailable string
	// AbsentVersion identifies the files of an unavailable module, if version control does.
	AbsentVersion string
	// Broken is set if the call or the module failed to load, which has been reported.
	Broken bool

	*Setting

	pathsOnce sync.Once
	paths     cty.Value
}

// All lists the tree and all below it, parents first and siblings by name.
func (t *Tree) All() iter.Seq[*Tree] {
	return func(yield func(*Tree) bool) {
		for queue := []*Tree{t}; len(queue) > 0 && yield(queue[0]); queue = queue[1:] {
			for _, name := range slices.Sorted(maps.Keys(queue[0].Children)) {
				queue = append(queue, queue[0].Children[name])
			}
		}
	}
}

// Descendant finds the module at a path below t, or nil.
func (t *Tree) Descendant(path addrs.Module) *Tree {
	for _, name := range path.Calls() {
		if t = t.Children[name]; t == nil {
			return nil
		}
	}
	return t
}

// Resource finds a block below t, or nil.
func (t *Tree) Resource(addr addrs.ConfigResource) *Resource {
	if module := t.Descendant(addr.Module); module != nil {
		return module.Resources[addr.Resource]
	}
	return nil
}

// Hides reports whether a path below t leads into a module whose content is not known.
func (t *Tree) Hides(path addrs.Module) bool {
	for _, name := range path.Calls() {
		if t = t.Children[name]; t == nil {
			return false
		}
		if t.Unavailable != "" || t.Broken {
			return true
		}
	}
	return false
}

// RemovedBlock returns the removed block that covers a resource, or nil. The one in the innermost module wins.
func (t *Tree) RemovedBlock(addr addrs.ConfigResource) *Removed {
	var found *Removed
	for calls := addr.Module.Calls(); t != nil; t, calls = t.Children[calls[0]], calls[1:] {
		within := addrs.ConfigResource{Resource: addr.Resource}
		for _, name := range calls {
			within.Module = within.Module.Child(name)
		}
		for _, removed := range t.Removed {
			if removed.From.Touches(within) {
				found = removed
			}
		}
		if len(calls) == 0 {
			break
		}
	}
	return found
}
