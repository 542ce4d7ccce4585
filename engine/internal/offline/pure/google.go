package pure

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

var googleSources = map[string]source{"google_iam_policy": googlePolicy}

type googleBinding struct {
	Condition googleCondition `json:"condition,omitzero"`
	Members   []string        `json:"members,omitempty"`
	Role      string          `json:"role,omitempty"`
}

type googleCondition struct {
	Description string `json:"description,omitempty"`
	Expression  string `json:"expression,omitempty"`
	Title       string `json:"title,omitempty"`
}

type googleAudit struct {
	Logs    []googleAuditLog `json:"auditLogConfigs,omitempty"`
	Service string           `json:"service,omitempty"`
}

type googleAuditLog struct {
	Exempted []string `json:"exemptedMembers,omitempty"`
	Type     string   `json:"logType,omitempty"`
}

func googlePolicy(q query) (attributes, error) {
	document, err := json.Marshal(struct {
		Audits   []googleAudit   `json:"auditConfigs,omitempty"`
		Bindings []googleBinding `json:"bindings,omitempty"`
	}{googleAudits(q.config), googleBindings(q.config)})
	result := sdkArguments(q.config, nil)
	result["policy_data"], result["id"] = cty.StringVal(string(document)), cty.StringVal(checksum(string(document)))
	return result, err
}

// googleBindings joins the blocks that differ only in their members.
func googleBindings(config cty.Value) []googleBinding {
	var bindings []googleBinding
	for _, block := range inSDKOrder(elements(config, "binding")) {
		binding := googleBinding{Role: text(block, "role")}
		for _, condition := range elements(block, "condition") {
			binding.Condition = googleCondition{text(condition, "description"), text(condition, "expression"), text(condition, "title")}
		}
		i, found := slices.BinarySearchFunc(bindings, binding, compareBindings)
		if !found {
			bindings = append(bindings, binding)
			copy(bindings[i+1:], bindings[i:])
			bindings[i] = binding
		}
		bindings[i].Members = append(bindings[i].Members, stringsOf(elements(block, "members"))...)
		slices.Sort(bindings[i].Members)
	}
	return bindings
}

func compareBindings(a, b googleBinding) int {
	return cmp.Or(
		cmp.Compare(a.Role, b.Role),
		cmp.Compare(a.Condition.Expression, b.Condition.Expression),
		cmp.Compare(a.Condition.Title, b.Condition.Title),
		cmp.Compare(a.Condition.Description, b.Condition.Description),
	)
}

func googleAudits(config cty.Value) []googleAudit {
	var audits []googleAudit
	for _, block := range inSDKOrder(elements(config, "audit_config")) {
		audit := googleAudit{Service: text(block, "service")}
		for _, log := range inSDKOrder(elements(block, "audit_log_configs")) {
			audit.Logs = append(audit.Logs, googleAuditLog{stringsOf(inSDKOrder(elements(log, "exempted_members"))), text(log, "log_type")})
		}
		audits = append(audits, audit)
	}
	return audits
}
