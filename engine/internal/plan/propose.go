package plan

import (
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/provider"
)

// Proposal is what a provider would make of one object under one configuration.
type Proposal struct {
	// Planned is the provider's answer, without the replace paths whose values do not change.
	provider.Planned
	// Config is the configuration that was sent to the provider: unmarked, and with ignore_changes applied.
	Config cty.Value
	// After is the planned value with its sensitive marks.
	After cty.Value
	// Action is NoOp, Create or Update, or DeleteThenCreate if the provider requires a replacement.
	// What a replacement creates is another proposal, from no prior object.
	Action Action
}

// Propose asks the provider to plan one change from the prior object. config is the instance's configuration, with its marks.
func Propose(ctx context.Context, instance *eval.Instance, config cty.Value, prior Prior) (Proposal, hcl.Diagnostics) {
	ty := instance.Block.Type
	if prior.isWritten {
		config = Written(ty, config)
	} else if ty.Open {
		config = withoutEphemeral(config)
	}
	plain, sensitive := marks.Split(config, marks.Sensitive)
	ignoring := ignoringOf(instance.Block)
	var doubts addrs.Doubts
	if !prior.Value.IsNull() {
		plain, sensitive = ignoring.config(plain, prior.Value), ignoring.sensitive(sensitive, prior.marked)
		doubts = instance.Doubts(plain)
	}
	planned, diags := instance.Provider.Plan(ctx, ty, provider.PlanRequest{Prior: prior.Object, Config: plain, Doubts: doubts, PriorIsWritten: prior.isWritten})
	if diags = instance.Place(diags); diags.HasErrors() {
		return Proposal{}, diags
	}
	if planned.LegacyTypes && !prior.Value.IsNull() {
		// Such a provider may plan a change that the configuration does not ask for.
		planned.Value = ignoring.planned(planned.Value, prior.Value)
	}
	planned.RequiresReplace = changedPaths(ty, planned.RequiresReplace, prior.Value, planned.Value)
	planned.MayReplace = changedPaths(ty, planned.MayReplace, prior.Value, planned.Value)
	sensitive = ty.SensitivePaths(planned.Value, sensitive)
	proposal := Proposal{Planned: planned, Config: plain, After: marks.Apply(planned.Value, marks.Sensitive, sensitive), Action: Update}
	if ty.Open && prior.mayHaveMarks {
		proposal.After = keepSensitive(proposal.After, prior)
	}
	switch {
	case prior.Value.IsNull():
		proposal.Action = Create
	case len(planned.RequiresReplace) > 0:
		proposal.Action = DeleteThenCreate
	case !values.Same(planned.Value, prior.Value):
	case (len(sensitive) == 0 && !prior.mayHaveMarks) || slices.Equal(sensitivePlaces(proposal.After), sensitivePlaces(prior.marked)):
		proposal.Action = NoOp
	}
	return proposal, diags
}

// withoutEphemeral sets ephemeral values to null. With no schema, any argument that holds one is assumed to be write-only.
func withoutEphemeral(config cty.Value) cty.Value {
	if !values.HasMarkDeep(config, marks.Ephemeral) {
		return config
	}
	return values.Clear(config, func(_ cty.Path, part cty.Value) bool { return part.HasMark(marks.Ephemeral) })
}

func changedPaths(ty *provider.Type, paths []cty.Path, before, after cty.Value) []cty.Path {
	if before.IsNull() || len(paths) == 0 {
		return nil
	}
	// A write-only argument is null on both sides, so only the provider can tell that it changes.
	writeOnly := ty.Schema.WriteOnlyPaths(after)
	return slices.DeleteFunc(slices.Clone(paths), func(path cty.Path) bool {
		return values.Same(values.At(before, path), values.At(after, path)) && !slices.ContainsFunc(writeOnly, path.Equals)
	})
}

func sensitivePlaces(value cty.Value) []string {
	_, paths := marks.Split(value, marks.Sensitive)
	places := make([]string, len(paths))
	for i, path := range paths {
		places[i] = addrs.FormatPath(path)
	}
	slices.Sort(places)
	return places
}
