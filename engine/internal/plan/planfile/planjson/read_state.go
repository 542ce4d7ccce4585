package planjson

import (
	"encoding/json"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/lang/quick"
	"github.com/planlens/planlens/engine/internal/state"
	"github.com/planlens/planlens/engine/internal/state/untyped"
)

// ReadState reads what `show -json` prints for a state. That form lacks the lineage, the providers'
// private data and more, so the state is for looking at and not for planning. An error is an *Error.
func ReadState(bounds limits.Bounds, text []byte) (*state.State, error) {
	r := newReader(bounds, text)
	return r.state(), r.finish()
}

func (r *reader) state() *state.State {
	s := state.New()
	s.Bounds = r.bounds
	for field := range r.members() {
		switch field {
		case "format_version":
			r.formatVersion()
		case "terraform_version":
			s.WriterVersion = r.string()
		case "values":
			r.stateValues(s)
		default:
			// These are the results of an earlier run. A plan has its own beside the state.
			r.other(field, "checks")
		}
	}
	return s
}

func (r *reader) stateValues(into *state.State) {
	for field := range r.members() {
		switch field {
		case "outputs":
			for name := range r.members() {
				into.Outputs[name] = r.storedOutput()
			}
		case "root_module":
			r.storedModule(into)
		default:
			r.other(field)
		}
	}
}

func (r *reader) storedOutput() state.Output {
	var in struct {
		output
		Deprecated json.RawMessage `json:"deprecated"`
	}
	r.decode(&in)
	out := state.Output{Value: r.value(in.Value, nil, nil), Sensitive: in.Sensitive}
	// Releases before Terraform 1.2 give no type.
	if ty, err := untyped.Type(in.Type); err == nil {
		if typed, err := quick.Convert(r.bounds, out.Value, ty); err == nil {
			out.Value = typed
		}
	}
	return out
}

func (r *reader) storedModule(into *state.State) {
	var address string
	var objects []*state.Object
	for field := range r.members() {
		switch field {
		case "address":
			address = r.string()
		case "resources":
			objects = listOf(r.scanner, r.storedObject)
		case "child_modules":
			r.elements(func() { r.storedModule(into) })
		default:
			r.other(field)
		}
	}
	for _, object := range objects {
		object.Addr.Module = r.module(address)
		into.Put(object)
	}
}

func (r *reader) storedObject() *state.Object {
	object := &state.Object{Attributes: []byte("{}")}
	for field := range r.members() {
		switch field {
		case "schema_version":
			if version := r.expect("a number", "0"); version.Kind() == '0' {
				object.SchemaVersion, _ = version.Int()
			}
		case "values":
			object.Attributes = r.raw()
		case "sensitive_values":
			object.SensitivePaths = r.flags().Paths()
		case "depends_on":
			object.Dependencies = listOf(r.scanner, func() addrs.ConfigResource { return r.instance(r.string()).Config() })
		case "tainted":
			object.Tainted = r.bool()
		case "deposed_key":
			object.Deposed = r.string()
		default:
			r.identity(field, &object.Addr, &object.Provider)
		}
	}
	r.checkIdentity(object.Addr.Resource, &object.Provider)
	return object
}
