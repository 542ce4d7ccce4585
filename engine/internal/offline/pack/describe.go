package pack

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/schema"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
	"github.com/planlens/planlens/engine/internal/offline/pack/rules"
	"github.com/planlens/planlens/engine/internal/provider"
)

// predicted is a provider that answers from a pack.
type predicted struct {
	bounds limits.Bounds
	// Provider answers for functions, and for the types that the pack does not know.
	provider.Provider
	pack   *Pack
	config *format.Type
	fit
	// described maps each schema that Describe returned to its description.
	described sync.Map
}

// description is a type as one resource block uses it.
type description struct {
	*format.Type
	rules *rules.Set
	// read lists the attributes that the configuration reads and the pack does not know.
	read []string
}

// fittingBasis is a provider.Type's FittedFrom.
type fittingBasis struct {
	known *format.Type
	fit   fit
	read  string
}

// ConfigSchema returns the schema of the provider block. No argument is required, since the environment can supply them.
func (p *predicted) ConfigSchema(written *schema.Shape) *schema.Block {
	return relaxed((&fitting{predicted: p}).block(p.config.Root, written)).Schema()
}

var kinds = map[addrs.Mode]string{addrs.Managed: "resource type", addrs.Data: "data source", addrs.Ephemeral: "ephemeral resource type"}

func (p *predicted) Describe(usage provider.Usage) (*provider.Type, hcl.Diagnostics) {
	known, err := p.pack.lookUp(format.Key(usage.TypeName))
	if known == nil {
		return p.infer(usage, err)
	}
	compiled, err := p.pack.rulesOf(usage.TypeName)
	if err != nil {
		return p.infer(usage, err)
	}
	f := &fitting{predicted: p, typeName: usage.Name}
	fitted := description{rules: compiled, Type: &format.Type{Version: known.Version, Strict: known.Strict, Root: f.block(known.Root, usage.Written)}}
	if !p.hasAllNames() {
		fitted.Root = relaxed(fitted.Root)
	}
	for _, name := range slices.Sorted(maps.Keys(usage.Read)) {
		// A likely typo is left for evaluation to report, as for every type that is not open.
		if known := maps.Keys(fitted.Root.Fields); fitted.Root.Fields[name] == nil && !f.isSlip(name, known) {
			f.report(usage.Read[name], "attribute", name, known, "It is read from the state, and is otherwise unknown.")
			fitted.read = append(fitted.read, name)
		}
	}
	if f.diags.HasErrors() {
		return nil, f.diags
	}
	if fitted.read != nil {
		fitted.Root = &format.Block{Fields: fitted.Root.Fields}
	}
	p.described.Store(fitted.Root.Schema(), fitted)
	return &provider.Type{
		TypeName: usage.TypeName, Schema: fitted.Root.Schema(), Version: known.Version,
		Grade: provider.Predicted, Origin: p.pack.String(), Open: fitted.read != nil,
		FittedFrom: fittingBasis{known, p.fit, strings.Join(fitted.read, " ")},
	}, f.diags
}

// infer describes a type by inference, when the pack lacks it or cannot be read.
func (p *predicted) infer(usage provider.Usage, failure error) (*provider.Type, hcl.Diagnostics) {
	ty, diags := p.Provider.Describe(usage)
	if failure != nil {
		return ty, append(diags, unavailable(p.pack, usage.Name, failure)...)
	}
	at := diag.Nowhere
	if usage.Written != nil {
		at = usage.Written.Range
	}
	f := &fitting{predicted: p}
	f.report(at, kinds[usage.Mode], usage.Name, slices.Values(p.pack.names(usage.Mode)), "It is inferred from the configuration and the state.")
	if f.diags.HasErrors() {
		return nil, f.diags
	}
	return ty, append(diags, f.diags...)
}

// relaxed returns a copy of a block in which no top-level field is required.
func relaxed(block *format.Block) *format.Block {
	fields := map[string]*format.Field{}
	for name, field := range block.Fields {
		optional := *field
		optional.Required, optional.Optional, optional.MinItems = false, field.Optional || field.Required, 0
		fields[name] = &optional
	}
	return &format.Block{Fields: fields}
}
