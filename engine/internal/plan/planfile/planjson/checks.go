package planjson

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/plan"
)

type check struct {
	// Remark is a comment that Terraform 1.3 to 1.5 put in each check.
	Remark    string           `json:"//,omitempty"`
	Address   checkAddress     `json:"address"`
	Status    eval.CheckStatus `json:"status"`
	Instances []checkInstance  `json:"instances,omitempty"`
}

type checkInstance struct {
	Address  checkAddress     `json:"address"`
	Status   eval.CheckStatus `json:"status"`
	Problems []problem        `json:"problems,omitempty"`
}

// checkAddress names a block, or with Module and InstanceKey alone one of its instances.
type checkAddress struct {
	InstanceKey json.RawMessage `json:"instance_key,omitempty"`
	Kind        string          `json:"kind,omitempty"`
	Mode        addrs.Mode      `json:"mode,omitempty"`
	Module      string          `json:"module,omitempty"`
	Name        string          `json:"name,omitempty"`
	ToDisplay   string          `json:"to_display"`
	Type        string          `json:"type,omitempty"`
}

type problem struct {
	Message string `json:"message"`
}

// condition is an entry of condition_results, which Terraform 1.2 has in place of checks, and 1.3 beside them.
type condition struct {
	Remark       string `json:"//"`
	Address      string `json:"address"`
	Type         string `json:"condition_type"`
	Holds        bool   `json:"result"`
	IsUnknown    bool   `json:"unknown"`
	ErrorMessage string `json:"error_message"`
}

func (r *reader) addConditions(p *plan.Plan, conditions []condition) {
	for _, c := range conditions {
		addr, err := addrs.ParseTarget(c.Address)
		r.fail(err)
		status := eval.CheckFail
		if c.IsUnknown {
			status = eval.CheckUnknown
		} else if c.Holds {
			status = eval.CheckPass
		}
		p.AddCondition(addr, status, c.ErrorMessage)
	}
}

func checksOf(checks []*eval.Check) []check {
	out := make([]check, len(checks))
	for i, c := range checks {
		out[i] = check{Status: c.Status, Address: checkAddress{
			Kind: c.Kind, Mode: c.Resource.Mode, Type: c.Resource.Type, Name: cmp.Or(c.Name, c.Resource.Name),
			Module: c.Module.String(), ToDisplay: c.Module.Qualify(c.LocalName(nil)),
		}}
		for _, checked := range c.Instances {
			out[i].Instances = append(out[i].Instances, checkInstanceOf(c, checked))
		}
		order.Sort(out[i].Instances, func(a, b checkInstance) int { return a.Address.compare(b.Address) })
	}
	order.Sort(out, func(a, b check) int { return a.Address.compare(b.Address) })
	return out
}

func checkInstanceOf(c *eval.Check, checked eval.CheckInstance) checkInstance {
	out := checkInstance{Status: checked.Status, Address: checkAddress{
		Module: checked.Module.String(), ToDisplay: checked.Module.Qualify(c.LocalName(checked.Key)),
	}}
	if checked.Key != nil {
		out.Address.InstanceKey = spreadOf(checked.Key.Value()).known
	}
	for _, message := range slices.Sorted(slices.Values(checked.Failures)) {
		out.Problems = append(out.Problems, problem{message})
	}
	return out
}

func (a checkAddress) compare(other checkAddress) int {
	return cmp.Compare(a.ToDisplay, other.ToDisplay)
}
