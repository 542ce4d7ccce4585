package faulty

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// thing is an object with a name, whose change replaces it, and a value, whose change updates it.
// It refuses to be deleted without the private data that it was created with.
type thing struct {
	*faultyProvider
	typeName string
	region   types.String
}

const receipt = `"paid"`

func (t *thing) Metadata(_ context.Context, _ resource.MetadataRequest, response *resource.MetadataResponse) {
	response.TypeName = t.typeName
}

func (t *thing) Schema(_ context.Context, _ resource.SchemaRequest, response *resource.SchemaResponse) {
	kept := []planmodifier.String{stringplanmodifier.UseStateForUnknown()}
	response.Schema = schema.Schema{
		Version: 1,
		Attributes: map[string]schema.Attribute{
			"id":       schema.StringAttribute{Computed: true, PlanModifiers: kept},
			"region":   schema.StringAttribute{Computed: true, PlanModifiers: kept},
			"name":     schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
			"value":    schema.StringAttribute{Optional: true, Computed: true, Default: stringdefault.StaticString("")},
			"mood":     schema.StringAttribute{Optional: true, Computed: true, Default: stringdefault.StaticString("good")},
			"token":    schema.StringAttribute{Optional: true, Sensitive: true},
			"password": schema.StringAttribute{Optional: true, WriteOnly: true},
			// locked says whether a password reached the create.
			"locked": schema.BoolAttribute{Computed: true},
		},
		Blocks: map[string]schema.Block{"rule": schema.ListNestedBlock{NestedObject: schema.NestedBlockObject{
			Attributes: map[string]schema.Attribute{"port": schema.Int64Attribute{Required: true}},
		}}},
	}
	if t.protocol == 6 {
		response.Schema.Attributes["limits"] = schema.MapNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{
			Attributes: map[string]schema.Attribute{"most": schema.Int64Attribute{Optional: true}},
		}}
	}
}

func (*thing) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, response *resource.IdentitySchemaResponse) {
	response.IdentitySchema = identityschema.Schema{
		Version:    1,
		Attributes: map[string]identityschema.Attribute{"id": identityschema.StringAttribute{RequiredForImport: true}},
	}
}

func (t *thing) Configure(_ context.Context, request resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	t.region, _ = request.ProviderData.(types.String)
}

type attributes interface {
	GetAttribute(ctx context.Context, path path.Path, target any) diag.Diagnostics
}

func get(ctx context.Context, from attributes, name string) string {
	var value types.String
	sound(from.GetAttribute(ctx, path.Root(name), &value))
	return value.ValueString()
}

func set(ctx context.Context, state *tfsdk.State, values map[string]any) {
	for name, value := range values {
		sound(state.SetAttribute(ctx, path.Root(name), value))
	}
}

func sound(diags diag.Diagnostics) {
	if diags.HasError() {
		panic(diags.Errors()[0].Detail())
	}
}

func (t *thing) Create(ctx context.Context, request resource.CreateRequest, response *resource.CreateResponse) {
	id := t.home.create(get(ctx, request.Plan, "name"), get(ctx, request.Plan, "value"))
	response.State.Raw = request.Plan.Raw
	set(ctx, &response.State, map[string]any{"id": id, "region": t.region.ValueString(), "locked": get(ctx, request.Config, "password") != ""})
	sound(response.Identity.SetAttribute(ctx, path.Root("id"), id))
	sound(response.Private.SetKey(ctx, "receipt", []byte(receipt)))
}

func (t *thing) Read(ctx context.Context, request resource.ReadRequest, response *resource.ReadResponse) {
	id := get(ctx, request.State, "id")
	sound(response.Identity.SetAttribute(ctx, path.Root("id"), id))
	if value, exists := t.home.read(id); exists {
		set(ctx, &response.State, map[string]any{"name": id[:strings.LastIndex(id, "-")], "value": value})
	} else {
		response.State.RemoveResource(ctx)
	}
}

func (t *thing) Update(ctx context.Context, request resource.UpdateRequest, response *resource.UpdateResponse) {
	id := get(ctx, request.State, "id")
	t.home.write("update", id, get(ctx, request.Plan, "value"))
	response.State.Raw = request.Plan.Raw
	set(ctx, &response.State, map[string]any{"locked": get(ctx, request.Config, "password") != ""})
	sound(response.Identity.SetAttribute(ctx, path.Root("id"), id))
}

func (t *thing) Delete(ctx context.Context, request resource.DeleteRequest, response *resource.DeleteResponse) {
	if kept, _ := request.Private.GetKey(ctx, "receipt"); string(kept) != receipt {
		response.Diagnostics.AddError("Private data was lost", "")
		return
	}
	t.home.delete(get(ctx, request.State, "id"))
}

func (*thing) ImportState(ctx context.Context, request resource.ImportStateRequest, response *resource.ImportStateResponse) {
	resource.ImportStatePassthroughWithIdentity(ctx, path.Root("id"), path.Root("id"), request, response)
	set(ctx, &response.State, map[string]any{"mood": "good", "region": "", "locked": false})
	sound(response.Private.SetKey(ctx, "receipt", []byte(receipt)))
}

// Version 0 called the id "key", in the object and in its identity.
func oldKey(stored []byte) string {
	var old struct{ Key string }
	check(json.Unmarshal(stored, &old))
	return old.Key
}

func (*thing) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	return map[int64]resource.StateUpgrader{0: {
		PriorSchema: &schema.Schema{},
		StateUpgrader: func(ctx context.Context, request resource.UpgradeStateRequest, response *resource.UpgradeStateResponse) {
			response.State.RemoveResource(ctx)
			set(ctx, &response.State, map[string]any{"id": oldKey(request.RawState.JSON)})
		},
	}}
}

func (*thing) UpgradeIdentity(context.Context) map[int64]resource.IdentityUpgrader {
	return map[int64]resource.IdentityUpgrader{0: {
		IdentityUpgrader: func(ctx context.Context, request resource.UpgradeIdentityRequest, response *resource.UpgradeIdentityResponse) {
			sound(response.Identity.Set(ctx, struct {
				ID string `tfsdk:"id"`
			}{oldKey(request.RawIdentity.JSON)}))
		},
	}}
}

func (t *thing) MoveState(ctx context.Context) []resource.StateMover {
	var own resource.SchemaResponse
	t.Schema(ctx, resource.SchemaRequest{}, &own)
	return []resource.StateMover{{
		SourceSchema: &own.Schema,
		StateMover: func(ctx context.Context, request resource.MoveStateRequest, response *resource.MoveStateResponse) {
			response.TargetState.Raw, response.TargetPrivate = request.SourceState.Raw, request.SourcePrivate
			sound(response.TargetIdentity.SetAttribute(ctx, path.Root("id"), get(ctx, request.SourceState, "id")))
		},
	}}
}
