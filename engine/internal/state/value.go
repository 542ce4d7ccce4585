package state

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/order"
)

// SetValue stores a value as the object's attributes, and its sensitive marks as paths. The type is
// the one that the schema implies. A state cannot hold unknowns, so they are stored as null.
func (o *Object) SetValue(value cty.Value, ty cty.Type) error {
	plain, sensitive := marks.Split(value, marks.Sensitive)
	if !plain.IsWhollyKnown() {
		plain = cty.UnknownAsNull(plain)
	}
	held := *o
	held.Hold(plain, sensitive, ty)
	written, err := held.Written()
	if err == nil {
		*o = *written
	}
	return err
}

// heldValue is what an object has in place of attributes that may never be needed as JSON.
type heldValue struct {
	value cty.Value
	ty    cty.Type
}

// Hold is SetValue for an unmarked value that is wholly known, with its sensitive paths, which it takes over. It leaves the JSON to Written.
func (o *Object) Hold(plain cty.Value, sensitive []cty.Path, ty cty.Type) {
	order.Sort(sensitive, func(a, b cty.Path) int { return strings.Compare(addrs.FormatPath(a), addrs.FormatPath(b)) })
	o.Attributes, o.FlatAttributes, o.SensitivePaths, o.held = nil, nil, sensitive, &heldValue{plain, ty}
}

// Written returns the object, or if it holds a value, a copy with the Attributes of that.
func (o *Object) Written() (*Object, error) {
	if o.held == nil {
		return o, nil
	}
	attributes, err := ctyjson.Marshal(o.held.value, o.held.ty)
	if err != nil {
		return nil, fmt.Errorf("the value of %s cannot be stored: %w", o.Addr, err)
	}
	written := *o
	written.Attributes, written.held = attributes, nil
	return &written, nil
}

func readPaths(bounds limits.Bounds, stored [][]stepJSON) ([]cty.Path, error) {
	var paths []cty.Path
	for _, steps := range stored {
		path := make(cty.Path, len(steps))
		for i, step := range steps {
			var err error
			if path[i], err = readStep(bounds, step); err != nil {
				return nil, fmt.Errorf("a path in sensitive_attributes is invalid: %w", err)
			}
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func readStep(bounds limits.Bounds, step stepJSON) (cty.PathStep, error) {
	switch step.Type {
	case stepAttribute:
		var name string
		err := json.Unmarshal(step.Value, &name)
		return cty.GetAttrStep{Name: name}, err
	case stepIndex:
		key, err := bounds.Unmarshal(step.Value, cty.DynamicPseudoType)
		return cty.IndexStep{Key: key}, err
	}
	return nil, fmt.Errorf("the step type %q is not known", step.Type)
}

func writePaths(paths []cty.Path) (_ [][]stepJSON, err error) {
	stored := make([][]stepJSON, len(paths))
	for i, path := range paths {
		stored[i] = make([]stepJSON, len(path))
		for j, step := range path {
			if stored[i][j], err = writeStep(step); err != nil {
				return nil, err
			}
		}
	}
	return stored, nil
}

func writeStep(step cty.PathStep) (stepJSON, error) {
	if attribute, ok := step.(cty.GetAttrStep); ok {
		name, err := json.Marshal(attribute.Name)
		return stepJSON{stepAttribute, name}, err
	}
	key, err := ctyjson.Marshal(step.(cty.IndexStep).Key, cty.DynamicPseudoType)
	return stepJSON{stepIndex, key}, err
}
