// Package simulate turns a plan into the state that an apply might leave, with no cloud. What only a cloud could say is made up, and looks it. The state
// is marked, so that nothing real is ever applied to it, and the same plan always yields the same state.
package simulate

import (
	"context"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/state"
)

// simulation is the resolver that pretends to apply.
type simulation struct {
	plan    *plan.Plan
	state   *state.State
	changes map[string]*plan.Change
	data    map[string]*plan.DataResult
	// stored has the objects that the plan starts from, by the address of their resource.
	stored map[string][]*state.Object
	// expected are attributes that some object of an open type must have. Each gets them all.
	expected map[string]bool
	// demands are worked out once for all the instances of a block.
	demands map[*eval.Resource]*demand
}

// Apply pretends to carry out a preview that has no errors. For a refresh-only one, that only prunes and
// updates outputs. The state is nil if there is an error.
func Apply(ctx context.Context, p *plan.Plan) (result *state.State, diags hcl.Diagnostics) {
	defer diag.Recover(&diags, diag.Nowhere)
	if !p.Preview || p.Errored || p.Evaluation == nil {
		return nil, diag.Error(diag.Nowhere, "Nothing to simulate", "Only a preview with no errors can be simulated.")
	}
	if p.Mode != plan.Normal {
		return newSimulation(p, nil).finish(p.Outputs), nil
	}
	graph, expected := p.Evaluation.Graph, map[string]bool{}
	for {
		s := newSimulation(p, expected)
		walk, diags := graph.Walk(ctx, eval.Options{Resolver: s, Selection: graph.Select(p.Targets, p.Excludes)})
		if !diags.HasErrors() {
			return s.finish(plan.OutputChanges(walk, p.Stored, p.Options)), nil
		}
		if !graph.HasOpenTypes() || !s.expectMissing(diags) {
			return nil, append(diag.Error(diag.Nowhere, "Made-up values do not fit this configuration",
				"The apply cannot be simulated, because of what follows. A data source can be given real values in %s.", config.OverridesFile), diags...)
		}
	}
}

// expectMissing notes the attributes that were read and not found, and reports whether any is new.
// Where objects are passed on whole, nothing else tells what will be read from them.
func (s *simulation) expectMissing(diags hcl.Diagnostics) bool {
	before := len(s.expected)
	for _, diagnostic := range diags {
		if step, ok := diag.FailedStep(diagnostic).(hcl.TraverseAttr); ok {
			s.expected[step.Name] = true
		}
	}
	return len(s.expected) > before
}

func (s *simulation) finish(outputs []*plan.OutputChange) *state.State {
	for _, output := range outputs {
		s.setOutput(output)
	}
	return s.state
}

func newSimulation(p *plan.Plan, expected map[string]bool) *simulation {
	s := &simulation{
		expected: expected,
		plan:     p, state: p.Prior.Clone(), changes: map[string]*plan.Change{}, data: map[string]*plan.DataResult{},
		stored: map[string][]*state.Object{}, demands: map[*eval.Resource]*demand{},
	}
	// A lineage of its own keeps Terraform and OpenTofu from pushing this state over the real one.
	s.state.Simulated, s.state.Lineage, s.state.Serial = true, "simulated", p.Prior.Serial+1
	for _, change := range p.Changes {
		if change.Action == plan.Delete || change.Action == plan.Forget {
			s.state.Remove(change.Addr, change.Deposed)
		} else if change.Deposed == "" {
			s.changes[change.Addr.String()] = change
		}
	}
	for _, result := range p.Data {
		s.data[result.Addr.String()] = result
	}
	for _, object := range s.state.Objects() {
		if p.Mode == plan.Destroy && object.Addr.Resource.Mode == addrs.Data && !p.IsPartial() {
			s.state.Remove(object.Addr, "")
		} else if object.Deposed == "" {
			resource := object.Addr.WithKey(nil).String()
			s.stored[resource] = append(s.stored[resource], object)
		}
	}
	return s
}

func (s *simulation) setOutput(output *plan.OutputChange) {
	value := output.After
	if s.plan.Mode == plan.Normal {
		value = s.inventorFor("output."+output.Name).fill(value, output.Name, nil)
	} else if output.Doubt.IsSet() {
		// A real refresh could read the new value, but a simulated one cannot.
		return
	}
	if value = cty.UnknownAsNull(value); value.IsNull() {
		delete(s.state.Outputs, output.Name)
	} else {
		s.state.Outputs[output.Name] = state.Output{Value: value, Sensitive: output.AfterSensitive}
	}
}

// Resolve implements eval.Resolver.
func (s *simulation) Resolve(ctx context.Context, instance *eval.Instance) (eval.Outcome, hcl.Diagnostics) {
	switch instance.Addr.Resource.Mode {
	case addrs.Managed:
		return s.managed(ctx, instance)
	case addrs.Data:
		return s.read(ctx, instance)
	default:
		// Nothing of an ephemeral resource is stored, so it stays as unknown as it was in the plan.
		if planned := s.plan.Evaluation.Instance(instance.Addr); planned != nil {
			return planned.Outcome, nil
		}
		return eval.Outcome{Value: cty.DynamicVal.Mark(marks.Ephemeral)}, nil
	}
}

// Kept implements eval.Resolver. References still see the objects that a targeted plan leaves alone.
func (s *simulation) Kept(ctx context.Context, walk *eval.Result, block *eval.Resource, module addrs.ModuleInstance) map[addrs.Key]cty.Value {
	if !s.plan.IsPartial() {
		return nil
	}
	kept := map[addrs.Key]cty.Value{}
	for _, object := range s.stored[addrs.ResourceInstance{Module: module, Resource: block.Addr.Resource}.String()] {
		kept[object.Addr.Key] = cty.DynamicVal
		if answering := walk.Provider(addrs.ProviderInstance{ProviderConfig: block.Wiring.Addr, Key: object.Provider.Key}); answering != nil {
			if decoded, diags := answering.Decode(ctx, block.Type, object); !diags.HasErrors() {
				kept[object.Addr.Key] = block.Type.Marked(decoded.Value, object.SensitivePaths)
			}
		}
	}
	return kept
}

func (s *simulation) demandOn(block *eval.Resource) *demand {
	if s.demands[block] == nil {
		s.demands[block] = demandOf(s.plan.Evaluation.Graph.Reads(block))
	}
	return s.demands[block]
}
