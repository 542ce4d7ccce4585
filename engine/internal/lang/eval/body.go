package eval

import (
	"errors"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/schema"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

// Visitor follows the decoding of a body, and decides what its arguments hold.
type Visitor interface {
	// Argument returns what takes the place of an argument's value, converted to the attribute's type. The
	// value is cty.NilVal if the expression fails.
	Argument(argument *hcl.Attribute, attribute *schema.Attribute, value cty.Value) cty.Value
	// Block returns the visitor for the body of one nested block.
	Block(block *config.BoundBlock, turn Turn) Visitor
	// UnknownBlocks is called for a dynamic block whose for_each is unknown.
	UnknownBlocks(block *config.BoundBlock)
}

// Turn identifies one of the nested blocks of a type, such as one iteration of a dynamic block.
type Turn struct {
	// Position is the block's index among those of its type, in source order.
	Position int
	// Iterator and Element are set in a dynamic block. Element is the key or index of the iterator's value in for_each.
	Iterator cty.Value
	Element  addrs.Key
}

// decode evaluates a body into an object of its schema's type. marked has the marks of the for_each values of the enclosing dynamic blocks, and is applied
// to each argument that is set.
func (f *frame) decode(body *config.Bound, marked ...cty.ValueMarks) (cty.Value, hcl.Diagnostics) {
	return f.decodeInto(body.Schema.EmptyMembers(), body, nil, marked)
}

// decodeInto is decode for an object that has members already. If names is not nil, it evaluates only the arguments and blocks that are in it.
func (f *frame) decodeInto(members map[string]cty.Value, body *config.Bound, names map[string]bool, marked []cty.ValueMarks) (cty.Value, hcl.Diagnostics) {
	var diags hcl.Diagnostics
	for _, argument := range body.Sorted {
		if names != nil && !names[argument.Name] {
			continue
		}
		value, moreDiags := f.decodeArgument(argument, body.Schema.Attributes[argument.Name])
		members[argument.Name], diags = value.WithMarks(marked...), append(diags, moreDiags...)
	}
	written := map[string]*blockList{}
	for _, block := range body.Blocks {
		if names != nil && !names[block.Type] {
			continue
		}
		if written[block.Type] == nil {
			written[block.Type] = &blockList{nested: block.Nested}
		}
		diags = append(diags, written[block.Type].add(block, f, marked)...)
	}
	if diags.HasErrors() {
		return cty.UnknownVal(body.Schema.Type()), diags
	}
	for name, nested := range body.Schema.Blocks {
		if names == nil {
			diags = append(diags, written[name].checkCount(name, nested, body.Range)...)
		}
	}
	for name, list := range written {
		// An attribute that is written as blocks stays null if there turn out to be none.
		if list.isUnknown {
			members[name] = cty.UnknownVal(body.Schema.Type().AttributeType(name)).WithMarks(list.marks...)
		} else if len(list.objects) > 0 {
			members[name] = list.nested.Collect(list.objects, list.labels)
		}
	}
	return cty.ObjectVal(members), diags
}

// decodeSafely is decode for a caller that does not recover from a panic.
func (f *frame) decodeSafely(body *config.Bound) (value cty.Value, diags hcl.Diagnostics) {
	defer diag.Recover(&diags, body.Range)
	return f.decode(body)
}

func (f *frame) decodeArgument(argument *hcl.Attribute, attribute *schema.Attribute) (cty.Value, hcl.Diagnostics) {
	value, diags := f.meter.Value(argument.Expr, f.context)
	if f.visitor != nil {
		if diags.HasErrors() {
			value = cty.NilVal
		}
		return f.visitor.Argument(argument, attribute, value), nil
	}
	if diags.HasErrors() {
		return cty.DynamicVal, diags
	}
	if diags := f.meter.Hold(value, attribute.ConfigType(), argument.Expr.Range()); diags != nil {
		return cty.DynamicVal, diags
	}
	value, err := quick.Convert(f.meter.Bounds(), value, attribute.ConfigType())
	if inner, ok := errors.AsType[cty.PathError](err); ok {
		path := append(cty.GetAttrPath(argument.Name), inner.Path...)
		return cty.DynamicVal, about(argument.Expr, f.context, "Incorrect attribute value type", "The value of %s does not fit: %s.", addrs.FormatPath(path), err)
	}
	if err != nil {
		return cty.DynamicVal, about(argument.Expr, f.context, "Incorrect attribute value type", "The value of %s does not fit: %s.", argument.Name, err)
	}
	if attribute.Required && value.IsNull() {
		return value, about(argument.Expr, f.context, "Missing required argument", "%q is required, but its value is null.", argument.Name)
	}
	// Modules pass null for an attribute that only some releases of a provider take.
	if !attribute.Required && !attribute.Optional && value.IsKnown() && !value.IsNull() {
		return value, diag.Error(argument.NameRange, "Argument cannot be set", "The provider decides the value of %q.", argument.Name)
	}
	return value, diags
}

// about returns an error that carries its expression and context, so that the values involved can be shown.
func about(expr hcl.Expression, context *hcl.EvalContext, summary, detail string, args ...any) hcl.Diagnostics {
	diags := diag.Error(expr.Range(), summary, detail, args...)
	diags[0].Expression, diags[0].EvalContext = expr, context
	return diags
}

// blockList gathers the nested blocks of one type.
type blockList struct {
	nested  *schema.Nested
	objects []cty.Value
	labels  []string
	places  []hcl.Range
	// isUnknown is set if a dynamic block's for_each is unknown, and marks are then that value's marks.
	isUnknown bool
	marks     []cty.ValueMarks
}

func (l *blockList) add(block *config.BoundBlock, f *frame, outer []cty.ValueMarks) hcl.Diagnostics {
	if block.ForEach == nil {
		return l.addOne(block, f, Turn{}, outer)
	}
	collection, diags := f.meter.Value(block.ForEach, f.context)
	collection, marked := collection.Unmark()
	switch {
	case diags.HasErrors():
		return diags
	case collection.IsNull():
		return about(block.ForEach, f.context, "Invalid dynamic for_each value", "for_each is null. For no blocks, give an empty list.")
	case !collection.CanIterateElements() && collection.Type() != cty.DynamicPseudoType:
		return about(block.ForEach, f.context, "Invalid dynamic for_each value", "for_each needs a collection, not a %s.", collection.Type().FriendlyName())
	case !collection.IsKnown():
		if f.visitor != nil {
			f.visitor.UnknownBlocks(block)
		}
		l.isUnknown, l.marks = true, append(l.marks, marked)
		return append(diags, f.deferred.asRisks(block)...)
	case collection.LengthInt() > 0 && f.deferred.in(block) != nil:
		return f.deferred.in(block)
	}
	if diags := f.meter.AddBlocks(collection.LengthInt(), block.ForEach.Range()); diags != nil {
		return diags
	}
	first := len(l.objects)
	for key, value := range values.Elements(collection) {
		turn := Turn{Iterator: iteratorOf(key.WithMarks(marked), value.WithMarks(marked))}
		if f.visitor != nil {
			turn.Element = addrs.ElementKey(collection, key, len(l.objects)-first)
		}
		if diags = l.addOne(block, f.iterating(block, turn.Iterator), turn, append(slices.Clip(outer), marked)); diags.HasErrors() {
			return diags
		}
	}
	return diags
}

func iteratorOf(key, value cty.Value) cty.Value {
	return cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})
}

func (f *frame) iterating(block *config.BoundBlock, iterator cty.Value) *frame {
	inner := *f
	inner.context = f.context.NewChild()
	inner.context.Variables = map[string]cty.Value{block.Iterator: iterator}
	return &inner
}

func (l *blockList) addOne(block *config.BoundBlock, f *frame, turn Turn, marked []cty.ValueMarks) hcl.Diagnostics {
	if f.visitor != nil {
		inner := *f
		turn.Position = len(l.objects)
		f, inner.visitor = &inner, f.visitor.Block(block, turn)
	}
	object, diags := f.decode(block.Body, marked...)
	l.objects, l.places = append(l.objects, object), append(l.places, block.Body.Range)
	if block.Label == nil || diags.HasErrors() {
		return diags
	}
	label, diags := f.meter.Value(block.Label, f.context)
	if diags.HasErrors() {
		return diags
	}
	label, err := quick.Convert(f.meter.Bounds(), label, cty.String)
	if err != nil || !label.IsKnown() || label.IsNull() || label.IsMarked() || slices.Contains(l.labels, label.AsString()) {
		return about(block.Label, f.context, "Invalid block label", "Each %s block needs a label of its own that is known and not sensitive.", block.Type)
	}
	l.labels = append(l.labels, label.AsString())
	return nil
}

// checkCount checks the number of nested blocks against the schema's minimum and maximum. A nil list has no blocks.
func (l *blockList) checkCount(name string, nested *schema.Nested, parent hcl.Range) hcl.Diagnostics {
	var places []hcl.Range
	if l != nil {
		places = l.places
	}
	most := nested.MaxItems
	if nested.IsSingle() {
		most = 1
	}
	switch {
	case l != nil && l.isUnknown:
	case len(places) < nested.MinItems:
		return diag.Error(parent, "Too few "+name+" blocks", "This block needs at least %d of them.", nested.MinItems)
	case most > 0 && len(places) > most:
		return diag.Error(places[most], "Too many "+name+" blocks", "There can be at most %d of them.", most)
	}
	return nil
}
