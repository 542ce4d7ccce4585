package simulate

import (
	"context"
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/provider"
	"github.com/planlens/planlens/engine/internal/state"
)

// managed plans an instance again now that what it reads is known, as a real apply does.
func (s *simulation) managed(ctx context.Context, instance *eval.Instance) (eval.Outcome, hcl.Diagnostics) {
	change, ty := s.changes[instance.Addr.String()], instance.Block.Type
	if change != nil && change.Action == plan.NoOp {
		return eval.Outcome{Value: change.After}, nil
	}
	config, diags := s.configOf(instance)
	prior := plan.NoPrior(ty)
	// A change that depended on unreadable values, or was undecided, is decided here with the made-up ones.
	mustReplace := change != nil && change.Action.IsReplace() && change.Uncertainty != plan.MayChange
	if stored := s.state.Get(instance.Addr, ""); stored != nil && !stored.Tainted && !mustReplace && !diags.HasErrors() {
		var object provider.Object
		object, diags = instance.Provider.Decode(ctx, ty, stored)
		prior = plan.NewPrior(ty, object, stored.SensitivePaths)
	}
	if diags.HasErrors() {
		return eval.Outcome{}, diags
	}
	proposal, diags := plan.Propose(ctx, instance, config, prior)
	if proposal.Action == plan.DeleteThenCreate {
		prior = plan.NoPrior(ty)
		proposal, diags = plan.Propose(ctx, instance, config, prior)
	}
	if diags.HasErrors() {
		return eval.Outcome{}, diags
	}
	_, sensitive := marks.Split(proposal.After, marks.Sensitive)
	value := proposal.Value
	if proposal.Action != plan.NoOp {
		if value, diags = s.carryOut(ctx, instance, prior, proposal); diags.HasErrors() {
			return eval.Outcome{}, instance.Place(diags)
		}
	}
	return s.store(instance, value, sensitive)
}

// configOf evaluates an instance's arguments, and makes up what stays unknown until a real apply, such as the result of uuid().
func (s *simulation) configOf(instance *eval.Instance) (cty.Value, hcl.Diagnostics) {
	config, diags := instance.Config()
	if diags.HasErrors() {
		return config, diags
	}
	return s.inventorFor(instance.Addr.String()).fill(withoutUnknownBlocks(instance.Block.Type.Schema, config), "", nil), diags
}

func (s *simulation) read(ctx context.Context, instance *eval.Instance) (eval.Outcome, hcl.Diagnostics) {
	ty := instance.Block.Type
	if known := s.data[instance.Addr.String()]; known != nil && known.From != provider.Unreadable && known.Value.IsWhollyKnown() {
		return eval.Outcome{Value: known.Value}, nil
	}
	config, diags := s.configOf(instance)
	if diags.HasErrors() {
		return eval.Outcome{}, diags
	}
	plain, sensitive := marks.Split(config, marks.Sensitive)
	stored := plan.NoPrior(ty).Value
	if object := s.plan.Stored.Get(instance.Addr, ""); object != nil {
		if decoded, diags := instance.Provider.Decode(ctx, ty, object); !diags.HasErrors() {
			stored = decoded.Value
		}
	}
	reading, diags := instance.Provider.Read(ctx, ty, provider.ReadRequest{Addr: instance.Addr, Config: plain, Stored: stored})
	if diags.HasErrors() {
		return eval.Outcome{}, instance.Place(diags)
	}
	return s.store(instance, withoutIdleArguments(reading.Value, ty, s.demandOn(instance.Block)), sensitive)
}

// withoutIdleArguments nulls the arguments of a data source that are neither set nor read. A made-up
// region would make the next preview take the result for one from elsewhere.
func withoutIdleArguments(result cty.Value, ty *provider.Type, reads *demand) cty.Value {
	if result.IsWhollyKnown() || !result.IsKnown() {
		return result
	}
	members := result.AsValueMap()
	for name, member := range members {
		if attribute := ty.Schema.Attributes[name]; attribute != nil && attribute.Optional && name != "id" && !member.IsKnown() && reads.member(name) == nil {
			members[name] = cty.NullVal(member.Type())
		}
	}
	return cty.ObjectVal(members)
}

// store makes up what is still unknown in an unmarked value, and puts the object in the state.
func (s *simulation) store(instance *eval.Instance, value cty.Value, sensitive []cty.Path) (eval.Outcome, hcl.Diagnostics) {
	ty, reads := instance.Block.Type, s.demandOn(instance.Block)
	if ty.Open {
		value = s.withMembers(value, reads)
	}
	value = s.inventorFor(instance.Addr.String()).fill(value, "", reads)
	storedAs := ty.Schema.Type()
	if ty.Open {
		storedAs = value.Type()
	}
	object := &state.Object{
		Addr: instance.Addr, Provider: instance.ProviderAddr, SchemaVersion: ty.Version,
		Dependencies: instance.Block.Dependencies(), CreateBeforeDestroy: instance.Block.CreateBeforeDestroy, SkipDestroy: instance.Block.Config.SkipDestroy,
	}
	if stored := s.plan.Prior.Get(instance.Addr, ""); stored != nil && stored.Provider.Canonical() == object.Provider.Canonical() {
		object.Provider.Provider = stored.Provider.Provider
	}
	marked := ty.Marked(value, sensitive)
	if err := object.SetValue(marked, storedAs); err != nil {
		return eval.Outcome{}, diag.Error(instance.Block.Config.Range, "Cannot simulate this object", "%s.", err)
	}
	s.state.Put(object)
	return eval.Outcome{Value: marked}, nil
}

// withMembers adds to an object of an open type an id, and each attribute that is read from it.
func (s *simulation) withMembers(object cty.Value, reads *demand) cty.Value {
	members := map[string]cty.Value{"id": cty.DynamicVal}
	for name := range reads.members {
		members[name] = cty.DynamicVal
	}
	for name := range s.expected {
		members[name] = cty.DynamicVal
	}
	if object.IsKnown() {
		maps.Copy(members, object.AsValueMap())
	}
	return cty.ObjectVal(members)
}
