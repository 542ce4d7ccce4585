package funcs

import (
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
)

func (b bounded) documentFunctions() map[string]*builtin {
	library := from(stdlib.JSONDecodeFunc)
	return map[string]*builtin{
		"jsondecode": {params: library.params, call: func(args []cty.Value) (cty.Value, error) {
			decoded, err := b.decodeJSON(values.Text(args[0]))
			if err == nil || unanswerable(err) != nil {
				return decoded.WithSameMarks(args[0]), err
			}
			return library.call(args)
		}},
		"yamldecode": define(function.Spec{
			Params: parameters{textParam("src")}, Type: function.StaticReturnType(cty.DynamicPseudoType), Impl: b.decodeYAML,
		}),
	}
}

// decodeYAML decodes a YAML document without the library function's search for the result's type, which follows every alias.
func (b bounded) decodeYAML(args []cty.Value, _ cty.Type) (cty.Value, error) {
	if err := b.CheckYAML(args[0].AsString()); err != nil {
		return cty.NilVal, err
	}
	decoded, err := ctyyaml.Standard.Unmarshal([]byte(args[0].AsString()), cty.DynamicPseudoType)
	if err != nil {
		return cty.NilVal, err
	}
	return decoded, b.CheckValue(decoded)
}

// decodeJSON reads a document in one pass, where the library reads it again at each level. The library
// words the errors.
func (b bounded) decodeJSON(text string) (cty.Value, error) {
	decoder := &jsonDecoder{Decoder: jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true))}
	decoded, err := b.decodeJSONValue(decoder, 0)
	if err == nil && strings.Trim(text[decoder.InputOffset():], " \t\r\n") != "" {
		err = errNotPlainJSON
	}
	if err != nil {
		return cty.DynamicVal, err
	}
	return decoded, nil
}

type jsonDecoder struct {
	*jsontext.Decoder
	values int
}

var errNotPlainJSON = errors.New("not plain JSON")

func (b bounded) decodeJSONValue(decoder *jsonDecoder, depth int) (cty.Value, error) {
	token, err := decoder.ReadToken()
	if decoder.values++; err == nil {
		err = b.Check(limits.ValueElements, decoder.values)
	}
	if err != nil {
		return cty.NilVal, err
	}
	switch kind := token.Kind(); kind {
	case '"':
		return cty.StringVal(token.String()), nil
	case 't', 'f':
		return cty.BoolVal(token.Bool()), nil
	case '0':
		if whole, ok := values.ParseInteger(token.String()); ok {
			return whole, nil
		}
		return b.convert(cty.StringVal(token.String()), cty.Number)
	case '{', '[':
		if err := b.Check(limits.ValueDepth, depth+1); err != nil {
			return cty.NilVal, err
		}
		if kind == '{' {
			return b.decodeJSONObject(decoder, depth+1)
		}
		return b.decodeJSONArray(decoder, depth+1)
	}
	return cty.NullVal(cty.DynamicPseudoType), nil
}

func (b bounded) decodeJSONArray(decoder *jsonDecoder, depth int) (cty.Value, error) {
	var elements []cty.Value
	for decoder.PeekKind() != ']' {
		element, err := b.decodeJSONValue(decoder, depth)
		if err != nil {
			return cty.NilVal, err
		}
		elements = append(elements, element)
	}
	_, err := decoder.ReadToken()
	return cty.TupleVal(elements), err
}

func (b bounded) decodeJSONObject(decoder *jsonDecoder, depth int) (cty.Value, error) {
	attributes := map[string]cty.Value{}
	for decoder.PeekKind() != '}' {
		// A key is no element.
		decoder.values--
		key, err := b.decodeJSONValue(decoder, depth)
		if err != nil {
			return cty.NilVal, err
		}
		value, err := b.decodeJSONValue(decoder, depth)
		if err != nil {
			return cty.NilVal, err
		}
		if earlier, repeated := attributes[key.AsString()]; repeated && !earlier.Type().Equals(value.Type()) {
			return cty.NilVal, errNotPlainJSON
		}
		attributes[key.AsString()] = value
	}
	_, err := decoder.ReadToken()
	return cty.ObjectVal(attributes), err
}
