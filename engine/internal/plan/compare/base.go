// Package compare plans one revision of a configuration against another, with no state.
//
// Nothing is made up for expressions to see: what only a cloud knows stays unknown on both sides. Each
// unknown is traced to its term, and an argument is then equal in both revisions, surely different, or
// undetermined. Only the pretend state and providers get stand-ins, which are texts with named holes.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/schema"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/offline/builtin"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/provider"
	"github.com/planlens/planlens/engine/internal/state"
)

// Base is what a revision would have left if it had been applied. Many versions of a later revision can be planned against it, one at a time, and each
// plan does again only what differs from the last.
type Base struct {
	*revision
	state     *state.State
	instances map[string]*applied
	outputs   map[string]unknowns
	// undecided has the term of each block or call whose instances are not known, by address.
	undecided map[string]*trace.Term
	plan      *plan.Plan
	warnings  hcl.Diagnostics
	// texts are for plan.Plan.EarlierTexts.
	texts []string

	cache *plan.Cache
	later laterCache
	// anyInstances and settings keep what the accounting asks of this revision. Asked anew for each plan, it would make the terms grow without end.
	anyInstances map[string]*eval.Instance
	settings     map[*config.Block]*trace.Term
}

// applied is an instance of the base revision.
type applied struct {
	provider *trace.Term
	// config is as it was evaluated, and spelt has stand-ins. unknowns has what each argument does not know.
	config, spelt cty.Value
	unknowns      map[string]unknowns
	// seen is the object as expressions see it, and filled as it is stored.
	seen, filled cty.Value
	schema       *schema.Block
}

// Simulate works out what the revision in the request would have left. The base is nil on errors. It takes over the request's cache, which must be
// empty. With none, each plan against it evaluates and traces the whole of the later revision.
func Simulate(ctx context.Context, request plan.Request) (*Base, hcl.Diagnostics) {
	base := &Base{
		revision: newRevision(newSpeller(request.Folder.Bounds())), state: state.New(), instances: map[string]*applied{}, outputs: map[string]unknowns{},
		anyInstances: map[string]*eval.Instance{}, settings: map[*config.Block]*trace.Term{},
	}
	base.state.Simulated = true
	request.Options, request.State, request.Comparison, base.cache = plan.Options{}, nil, (*recording)(base), request.Cache
	made, diags := plan.Make(ctx, request)
	if diags.HasErrors() {
		return nil, diags
	}
	base.plan, base.warnings, base.undecided = made, diags, map[string]*trace.Term{}
	for _, undecided := range made.Undecided {
		base.undecided[undecided.Addr.String()] = base.terms.Undecided(made.Evaluation, undecided.Addr)
	}
	for _, output := range made.Outputs {
		value, met := base.spellOutput(made, output)
		if base.outputs[output.Name] = met; !value.IsNull() {
			base.state.Outputs[output.Name] = state.Output{Value: value, Sensitive: output.AfterSensitive}
		}
	}
	base.noteFilesNamed()
	base.texts = base.stringArguments()
	return base, diags
}

// Warnings are those of the base revision.
func (b *Base) Warnings() hcl.Diagnostics { return b.warnings }

// withoutRepeatedWarnings sums up in one warning those about code that the base revision has too, since they
// would bury the edit.
func (b *Base) withoutRepeatedWarnings(diags hcl.Diagnostics) (kept hcl.Diagnostics) {
	var repeated hcl.Diagnostics
	counts := map[string]int{}
	for _, now := range diags {
		isRepeated := now.Severity == hcl.DiagWarning && now.Subject != nil && slices.ContainsFunc(b.warnings, func(before *hcl.Diagnostic) bool {
			return before.Summary == now.Summary && before.Detail == now.Detail && before.Subject != nil && before.Subject.Filename == now.Subject.Filename
		})
		if isRepeated {
			repeated, counts[now.Summary] = append(repeated, now), counts[now.Summary]+1
		} else {
			kept = append(kept, now)
		}
	}
	if len(repeated) <= 2 {
		return diags
	}
	var titles []string
	for _, summary := range slices.Sorted(maps.Keys(counts)) {
		titles = append(titles, fmt.Sprintf("%s (%d)", summary, counts[summary]))
	}
	return append(kept, diag.Warning(diag.Nowhere, "Both revisions give the same warnings", "%s. A preview with no base shows each.", strings.Join(titles, ", "))...)
}

func (b *Base) stringArguments() []string {
	var texts []string
	for _, instance := range b.instances {
		for _, argument := range values.Attributes(instance.spelt) {
			if argument.Type() == cty.String && argument.IsKnown() && !argument.IsNull() && !argument.IsMarked() {
				texts = append(texts, argument.AsString())
			}
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// recording is the plan.Comparison that is used while planning the base revision.
type recording Base

// IsApplied implements plan.Comparison.
func (*recording) IsApplied() bool { return true }

// Stays implements plan.Comparison.
func (*recording) Stays(*eval.Result, addrs.Target) bool { return true }

// Settle implements plan.Comparison.
func (r *recording) Settle(instance *eval.Instance, _ addrs.ResourceInstance, given plan.Arguments) plan.Arguments {
	made := r.apply(instance, given)
	r.instances[instance.Addr.String()], given.Doubts = made, doubtsOf(instance, given.Doubts, made.unknowns)
	if instance.Addr.Resource.Mode == addrs.Data {
		r.readings[instance] = &readingMemo{doubts: given.Doubts}
	}
	return given
}

func (r *revision) apply(instance *eval.Instance, given plan.Arguments) *applied {
	spelt, met := r.spellConfig(instance, given)
	return &applied{schema: instance.Block.Type.Schema, provider: r.terms.Provider(instance), config: given.Config, spelt: spelt, unknowns: met}
}

// known returns the arguments with their stand-ins, and null for each unknown that has none.
func (a *applied) known() cty.Value {
	for _, met := range a.unknowns {
		if len(met.unspelt) > 0 {
			return withNulls(a.spelt)
		}
	}
	return a.spelt
}

// storedFor returns the object as its provider would decode it from the pretend state, or cty.NilVal if only decoding can tell. An unedited block has a
// schema like the earlier one, even if that is made anew.
func (a *applied) storedFor(ty *provider.Type, isUnedited bool) cty.Value {
	if ty.Open || (ty.Schema != a.schema && !isUnedited) {
		return cty.NilVal
	}
	return a.filled
}

// doubtsOf returns a doubt for each argument whose unknowns a real state would have settled.
func doubtsOf(instance *eval.Instance, traced addrs.Doubts, met map[string]unknowns) addrs.Doubts {
	doubts := addrs.Doubts{}
	for name, found := range met {
		if !found.isNew() {
			doubts[name] = cmp.Or(traced[name], addrs.Doubt{Source: instance.Addr.String() + "." + name})
		}
	}
	return doubts
}

// Observe implements plan.Comparison.
func (r *recording) Observe(ctx context.Context, instance *eval.Instance, change *plan.Change) (eval.Outcome, hcl.Diagnostics) {
	if change.Action == plan.Read {
		return eval.Outcome{Value: change.After}, nil
	}
	ty, addr, identity := change.Type, instance.Addr, instance.Addr.String()
	made := r.instances[identity]
	sensitive := r.fill(ctx, instance, made, change.After)
	r.objects[instance] = object{identity: identity, after: made.filled}
	outcome := eval.Outcome{Value: made.seen, Identity: identity, Memo: made}

	stored := &state.Object{
		Addr: addr, Provider: change.Provider, SchemaVersion: ty.Version,
		Dependencies: instance.Block.Dependencies(), CreateBeforeDestroy: change.CreateBeforeDestroy, SkipDestroy: instance.Block.Config.SkipDestroy,
	}
	storedAs := ty.Schema.Type()
	if ty.Open {
		storedAs = made.filled.Type()
	}
	stored.Hold(made.filled, sensitive, storedAs)
	r.state.Put(stored)
	return outcome, nil
}

// withOutput does what an apply does to a terraform_data.
func withOutput(object, config cty.Value) cty.Value {
	attributes := builtin.WithStored(object, config).AsValueMap()
	attributes["output"], _ = values.UnmarkDeep(attributes["input"])
	return cty.ObjectVal(attributes)
}

// fill works out the object that an apply would make of a planned one, and returns its sensitive paths.
func (r *revision) fill(ctx context.Context, instance *eval.Instance, made *applied, planned cty.Value) []cty.Path {
	ty, addr := instance.Block.Type, instance.Addr
	made.seen, made.filled = planned, planned
	if ty.Open {
		// With no schema, code is compared with code, so the object holds just what is written.
		made.filled = plan.Written(ty, made.known())
	} else if len(made.unknowns) > 0 {
		// If the provider rejects a stand-in, its plan for the original arguments is filled instead.
		if proposal, diags := plan.Propose(ctx, instance, made.known(), plan.NoPrior(ty)); !diags.HasErrors() {
			made.filled = proposal.After
		}
	}
	if addr.Resource.Type == "terraform_data" {
		made.seen, made.filled = withOutput(made.seen, made.config), withOutput(made.filled, made.known())
	}
	filled, sensitive := marks.Split(made.filled, marks.Sensitive)
	made.filled = r.computed(instance, filled)
	return sensitive
}
