package planfile

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/base/schema"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/plan/planfile/tfplan"
	"github.com/planlens/planlens/engine/internal/provider"
	"github.com/planlens/planlens/engine/internal/state"
	"github.com/planlens/planlens/engine/internal/state/untyped"
)

// typeKey names a type of one provider, whichever public registry that came from.
type typeKey struct {
	provider addrs.Provider
	name     provider.TypeName
}

func keyOf(addr addrs.ResourceInstance, by addrs.ProviderInstance) typeKey {
	return typeKey{by.Provider.Canonical(), provider.TypeName{Mode: addr.Resource.Mode, Name: addr.Resource.Type}}
}

// withoutSchemas returns the changes and states in the file that need a provider's schema to be shown properly. Plan JSON flags what is sensitive, but
// does not distinguish a block from an attribute.
func (f *File) withoutSchemas() (changes []*plan.Change, states []*state.State) {
	switch f.Kind {
	case BinaryPlan:
		return slices.Concat(f.Plan.Changes, f.Plan.Drift), []*state.State{f.Plan.Prior, f.Plan.Stored}
	case PlanJSON:
		return slices.DeleteFunc(slices.Concat(f.Plan.Changes, f.Plan.Drift), isInferred), nil
	case State:
		return nil, []*state.State{f.State}
	}
	return nil, nil
}

// isInferred reports whether planlens planned a change with no schema, so that none would fit its values.
func isInferred(change *plan.Change) bool {
	return change.Type != nil && change.Type.Grade == provider.Inferred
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
	for _, data := range f.foreignData() {
		used[keyOf(data.Addr, data.Provider)] = true
	}
	var needed []provider.Requirement
	for _, key := range order.Sorted(maps.Keys(used), compareKeys) {
		if len(needed) == 0 || needed[len(needed)-1].Addr != key.provider {
			needed = append(needed, provider.Requirement{Addr: key.provider})
		}
		last := &needed[len(needed)-1]
		last.Types = append(last.Types, key.name)
	}
	return needed
}

func (f *File) foreignData() []*plan.DataResult {
	if f.Plan == nil || f.Plan.Foreign == nil {
		return nil
	}
	return f.Plan.Data
}

func compareKeys(a, b typeKey) int {
	return cmp.Or(cmp.Compare(a.provider.String(), b.provider.String()), cmp.Compare(a.name.Mode, b.name.Mode), cmp.Compare(a.name.Name, b.name.Name))
}

// UseSchemas adds what only a schema says of another tool's plan or of a state: which attributes are secret,
// as older releases did not record, which are blocks, and which strings are numbers. A type with no schema
// stays as it is. It then evaluates the configuration that a binary plan holds, for source lines and causes.
func (f *File) UseSchemas(ctx context.Context, source provider.Source) {
	types := describe(ctx, source, f.Requirements())
	changes, states := f.withoutSchemas()
	// Decoding a large plan or state takes seconds, and few types have a secret.
	secretive := maps.Clone(types)
	maps.DeleteFunc(secretive, func(_ typeKey, ty *provider.Type) bool { return !hasSecret(ty.Schema) })
	for _, change := range changes {
		if key := keyOf(change.Addr, change.Provider); types[key] != nil {
			useSchema(f.Plan.Bounds, change, types[key], secretive[key] != nil)
		} else if f.Kind == BinaryPlan {
			restoreNumbers(f.Plan.Bounds, change, f.Plan.Prior)
		}
	}
	for _, data := range f.foreignData() {
		if ty := types[keyOf(data.Addr, data.Provider)]; ty != nil {
			data.Type, data.Value = ty, conform(f.Plan.Bounds, data.Value, ty.Schema)
		}
	}
	maskStates(states, secretive)
	if f.Kind == BinaryPlan {
		f.Plan.ReplayForeign(ctx, tfplan.Folder(f.Plan.Bounds, f.data))
	}
}

func useSchema(bounds limits.Bounds, change *plan.Change, ty *provider.Type, isSecretive bool) {
	if change.Type != nil {
		// The JSON that planlens writes says who answered for the change.
		graded := *ty
		graded.Grade = change.Type.Grade
		ty = &graded
	}
	change.Type = ty
	unread := change.Unread
	if unread == nil {
		change.Before, change.After = conform(bounds, change.Before, ty.Schema), conform(bounds, change.After, ty.Schema)
	} else if isSecretive {
		// JSON has its numbers, so only the flags that an old release left out can be missing from it.
		change.Unread = func(keep func(string) bool) (before, after cty.Value) {
			if before, after = unread(keep); keep != nil {
				return before, after
			}
			return conform(bounds, before, ty.Schema), conform(bounds, after, ty.Schema)
		}
	}
}

// restoreNumbers tells numbers from strings with no schema, by the object in the state. A binary plan
// holds a number as text if no float holds it exactly, but the state is JSON.
func restoreNumbers(bounds limits.Bounds, change *plan.Change, prior *state.State) {
	object := prior.Get(change.Addr, change.Deposed)
	if object == nil {
		return
	}
	// An object that cannot be decoded is reported by whoever shows it.
	stored, err := untyped.Stored(object)
	if err != nil {
		return
	}
	for _, side := range []*cty.Value{&change.Before, &change.After} {
		plain, secrets := marks.Split(*side, marks.Sensitive)
		*side = marks.Apply(untyped.RestoreNumbers(bounds, plain, stored.Type()), marks.Sensitive, secrets)
	}
}

func maskStates(states []*state.State, types map[typeKey]*provider.Type) {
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

// describe looks up the types' schemas. Each type is open and has no grade, since its schema may be that of another version, and it did not produce the
// plan.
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

func conform(bounds limits.Bounds, value cty.Value, block *schema.Block) cty.Value {
	plain, secrets := marks.Split(value, marks.Sensitive)
	plain = untyped.Retype(bounds, plain, block.Type())
	return marks.Apply(plain, marks.Sensitive, append(secrets, block.SensitivePaths(plain)...))
}
