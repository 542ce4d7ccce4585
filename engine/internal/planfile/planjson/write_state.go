package planjson

import (
	"cmp"
	"slices"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/state"
)

// WriteState gives what `show -json` prints for a state. It holds secrets in the clear.
func WriteState(s *state.State) ([]byte, error) {
	w := newWriter()
	if s.IsEmpty() {
		return w.finish(stateDocument{FormatVersion: stateFormat})
	}
	return w.finish(w.state(s))
}

func (w *writer) state(s *state.State) *stateDocument {
	outputs := map[string]output{}
	for name, stored := range s.Outputs {
		subject := "output." + name
		outputs[name] = w.output(subject, stored.Value.Type(), w.spread(subject, stored.Value), stored.Sensitive)
	}
	tree := newModuleTree()
	for _, object := range s.Objects() {
		tree.add(object.Addr.Module, w.object(object))
	}
	return &stateDocument{FormatVersion: stateFormat, TerraformVersion: s.WriterVersion, Values: &values{outputs, tree.root()}}
}

func (w *writer) object(object *state.Object) resource {
	name := instanceOf(object.Addr, object.Provider)
	value := w.decoded[objectKey{name.Address, object.Deposed}]
	if value == nil {
		stored, err := w.decoder.Stored(object)
		w.fail(name.Address, err)
		value = w.spread(name.Address, stored)
	}
	out := resourceOf(name, value)
	out.SchemaVersion, out.DependsOn = object.SchemaVersion, addresses(object.Dependencies)
	out.Tainted, out.DeposedKey = object.Tainted, object.Deposed
	return out
}

func resourceOf(name instance, value *spread) resource {
	out := resource{instance: name, SensitiveValues: value.sensitive}
	if string(value.known) != "null" && string(value.known) != "{}" {
		out.Values = value.known
	}
	return out
}

// moduleTree gathers resources into nested modules, by the address of each module instance.
type moduleTree map[string]*module

func newModuleTree() moduleTree { return moduleTree{"": {}} }

func (t moduleTree) add(at addrs.ModuleInstance, entry resource) {
	holder := t.find(at)
	holder.Resources = append(holder.Resources, entry)
}

func (t moduleTree) find(at addrs.ModuleInstance) *module {
	address := at.String()
	if t[address] == nil {
		parent := t.find(at[:len(at)-1])
		t[address] = &module{Address: address}
		parent.ChildModules = append(parent.ChildModules, t[address])
	}
	return t[address]
}

// sortResourcesAsText gives the order of planned_values, where [10] comes before [2].
func (t moduleTree) sortResourcesAsText() {
	for _, m := range t {
		slices.SortFunc(m.Resources, func(a, b resource) int { return cmp.Compare(a.Address, b.Address) })
	}
}

func (t moduleTree) root() *module {
	for _, m := range t {
		slices.SortFunc(m.ChildModules, func(a, b *module) int { return cmp.Compare(a.Address, b.Address) })
	}
	return t[""]
}
