package meter

import (
	"reflect"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/facts"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

// boxed is a large template variable that is within the limits. Each call of a template searches all its variables for marks and against the limits, and
// the instances of a block are often all given one table. A box ends that search, and is made only when its content changes.
type boxed struct{ given, unmarked cty.Value }

// box carries all the marks of its content.
var box = cty.Capsule("template variable", reflect.TypeFor[boxed]())

// Unboxed returns the value of a template variable as the meter hands it to templatefile and templatestring. Taking the marks off a box takes them off its content.
func Unboxed(variable cty.Value) cty.Value {
	if variable.Type() != box {
		return variable
	}
	plain, _ := variable.Unmark()
	content := plain.EncapsulatedValue().(*boxed)
	if variable.IsMarked() {
		return content.given
	}
	return content.unmarked
}

// boxing is an expression that gives one variable to a template, or with isMany an object of them.
type boxing struct {
	hclsyntax.Expression
	call   *call
	isMany bool
}

// withBoxing returns the second argument of a template's call, with a boxing around each part that may stay the same while others change.
func (c *call) withBoxing(vars hclsyntax.Expression) hclsyntax.Expression {
	switch vars := vars.(type) {
	case *hclsyntax.ObjectConsExpr:
		return changed(vars, func(e *hclsyntax.ObjectConsExpr) {
			e.Items = slices.Clone(e.Items)
			for i, item := range e.Items {
				e.Items[i].ValueExpr = &boxing{item.ValueExpr, c, false}
			}
		})
	case *hclsyntax.FunctionCallExpr:
		if facts.Of(facts.Name(vars)).Picks == facts.Merged && !vars.ExpandFinal {
			return changed(vars, func(e *hclsyntax.FunctionCallExpr) {
				e.Args = slices.Clone(e.Args)
				for i, arg := range e.Args {
					e.Args[i] = c.withBoxing(arg)
				}
			})
		}
	}
	return &boxing{vars, c, true}
}

func (c *copier) boxing(written boxing) hclsyntax.Expression {
	if written.Expression = c.copy(written.Expression); !written.isMany {
		written.Expression = &measured{Expression: written.Expression, program: c.program}
	}
	return &written
}

func (b *boxing) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	value, diags := b.Expression.Value(context)
	if len(diags) > 0 || values.Length(value) == 0 {
		return value, diags
	}
	if _, isBuiltIn := b.call.find(context); !isBuiltIn {
		return value, nil
	}
	if !b.isMany {
		return b.boxOf(value, b.Expression.(*measured).size), nil
	}
	if value.IsMarked() || !values.HasNames(value) || !b.call.program.Pay(quick.TicksPerObject+values.Length(value)*quick.TicksPerAttribute) {
		return value, nil
	}
	variables := values.Attributes(value)
	for name, variable := range variables {
		if size, ok := b.call.program.Measure(variable); ok {
			variables[name] = b.boxOf(variable, size)
		}
	}
	return cty.ObjectVal(variables), nil
}

func (b *boxing) boxOf(variable cty.Value, size limits.Size) cty.Value {
	const leastElements = 32
	switch {
	case size.Elements < leastElements:
	case !size.HasMarks:
		return cty.CapsuleVal(box, &boxed{variable, variable})
	case b.call.program.Pay(limits.WalksPerCall * size.Steps() * limits.TicksPerStep):
		unmarked, marks := variable.UnmarkDeep()
		return cty.CapsuleVal(box, &boxed{variable, unmarked}).WithMarks(marks)
	}
	return variable
}
