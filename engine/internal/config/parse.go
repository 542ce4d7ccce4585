package config

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/json"

	"github.com/planlens/planlens/engine/internal/diag"
	"github.com/planlens/planlens/engine/internal/limits"
)

// Parser parses each file once, and again only when its content changes. The zero value is ready,
// and it is safe for concurrent use.
type Parser struct {
	mutex sync.Mutex
	files map[string]*parsedFile
}

type parsedFile struct {
	source []byte
	once   sync.Once
	body   hcl.Body
	diags  hcl.Diagnostics
}

// parse gives a file's body, which is nil if the file has a syntax error.
func (p *Parser) parse(name string, source []byte) (hcl.Body, hcl.Diagnostics) {
	p.mutex.Lock()
	file := p.files[name]
	if file == nil || !bytes.Equal(file.source, source) {
		if p.files == nil {
			p.files = map[string]*parsedFile{}
		}
		file = &parsedFile{source: source}
		p.files[name] = file
	}
	p.mutex.Unlock()
	file.once.Do(func() { file.body, file.diags = parseSource(name, source) })
	return file.body, slices.Clone(file.diags)
}

const byteOrderMark = "\uFEFF"

func parseSource(name string, source []byte) (body hcl.Body, diags hcl.Diagnostics) {
	start := hcl.Range{Filename: name, Start: hcl.InitialPos, End: hcl.InitialPos}
	defer diag.Recover(&diags, start)
	if diags := limits.Report(limits.SourceBytes.Check(len(source)), start); diags != nil {
		return nil, diags
	}
	if isGitCrypt(source) {
		return nil, diag.Error(start, "File is encrypted", "%s is encrypted with git-crypt. Run git-crypt unlock.", name)
	}
	if isUTF16(source) {
		return nil, diag.Error(start, "File is not UTF-8", "%s is encoded as UTF-16. Save it as UTF-8.", name)
	}
	var file *hcl.File
	if strings.HasSuffix(name, ".json") {
		if !utf8.Valid(source) {
			return nil, notUTF8(firstStrayByte(name, source))
		}
		text := bytes.TrimPrefix(source, []byte(byteOrderMark))
		if diags := limits.CheckJSONSyntax(text, start); diags != nil {
			return nil, diags
		}
		file, diags = json.ParseWithStartPos(text, name, hcl.Pos{Line: 1, Column: 1, Byte: len(source) - len(text)})
	} else if diags = checkDepth(name, source); !diags.HasErrors() {
		file, diags = hclsyntax.ParseConfig(source, name, hcl.InitialPos)
	}
	if diags.HasErrors() {
		return nil, withoutEncodingNoise(diags)
	}
	return file.Body, diags
}

// checkDepth runs before the parser, which recurses and would overflow a worker's stack.
func checkDepth(name string, source []byte) hcl.Diagnostics {
	// The parser reports what the lexer finds wrong.
	tokens, _ := hclsyntax.LexConfig(source, name, hcl.InitialPos)
	return limits.CheckSyntax(tokens)
}

func isGitCrypt(source []byte) bool { return bytes.HasPrefix(source, []byte("\x00GITCRYPT")) }

// isUTF16 looks for a byte order mark, or the zero byte that UTF-16 puts in each ASCII character.
func isUTF16(source []byte) bool {
	if len(source) < 2 {
		return false
	}
	head := string(source[:2])
	return head == "\xff\xfe" || head == "\xfe\xff" || (source[0] == 0) != (source[1] == 0)
}

// withoutEncodingNoise keeps one error for a file with stray bytes, as the others follow from it.
func withoutEncodingNoise(diags hcl.Diagnostics) hcl.Diagnostics {
	for _, diagnostic := range diags {
		if diagnostic.Summary == "Invalid character encoding" {
			return notUTF8(*diagnostic.Subject)
		}
	}
	return diags
}

// firstStrayByte is for JSON, whose parser would put a replacement character there and go on.
func firstStrayByte(name string, source []byte) hcl.Range {
	at := hcl.InitialPos
	for {
		r, size := utf8.DecodeRune(source[at.Byte:])
		if r == utf8.RuneError && size <= 1 {
			return hcl.Range{Filename: name, Start: at, End: at}
		}
		if at.Byte, at.Column = at.Byte+size, at.Column+1; r == '\n' {
			at.Line, at.Column = at.Line+1, 1
		}
	}
}

func notUTF8(at hcl.Range) hcl.Diagnostics {
	return diag.Error(at, "File is not UTF-8",
		"%s has a byte here that is not UTF-8, so it is probably encoded as Latin-1 or Windows-1252. Save it as UTF-8.", at.Filename)
}
