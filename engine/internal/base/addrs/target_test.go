package addrs

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func TestPlainAddressesReadAsHCLReadsThem(t *testing.T) {
	pieces := []string{
		".module", ".a", ".data", ".b-1", "._", ".for", ".é", ".e\u0301", ".1", ".", ".*", " ", "[0]", "[007]", "[+1]", "[-1]", "[1_0]", "[1e1]", "[99999999999]", "[]", "]", "[", "7]",
		`["x"]`, `[""]`, `["a.b[0]"]`, `["$"]`, `["%%"]`, `["$${a}"]`, `["a\"]"]`, `["\n"]`, "[\"e\u0301\"]", `["a"b"]`, `["a`, `["#"]`,
	}
	random, taken := rand.New(rand.NewPCG(1, 2)), 0
	for range 20_000 {
		text := []string{"module.m", "a.b", "a", "null", ""}[random.IntN(5)]
		for range random.IntN(4) {
			text += pieces[random.IntN(len(pieces))]
		}
		text = strings.TrimPrefix(text, ".")
		plain := plainTraversal(text)
		if plain == nil {
			continue
		}
		lexed, diags := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
		if taken++; diags.HasErrors() {
			t.Fatalf("%q is taken, and hcl says: %v", text, diags)
		}
		got, gotDiags := TargetOf(plain)
		if want, wantDiags := TargetOf(lexed); !reflect.DeepEqual(got, want) || len(gotDiags) != len(wantDiags) {
			t.Fatalf("%q reads as %v (%v), want %v (%v)", text, got, gotDiags, want, wantDiags)
		}
	}
	if taken < 2000 {
		t.Errorf("it took only %d", taken)
	}
}
