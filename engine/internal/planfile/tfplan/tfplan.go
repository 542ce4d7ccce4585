// Package tfplan reads the binary plan file of Terraform 1.x and OpenTofu, with neither their program
// nor the providers. It is a zip of a protocol buffer message and two states. The format is not
// documented, so fields that are not known are skipped, and a new version is refused.
package tfplan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/eval"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/planfile/archive"
	"github.com/planlens/planlens/engine/internal/untyped"
)

// PlanEntry is the entry that tells a binary plan from other zip files.
const PlanEntry = "tfplan"

const formatVersion = 3

// The fields of the Plan message.
const (
	planVersion       = 1
	planVariables     = 2
	planChanges       = 3
	planOutputs       = 4
	planTargets       = 5
	planExcludes      = 6
	planBackend       = 13
	planWriterVersion = 14
	planReplace       = 16
	planMode          = 17
	planDrift         = 18
	planChecks        = 19
	planErrored       = 20
	planTimestamp     = 21
)

// reader keeps the first error, after which messages have no fields.
type reader struct {
	plan      *plan.Plan
	values    untyped.Unpacker
	providers map[string]addrs.ProviderInstance
	err       error
}

func (r *reader) fail(err error) { r.err = cmp.Or(r.err, err) }

// Read reads a plan. Its changes have no schemas. An error completes the sentence "The plan cannot be read: ".
func Read(data []byte) (*plan.Plan, error) {
	entries, err := archive.Open(data)
	if err != nil {
		return nil, err
	}
	message, err := entries.Read(PlanEntry)
	if err != nil {
		return nil, err
	}
	r := &reader{
		plan:      &plan.Plan{Goal: plan.Goal{Mode: plan.Normal}, Variables: map[string]cty.Value{}},
		providers: map[string]addrs.ProviderInstance{},
	}
	if version := r.only(message, planVersion).integer; r.err == nil && version != formatVersion {
		return nil, fmt.Errorf(`it has format version %d and planlens reads version %d; convert it with "terraform show -json"`, version, formatVersion)
	}
	for f := range r.fields(message) {
		r.planField(f)
	}
	if r.err != nil {
		return nil, fmt.Errorf("its entry %q is damaged (%w)", PlanEntry, r.err)
	}
	if r.plan.Mode != plan.RefreshOnly {
		// The file lists each move as drift too, which only a refresh has no other place to show.
		r.plan.Drift = slices.DeleteFunc(r.plan.Drift, func(c *plan.Change) bool { return c.Action == plan.NoOp })
	}
	r.plan.SortAsRead()
	if r.plan.Prior, err = entries.State("tfstate"); err != nil {
		return nil, err
	}
	if r.plan.Stored, err = entries.State("tfstate-prev"); err != nil {
		return nil, err
	}
	return r.plan, declareVariables(entries, r.plan)
}

func (r *reader) planField(f field) {
	const backendWorkspace, entryKey, entryValue = 3, 1, 2
	switch p := r.plan; f.number {
	case planVariables:
		// An ephemeral variable has a name and no value.
		if packed := r.packed(r.only(f.bytes, entryValue).bytes); len(packed) > 0 {
			p.Variables[r.only(f.bytes, entryKey).text()] = r.typed(packed)
		}
	case planChanges:
		p.Changes = r.appendChange(p.Changes, f.bytes)
	case planDrift:
		p.Drift = r.appendChange(p.Drift, f.bytes)
	case planOutputs:
		p.Outputs = append(p.Outputs, r.output(f.bytes))
	case planChecks:
		r.check(f.bytes)
	case planTargets:
		p.Targets = append(p.Targets, r.target(f.text()))
	case planExcludes:
		p.Excludes = append(p.Excludes, r.target(f.text()))
	case planReplace:
		p.Replace = append(p.Replace, r.target(f.text()).Instance())
	case planMode:
		p.Mode = cmp.Or(map[uint64]plan.Mode{1: plan.Destroy, 2: plan.RefreshOnly}[f.integer], plan.Normal)
	case planBackend:
		p.Workspace = r.only(f.bytes, backendWorkspace).text()
	case planWriterVersion:
		p.WriterVersion = f.text()
	case planErrored:
		p.Errored = f.integer != 0
	case planTimestamp:
		p.Timestamp, _ = time.Parse(time.RFC3339, f.text())
	}
}

func (r *reader) target(text string) addrs.Target {
	target, err := addrs.ParseTarget(text)
	r.fail(err)
	return target
}

var (
	checkKinds    = map[uint64]string{1: "resource", 2: "output_value", 3: "check", 4: "var"}
	checkStatuses = map[uint64]eval.CheckStatus{1: eval.CheckPass, 2: eval.CheckFail, 3: eval.CheckError}
)

func (r *reader) check(message []byte) {
	const kind, address, status, objects = 1, 2, 3, 4
	const objectAddress, objectStatus, objectFailures = 1, 2, 3
	statusOf := func(f field) eval.CheckStatus { return cmp.Or(checkStatuses[f.integer], eval.CheckUnknown) }
	out := &eval.Check{Kind: checkKinds[r.only(message, kind).integer], Status: statusOf(r.only(message, status))}
	if out.Kind == "" {
		return
	}
	// output.NAME, check.NAME and var.NAME have the shape of a resource's address.
	block := r.target(r.only(message, address).text())
	if out.Module = block.Module.Module(); out.Kind == "resource" {
		out.Resource = block.Resource
	} else {
		out.Name = block.Resource.Name
	}
	for _, object := range r.repeated(message, objects) {
		addr := r.target(r.only(object, objectAddress).text())
		instance := eval.CheckInstance{Module: addr.Module, Key: addr.Key, Status: statusOf(r.only(object, objectStatus))}
		for _, failure := range r.repeated(object, objectFailures) {
			instance.Failures = append(instance.Failures, string(failure))
		}
		out.Instances = append(out.Instances, instance)
	}
	r.plan.Checks = append(r.plan.Checks, out)
}
