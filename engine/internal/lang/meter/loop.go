package meter

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

// loop is a for expression. It leaves to hcl a collection that is unknown, and any condition or key that has to be converted or is at fault.
type loop struct {
	// ForExpr holds the copies of the key, the value and the condition.
	*hclsyntax.ForExpr
	program    *program
	collection *operand
	// ticksToTest is the price of each turn, and ticksToKeep the further price of one that the condition lets through.
	ticksToTest, ticksToKeep int

	// variables is the source that stands for key and value, and depth is its bit.
	variables  sources
	depth      int
	key, value cty.Value
	// turn counts from 1, since turn 0 tests the condition with unknown variables, as hcl does. It is -1 while hcl runs the loop.
	turn, turns int
	startedAt   int
}

func (c *copier) loop(written *hclsyntax.ForExpr) hclsyntax.Expression {
	c.charge(ticksPerLoop)
	l := &loop{ForExpr: new(*written), program: c.program, depth: len(c.loops), variables: volatile}
	if l.depth < loopBits {
		l.variables = 1 << l.depth
	}
	c.builds = false
	l.collection = c.operand(written.CollExpr)
	if c.builds {
		// The collection is measured because nested loops can name a value and double it at each level.
		l.collection.expr = &measured{Expression: l.collection.expr, program: c.program}
	}
	outer := c.from
	c.loops = append(c.loops, l)
	l.ticksToTest = c.ticksOf(func() {
		c.charge(ticksPerTurn)
		l.CondExpr = c.copy(written.CondExpr)
	})
	l.ticksToKeep = c.ticksOf(func() {
		if c.charge(quick.TicksPerElement); written.KeyExpr != nil {
			c.charge(quick.TicksPerAttribute)
		}
		l.KeyExpr, l.ValExpr = c.copy(written.KeyExpr), c.copy(written.ValExpr)
	})
	if written.KeyExpr != nil {
		c.charge(quick.TicksPerObject)
	}
	c.loops, c.builds = c.loops[:l.depth], true
	c.from = outer | c.from&^(l.variables&^volatile)
	return l
}

// enter gives the variables their values for a turn.
func (l *loop) enter(turn int, key, value cty.Value) {
	l.turn, l.key, l.value = turn, key, value
	if l.program.clock++; l.variables != volatile {
		l.program.changedAt[l.depth] = l.program.clock
	}
}

func (l *loop) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	p := l.program
	l.collection.evaluate(p, context)
	elements, ok := l.collection.Elements(p)
	// All turns are paid for before the first one runs.
	if !p.afford(len(elements)*l.ticksToTest, l) {
		return cty.DynamicVal, nil
	}
	if !ok {
		return l.byLibrary(context, 0)
	}
	run := gathering{loop: l, outer: context, diags: slices.Clip(l.collection.diags)}
	l.turns, l.startedAt = 1+len(elements), p.clock+1
	if l.CondExpr != nil && !run.probe() {
		return l.byLibrary(context, len(elements))
	}
	for i, element := range elements {
		var key cty.Value
		if l.KeyVar != "" {
			key = l.collection.Key(i)
		}
		if run.enter(1+i, key, element); !run.add() {
			return l.byLibrary(context, len(elements))
		}
	}
	return run.result().WithSameMarks(append(run.marked, l.collection.Value)...), run.diags
}

// gathering is one run of a loop.
type gathering struct {
	*loop
	// context serves for every turn, until a diagnostic refers to it.
	outer, context *hcl.EvalContext
	diags          hcl.Diagnostics
	seenDiags      int

	elements  []cty.Value
	members   map[string]cty.Value
	groups    map[string][]cty.Value
	isUnknown bool
	// marked has the conditions and keys whose marks pass to the result.
	marked []cty.Value
}

func (g *gathering) enter(turn int, key, value cty.Value) {
	g.loop.enter(turn, key, value)
	if g.context == nil || len(g.diags) > g.seenDiags {
		g.context, g.seenDiags = g.outer.NewChild(), len(g.diags)
		g.context.Variables = make(map[string]cty.Value, 2)
	}
	if g.KeyVar != "" {
		g.context.Variables[g.KeyVar] = key
	}
	g.context.Variables[g.ValVar] = value
}

func (g *gathering) evaluate(expr hclsyntax.Expression) cty.Value {
	value, diags := expr.Value(g.context)
	if len(diags) > 0 {
		// They are kept, with the context of the turn.
		const stepsToKeep = 10
		g.program.Pay(stepsToKeep * limits.TicksPerStep)
		g.diags = append(g.diags, diags...)
	}
	return value
}

func (g *gathering) unmark(value cty.Value) cty.Value {
	if !value.IsMarked() {
		return value
	}
	g.program.Pay(limits.TicksPerStep)
	g.marked = append(g.marked, value)
	plain, _ := value.Unmark()
	return plain
}

func isCondition(value cty.Value) bool {
	return !value.IsNull() && (value.Type() == cty.Bool || value.Type() == cty.DynamicPseudoType)
}

// probe reports whether the condition can be evaluated at all.
func (g *gathering) probe() bool {
	g.enter(0, cty.DynamicVal, cty.DynamicVal)
	condition, diags := g.CondExpr.Value(g.context)
	return len(diags) == 0 && isCondition(condition)
}

// add runs one turn, and reports false if the loop is for hcl to run.
func (g *gathering) add() bool {
	if g.CondExpr != nil {
		switch condition := g.unmark(g.evaluate(g.CondExpr)); {
		case values.IsFalse(condition):
			return true
		case !values.IsTrue(condition):
			g.isUnknown = true
			return isCondition(condition) && !g.program.isSpent()
		}
	}
	if !g.program.afford(g.ticksToKeep, g.loop) {
		return false
	}
	if g.KeyExpr == nil {
		g.elements = append(g.elements, g.evaluate(g.ValExpr))
		return true
	}
	key := g.unmark(g.evaluate(g.KeyExpr))
	if !key.IsKnown() {
		g.isUnknown = true
		return true
	}
	name, ok := quick.Text(key)
	return ok && g.program.afford(len(name)/quick.BytesPerTick, g.loop) && g.put(name, g.evaluate(g.ValExpr))
}

func (g *gathering) put(name string, value cty.Value) bool {
	if g.members == nil {
		g.members, g.groups = map[string]cty.Value{}, map[string][]cty.Value{}
	}
	if g.Group {
		g.groups[name] = append(g.groups[name], value)
		return true
	}
	count := len(g.members)
	g.members[name] = value
	return len(g.members) > count
}

func (g *gathering) result() cty.Value {
	switch {
	case g.isUnknown:
		return cty.DynamicVal
	case g.KeyExpr == nil:
		return cty.TupleVal(g.elements)
	}
	for name, group := range g.groups {
		g.members[name] = cty.TupleVal(group)
	}
	return cty.ObjectVal(g.members)
}

func (l *loop) byLibrary(context *hcl.EvalContext, turns int) (cty.Value, hcl.Diagnostics) {
	const stepsPerTurn = 4
	p, collection := l.program, l.collection.evaluated()
	if collection.value.Type().IsSetType() {
		p.fails(p.skim(collection.value), l.Range())
	}
	if !p.afford((1+turns)*(stepsPerTurn*limits.TicksPerStep+l.ticksToTest+l.ticksToKeep), l) {
		return cty.DynamicVal, nil
	}
	expr := *l.ForExpr
	expr.CollExpr, expr.KeyExpr, expr.ValExpr, expr.CondExpr = collection, l.entered(l.KeyExpr), l.entered(l.ValExpr), l.entered(l.CondExpr)
	return expr.Value(context)
}

// entering is a part of a loop that hcl runs. It takes the variables from the context that hcl has made.
type entering struct {
	hclsyntax.Expression
	loop *loop
}

func (l *loop) entered(part hclsyntax.Expression) hclsyntax.Expression {
	if part == nil {
		return nil
	}
	return entering{part, l}
}

func (e entering) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	e.loop.enter(-1, context.Variables[e.loop.KeyVar], context.Variables[e.loop.ValVar])
	return e.Expression.Value(context)
}

// variable is a reference to the key or the value of a loop.
type variable struct {
	*hclsyntax.ScopeTraversalExpr
	meter *Meter
	root  *cty.Value
}

func (v *variable) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if value, ok := values.Follow(*v.root, v.Traversal[1:]); ok {
		return value, nil
	}
	return v.meter.byLibrary(v.ScopeTraversalExpr, context)
}
