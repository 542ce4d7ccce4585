package config

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/syntax"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/meter"
)

// Module is what the files of one folder declare. Every call of that folder shares it.
type Module struct {
	// Dir is the folder, relative to the root module. It is the value of path.module.
	Dir string
	// Files are the configuration files that were read, by the names that source ranges give them.
	Files []string

	// Blocks has all top-level blocks except locals, in file order, with override files applied.
	Blocks []*Block

	Variables map[string]*Variable
	Locals    map[string]*hcl.Attribute
	Outputs   map[string]*Output
	// Resources includes data sources, those in check blocks too, and ephemeral resources.
	Resources map[addrs.Resource]*Resource
	Calls     map[string]*Call
	Checks    map[string]*Check
	Providers map[ProviderName]*Provider
	Moved     []*Moved
	Removed   []*Removed
	Imports   []*Import

	RequiredProviders map[string]*RequiredProvider
	// Backend is the backend or cloud block, or nil.
	Backend *Backend
	// Encrypted is set if an encryption block asks for encrypted states or plans.
	Encrypted bool

	// incompatible has an error for each constraint on OpenTofu's version that planlens does not meet.
	incompatible hcl.Diagnostics
	sources      map[string]*parsedFile
	// traversals caches the references in each expression passed to UseOf.
	traversals sync.Map
}

// Text returns the source text of a range in the module's files.
func (m *Module) Text(at hcl.Range) []byte {
	if file := m.sources[at.Filename]; file != nil {
		return at.SliceBytes(file.source)
	}
	return nil
}

// FunctionCalls lists the calls in all the module's files, in no particular order.
func (m *Module) FunctionCalls() (calls []syntax.Call) {
	for _, file := range m.sources {
		if file.body != nil {
			calls = append(calls, file.functionCalls()...)
		}
	}
	return calls
}

// Declaration holds the fields that all named blocks have in common.
type Declaration struct {
	// Range is the block's header.
	Range hcl.Range
	// Broken is set if loading found an error in the block. Nothing that reads it is evaluated.
	Broken bool
	// Extents are the source ranges of the block's body and of its overrides.
	Extents []hcl.Range
}

// declared is a decoded block of any type.
type declared interface{ declaration() *Declaration }

func (d *Declaration) declaration() *Declaration { return d }

// topBlock is a top-level block. It is cached, with its decoded form, as long as its file is unchanged.
type topBlock struct {
	*Block
	identity string
	decoded  atomic.Pointer[declared]
	// used is how much of the budget decoding took.
	used atomic.Pointer[meter.Usage]
}

var fileSpec = Spec{Blocks: map[string]int{
	"terraform": 0, "provider": 1, "variable": 1, "locals": 0, "output": 1, "module": 1, "check": 1,
	"resource": 2, "data": 2, "ephemeral": 2, "moved": 0, "removed": 0, "import": 0,
	"action": 2, "language": 0,
}}

// moduleDecoder gathers a folder's blocks, applies the override files, and then decodes each block once.
type moduleDecoder struct {
	decoder
	module *Module
	blocks []*topBlock
	// named maps the identity of each named block to its index in blocks.
	named          map[string]int
	providersBlock *Block
	// settingsBlocks has the range of each block within terraform blocks that may appear only once.
	settingsBlocks map[string]hcl.Range
}

func newModuleDecoder(bounds limits.Bounds, dir string) *moduleDecoder {
	return &moduleDecoder{decoder: decoder{budget: meter.New(bounds)}, named: map[string]int{}, settingsBlocks: map[string]hcl.Range{}, module: &Module{
		Dir:               dir,
		Variables:         map[string]*Variable{},
		Locals:            map[string]*hcl.Attribute{},
		Outputs:           map[string]*Output{},
		Resources:         map[addrs.Resource]*Resource{},
		Calls:             map[string]*Call{},
		Checks:            map[string]*Check{},
		Providers:         map[ProviderName]*Provider{},
		RequiredProviders: map[string]*RequiredProvider{},
		sources:           map[string]*parsedFile{},
	}}
}

func (d *moduleDecoder) addFile(file *parsedFile) {
	d.module.Files, d.module.sources[file.name] = append(d.module.Files, file.name), file
	isOverride := isOverrideFile(file.name)
	blocks, diags := file.topBlocks()
	d.add(diags)
	for _, block := range blocks {
		if block.Type == "terraform" || block.Type == "language" || block.Type == "action" {
			d.module.Blocks = append(d.module.Blocks, block.Block)
		}
		switch block.Type {
		case "terraform":
			d.settings(block.Block, isOverride)
		case "locals":
			d.addLocals(block.Block, isOverride)
		case "language":
			d.language(block.Block, isOverride)
		case "action":
			d.noteActions(block.Body.Range)
		default:
			if isOverride {
				d.override(block)
			} else {
				d.addBlock(block)
			}
		}
	}
}

func (d *moduleDecoder) addLocals(block *Block, isOverride bool) {
	for name, local := range d.arguments(block.Body) {
		switch existing := d.module.Locals[name]; {
		case !values.IsIdentifier(name):
			d.fail(local.NameRange, "Invalid local value name", identifierRule)
		case existing != nil && !isOverride:
			d.duplicate("local."+name, existing.Range, local.Range)
		case existing == nil && isOverride:
			d.nothingToOverride("local."+name, local.Range)
		default:
			d.module.Locals[name] = local
		}
	}
}

func (d *moduleDecoder) addBlock(block *topBlock) {
	if len(block.Labels) > 0 {
		if existing, ok := d.named[block.identity]; ok {
			d.duplicate(block.identity, d.blocks[existing].Body.Range, block.Body.Range)
			return
		}
		d.named[block.identity] = len(d.blocks)
	}
	d.blocks = append(d.blocks, block)
}

func (d *moduleDecoder) override(block *topBlock) {
	switch base, hasBase := d.named[block.identity]; {
	case len(block.Labels) == 0 || block.Type == "check":
		d.fail(block.Body.Range, "Block cannot be overridden", "Move this %s block to a file that is not an override file.", block.Type)
	case hasBase:
		d.checkOverride(d.blocks[base].Block, block.Block)
		merged := *d.blocks[base].Block
		merged.Body = merged.Body.under(block.Body)
		d.blocks[base] = &topBlock{Block: &merged, identity: block.identity}
	case block.Type == "provider" && AliasOf(block.Block) == "":
		d.addBlock(block)
	default:
		d.nothingToOverride(block.identity, block.Body.Range)
	}
}

// identity returns a block's type, labels and provider alias. It must be unique in a module, and matches an override to its base block.
func identity(block *Block) string {
	words := []string{block.Type}
	for _, label := range block.Labels {
		words = append(words, addrs.Quote(label))
	}
	if block.Type == "provider" {
		if alias := AliasOf(block); alias != "" {
			words = append(words, "with alias", addrs.Quote(alias))
		}
	}
	return strings.Join(words, " ")
}

func (d *decoder) duplicate(name string, first, second hcl.Range) {
	d.fail(second, "Duplicate declaration", "%s is already declared at %s. Rename or remove one of the two.", name, Place(first))
}

func (d *decoder) nothingToOverride(name string, at hcl.Range) {
	d.fail(at, "Nothing to override", "An override file can only change what another file declares, and none declares %s.", name)
}

// Place writes a range as FILE:LINE.
func Place(at hcl.Range) string { return fmt.Sprintf("%s:%d", at.Filename, at.Start.Line) }

func (d *moduleDecoder) finish() *Module {
	for _, block := range d.blocks {
		d.enter(d.decodeOnce(block))
		d.module.Blocks = append(d.module.Blocks, block.Block)
	}
	module := d.module
	module.Moved = slices.DeleteFunc(module.Moved, func(moved *Moved) bool { return moved.Broken })
	module.Removed = slices.DeleteFunc(module.Removed, func(removed *Removed) bool { return removed.Broken })
	module.Imports = slices.DeleteFunc(module.Imports, func(imported *Import) bool { return imported.Broken })
	d.checkImportProviders()
	return module
}

// decodeOnce decodes a block, and caches the result unless there were diagnostics, which must be reported on every load.
func (d *moduleDecoder) decodeOnce(block *topBlock) (decoded declared) {
	before := d.budget.Usage()
	if kept := block.decoded.Load(); kept != nil && d.budget.Affords(*block.used.Load()) {
		d.budget.Repeat(before, *block.used.Load())
		return *kept
	}
	said := len(d.diags) + len(d.notices)
	broken := d.breaks(func() {
		d.checkNames(block.Block)
		decoded = d.declare(block.Block)
	})
	*decoded.declaration() = Declaration{block.Body.Range, broken, block.Body.Extents()}
	if len(d.diags)+len(d.notices) == said {
		block.used.Store(new(d.budget.Usage().Since(before)))
		block.decoded.Store(new(decoded))
	}
	return decoded
}

func (d *moduleDecoder) declare(block *Block) declared {
	switch block.Type {
	case "variable":
		return d.variable(block)
	case "output":
		return d.output(block)
	case "module":
		return d.call(block)
	case "provider":
		return d.provider(block)
	case "check":
		return d.check(block)
	case "moved":
		return d.moved(block)
	case "removed":
		return d.removed(block)
	case "import":
		return d.importBlock(block)
	default:
		return d.resource(block)
	}
}

func (d *moduleDecoder) enter(block declared) {
	switch module := d.module; block := block.(type) {
	case *Variable:
		module.Variables[block.Name] = block
	case *Output:
		module.Outputs[block.Name] = block
	case *Call:
		module.Calls[block.Name] = block
	case *Provider:
		module.Providers[block.Name] = block
	case *Check:
		if module.Checks[block.Name] = block; block.Data != nil {
			d.addResource(block.Data)
		}
	case *Moved:
		module.Moved = append(module.Moved, block)
	case *Removed:
		module.Removed = append(module.Removed, block)
	case *Import:
		module.Imports = append(module.Imports, block)
	case *Resource:
		d.addResource(block)
	}
}

func (d *moduleDecoder) addResource(resource *Resource) {
	if existing := d.module.Resources[resource.Addr]; existing != nil {
		d.duplicate(resource.Addr.String(), existing.Body.Range, resource.Body.Range)
		return
	}
	d.module.Resources[resource.Addr] = resource
}
