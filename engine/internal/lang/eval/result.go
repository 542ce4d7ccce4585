package eval

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/provider"
)

// Result holds all that a walk evaluated, and the scopes in which it did so.
type Result struct {
	Graph *Graph
	Root  *Module

	applying, lacksState bool

	mutex sync.RWMutex
	// done, results and versions are indexed by Node.index. The versions are those in the walk's Cache, if it has one.
	versions        []int
	done            []bool
	results         []results
	modules         map[*config.Tree][]*Module
	providers       map[addrs.ProviderInstance]provider.Configured
	imports         map[string]*Import
	doubtfulImports map[addrs.ConfigResource]*Import
	checks          map[*Node]map[checked]CheckInstance
	undecided       []Undecided
}

// Undecided is a resource or module call whose instances cannot be worked out offline.
type Undecided struct {
	// Addr has no key in its last step.
	Addr addrs.Target
	// Cause is a sentence that says why.
	Cause string
	Range hcl.Range
	// Doubt is what the instances depend on. It is not set for a module that is unavailable.
	Doubt addrs.Doubt
}

func (r *Result) leaveUndecided(undecided Undecided) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.undecided = append(r.undecided, undecided)
}

// Undecided lists what the walk has left undecided so far, by address.
func (r *Result) Undecided() []Undecided {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	return order.Sorted(slices.Values(r.undecided), func(a, b Undecided) int { return a.Addr.Instance().Compare(b.Addr.Instance()) })
}

// InstancesOf lists the instances of one module of the tree, by address.
func (r *Result) InstancesOf(tree *config.Tree) []*Module {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	return order.Sorted(slices.Values(r.modules[tree]), func(a, b *Module) int { return a.Addr.Compare(b.Addr) })
}

// Modules lists all module instances, parents first.
func (r *Result) Modules() []*Module {
	var modules []*Module
	for tree := range r.Graph.Config.All() {
		modules = append(modules, r.InstancesOf(tree)...)
	}
	return modules
}

// Module finds a module instance, or nil.
func (r *Result) Module(addr addrs.ModuleInstance) *Module {
	module := r.Root
	for _, step := range addr {
		if module = module.Child(step.Name, step.Key); module == nil {
			return nil
		}
	}
	return module
}

// Instance finds a resource instance that the walk resolved, or nil.
func (r *Result) Instance(addr addrs.ResourceInstance) *Instance {
	if module := r.Module(addr.Module); module != nil {
		return module.Instance(addr.Resource, addr.Key)
	}
	return nil
}

// Standing says whether the configuration declares an instance.
type Standing int

const (
	// Declared means that it is one of its block's instances.
	Declared Standing = iota
	// NoBlock means that its block is gone, or that its module is no longer called.
	NoBlock
	// NoModuleInstance means that the block exists, but its module has no instance with that key.
	NoModuleInstance
	// NoInstance means that the block exists, but has no instance with that key.
	NoInstance
	// NotDecided means that its block or an enclosing module call is undecided.
	NotDecided
	// NotEvaluated means that the walk did not reach its block or an enclosing module call.
	NotEvaluated
)

// Standing says whether the configuration declares an instance, as far as the walk has come.
func (r *Result) Standing(addr addrs.ResourceInstance) Standing {
	block := addr.Config()
	var node *Node
	if declared := r.Graph.resources[block]; declared != nil {
		node = declared.Node
	} else if !r.Graph.Config.Hides(block.Module) {
		return NoBlock
	}
	module := r.Root
	for _, step := range addr.Module {
		switch call := module.call(step.Name); {
		case call == nil:
			return NotEvaluated
		case call.expansion.doubt.IsSet():
			return NotDecided
		case call.instance(step.Key) == nil:
			return NoModuleInstance
		default:
			module = call.instance(step.Key)
		}
	}
	switch resource := module.resource(node); {
	case resource == nil:
		return NotEvaluated
	case resource.expansion.doubt.IsSet():
		return NotDecided
	case resource.expansion.positionOf(addr.Key) < 0:
		return NoInstance
	}
	return Declared
}
