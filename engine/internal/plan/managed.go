package plan

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/provider"
	"github.com/planlens/planlens/engine/internal/state"
)

// managedPlanning is the working state for planning one declared instance of a managed resource.
type managedPlanning struct {
	*planner
	ctx       context.Context
	instance  *eval.Instance
	config    cty.Value
	arguments Arguments
	prior     Prior
	change    *Change
	// doubt is set if the action itself depends on something that is not readable offline.
	doubt addrs.Doubt
	diags hcl.Diagnostics
}

func (p *planner) planManaged(ctx context.Context, instance *eval.Instance) (eval.Outcome, hcl.Diagnostics) {
	stored := p.objects.current(instance.Addr)
	earlier := memoOf(instance, stored)
	if p.repeat(instance, earlier) {
		return *instance.Earlier, nil
	}
	arguments, diags := p.validArguments(ctx, instance, stored)
	if diags.HasErrors() {
		return eval.Outcome{}, diags
	}
	block := instance.Block
	m := &managedPlanning{planner: p, ctx: ctx, instance: instance, config: arguments.Config, arguments: arguments, prior: NoPrior(block.Type), diags: diags}
	m.change = &Change{
		Addr: instance.Addr, MovedFrom: p.moves.Origin(instance.Addr), Provider: p.objects.spelt(instance.ProviderAddr),
		Type: block.Type, Doubts: arguments.Doubts, CreateBeforeDestroy: p.createsFirst(block),
	}
	m.findPrior(stored, earlier)
	if !m.diags.HasErrors() {
		m.decide(stored != nil && stored.Tainted)
	}
	if m.report(checkPreventDestroy(instance.Scope.Module.Result(), block, m.change)); m.diags.HasErrors() {
		return eval.Outcome{}, m.diags
	}
	p.add(m.change)
	outcome, diags := p.observed(ctx, instance, m.change, eval.Outcome{Value: m.change.After, Doubt: m.doubt, ArgumentDoubts: m.change.Doubts, Partial: m.change.Action != NoOp})
	m.report(diags)
	m.remember(&outcome, stored)
	return outcome, m.diags
}

// report notes diagnostics, and says whether planning can go on.
func (m *managedPlanning) report(diags hcl.Diagnostics) bool {
	m.diags = append(m.diags, diags...)
	return !m.diags.HasErrors()
}

func (m *managedPlanning) findPrior(stored *state.Object, earlier *memo) {
	var diags hcl.Diagnostics
	switch ty := m.change.Type; {
	case stored != nil && earlier != nil && earlier.change.Type.Schema == ty.Schema:
		m.prior = earlier.prior
	case stored != nil && m.arguments.Stored.Type() != cty.NilType:
		m.prior = NewPrior(ty, provider.Object{Value: m.arguments.Stored}, stored.SensitivePaths)
	case stored != nil:
		m.prior, diags = m.priorOf(m.ctx, m.instance, stored)
	case m.instance.Import != nil:
		diags = m.importPrior(m.instance.Import)
	}
	m.report(m.instance.Place(diags))
	m.change.Before, m.prior.isWritten = m.prior.marked, m.Comparison != nil && m.change.Type.Open
}

func (m *managedPlanning) importPrior(imported *eval.Import) hcl.Diagnostics {
	ty := m.change.Type
	if m.change.Import, m.doubt = &imported.Request, imported.Doubt; m.doubt.IsSet() {
		return nil
	}
	object, diags := m.instance.Provider.Import(m.ctx, ty, imported.Request)
	switch {
	case diags.HasErrors():
		return diags
	case !object.Value.IsKnown():
		m.doubt = addrs.Unreadable(m.change.Addr)
		return diags
	case object.Value.IsNull():
		return append(diags, diag.Error(imported.Range, "Cannot import non-existent remote object", "The provider finds no object for %s. Check its id and region.", m.change.Addr)...)
	}
	_, sensitive := marks.Split(m.config, marks.Sensitive)
	m.prior = NewPrior(ty, object, sensitive)
	return append(diags, m.keep(state.Object{Addr: m.change.Addr, Provider: m.change.Provider}, ty, m.prior)...)
}

func (m *managedPlanning) propose(config cty.Value, prior Prior) (Proposal, bool) {
	proposal, diags := Propose(m.ctx, m.instance, config, prior)
	return proposal, m.report(diags)
}

func (m *managedPlanning) decide(isTainted bool) {
	change, fresh := m.change, NoPrior(m.change.Type)
	triggers, diags := m.triggers(m.instance)
	switch {
	case !m.report(diags):
	case m.doubt.IsSet():
		// A preview cannot read the object to import, so any attribute may differ.
		change.Uncertainty = MayChange
		m.create(m.unlessSkipped(DeleteThenCreate), fresh)
	case m.prior.Value.IsNull():
		m.create(Create, fresh)
	case isTainted:
		change.Reason = ReplaceBecauseTainted
		if len(triggers.by) > 0 && !triggers.doubt.IsSet() {
			change.Reason, change.Triggers = ReplaceByTriggers, triggers.by
		}
		m.create(m.replacement(), fresh)
	default:
		m.decideForExisting(triggers)
		m.report(triggers.warnOfCreated(m.instance.Block.Config, change))
	}
}

func (m *managedPlanning) create(action Action, fresh Prior) {
	if proposal, ok := m.propose(m.config, fresh); ok {
		m.change.Action, m.change.After, m.change.Private = action, proposal.After, proposal.Private
		if ty := m.change.Type; m.prior.isWritten && action.IsReplace() {
			m.change.After = Written(ty, m.config)
		} else if ty.Open && action.IsReplace() {
			m.change.After = shapedLike(proposal.After, ty.Schema, m.prior)
		}
	}
}

func (m *managedPlanning) replacement() Action {
	if m.change.CreateBeforeDestroy && m.change.Uncertainty != UpdateOrReplace {
		return m.unlessSkipped(CreateThenDelete)
	}
	return m.unlessSkipped(DeleteThenCreate)
}

// unlessSkipped returns the given replacement action, or ForgetThenCreate if the block sets destroy = false. The setting in the state is ignored here,
// since the block's is newer.
func (m *managedPlanning) unlessSkipped(replacement Action) Action {
	if m.instance.Block.Config.SkipDestroy {
		return ForgetThenCreate
	}
	return replacement
}

func (m *managedPlanning) decideForExisting(triggers fired) {
	change := m.change
	proposal, ok := Proposal{Action: NoOp, After: m.prior.marked}, true
	if !m.arguments.Unchanged {
		proposal, ok = m.propose(m.config, m.prior)
	}
	if !ok {
		return
	}
	change.ReplacePaths, change.Triggers = proposal.RequiresReplace, triggers.by
	least, most := m.bounds(proposal)
	if len(m.arguments.Removed) > 0 {
		least, most, proposal.MayReplace = max(least, updated), replaced, slices.Concat(proposal.MayReplace, m.arguments.Removed)
	}
	if most == replaced && proposal.Action == DeleteThenCreate {
		change.Reason = ReplaceBecauseCannotUpdate
	}
	if slices.ContainsFunc(m.Replace, change.Addr.Equal) {
		change.Reason, least, most = ReplaceByRequest, replaced, replaced
	}
	if len(triggers.by) > 0 {
		change.Reason, most = ReplaceByTriggers, replaced
		if !triggers.doubt.IsSet() {
			least = replaced
		}
	}
	if least != most {
		change.MayReplacePaths = proposal.MayReplace
		m.doubt = cmp.Or(change.Doubts.First(), triggers.doubt, addrs.Unreadable(change.Addr))
		if change.Uncertainty = MayChange; least == updated {
			change.Uncertainty = UpdateOrReplace
		}
	}
	if most == unchanged && (change.Type.Grade == provider.Inferred || m.prior.IsPartial) && m.Comparison == nil && !m.instance.Block.Config.IgnoreAllChanges {
		change.Uncertainty = Unchecked
	}
	if most != replaced {
		change.Action, change.After, change.Private = proposal.Action, proposal.After, proposal.Private
		return
	}
	fresh := NoPrior(change.Type)
	fresh.Private = proposal.Private
	m.create(m.replacement(), fresh)
	m.keepIgnoredSensitivity()
}

// keepIgnoredSensitivity keeps an ignored argument sensitive through a replacement, as OpenTofu does. Unlike OpenTofu, planlens also hides one that has
// become sensitive since.
func (m *managedPlanning) keepIgnoredSensitivity() {
	if !m.diags.HasErrors() {
		m.change.After = marks.Apply(m.change.After, marks.Sensitive, ignoringOf(m.instance.Block).sensitive(nil, m.prior.marked))
	}
}

// impact ranks what can happen to an existing object, from least to most disruptive.
type impact int

const (
	unchanged impact = iota
	updated
	replaced
)

func impactOf(proposal Proposal) (least, most impact) {
	switch {
	case proposal.Action == NoOp && len(proposal.MayReplace) > 0:
		return unchanged, replaced
	case proposal.Action == NoOp:
		return unchanged, unchanged
	case proposal.Action == DeleteThenCreate:
		return replaced, replaced
	case len(proposal.MayReplace) > 0:
		return updated, replaced
	}
	return updated, updated
}

// bounds returns the least and the greatest possible impact. The least is what would happen if every value that is not readable offline turned out to
// equal the prior object's.
func (m *managedPlanning) bounds(proposal Proposal) (least, most impact) {
	least, most = impactOf(proposal)
	switch {
	case m.arguments.MayBeUnchanged:
		return unchanged, most
	case most == unchanged || len(m.change.Doubts) == 0:
		return least, most
	}
	hopeful, diags := Propose(m.ctx, m.instance, m.hopeful(), m.prior)
	if diags.HasErrors() {
		return unchanged, most
	}
	least, _ = impactOf(hopeful)
	return min(least, most), most
}

func (m *managedPlanning) hopeful() cty.Value {
	if m.arguments.Hopeful != cty.NilVal {
		return m.arguments.Hopeful
	}
	plain, sensitive := marks.Split(m.config, marks.Sensitive)
	for name := range m.change.Doubts {
		filled := fillUnknown(plain.GetAttr(name), values.At(m.prior.Value, cty.GetAttrPath(name)))
		plain = withElement(plain, addrs.StringKey(name), filled)
	}
	return marks.Apply(plain, marks.Sensitive, sensitive)
}

// fillUnknown takes each unknown part of a value from the same place in the prior one.
func fillUnknown(value, prior cty.Value) cty.Value {
	if !value.IsKnown() || value.Type().IsSetType() {
		if prior.IsNull() {
			return cty.NullVal(value.Type())
		}
		return prior
	}
	for index, element := range value.Elements() {
		if key, ok := addrs.KeyOf(index); ok && !element.IsWhollyKnown() {
			value = withElement(value, key, fillUnknown(element, values.At(prior, cty.IndexPath(index))))
		}
	}
	return value
}
