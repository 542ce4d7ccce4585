package meter

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

// The nodes in this file take parts out of values, and put them into objects.

// byLibrary has hcl evaluate a node for which there is no short way. An error takes longer to make than most values, and try or a loop can make many.
func (m *Meter) byLibrary(expr hclsyntax.Expression, context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	const stepsPerError = 4
	value, diags := expr.Value(context)
	m.afford((1+min(1, len(diags))*stepsPerError)*limits.TicksPerStep, expr)
	return value, diags
}

type steps struct {
	*hclsyntax.RelativeTraversalExpr
	meter *Meter
}

func (s steps) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	source, diags := s.Source.Value(context)
	if value, ok := values.Follow(source, s.Traversal); ok {
		return value, diags
	}
	expr := *s.RelativeTraversalExpr
	expr.Source = &evaluated{expr.Source, source, diags}
	return s.meter.byLibrary(&expr, context)
}

type index struct {
	*hclsyntax.IndexExpr
	meter *Meter
}

func (i index) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	collection, diags := i.Collection.Value(context)
	key, keyDiags := i.Key.Value(context)
	if value, ok := values.Index(collection, key); ok && i.meter.Pay(len(values.Text(key))/quick.BytesPerTick) {
		return value, append(diags, keyDiags...)
	}
	err := i.meter.bounds.CheckNumber(key)
	// In a map, "5e12345" is only a name.
	if ty := collection.Type(); ty.IsListType() || ty.IsTupleType() {
		err = cmp.Or(err, i.meter.bounds.CheckNumeral(values.Text(key)))
	}
	if i.meter.fails(err, i.Key.Range()) {
		return cty.DynamicVal, nil
	}
	expr := *i.IndexExpr
	expr.Collection, expr.Key = &evaluated{expr.Collection, collection, diags}, &evaluated{expr.Key, key, keyDiags}
	return i.meter.byLibrary(&expr, context)
}

type splat struct {
	// SplatExpr holds the copy of what follows the [*].
	*hclsyntax.SplatExpr
	program *program
	source  *operand
	// path is what follows the [*], if isPath says that it has only names and literal keys.
	path         hcl.Traversal
	isPath       bool
	ticksForEach int
}

func (c *copier) splat(written *hclsyntax.SplatExpr) hclsyntax.Expression {
	s := &splat{SplatExpr: new(*written), program: c.program, source: c.operand(written.Source)}
	s.path, s.isPath = pathFrom(written.Item, written.Each)
	outer := c.from
	s.ticksForEach = c.ticksOf(func() { s.Each = c.copy(written.Each) })
	c.from = outer | c.from&^splatItem
	c.charge(ticksPerTuple)
	return s
}

func pathFrom(item, expr hclsyntax.Expression) (hcl.Traversal, bool) {
	if relative, ok := expr.(*hclsyntax.RelativeTraversalExpr); ok {
		path, ok := pathFrom(item, relative.Source)
		return append(path, relative.Traversal...), ok
	}
	return nil, expr == item
}

func (s *splat) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	p := s.program
	s.source.evaluate(p, context)
	if value, ok := s.follow(); ok {
		return value, nil
	}
	expr, source := *s.SplatExpr, s.source.evaluated()
	if source.value.Type().IsSetType() {
		p.fails(p.payForWalks(source.value, 1), s.Range())
	}
	if !p.afford((2+values.Length(source.value))*(limits.TicksPerStep+s.ticksForEach), s) {
		return cty.DynamicVal, nil
	}
	expr.Source = source
	return expr.Value(context)
}

// follow takes the path from each element of a known list, set or tuple.
func (s *splat) follow() (cty.Value, bool) {
	source, p := s.source.Value, s.program
	ty := source.Type()
	if !s.isPath || len(s.source.diags) > 0 || (!ty.IsTupleType() && !ty.IsListType() && !ty.IsSetType()) {
		return cty.NilVal, false
	}
	elements, ok := s.source.Elements(p)
	if !ok || len(elements) == 0 || !p.Pay(len(elements)*(quick.TicksPerElement+ticksPerAttribute*len(s.path))) {
		return cty.NilVal, false
	}
	found := make([]cty.Value, len(elements))
	for i, element := range elements {
		if found[i], ok = values.Follow(element, s.path); !ok {
			return cty.NilVal, false
		}
	}
	if ty.IsTupleType() {
		return cty.TupleVal(found).WithSameMarks(source), true
	}
	list, ok := quick.ListOf(p, found[0].Type(), found)
	return list.WithSameMarks(source), ok
}

// namedItems is an object constructor whose keys are all literal.
type namedItems struct {
	*hclsyntax.ObjectConsExpr
	names []string
}

// withNames returns a namedItems for the copy if all the original keys are literal, and otherwise the copy itself.
func withNames(copied *hclsyntax.ObjectConsExpr, written []hclsyntax.ObjectConsItem) hclsyntax.Expression {
	names := make([]string, len(written))
	for i, item := range written {
		key, ok := item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr)
		if !ok || key.ForceNonLiteral {
			return copied
		}
		if text, ok := literalText(key.Wrapped); ok {
			names[i] = text.AsString()
		} else if names[i] = cty.NormalizeString(hcl.ExprAsKeyword(key.Wrapped)); names[i] == "" {
			return copied
		}
	}
	return &namedItems{copied, names}
}

func (o *namedItems) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	var diags hcl.Diagnostics
	attributes := make(map[string]cty.Value, len(o.Items))
	for i, item := range o.Items {
		value, moreDiags := item.ValueExpr.Value(context)
		attributes[o.names[i]], diags = value, append(diags, moreDiags...)
	}
	return cty.ObjectVal(attributes), diags
}

// isAbsent reports whether a part is sure to fail because it asks for a name that an object or a map lacks. try and can then need no error to be made.
func isAbsent(part hclsyntax.Expression) bool {
	switch part := part.(type) {
	case *memo:
		return isAbsent(part.Expression)
	case steps:
		return isAbsent(part.Source)
	case index:
		return isAbsent(part.Collection)
	case *variable:
		value, ok := *part.root, true
		for i := 1; ok && i < len(part.Traversal); i++ {
			_, isName := part.Traversal[i].(hcl.TraverseAttr)
			mayLack := isName && !value.IsMarked() && (value.IsNull() || values.HasNames(value))
			if value, ok = values.Follow(value, part.Traversal[i:i+1]); !ok {
				return mayLack
			}
		}
	}
	return false
}
