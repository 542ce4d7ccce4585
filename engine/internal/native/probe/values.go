package probe

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
)

// family is a kind of string that providers ask for.
type family struct {
	// name matches the arguments that probably take such a string, and complaint the errors that ask for one.
	name, complaint *regexp.Regexp
	// make returns the nth value, with the word in it if there is room.
	make func(word string, n int) string
}

func newFamily(name, complaint, pattern string) family {
	return family{regexp.MustCompile(name), regexp.MustCompile(complaint), func(word string, n int) string {
		return strings.NewReplacer("WORD", word, "#", strconv.Itoa(n+1)).Replace(pattern)
	}}
}

// families are compiled on first use, since every command would otherwise do it as it starts.
var families = sync.OnceValue(func() []family {
	return []family{
		newFamily(`(^|_)arns?$`, `\bARN\b|\barn\b`, "arn:aws:iam::123456789012:role/WORD"),
		newFamily(`json$|^(assume_role_|access_)?policy(_document)?$`, `JSON|\bjson\b|invalid character`,
			`{"Statement":[{"Action":"s3:WORD","Effect":"Allow","Resource":"*"}],"Version":"2012-10-17"}`),
		newFamily(`ipv6_cidr`, `IPv6 CIDR`, "2001:db8:#::/56"),
		newFamily(`cidr`, `CIDR|\bcidr\b`, "10.#.0.0/16"),
		newFamily(`(^|_)ip(_address)?$`, `valid IP|IPv4`, "10.0.0.#"),
		newFamily(`(_at|_date|timestamp|rfc3339)$`, `RFC ?3339|parsing time`, "204#-01-02T03:00:00Z"),
		newFamily(`^(create|read|update|delete)$`, `[Tt]ime [Dd]uration|invalid duration|as a duration|Invalid Duration`, "#0m0s"),
		newFamily(`^$`, `ISO ?8601|RFC ?3339 [Dd]uration|expected 'P'`, "P#D"),
		newFamily(`^$`, `Once A Week Window`, "sun:0#:00-sun:0#:30"),
		newFamily(`^$`, `UUID|uuid|GUID`, "#1111111-1111-4111-8111-111111111111"),
		newFamily(`(^|_)ur[li]$`, `\bURL\b|\burl\b|to have a host`, "https://example.com/WORD"),
		newFamily(`(^|_)account_id$`, `[Aa]ccount ID`, "12345678901#"),
		newFamily(`(^|_)version$`, `^$`, "1#.0"),
		newFamily(`^$`, `as (an? )?(int|float)|ParseInt|Atoi|quantit`, "#0"),
		{regexp.MustCompile(`base64`), regexp.MustCompile(`[Bb]ase-?64`), func(word string, _ int) string {
			return base64.StdEncoding.EncodeToString([]byte(word))
		}},
	}
})

// rareFamilies are tried only for an argument whose first values the provider refuses or cannot tell apart.
var rareFamilies = sync.OnceValue(func() []family {
	return []family{
		newFamily(`^$`, `^$`, "2001:db8::#"),
		newFamily(`^$`, `^$`, "arn:aws:kms:eu-north-1:123456789012:key/#1111111-1111-4111-8111-111111111111"),
		newFamily(`^$`, `^$`, "projects/WORD/locations/europe-north1/keyRings/WORD/cryptoKeys/WORD"),
		newFamily(`^$`, `^$`, "/subscriptions/#1111111-1111-4111-8111-111111111111/resourceGroups/WORD"),
		newFamily(`^$`, `^$`, "WORD@example.com"),
		newFamily(`^$`, `^$`, `{"image":"WORD","rules":[{"rulePriority":#}]}`),
		newFamily(`^$`, `^$`, `[{"image":"WORD","name":"WORD"}]`),
		newFamily(`^$`, `^$`, "<policies><WORD /></policies>"),
		newFamily(`^$`, `^$`, "name: WORD"),
	}
})

// wordOf finds the made-up word that says, in an error, which argument is meant.
var wordOf = regexp.MustCompile(`probe(\d+)[a-z]`)

// word returns the nth made-up word of a node.
func (n *node) word(nth int) string { return fmt.Sprintf("probe%d%c", n.id, 'a'+nth) }

// scalarCount is the number of values for each argument. The probe uses the first two, and Compare the rest.
const scalarCount = 4

func (n *node) useStrings(nth func(word string, n int) string) {
	n.scalars = nil
	for i := range scalarCount {
		n.scalars = append(n.scalars, cty.StringVal(nth(n.word(i), i)))
	}
}

func (n *node) useNumbers(least, most int64) {
	n.scalars = nil
	step := max(1, min(20, (most-least)/scalarCount))
	for i := range int64(scalarCount) {
		n.scalars = append(n.scalars, cty.NumberIntVal(min(most, least+i*step)))
	}
}

// scalarType is the type at the bottom of the node's collections.
func (n *node) scalarType() cty.Type {
	ty := n.field.Type
	for ty.IsCollectionType() {
		ty = ty.ElementType()
	}
	return ty
}

func (n *node) takesStrings() bool { return !n.isBlock() && n.scalarType() == cty.String }

// guessValues picks values for a node from its type and name.
func (n *node) guessValues(known []string) {
	likely := slices.IndexFunc(families(), func(f family) bool { return f.name.MatchString(n.name) })
	switch {
	case n.scalarType() == cty.Bool:
		n.scalars = []cty.Value{cty.False, cty.True}
	case n.scalarType() == cty.Number:
		n.useNumbers(20, 100)
	case known != nil:
		n.useStrings(func(_ string, i int) string { return known[i%len(known)] })
	case likely >= 0:
		n.useStrings(families()[likely].make)
	default:
		n.useStrings(func(word string, _ int) string { return word })
	}
}

// value returns the nth value of an argument. A later one is greater.
func (n *node) value(nth int) cty.Value {
	if n.field.Type.IsPrimitiveType() {
		return n.scalars[nth%len(n.scalars)]
	}
	return shaped(n.field.Type, n.scalars[:min(nth+1, len(n.scalars))])
}

// distinct returns a value that is neither the default nor what fills the state when the node is computed.
func (n *node) distinct() cty.Value {
	if len(n.omitted) > 0 && n.omitted[0].RawEquals(n.value(1)) {
		return n.value(0)
	}
	return n.value(1)
}

// shaped puts scalars into a value of a type.
func shaped(ty cty.Type, scalars []cty.Value) cty.Value {
	last := scalars[len(scalars)-1]
	switch {
	case ty.IsCollectionType():
		var elements []cty.Value
		byKey := map[string]cty.Value{}
		for i := range scalars {
			elements = append(elements, shaped(ty.ElementType(), scalars[i:i+1]))
			byKey["key"+strconv.Itoa(i)] = elements[i]
		}
		if ty.IsMapType() {
			return cty.MapVal(byKey)
		}
		if ty.IsSetType() {
			return cty.SetVal(elements)
		}
		return cty.ListVal(elements)
	case ty.IsObjectType():
		attributes := map[string]cty.Value{}
		for name, inner := range ty.AttributeTypes() {
			attributes[name] = shaped(inner, scalars)
		}
		return cty.ObjectVal(attributes)
	case ty == cty.DynamicPseudoType || ty.Equals(last.Type()):
		return last
	default:
		return cty.NullVal(ty)
	}
}

// obscured returns an unknown value as configurations usually have one: for a collection, as an unknown element.
func obscured(ty cty.Type) cty.Value {
	if ty.IsCollectionType() && ty.ElementType().IsPrimitiveType() {
		return shaped(ty, []cty.Value{cty.UnknownVal(ty.ElementType())})
	}
	return cty.DynamicVal
}
