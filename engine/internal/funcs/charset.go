package funcs

import (
	"errors"
	"fmt"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
)

var errCharsetLeftOut = errors.New("left out")

func charsetNamed(name string) (encoding.Encoding, error) {
	charset, err := ianaindex.IANA.Encoding(name)
	if err != nil || charset == nil {
		return nil, fmt.Errorf("%q is not the IANA name of a supported encoding, such as UTF-16LE", name)
	}
	return charset, nil
}
