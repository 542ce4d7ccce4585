package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/addrs"
)

// Module is what the files of one folder declare. Every call of that folder shares it.
type Module struct {
	// Dir is the folder, relative to the root module, as path.module gives it.
	Dir string
	// Files are the configuration files that were read, relative to the root module.
	Files []string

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
}

// Declaration is what all named blocks have.
type Declaration struct {
	// Range is the block's header.
	Range hcl.Range
	// Broken is set if loading found an error in the block. Nothing that reads it is evaluated.
	Broken bool
}

var fileSpec = Spec{Blocks: map[string]int{
	"terraform": 0, "provider": 1, "variable": 1, "locals": 0, "output": 1, "module": 1, "check": 1,
	"resource": 2, "data": 2, "ephemeral": 2, "moved": 0, "removed": 0, "import": 0,
	"action": 2, "language": 0,
}}

// moduleDecoder gathers a folder's blocks, lays the overrides over them, and then decodes each once.
type moduleDecoder struct {
	decoder
	module *Module
	blocks []*Block
	named  map[string]*Block
}

func newModuleDecoder(dir string) *moduleDecoder {
	return &moduleDecoder{named: map[string]*Block{}, module: &Module{
		Dir:               dir,
		Variables:         map[string]*Variable{},
		Locals:            map[string]*hcl.Attribute{},
		Outputs:           map[string]*Output{},
		Resources:         map[addrs.Resource]*Resource{},
		Calls:             map[string]*Call{},
		Checks:            map[string]*Check{},
		Providers:         map[ProviderName]*Provider{},
		RequiredProviders: map[string]*RequiredProvider{},
	}}
}

func (d *moduleDecoder) addFile(body hcl.Body, isOverride bool) {
	for _, block := range d.decode(bodyOf(body, body.MissingItemRange()), fileSpec).Blocks {
		switch block.Type {
		case "terraform":
			d.settings(block, isOverride)
		case "locals":
			d.addLocals(block, isOverride)
		case "action", "language":
			d.ignore(block.Type, block.Body.Range)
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
		case existing != nil && !isOverride:
			d.duplicate("local."+name, existing.Range, local.Range)
		case existing == nil && isOverride:
			d.nothingToOverride("local."+name, local.Range)
		default:
			d.module.Locals[name] = local
		}
	}
}

func (d *moduleDecoder) addBlock(block *Block) {
	if len(block.Labels) > 0 {
		name := identity(block)
		if existing := d.named[name]; existing != nil {
			d.duplicate(name, existing.Body.Range, block.Body.Range)
			return
		}
		d.named[name] = block
	}
	d.blocks = append(d.blocks, block)
}

func (d *moduleDecoder) override(block *Block) {
	name := identity(block)
	switch base := d.named[name]; {
	case len(block.Labels) == 0 || block.Type == "check":
		d.fail(block.Body.Range, "Block cannot be overridden", "Move this %s block to a file that is not an override file.", block.Type)
	case base != nil:
		base.Body = base.Body.under(block.Body)
	case block.Type == "provider" && aliasOf(block) == "":
		d.addBlock(block)
	default:
		d.nothingToOverride(name, block.Body.Range)
	}
}

// identity is what two blocks must not share, and what an override shares with its base.
func identity(block *Block) string {
	words := []string{block.Type}
	for _, label := range block.Labels {
		words = append(words, addrs.Quote(label))
	}
	if block.Type == "provider" {
		if alias := aliasOf(block); alias != "" {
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
		var declaration *Declaration
		broken := d.breaks(func() {
			d.checkNames(block)
			declaration = d.declare(block)
		})
		*declaration = Declaration{block.Body.Range, broken}
	}
	module := d.module
	module.Moved = slices.DeleteFunc(module.Moved, func(moved *Moved) bool { return moved.Broken })
	module.Removed = slices.DeleteFunc(module.Removed, func(removed *Removed) bool { return removed.Broken })
	module.Imports = slices.DeleteFunc(module.Imports, func(imported *Import) bool { return imported.Broken })
	return module
}

func (d *moduleDecoder) declare(block *Block) *Declaration {
	module := d.module
	switch block.Type {
	case "variable":
		variable := d.variable(block)
		module.Variables[variable.Name] = variable
		return &variable.Declaration
	case "output":
		output := d.output(block)
		module.Outputs[output.Name] = output
		return &output.Declaration
	case "module":
		call := d.call(block)
		module.Calls[call.Name] = call
		return &call.Declaration
	case "provider":
		provider := d.provider(block)
		module.Providers[provider.Name] = provider
		return &provider.Declaration
	case "check":
		check := d.check(block)
		module.Checks[check.Name] = check
		if check.Data != nil {
			d.addResource(check.Data)
		}
		return &check.Declaration
	case "moved":
		moved := d.moved(block)
		module.Moved = append(module.Moved, moved)
		return &moved.Declaration
	case "removed":
		removed := d.removed(block)
		module.Removed = append(module.Removed, removed)
		return &removed.Declaration
	case "import":
		imported := d.importBlock(block)
		module.Imports = append(module.Imports, imported)
		return &imported.Declaration
	default:
		resource := d.resource(block)
		d.addResource(resource)
		return &resource.Declaration
	}
}

func (d *moduleDecoder) addResource(resource *Resource) {
	if existing := d.module.Resources[resource.Addr]; existing != nil {
		d.duplicate(resource.Addr.String(), existing.Body.Range, resource.Body.Range)
		return
	}
	d.module.Resources[resource.Addr] = resource
}
