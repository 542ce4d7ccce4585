package format

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/provider"
)

// Version is the version of the format that this release writes, and the latest that it reads.
const Version = 2

// File is a whole pack or a shard of one. It is stored as gzipped JSON.
type File struct {
	Format int `json:"planlens_pack"`
	// Provider is NAMESPACE/TYPE, or the type alone if the namespace is not known.
	Provider string `json:"provider"`
	// Release is the provider's version.
	Release string `json:"release"`
	// Config describes the provider block. Of a sharded pack, only the head has it.
	Config json.RawMessage `json:"config,omitempty"`
	// Keys lists the types of all the shards, sorted. Only a head has it.
	Keys []string `json:"keys,omitempty"`
	// Types holds each type encoded, by its Key.
	Types map[string]json.RawMessage `json:"types,omitempty"`
	// Rules may stand in a whole pack. Those that ship serve every pack of their provider, from a file that holds nothing else.
	Rules []Rule `json:"rules,omitempty"`
}

// Key names a type within a pack. Keys sort by service, with a data source next to the resource
// type of its name, so that a configuration needs few shards.
func Key(name provider.TypeName) string { return name.Name + KeySuffix(name.Mode) }

// KeySuffix is how the keys of one mode end.
func KeySuffix(mode addrs.Mode) string {
	switch mode {
	case addrs.Data:
		return ".data"
	case addrs.Ephemeral:
		return ".ephemeral"
	default:
		return ".resource"
	}
}

// Encode returns the same bytes for equal files.
func (f File) Encode() ([]byte, error) {
	f.Format = Version
	var packed bytes.Buffer
	writer, err := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	if err != nil {
		return nil, err
	}
	err = errors.Join(json.NewEncoder(writer).Encode(f), writer.Close())
	return packed.Bytes(), err
}

// ErrNotAPack is the error for a file of some other kind.
var ErrNotAPack = errors.New("it is not a pack; make one with `planlens pack PROVIDER-BINARY`")

// Decode reads a file, and leaves its types encoded.
func Decode(bounds limits.Bounds, packed []byte) (*File, error) {
	if err := bounds.Check(limits.PackBytes, len(packed)); err != nil {
		return nil, err
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, ErrNotAPack
	}
	text, err := bounds.ReadAll(limits.PackBytes, reader)
	if limits.PackBytes.Caused(err) {
		return nil, fmt.Errorf("unpacked, %w", err)
	}
	if err != nil {
		return nil, fmt.Errorf("it is cut short or damaged (%w)", err)
	}
	if _, err := bounds.CheckJSON(text); err != nil {
		return nil, err
	}
	var file File
	text, file.Types = withoutTypes(text)
	// A field of the wrong type does not stop the decoder, so the version of a later format can still be read.
	switch err := json.Unmarshal(text, &file); {
	case file.Format > Version:
		return nil, fmt.Errorf("it is in version %d of the pack format, and this release reads up to version %d; upgrade planlens", file.Format, Version)
	case err != nil || file.Format < 1 || file.Provider == "":
		return nil, ErrNotAPack
	}
	return &file, nil
}

// withoutTypes takes the types out of a file's text, and leaves an empty object in their place. They are nearly all of it, and encoding/json takes several
// times as long to pass over them. A text that is not as expected is returned whole.
func withoutTypes(text []byte) ([]byte, map[string]json.RawMessage) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	takes := func(kind jsontext.Kind) (string, bool) {
		if token, err := decoder.ReadToken(); err == nil && token.Kind() == kind {
			return token.String(), true
		}
		return "", false
	}
	name, ok := takes('{')
	for ok && name != "types" {
		if name, ok = takes('"'); ok && name != "types" {
			ok = decoder.SkipValue() == nil
		}
	}
	if _, isObject := takes('{'); !ok || !isObject {
		return text, nil
	}
	start, types := decoder.InputOffset(), map[string]json.RawMessage{}
	for decoder.PeekKind() == '"' {
		key, ok := takes('"')
		value, err := decoder.ReadValue()
		if !ok || err != nil {
			return text, nil
		}
		end := int(decoder.InputOffset())
		types[key] = text[end-len(value) : end : end]
	}
	if _, ok := takes('}'); !ok {
		return text, nil
	}
	return slices.Concat(text[:start], text[decoder.InputOffset()-1:]), types
}
