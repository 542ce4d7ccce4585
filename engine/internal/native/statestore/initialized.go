package statestore

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/planlens/planlens/engine/internal/diag"
	"github.com/planlens/planlens/engine/internal/meter"
	"github.com/planlens/planlens/engine/internal/untyped"
)

// written gives the block's arguments. Those that read variables are unknown. It fails only past a limit.
func (b *Backend) written() (map[string]cty.Value, hcl.Diagnostics) {
	values := map[string]cty.Value{}
	// No backend that planlens supports has nested blocks, and "init" refuses them.
	arguments, _ := b.declared.Body.Arguments()
	var budget meter.Meter
	for name, argument := range arguments {
		value, diags := budget.Value(argument.Expr, nil)
		if values[name] = value; diags.HasErrors() {
			values[name] = cty.DynamicVal
		}
	}
	return values, budget.Failure()
}

// checkInitialized refuses a block that was edited after "init": the record would lead to another state.
func (b *Backend) checkInitialized() hcl.Diagnostics {
	if b.declared.Type == "" {
		return nil
	}
	if b.recorded.Type != b.declared.Type {
		return b.needsInit(recordPath() + " has no record of this backend.")
	}
	recorded, err := untyped.FromJSON(b.recorded.Config)
	if err != nil || !recorded.Type().IsObjectType() {
		return b.needsInit("The recorded settings cannot be read.")
	}
	written, diags := b.written()
	if diags != nil {
		return diags
	}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		// With the same hash, the block is as it was and -backend-config has overridden it.
		if differs(written[name], recorded.AsValueMap()[name]) && b.hash(written, recorded) != b.recorded.Hash {
			return b.needsInit("The backend's " + name + " has changed since it was initialized.")
		}
	}
	return nil
}

func differs(written, recorded cty.Value) bool {
	if !written.IsKnown() || written.IsNull() || !written.Type().IsPrimitiveType() {
		return false
	}
	if recorded == cty.NilVal || recorded.IsNull() {
		return true
	}
	converted, err := convert.Convert(written, recorded.Type())
	return err != nil || !converted.RawEquals(recorded)
}

// hash is the one that "init" records for the block. The record has every name in the backend's schema,
// and each value converted to its type.
func (b *Backend) hash(written map[string]cty.Value, recorded cty.Value) int {
	block := recorded.AsValueMap()
	for name, converted := range block {
		switch value, isWritten := written[name]; {
		case !isWritten:
			block[name] = cty.NullVal(cty.DynamicPseudoType)
		case differs(value, converted):
			block[name] = value
		default:
			block[name] = asCollections(name, converted)
		}
	}
	return cty.TupleVal([]cty.Value{cty.StringVal(b.declared.Type), cty.ObjectVal(block)}).Hash()
}

// asCollections gives a setting back the lists and the maps of tags that JSON does not tell apart from
// tuples and objects.
func asCollections(name string, value cty.Value) cty.Value {
	var err error
	switch {
	case value.IsNull():
	case value.Type().IsTupleType():
		value, err = convert.Convert(value, cty.List(cty.String))
	case strings.HasSuffix(name, "tags"):
		value, err = convert.Convert(value, cty.Map(cty.String))
	case value.Type().IsObjectType():
		nested := value.AsValueMap()
		for name := range nested {
			nested[name] = asCollections(name, nested[name])
		}
		value = cty.ObjectVal(nested)
	}
	if err != nil {
		return cty.DynamicVal
	}
	return value
}

func (b *Backend) needsInit(why string) hcl.Diagnostics {
	return diag.Error(b.declared.Body.Range, "Backend initialization required", `%s Run "tofu init" or "terraform init".`, why)
}
