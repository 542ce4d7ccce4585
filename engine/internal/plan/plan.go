// Package plan turns a configuration, a state and providers into changes. It decides actions, and
// leaves the order of evaluation to eval and what a provider would do to the provider.
package plan

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/provider"
	"github.com/planlens/planlens/engine/internal/state"
)

// Mode is what a plan sets out to do.
type Mode string

// The modes, spelt as in the JavaScript API.
const (
	Normal      Mode = "normal"
	Destroy     Mode = "destroy"
	RefreshOnly Mode = "refresh-only"
)

// Basis says what a plan starts from, where that is not the state. It is spelt as in plan JSON.
type Basis string

const (
	// AgainstCode starts from what another revision of the configuration would have made.
	AgainstCode Basis = "code"
	// AgainstNothing starts from nothing, because the state is kept where a preview cannot read it.
	AgainstNothing Basis = "nothing"
)

// Options are the plan options: the mode, -target, -exclude and -replace.
type Options struct {
	Mode     Mode
	Targets  []addrs.Target
	Excludes []addrs.Target
	Replace  []addrs.ResourceInstance
}

// Plan is what would be done. Its lists are sorted by address.
type Plan struct {
	Options
	// Preview is set on a plan made offline. It can be shown, and never applied.
	Preview bool
	// Refreshed is set if the objects were read anew before planning.
	Refreshed bool
	Basis     Basis
	Workspace string
	// Modules maps remote module sources to the folders that a preview was given for them.
	Modules   map[string]string
	Timestamp time.Time
	// Bounds are those of the run that made or opened the plan.
	Bounds limits.Bounds
	// Variables are the root module's, as given and before conversion, or else their defaults.
	// Sensitive and ephemeral ones are marked.
	Variables map[string]cty.Value

	// Changes has an entry for each managed object, unchanged ones too, and each deferred read.
	Changes []*Change
	// Drift is what a refresh found changed or gone.
	Drift   []*Change
	Outputs []*OutputChange
	// Data lists the data sources that are not deferred.
	Data      []*DataResult
	Undecided []Undecided
	Checks    []*eval.Check
	// Edits are the differences between two revisions that no change shows. Only a comparison sets them.
	Edits []Edit

	// Prior is the state that the changes start from: moved, refreshed, and with data sources read.
	Prior *state.State
	// Stored is the state as it was given.
	Stored *state.State

	// EarlierTexts are the base revision's string arguments that are not sensitive. A provider may have
	// kept only their hashes.
	EarlierTexts []string
	// HiddenHoles has the edited texts of a comparison whose holes are within an encoding such as base64. The
	// views decode them. In plan JSON they are unknown, since they would pass for real values.
	HiddenHoles map[string]bool
	// Earlier is the plan that creates the base revision. It is needed to mask secrets on the old side of a diff.
	Earlier *Plan

	// Config and Evaluation are nil for a plan read from plan JSON. Config.Folder holds every file that was read.
	Config     *config.Tree
	Evaluation *eval.Result

	// Errored and WriterVersion come from another tool's file. An errored plan stopped part of the way.
	Errored       bool
	WriterVersion string
	// Foreign is nil unless the plan was read from plan JSON or from another tool's binary file.
	Foreign *Foreign
}

// Action is what happens to an object or an output.
type Action string

// The actions.
const (
	NoOp             Action = "no-op"
	Create           Action = "create"
	Read             Action = "read"
	Update           Action = "update"
	Delete           Action = "delete"
	DeleteThenCreate Action = "delete-create"
	CreateThenDelete Action = "create-delete"
	Forget           Action = "forget"
	// ForgetThenCreate replaces an object that has destroy = false. The old one only leaves the state.
	ForgetThenCreate Action = "forget-create"
	// Open is what OpenTofu lists for an ephemeral resource. It changes nothing.
	Open Action = "open"
)

// IsReplace reports whether a new object takes the place of one that is destroyed or forgotten.
func (a Action) IsReplace() bool {
	return a == DeleteThenCreate || a == CreateThenDelete || a == ForgetThenCreate
}

// Destroys reports whether an object is destroyed.
func (a Action) Destroys() bool { return a == Delete || a == DeleteThenCreate || a == CreateThenDelete }

// Reason explains an action, spelt as action_reason in plan JSON.
type Reason string

// The reasons.
const (
	ReplaceBecauseTainted      Reason = "replace_because_tainted"
	ReplaceBecauseCannotUpdate Reason = "replace_because_cannot_update"
	ReplaceByRequest           Reason = "replace_by_request"
	ReplaceByTriggers          Reason = "replace_by_triggers"

	DeleteBecauseNoResourceConfig Reason = "delete_because_no_resource_config"
	DeleteBecauseWrongRepetition  Reason = "delete_because_wrong_repetition"
	DeleteBecauseCountIndex       Reason = "delete_because_count_index"
	DeleteBecauseEachKey          Reason = "delete_because_each_key"
	DeleteBecauseEnabledFalse     Reason = "delete_because_enabled_false"
	DeleteBecauseNoModule         Reason = "delete_because_no_module"
	DeleteBecauseNoMoveTarget     Reason = "delete_because_no_move_target"

	ForgotBecauseDestroyInConfig Reason = "forgot_because_lifecycle_destroy_in_config"
	ForgotBecauseDestroyInState  Reason = "forgot_because_lifecycle_destroy_in_state"

	ReadBecauseConfigUnknown     Reason = "read_because_config_unknown"
	ReadBecauseDependencyPending Reason = "read_because_dependency_pending"
	ReadBecauseCheckNested       Reason = "read_because_check_nested"
)

// Uncertainty says in what way a preview cannot be sure of an action. It is empty when it can.
type Uncertainty string

const (
	// UpdateOrReplace means that the object certainly changes, and may be replaced. The change's action is a replacement.
	UpdateOrReplace Uncertainty = "update-or-replace"
	// MayChange means that whether the object changes depends on something that is not readable offline. The change's action is the one that a plan with
	// those unknowns has.
	MayChange Uncertainty = "may-change"
	// Unchecked means that no written argument differs from the state, but that with no pack a removed one would not be seen. The action is NoOp.
	Unchecked Uncertainty = "unchecked"
)

// Change is what happens to one object.
type Change struct {
	Addr addrs.ResourceInstance
	// MovedFrom is the address in the stored state, if that was another.
	MovedFrom *addrs.ResourceInstance
	Deposed   string
	Provider  addrs.ProviderInstance
	// Type holds the schema and the grade. A plan read from another tool's file has no schema.
	Type *provider.Type

	Action      Action
	Reason      Reason
	Uncertainty Uncertainty
	// Before and After carry sensitive marks, the schema's included. Each is null where there is no object.
	Before, After cty.Value
	// Unread is set on a change from plan JSON. While it is set, Before and After are not: call Load first.
	Unread Unread
	// ReplacePaths force the replacement; MayReplacePaths might.
	ReplacePaths, MayReplacePaths []cty.Path
	// Doubts names what could not be read, for each top-level argument that holds an unknown which is not readable offline. Other unknowns are known after
	// apply.
	Doubts addrs.Doubts
	// Follows is set if this change happens only as a result of another, uncertain change, and is that change's address.
	Follows *addrs.ResourceInstance
	// Spelt is After with named holes in place of the unknowns that an edit has changed, or cty.NilVal.
	// Differences are the edits that it does not show. Only a comparison of revisions sets these two.
	Spelt       cty.Value
	Differences []Difference
	// Triggers are the instances that fired replace_triggered_by, or whose changes defer a read.
	Triggers []addrs.ResourceInstance
	// Import is set if an import block adopts the object.
	Import *provider.ImportRequest

	// Private is the provider's data for the change.
	Private []byte
	// CreateBeforeDestroy is the effective setting, whether configured, inherited from a dependent or stored in the state.
	CreateBeforeDestroy bool

	// isUnmarked lets HasMarks search only once, for a change that is kept across edits. Its copies share it, and any other change has none.
	isUnmarked *atomic.Bool
}

// HasMarks reports whether anything in Before or After may be marked.
func (c *Change) HasMarks() bool {
	if c.isUnmarked != nil && c.isUnmarked.Load() {
		return false
	}
	hasMarks := c.Unread != nil || values.ContainsMarked(c.Before) || values.ContainsMarked(c.After)
	if c.isUnmarked != nil {
		c.isUnmarked.Store(!hasMarks)
	}
	return hasMarks
}

// OutputChange is what happens to one output of the root module. Delete means that it is pruned.
type OutputChange struct {
	Name   string
	Action Action
	// Before and After are unmarked, and null where there is no value.
	Before, After cty.Value
	// BeforeSensitive is the stored flag, and AfterSensitive the declared one.
	BeforeSensitive, AfterSensitive bool
	// Doubt is the address of what is not readable offline, if After holds an unknown from it.
	Doubt addrs.Doubt
}

// DataResult is a data source that needs no apply to be read, and where its value came from.
type DataResult struct {
	Addr     addrs.ResourceInstance
	Provider addrs.ProviderInstance
	Type     *provider.Type
	// Value carries sensitive marks.
	Value cty.Value
	// From is empty in a foreign plan, which does not say whether it read the data source anew.
	From provider.DataOrigin
	// Doubt is set if the data source is unreadable only because its arguments depend on another unreadable value, and names that.
	Doubt addrs.Doubt
	// Override is an override_data block for the user to paste. It is set if the data source itself is unreadable.
	Override string
	// SensitiveOutputs names the outputs of a terraform_remote_state that their root module calls
	// sensitive. As in OpenTofu they carry no mark, so only the display hides them.
	SensitiveOutputs []string
}

// Undecided is a resource or module call whose instances cannot be worked out offline.
type Undecided struct {
	// Addr has no key in its last step.
	Addr addrs.Target
	// Cause is a sentence that says why, and what would decide it.
	Cause string
	Range hcl.Range
	// Objects are the block's or call's objects in the state. The plan does not say what happens to them.
	Objects []addrs.ResourceInstance
	// Unchanged is set by a comparison if its code and inputs are the same in both revisions.
	Unchanged bool
}

// Complete reports whether the plan says what happens to everything that it was asked about.
func (p *Plan) Complete() bool {
	return !slices.ContainsFunc(p.Undecided, func(item Undecided) bool { return !item.Unchanged }) && len(p.UnknownParts()) == 0 && !p.Errored
}

// HasChanges reports whether an apply could change an object or the state's content.
func (p *Plan) HasChanges() bool {
	return p.FoundChanges() || slices.ContainsFunc(p.Changes, func(change *Change) bool { return change.Uncertainty == Unchecked })
}

// FoundChanges is HasChanges without the objects that could not be checked.
func (p *Plan) FoundChanges() bool {
	return !p.Complete() || len(p.PlannedInvocations())+len(p.Edits) > 0 ||
		(p.Mode == RefreshOnly && len(p.Drift) > 0) ||
		slices.ContainsFunc(p.Outputs, func(output *OutputChange) bool { return output.Action != NoOp }) ||
		slices.ContainsFunc(p.Changes, func(change *Change) bool {
			return (change.Action != NoOp && change.Action != Open) || change.MovedFrom != nil || change.Import != nil
		})
}
