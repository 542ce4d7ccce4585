package funcs

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/meter"
)

// renderer holds templatefile and templatestring as they are at one depth of nesting.
type renderer struct {
	reader fileReader
	table  map[string]function.Function
	meter  *meter.Meter
	depth  int
	// nested is shared by all templates within the outermost one. It is nil at depth 0.
	nested *nesting
}

type nesting struct {
	rendered int
	// exceeded stays set, because hcl goes on to the next call after one fails.
	exceeded error
}

func (n *nesting) enter(bounds limits.Bounds, depth int) error {
	if n == nil {
		return nil
	}
	n.rendered++
	n.exceeded = cmp.Or(n.exceeded, bounds.Check(limits.TemplateDepth, depth), bounds.Check(limits.NestedTemplates, n.rendered))
	return n.exceeded
}

func (r *renderer) functions() map[string]*builtin {
	return map[string]*builtin{
		"templatefile":   {params: parameters{textParam("path"), rawParam("vars")}, call: r.templateFile},
		"templatestring": {params: parameters{textParam("data"), rawParam("vars")}, call: r.templateString},
	}
}

// templateFile implements templatefile. The result is sensitive as a whole if any variable is, used or not.
func (r *renderer) templateFile(args []cty.Value) (cty.Value, error) {
	vars, secrecy := values.UnmarkDeep(args[1])
	if ready, err := renderable(args); !ready {
		return cty.DynamicVal.WithMarks(secrecy), err
	}
	template, err := LoadTemplate(r.reader.folder, values.Text(args[0]))
	if err != nil {
		return cty.NilVal, err
	}
	result, err := r.render(template, vars)
	if err != nil && len(secrecy) > 0 && unanswerable(err) == nil {
		// With their marks back on, the variables stay out of the error.
		_, masked := r.render(template, args[1])
		err = cmp.Or(masked, errWithheld)
	}
	return result.WithMarks(secrecy).WithSameMarks(args[0]), err
}

// templateString implements templatestring. The result is sensitive only if the template uses a sensitive variable.
func (r *renderer) templateString(args []cty.Value) (cty.Value, error) {
	if ready, err := renderable(args); !ready {
		return cty.DynamicVal, err
	}
	template, diags := ParseTemplate(r.meter.Bounds(), values.Text(args[0]), InlineTemplate)
	if diags.HasErrors() {
		return cty.NilVal, nestedError(diags)
	}
	result, err := r.render(template, args[1])
	return result.WithSameMarks(args...), err
}

func renderable(args []cty.Value) (bool, error) {
	for i, arg := range args {
		if arg.IsNull() {
			return false, nullArgument(i)
		}
	}
	return args[0].IsKnown() && args[1].IsKnown(), nil
}

func (r *renderer) render(template *Template, vars cty.Value) (cty.Value, error) {
	variables, err := TemplateVariables(vars)
	if err != nil {
		return cty.DynamicVal, function.NewArgError(1, err)
	}
	if diags := template.missing(variables); diags.HasErrors() {
		return cty.DynamicVal, function.NewArgError(1, nestedError(diags))
	}
	if err := r.nested.enter(r.meter.Bounds(), r.depth); err != nil {
		return cty.DynamicVal, err
	}
	scope := template.Scope(variables, r.table)
	if template.nests {
		scope = scope.NewChild()
		scope.Functions = map[string]function.Function{}
		bounded{r.meter.Bounds()}.register(scope.Functions, (&renderer{r.reader, r.table, r.meter, r.depth + 1, cmp.Or(r.nested, new(nesting))}).functions())
	}
	result, diags := r.meter.Value(template.Expr, scope)
	if !diags.HasErrors() {
		return result, nil
	}
	if cause := unanswerableIn(diags); cause != nil && r.depth > 0 {
		// Only the outermost template adds its position, or the message would repeat at each level.
		return cty.DynamicVal, cause
	}
	return cty.DynamicVal, nestedError(diags)
}

// TemplateVariables turns the second argument of templatefile into variables, each with the marks of
// the whole.
func TemplateVariables(vars cty.Value) (map[string]cty.Value, error) {
	plain, ok := values.Known(vars)
	if ty := plain.Type(); !ok || (!ty.IsMapType() && !ty.IsObjectType()) {
		return nil, errors.New("it must be a map or an object")
	}
	variables := make(map[string]cty.Value, plain.LengthInt())
	for name, value := range values.Members(plain) {
		if valid := values.IsIdentifier(name); !valid && vars.IsMarked() {
			return nil, errWithheld
		} else if !valid {
			return nil, fmt.Errorf("%q cannot name a variable: a name is a letter, then letters, digits, _ and -", name)
		}
		variables[name] = meter.Unboxed(value).WithSameMarks(vars)
	}
	return variables, nil
}
