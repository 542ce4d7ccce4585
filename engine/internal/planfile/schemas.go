package planfile

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/marks"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/provider"
	"github.com/planlens/planlens/engine/internal/schema"
	"github.com/planlens/planlens/engine/internal/state"
	"github.com/planlens/planlens/engine/internal/untyped"
)

// typeKey names a type of one provider, whichever public registry that came from.
type typeKey struct {
	provider addrs.Provider
	name     provider.TypeName
}

func keyOf(addr addrs.ResourceInstance, by addrs.ProviderInstance) typeKey {
	return typeKey{by.Provider.Canonical(), provider.TypeName{Mode: addr.Resource.Mode, Name: addr.Resource.Type}}
}

// withoutSchemas gives the parts of the file that were written by one who had the schemas, and expects
// the reader to have them too. The other kinds of file say all that a schema would.
func (f *File) withoutSchemas() (changes []*plan.Change, states []*state.State) {
	switch f.Kind {
	case BinaryPlan:
		return slices.Concat(f.Plan.Changes, f.Plan.Drift), []*state.State{f.Plan.Prior, f.Plan.Stored}
	case State:
		return nil, []*state.State{f.State}
	}
	return nil, nil
}

// Requirements lists the providers and types whose schemas UseSchemas would ask for.
func (f *File) Requirements() []provider.Requirement {
	used := map[typeKey]bool{}
	changes, states := f.withoutSchemas()
	for _, change := range changes {
		used[keyOf(change.Addr, change.Provider)] = true
	}
	for _, stored := range states {
		for _, object := range stored.Objects() {
			used[keyOf(object.Addr, object.Provider)] = true
		}
	}
	var needed []provider.Requirement
	for _, key := range slices.SortedFunc(maps.Keys(used), compareKeys) {
		if len(needed) == 0 || needed[len(needed)-1].Addr != key.provider {
			needed = append(needed, provider.Requirement{Addr: key.provider})
		}
		last := &needed[len(needed)-1]
		last.Types = append(last.Types, key.name)
	}
	return needed
}

func compareKeys(a, b typeKey) int {
	return cmp.Or(cmp.Compare(a.provider.String(), b.provider.String()), cmp.Compare(a.name.Mode, b.name.Mode), cmp.Compare(a.name.Name, b.name.Name))
}

// UseSchemas adds what only a schema says of a binary plan or a state: which attributes are secret, as
// older releases did not record, and which strings are numbers. A type with no schema stays as it is.
func (f *File) UseSchemas(ctx context.Context, source provider.Source) {
	types := describe(ctx, source, f.Requirements())
	changes, states := f.withoutSchemas()
	for _, change := range changes {
		if ty := types[keyOf(change.Addr, change.Provider)]; ty != nil {
			change.Type, change.Before, change.After = ty, conform(change.Before, ty.Schema), conform(change.After, ty.Schema)
		}
	}
	// Decoding a large state takes seconds, and few types have a secret.
	maps.DeleteFunc(types, func(_ typeKey, ty *provider.Type) bool { return !hasSecret(ty.Schema) })
	var decoder untyped.Decoder
	for _, stored := range states {
		for _, object := range stored.Objects() {
			if ty := types[keyOf(object.Addr, object.Provider)]; ty != nil {
				// An object that cannot be decoded is reported by whoever shows it.
				value, _ := decoder.Stored(object)
				plain, _ := marks.Split(value, marks.Sensitive)
				masked := *object
				masked.SensitivePaths = slices.Concat(object.SensitivePaths, ty.Schema.SensitivePaths(plain))
				stored.Put(&masked)
			}
		}
	}
}

func hasSecret(block *schema.Block) bool {
	for name := range block.Type().AttributeTypes() {
		attribute, nested := block.Attributes[name], block.Child(name)
		if attribute != nil && attribute.Sensitive || nested != nil && hasSecret(nested.Block) {
			return true
		}
	}
	return false
}

// describe gives each type as open and with no grade: its schema may be that of another version, and
// the plan is not its answer.
func describe(ctx context.Context, source provider.Source, needed []provider.Requirement) map[typeKey]*provider.Type {
	types := map[typeKey]*provider.Type{}
	for _, requirement := range needed {
		found, diags := source(ctx, requirement)
		if diags.HasErrors() {
			continue
		}
		for _, name := range requirement.Types {
			if ty, _ := found.Describe(provider.Usage{TypeName: name, Written: &schema.Shape{}}); ty != nil && ty.Grade != provider.Inferred {
				types[typeKey{requirement.Addr, name}] = &provider.Type{TypeName: name, Schema: ty.Schema, Version: ty.Version, Open: true}
			}
		}
	}
	return types
}

func conform(value cty.Value, block *schema.Block) cty.Value {
	plain, secrets := marks.Split(value, marks.Sensitive)
	plain = untyped.Retype(plain, block.Type())
	return marks.Apply(plain, marks.Sensitive, append(secrets, block.SensitivePaths(plain)...))
}
