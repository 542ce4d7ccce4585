package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

// CheckStatus is the outcome of conditions, spelt as in plan JSON and states.
type CheckStatus string

// The statuses, from best to worst.
const (
	CheckPass    CheckStatus = "pass"
	CheckUnknown CheckStatus = "unknown"
	CheckFail    CheckStatus = "fail"
	CheckError   CheckStatus = "error"
)

func worse(a, b CheckStatus) CheckStatus {
	gravity := []CheckStatus{CheckPass, CheckUnknown, CheckFail, CheckError}
	return gravity[max(slices.Index(gravity, a), slices.Index(gravity, b))]
}

// Check is the outcome of all the conditions in one block.
type Check struct {
	// Kind is "resource", "output_value", "check" or "var".
	Kind   string
	Module addrs.Module
	// Resource is set for a resource, and Name for the other kinds.
	Resource  addrs.Resource
	Name      string
	Status    CheckStatus
	Instances []CheckInstance
}

// CheckInstance is the outcome for one instance of a block.
type CheckInstance struct {
	Module   addrs.ModuleInstance
	Key      addrs.Key
	Status   CheckStatus
	Failures []string
}

type checked struct {
	module *Module
	key    addrs.Key
}

// Checks lists the outcome for each block that has conditions.
func (r *Result) Checks() []*Check {
	var checks []*Check
	for _, node := range r.Graph.nodes {
		kind := checkKind(node)
		if kind == "" {
			continue
		}
		check := &Check{Kind: kind, Module: node.module.Path, Name: node.symbol.name, Status: CheckUnknown}
		if node.resource != nil {
			check.Resource, check.Name = node.resource.Addr.Resource, ""
		}
		if r.isDone(node) {
			check.Status = CheckPass
		}
		for _, instance := range r.checks[node] {
			check.Instances, check.Status = append(check.Instances, instance), worse(check.Status, instance.Status)
		}
		order.Sort(check.Instances, func(a, b CheckInstance) int {
			return cmp.Or(a.Module.Compare(b.Module), addrs.CompareKeys(a.Key, b.Key))
		})
		checks = append(checks, check)
	}
	return checks
}

func checkKind(node *Node) string {
	switch kind := node.symbol.kind; {
	case kind == validationSymbol:
		return "var"
	case kind == checkSymbol:
		return "check"
	case kind == outputSymbol && len(node.module.Outputs[node.symbol.name].Preconditions) > 0:
		return "output_value"
	case kind == resourceSymbol && len(node.resource.Config.Preconditions)+len(node.resource.Config.Postconditions) > 0:
		return "resource"
	}
	return ""
}

func (w *walk) record(node *Node, module *Module, key addrs.Key, status CheckStatus, failure string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.checks[node] == nil {
		w.checks[node] = map[checked]CheckInstance{}
	}
	instance := w.checks[node][checked{module, key}]
	instance.Module, instance.Key, instance.Status = module.Addr, key, worse(instance.Status, status)
	if failure != "" {
		instance.Failures = append(instance.Failures, failure)
	}
	w.checks[node][checked{module, key}] = instance
}

// test evaluates conditions and records their outcome. It returns the false conditions, as errors with the given summary, apart from the errors of
// evaluation.
func (w *walk) test(node *Node, key addrs.Key, seen *frame, conditions []*config.Condition, summary string) (failures, errs hcl.Diagnostics) {
	for _, condition := range conditions {
		status, diags := seen.holds(condition.Test)
		var message string
		if errs = append(errs, diags...); status == CheckFail {
			message, diags = seen.message(condition.Message)
			errs = append(errs, diags...)
			failures = append(failures, about(condition.Test, seen.context, summary, "%s", cmp.Or(message, "The condition is false."))...)
		}
		w.record(node, seen.module, key, status, message)
	}
	return failures, errs
}

func (f *frame) holds(test hcl.Expression) (CheckStatus, hcl.Diagnostics) {
	evaluated, diags := f.evaluate(test)
	if diags.HasErrors() {
		return CheckError, diags
	}
	value, _ := values.UnmarkDeep(evaluated.value)
	switch outcome, err := quick.Convert(f.meter.Bounds(), value, cty.Bool); {
	case err != nil || outcome.IsNull():
		return CheckError, about(test, f.context, "Invalid condition result", "A condition must be true or false.")
	case !outcome.IsKnown():
		return CheckUnknown, diags
	case outcome.False():
		return CheckFail, diags
	}
	return CheckPass, diags
}

func (f *frame) message(expr hcl.Expression) (string, hcl.Diagnostics) {
	evaluated, diags := f.evaluate(expr)
	switch text, err := quick.Convert(f.meter.Bounds(), evaluated.value, cty.String); {
	case err != nil || text.IsNull():
		return "", about(expr, f.context, "Invalid error message", "An error message must be a string.")
	case text.IsMarked():
		return "The error message is not shown, because it holds a sensitive value.", diags
	case !text.IsKnown():
		return "", diags
	default:
		return strings.TrimSpace(text.AsString()), diags
	}
}

// require tests preconditions or postconditions, whose failure is an error unless ConditionsOnlyWarn is set.
func (w *walk) require(node *Node, key addrs.Key, seen *frame, conditions []*config.Condition, summary string) hcl.Diagnostics {
	failures, errs := w.test(node, key, seen, conditions, summary)
	if w.ConditionsOnlyWarn {
		failures = asWarnings(failures)
	}
	return append(failures, errs...)
}

func (w *walk) validate(node *Node, variable *config.Variable, module *Module) hcl.Diagnostics {
	failures, errs := w.test(node, nil, module.frame(node), variable.Validations, "Invalid value for variable")
	for _, failure := range failures {
		failure.Detail += "\n\nThis was checked by the validation at " + config.Place(*failure.Subject) + "."
		failure.Subject = module.givenAt(variable).Ptr()
	}
	return append(failures, errs...)
}

// assert tests a check block, which warns and never stops a plan.
func (w *walk) assert(node *Node, check *config.Check, module *Module) hcl.Diagnostics {
	failures, errs := w.test(node, nil, module.frame(node), check.Asserts, "Check block assertion failed")
	return append(asWarnings(failures), errs...)
}

func asWarnings(diags hcl.Diagnostics) hcl.Diagnostics {
	for _, diagnostic := range diags {
		diagnostic.Severity = hcl.DiagWarning
	}
	return diags
}
