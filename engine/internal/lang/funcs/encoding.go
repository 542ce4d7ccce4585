package funcs

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/base/limits"
)

func (b bounded) encodingFunctions() map[string]*builtin {
	return map[string]*builtin{
		"base64decode":     mapping(markedTextParam("str"), base64Decode),
		"base64encode":     mapping(textParam("str"), infallible(func(text string) string { return toBase64([]byte(text)) })),
		"base64gunzip":     mapping(markedTextParam("str"), b.base64Gunzip),
		"base64gzip":       mapping(textParam("str"), base64Gzip),
		"textdecodebase64": returning(cty.String, parameters{textParam("source"), textParam("encoding")}, textDecodeBase64),
		"textencodebase64": returning(cty.String, parameters{textParam("string"), textParam("encoding")}, textEncodeBase64),
		"urldecode":        mapping(textParam("str"), url.QueryUnescape),
		"urlencode":        mapping(textParam("str"), infallible(url.QueryEscape)),
	}
}

var toBase64 = base64.StdEncoding.EncodeToString

func base64Decode(text string) (string, error) {
	decoded, err := base64.StdEncoding.DecodeString(text)
	if err == nil && !utf8.Valid(decoded) {
		err = errors.New("the decoded bytes are not UTF-8 text; for another encoding, use textdecodebase64")
	}
	return string(decoded), err
}

// compressors are kept because each takes a megabyte.
var compressors = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

func base64Gzip(text string) (string, error) {
	var compressed bytes.Buffer
	writer, _ := compressors.Get().(*gzip.Writer)
	defer compressors.Put(writer)
	writer.Reset(&compressed)
	_, err := io.WriteString(writer, text)
	// The flush adds an empty block, which OpenTofu's bytes have too.
	err = errors.Join(err, writer.Flush(), writer.Close())
	return toBase64(compressed.Bytes()), err
}

func (b bounded) base64Gunzip(text string) (string, error) {
	compressed, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return "", err
	}
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return "", fmt.Errorf("the decoded bytes are not gzip: %w", err)
	}
	var plain strings.Builder
	if _, err := io.Copy(&plain, io.LimitReader(reader, int64(b.Most(limits.ValueBytes))+1)); err != nil {
		return "", fmt.Errorf("the gzip data is damaged: %w", err)
	}
	return plain.String(), b.Check(limits.ValueBytes, plain.Len())
}

func textEncodeBase64(args []cty.Value) (cty.Value, error) {
	charset, err := charsetNamed(args[1].AsString())
	if err != nil {
		return cty.NilVal, argumentError(1, err)
	}
	encoded, err := charset.NewEncoder().Bytes([]byte(args[0].AsString()))
	if err != nil {
		return cty.NilVal, function.NewArgErrorf(0, "it has characters that %s lacks", args[1].AsString())
	}
	return cty.StringVal(toBase64(encoded)), nil
}

func textDecodeBase64(args []cty.Value) (cty.Value, error) {
	charset, err := charsetNamed(args[1].AsString())
	if err != nil {
		return cty.NilVal, argumentError(1, err)
	}
	encoded, err := base64.StdEncoding.DecodeString(args[0].AsString())
	if err != nil {
		return cty.NilVal, function.NewArgError(0, err)
	}
	decoded, err := charset.NewDecoder().Bytes(encoded)
	if err != nil || bytes.ContainsRune(decoded, utf8.RuneError) {
		return cty.NilVal, function.NewArgErrorf(0, "the decoded bytes are not text in %s", args[1].AsString())
	}
	return cty.StringVal(string(decoded)), nil
}
