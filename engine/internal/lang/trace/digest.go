package trace

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
)

// usualEncoding is the number of bytes within which most terms are encoded for their digest.
const usualEncoding = 256

func digestOf(encoded []byte) string {
	sum := sha256.Sum256(encoded)
	return string(hex.AppendEncode(make([]byte, 0, len(sum)), sum[:len(sum)/2]))
}

// appendText adds a text with its length, so that no text can pass for the end of one and the start of the next.
func appendText(encoded []byte, tag byte, text string) []byte {
	return append(binary.AppendUvarint(append(encoded, tag), uint64(len(text))), text...)
}

// appendValue encodes an unmarked value, so that two have the same encoding exactly if they have the same type and content.
func appendValue(encoded []byte, value cty.Value) []byte {
	ty := value.Type()
	switch {
	case !value.IsKnown():
		return appendText(encoded, '?', value.GoString())
	case value.IsNull():
		return appendType(append(encoded, '0'), ty)
	case ty == cty.String:
		return appendText(encoded, 's', value.AsString())
	case ty == cty.Number:
		if integer, ok := values.Int64(value); ok && integer != 0 {
			return binary.AppendVarint(append(encoded, 'i'), integer)
		}
	}
	if !value.CanIterateElements() {
		return appendText(encoded, 'v', value.GoString())
	}
	encoded = binary.AppendUvarint(append(encoded, tagOf(ty)), uint64(value.LengthInt()))
	switch {
	case ty.IsCollectionType() && value.LengthInt() == 0:
		return appendType(encoded, ty.ElementType())
	case values.HasNames(value):
		for name, member := range values.Members(value) {
			encoded = appendValue(appendText(encoded, '.', name), member)
		}
	default:
		for _, item := range values.Slice(value) {
			encoded = appendValue(encoded, item)
		}
	}
	return encoded
}

func appendType(encoded []byte, ty cty.Type) []byte {
	switch {
	case ty.IsCollectionType():
		return appendType(append(encoded, tagOf(ty)), ty.ElementType())
	case ty.IsObjectType():
		attributes := ty.AttributeTypes()
		encoded = binary.AppendUvarint(append(encoded, tagOf(ty)), uint64(len(attributes)))
		for _, name := range slices.Sorted(maps.Keys(attributes)) {
			encoded = appendType(appendText(encoded, '.', name), attributes[name])
		}
		return encoded
	}
	return appendText(encoded, 't', ty.GoString())
}

func tagOf(ty cty.Type) byte {
	return "LMSTO"[slices.Index([]bool{ty.IsListType(), ty.IsMapType(), ty.IsSetType(), ty.IsTupleType(), true}, true)]
}
