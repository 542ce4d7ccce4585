// Package apply carries out a plan. It walks the graph that the plan was made with, adds the steps that destroy, and checks each change against what the
// plan showed. It leaves storing the state to a Recorder.
package apply

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/funcs"
	"github.com/planlens/planlens/engine/internal/native/machine"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/provider"
	"github.com/planlens/planlens/engine/internal/state"
	"github.com/planlens/planlens/engine/internal/view"
)

// DefaultParallelism is how many changes are under way at once unless a request says otherwise.
const DefaultParallelism = 10

// Request is a plan and the means to carry it out.
type Request struct {
	// Plan must have its Config, and the values of its ephemeral variables.
	Plan      *plan.Plan
	Providers provider.Source
	Recorder  Recorder
	// Dir is where provisioners run.
	Dir machine.Dir
	// Progress gets a line as each change starts and ends, and the output of provisioners.
	Progress    io.Writer
	Parallelism int
	// Secrets masks the progress output, and learns the secrets that the apply creates. If it is nil, a guard is made from the plan.
	Secrets *view.Guard
	// Stop, when closed, asks the providers to stop and ends the provisioners.
	Stop <-chan struct{}
}

// Result is what an apply did, whether or not it did all that was planned.
type Result struct {
	// State is nil if the apply was refused before it began.
	State *state.State

	Added, Changed, Destroyed, Imported, Forgotten int
}

// run is one apply, and the resolver of its walk.
type run struct {
	dir       machine.Dir
	plan      *plan.Plan
	graph     *eval.Graph
	selection eval.Selection
	slots     eval.Slots
	ledger    *ledger
	progress  *progress
	// work is the context for provider calls. It outlives the walk's context, so that changes under way can finish, and ends with Request.Stop.
	work context.Context

	// changes are those of current objects, data the results that were read while planning, and prior
	// the current objects of each resource. None of them changes during the walk.
	changes      map[string]*plan.Change
	data         map[string]*plan.DataResult
	prior        map[string][]*state.Object
	dependencies map[addrs.ConfigResource][]addrs.ConfigResource
	provisioners map[*plan.Change]provisioners

	// reached holds the changes that the walk has come to.
	reached sync.Map
}

// Run applies a plan. When ctx ends nothing new starts, and Run waits for what is under way.
func Run(ctx context.Context, request Request) (result Result, diags hcl.Diagnostics) {
	defer func() { diags = diag.Tidy(diags) }()
	work, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	go func() {
		select {
		case <-request.Stop:
			stop()
		case <-work.Done():
		}
	}()
	r, diags := prepare(work, request)
	if ctx.Err() != nil {
		return Result{}, eval.Interrupted()
	}
	if diags.HasErrors() {
		return Result{}, diags
	}
	diags = r.carryOut(ctx)
	return r.ledger.result, diags
}

// prepare builds the run for a request, without changing any object or the state.
func prepare(work context.Context, request Request) (r *run, diags hcl.Diagnostics) {
	defer diag.Recover(&diags, diag.Nowhere)
	p := request.Plan
	if diags = Refuse(p); diags.HasErrors() {
		return nil, diags
	}
	sources := p.Request(p.Config.Folder)
	sources.Providers, sources.Applying = request.Providers, &funcs.Impure{Now: time.Now, Random: rand.Reader, Bcrypt: machine.New(request.Dir).Bcrypt}
	// Any warnings were shown with the plan.
	graph, diags := plan.Prepare(work, sources)
	if diags.HasErrors() {
		return nil, diags
	}
	r = &run{
		dir: request.Dir, plan: p, graph: graph, work: work,
		slots:    eval.NewSlots(cmp.Or(request.Parallelism, DefaultParallelism)),
		ledger:   newLedger(p.Prior, request.Recorder),
		progress: &progress{out: cmp.Or(request.Progress, io.Discard), secrets: request.Secrets},
	}
	if request.Secrets == nil {
		r.progress.secrets = view.OfPlan(p, view.Options{}).Guard()
	}
	r.provisioners, _ = bindProvisioners(p)
	r.index()
	if r.selection = graph.Select(p.Targets, p.Excludes); p.Mode == plan.Destroy {
		r.selection = graph.SelectNothing()
	}
	return r, r.arrange()
}

func (r *run) index() {
	r.changes, r.data, r.prior = map[string]*plan.Change{}, map[string]*plan.DataResult{}, map[string][]*state.Object{}
	r.dependencies = map[addrs.ConfigResource][]addrs.ConfigResource{}
	for _, change := range r.plan.Changes {
		if change.Deposed == "" {
			r.changes[change.Addr.String()] = change
		}
		name := change.Addr.Config()
		if _, known := r.dependencies[name]; !known && r.graph.Resource(name) != nil {
			r.dependencies[name] = r.graph.Resource(name).Dependencies()
		}
	}
	for _, data := range r.plan.Data {
		r.data[data.Addr.String()] = data
	}
	for _, object := range r.plan.Prior.Objects() {
		if resource := object.Addr.WithKey(nil).String(); object.Deposed == "" {
			r.prior[resource] = append(r.prior[resource], object)
		}
	}
}

func (r *run) carryOut(ctx context.Context) (diags hcl.Diagnostics) {
	// Whatever happens, the caller must get the state.
	defer diag.Recover(&diags, diag.Nowhere)
	if diags = r.adoptAndForget(); diags.HasErrors() {
		return diags
	}
	walk, diags := r.graph.Walk(ctx, eval.Options{
		Resolver: r, Selection: r.selection, Slots: r.slots, Applying: true, ConditionsOnlyWarn: r.plan.Mode != plan.Normal,
	})
	if !diags.HasErrors() {
		diags = append(diags, r.checkAllWereReached()...)
	}
	final := r.ledger.result.State
	storeOutputs(final, walk, r.plan)
	return append(diags, storeChecks(final, walk, r.plan.Mode)...)
}

// adoptAndForget carries out the imports and forgets, which change only the state.
func (r *run) adoptAndForget() hcl.Diagnostics {
	for _, change := range r.plan.Changes {
		subject := subjectOf(change.Addr, change.Deposed)
		switch {
		case change.Import != nil:
			label := bracketed(labelOf(change.Before))
			r.progress.say(subject, "Importing...%s", label)
			if diags := r.ledger.record(change.Addr, edits{"": r.plan.Prior.Get(change.Addr, "")}); diags.HasErrors() {
				return diags
			}
			r.ledger.result.Imported++
			r.ledger.recorder.WhenDurable(func() { r.progress.say(subject, "Import complete%s", label) })
		case change.Action == plan.Forget:
			if diags := r.forget(change); diags.HasErrors() {
				return diags
			}
		}
	}
	return nil
}

// checkAllWereReached returns an error for planned instances that the configuration did not produce during the apply, so that the apply does not seem
// complete.
func (r *run) checkAllWereReached() hcl.Diagnostics {
	var missed []string
	for _, change := range r.plan.Changes {
		if _, reached := r.reached.Load(change); !reached && (writes(change) || change.Action == plan.Read) {
			missed = append(missed, change.Addr.String())
		}
	}
	if len(missed) == 0 {
		return nil
	}
	return diag.Error(diag.Nowhere, "Planned changes were not made",
		"A count or for_each came out differently than when the plan was made, and no longer includes these instances. Plan again.%s", bullets(missed))
}

// writes reports whether a change creates or updates an object.
func writes(change *plan.Change) bool {
	return slices.Contains([]plan.Action{plan.Create, plan.Update}, change.Action) || change.Action.IsReplace()
}
