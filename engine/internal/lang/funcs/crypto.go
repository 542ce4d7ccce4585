package funcs

import (
	"cmp"
	"crypto/md5"  //nolint:gosec // The language has md5.
	"crypto/sha1" //nolint:gosec // The language has sha1.
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"hash"
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// digests are functions of a string by these names, and of a file's bytes with "file" before the name.
var digests = map[string]func([]byte) string{
	"base64sha256": digest(sha256.New, toBase64),
	"base64sha512": digest(sha512.New, toBase64),
	"md5":          digest(md5.New, hex.EncodeToString),
	"sha1":         digest(sha1.New, hex.EncodeToString),
	"sha256":       digest(sha256.New, hex.EncodeToString),
	"sha512":       digest(sha512.New, hex.EncodeToString),
}

func digest(newHash func() hash.Hash, encode func([]byte) string) func([]byte) string {
	return func(data []byte) string {
		sum := newHash()
		sum.Write(data)
		return encode(sum.Sum(nil))
	}
}

func cryptoFunctions() map[string]*builtin {
	functions := map[string]*builtin{
		"rsadecrypt": returning(cty.String, parameters{textParam("ciphertext"), textParam("privatekey")}, rsaDecrypt),
		"uuidv5":     returning(cty.String, parameters{textParam("namespace"), textParam("name")}, uuidV5),
	}
	for name, digest := range digests {
		functions[name] = mapping(textParam("str"), func(text string) (string, error) { return digest([]byte(text)), nil })
	}
	return functions
}

// uuidNamespaces are those of RFC 9562, section 6.6.
var uuidNamespaces = map[string]string{
	"dns":  "6ba7b810-9dad-11d1-80b4-00c04fd430c8",
	"url":  "6ba7b811-9dad-11d1-80b4-00c04fd430c8",
	"oid":  "6ba7b812-9dad-11d1-80b4-00c04fd430c8",
	"x500": "6ba7b814-9dad-11d1-80b4-00c04fd430c8",
}

const dashedUUID = `([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})`

var uuidForms = regexp.MustCompile(`(?i)^(?:(?:urn:uuid:)?` + dashedUUID + `|\{` + dashedUUID + `\}|([0-9a-f]{32}))$`)

func uuidV5(args []cty.Value) (cty.Value, error) {
	form := uuidForms.FindStringSubmatch(cmp.Or(uuidNamespaces[args[0].AsString()], args[0].AsString()))
	if form == nil {
		return cty.NilVal, fmt.Errorf("the namespace must be dns, url, oid, x500 or a UUID, not %q", args[0].AsString())
	}
	namespace, err := hex.DecodeString(strings.ReplaceAll(cmp.Or(form[1:]...), "-", ""))
	sum := sha1.Sum(append(namespace, args[1].AsString()...)) //nolint:gosec // Version 5 is defined by it.
	const version, variant = 0x50, 0x80
	sum[6], sum[8] = sum[6]&0x0f|version, sum[8]&0x3f|variant
	return cty.StringVal(FormatUUID(sum[:16])), err
}

// FormatUUID writes 16 bytes in the groups of a UUID.
func FormatUUID(id []byte) string {
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}
