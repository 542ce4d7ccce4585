package meter

import (
	"maps"
	"reflect"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/facts"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

// box is the type of a large template variable that is within the limits and has no marks. Each call of a template searches all its variables for
// both, and the instances of a block are often all given one table. A box ends that search, and is made only when its content changes.
var box = cty.Capsule("template variable", reflect.TypeFor[cty.Value]())

// Unboxed returns the value of a template variable as the meter hands it to templatefile and templatestring.
func Unboxed(variable cty.Value) cty.Value {
	if variable.Type() != box {
		return variable
	}
	return *variable.EncapsulatedValue().(*cty.Value)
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
		if facts.Name(vars) == "merge" && !vars.ExpandFinal {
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

func (b *boxing) Value(context *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	value, diags := b.Expression.Value(context)
	if len(diags) > 0 || value.IsMarked() || values.Length(value) == 0 {
		return value, diags
	}
	if _, isBuiltIn := b.call.find(context); !isBuiltIn {
		return value, nil
	}
	if !b.isMany {
		return b.boxed(value), nil
	}
	variables := maps.Collect(values.Members(value))
	if len(variables) == 0 || !b.call.program.Pay(quick.TicksPerObject+len(variables)*quick.TicksPerAttribute) {
		return value, nil
	}
	for name, variable := range variables {
		variables[name] = b.boxed(variable)
	}
	return cty.ObjectVal(variables), nil
}

func (b *boxing) boxed(variable cty.Value) cty.Value {
	const leastElements = 32
	if variable.Type().IsPrimitiveType() {
		return variable
	}
	if size, ok := b.call.program.Measure(variable); !ok || size.HasMarks || size.Elements < leastElements {
		return variable
	}
	return cty.CapsuleVal(box, &variable)
}
