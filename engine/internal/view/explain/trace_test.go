package explain_test

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/view/document"
	"github.com/planlens/planlens/engine/internal/view/explain"
)

// At this depth, work that doubled with each level would never end.
func TestDeepValuesAreAlikeAsTheirInnermostAre(t *testing.T) {
	nested := func(name string, value cty.Value) document.Value {
		value = cty.ObjectVal(map[string]cty.Value{"port": cty.StringVal("80"), name: value})
		for range 60 {
			value = cty.ObjectVal(map[string]cty.Value{"inner": value})
		}
		return document.FromCty(value)
	}
	plain := nested("port", cty.NumberIntVal(80))
	for value, want := range map[cty.Value]bool{cty.NullVal(cty.String): true, cty.StringVal("x"): false} {
		if other := nested("more", value); explain.IsAlike(plain, other) != want || explain.IsAlike(other, plain) != want {
			t.Errorf("with one more member that is %#v, IsAlike is not %t each way", value, want)
		}
	}
}
