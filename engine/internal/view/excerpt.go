package view

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/explain/document"
)

const (
	// An excerpt has at most excerptLines lines. A long line is cut to excerptMargin bytes on either
	// side of the fault, and a long fault to excerptBytes.
	excerptLines  = 8
	excerptMargin = 100
	excerptBytes  = 800
)

// excerpter cuts snippets out of source files.
type excerpter struct {
	*masker
	read func(filename string) ([]byte, error)
}

func (e *excerpter) snippet(subject hcl.Range, context *hcl.Range) *Snippet {
	if e.read == nil {
		return nil
	}
	source, err := e.read(subject.Filename)
	if err != nil || subject.Start.Byte < 0 || subject.Start.Byte > len(source) || bytes.IndexByte(source, 0) >= 0 {
		return nil
	}
	start, end := subject.Start.Byte, max(subject.Start.Byte, min(subject.End.Byte, len(source)))
	first, line := start, subject.Start.Line
	if context != nil && context.Filename == subject.Filename && context.Start.Byte <= start && line-context.Start.Line < excerptLines/2 {
		first, line = context.Start.Byte, context.Start.Line
	}
	first = bytes.LastIndexByte(source[:first], '\n') + 1
	last := endOfLines(source, start, end)
	end = min(end, last)
	parts := [3]string{strings.TrimPrefix(string(source[first:start]), document.BOM), string(source[start:end]), string(source[end:last])}
	if !e.reveal && holdsValues(subject.Filename, source) {
		parts = withoutStrings(parts)
	}
	parts = e.withoutSecrets(parts)
	before, fault, after := cleanLines(tail(parts[0])), cleanLines(head(parts[1], excerptBytes)), cleanLines(head(parts[2], excerptMargin))
	return &Snippet{
		Context: e.context(subject, source), Code: before + fault + after, StartLine: line + strings.Count(parts[0], "\n") - strings.Count(before, "\n"),
		HighlightStart: len(before), HighlightEnd: len(before) + len(fault),
	}
}

// endOfLines finds the end of the last line that a fault touches, or of the last that an excerpt may have.
func endOfLines(source []byte, start, end int) int {
	for lines := 1; ; lines++ {
		next := bytes.IndexByte(source[start:], '\n')
		if next < 0 {
			return len(source)
		}
		if start += next + 1; start >= end || lines == excerptLines {
			return start - 1
		}
	}
}

func head(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

func tail(text string) string {
	start := len(text) - excerptMargin
	if len(text) <= excerptBytes && strings.LastIndexByte(text, '\n') >= start-excerptMargin/2 {
		return text
	}
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return "…" + text[start:]
}

var (
	configurationFile = regexp.MustCompile(`\.(tf|tofu)\.json$|\.(tftpl|tpl|tmpl)$`)
	valuesFile        = regexp.MustCompile(`^\x{feff}?\s*\{\s*"`)
)

// holdsValues reports whether a file is a state, a plan or a variable file. Nothing tells which of its
// values are secret when it cannot be read, so all its strings are hidden.
func holdsValues(filename string, source []byte) bool {
	if strings.HasSuffix(filename, ".tfvars") || strings.Contains(filename, ".tfstate") {
		return true
	}
	return !configurationFile.MatchString(filename) && valuesFile.Match(source[:min(len(source), 64)])
}

// withoutSecrets masks the text before a fault, the fault and the text after it.
func (e *excerpter) withoutSecrets(parts [3]string) [3]string {
	apart := [3]string{e.spell(parts[0]), e.spell(parts[1]), e.spell(parts[2])}
	if whole := e.spell(strings.Join(parts[:], "")); whole != strings.Join(apart[:], "") {
		// The fault starts or ends within a secret.
		return [3]string{"", whole, ""}
	}
	return apart
}

// quotedString matches a string, which may be cut short, and what shows that it is a key.
var quotedString = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*("\s*[:=]|"?)`)

func withoutStrings(parts [3]string) [3]string {
	const hidden = 0
	whole := []byte(strings.Join(parts[:], ""))
	for _, match := range quotedString.FindAllSubmatchIndex(whole, -1) {
		if isKey := match[3]-match[2] > 1; !isKey {
			clear(whole[match[0]+1 : match[2]])
		}
	}
	for i, part := range parts {
		var masked strings.Builder
		for position, b := range whole[:len(part)] {
			if b != hidden {
				masked.WriteByte(b)
			} else if position == 0 || whole[position-1] != hidden {
				masked.WriteString("…")
			}
		}
		parts[i], whole = masked.String(), whole[len(part):]
	}
	return parts
}

// context names the top-level block in which a range lies. It reads only the lines that open blocks,
// since a file may be too broken, or too deeply nested, to parse.
func (e *excerpter) context(at hcl.Range, source []byte) *string {
	if !strings.HasSuffix(at.Filename, ".tf") && !strings.HasSuffix(at.Filename, ".tofu") {
		return nil
	}
	for end := endOfLines(source, at.Start.Byte, at.Start.Byte); end > 0; {
		start := bytes.LastIndexByte(source[:end], '\n') + 1
		// Most lines are indented, and the pattern is slow to say so.
		if start < end && source[start] > ' ' {
			if match := blockHeader.FindSubmatch(source[start:end]); match != nil {
				return new(e.phrase(strings.Join(strings.Fields(string(match[1])), " ")))
			}
		}
		if start < end && source[start] == '}' && end < at.Start.Byte {
			break
		}
		end = start - 1
	}
	return nil
}

var blockHeader = regexp.MustCompile(`^\x{feff}?((?:resource|data|ephemeral|module|variable|output|provider|check|locals|terraform|moved|removed|import)(?:\s+"[^"]*")*)\s*\{`)
