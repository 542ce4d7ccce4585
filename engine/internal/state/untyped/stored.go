package untyped

import (
	"fmt"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/state"
)

// Stored decodes an object in a state, and marks what the state calls sensitive.
func Stored(object *state.Object) (cty.Value, error) { return new(Decoder).Stored(object) }

// Stored is like the function Stored, but reuses the decoder's buffers for many objects.
func (d *Decoder) Stored(object *state.Object) (cty.Value, error) {
	if object.FlatAttributes != nil {
		members := make(map[string]cty.Value, len(object.FlatAttributes))
		for name, text := range object.FlatAttributes {
			members[name] = cty.StringVal(text)
		}
		return cty.ObjectVal(members), nil
	}
	object, err := object.Written()
	if err != nil {
		return cty.NilVal, err
	}
	d.typed = true
	value, err := d.Flagged(object.Attributes, nil, nil)
	d.typed = false
	if err != nil {
		return cty.NilVal, fmt.Errorf("the attributes of %s cannot be read: %w", object.Addr, err)
	}
	return marks.Apply(value, marks.Sensitive, object.SensitivePaths), nil
}
