package plan

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/eval"
)

// fired lists the instances whose changes trigger a replacement or defer a read.
type fired struct {
	by []addrs.ResourceInstance
	// doubt is set if none of those changes is certain.
	doubt addrs.Doubt
	// created are the instances that replace_triggered_by names and that do not exist yet.
	created []addrs.ResourceInstance
}

// warnOfCreated warns when replace_triggered_by names an instance that the plan creates, the one case in which the tools disagree on whether a trigger
// fires.
func (f *fired) warnOfCreated(block *config.Resource, change *Change) hcl.Diagnostics {
	if len(f.created) == 0 || (change.Action.IsReplace() && change.Uncertainty == "") {
		return nil
	}
	return diag.Warning(block.Range, "OpenTofu 1.12 would replace this object",
		"The replace_triggered_by of %s names %s, which this plan creates. That triggers a replacement from OpenTofu 1.12 on, "+
			"and none in Terraform, in earlier releases or here. To have one, add -replace.", change.Addr, f.created[0])
}

// add records an instance. doubt is set if its change is not certain.
func (f *fired) add(addr addrs.ResourceInstance, doubt addrs.Doubt) {
	if len(f.by) == 0 || !doubt.IsSet() {
		f.doubt = doubt
	}
	f.by = append(f.by, addr)
}

// doubt returns what could not be read, for a change that may not happen at all. It is unset for a certain change.
func (c *Change) doubt() addrs.Doubt {
	if c.Uncertainty != MayChange {
		return addrs.Doubt{}
	}
	if doubt := c.Doubts.First(); doubt.IsSet() {
		return doubt
	}
	return addrs.Unreadable(c.Addr)
}

// triggers evaluates an instance's replace_triggered_by.
func (p *planner) triggers(instance *eval.Instance) (fired, hcl.Diagnostics) {
	const stepsPerTrigger = 2
	var triggers fired
	module := instance.Scope.Module
	for _, trigger := range instance.Block.Config.ReplaceTriggeredBy {
		traversal, diags := trigger.Resolve(instance.Scope.Value)
		if diags.HasErrors() {
			return triggers, diags
		}
		// The reference has already been checked, with a placeholder for each key.
		ref, _ := addrs.ParseReference(traversal)
		named := addrs.ResourceInstance{Module: module.Addr, Resource: ref.Resource, Key: ref.Key}
		if module.Result().Standing(named) == eval.NotDecided {
			if whole := addrs.Target(named.WithKey(nil)); p.mayChange(module.Result(), whole) {
				triggers.add(named, addrs.Unreadable(whole))
			}
			continue
		}
		changes := p.changesOf(module, named)
		if diags := p.graph.Spend(stepsPerTrigger*len(changes), ref.Range()); diags != nil {
			return triggers, diags
		}
		if len(changes) == 0 && !p.hasOrphan(named) {
			return triggers, diag.Error(ref.Range(), "Invalid replace_triggered_by expression", "There is no %s in this plan to trigger a replacement.", named)
		}
		for _, change := range changes {
			if change.Action == Create {
				triggers.created = append(triggers.created, change.Addr)
			}
			if change.Action != Update && !change.Action.IsReplace() {
				continue
			}
			path := addrs.PathOf(ref.Rest)
			if len(path) == 0 {
				triggers.add(change.Addr, change.doubt())
				continue
			}
			before, _ := values.UnmarkDeep(values.At(change.Before, path))
			after, _ := values.UnmarkDeep(values.At(change.After, path))
			switch {
			case values.RawEquals(before, after):
			case change.Uncertainty == UpdateOrReplace && !after.IsWhollyKnown():
				triggers.add(change.Addr, addrs.Unreadable(change.Addr))
			default:
				triggers.add(change.Addr, change.doubt())
			}
		}
	}
	return triggers, nil
}

// changesOf lists the planned change of one instance, or with no key those of all the resource's.
func (p *planner) changesOf(module *eval.Module, named addrs.ResourceInstance) []*Change {
	wanted := []addrs.ResourceInstance{named}
	if named.Key == nil {
		wanted = nil
		for _, instance := range module.Instances(named.Resource) {
			wanted = append(wanted, instance.Addr)
		}
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	var changes []*Change
	for _, addr := range wanted {
		if change := p.indexed().byAddr[addr.String()]; change != nil {
			changes = append(changes, change)
		}
	}
	return changes
}

func (p *planner) hasOrphan(named addrs.ResourceInstance) bool {
	if named.Key == nil {
		return len(p.objects.ofResource(named.Module, named.Resource)) > 0
	}
	return p.objects.current(named) != nil
}
