package planjson

import (
	"bytes"
	"cmp"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/state"
)

// WriteState returns what `show -json` prints for a state. It holds secrets in the clear.
func WriteState(s *state.State) ([]byte, error) {
	w := &writer{}
	pieces := w.encode(w.state(s, s.WriterVersion))
	return bytes.Join(pieces, nil), w.err
}

func (w *writer) state(s *state.State, terraformVersion string) *stateDocument {
	if s.IsEmpty() {
		return &stateDocument{FormatVersion: stateFormat}
	}
	outputs := map[string]output{}
	for name, stored := range s.Outputs {
		subject := "output." + name
		outputs[name] = w.output(subject, stored.Value.Type(), w.spread(subject, stored.Value), stored.Sensitive)
	}
	tree := newModuleTree()
	for _, object := range s.Objects() {
		tree.add(object.Addr.Module, w.object(object))
	}
	return &stateDocument{stateFormat, terraformVersion, &stateValues{outputs, tree.root()}}
}

func (w *writer) object(object *state.Object) *resource {
	name := w.instance(object.Addr, object.Provider)
	value := w.decoded[objectKey{name.Address, object.Deposed}]
	if value == nil {
		stored, err := w.decoder.Stored(object)
		w.fail(name.Address, err)
		value = w.spread(name.Address, stored)
	}
	out := w.resourceOf(name, object.SchemaVersion, value)
	out.DependsOn, out.Tainted, out.DeposedKey = addresses(object.Dependencies), object.Tainted, object.Deposed
	return out
}

func (w *writer) resourceOf(name instance, schemaVersion int64, value *spread) *resource {
	out := &resource{instance: name, SchemaVersion: schemaVersion, SensitiveValues: w.verbatim(value.sensitive)}
	if known := value.known; string(known) != "null" && string(known) != "{}" {
		out.Values = w.verbatim(known)
	}
	return out
}

// moduleTree gathers resources into nested modules, by the address of each module instance.
type moduleTree map[string]*module

func newModuleTree() moduleTree { return moduleTree{"": {}} }

func (t moduleTree) add(at addrs.ModuleInstance, entry *resource) {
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

// sortResourcesAsText sorts the resources as in planned_values, where [10] comes before [2].
func (t moduleTree) sortResourcesAsText() {
	for _, m := range t {
		order.Sort(m.Resources, func(a, b *resource) int { return cmp.Compare(a.Address, b.Address) })
	}
}

func (t moduleTree) root() *module {
	for _, m := range t {
		order.Sort(m.ChildModules, func(a, b *module) int { return cmp.Compare(a.Address, b.Address) })
	}
	return t[""]
}
