package predict

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
)

func TestALargeSetIsPairedAsASmallOneIs(t *testing.T) {
	ty, err := format.DecodeType(limits.Bounds{}, json.RawMessage(`{"blocks": [
		{
			"host": {"type": "string", "optional": true, "effects": "uuuuu"},
			"note": {"type": "string", "optional": true, "effects": "iiiii", "proven": true},
			"port": {"type": "number", "optional": true, "computed": true, "effects": "uiuuu"}
		},
		{"rule": {"kind": "block", "nesting": "set", "block": 0, "effects": "uuuuu"}}
	]}`))
	if err != nil {
		t.Fatal(err)
	}
	ty.Root.Fields["rule"].Block.Fields["host"].Equivalences = []string{"case"}
	object := func(count int, host, note string, port func(int) cty.Value) cty.Value {
		rules := make([]cty.Value, count)
		for i := range rules {
			rules[i] = cty.ObjectVal(map[string]cty.Value{"host": cty.StringVal(fmt.Sprint(host, i)), "note": cty.StringVal(note), "port": port(i)})
		}
		return cty.ObjectVal(map[string]cty.Value{"rule": cty.SetVal(rules)})
	}
	own := func(i int) cty.Value { return cty.NumberIntVal(int64(i)) }
	for _, count := range []int{3, 30} {
		for name, edit := range map[string]struct {
			written cty.Value
			changes bool
		}{
			"equivalent hosts": {object(count, "HOST", "old", own), false},
			"an ignored note":  {object(count, "host", "new", own), false},
			"computed ports":   {object(count, "host", "old", func(int) cty.Value { return cty.NullVal(cty.Number) }), false},
			"one other port":   {object(count, "host", "old", func(i int) cty.Value { return own(max(i, 1)) }), true},
			"other hosts":      {object(count, "other", "old", own), true},
		} {
			change := &Change{Type: ty, Prior: object(count, "host", "old", own), Config: edit.written, Provider: cty.EmptyObjectVal}
			if changes := !change.Plan().Value.RawEquals(change.Prior); changes != edit.changes {
				t.Errorf("%s in %d blocks: a change is %t, want %t", name, count, changes, edit.changes)
			}
		}
	}
}
