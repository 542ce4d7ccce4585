package quick

import (
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
)

// format knows %%, and %s, %q, %v, %d and %x with a small width, for strings, bools and whole numbers.
func format(account Account, args []*Operand) (cty.Value, bool) {
	rest, ok := values.String(args[0].Value)
	ok = ok && account.Pay(ticksPerText+len(rest)/BytesPerTick)
	made := make([]byte, 0, 64)
	for args = args[1:]; ok; {
		before, after, hasVerb := strings.Cut(rest, "%")
		if made = append(made, before...); !hasVerb {
			return cty.StringVal(string(made)), len(args) == 0
		}
		var text string
		if strings.HasPrefix(after, "%") {
			text, rest = "%", after[1:]
		} else if ok = len(args) > 0; ok {
			text, rest, ok = formatOne(after, args[0].Value)
			// A verb with a width goes through fmt.
			ok = ok && account.Pay(min(len(after)-len(rest)-1, 1)*2*ticksPerText)
			args = args[1:]
		}
		ok = ok && account.Pay(ticksPerText+len(text)/BytesPerTick)
		made = append(made, text...)
	}
	return declined()
}

// formatOne formats a value by the verb at the start of a text, and returns the rest of that.
func formatOne(verb string, value cty.Value) (text, rest string, ok bool) {
	const mostDigits = 2
	rest = strings.TrimLeft(strings.TrimPrefix(verb, "-"), "0123456789")
	width := verb[:len(verb)-len(rest)]
	if text, ok = Text(value); !ok || rest == "" || len(strings.TrimPrefix(width, "-")) > mostDigits || strings.HasPrefix(width, "-0") {
		return "", "", false
	}
	switch letter, isNumber := rest[0], value.Type() == cty.Number; {
	case isNumber && (letter == 'x' || (letter == 'd' && width != "")):
		whole, _ := values.Int64(value)
		return fmt.Sprintf("%"+width+rest[:1], whole), rest[1:], true
	case letter == 'q' && isVerbatim(text):
		text = `"` + text + `"`
	case letter != 's' && (letter != 'd' || !isNumber) && (letter != 'v' || value.Type() != cty.String):
		return "", "", false
	}
	if width == "" {
		return text, rest[1:], true
	}
	return fmt.Sprintf("%"+width+"s", text), rest[1:], width[0] != '0' && isPrintableASCII(text)
}

func formatList(account Account, args []*Operand) (cty.Value, bool) {
	row, columns := make([]*Operand, len(args)), make([][]cty.Value, len(args))
	count := 0
	for i, arg := range args {
		if row[i] = arg; i > 0 && !arg.Value.Type().IsPrimitiveType() {
			items, ok := arg.items(account)
			if !ok || len(items) == 0 || (count > 0 && len(items) != count) {
				return declined()
			}
			row[i], columns[i], count = &Operand{}, items, len(items)
		}
	}
	texts := make([]cty.Value, max(1, count))
	for position := range texts {
		for i, column := range columns {
			if column != nil {
				row[i].Value = column[position]
			}
		}
		text, ok := format(account, row)
		if !ok {
			return declined()
		}
		texts[position] = text
	}
	return ListOf(account, cty.String, texts)
}

// isVerbatim reports whether a text needs no escapes in JSON as cty writes it.
func isVerbatim(text string) bool {
	return isPrintableASCII(text) && !strings.ContainsAny(text, `"\<>&`)
}

func encodeJSON(account Account, args []*Operand) (cty.Value, bool) {
	// The measuring also keeps a value that is too large or too deep from being written.
	if size, ok := args[0].Size(account); !ok || size.HasUnknowns || size.HasMarks || !account.Pay(size.Elements*ticksPerMember+size.Bytes/BytesPerTick) {
		return declined()
	}
	encoded, ok := appendJSON(account, nil, args[0])
	return cty.StringVal(string(encoded)), ok
}

func appendJSON(account Account, encoded []byte, from *Operand) (_ []byte, ok bool) {
	value := from.Value
	switch text, isText := Text(value); {
	case isText && value.Type() != cty.String:
		return append(encoded, text...), true
	case isText && isVerbatim(text):
		return append(append(append(encoded, '"'), text...), '"'), true
	case value.IsNull():
		return append(encoded, "null"...), true
	case !value.CanIterateElements():
		// This is a fraction, or a text with escapes.
		size, _ := from.Size(account)
		if !account.Pay((1 + limits.WalksPerCall*size.Steps()) * limits.TicksPerStep) {
			return nil, false
		}
		written, err := ctyjson.Marshal(value, value.Type())
		return append(encoded, written...), err == nil
	}
	brackets := "[]"
	if hasNames(value.Type()) {
		brackets = "{}"
	}
	encoded = append(encoded, brackets[0])
	elements, ok := from.Elements(account)
	var part Operand
	for i := 0; ok && i < len(elements); i++ {
		if i > 0 {
			encoded = append(encoded, ',')
		}
		if from.keys != nil {
			part.Set(from.keys[i])
			encoded, ok = appendJSON(account, encoded, &part)
			encoded, ok = append(encoded, ':'), ok && account.Pay(len(part.Value.AsString())/BytesPerTick)
		}
		if part.Set(elements[i]); ok {
			encoded, ok = appendJSON(account, encoded, &part)
		}
	}
	return append(encoded, brackets[1]), ok
}
