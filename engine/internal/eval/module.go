package eval

import (
	"cmp"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/config"
	"github.com/planlens/planlens/engine/internal/limits"
)

// Module is one instance of a module, with the values that a walk has worked out in it.
type Module struct {
	Addr   addrs.ModuleInstance
	Config *config.Tree
	// Caller is the scope of the call's arguments for this instance. Its Module is nil at the root.
	Caller Scope

	result *Result

	mutex     sync.RWMutex
	values    map[symbol]result
	resources map[addrs.Resource]*resourceResult
	calls     map[string]*callResult
	// frames holds what the nodes of called modules see here, so that many instances share one.
	frames map[*Node]*frame
}

// result is a value, and if it holds an unknown that is not readable offline, the address of what
// could not be read. Marks cannot carry that: too many operations drop them from an unknown.
type result struct {
	value cty.Value
	doubt string
}

type resourceResult struct {
	addr      string
	block     *Resource
	expansion expansion
	instances map[addrs.Key]*Instance
	gathered
	// isRepeated is set if what is gathered comes from the last walk.
	isRepeated bool
}

// gathered is what references see of a block's instances.
type gathered struct {
	result
	objects map[addrs.Key]cty.Value
	partial map[addrs.Key]bool
	// argumentDoubts are those of all instances, by argument.
	argumentDoubts map[string]string
}

type callResult struct {
	expansion expansion
	instances map[addrs.Key]*Module
}

func (r *Result) newModule(addr addrs.ModuleInstance, tree *config.Tree, caller Scope) *Module {
	module := &Module{
		Addr: addr, Config: tree, Caller: caller, result: r,
		values: map[symbol]result{}, resources: make(map[addrs.Resource]*resourceResult, len(tree.Resources)), calls: map[string]*callResult{},
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.modules[tree] = append(r.modules[tree], module)
	return module
}

func (m *Module) set(name symbol, value result) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.values[name] = value
}

// get gives unknown for what the walk has not evaluated.
func (m *Module) get(name symbol) (result, bool) {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	if value, ok := m.values[name]; ok {
		return value, true
	}
	return result{value: cty.DynamicVal}, false
}

func (m *Module) resource(addr addrs.Resource) *resourceResult {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	return m.resources[addr]
}

func (m *Module) call(name string) *callResult {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	return m.calls[name]
}

// Output gives an output's value, and the address of what is not readable offline if the value
// hangs on that. It reports false if the walk did not evaluate the output.
func (m *Module) Output(name string) (value cty.Value, doubt string, ok bool) {
	output, ok := m.get(symbol{kind: outputSymbol, name: name})
	return output.value, output.doubt, ok
}

// Child finds an instance of a call in the module, or nil.
func (m *Module) Child(name string, key addrs.Key) *Module {
	if call := m.call(name); call != nil {
		return call.instances[key]
	}
	return nil
}

// Children lists the instances of a call in the module, by key.
func (m *Module) Children(name string) []*Module {
	var children []*Module
	if call := m.call(name); call != nil {
		for _, key := range call.expansion.keys {
			children = append(children, call.instances[key])
		}
	}
	return children
}

// Instances lists the instances of a block in the module that the walk resolved, by key.
func (m *Module) Instances(addr addrs.Resource) []*Instance {
	var instances []*Instance
	if resource := m.resource(addr); resource != nil {
		for _, key := range resource.expansion.keys {
			if instance := resource.instances[key]; instance != nil {
				instances = append(instances, instance)
			}
		}
	}
	return instances
}

// called is the value of module.NAME with only the given outputs in each instance.
func (m *Module) called(name string, outputs []string) result {
	call := m.call(name)
	if call == nil {
		return result{value: cty.DynamicVal}
	}
	if doubt := call.expansion.doubt; doubt != "" {
		return result{cty.DynamicVal, doubt}
	}
	repetition := m.Config.Calls[name].Repetition
	if len(m.Config.Children[name].Outputs) == 0 && repetition.Expr() != nil {
		// OpenTofu sees a module's instances only through their outputs.
		return result{value: collect(repetition, nil, cty.DynamicPseudoType)}
	}
	var doubt string
	objects := make(map[addrs.Key]cty.Value, len(call.instances))
	for _, key := range call.expansion.keys {
		values := make(map[string]cty.Value, len(outputs))
		for _, output := range outputs {
			value, outputDoubt, _ := call.instances[key].Output(output)
			values[output], doubt = value, cmp.Or(doubt, outputDoubt)
		}
		objects[key] = cty.ObjectVal(values)
	}
	return result{collect(repetition, objects, cty.DynamicPseudoType), doubt}
}

// collect makes the value of a block from its instances' objects, which are of the given type.
func collect(repetition config.Repetition, objects map[addrs.Key]cty.Value, ty cty.Type) cty.Value {
	switch {
	case repetition.Count != nil:
		var elements []cty.Value
		for key, object := range objects {
			if index, ok := key.(addrs.IntKey); ok && index >= 0 && limits.Instances.Check(int(index)) == nil {
				for len(elements) <= int(index) {
					elements = append(elements, cty.UnknownVal(ty))
				}
				elements[index] = object
			}
		}
		return cty.TupleVal(elements)
	case repetition.ForEach != nil:
		attributes := make(map[string]cty.Value, len(objects))
		for key, object := range objects {
			if name, ok := key.(addrs.StringKey); ok {
				attributes[string(name)] = object
			}
		}
		return cty.ObjectVal(attributes)
	}
	if object, ok := objects[nil]; ok {
		return object
	}
	if repetition.Enabled != nil {
		return cty.NullVal(ty)
	}
	return cty.DynamicVal
}

// doubtFor gives the doubt that the references could meet.
func (r *resourceResult) doubtFor(refs []reference) string {
	if r.doubt != "" || len(r.argumentDoubts) == 0 {
		return r.doubt
	}
	for _, ref := range refs {
		step, ok := ref.attribute()
		if !ok {
			return FirstDoubt(r.argumentDoubts)
		}
		if doubt := r.argumentDoubts[step.Name]; doubt != "" {
			return doubt
		}
	}
	return ""
}

// FirstDoubt picks one of the doubts of an instance's arguments, or gives "" if there are none.
func FirstDoubt(doubts map[string]string) string {
	if len(doubts) == 0 {
		return ""
	}
	return sortedValues(doubts)[0]
}

// Result is that of the walk in which the module was evaluated.
func (m *Module) Result() *Result { return m.result }
