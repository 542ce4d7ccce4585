package quick

import (
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
)

// ConvertWithDefaults gives optional attributes their defaults, of which there may be none, and then converts the value.
func ConvertWithDefaults(bounds limits.Bounds, value cty.Value, want cty.Type, defaults *typeexpr.Defaults) (cty.Value, error) {
	value, err := withDefaults(bounds, defaults, value)
	if err != nil {
		return cty.NilVal, err
	}
	return Convert(bounds, value, want)
}

// withDefaults returns what defaults.Apply gives, within the bounds. For a list, a set or a map, the library compares the type of each element with
// that of every other. This takes linear time when they all come out with one type.
func withDefaults(bounds limits.Bounds, defaults *typeexpr.Defaults, value cty.Value) (cty.Value, error) {
	if defaults == nil {
		return value, nil
	}
	plain, _ := value.Unmark()
	if values.Length(plain) == 0 || len(defaults.Children) == 0 || defaults.Type.IsTupleType() {
		return defaults.Apply(value), nil
	}
	ty := plain.Type()
	var parts []cty.Value
	var types []cty.Type
	members, isUniform := map[string]cty.Value{}, true
	for key, part := range plain.Elements() {
		name, child := "", defaults.Children[""]
		if hasNames(ty) {
			name = key.AsString()
		}
		if defaults.Type.IsObjectType() {
			child = defaults.Children[name]
		}
		part, err := withDefaults(bounds, child, part)
		if err != nil {
			return value, err
		}
		parts, types, members[name] = append(parts, part), append(types, part.Type()), part
		isUniform = isUniform && (ty.IsTupleType() || ty.IsObjectType() || part.Type().Equals(types[0]))
	}
	switch {
	case !isUniform || (defaults.Type.IsObjectType() && !ty.IsObjectType()):
		if err := bounds.Check(limits.Comparisons, limits.ComparisonsToUnify(types...)); err != nil {
			return value, err
		}
		return defaults.Apply(value), nil
	case !hasNames(ty):
		return values.Sequence(ty, parts).WithSameMarks(value), nil
	}
	// What is left for the library is to fill in the attributes that are absent or null, and so to apply the defaults within those.
	rest := typeexpr.Defaults{Type: defaults.Type, DefaultValues: defaults.DefaultValues, Children: map[string]*typeexpr.Defaults{}}
	for name := range defaults.DefaultValues {
		if member, has := members[name]; defaults.Children[name] != nil && (!has || member.IsNull()) {
			rest.Children[name] = defaults.Children[name]
		}
	}
	return rest.Apply(values.Mapping(ty, members).WithSameMarks(value)), nil
}
