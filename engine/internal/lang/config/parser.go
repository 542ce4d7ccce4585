package config

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/json"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/syntax"
)

// Parser parses and decodes each file once, and again only when its content or the bounds change.
// The zero value is ready, and it is safe for concurrent use.
type Parser struct {
	mutex   sync.Mutex
	files   map[string]*parsedFile
	modules map[string]*decodedModule
	// twin is the parser of the other revision in a comparison, or nil.
	twin *Parser
}

// Twin returns the parser for another revision of the same files. Each keeps its own version of a file, and what the revisions have in common is
// parsed and decoded once.
func (p *Parser) Twin() *Parser {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.twin == nil {
		p.twin = &Parser{twin: p}
	}
	return p.twin
}

// ofTwin returns what the other revision's parser has for a file and for a folder of this name.
func (p *Parser) ofTwin(name string) (*parsedFile, *decodedModule) {
	p.mutex.Lock()
	twin := p.twin
	p.mutex.Unlock()
	if twin == nil {
		return nil, nil
	}
	twin.mutex.Lock()
	defer twin.mutex.Unlock()
	return twin.files[name], twin.modules[name]
}

type parsedFile struct {
	name   string
	source []byte
	bounds limits.Bounds

	parseOnce sync.Once
	// body is nil if the file has a syntax error.
	body  hcl.Body
	diags hcl.Diagnostics
	// pieces holds the pieces of the file's previous version until this version is parsed.
	pieces atomic.Pointer[pieces]

	blocksOnce sync.Once
	blocks     []*topBlock
	blockDiags hcl.Diagnostics

	callsOnce sync.Once
	calls     []syntax.Call
}

type decodedModule struct {
	files  []*parsedFile
	module *Module
	decoder
}

// Forget empties the cache.
func (p *Parser) Forget() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	clear(p.files)
	clear(p.modules)
}

// file returns the cache entry for a file with this content. A new entry has not been parsed yet.
func (p *Parser) file(bounds limits.Bounds, name string, source []byte) *parsedFile {
	shared, _ := p.ofTwin(name)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.files == nil {
		p.files, p.modules = map[string]*parsedFile{}, map[string]*decodedModule{}
	}
	file := &parsedFile{name: name, source: source, bounds: bounds}
	for _, kept := range []*parsedFile{shared, p.files[name]} {
		if kept == nil || kept.bounds != bounds {
			continue
		}
		if bytes.Equal(kept.source, source) {
			file = kept
			break
		}
		file.pieces.Store(kept.pieces.Load())
	}
	p.files[name] = file
	return file
}

func (f *parsedFile) parse() {
	f.parseOnce.Do(func() {
		defer diag.Recover(&f.diags, hcl.Range{Filename: f.name, Start: hcl.InitialPos, End: hcl.InitialPos})
		kept := *cmp.Or(f.pieces.Load(), new(pieces))
		f.body, f.diags = parseSource(f.bounds, f.name, f.source, &kept)
		f.pieces.Store(&kept)
	})
}

func (f *parsedFile) topBlocks() ([]*topBlock, hcl.Diagnostics) {
	f.blocksOnce.Do(func() {
		var content Content
		content, f.blockDiags = bodyOf(f.body, f.body.MissingItemRange()).Decode(fileSpec)
		for _, block := range content.Blocks {
			f.blocks = append(f.blocks, &topBlock{Block: block, identity: identity(block)})
		}
	})
	return f.blocks, f.blockDiags
}

// module decodes a folder's files, which have been parsed without error.
func (p *Parser) module(bounds limits.Bounds, dir string, files []*parsedFile) *decodedModule {
	_, shared := p.ofTwin(dir)
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, kept := range []*decodedModule{p.modules[dir], shared} {
		if kept != nil && slices.Equal(kept.files, files) {
			p.modules[dir] = kept
			return kept
		}
	}
	d := newModuleDecoder(bounds, dir)
	for _, file := range files {
		d.addFile(file)
	}
	module := d.finish()
	decoded := &decodedModule{files, module, d.decoder}
	if len(files) > 0 {
		p.modules[dir] = decoded
	}
	return decoded
}

// functionCalls is for a file that has been parsed with no error.
func (f *parsedFile) functionCalls() []syntax.Call {
	f.callsOnce.Do(func() {
		if strings.HasSuffix(f.name, ".json") {
			// Only an expression shows all its members without a schema.
			whole, _ := json.ParseExpression(bytes.TrimPrefix(f.source, []byte(byteOrderMark)), f.name)
			f.calls = syntax.Calls(whole)
		} else {
			f.calls = syntax.Calls(f.body)
		}
	})
	return f.calls
}
