package plan

import (
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/provider"
	"github.com/planlens/planlens/engine/internal/state"
)

// Comparison hooks into a preview that compares two revisions of the code with no state, where many values that a state would supply are unknown. Such a
// preview resolves one instance at a time.
type Comparison interface {
	// IsApplied reports whether this is the base revision, whose changes count as already applied and so defer no read.
	IsApplied() bool
	// Stays reports whether an undecided block or call has the same code and inputs in both revisions.
	Stays(walk *eval.Result, undecided addrs.Target) bool
	// Settle replaces with stand-ins the unknown arguments that are the same as they were at the earlier address.
	Settle(instance *eval.Instance, earlier addrs.ResourceInstance, given Arguments) Arguments
	// Spare takes the place of evaluating and of Settle for an instance whose arguments are sure to be the base revision's. It reports false for any other.
	Spare(instance *eval.Instance) (Arguments, bool)
	// Observe records a change. The outcome has its object as expressions should see it, without stand-ins, and the object's Identity and Memo.
	Observe(ctx context.Context, instance *eval.Instance, change *Change) (eval.Outcome, hcl.Diagnostics)
	// ObserveReading is Observe for a data source that is not deferred. It adds to the outcome.
	ObserveReading(instance *eval.Instance, outcome *eval.Outcome)
	// Repeat takes the place of Settle and Observe for a change of the last plan, given its Memo. It reports false if they could now give something else.
	Repeat(instance *eval.Instance, change *Change, memo any) bool
}

// Arguments are an instance's evaluated body.
type Arguments struct {
	// Config carries marks.
	Config cty.Value
	Doubts addrs.Doubts
	// Hopeful is what Config would be if every doubtful part turned out to be unchanged. Only a comparison sets it, and only if there are doubts.
	Hopeful cty.Value
	// Unchanged is set if the arguments and the provider's settings are known to be unchanged. MayBeUnchanged is set if none is known to differ.
	Unchanged, MayBeUnchanged bool
	// Removed has the arguments that the earlier revision set and that the type lacks, so that its provider cannot be asked about them.
	Removed []cty.Path
	// Stored is the unmarked object in the base revision, if decoding the state is sure to give it again. It is otherwise cty.NilVal.
	Stored cty.Value
}

// Written returns the object that represents an instance of an open type when two revisions are compared: its arguments, with null for those that a state
// would not hold.
func Written(ty *provider.Type, config cty.Value) cty.Value {
	attributes := values.Attributes(withoutEphemeral(config))
	for name, value := range attributes {
		attribute := ty.Schema.Attributes[name]
		if (attribute != nil && attribute.WriteOnly) || (attribute == nil && value.IsKnown() && values.Length(value) == 0) {
			attributes[name] = cty.NullVal(cty.DynamicPseudoType)
		}
	}
	return cty.ObjectVal(attributes)
}

// validArguments evaluates and checks those of a managed instance, and compares them with the base revision's if there is one.
func (p *planner) validArguments(ctx context.Context, instance *eval.Instance, stored *state.Object) (Arguments, hcl.Diagnostics) {
	// An object that is replaced for another reason is made of its arguments' stand-ins, which only Settle gives.
	if p.Comparison != nil && stored != nil && p.isSelfContained(instance) && !slices.ContainsFunc(p.Replace, instance.Addr.Equal) {
		if arguments, isSpared := p.Comparison.Spare(instance); isSpared {
			return arguments, p.validate(ctx, instance, arguments.Config)
		}
	}
	config, diags := p.validConfig(ctx, instance)
	if diags.HasErrors() {
		return Arguments{}, diags
	}
	return p.argumentsOf(instance, config), diags
}

func (p *planner) argumentsOf(instance *eval.Instance, config cty.Value) Arguments {
	given := Arguments{Config: config, Doubts: instance.Doubts(config)}
	if p.Comparison == nil {
		return given
	}
	earlier := instance.Addr
	if origin := p.moves.Origin(earlier); origin != nil {
		earlier = *origin
	}
	return p.Comparison.Settle(instance, earlier, given)
}

// observed passes a change to the comparison, if there is one, and returns the outcome that expressions should see.
func (p *planner) observed(ctx context.Context, instance *eval.Instance, change *Change, outcome eval.Outcome) (eval.Outcome, hcl.Diagnostics) {
	if p.Comparison == nil {
		return outcome, nil
	}
	seen, diags := p.Comparison.Observe(ctx, instance, change)
	outcome.Value, outcome.Identity, outcome.Memo, outcome.Partial = seen.Value, seen.Identity, seen.Memo, true
	if !outcome.Doubt.IsSet() && (change.Action == NoOp || change.Action == Update || p.Comparison.IsApplied()) {
		outcome.Doubt = addrs.Unreadable(instance.Addr)
	}
	if outcome.Doubt.IsSet() {
		// That doubt covers every attribute. With no others, an object that stays has the outcome that it had in the base revision.
		outcome.ArgumentDoubts = nil
	}
	return outcome, diags
}

// mayChange reports whether an undecided block or call could have changes pending.
func (p *planner) mayChange(walk *eval.Result, undecided addrs.Target) bool {
	return p.Comparison == nil || !p.Comparison.Stays(walk, undecided)
}
