package moves

import (
	"slices"

	"github.com/planlens/planlens/engine/internal/base/addrs"
)

// pattern is one end of a move, from the root down. Module calls come first, then at most one resource.
type pattern []step

type step struct {
	call     string
	resource addrs.Resource
	key      addrs.Key
	// anyKey is set for the calls that lead to the statement's module, and for the last step of a
	// move that takes all instances along.
	anyKey bool
}

func patternOf(module addrs.Module, target addrs.Target, whole bool) pattern {
	var steps pattern
	for _, call := range module.Calls() {
		steps = append(steps, step{call: call, anyKey: true})
	}
	for _, call := range target.Module {
		steps = append(steps, step{call: call.Name, key: call.Key})
	}
	if !target.IsModule() {
		steps = append(steps, step{resource: target.Resource, key: target.Key})
	}
	if whole {
		steps[len(steps)-1].anyKey = true
	}
	return steps
}

func exactly(addr addrs.ResourceInstance) pattern {
	return patternOf(addrs.RootModule, addrs.Target(addr), false)
}

func (s step) overlaps(other step) bool {
	return s.call == other.call && s.resource == other.resource && (s.anyKey || other.anyKey || s.key == other.key)
}

func (p pattern) overlaps(other pattern) bool { return slices.EqualFunc(p, other, step.overlaps) }

// covers reports whether other is what p names, or lies within that.
func (p pattern) covers(other pattern) bool {
	return len(p) <= len(other) && p.overlaps(other[:len(p)])
}

// mayCover is a fast pre-check for covers. It is true of every address that p covers, and of some others.
func (p pattern) mayCover(addr *addrs.ResourceInstance) bool {
	last := &p[len(p)-1]
	if p.isModule() {
		return len(addr.Module) >= len(p) && addr.Module[len(p)-1].Name == last.call && (last.anyKey || last.key == addr.Module[len(p)-1].Key)
	}
	return len(addr.Module) == len(p)-1 && (last.anyKey || last.key == addr.Key) && addr.Resource == last.resource
}

func (p pattern) isWithin(outer pattern) bool { return len(p) > len(outer) && outer.covers(p) }

func (p pattern) isModule() bool { return p[len(p)-1].call != "" }

// modules drops the resource.
func (p pattern) modules() pattern {
	if p.isModule() {
		return p
	}
	return p[:len(p)-1]
}

func (p pattern) target() addrs.Target {
	var target addrs.Target
	for _, step := range p {
		if step.call != "" {
			target.Module = append(target.Module, addrs.ModuleStep{Name: step.call, Key: step.key})
		} else {
			target.Resource, target.Key = step.resource, step.key
		}
	}
	return target
}
