package quick

import (
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
)

// textOf pays for a string and makes it.
func textOf(account Account, text string) (cty.Value, bool) {
	return cty.StringVal(text), account.Pay(ticksPerText + len(text)/BytesPerTick)
}

// isPrintableASCII reports whether each byte of a text is one character.
func isPrintableASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

func mapping(change func(string) string) func(Account, []*Operand) (cty.Value, bool) {
	return func(account Account, args []*Operand) (cty.Value, bool) {
		text, ok := values.String(args[0].Value)
		if !ok || !account.Pay(len(text)/BytesPerTick) {
			return declined()
		}
		return textOf(account, change(text))
	}
}

func trimming(trim func(text, affix string) string) func(Account, []*Operand) (cty.Value, bool) {
	return func(account Account, args []*Operand) (cty.Value, bool) {
		text, hasText := values.String(args[0].Value)
		affix, hasAffix := values.String(args[1].Value)
		if !hasText || !hasAffix {
			return declined()
		}
		return textOf(account, trim(text, affix))
	}
}

func asking(holds func(text, part string) bool) func(Account, []*Operand) (cty.Value, bool) {
	return func(account Account, args []*Operand) (cty.Value, bool) {
		text, hasText := values.String(args[0].Value)
		part, hasPart := values.String(args[1].Value)
		return cty.BoolVal(holds(text, part)), hasText && hasPart && account.Pay(len(text)/BytesPerTick/BytesPerTick)
	}
}

var (
	lower, upper, trimSpace            = mapping(strings.ToLower), mapping(strings.ToUpper), mapping(strings.TrimSpace)
	trimPrefix, trimSuffix             = trimming(strings.TrimPrefix), trimming(strings.TrimSuffix)
	startsWith, endsWith, containsText = asking(strings.HasPrefix), asking(strings.HasSuffix), asking(strings.Contains)
)

// Text returns what a template makes of a string, a bool or a whole number that is known and not marked.
func Text(value cty.Value) (string, bool) {
	if text, ok := values.String(value); ok {
		return text, true
	}
	if values.IsTrue(value) || values.IsFalse(value) {
		return strconv.FormatBool(values.IsTrue(value)), true
	}
	if value.IsMarked() {
		return "", false
	}
	return values.Digits(value)
}

func toString(account Account, args []*Operand) (cty.Value, bool) {
	text, ok := Text(args[0].Value)
	if !ok {
		return declined()
	}
	return textOf(account, text)
}

func coalesce(account Account, args []*Operand) (first cty.Value, isFound bool) {
	for _, arg := range args {
		value := arg.Value
		if value.IsMarked() || !value.IsKnown() || (value.Type() != cty.String && value.Type() != cty.DynamicPseudoType) {
			return firstOfOneType(account, args)
		}
		if !isFound && values.Text(value) != "" {
			first, isFound = value, true
		}
	}
	return first, isFound
}

func join(account Account, args []*Operand) (cty.Value, bool) {
	separator, hasSeparator := values.String(args[0].Value)
	texts, ok := args[1].texts(account)
	size := len(texts) * len(separator)
	for _, text := range texts {
		size += len(text)
	}
	if !hasSeparator || !ok || !account.Pay(ticksPerText+size/BytesPerTick) {
		return declined()
	}
	return cty.StringVal(strings.Join(texts, separator)), true
}

func split(account Account, args []*Operand) (cty.Value, bool) {
	separator, hasSeparator := values.String(args[0].Value)
	text, ok := values.String(args[1].Value)
	if !hasSeparator || !ok || !account.Pay(len(text)/BytesPerTick+strings.Count(text, separator)*ticksPerText) {
		return declined()
	}
	return listOfTexts(account, strings.Split(text, separator))
}

func replace(account Account, args []*Operand) (cty.Value, bool) {
	text, hasText := values.String(args[0].Value)
	old, hasOld := values.String(args[1].Value)
	replacement, ok := values.String(args[2].Value)
	if hasText && ok && len(old) > 1 && old[0] == '/' && old[len(old)-1] == '/' {
		return replaceMatches(account, args[1], old[1:len(old)-1], text, replacement)
	}
	if !hasText || !hasOld || !ok || !account.Pay(ticksPerText+(len(text)+strings.Count(text, old)*(BytesPerTick+len(replacement)))/BytesPerTick) {
		return declined()
	}
	return cty.StringVal(strings.ReplaceAll(text, old, replacement)), true
}

// substring takes a part that lies within a text.
func substring(account Account, args []*Operand) (cty.Value, bool) {
	text, hasText := values.String(args[0].Value)
	start, hasStart := args[1].Integer()
	count, hasCount := args[2].Integer()
	if !hasText || !hasStart || !hasCount || start < 0 || start > len(text) || count < 0 || !account.Pay(len(text)/BytesPerTick) || !isPrintableASCII(text) {
		return declined()
	}
	return textOf(account, text[start:start+min(count, len(text)-start)])
}
