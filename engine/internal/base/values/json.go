package values

import (
	"bytes"
	"errors"
	"io"
	"math/big"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

type decoder struct {
	raw    []byte
	source bytes.Buffer
	tokens jsontext.Decoder
	// lastType was read from lastTypeText. The objects of one resource mostly have the same.
	lastType     cty.Type
	lastTypeText []byte
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// UnmarshalExact is cty's json.Unmarshal in one pass. It declines JSON that cty would not have written for the type.
func UnmarshalExact(raw []byte, ty cty.Type) (cty.Value, bool) {
	d, _ := decoders.Get().(*decoder)
	defer decoders.Put(d)
	d.raw, d.source = raw, *bytes.NewBuffer(raw)
	d.tokens.Reset(&d.source, jsontext.AllowDuplicateNames(true))
	value, ok := d.value(ty)
	_, err := d.tokens.ReadToken()
	return value, ok && errors.Is(err, io.EOF)
}

func (d *decoder) value(ty cty.Type) (cty.Value, bool) {
	token, _ := d.tokens.ReadToken()
	switch kind := token.Kind(); {
	case kind == 'n':
		return cty.NullVal(ty), true
	case kind == '"' && ty == cty.String:
		return cty.StringVal(token.String()), true
	case kind == '0' && ty == cty.Number:
		return number(token.String())
	case (kind == 't' || kind == 'f') && ty == cty.Bool:
		return cty.BoolVal(token.Bool()), true
	case kind == '[' && (ty.IsListType() || ty.IsSetType() || ty.IsTupleType()):
		return d.sequence(ty)
	case kind == '{' && (ty.IsMapType() || ty.IsObjectType()):
		return d.members(ty)
	case kind == '{' && ty == cty.DynamicPseudoType:
		return d.dynamic()
	}
	return cty.NilVal, false
}

// parsedPrecision is that of cty.ParseNumberVal.
const parsedPrecision = 512

// ParseInteger is cty.ParseNumberVal for a whole number that fits in 64 bits. It declines all else.
func ParseInteger(text string) (cty.Value, bool) {
	whole, err := strconv.ParseInt(text, 10, 64)
	if err != nil || (whole == 0 && text != "0") {
		return cty.NilVal, false
	}
	return cty.NumberVal(new(big.Float).SetPrec(parsedPrecision).SetInt64(whole)), true
}

func number(text string) (cty.Value, bool) {
	if whole, ok := ParseInteger(text); ok {
		return whole, true
	}
	value, err := cty.ParseNumberVal(text)
	return value, err == nil
}

func (d *decoder) closes(bracket jsontext.Kind) bool {
	if d.tokens.PeekKind() != bracket {
		return false
	}
	_, err := d.tokens.ReadToken()
	return err == nil
}

func (d *decoder) sequence(ty cty.Type) (cty.Value, bool) {
	var elements []cty.Value
	for !d.closes(']') {
		var inner cty.Type
		switch {
		case !ty.IsTupleType():
			inner = ty.ElementType()
		case len(elements) < ty.Length():
			inner = ty.TupleElementType(len(elements))
		}
		element, ok := d.part(inner)
		if elements = append(elements, element); !ok {
			return cty.NilVal, false
		}
	}
	if ty.IsTupleType() {
		return cty.TupleVal(elements), len(elements) == ty.Length()
	}
	collection := Sequence(ty, elements)
	return collection, collection.Type().IsCollectionType()
}

// part declines a part for which the type has no place.
func (d *decoder) part(ty cty.Type) (cty.Value, bool) {
	if ty == cty.NilType {
		return cty.NilVal, false
	}
	return d.value(ty)
}

func (d *decoder) members(ty cty.Type) (cty.Value, bool) {
	members := map[string]cty.Value{}
	for !d.closes('}') {
		token, err := d.tokens.ReadToken()
		if err != nil {
			return cty.NilVal, false
		}
		name := token.String()
		var inner cty.Type
		if ty.IsMapType() {
			inner = ty.ElementType()
		} else {
			inner = ty.AttributeTypes()[name]
		}
		member, ok := d.part(inner)
		if members[name] = member; !ok {
			return cty.NilVal, false
		}
	}
	if ty.IsObjectType() {
		return cty.ObjectVal(members), len(members) == len(ty.AttributeTypes())
	}
	collection := Mapping(ty, members)
	return collection, collection.Type().IsMapType()
}

// dynamic reads the rest of {"value": …, "type": …}.
func (d *decoder) dynamic() (cty.Value, bool) {
	value, ty := d.named("value"), d.named("type")
	if value == nil || ty == nil || !d.closes('}') {
		return cty.NilVal, false
	}
	if !bytes.Equal(ty, d.lastTypeText) {
		parsed, err := ctyjson.UnmarshalType(ty)
		if err != nil || parsed == cty.NilType {
			return cty.NilVal, false
		}
		d.lastType, d.lastTypeText = parsed, bytes.Clone(ty)
	}
	return UnmarshalExact(value, d.lastType)
}

// named returns the text of the next member, or nil if that has another name.
func (d *decoder) named(name string) []byte {
	if token, _ := d.tokens.ReadToken(); token.Kind() != '"' || token.String() != name {
		return nil
	}
	text, err := d.tokens.ReadValue()
	if err != nil {
		return nil
	}
	end := int(d.tokens.InputOffset())
	return d.raw[end-len(text) : end]
}
