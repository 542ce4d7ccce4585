// Package provider is the one interface through which a plan learns what a provider would do. Behind it stand the built-in providers, packs, inference
// from shapes, and, in the native build, the real plugins.
//
// Values cross it unmarked. A diagnostic about an argument carries diag.Argument and no place. All methods may be called concurrently.
package provider

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/schema"
	"github.com/planlens/planlens/engine/internal/state"
)

// Grade says how far an answer can be trusted.
type Grade string

const (
	// Exact answers come from a built-in provider or the real plugin.
	Exact Grade = "exact"
	// Predicted answers come from a pack.
	Predicted Grade = "predicted"
	// Inferred answers come from the shapes of the configuration and the state.
	Inferred Grade = "inferred"
)

// Requirement is a provider that a configuration or its state needs.
type Requirement struct {
	// Addr is canonical.
	Addr addrs.Provider
	// Constraints are those of every module, such as "~> 6.0".
	Constraints []string
	// Locked and Hashes come from .terraform.lock.hcl, and are empty if it does not name the provider.
	Locked string
	Hashes []string
	// HasLockFile is set if that file exists, whether or not it names the provider.
	HasLockFile bool
	// Types are all the resource and data source types that the run will ask about.
	Types []TypeName
}

// TypeName names a resource, data source or ephemeral resource type.
type TypeName struct {
	Mode addrs.Mode
	Name string
}

// Source finds the provider that answers for a requirement. A run asks once for each.
type Source func(context.Context, Requirement) (Provider, hcl.Diagnostics)

// Provider is a provider that has not been configured.
type Provider interface {
	// ConfigSchema describes the provider block, given what is written in it.
	ConfigSchema(written *schema.Shape) *schema.Block
	// Describe returns the type of one resource block. It is nil only with an error.
	Describe(Usage) (*Type, hcl.Diagnostics)
	// Function finds provider::LOCAL_NAME::name.
	Function(name string) (function.Function, bool)
	// Configure is called once for each instance of a provider block, written or implied.
	Configure(ctx context.Context, config cty.Value) (Configured, hcl.Diagnostics)
}

// Usage is what a configuration shows of one resource block. A provider with a complete schema
// needs only the name.
type Usage struct {
	TypeName
	// Written is empty for an object that only the state holds.
	Written *schema.Shape
	// Read maps each top-level attribute that a reference reads directly from the resource to the range of its name in one such reference.
	Read map[string]hcl.Range
}

// Type describes the objects of one resource block.
type Type struct {
	TypeName
	Schema  *schema.Block
	Version int64
	Grade   Grade
	// Origin names a pack or plugin and its version, such as "aws 6.46.0". It is empty otherwise.
	Origin string
	// Open is set when real objects have attributes that Schema lacks. Values of an open type need
	// not conform to Schema, and whatever an expression reads and they lack is unknown.
	Open bool
	// FittedFrom is set where Schema may be made anew for each block. It is comparable, and holds all that the type follows from beside Usage.Written.
	FittedFrom any
}

// Marked marks an unmarked object as sensitive at the given paths, and where its schema says.
func (t *Type) Marked(value cty.Value, sensitive []cty.Path) cty.Value {
	return marks.Apply(value, marks.Sensitive, t.SensitivePaths(value, sensitive))
}

// SensitivePaths lists the paths at which Marked marks an object.
func (t *Type) SensitivePaths(value cty.Value, given []cty.Path) []cty.Path {
	if value.IsNull() {
		return nil
	}
	return slices.Concat(given, t.Schema.SensitivePaths(value))
}

// Absent stands for an object that does not exist.
func (t *Type) Absent() Object { return Object{Value: cty.NullVal(t.Schema.Type())} }

// Object is a resource instance object as a provider sees it.
type Object struct {
	// Value is null if there is no object.
	Value   cty.Value
	Private []byte
	// Identity is the resource identity in JSON, which is opaque to all but the provider.
	Identity        json.RawMessage
	IdentityVersion int64
	// IsPartial is set if the state holds values that Value leaves out, and that may be those of removed arguments.
	IsPartial bool
}

// Configured is one configured instance of a provider.
type Configured interface {
	// Validate checks a block's arguments, some of which may be unknown.
	Validate(ctx context.Context, ty *Type, config cty.Value) hcl.Diagnostics
	// Decode reads a stored object of this type, upgrading it from an older schema version.
	Decode(ctx context.Context, ty *Type, stored *state.Object) (Object, hcl.Diagnostics)
	// Move reads a stored object of another type as one of this type.
	Move(ctx context.Context, ty *Type, stored *state.Object) (Object, hcl.Diagnostics)
	// Import finds an existing object. Its value is unknown if it cannot be read offline.
	Import(ctx context.Context, ty *Type, request ImportRequest) (Object, hcl.Diagnostics)
	// Plan plans a create or an update. A replacement is planned as both.
	Plan(ctx context.Context, ty *Type, request PlanRequest) (Planned, hcl.Diagnostics)
	// Read reads a data source, or says that it cannot.
	Read(ctx context.Context, ty *Type, request ReadRequest) (Reading, hcl.Diagnostics)
}

// Live is a configured provider that reaches the real objects. Only such a one refreshes and applies.
type Live interface {
	Configured
	// Refresh reads an object anew. Its value is null if the object is gone.
	Refresh(ctx context.Context, ty *Type, prior Object) (Object, hcl.Diagnostics)
	// PlanDestroy lets the provider warn of a destroy or refuse it, and returns the private data for it.
	PlanDestroy(ctx context.Context, ty *Type, prior Object) ([]byte, hcl.Diagnostics)
	// Apply carries out a change. With an error, a value that is not null is what now exists.
	Apply(ctx context.Context, ty *Type, request ApplyRequest) (Applied, hcl.Diagnostics)
}

// ImportRequest names an existing object by its ID or, if that is empty, by its identity.
type ImportRequest struct {
	ID       string
	Identity cty.Value
}

// PlanRequest asks what would become of Prior, which is null for a create, under Config.
type PlanRequest struct {
	Prior  Object
	Config cty.Value
	// Doubts has the arguments that hold an unknown which a real plan would know. A create has none.
	Doubts addrs.Doubts
	// PriorIsWritten is set if Prior holds just the arguments of an earlier revision, as it does for an open
	// type when code is compared with code. Any difference is then a change.
	PriorIsWritten bool
}

// Planned is a provider's answer to a PlanRequest. A value equal to the prior one means no change.
type Planned struct {
	Object
	// RequiresReplace lists the paths at which a changed value forces replacement.
	RequiresReplace []cty.Path
	// MayReplace lists the changed paths for which it is not known whether they do, and write-only ones that may have changed and would.
	MayReplace []cty.Path
	// LegacyTypes is set by providers whose answers may stray from the configuration and the plan.
	LegacyTypes bool
}

// ReadRequest asks for a data source's result.
type ReadRequest struct {
	// Addr is the instance that is read.
	Addr addrs.ResourceInstance
	// Config holds unknowns only where they cannot be read offline; the answer is then Unreadable.
	Config cty.Value
	// Stored is the result in the state if the same provider configuration read it, or else null.
	Stored cty.Value
}

// Reading is a data source's result.
type Reading struct {
	// Value has each attribute that could not be read unknown.
	Value cty.Value
	From  DataOrigin
	// SensitiveOutputs names the outputs of a terraform_remote_state that their root module calls sensitive.
	SensitiveOutputs []string
}

// DataOrigin says where a data source's result came from.
type DataOrigin string

const (
	// FromProvider is a real read.
	FromProvider DataOrigin = "provider"
	// FromOverride has values that the user gave.
	FromOverride DataOrigin = "override"
	// FromSample is a result that planlens made up because the user asked it to.
	FromSample DataOrigin = "sample"
	// FromState is the stored result, whose arguments and region are unchanged.
	FromState DataOrigin = "state"
	// Unreadable is no result: it cannot be read offline.
	Unreadable DataOrigin = "unreadable"
)

// ApplyRequest asks for a change. Prior is null for a create; Planned and Config for a destroy.
type ApplyRequest struct {
	Prior   Object
	Planned Object
	Config  cty.Value
}

// Applied is the object that a change left.
type Applied struct {
	Object
	LegacyTypes bool
}
