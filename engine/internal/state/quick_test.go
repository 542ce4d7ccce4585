//go:build !js

package state

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestBothDecodersReadTheSame(t *testing.T) {
	const layout = `{"version": 4, "terraform_version": %s, "serial": %s, "outputs": {"o": {"value": %s, "type": "string", "sensitive": %s}}, "check_results": %s,
		"resources": [{"module": %s, "instances": [{"index_key": %s, "schema_version": %s, "attributes": %s, "attributes_flat": %s, "private": %s,
		"identity_schema_version": %s, "dependencies": %s, "sensitive_attributes": [[{"type": "get_attr", "value": %s}]]}]}]}`
	texts := []string{
		`null`, `true`, `0`, `-0`, `1.0`, `1e2`, `1e400`, `""`, `"7"`, `"YQ=="`, `"YQ"`, `"Y\nQ=="`, `"\ud800"`, "\"\xff\"", `"é\u00e9"`,
		`[]`, `[1]`, `[null]`, `["a"]`, `{}`, `{ "a" : null }`, `{"a": "1", "a": "2"}`, `null, "Serial": 2`, `null, "other": 2`,
	}
	taken := 0
	for position := range strings.Count(layout, "%s") {
		for _, text := range texts {
			members := slices.Repeat([]any{"null"}, strings.Count(layout, "%s"))
			members[position] = text
			var quick, exact fileJSON
			if file := fmt.Appendf(nil, layout, members...); decodesQuickly(file, &quick) {
				if taken++; !decodesExactly(file, &exact) || !reflect.DeepEqual(quick, exact) {
					t.Errorf("%s at %d reads as %+v, want %+v", text, position, quick, exact)
				}
			}
		}
	}
	if taken < 100 {
		t.Errorf("it took only %d", taken)
	}
}
