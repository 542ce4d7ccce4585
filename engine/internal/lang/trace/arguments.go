package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/schema"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/eval"
)

// Argument is an argument of an instance, at any depth of blocks.
type Argument struct {
	Site
	// Within is its path in the object. In a set of blocks, it counts them in the order of the source.
	Within []addrs.Key
	// InSet is set if that order may not be the one in the object.
	InSet bool
	// Schema is nil if the site is the for_each of a dynamic block whose instances are not known. Block is
	// that block.
	Schema *schema.Attribute
	Block  *config.BoundBlock

	// hiddenBy is the outermost sensitive for_each of the dynamic blocks around the argument.
	hiddenBy *Argument
}

// Name is that of the top-level argument or block.
func (a Argument) Name() string {
	name, _ := CutName(a.Within)
	return name
}

// Decode evaluates an instance's body as a plan does, with each argument's value replaced by what the function returns for it. Blocks that are not known
// stay so. If the body's value is given, and not cty.NilVal, the top-level arguments and blocks that are wholly known in it stay as they are.
func (t *Tracer) Decode(instance *eval.Instance, given cty.Value, replace func(Argument) cty.Value) cty.Value {
	return t.InInstance(instance, nil).decode(instance.Block.Body, given, replace)
}

func (s Site) decode(body *config.Bound, given cty.Value, replace func(Argument) cty.Value) cty.Value {
	// The plan has reported any error in the body.
	value, _ := s.Scope.outer.DecodeWith(body, &visitor{around: Argument{Site: s}, body: body, replace: replace}, given)
	return value
}

// visitor follows the evaluator through one body, and keeps the site of each argument.
type visitor struct {
	around  Argument
	body    *config.Bound
	replace func(Argument) cty.Value
}

func (v *visitor) below(expr hcl.Expression, name string) Argument {
	return Argument{Site: v.around.Sub(expr), Within: append(slices.Clip(v.around.Within), addrs.StringKey(name)), InSet: v.around.InSet, hiddenBy: v.around.hiddenBy}
}

// Argument implements eval.Visitor.
func (v *visitor) Argument(written *hcl.Attribute, attribute *schema.Attribute, value cty.Value) cty.Value {
	argument := v.below(written.Expr, written.Name)
	argument.Schema = attribute
	cached(&argument.Scope.values, written.Expr, func() cty.Value { return value })
	return v.replace(argument)
}

// UnknownBlocks implements eval.Visitor.
func (v *visitor) UnknownBlocks(block *config.BoundBlock) {
	forEach := v.below(block.ForEach, block.Type)
	forEach.Block = block
	v.replace(forEach)
}

// Block implements eval.Visitor.
func (v *visitor) Block(block *config.BoundBlock, turn eval.Turn) eval.Visitor {
	nested := v.below(block.ForEach, block.Type)
	if block.ForEach != nil {
		if nested.hiddenBy == nil && nested.Value().IsMarked() {
			nested.hiddenBy = new(nested)
		}
		nested.Scope = nested.Scope.with(block.Iterator, turn.Iterator, symbol{origin: nested.At(turn.Element), isIterator: true})
	}
	if block.Label != nil {
		nested.Within = append(nested.Within, addrs.StringKey(nested.Sub(block.Label).Text()))
	} else if !block.Nested.IsSingle() {
		nested.Within = append(nested.Within, addrs.IntKey(turn.Position))
	}
	if block.Nested.Nesting == schema.NestingSet && !nested.InSet {
		nested.InSet = values.Length(v.around.Sub(block.ForEach).Value()) > 1 ||
			slices.ContainsFunc(v.body.Blocks, func(other *config.BoundBlock) bool { return other != block && other.Type == block.Type })
	}
	return &visitor{around: nested, body: block.Body, replace: v.replace}
}

// Arguments lists those in the top-level argument or block of the given name, or in all for "".
func (t *Tracer) Arguments(instance *eval.Instance, name string) []Argument {
	if instance == nil {
		return nil
	}
	body := instance.Block.Body
	if written := body.Arguments[name]; written != nil {
		return []Argument{{Site: t.InInstance(instance, written.Expr), Within: []addrs.Key{addrs.StringKey(name)}, Schema: body.Schema.Attributes[name]}}
	}
	if name != "" && len(body.Blocks) == 0 {
		return nil
	}
	all := cached(&t.arguments, instance, func() []Argument { return t.InInstance(instance, nil).ArgumentsOf(body) })
	return slices.DeleteFunc(slices.Clone(all), func(argument Argument) bool { return name != "" && argument.Name() != name })
}

// ArgumentsOf lists those of a body in the scope of a site. The blocks that a sensitive collection makes are
// listed as that collection, since even their number is secret.
func (s Site) ArgumentsOf(body *config.Bound) (all []Argument) {
	var hiddenBy *Argument
	s.decode(body, cty.NilVal, func(argument Argument) cty.Value {
		if argument.hiddenBy == nil {
			all = append(all, argument)
		} else if hiddenBy == nil || hiddenBy.Key() != argument.hiddenBy.Key() {
			hiddenBy, all = argument.hiddenBy, append(all, *argument.hiddenBy)
		}
		if argument.Schema == nil {
			return cty.DynamicVal
		}
		// The object is not used. With unknowns, the blocks of a set would all be compared with each other.
		return cty.NullVal(argument.Schema.ValueType())
	})
	return all
}

// Written finds the site of the value at a path in an instance's configuration.
func (t *Tracer) Written(instance *eval.Instance, path ...addrs.Key) (Site, bool) {
	name, _ := CutName(path)
	if name == "" {
		return Site{}, false
	}
	for _, candidate := range t.Arguments(instance, name) {
		if depth := len(candidate.Within); !candidate.InSet && depth <= len(path) && slices.Equal(candidate.Within, path[:depth]) {
			found := candidate.At(path[depth:]...)
			return found, found.Exists()
		}
	}
	return Site{}, false
}

// Leaves calls a function for each value in an argument that has no items, or is sensitive as a whole.
func (a Argument) Leaves(visit func(Argument)) {
	keys, ok := a.Keys()
	if !ok || a.Value().IsMarked() {
		visit(a)
		return
	}
	for _, key := range keys {
		Argument{Site: a.At(key), Within: append(slices.Clip(a.Within), key), InSet: a.InSet}.Leaves(visit)
	}
}
