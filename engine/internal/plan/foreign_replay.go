package plan

import (
	"context"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/facts"
	"github.com/planlens/planlens/engine/internal/lang/funcs"
	"github.com/planlens/planlens/engine/internal/lang/quick"
	"github.com/planlens/planlens/engine/internal/provider"
)

// NeedsMachine reports whether a function's result comes from the files or the folders of the machine
// that made the plan. Terraform's and OpenTofu's plan files hold neither.
func NeedsMachine(name string) bool {
	known := facts.Of(name)
	return known.ReadsFiles || known.ReadsPlace
}

// ReplayForeign is like Replay, for a binary plan of Terraform or OpenTofu. Such a plan holds only the configuration files, so any value that comes from
// another file is unknown.
func (p *Plan) ReplayForeign(ctx context.Context, folder *files.Folder) {
	replay := &replay{outcomes: map[string]eval.Outcome{}, types: map[provider.TypeName][]*provider.Type{}, isForeign: true}
	for _, data := range p.Data {
		replay.add(data.Addr, data.Type, eval.Outcome{Value: data.Value})
	}
	for _, change := range p.Changes {
		if !change.After.IsNull() {
			replay.add(change.Addr, change.Type, eval.Outcome{Value: change.After})
		}
	}
	request := p.Request(folder)
	request.Functions = withoutMachine(folder)
	p.walkAgain(ctx, request, replay, func(graph *eval.Graph) {
		dependencies, isRead := Dependencies{}, map[addrs.ConfigResource]bool{}
		for _, block := range graph.Resources() {
			dependencies[block.Addr] = nil
			for _, source := range block.Sources() {
				dependencies[block.Addr], isRead[source.Addr] = append(dependencies[block.Addr], source.Addr), true
			}
		}
		p.restoreTypes(replay, isRead)
		p.Foreign.Dependencies = func() Dependencies { return dependencies }
	})
}

// restoreTypes converts the file's tuples and objects back to the sets, lists and maps that the schemas call for, since expressions treat those
// differently. It skips the blocks that no other block reads.
func (p *Plan) restoreTypes(replay *replay, isRead map[addrs.ConfigResource]bool) {
	restore := func(addr addrs.ResourceInstance, ty *provider.Type, value cty.Value) {
		if ty == nil || !isRead[addr.Config()] || value.IsNull() || !value.IsKnown() || value.IsMarked() || !value.Type().IsObjectType() {
			return
		}
		attributes := value.AsValueMap()
		for name, want := range ty.Schema.Type().AttributeTypes() {
			if attribute, ok := attributes[name]; ok && !want.HasDynamicTypes() {
				if converted, err := quick.Convert(p.Bounds, attribute, want); err == nil {
					attributes[name] = converted
				}
			}
		}
		replay.outcomes[addr.String()] = eval.Outcome{Value: cty.ObjectVal(attributes)}
	}
	for _, data := range p.Data {
		restore(data.Addr, data.Type, data.Value)
	}
	for _, change := range p.Changes {
		restore(change.Addr, change.Type, change.After)
	}
}

// withoutMachine returns a replacement for each function that NeedsMachine. The replacements return unknown.
func withoutMachine(folder *files.Folder) map[string]function.Function {
	unknown := function.New(&function.Spec{
		VarParam: &function.Parameter{Name: "arguments", Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func([]cty.Value, cty.Type) (cty.Value, error) { return cty.DynamicVal, nil },
	})
	functions := map[string]function.Function{}
	for name := range funcs.Table(funcs.Env{Folder: folder}) {
		if NeedsMachine(name) {
			functions[name] = unknown
		}
	}
	return functions
}
