package planjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/big"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/state/untyped"
)

func jsonBool(value bool) json.RawMessage { return strconv.AppendBool(nil, value) }

// spread is a value as plan JSON spreads it over three fields. All three are written in one walk,
// because cty sorts a set anew each time that it is walked.
type spread struct {
	// known has null for an unknown element, and leaves an unknown member out.
	known, unknown, sensitive []byte
	hasUnknown                bool
	err                       error
}

func spreadOf(value cty.Value) *spread { return new(spreader).spread(value) }

// spreader keeps its buffers from one value to the next. Its zero value is ready.
type spreader struct {
	texts    [3]bytes.Buffer
	encoders [3]jsontext.Encoder
	flags    map[string][]byte
}

func (s *spreader) spread(value cty.Value) *spread {
	for i := range s.encoders {
		s.texts[i].Reset()
		s.encoders[i].Reset(&s.texts[i], untyped.Lenient...)
	}
	out := &spread{}
	out.add(value, fields{&s.encoders[0], &s.encoders[1], &s.encoders[2]})
	text := func(i int) []byte { return bytes.TrimSpace(s.texts[i].Bytes()) }
	out.known, out.unknown, out.sensitive = bytes.Clone(text(0)), s.shared(text(1)), s.shared(text(2))
	return out
}

// shared returns the one copy of a text of flags, which the instances of a block mostly have in common.
func (s *spreader) shared(text []byte) []byte {
	if s.flags == nil {
		s.flags = map[string][]byte{}
	}
	kept, ok := s.flags[string(text)]
	if !ok {
		kept = slices.Clip(bytes.Clone(text))
		s.flags[string(text)] = kept
	}
	return kept
}

// fields are where a part of a value is written. Those that leave the part out are nil.
type fields struct{ known, unknown, sensitive *jsontext.Encoder }

func (s *spread) write(token jsontext.Token, to ...*jsontext.Encoder) {
	for _, encoder := range to {
		if encoder != nil && s.err == nil {
			s.err = encoder.WriteToken(token)
		}
	}
}

func (s *spread) add(marked cty.Value, to fields) {
	value, own := marked.Unmark()
	if own.Has(marks.Sensitive) {
		s.write(jsontext.True, to.sensitive)
		to.sensitive = nil
	}
	if !value.IsKnown() {
		s.hasUnknown = true
		s.write(jsontext.Null, to.known)
		s.write(jsontext.True, to.unknown)
		to.known, to.unknown = nil, nil
	}
	switch ty := value.Type(); {
	case isLeaf(value):
		s.addLeaf(value, to.known)
		s.write(jsontext.False, to.unknown, to.sensitive)
	case ty.IsObjectType() || ty.IsMapType():
		s.write(jsontext.BeginObject, to.known, to.unknown, to.sensitive)
		if value.IsKnown() {
			for name, member := range values.Members(value) {
				s.addMember(name, member, to)
			}
		}
		s.write(jsontext.EndObject, to.known, to.unknown, to.sensitive)
	default:
		s.write(jsontext.BeginArray, to.known, to.unknown, to.sensitive)
		if value.IsKnown() {
			for element := range values.Parts(value) {
				s.add(element, to)
			}
		}
		s.write(jsontext.EndArray, to.known, to.unknown, to.sensitive)
	}
}

func isLeaf(value cty.Value) bool {
	return value.IsNull() || value.Type().IsPrimitiveType() || value.Type() == cty.DynamicPseudoType
}

// addMember leaves out a value that is unknown, and a flag that would be false.
func (s *spread) addMember(name string, member cty.Value, to fields) {
	if !member.IsKnown() {
		to.known = nil
	} else if isLeaf(member) {
		to.unknown = nil
	}
	if isLeaf(member) && !member.HasMark(marks.Sensitive) {
		to.sensitive = nil
	}
	s.write(jsontext.String(name), to.known, to.unknown, to.sensitive)
	s.add(member, to)
}

func (s *spread) addLeaf(value cty.Value, to *jsontext.Encoder) {
	switch {
	case to == nil || s.err != nil:
	case value.IsNull():
		s.write(jsontext.Null, to)
	case value.Type() == cty.String:
		s.write(jsontext.String(value.AsString()), to)
	case value.Type() == cty.Bool:
		s.write(jsontext.Bool(values.IsTrue(value)), to)
	default:
		number := value.AsBigFloat()
		if whole, accuracy := number.Int64(); accuracy == big.Exact {
			s.write(jsontext.Int(whole), to)
		} else if number.IsInf() {
			s.err = errors.New("it holds an infinite number, which JSON cannot express")
		} else {
			s.err = to.WriteValue(number.Append(nil, 'f', -1))
		}
	}
}

// whollyUnknown reports whether nothing at all is known, in which case the value is left out.
func (s *spread) whollyUnknown() bool { return string(s.unknown) == "true" }
