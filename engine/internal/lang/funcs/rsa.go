package funcs

import (
	"bytes"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/crypto/cryptobyte"
	"golang.org/x/crypto/cryptobyte/asn1"
)

// rsaKey is the start of a PKCS #1 private key. The three forms of key are read here because
// crypto/x509 and x/crypto/ssh would bring package net and every curve into the wasm.
type rsaKey struct {
	N, E, D *big.Int
}

var (
	errDamagedKey   = errors.New("the key is damaged, or is not an RSA key")
	errEncryptedKey = errors.New("the key is protected by a passphrase")
)

func rsaDecrypt(args []cty.Value) (cty.Value, error) {
	ciphertext, err := base64.StdEncoding.DecodeString(args[0].AsString())
	if err != nil {
		return cty.NilVal, function.NewArgError(0, err)
	}
	key, err := parseRSAKey(args[1].AsString())
	if err != nil {
		return cty.NilVal, function.NewArgError(1, err)
	}
	message, ok := key.decrypt(ciphertext)
	if !ok {
		return cty.NilVal, errors.New("the ciphertext was not made for this key")
	}
	return cty.StringVal(string(message)), nil
}

// decrypt follows RFC 8017, section 7.2.2. It need not take constant time: whoever chooses the
// ciphertext also holds the key.
func (k rsaKey) decrypt(ciphertext []byte) ([]byte, bool) {
	const leastPadding, mostKeyBits = 8, 16384
	number := new(big.Int).SetBytes(ciphertext)
	if k.N.BitLen() > mostKeyBits || k.D.Sign() <= 0 || k.D.Cmp(k.N) >= 0 || number.Cmp(k.N) >= 0 {
		return nil, false
	}
	block := number.Exp(number, k.D, k.N).FillBytes(make([]byte, len(k.N.Bytes())))
	padded, typed := bytes.CutPrefix(block, []byte{0, 2})
	padding, message, ended := bytes.Cut(padded, []byte{0})
	return message, typed && ended && len(padding) >= leastPadding
}

func parseRSAKey(text string) (rsaKey, error) {
	block, _ := pem.Decode([]byte(text))
	switch {
	case block == nil:
		return rsaKey{}, errors.New("it is not a key in PEM format")
	case strings.Contains(block.Type+block.Headers["Proc-Type"], "ENCRYPTED"):
		return rsaKey{}, errEncryptedKey
	case block.Type == "RSA PRIVATE KEY":
		return parsePKCS1(block.Bytes)
	case block.Type == "PRIVATE KEY":
		return parsePKCS8(block.Bytes)
	case block.Type == "OPENSSH PRIVATE KEY":
		return parseOpenSSH(block.Bytes)
	}
	return rsaKey{}, fmt.Errorf("it must be an RSA private key, not %q", block.Type)
}

func parsePKCS1(der cryptobyte.String) (rsaKey, error) {
	key := rsaKey{new(big.Int), new(big.Int), new(big.Int)}
	fields, ok := afterVersion(der)
	if !ok || !fields.ReadASN1Integer(key.N) || !fields.ReadASN1Integer(key.E) || !fields.ReadASN1Integer(key.D) {
		return key, errDamagedKey
	}
	return key, nil
}

func parsePKCS8(der cryptobyte.String) (rsaKey, error) {
	var key cryptobyte.String
	fields, ok := afterVersion(der)
	if !ok || !fields.SkipASN1(asn1.SEQUENCE) || !fields.ReadASN1(&key, asn1.OCTET_STRING) {
		return rsaKey{}, errDamagedKey
	}
	return parsePKCS1(key)
}

// afterVersion returns the fields of a sequence that follow its first, which in both forms of key is a version.
func afterVersion(der cryptobyte.String) (fields cryptobyte.String, ok bool) {
	ok = der.ReadASN1(&fields, asn1.SEQUENCE) && fields.SkipASN1(asn1.INTEGER)
	return fields, ok
}

// parseOpenSSH follows OpenSSH's PROTOCOL.key.
func parseOpenSSH(data []byte) (rsaKey, error) {
	rest, ok := bytes.CutPrefix(data, []byte("openssh-key-v1\x00"))
	input := cryptobyte.String(rest)
	field := func() (content []byte) {
		var size uint32
		ok = ok && input.ReadUint32(&size) && input.ReadBytes(&content, int(size))
		return content
	}
	const countBytes, checkBytes = 4, 8
	cipher, _, _ := field(), field(), field()
	if ok && string(cipher) != "none" {
		return rsaKey{}, errEncryptedKey
	}
	ok = ok && input.Skip(countBytes)
	_, input = field(), field()
	ok = ok && input.Skip(checkBytes)
	algorithm, n, e, d := field(), field(), field(), field()
	if !ok || string(algorithm) != "ssh-rsa" {
		return rsaKey{}, errDamagedKey
	}
	return rsaKey{N: new(big.Int).SetBytes(n), E: new(big.Int).SetBytes(e), D: new(big.Int).SetBytes(d)}, nil
}
