package planfile

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/plan/planfile/archive"
	"github.com/planlens/planlens/engine/internal/state/untyped"
)

// telltales are pairs of JSON names that occur together in a state or a plan, and hardly anywhere else.
var telltales = [][2]string{
	{"lineage", "serial"}, {"schema_version", "attributes"}, {"schema_version", "sensitive_values"},
	{"before_sensitive", "after_sensitive"}, {"format_version", "planned_values"}, {"encrypted_data", "encryption_version"},
}

// printedOutput matches an output as `output -json` prints it. A variable in a .tf.json file has neither a value nor an array for its type.
var printedOutput = regexp.MustCompile(`"sensitive":\s*(true|false),\s*"type":\s*(\[|"\w+",\s*"value")`)

// HoldsValues reports whether a file that Sniff does not know has values from a state or a plan all the same. It may be what
// `output -json` prints, a part of a state, a state amid other text, or a zip with a state or a variable file.
func HoldsValues(data []byte) bool {
	if archive.Is(data) {
		entries, err := archive.Open(limits.Bounds{}, data)
		return err == nil && slices.ContainsFunc(entries.Names(), func(name string) bool {
			name = path.Base(name)
			return strings.Contains(name, ".tfstate") || strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tfvars")
		})
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // What cannot be decoded is replaced.
	has := map[string]bool{}
	for before := range bytes.SplitSeq(text, []byte(`":`)) {
		if name := before[bytes.LastIndexByte(before, '"')+1:]; len(name) < 32 && !has[string(name)] {
			has[string(name)] = true
		}
	}
	return slices.ContainsFunc(telltales, func(pair [2]string) bool { return has[pair[0]] && has[pair[1]] }) ||
		has["value"] && (startsWithOutput(text) || has["sensitive"] && printedOutput.Match(text))
}

// startsWithOutput reports whether the first member of a JSON object has the members of an output, in any order, and no others.
func startsWithOutput(text []byte) bool {
	tokens := jsontext.NewDecoder(bytes.NewReader(text), untyped.Lenient...)
	for _, kind := range []jsontext.Kind{'{', '"', '{'} {
		if token, err := tokens.ReadToken(); err != nil || token.Kind() != kind {
			return false
		}
	}
	var names []string
	for tokens.PeekKind() == '"' {
		token, err := tokens.ReadToken()
		if err != nil || !slices.Contains([]string{"value", "type", "sensitive", "deprecated"}, token.String()) {
			return false
		}
		if names = append(names, token.String()); tokens.SkipValue() != nil {
			break
		}
	}
	return len(names) > 1 && slices.Contains(names, "value")
}
