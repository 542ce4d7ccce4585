package builtin

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/provider"
)

func (b *builtin) Plan(_ context.Context, ty *provider.Type, request provider.PlanRequest) (provider.Planned, hcl.Diagnostics) {
	k, config := b.kindOf(ty), request.Config
	answer := provider.Planned{Object: request.Prior, LegacyTypes: k.legacy}
	if k.isAsWritten(request.Prior.Value, config) {
		return answer, nil
	}
	if b.addr != addrs.TerraformProvider {
		config = values.Unrefined(config)
	}
	var prior object
	if !request.Prior.Value.IsNull() {
		prior = values.Attributes(request.Prior.Value)
	}
	planned := k.arguments(config)
	changed := difference{any: true}
	if prior != nil {
		changed = k.compare(prior, planned)
	}
	var stored difference
	if k.store != nil {
		planned["store"], stored = planStore(prior, planned["store"])
	}
	if !changed.any && !stored.any {
		return answer, nil
	}
	answer.RequiresReplace = slices.Concat(changed.replacing, stored.replacing)
	for name, declared := range k.attributes {
		switch {
		case declared.isArgument():
		case prior == nil:
			planned[name] = cty.UnknownVal(declared.Type)
		default:
			planned[name] = prior[name]
		}
	}
	if k.plan != nil && changed.any {
		k.plan(prior, planned)
	}
	answer.Value = cty.ObjectVal(planned)
	return answer, nil
}

// isAsWritten reports whether an object plainly holds its arguments, as most in a state do. It is false for any that takes more to tell.
func (k *kind) isAsWritten(prior, config cty.Value) bool {
	if prior.IsNull() || k.settle != nil || k.part != nil || k.store != nil {
		return false
	}
	for name, declared := range k.attributes {
		if declared.isArgument() && (declared.fallback != cty.NilVal || !values.RawEquals(prior.GetAttr(name), config.GetAttr(name))) {
			return false
		}
	}
	return true
}

// arguments returns a configuration with its defaults.
func (k *kind) arguments(config cty.Value) object {
	arguments := object(values.Attributes(config))
	if k.settle != nil {
		k.settle(arguments)
	}
	arguments.fillDefaults(k.attributes)
	arguments.editParts(func(part object) { part.fillDefaults(k.part) })
	if k.legacy {
		arguments.dropEmptyTexts()
		arguments.editParts(object.dropEmptyTexts)
	}
	return arguments
}

// difference is how the arguments of two objects differ.
type difference struct {
	legacy    bool
	any       bool
	replacing []cty.Path
}

func (k *kind) compare(prior, wanted object) difference {
	found := difference{legacy: k.legacy}
	found.add(nil, k.attributes, prior, wanted)
	if k.part == nil {
		return found
	}
	at, before, after := cty.GetAttrPath("part"), prior.parts(), wanted.parts()
	if len(before) != len(after) || slices.ContainsFunc(after, func(part object) bool { return part == nil }) {
		found.any = true
		if k.legacy {
			found.replacing = append(found.replacing, at)
		}
	}
	for i, part := range after {
		switch {
		case part == nil:
		case i < len(before):
			found.add(at.IndexInt(i), k.part, before[i], part)
		default:
			found.add(at.IndexInt(i), k.part, k.part.block().EmptyMembers(), part)
		}
	}
	return found
}

func (d *difference) add(at cty.Path, declared attributes, prior, wanted object) {
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		a, before, after := declared[name], prior[name], wanted[name]
		if !a.isArgument() || values.RawEquals(before, after) || (d.legacy && isEmpty(before) && isEmpty(after)) {
			continue
		}
		d.any = true
		if a.replaces == nil || a.replaces(before, after) {
			d.replacing = append(d.replacing, at.GetAttr(name))
		}
	}
}

func isEmpty(value cty.Value) bool {
	return value.IsNull() || value.RawEquals(cty.StringVal("")) || value.RawEquals(cty.MapValEmpty(cty.String))
}

func never(_, _ cty.Value) bool { return false }

// unlessOnlyNullsAreAdded is the rule for triggers and keepers. Old versions of the providers did not
// store null entries, so one that appears is no reason to replace.
func unlessOnlyNullsAreAdded(before, after cty.Value) bool {
	stored, wanted := values.Attributes(before), values.Attributes(after)
	maps.DeleteFunc(wanted, func(key string, value cty.Value) bool {
		_, wasStored := stored[key]
		return value.IsNull() && !wasStored
	})
	return !maps.EqualFunc(stored, wanted, cty.Value.RawEquals)
}
