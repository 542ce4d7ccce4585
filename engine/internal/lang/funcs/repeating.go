package funcs

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

// repeatingFunctions can return far more than they are given, so the size of the result is checked before it is made.
func (b bounded) repeatingFunctions() map[string]*builtin {
	return map[string]*builtin{
		"csvdecode":  from(stdlib.CSVDecodeFunc).checking(b.checkCSV),
		"format":     from(stdlib.FormatFunc).checking(b.checkFormat),
		"formatlist": from(stdlib.FormatListFunc).checking(b.checkFormatList),
		"indent":     from(stdlib.IndentFunc).checking(b.checkIndent),
		"join":       from(stdlib.JoinFunc).checking(b.checkJoin),
		"parseint":   from(stdlib.ParseIntFunc).checking(b.checkDigits),
		"regexall":   from(stdlib.RegexAllFunc).checking(b.checkMatches),
		"replace":    returning(cty.String, parameters{textParam("str"), textParam("substr"), textParam("replace")}, b.replace),
		"setproduct": {variadic: stdlib.SetProductFunc.VarParam(), call: b.setProduct},
		"split":      from(stdlib.SplitFunc).checking(b.checkSplit),
	}
}

// formatVerb captures a verb's width, precision, argument index and letter.
var formatVerb = regexp.MustCompile(`%[-+# 0]*(\d*)(?:\.(\d*))?(\[\d+\])?(.)`)

// formatGrowth estimates what format adds to its arguments: padding, digits, and arguments used again.
func (b bounded) formatGrowth(args []cty.Value) (int, error) {
	longest := 0
	for _, arg := range args[1:] {
		longest = max(longest, len(values.Text(arg)))
		if err := b.CheckNumber(arg); err != nil {
			return 0, err
		}
	}
	growth, index := 0.0, 0
	for _, verb := range formatVerb.FindAllStringSubmatch(values.Text(args[0]), -1) {
		if verb[3] != "" {
			index, _ = strconv.Atoi(strings.Trim(verb[3], "[]"))
		} else if verb[4] != "%" {
			index++
		}
		if strings.ContainsAny(verb[4], "bdoxXeEfgG") && 0 < index && index < len(args) {
			if err := b.checkNumerals(args[index]); err != nil {
				return 0, err
			}
		}
		// An absent number is 0, and one out of range is infinite.
		width, _ := strconv.ParseFloat(verb[1], 64)
		growth += width
		if precision, _ := strconv.ParseFloat(verb[2], 64); strings.ContainsAny(verb[4], "eEfgG") {
			growth += precision
		}
		if verb[3] != "" {
			growth += float64(longest)
		}
	}
	return int(min(growth, math.MaxInt32)), nil
}

// checkNumerals checks the limits on numbers for a string, or a list of them, that will be formatted as a number.
func (b bounded) checkNumerals(arg cty.Value) error {
	for _, part := range cty.DeepValues(arg) {
		if err := b.CheckNumeral(values.Text(part)); err != nil {
			return err
		}
	}
	return nil
}

func (b bounded) checkFormat(args []cty.Value) error {
	growth, err := b.formatGrowth(args)
	if err != nil {
		return err
	}
	return b.Check(limits.ValueBytes, growth)
}

func (b bounded) checkFormatList(args []cty.Value) error {
	perRow, err := b.formatGrowth(args)
	if err != nil {
		return err
	}
	rows := 1
	for _, arg := range args {
		rows = max(rows, values.Length(arg))
		perRow += len(values.Text(arg))
	}
	return b.CheckProduct(limits.ValueBytes, rows, perRow)
}

func (b bounded) checkIndent(args []cty.Value) error {
	number, ok := values.Known(args[0])
	if !ok || !args[1].IsKnown() {
		return nil
	}
	spaces, err := toInt(number, 0)
	switch {
	case err != nil:
		return err
	case spaces < 0:
		return function.NewArgErrorf(0, "it must not be negative")
	}
	return b.CheckProduct(limits.ValueBytes, spaces, max(1, strings.Count(values.Text(args[1]), "\n")))
}

func (b bounded) checkJoin(args []cty.Value) error {
	separator, size := len(values.Text(args[0])), 0
	for _, arg := range args[1:] {
		if list, ok := values.Known(arg); ok {
			for element := range values.Parts(list) {
				size += separator + len(values.Text(element))
			}
		}
	}
	return b.Check(limits.ValueBytes, size-separator)
}

func (b bounded) setProduct(args []cty.Value) (cty.Value, error) {
	lengths, lists := make([]int, len(args)), slices.Clone(args)
	for i, arg := range args {
		lengths[i] = values.Length(arg)
		// The library would find a tuple's element type in quadratic time.
		if list, ok := quick.ConvertParts(b.Bounds, arg, cty.List(cty.DynamicPseudoType)); ok {
			lists[i] = list
		}
	}
	if err := b.CheckProduct(limits.ValueElements, append(lengths, 1+len(args))...); err != nil {
		return cty.NilVal, err
	}
	return stdlib.SetProductFunc.Call(lists)
}

func (b bounded) checkCSV(args []cty.Value) error {
	text := values.Text(args[0])
	return b.Check(limits.ValueElements, strings.Count(text, ",")+strings.Count(text, "\n"))
}

func (b bounded) checkDigits(args []cty.Value) error {
	// In base 2, a number has about 3.3 times its decimal digits.
	return b.Check(limits.NumberDigits, len(values.Text(args[0]))/4)
}

func (b bounded) checkMatches(args []cty.Value) error {
	text := values.Text(args[1])
	if b.Check(limits.ValueElements, len(text)) == nil || !args[0].IsKnown() {
		return nil
	}
	if pattern, _ := regexp.Compile(values.Text(args[0])); pattern != nil {
		return b.Check(limits.ValueElements, len(pattern.FindAllStringIndex(text, b.Most(limits.ValueElements)+1)))
	}
	return nil
}

func (b bounded) checkSplit(args []cty.Value) error {
	if !args[0].IsKnown() {
		return nil
	}
	return b.Check(limits.ValueElements, strings.Count(values.Text(args[1]), values.Text(args[0])))
}

func (b bounded) replace(args []cty.Value) (cty.Value, error) {
	text, old, replacement := args[0].AsString(), args[1].AsString(), args[2].AsString()
	if len(old) < 2 || !strings.HasPrefix(old, "/") || !strings.HasSuffix(old, "/") {
		if err := b.CheckProduct(limits.ValueBytes, strings.Count(text, old), len(replacement)); err != nil {
			return cty.NilVal, err
		}
		return cty.StringVal(strings.ReplaceAll(text, old, replacement)), nil
	}
	pattern, err := regexp.Compile(old[1 : len(old)-1])
	if err != nil {
		return cty.NilVal, err
	}
	if err := b.checkReplacements(pattern, text, replacement); err != nil {
		return cty.NilVal, err
	}
	return cty.StringVal(pattern.ReplaceAllString(text, replacement)), nil
}

func (b bounded) checkReplacements(pattern *regexp.Regexp, text, replacement string) error {
	// Matches do not overlap, so each $ brings in at most the whole text once.
	if err := b.CheckProduct(limits.ValueBytes, strings.Count(replacement, "$"), len(text)); err != nil {
		return err
	}
	if b.CheckProduct(limits.ValueBytes, len(text)+1, len(replacement)) == nil {
		return nil
	}
	matches := 0
	pattern.ReplaceAllStringFunc(text, func(string) string { matches++; return "" })
	return b.CheckProduct(limits.ValueBytes, matches, len(replacement))
}
