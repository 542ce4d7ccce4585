package plan

import (
	"context"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/provider"
	"github.com/planlens/planlens/engine/internal/state"
)

// Prior is the object that a change starts from. Its value is unmarked, and null if there is none.
type Prior struct {
	provider.Object
	marked cty.Value
	// mayHaveMarks is unset if marked is sure to be Value.
	mayHaveMarks bool
	// isWritten is set if the value is the arguments of an earlier revision, for a type with no schema.
	isWritten bool
}

// NewPrior pairs an object with the sensitive paths that are stored for it.
func NewPrior(ty *provider.Type, object provider.Object, sensitive []cty.Path) Prior {
	sensitive = ty.SensitivePaths(object.Value, sensitive)
	return Prior{Object: object, marked: marks.Apply(object.Value, marks.Sensitive, sensitive), mayHaveMarks: len(sensitive) > 0}
}

// NoPrior is what a create starts from.
func NoPrior(ty *provider.Type) Prior {
	return NewPrior(ty, ty.Absent(), nil)
}

type priorReading struct {
	once  sync.Once
	prior Prior
	diags hcl.Diagnostics
}

// prior returns a stored object decoded, and refreshed if the plan covers it. The result is cached.
func (p *planner) prior(ctx context.Context, stored *state.Object, answering provider.Configured, ty *provider.Type) (Prior, hcl.Diagnostics) {
	p.mutex.Lock()
	reading := p.priors[stored]
	if reading == nil {
		reading = &priorReading{prior: NoPrior(ty)}
		p.priors[stored] = reading
	}
	p.mutex.Unlock()
	reading.once.Do(func() { reading.prior, reading.diags = p.readPrior(ctx, stored, answering, ty) })
	return reading.prior, reading.diags
}

func (p *planner) readPrior(ctx context.Context, stored *state.Object, answering provider.Configured, ty *provider.Type) (Prior, hcl.Diagnostics) {
	decode, source := answering.Decode, stored
	origin := p.moves.Origin(stored.Addr)
	changesType := origin != nil && (origin.Resource.Type != stored.Addr.Resource.Type || p.movesToAnotherProvider(stored))
	if changesType {
		decode, source = answering.Move, p.State.Get(*origin, stored.Deposed)
	}
	source, err := source.Written()
	if err != nil {
		return NoPrior(ty), diag.Error(diag.Nowhere, "Cannot simulate this object", "%s.", err)
	}
	object, diags := decode(ctx, ty, source)
	if diags.HasErrors() {
		return NoPrior(ty), diags
	}
	prior := NewPrior(ty, object, stored.SensitivePaths)
	if stored.Addr.Resource.Mode != addrs.Managed {
		return prior, diags
	}
	before := prior
	if live, ok := answering.(provider.Live); ok && p.Refresh && p.covers(stored.Addr) {
		if p.Refreshing != nil {
			p.Refreshing(stored, prior.marked)
		}
		refreshed, moreDiags := live.Refresh(ctx, ty, object)
		if diags = append(diags, moreDiags...); diags.HasErrors() {
			return prior, diags
		}
		prior = NewPrior(ty, refreshed, stored.SensitivePaths)
	}
	p.noteDrift(stored, ty, before, prior)
	if changesType || !p.Preview {
		updated := *stored
		if block := p.graph.Resource(stored.Addr.Config()); changesType && block != nil {
			updated.Provider = p.objects.spelt(addrs.ProviderInstance{ProviderConfig: block.Wiring.Addr, Key: stored.Provider.Key})
		}
		diags = append(diags, p.keep(updated, ty, prior)...)
	}
	return prior, diags
}

// movesToAnotherProvider reports whether a moved block moves an object to a different provider. That is a change of type, even if the type's name is the
// same.
func (p *planner) movesToAnotherProvider(stored *state.Object) bool {
	block := p.graph.Resource(stored.Addr.Config())
	return block != nil && p.moves.IsWritten(stored.Addr) && block.Wiring.Addr.Provider.Canonical() != stored.Provider.Provider.Canonical()
}

func (p *planner) noteDrift(stored *state.Object, ty *provider.Type, before, after Prior) {
	drift := &Change{
		Addr: stored.Addr, MovedFrom: p.moves.Origin(stored.Addr), Provider: stored.Provider, Type: ty,
		Action: NoOp, Before: before.marked, After: after.marked,
	}
	switch {
	case stored.Deposed != "":
		return
	case after.Value.IsNull():
		drift.Action = Delete
	case p.Refresh && !values.RawEquals(after.Value, before.Value):
		drift.Action = Update
	case drift.MovedFrom == nil || p.Mode != RefreshOnly:
		// A refresh-only plan has no changes, so it shows its moves as drift. Other plans do not.
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.plan.Drift = append(p.plan.Drift, drift)
}

// keep puts an object in the prior state, or takes it out if it is gone.
func (p *planner) keep(object state.Object, ty *provider.Type, prior Prior) hcl.Diagnostics {
	if prior.Value.IsNull() {
		p.drop(object.Addr, object.Deposed)
		return nil
	}
	if err := object.SetValue(prior.marked, ty.Schema.Type()); err != nil && !ty.Open {
		return diag.Error(diag.Nowhere, "Provider gave an invalid object", "%s.", err)
	}
	object.SchemaVersion, object.Private = ty.Version, prior.Private
	object.Identity, object.IdentityVersion = prior.Identity, prior.IdentityVersion
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.plan.Prior.Put(&object)
	return nil
}

func (p *planner) drop(addr addrs.ResourceInstance, deposed string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.plan.Prior.Remove(addr, deposed)
}
