package meter

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/facts"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

// stepsPerCall is the price of a call that hcl makes, beyond that of its arguments.
const stepsPerCall = 7

// call is a function call. It charges for the arguments before hcl or cty works on them.
type call struct {
	*hclsyntax.FunctionCallExpr
	program *program
	name    string
	facts   facts.Function
	quick   quick.Function
	// args has nil for a type, which is read and not evaluated. operands has the same, as the quick form takes them.
	args     []*operand
	operands []*quick.Operand
	// misspelt is hcl's error for an unknown function, since finding a suggestion for the name is slow.
	misspelt *hcl.Diagnostic
}

func (c *copier) call(written *hclsyntax.FunctionCallExpr) hclsyntax.Expression {
	name := facts.Name(written)
	made := &call{FunctionCallExpr: written, program: c.program, name: name, facts: facts.Of(name), quick: quick.Of(name)}
	c.charge(ticksPerCall)
	for i, arg := range written.Args {
		if i == 1 && made.facts.TakesType {
			// The defaults in a type have no variables to read.
			made.args, made.operands = append(made.args, nil), append(made.operands, nil)
			continue
		}
		if i == 1 && made.facts.Renders && !written.ExpandFinal {
			arg = made.withBoxing(arg)
		}
		copied := c.operand(arg)
		made.args, made.operands = append(made.args, copied), append(made.operands, &copied.Operand)
	}
	// A template may call anything, but only while applying does any function give two results for the same arguments.
	if made.facts.IsImpure || made.facts.IsOfWrapper || (made.facts.Renders && !c.isPlanning()) {
		c.from |= volatile
	}
	c.builds = c.builds || made.facts.Picks == facts.Merged || made.facts.Picks == facts.Concatenated || made.facts.Result == facts.Generated
	return made
}

// find reports whether the context has the function, and whether that is the language's own.
func (c *call) find(context *hcl.EvalContext) (isFound, isBuiltIn bool) {
	for ; context != nil; context = context.Parent() {
		if found, ok := context.Functions[c.Name]; ok {
			return true, found.Description() == c.name && !c.program.isTrial
		}
	}
	return false, false
}

func (c *call) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	isFound, isBuiltIn := c.find(context)
	switch {
	case !isFound:
		return c.unknown(context)
	case c.facts.Catches:
		return c.attempt(context, isBuiltIn)
	}
	if c.evaluateArguments(context) && isBuiltIn {
		if value, ok := c.quickly(); ok {
			return value, nil
		}
	}
	return c.byLibrary(context)
}

func (c *call) unknown(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if c.misspelt == nil || context == nil {
		// hcl evaluates no argument of a function that it does not find.
		value, diags := c.FunctionCallExpr.Value(context)
		if context != nil {
			c.misspelt = new(*diags[0])
		}
		return value, diags
	}
	c.program.afford(stepsPerCall*limits.TicksPerStep, c)
	again := *c.misspelt
	again.EvalContext = context
	return cty.DynamicVal, hcl.Diagnostics{&again}
}

// evaluateArguments reports whether all arguments are values without diagnostics.
func (c *call) evaluateArguments(context *hcl.EvalContext) bool {
	isClean := true
	for _, arg := range c.args {
		if arg != nil {
			arg.evaluate(c.program, context)
		}
		isClean = isClean && arg != nil && len(arg.diags) == 0
	}
	return isClean && !c.program.isSpent()
}

func (c *call) quickly() (cty.Value, bool) {
	p, operands := c.program, c.operands
	if c.ExpandFinal {
		last := operands[len(operands)-1]
		elements, ok := last.Elements(p)
		if !ok || last.Value.IsMarked() || values.HasNames(last.Value) || !p.Pay(len(elements)*ticksPerCall) {
			return cty.NilVal, false
		}
		operands = slices.Clone(operands[:len(operands)-1])
		for _, element := range elements {
			operands = append(operands, &quick.Operand{Value: element})
		}
	}
	value, ok := c.quick.Call(p, operands)
	if !ok || c.facts.Result == facts.Reused {
		return value, ok
	}
	// The function itself words the error for a result that is too large.
	if value.Type() == cty.String {
		return value, p.bounds.Check(limits.ValueBytes, len(values.Text(value))) == nil
	}
	return value, value.Type().IsPrimitiveType() || p.bounds.Check(limits.ValueElements, values.Length(value)) == nil
}

func (c *call) byLibrary(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	p, expr := c.program, *c.FunctionCallExpr
	expr.Args = slices.Clone(expr.Args)
	args := make([]cty.Value, 0, len(c.args))
	for i, arg := range c.args {
		if arg == nil {
			// The meter remembers an exceeded limit, so the error can be dropped here.
			_ = p.CheckType(expr.Args[i])
			continue
		}
		if p.isSpent() || !p.allows(c.payFor(i), arg.expr) {
			return cty.DynamicVal, nil
		}
		expr.Args[i] = arg.evaluated()
		if plain, _ := arg.Value.Unmark(); c.ExpandFinal && i == len(c.args)-1 && values.Length(plain) > 0 {
			args = append(args, plain.AsValueSlice()...)
		} else {
			args = append(args, arg.Value)
		}
	}
	steps := stepsPerCall + len(args)
	if c.facts.Price != nil {
		steps += c.facts.Price(p.bounds, args)
	}
	if p.fails(p.spend(steps), c.Range()) {
		return cty.DynamicVal, nil
	}
	value, diags := expr.Value(context)
	var err error
	switch c.facts.Result {
	case facts.Made:
		err = p.produce(value)
	case facts.Generated:
		err = p.generate(value)
	case facts.Repeating:
		err = p.skim(value)
	case facts.Reused:
	}
	if p.fails(err, c.Range()) {
		return cty.DynamicVal, nil
	}
	return value, diags
}

// payFor charges for an argument by how the function uses it. Most functions walk the whole value.
func (c *call) payFor(position int) error {
	const bytesCountedPerStep = 3
	p, value := c.program, c.args[position].Value
	switch {
	case c.facts.Walks == facts.Counts && !value.Type().IsSetType():
		return p.spend(len(values.Text(value)) / bytesCountedPerStep)
	case c.facts.Walks == facts.Indexes && position == 0:
		return nil
	case c.facts.Walks == facts.Skims:
		size, err := p.size(value)
		if size.HasMarks {
			// Taking them off makes a copy.
			return cmp.Or(err, p.spend(limits.WalksPerCall*size.Steps()))
		}
		return cmp.Or(err, p.tick(size.Ticks()))
	}
	return p.weigh(value)
}

// attempt is try or can, whose arguments are evaluated in turn.
func (c *call) attempt(context *hcl.EvalContext, isBuiltIn bool) (cty.Value, hcl.Diagnostics) {
	p, expr := c.program, *c.FunctionCallExpr
	isTry := c.facts.Picks == facts.FirstValid
	isBuiltIn = isBuiltIn && !c.ExpandFinal && (isTry || len(c.args) == 1)
	if isBuiltIn && !isTry {
		if value, ok := c.matches(context); ok {
			return value, nil
		}
	}
	evaluated := 0
	for isBuiltIn && evaluated < len(c.args) {
		arg := c.args[evaluated]
		if evaluated++; isAbsent(arg.expr) && p.Pay(2*ticksPerAttribute) {
			if !isTry {
				return cty.False, nil
			}
			continue
		}
		arg.evaluate(p, context)
		if len(arg.diags) == 0 {
			if value, ok := quick.Attempted(p, &arg.Operand, isTry); ok {
				return value, nil
			}
		}
		// An error with an Extra may be one that must not be caught.
		if !arg.diags.HasErrors() || slices.ContainsFunc(arg.diags, func(diagnostic *hcl.Diagnostic) bool { return diagnostic.Extra != nil }) {
			break
		}
		if !isTry {
			return cty.False, nil
		}
	}
	if !p.afford((stepsPerCall+len(c.args))*limits.TicksPerStep, c) {
		return cty.DynamicVal, nil
	}
	expr.Args = make([]hclsyntax.Expression, len(c.args))
	for i, arg := range c.args {
		if expr.Args[i] = arg.expr; i < evaluated && !isAbsent(arg.expr) {
			expr.Args[i] = arg.evaluated()
		}
		expr.Args[i] = skimmed{expr.Args[i], p.Meter}
	}
	return expr.Value(context)
}

// matches answers can(regex(…)) without making the error of a text that does not match.
func (c *call) matches(context *hcl.EvalContext) (cty.Value, bool) {
	part, _ := c.args[0].expr.(*memo)
	if part == nil {
		return cty.NilVal, false
	}
	inner, _ := part.Expression.(*call)
	if inner == nil || inner.name != "regex" || inner.ExpandFinal {
		return cty.NilVal, false
	}
	if _, isBuiltIn := inner.find(context); !isBuiltIn || !c.program.Pay(part.ticks) || !inner.evaluateArguments(context) {
		return cty.NilVal, false
	}
	matches, ok := quick.Matches.Call(c.program, inner.operands)
	// can drops the marks of its argument.
	matches, _ = matches.Unmark()
	return matches, ok
}
