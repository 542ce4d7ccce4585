// Package planjson writes and reads the JSON that `show -json` prints for a plan and for a state, in
// the form that Terraform and OpenTofu document. What planlens adds stands under the planlens key.
package planjson

import (
	"encoding/json"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/provider"
)

const (
	planFormat  = "1.2"
	stateFormat = "1.0"
)

// The members of these types are in the order in which they are written.

type planDocument struct {
	FormatVersion    string              `json:"format_version"`
	TerraformVersion string              `json:"terraform_version"`
	Variables        map[string]variable `json:"variables,omitempty"`
	PlannedValues    json.RawMessage     `json:"planned_values"`
	ResourceDrift    json.RawMessage     `json:"resource_drift,omitempty"`
	ResourceChanges  json.RawMessage     `json:"resource_changes,omitempty"`
	OutputChanges    json.RawMessage     `json:"output_changes,omitempty"`
	Invocations      json.RawMessage     `json:"action_invocations,omitempty"`
	PriorState       json.RawMessage     `json:"prior_state,omitempty"`
	Configuration    json.RawMessage     `json:"configuration,omitempty"`
	Checks           json.RawMessage     `json:"checks,omitempty"`
	Timestamp        string              `json:"timestamp,omitempty"`
	Applyable        bool                `json:"applyable"`
	Complete         bool                `json:"complete"`
	Errored          bool                `json:"errored"`
	Planlens         json.RawMessage     `json:"planlens"`
}

type stateDocument struct {
	FormatVersion    string       `json:"format_version"`
	TerraformVersion string       `json:"terraform_version,omitempty"`
	Values           *stateValues `json:"values,omitempty"`
}

type variable struct {
	Value json.RawMessage `json:"value"`
}

type stateValues struct {
	Outputs    map[string]output `json:"outputs,omitempty"`
	RootModule *module           `json:"root_module"`
}

type output struct {
	Sensitive bool            `json:"sensitive"`
	Type      json.RawMessage `json:"type,omitempty"`
	Value     json.RawMessage `json:"value,omitempty"`
}

type module struct {
	Resources    []*resource `json:"resources,omitempty"`
	Address      string      `json:"address,omitempty"`
	ChildModules []*module   `json:"child_modules,omitempty"`
}

// instance names a resource instance, the same way in a change and among values.
type instance struct {
	Address      string          `json:"address"`
	Mode         addrs.Mode      `json:"mode"`
	Type         string          `json:"type"`
	Name         string          `json:"name"`
	Index        json.RawMessage `json:"index,omitempty"`
	ProviderName string          `json:"provider_name"`
}

type resource struct {
	instance
	SchemaVersion   int64           `json:"schema_version"`
	Values          json.RawMessage `json:"values,omitempty"`
	SensitiveValues json.RawMessage `json:"sensitive_values"`
	DependsOn       []string        `json:"depends_on,omitempty"`
	Tainted         bool            `json:"tainted,omitempty"`
	DeposedKey      string          `json:"deposed_key,omitempty"`
}

type resourceChange struct {
	instance
	PreviousAddress string      `json:"previous_address,omitempty"`
	ModuleAddress   string      `json:"module_address,omitempty"`
	Deposed         string      `json:"deposed,omitempty"`
	Change          change      `json:"change"`
	ActionReason    plan.Reason `json:"action_reason,omitempty"`
}

type change struct {
	Actions         []string        `json:"actions"`
	Before          json.RawMessage `json:"before"`
	After           json.RawMessage `json:"after,omitempty"`
	AfterUnknown    json.RawMessage `json:"after_unknown"`
	BeforeSensitive json.RawMessage `json:"before_sensitive"`
	AfterSensitive  json.RawMessage `json:"after_sensitive"`
	ReplacePaths    json.RawMessage `json:"replace_paths,omitempty"`
	Importing       json.RawMessage `json:"importing,omitempty"`
}

type importing struct {
	ID       string          `json:"id,omitempty"`
	Identity json.RawMessage `json:"identity,omitempty"`
}

// additions is what stands under the planlens key. Programs depend on it: add to it, and change nothing.
type additions struct {
	Preview      bool                           `json:"preview"`
	Basis        plan.Basis                     `json:"basis,omitempty"`
	Grades       map[string]provider.Grade      `json:"grades"`
	Uncertain    []uncertain                    `json:"uncertain"`
	Undecided    []undecided                    `json:"undecided"`
	Data         map[string]provider.DataOrigin `json:"data"`
	UnknownParts []string                       `json:"unknown_parts,omitempty"`
	Warnings     []diag.StoredWarning           `json:"warnings"`
	// Edits is nil unless two revisions were compared.
	Edits []edit `json:"edits,omitzero"`
}

type uncertain struct {
	Address string           `json:"address"`
	Kind    plan.Uncertainty `json:"kind"`
	Follows string           `json:"follows,omitempty"`
}

type undecided struct {
	Address   string   `json:"address"`
	Cause     string   `json:"cause"`
	Objects   []string `json:"objects"`
	Unchanged bool     `json:"unchanged,omitzero"`
}

type edit struct {
	Address string `json:"address"`
	// Reason ends with the differences, so that it says all by itself.
	Reason      string            `json:"reason"`
	Destructive bool              `json:"destructive,omitzero"`
	Differences []plan.Difference `json:"differences,omitempty"`
}

func differencesOf(all []plan.Difference) (sentences string) {
	for _, each := range all {
		sentences += " " + each.String() + "."
	}
	return sentences
}
