package rules

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestIgnoredTagPrefixes(t *testing.T) {
	for prefix, want := range map[cty.Value]bool{
		cty.StringVal("Te"): true, cty.StringVal("te"): false, cty.StringVal(""): true, cty.UnknownVal(cty.String): false,
	} {
		ignored := cty.ObjectVal(map[string]cty.Value{"key_prefixes": cty.SetVal([]cty.Value{prefix})})
		block := cty.ObjectVal(map[string]cty.Value{"ignore_tags": cty.ListVal([]cty.Value{ignored})})
		if IsIgnoredTag(block, "Team") != want {
			t.Errorf("with %#v, want %v", prefix, want)
		}
	}
}
