package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/limits"
)

// Text is a state file's bytes as UTF-8 with no byte order mark. Parse's diagnostics point into it.
func Text(data []byte) []byte {
	if bytes.HasPrefix(data, []byte("{")) {
		return data
	}
	// None of these transformers fails: each copies or replaces what it cannot decode.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text
}

// Parse reads a state file. An empty file and a record of the backend hold no state, and yield an empty one with a warning. The state is nil if there is
// an error.
func Parse(bounds limits.Bounds, filename string, data []byte) (parsed *State, diags hcl.Diagnostics) {
	if err := bounds.Check(limits.StateBytes, len(data)); err != nil {
		return nil, diag.Error(diag.Nowhere, "The state exceeds a limit", "%s cannot be read: %v.", filename, err)
	}
	source := source{filename, Text(data)}
	defer diag.Recover(&diags, source.at(0))
	if len(bytes.TrimSpace(source.text)) == 0 {
		return New(), diag.Warning(diag.Nowhere, "The state is empty",
			"%s has nothing in it, so the plan creates everything. %s", filename, pullAdvice)
	}
	if offset, err := bounds.CheckJSON(source.text); err != nil && !source.isArchive() {
		return nil, diag.Error(source.at(offset), "The state exceeds a limit", "It cannot be read: %v.", err)
	}

	var file fileJSON
	if isExact := decodesQuickly(source.text, &file) || decodesExactly(source.text, &file); !isExact || file.Version != formatVersion {
		if diags := source.identify(); diags.HasErrors() {
			return nil, diags
		} else if len(diags) > 0 {
			return New(), diags
		}
		file = fileJSON{}
		if err := json.Unmarshal(source.text, &file); err != nil {
			return nil, source.explain(err)
		}
		if err := file.keepUnknownFields(source.text); err != nil {
			return nil, source.explain(err)
		}
	}
	return file.state(bounds, source)
}

// decodesExactly reports whether file now holds all that the text says.
func decodesExactly(text []byte, file *fileJSON) bool {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(file) == nil && len(bytes.TrimSpace(text[decoder.InputOffset():])) == 0
}

func (file *fileJSON) state(bounds limits.Bounds, source source) (*State, hcl.Diagnostics) {
	s := New()
	s.Lineage, s.Serial, s.WriterVersion = file.Lineage, file.Serial, file.TerraformVersion
	s.Simulated, s.Bounds = file.Simulated, bounds
	s.CheckResults, s.extra, s.outputExtra = unlessNull(file.CheckResults), file.extra, map[string]fields{}
	for _, name := range slices.Sorted(maps.Keys(file.Outputs)) {
		output, err := file.Outputs[name].output(bounds)
		if err != nil {
			return nil, diag.Error(source.member("outputs", name), "Invalid output in the state",
				"The output %q cannot be read: %v. %s", name, err, restoreAdvice)
		}
		s.Outputs[name], s.outputExtra[name] = output, file.Outputs[name].extra
	}
	reader := newResourceReader(s)
	for i, resource := range file.Resources {
		if err := reader.read(resource); err != nil {
			return nil, diag.Error(source.member("resources", i), "Invalid resource in the state",
				"The resource %q cannot be read: %v. %s", resource.Type+"."+resource.Name, err, restoreAdvice)
		}
	}
	return s, nil
}

func (o outputJSON) output(bounds limits.Bounds) (Output, error) {
	if o.Type == nil || o.Value == nil {
		return Output{}, errors.New(`it needs both a "value" and a "type"`)
	}
	ty, err := ctyjson.UnmarshalType(o.Type)
	if err != nil {
		return Output{}, err
	}
	value, err := bounds.Unmarshal(o.Value, ty)
	return Output{value, o.Sensitive}, err
}

func unlessNull(raw json.RawMessage) json.RawMessage {
	if string(raw) == "null" {
		return nil
	}
	return raw
}
