package builtin

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/schema"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/provider"
	"github.com/planlens/planlens/engine/internal/state"
)

func (b *builtin) Decode(_ context.Context, ty *provider.Type, stored *state.Object) (provider.Object, hcl.Diagnostics) {
	k := b.kindOf(ty)
	if stored.SchemaVersion > k.version {
		return provider.Object{}, failure("Object written by a newer provider",
			"%s is stored with schema version %d, and the built-in %s provider knows up to %d. Run `planlens plan` with that provider installed.",
			stored.Addr, stored.SchemaVersion, b.addr.Type, k.version)
	}
	if stored.SchemaVersion == k.version {
		if value, ok := values.UnmarshalExact(stored.Attributes, ty.Schema.Type()); ok {
			return provider.Object{Value: value, Private: stored.Private}, nil
		}
	}
	decoded, diags := decode(b.host.Folder.Bounds(), ty.Schema, stored)
	if !diags.HasErrors() && stored.SchemaVersion < k.version {
		diags = k.upgrade(b.host, decoded)
	}
	if diags.HasErrors() {
		return provider.Object{}, diags
	}
	if ty.TypeName == terraformData && k.store == nil {
		diags = append(diags, warnOfDroppedStore(stored)...)
	}
	return provider.Object{Value: decoded.value(), Private: stored.Private}, diags
}

// decode decodes a stored object. It skips attributes that the provider has since dropped, and leaves newer ones null.
func decode(bounds limits.Bounds, block *schema.Block, stored *state.Object) (object, hcl.Diagnostics) {
	if stored.Attributes == nil {
		return nil, failure("Object stored in an old format",
			"%s was last written before Terraform 0.12. Run `tofu refresh` once to rewrite it.", stored.Addr)
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(stored.Attributes, &members); err != nil {
		return nil, failure("Invalid object in the state", "The attributes of %s are not a JSON object.", stored.Addr)
	}
	decoded := object(block.EmptyMembers())
	for name, ty := range block.Type().AttributeTypes() {
		if members[name] == nil {
			continue
		}
		value, err := bounds.Unmarshal(members[name], ty)
		if err != nil {
			return nil, failure("Invalid object in the state", "The attribute %q of %s cannot be read: %v.", name, stored.Addr, err)
		}
		decoded[name] = value
	}
	return decoded, nil
}

func (b *builtin) Move(_ context.Context, ty *provider.Type, stored *state.Object) (provider.Object, hcl.Diagnostics) {
	from := stored.Addr.Resource.Type
	if from != "null_resource" || ty.Name != "terraform_data" {
		return provider.Object{}, failure("Unsupported move",
			"A %s cannot become a %s. Use a removed block for the old object and an import block for the new one.", from, ty.Name)
	}
	old, diags := decode(b.host.Folder.Bounds(), nullResource.schema(), stored)
	if diags.HasErrors() {
		return provider.Object{}, diags
	}
	moved := object(ty.Schema.EmptyMembers())
	moved["id"] = old["id"]
	if old.has("triggers") {
		moved["triggers_replace"] = cty.ObjectVal(values.Attributes(old["triggers"]))
	}
	return provider.Object{Value: moved.value(), Private: stored.Private}, nil
}

// Import works offline too: the ID holds all that there is to know of these objects.
func (b *builtin) Import(_ context.Context, ty *provider.Type, request provider.ImportRequest) (provider.Object, hcl.Diagnostics) {
	k := b.kindOf(ty)
	switch {
	case k.adopt == nil:
		return provider.Object{}, failure("Import is not supported", "A %s cannot be imported. Remove the import block to create a new one.", ty.Name)
	case request.ID == "":
		return provider.Object{}, failure("Missing import ID", "A %s has no identity. Import it by its id.", ty.Name)
	}
	imported := object(ty.Schema.EmptyMembers())
	imported.fillDefaults(k.attributes)
	if diags := k.adopt(b.host, request.ID, imported); diags.HasErrors() {
		return provider.Object{}, diags
	}
	return provider.Object{Value: imported.value()}, nil
}

func invalidID(form string) hcl.Diagnostics {
	return failure("Invalid import ID", "The ID must be %s.", form)
}
