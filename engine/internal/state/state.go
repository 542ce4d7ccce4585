// Package state holds a version 4 state in memory, and reads and writes its JSON. Attributes stay
// JSON until a provider decodes them, and fields that planlens does not know are carried through.
package state

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/order"
)

// State is a state. It is not safe to change it while anything else uses it.
type State struct {
	Lineage string
	Serial  uint64
	// WriterVersion is the terraform_version field.
	WriterVersion string
	Outputs       map[string]Output
	CheckResults  json.RawMessage
	// Simulated is set on a state that a pretend apply made. Its objects do not exist.
	Simulated bool
	// Bounds are those under which the state was read.
	Bounds limits.Bounds

	objects map[objectKey]*Object
	// sorted is shared with clones until one of them changes.
	sorted *sortedObjects
	extra  fields
	// outputExtra has each output's unknown fields by name, so that they survive a new value.
	outputExtra map[string]fields
}

// Output is the stored value of a root module's output.
type Output struct {
	// Value is unmarked.
	Value     cty.Value
	Sensitive bool
}

// Object is the current or a deposed object of a resource instance. States share their objects, so
// change a copy and Put that.
type Object struct {
	Addr addrs.ResourceInstance
	// Deposed is the key of an object that a replacement has set aside, and empty for a current one.
	Deposed  string
	Provider addrs.ProviderInstance
	Tainted  bool

	SchemaVersion int64
	// Attributes is nil in the base of a comparison, until Written is called.
	Attributes json.RawMessage
	// FlatAttributes is set instead of Attributes in an object last written before Terraform 0.12.
	FlatAttributes map[string]string
	SensitivePaths []cty.Path
	Private        []byte

	Identity        json.RawMessage
	IdentityVersion int64

	Dependencies        []addrs.ConfigResource
	CreateBeforeDestroy bool
	// SkipDestroy records destroy = false, so that the object is only forgotten once its block is gone.
	SkipDestroy bool

	held                 *heldValue
	extra, resourceExtra fields
}

type objectKey struct{ addr, deposed string }

type sortedObjects struct {
	once sync.Once
	list []*Object
}

// New makes an empty state with no lineage.
func New() *State {
	return &State{Outputs: map[string]Output{}, objects: map[objectKey]*Object{}, sorted: &sortedObjects{}}
}

// Clone makes a state that can change without changing s.
func (s *State) Clone() *State {
	clone := *s
	clone.Outputs, clone.objects = maps.Clone(s.Outputs), maps.Clone(s.objects)
	return &clone
}

// IsEmpty reports whether the state holds no object and no output.
func (s *State) IsEmpty() bool { return len(s.objects) == 0 && len(s.Outputs) == 0 }

// Get finds an instance's current object, or with a key a deposed one. It is nil if there is none.
func (s *State) Get(addr addrs.ResourceInstance, deposed string) *Object {
	if len(s.objects) == 0 {
		return nil
	}
	return s.objects[objectKey{addr.String(), deposed}]
}

// Put stores an object, in place of any with the same address and deposed key. It takes over that
// one's unknown fields, unless it has its own.
func (s *State) Put(object *Object) {
	key := objectKey{object.Addr.String(), object.Deposed}
	if old := s.objects[key]; old != nil && old.hasUnknownFields() && !object.hasUnknownFields() {
		heir := *object
		heir.extra, heir.resourceExtra = old.extra, old.resourceExtra
		object = &heir
	}
	s.objects[key], s.sorted = object, &sortedObjects{}
}

func (o *Object) hasUnknownFields() bool { return len(o.extra)+len(o.resourceExtra) > 0 }

// Remove drops an object, if it is there.
func (s *State) Remove(addr addrs.ResourceInstance, deposed string) {
	if key := (objectKey{addr.String(), deposed}); s.objects[key] != nil {
		delete(s.objects, key)
		s.sorted = &sortedObjects{}
	}
}

// Objects lists all objects by address, each current one before its deposed ones.
func (s *State) Objects() []*Object {
	s.sorted.once.Do(func() {
		s.sorted.list = order.Sorted(maps.Values(s.objects), func(a, b *Object) int {
			return cmp.Or(a.Addr.Compare(b.Addr), cmp.Compare(a.Deposed, b.Deposed))
		})
	})
	return slices.Clone(s.sorted.list)
}
