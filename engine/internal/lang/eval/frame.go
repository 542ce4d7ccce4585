package eval

import (
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/meter"
)

// frame is the evaluation context for a set of references in one module instance. It holds only the values that they refer to.
type frame struct {
	module  *Module
	refs    []reference
	context *hcl.EvalContext
	meter   *meter.Meter
	// visitor is nil unless a body is decoded for a trace.
	visitor Visitor
	// doubts has an entry for each reference's target whose value holds an unknown that is not readable offline.
	doubts    map[*Node]addrs.Doubt
	eachDoubt addrs.Doubt
	deferred  deferredErrors
}

// frame returns the frame in which a node's expressions are evaluated in this module instance.
func (m *Module) frame(node *Node) *frame {
	node.readingsOnce.Do(func() { node.readings = readingsOf(node.refs) })
	// The meter remembers that its limit is exceeded, and evaluates nothing more.
	if m.result.Graph.Spend(m.stepsToSee(node.readings), node.at) != nil {
		return m.newFrame(nil, nil)
	}
	seen := m.newFrame(node.refs, node.readings)
	seen.deferred = node.deferred
	return seen
}

// stepsToSee returns the cost of building a frame. The value of a resource or module call is assembled from all its instances for each reader.
func (m *Module) stepsToSee(readings [][]reference) (steps int) {
	const stepsPerInstance, stepsPerOpenObject = 3, 6
	for _, refs := range readings {
		switch first := &refs[0]; {
		case first.Kind == addrs.ToModule && first.target.symbol.kind == outputSymbol:
			if call := m.call(first.Name); call != nil {
				steps += len(call.instances) * (stepsPerInstance + len(refs))
			}
		case first.Kind == addrs.ToResource:
			if resource := m.resource(first.target); resource != nil {
				steps += len(resource.objects) * stepsPerOpenObject
			}
		}
	}
	return steps
}

// lazyFrame builds a frame on first use.
type lazyFrame struct {
	module *Module
	node   *Node
	once   sync.Once
	made   *frame
}

func (l *lazyFrame) get() *frame {
	l.once.Do(func() { l.made = l.module.frame(l.node) })
	return l.made
}

// sharedFrame is like frame, but caches the result. It is for a node that is evaluated many times in this module, such as once for each instance of a
// module called from it.
func (m *Module) sharedFrame(node *Node) *frame {
	m.result.mutex.RLock()
	shared := m.frames[node]
	m.result.mutex.RUnlock()
	if shared != nil {
		return shared
	}
	shared = m.frame(node)
	m.result.mutex.Lock()
	defer m.result.mutex.Unlock()
	if m.frames == nil {
		m.frames = map[*Node]*frame{}
	}
	m.frames[node] = shared
	return shared
}

// readingsOf groups references by the declaration that they refer to. It leaves out depends_on entries, which read no value.
func readingsOf(refs []reference) [][]reference {
	if len(refs) == 1 && !refs[0].onlyWaits {
		return [][]reference{refs}
	}
	var readings [][]reference
	positions := map[symbol]int{}
	for _, ref := range refs {
		if ref.onlyWaits {
			continue
		}
		name := symbolOf(ref.Reference)
		position, ok := positions[name]
		if !ok {
			position = len(readings)
			positions[name], readings = position, append(readings, nil)
		}
		readings[position] = append(readings[position], ref)
	}
	return readings
}

func (m *Module) newFrame(refs []reference, readings [][]reference) *frame {
	f := &frame{module: m, refs: refs, meter: m.result.Graph.meter}
	names := namespace{}
	for _, refs := range readings {
		seen, ok := m.lookUp(refs)
		if !ok {
			continue
		}
		for i := range refs {
			names.put(writtenNames(&refs[i].Reference), seen.value)
			if seen.doubt.IsSet() {
				if f.doubts == nil {
					f.doubts = map[*Node]addrs.Doubt{}
				}
				f.doubts[refs[i].target] = seen.doubt
			}
		}
	}
	f.context = &hcl.EvalContext{Functions: m.result.Graph.functions, Variables: names.values()}
	return f
}

// lookUp returns the value of one declaration, as the given references to it see it. The values of count, each and self come from a Scope instead.
func (m *Module) lookUp(refs []reference) (result, bool) {
	switch first := &refs[0]; first.Kind {
	case addrs.ToVariable, addrs.ToLocal:
		seen, _ := m.get(first.target)
		return seen, true
	case addrs.ToResource:
		return m.resourceValue(refs), true
	case addrs.ToModule:
		return m.callValue(first.Name, refs), true
	case addrs.ToPath:
		value, ok := values.Member(m.Config.Paths(), first.Name)
		return result{value: value}, ok
	case addrs.ToTerraform:
		if first.Name == "applying" {
			return result{value: cty.BoolVal(m.result.applying).Mark(marks.Ephemeral)}, true
		}
		return result{value: m.Config.WorkspaceValue()}, first.Name == "workspace"
	default:
		return result{}, false
	}
}

func (m *Module) resourceValue(refs []reference) result {
	switch resource := m.resource(refs[0].target); {
	case resource == nil:
		return result{value: cty.DynamicVal}
	case resource.block.Type.Open && !resource.expansion.doubt.IsSet():
		return resource.openValue(refs)
	default:
		return result{resource.value, resource.doubtFor(refs)}
	}
}

// callValue returns the value of module.NAME with only the outputs that the references read, since the others may not be evaluated yet.
func (m *Module) callValue(name string, refs []reference) result {
	var outputs []string
	for _, ref := range refs {
		if ref.target.symbol.kind == outputSymbol {
			outputs = append(outputs, ref.target.symbol.name)
		} else if whole, ok := m.get(m.declared(symbol{wholeModuleSymbol, name})); ok {
			return whole
		} else {
			return m.called(name, slices.Sorted(maps.Keys(m.Config.Children[name].Outputs)))
		}
	}
	return m.called(name, outputs)
}

// writtenNames returns the names that lead to a reference's declaration, such as data, aws_ami and base.
func writtenNames(ref *addrs.Reference) []string {
	count := len(ref.Traversal) - len(ref.Rest)
	if ref.Key != nil {
		count--
	}
	names := make([]string, count)
	for i := range names {
		names[i] = addrs.StepName(ref.Traversal, i)
	}
	return names
}

// namespace nests values under dotted names, such as data.aws_ami.base.
type namespace struct {
	leaves map[string]cty.Value
	inner  map[string]*namespace
}

func (n *namespace) put(names []string, value cty.Value) {
	for _, name := range names[:len(names)-1] {
		if n.inner == nil {
			n.inner = map[string]*namespace{}
		}
		if n.inner[name] == nil {
			n.inner[name] = &namespace{leaves: map[string]cty.Value{}}
		}
		n = n.inner[name]
	}
	n.leaves[names[len(names)-1]] = value
}

func (n *namespace) values() map[string]cty.Value {
	if n.leaves == nil {
		n.leaves = make(map[string]cty.Value, len(n.inner))
	}
	for name, inner := range n.inner {
		n.leaves[name] = cty.ObjectVal(inner.values())
	}
	return n.leaves
}

// within returns the frame with a scope's symbols added, such as count, each and self.
func (f *frame) within(scope Scope) *frame {
	if len(scope.symbols) == 0 {
		return f
	}
	inner := *f
	inner.context, inner.eachDoubt = f.context.NewChild(), scope.doubt
	inner.context.Variables = scope.symbols
	return &inner
}

// value is unknown if the expression fails.
func (f *frame) value(expr hcl.Expression) (value cty.Value, diags hcl.Diagnostics) {
	value = cty.DynamicVal
	defer diag.Recover(&diags, expr.Range())
	evaluated, diags := f.meter.Value(expr, f.context)
	if diags.HasErrors() {
		return value, diags
	}
	return evaluated, diags
}

func (f *frame) evaluate(expr hcl.Expression) (evaluated result, diags hcl.Diagnostics) {
	if evaluated.value, diags = f.value(expr); diags.HasErrors() {
		return evaluated, diags
	}
	if doubt := f.doubt(expr); doubt.IsSet() && !values.IsWhollyKnown(evaluated.value) {
		evaluated.doubt = doubt
	}
	return evaluated, diags
}

// doubt returns the doubt of an unknown that the expression reads, if it reads one that is not readable offline.
func (f *frame) doubt(expr hcl.Expression) addrs.Doubt {
	if f.mayHaveDoubts() {
		for _, ref := range f.refs {
			if ref.expr.Range() == expr.Range() {
				if doubt := f.doubtOf(ref); doubt.IsSet() {
					return doubt
				}
			}
		}
	}
	return addrs.Doubt{Source: f.module.offlineFunctionIn(expr)}
}

func (f *frame) mayHaveDoubts() bool {
	return len(f.doubts) > 0 || f.eachDoubt.IsSet() || f.module.Config.IsWorkspaceUnknown
}

func (f *frame) doubtOf(ref reference) addrs.Doubt {
	var doubt addrs.Doubt
	switch ref.Kind {
	case addrs.ToEach:
		doubt = f.eachDoubt
	case addrs.ToTerraform:
		doubt = addrs.WorkspaceDoubt()
	default:
		doubt = f.doubts[ref.target]
	}
	if !doubt.IsSet() {
		return addrs.Doubt{}
	}
	if read, diags := ref.Traversal.TraverseAbs(f.context); !diags.HasErrors() && values.IsWhollyKnown(read) {
		return addrs.Doubt{}
	}
	return doubt
}
