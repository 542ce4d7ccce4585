package compare

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/quick"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/plan"
)

// comparison is the plan.Comparison that is used while planning the later revision.
type comparison struct {
	*revision
	base    *Base
	settled map[*eval.Instance]*settlement
	// gone has what was undecided in the base revision, and has no instances in this one.
	gone []plan.Undecided
}

// settlement is what comparing an instance's arguments has found.
type settlement struct {
	// config is as it was evaluated, and spelt has stand-ins.
	config, spelt cty.Value
	differences   []plan.Difference
	// isEdited is set unless the instance could change only through what it reads, such as upstream.
	isEdited bool
	upstream *eval.Instance
	// isTraced is set if an argument is not wholly known.
	isTraced bool
	// isSpared is set if the arguments are the base revision's, and were not evaluated.
	isSpared bool
}

// Plan plans the revision in the request against the base.
func (b *Base) Plan(ctx context.Context, request plan.Request) (*plan.Plan, hcl.Diagnostics) {
	made, _, diags := b.PlanWithTerms(ctx, request)
	return made, diags
}

// PlanWithTerms is Plan for a root module whose outputs another reads.
func (b *Base) PlanWithTerms(ctx context.Context, request plan.Request) (*plan.Plan, OutputTerms, hcl.Diagnostics) {
	c := &comparison{revision: newRevision(b.clone()), base: b, settled: map[*eval.Instance]*settlement{}}
	c.speller.base, request.State, request.Comparison = b.speller, b.state, c
	if b.later.plan == nil && b.cache != nil {
		b.later.plan = b.cache.ForLater(request)
	}
	request.Cache = b.later.plan
	b.plan.Evaluation.Graph.RenewBudget()
	defer c.noteFilesNamed()
	made, diags := plan.Make(ctx, request)
	if !diags.HasErrors() {
		made.Earlier, made.EarlierTexts = b.plan, b.texts
		c.settleOutputs(made)
		c.settleUndecided(made)
		made.HiddenHoles = map[string]bool{}
		for text, spelt := range c.standIns {
			if spelt.hidesHoles && !b.standIns[text].hidesHoles {
				made.HiddenHoles[text] = true
			}
		}
		c.account(ctx, made, request)
	}
	if !request.InReview {
		diags = b.withoutRepeatedWarnings(diags)
	}
	return made, c.outputTerms(made), diags
}

// IsApplied implements plan.Comparison.
func (*comparison) IsApplied() bool { return false }

// Settle implements plan.Comparison.
func (c *comparison) Settle(instance *eval.Instance, earlier addrs.ResourceInstance, given plan.Arguments) plan.Arguments {
	// What is left in the journal is of an instance that has failed, or of no instance.
	if c.takeJournal(); instance.Addr.Resource.Mode != addrs.Managed {
		return c.settleReading(instance, given)
	}
	settled, found := c.settle(instance, earlier, c.base.instances[earlier.String()], given)
	c.settled[instance] = found
	return settled
}

// settle compares an instance's arguments with those that it had before, which is nil for a new one.
func (r *revision) settle(instance *eval.Instance, earlier addrs.ResourceInstance, before *applied, given plan.Arguments) (plan.Arguments, *settlement) {
	spelt, met := r.spellConfig(instance, given)
	found := &settlement{config: given.Config, spelt: spelt, isEdited: true, isTraced: met != nil}
	if before == nil || earlier.Resource.Type != instance.Addr.Resource.Type {
		return plan.Arguments{Config: given.Config, Doubts: doubtsOf(instance, given.Doubts, met)}, found
	}
	provider := r.terms.Provider(instance)
	// A provider cannot tell what comes of settings that are not known, so it could only raise a false alarm.
	hasUnknownSettings := slices.ContainsFunc(provider.Parts, func(part *trace.Term) bool { return part.HasLeaves })
	found.isEdited = !provider.Equals(before.provider)
	settled := plan.Arguments{Doubts: addrs.Doubts{}, Unchanged: !found.isEdited, MayBeUnchanged: !found.isEdited || hasUnknownSettings}

	ty, olds, most := instance.Block.Type, values.Attributes(before.spelt), values.Attributes(spelt)
	// An open type has only the arguments that are written, so one that is gone has to be looked for. So has one that only the base revision's pack
	// knows, or that no pack does.
	var removed []string
	for name, old := range olds {
		switch _, remains := most[name]; {
		case remains && (ty.Open || ty.Schema == before.schema || !losesMember(old, ty.Schema.Type().AttributeType(name))):
		case ty.Open:
			most[name] = cty.NullVal(cty.DynamicPseudoType)
		case saysSomething(old):
			removed, settled.Unchanged, found.isEdited = append(removed, name), false, true
		}
	}
	slices.Sort(removed)
	for _, name := range removed {
		settled.Removed = append(settled.Removed, cty.GetAttrPath(name))
	}
	least := maps.Clone(most)
	for _, name := range writtenInEither(olds, most) {
		value := versions{member(before.spelt, name), most[name], member(before.seen, name)}
		if ty.Open {
			value.planned = cty.NullVal(cty.DynamicPseudoType)
		}
		within := r.boundsOf(value, before.unknowns[name], met[name])
		most[name], least[name] = conform(instance, name, within.most), conform(instance, name, within.least)
		settled.Unchanged = settled.Unchanged && !within.isCertain && !within.isDoubtful
		settled.MayBeUnchanged = settled.MayBeUnchanged && !within.isCertain
		found.isEdited = found.isEdited || within.isCertain || within.isEdited
		if within.isDoubtful {
			settled.Doubts[name] = cmp.Or(given.Doubts[name], addrs.Doubt{Source: earlier.String() + "." + name})
			found.explain(r.secretsOfType(ty.Schema), value, before.unknowns[name], met[name])
		}
	}
	if settled.Config, settled.Stored = cty.ObjectVal(most), before.storedFor(ty, false); len(settled.Doubts) > 0 {
		settled.Hopeful = cty.ObjectVal(least)
	}
	return settled, found
}

// writtenInEither sorts the names of the later arguments, without the many that are a plain null in both revisions.
func writtenInEither(olds, arguments map[string]cty.Value) (names []string) {
	isUnset := func(value cty.Value) bool { return value.Type() != cty.NilType && !value.IsMarked() && value.IsNull() }
	for name, value := range arguments {
		if !isUnset(value) || !isUnset(olds[name]) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// saysSomething reports whether a value is neither null nor empty.
func saysSomething(value cty.Value) bool {
	value, _ = value.Unmark()
	return !value.IsNull() && (!value.IsKnown() || !value.CanIterateElements() || value.LengthInt() > 0)
}

// losesMember reports whether an earlier value sets something, at any depth, for which a type has no place.
func losesMember(old cty.Value, ty cty.Type) bool {
	old, isKnown := values.Known(old)
	if !isKnown || !old.CanIterateElements() || old.Type().Equals(ty) {
		return false
	}
	if ty.IsCollectionType() {
		return slices.ContainsFunc(values.Slice(old), func(item cty.Value) bool { return losesMember(item, ty.ElementType()) })
	}
	if !ty.IsObjectType() || !old.Type().IsObjectType() {
		return false
	}
	for name, value := range values.Members(old) {
		if remains := ty.HasAttribute(name); (remains && losesMember(value, ty.AttributeType(name))) || (!remains && saysSomething(value)) {
			return true
		}
	}
	return false
}

// conform converts an argument that was put together from its items to the type that its provider expects.
func conform(instance *eval.Instance, name string, value cty.Value) cty.Value {
	all := instance.Block.Type.Schema.Type()
	if instance.Block.Type.Open || value.Type().Equals(all.AttributeType(name)) {
		return value
	}
	converted, err := quick.Convert(instance.Scope.Module.Config.Folder.Bounds(), value, all.AttributeType(name))
	if err != nil {
		return cty.UnknownVal(all.AttributeType(name)).WithSameMarks(value)
	}
	return converted
}

// explain notes why an argument is doubtful: what it reads that may change, and each edit that its
// stand-ins do not show.
func (s *settlement) explain(isSecret trace.IsSecret, value versions, old, now unknowns) {
	paths := slices.AppendSeq(slices.Collect(maps.Keys(old.terms)), maps.Keys(now.terms))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		before, after := old.terms[path], now.terms[path]
		if after != nil {
			s.upstream = cmp.Or(s.upstream, after.MayBeNew)
		}
		_, isUnspelt := old.unspelt[path]
		if _, isUnspeltNow := now.unspelt[path]; (before == nil || after == nil) && !isUnspelt && !isUnspeltNow {
			continue
		}
		for _, each := range trace.Differences(before, after, isSecret) {
			if s.isEdited = true; each.Before == each.After || !holdsText(value.old, each.Before) || !holdsText(value.now, each.After) {
				difference := printedDifference(strings.TrimSpace(path), each)
				if slices.ContainsFunc(strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(`.[]"`, r) }), isSecret) {
					difference.Before, difference.After = "its value", "its value"
				}
				if !slices.Contains(s.differences, difference) {
					s.differences = append(s.differences, difference)
				}
			}
		}
	}
}

// Observe implements plan.Comparison.
func (c *comparison) Observe(ctx context.Context, instance *eval.Instance, change *plan.Change) (outcome eval.Outcome, diags hcl.Diagnostics) {
	earlier, found := cmp.Or(change.MovedFrom, &change.Addr).String(), c.settled[instance]
	planned, sensitive := marks.Split(change.After, marks.Sensitive)
	observed, before := object{identity: earlier, after: planned, change: change}, c.base.instances[earlier]
	if change.Uncertainty == plan.MayChange && (!found.isEdited || change.Action == plan.Read) {
		change.Follows = c.firstCause(found.upstream, instance, change.Triggers)
	}
	outcome.Value, outcome.Identity = change.After, change
	if before != nil && change.Action != plan.Read && change.Action != plan.Create {
		if observed.before = before.filled; change.Action == plan.NoOp {
			observed.after, observed.change, outcome.Identity = before.filled, nil, earlier
		} else {
			change.Spelt, change.Differences = c.withStandIns(change.After, found.spelt, before.filled), found.differences
			change.Before = c.withoutComputed(change, earlier)
		}
		switch {
		case change.Type.Open && change.Action != plan.NoOp:
			var proposal plan.Proposal
			proposal, diags = plan.Propose(ctx, instance, found.config, plan.NoPrior(change.Type))
			outcome.Value = proposal.After
		case found.isSpared && change.Action == plan.NoOp && len(sensitive) == 0:
			outcome.Value = before.seen
		default:
			outcome.Value = marks.Apply(c.withoutStandIns(planned, found.config, change, before), marks.Sensitive, sensitive)
		}
	}
	c.objects[instance], outcome.Memo = observed, &changeMemo{observed, c.takeJournal(), found.isTraced}
	return outcome, diags
}

// withoutStandIns returns an unmarked object that both revisions have, as expressions see it after its change.
func (c *comparison) withoutStandIns(planned, config cty.Value, change *plan.Change, before *applied) cty.Value {
	seen := before.seen
	attributes := values.Attributes(planned)
	for name, value := range attributes {
		if !value.IsNull() && seen.Type().HasAttribute(name) && (change.Action == plan.NoOp || values.RawEquals(value, member(before.filled, name))) {
			attributes[name], _ = values.UnmarkDeep(seen.GetAttr(name))
			continue
		}
		written, _ := values.UnmarkDeep(member(config, name))
		switch isKnown := values.IsWhollyKnown(written); {
		case !isKnown && change.Type.Schema.Attributes[name] != nil:
			attributes[name] = written
		case isKnown && saysSomething(written) && !value.IsKnown():
			attributes[name] = written
		case !isKnown || (value.IsKnown() && c.holdsStandIn(value)) || (value.IsNull() && !member(seen, name).IsKnown()):
			attributes[name] = cty.UnknownVal(member(seen, name).Type())
		}
	}
	return cty.ObjectVal(attributes)
}

// withoutComputed returns the old object of a replacement without the stand-ins for what its provider had
// filled in, apart from its id. Each would only say its own name, on a long line that hides the edit.
func (s *speller) withoutComputed(change *plan.Change, address string) cty.Value {
	if !change.Action.IsReplace() {
		return change.Before
	}
	return values.Rewrite(change.Before, func(path cty.Path, part cty.Value) cty.Value {
		name := addrs.FormatPath(path)
		if name != "id" && s.standIns[values.Text(part)].signature == address+"."+name {
			return cty.NullVal(part.Type()).WithSameMarks(part)
		}
		return part
	})
}

// firstCause finds the uncertain change that an instance's doubt starts from, or nil.
func (c *comparison) firstCause(upstream, instance *eval.Instance, triggers []addrs.ResourceInstance) *addrs.ResourceInstance {
	if upstream == nil && len(triggers) > 0 {
		upstream = instance.Scope.Module.Result().Instance(triggers[0])
	}
	if cause := c.objects[upstream].change; cause != nil && cause.Uncertainty != "" {
		return cmp.Or(cause.Follows, &cause.Addr)
	}
	return nil
}

// withStandIns returns a planned value with each unknown argument spelt out where that shows an edit.
func (r *revision) withStandIns(planned, spelt, before cty.Value) cty.Value {
	plain, marked := planned.Unmark()
	inner, innerMarks := spelt.Unmark()
	if values.IsWhollyKnown(planned) || inner.IsNull() {
		return planned
	}
	keys, ok := trace.KeysOf(plain)
	if !ok {
		if unmarked, _ := values.UnmarkDeep(inner); !inner.IsKnown() || values.RawEquals(unmarked, before) {
			return planned
		}
		return spelt.WithMarks(marked)
	}
	items := make([]cty.Value, len(keys))
	for i, key := range keys {
		items[i] = r.withStandIns(item(plain, key), item(inner, key).WithMarks(innerMarks), item(before, key))
	}
	rebuilt := collect(keys, items)
	if converted, err := quick.Convert(r.bounds, rebuilt, plain.Type()); err == nil {
		rebuilt = converted
	}
	return rebuilt.WithMarks(marked)
}
