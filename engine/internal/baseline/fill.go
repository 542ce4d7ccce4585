package baseline

import (
	"maps"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/config"
	"github.com/planlens/planlens/engine/internal/funcs"
	"github.com/planlens/planlens/engine/internal/shortcut"
)

// standInPrefix starts each stand-in, which thus says for itself that it is no value.
const standInPrefix = "(not known: "

// standIn takes the place of an unknown where a state or a provider needs a value. No expression ever
// sees one. Where no text fits, it is null.
func standIn(of origin, want cty.Type) cty.Value {
	text := cty.StringVal(standInPrefix + of.digest[:8] + ")")
	switch {
	case want == cty.String || want == cty.DynamicPseudoType:
		return text
	case want.Equals(cty.List(cty.String)):
		return cty.ListVal([]cty.Value{text})
	case want.Equals(cty.Set(cty.String)):
		return cty.SetVal([]cty.Value{text})
	case want.Equals(cty.Map(cty.String)):
		return cty.MapVal(map[string]cty.Value{text.AsString(): text})
	}
	return cty.NullVal(want.WithoutOptionalAttributesDeep())
}

func holdsStandIn(value cty.Value) bool {
	for _, part := range cty.DeepValues(value) {
		if part.Type() == cty.String && part.IsKnown() && !part.IsNull() && strings.Contains(part.AsString(), standInPrefix) {
			return true
		}
	}
	return false
}

// origins are those of the unknowns in one argument or output.
type origins map[origin]bool

func (o origins) anyIsNew() bool {
	for found := range o {
		if found.isNew {
			return true
		}
	}
	return false
}

// filler puts stand-ins in the place of unknowns, and notes the origin of each unknown that it meets.
type filler struct {
	*tracer
	// fills says whether to fill an unknown in the named argument.
	fills func(name string, of origin) bool
	met   map[string]origins
}

func (t *tracer) filler(fills func(string, origin) bool) filler {
	return filler{t, fills, map[string]origins{}}
}

func (f filler) meet(name string, of origin) bool {
	if f.met[name] == nil {
		f.met[name] = origins{}
	}
	f.met[name][of] = true
	return f.fills(name, of)
}

// value fills what a source gives, which is to be converted to the wanted type.
func (f filler) value(name string, from source, value cty.Value, want cty.Type) cty.Value {
	if shortcut.IsWhollyKnown(value) {
		return value
	}
	plain, marked := value.Unmark()
	if !hasKeys(plain) {
		if of := f.of(from); f.meet(name, of) {
			return standIn(of, want).WithMarks(marked)
		}
		return value
	}
	var elements []cty.Value
	attributes := map[string]cty.Value{}
	for index, element := range plain.Elements() {
		key, _ := addrs.KeyOf(index)
		element = f.value(name, from.at(key), element, typeOfMember(want, key))
		if attribute, isName := key.(addrs.StringKey); isName {
			attributes[string(attribute)] = element
		} else {
			elements = append(elements, element)
		}
	}
	if len(attributes) > 0 {
		return cty.ObjectVal(attributes).WithMarks(marked)
	}
	return cty.TupleVal(elements).WithMarks(marked)
}

func typeOfMember(ty cty.Type, key addrs.Key) cty.Type {
	name, _ := key.(addrs.StringKey)
	switch {
	case ty.IsCollectionType():
		return ty.ElementType()
	case ty.IsObjectType() && ty.HasAttribute(string(name)):
		return ty.AttributeType(string(name))
	}
	return cty.DynamicPseudoType
}

// config fills an instance's arguments, given their value.
func (f filler) config(at *place, body *config.Bound, value cty.Value) cty.Value {
	if shortcut.IsWhollyKnown(value) {
		return value
	}
	attributes := value.AsValueMap()
	needed := map[string]bool{}
	for name, attribute := range attributes {
		needed[name] = !shortcut.IsWhollyKnown(attribute)
	}
	maps.Copy(attributes, f.members(at, body, func(name string) (string, bool) { return name, needed[name] }))
	return cty.ObjectVal(attributes)
}

// members fills what is written in a body. For each name, under gives the top-level one and whether to go on.
func (f filler) members(at *place, body *config.Bound, under func(string) (string, bool)) map[string]cty.Value {
	members := map[string]cty.Value{}
	for name, argument := range body.Arguments {
		if top, ok := under(name); ok {
			want := body.Schema.Attributes[name].ConfigType()
			value, _ := at.evaluate(argument.Expr)
			filled, err := funcs.Convert(f.value(top, at.source(argument.Expr), value, want), want)
			if members[name] = filled; err != nil {
				members[name] = cty.UnknownVal(body.Schema.Attributes[name].ValueType())
			}
		}
	}
	byType := map[string][]*config.BoundBlock{}
	for _, block := range body.Blocks {
		byType[block.Type] = append(byType[block.Type], block)
	}
	for name, blocks := range byType {
		if top, ok := under(name); ok {
			members[name] = f.blocks(top, at, blocks, body.Schema.Empty().GetAttr(name))
		}
	}
	return members
}

func (f filler) blocks(top string, at *place, blocks []*config.BoundBlock, none cty.Value) cty.Value {
	var objects []cty.Value
	var labels []string
	isKnown := true
	for _, block := range blocks {
		turns, ok := turnsOfBlock(at, block)
		if !ok {
			isKnown = f.meet(top, combine("blocks", f.ofAll(block.Type, at, block.ForEach), f.ofBody(at, block.Body))) && isKnown
		}
		for _, turn := range turns {
			attributes := map[string]cty.Value{}
			maps.Copy(attributes, block.Nested.Block.Empty().AsValueMap())
			maps.Copy(attributes, f.members(turn, block.Body, func(string) (string, bool) { return top, true }))
			if objects = append(objects, cty.ObjectVal(attributes)); block.Label != nil {
				label, _ := turn.scope.Value(block.Label)
				labels = append(labels, label.AsString())
			}
		}
	}
	switch {
	case !isKnown:
		return cty.UnknownVal(none.Type())
	case len(objects) == 0:
		return none
	}
	return blocks[0].Nested.Collect(objects, labels)
}

// turnsOfBlock gives the place of each block that one written block makes, if that is known.
func turnsOfBlock(at *place, block *config.BoundBlock) ([]*place, bool) {
	if block.ForEach == nil {
		return []*place{at}, true
	}
	collection := at.source(block.ForEach)
	if value := collection.value(); !hasKeys(value) && !shortcut.IsWhollyKnown(value) {
		return nil, false
	}
	var turns []*place
	for index, element := range collection.value().Elements() {
		turn := &place{scope: at.scope, bound: at.bound}
		if hasKeys(collection.value()) {
			key, _ := addrs.KeyOf(index)
			turn = at.binding(block.Iterator+".value", collection.at(key))
		}
		turn.scope = turn.scope.With(block.Iterator, cty.ObjectVal(map[string]cty.Value{"key": index, "value": element}))
		turns = append(turns, turn)
	}
	return turns, true
}

// computed fills what a provider leaves unknown in an unmarked object.
func computed(addr addrs.ResourceInstance, value cty.Value) cty.Value {
	// The callback gives no error.
	filled, _ := cty.Transform(value, func(path cty.Path, part cty.Value) (cty.Value, error) {
		switch {
		case part.IsKnown():
			return part, nil
		case part.Type() == cty.String || part.Type() == cty.DynamicPseudoType:
			return standIn(combine(addr.String()+"."+addrs.FormatPath(path)), cty.String), nil
		}
		return cty.NullVal(part.Type()), nil
	})
	return filled
}
