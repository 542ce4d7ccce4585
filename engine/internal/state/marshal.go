package state

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/planlens/planlens/engine/internal/base/language"
	"github.com/planlens/planlens/engine/internal/base/order"
)

// Marshal writes the state as OpenTofu does: one line of JSON.
func (s *State) Marshal() ([]byte, error) {
	return s.marshal(headerJSON{formatVersion, cmp.Or(s.WriterVersion, language.Version), s.Serial, s.Lineage})
}

// ContentHash identifies all that the state holds, apart from its lineage, its serial and the
// version of its writer. The file's indentation, encoding and order of resources play no part.
func (s *State) ContentHash() (string, error) {
	content, err := s.marshal(headerJSON{})
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:]), err
}

func (s *State) marshal(header headerJSON) ([]byte, error) {
	file := fileLayout[any, any]{headerJSON: header, Outputs: map[string]any{}, Resources: []any{}, CheckResults: s.CheckResults, Simulated: s.Simulated}
	for _, name := range slices.Sorted(maps.Keys(s.Outputs)) {
		output := s.Outputs[name]
		value, valueErr := ctyjson.Marshal(output.Value, output.Value.Type())
		ty, typeErr := ctyjson.MarshalType(output.Value.Type())
		if err := cmp.Or(valueErr, typeErr); err != nil {
			return nil, fmt.Errorf("output.%s cannot be written to the state: %w", name, err)
		}
		file.Outputs[name] = withExtra(outputJSON{Value: value, Type: ty, Sensitive: output.Sensitive}, s.outputExtra[name])
	}
	for _, objects := range s.byResource() {
		resource, err := writeResource(objects)
		if err != nil {
			return nil, err
		}
		file.Resources = append(file.Resources, resource)
	}
	text, err := json.Marshal(withExtra(file, s.extra))
	if err != nil {
		return nil, fmt.Errorf("a value cannot be written to the state: %w", err)
	}
	return append(text, '\n'), nil
}

// byResource groups the objects in a file's order, in which modules sort as text.
func (s *State) byResource() [][]*Object {
	type group struct {
		module  string
		objects []*Object
	}
	var groups []group
	for _, object := range s.Objects() {
		last := len(groups) - 1
		if last < 0 || !groups[last].objects[0].Addr.WithKey(object.Addr.Key).Equal(object.Addr) {
			groups, last = append(groups, group{module: object.Addr.Module.String()}), last+1
		}
		groups[last].objects = append(groups[last].objects, object)
	}
	order.Sort(groups, func(a, b group) int { return cmp.Compare(a.module, b.module) })
	resources := make([][]*Object, len(groups))
	for i, group := range groups {
		resources[i] = group.objects
	}
	return resources
}

// withExtra returns what encodes as a struct's members, followed by those that planlens does not know.
func withExtra(known any, extra fields) any {
	if len(extra) == 0 {
		return known
	}
	return joined{known, extra}
}

// joined encodes two objects, neither of them empty, as one. encoding/json cannot inline a map in a struct.
type joined [2]any

func (j joined) MarshalJSON() ([]byte, error) {
	first, firstErr := json.Marshal(j[0])
	second, secondErr := json.Marshal(j[1])
	return slices.Concat(bytes.TrimSuffix(first, []byte("}")), []byte(","), bytes.TrimPrefix(second, []byte("{"))), cmp.Or(firstErr, secondErr)
}

func writeResource(objects []*Object) (any, error) {
	addr := objects[0].Addr
	resource := resourceLayout[any]{Module: addr.Module.String(), Mode: string(addr.Resource.Mode), Type: addr.Resource.Type, Name: addr.Resource.Name}
	// OpenTofu wants one provider block for all instances, and its key on each of them if it has one.
	// An apply that stopped halfway can leave instances with two blocks; the first one's is written.
	perInstance := slices.ContainsFunc(objects, func(object *Object) bool { return object.Provider.Key != nil })
	if !perInstance {
		resource.Provider = objects[0].Provider.String()
	}
	for _, object := range objects {
		instance, err := writeInstance(object, perInstance)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be written to the state: %w", object.Addr, err)
		}
		resource.Instances = append(resource.Instances, withExtra(instance, object.extra))
		if resource.extra == nil {
			resource.extra = object.resourceExtra
		}
	}
	return withExtra(resource, resource.extra), nil
}

func writeInstance(object *Object, withProvider bool) (instanceJSON, error) {
	object, err := object.Written()
	if err != nil {
		return instanceJSON{}, err
	}
	paths, err := writePaths(object.SensitivePaths)
	instance := instanceJSON{
		IndexKey:            writeKey(object.Addr.Key),
		Deposed:             object.Deposed,
		SchemaVersion:       object.SchemaVersion,
		Attributes:          object.Attributes,
		FlatAttributes:      object.FlatAttributes,
		SensitivePaths:      paths,
		Identity:            object.Identity,
		Private:             object.Private,
		CreateBeforeDestroy: object.CreateBeforeDestroy,
		SkipDestroy:         object.SkipDestroy,
	}
	if object.Tainted {
		instance.Status = statusTainted
	}
	if withProvider {
		instance.Provider = object.Provider.String()
	}
	if object.Identity != nil {
		instance.IdentityVersion = &object.IdentityVersion
	}
	for _, dependency := range object.Dependencies {
		instance.Dependencies = append(instance.Dependencies, dependency.String())
	}
	slices.Sort(instance.Dependencies)
	instance.Dependencies = slices.Compact(instance.Dependencies)
	return instance, err
}
