package funcs

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
)

// builtin is a function's definition, without the wrapper that all share: fast conversion of arguments, limits, and errors that show neither a secret nor
// a stack trace.
type builtin struct {
	// name is set for the language's own functions. It becomes the description, by which the meter knows that a quick form may stand in.
	name     string
	params   []function.Parameter
	variadic *function.Parameter
	// call gets arguments of the parameters' types, which may be null, unknown or marked.
	call func(args []cty.Value) (cty.Value, error)
}

func from(fn function.Function) *builtin {
	return &builtin{params: fn.Params(), variadic: fn.VarParam(), call: fn.Call}
}

// checking puts a check of the arguments before the call.
func (b *builtin) checking(check func(args []cty.Value) error) *builtin {
	call := b.call
	b.call = func(args []cty.Value) (cty.Value, error) {
		if err := check(args); err != nil {
			return cty.NilVal, err
		}
		return call(args)
	}
	return b
}

// rewriting changes the arguments before the call.
func (b *builtin) rewriting(rewrite func(args []cty.Value) []cty.Value) *builtin {
	call := b.call
	b.call = func(args []cty.Value) (cty.Value, error) { return call(rewrite(args)) }
	return b
}

// shortcut adds a fast path before the call. The call handles the arguments that the fast path declines.
func (b *builtin) shortcut(attempt func(args []cty.Value) (cty.Value, bool)) *builtin {
	call := b.call
	b.call = func(args []cty.Value) (cty.Value, error) {
		if result, ok := attempt(args); ok {
			return result, nil
		}
		return call(args)
	}
	return b
}

// sealed is a capsule type that hides an argument from hcl and cty, which would convert it in quadratic time and walk all of it in search of marks, even
// to take one element.
var sealed cty.Type

func init() {
	sealed = cty.CapsuleWithOps("value", reflect.TypeFor[cty.Value](), &cty.CapsuleOps{
		ExtensionData: func(key any) any {
			if key == customdecode.CustomExpressionDecoder {
				return customdecode.CustomExpressionDecoderFunc(evaluateSealed)
			}
			return nil
		},
	})
}

func evaluateSealed(expr hcl.Expression, scope *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	value, diags := expr.Value(scope)
	if diags.HasErrors() {
		return cty.NilVal, diags
	}
	return seal(value), diags
}

func seal(value cty.Value) cty.Value { return cty.CapsuleVal(sealed, &value) }

// Call calls a function of the table with values in place of expressions.
func Call(fn function.Function, args ...cty.Value) (cty.Value, error) {
	wrapped := make([]cty.Value, len(args))
	for i, arg := range args {
		wrapped[i] = seal(arg)
	}
	return fn.Call(wrapped)
}

// Declare makes a function fit for the table, with the conversions, limits and errors that all there share.
func Declare(bounds limits.Bounds, fn function.Function) function.Function {
	return from(fn).function(bounded{bounds})
}

func (b *builtin) function(within bounded) function.Function {
	spec := &function.Spec{
		Description: b.name,
		Type:        function.StaticReturnType(cty.DynamicPseudoType),
		Impl:        func(args []cty.Value, _ cty.Type) (cty.Value, error) { return b.run(within, args) },
	}
	for _, param := range b.params {
		spec.Params = append(spec.Params, sealedParameter(param))
	}
	if b.variadic != nil {
		spec.VarParam = new(sealedParameter(*b.variadic))
	}
	return function.New(spec)
}

func sealedParameter(param function.Parameter) function.Parameter {
	outer := function.Parameter{Name: param.Name, Description: param.Type.FriendlyNameForConstraint(), Type: sealed, AllowMarked: true}
	if param.Type.IsCapsuleType() {
		// An expression or a type, which has a decoder of its own.
		outer.Type = param.Type
	}
	return outer
}

func (b *builtin) run(within bounded, wrapped []cty.Value) (result cty.Value, err error) {
	args := slices.Clone(wrapped)
	defer func() {
		if cause := recover(); cause != nil {
			err = function.PanicError{Value: cause}
		}
		if err != nil {
			err = presentable(err, args)
		}
	}()
	for i, arg := range wrapped {
		if arg.Type() != sealed {
			continue
		}
		param := b.variadic
		if i < len(b.params) {
			param = &b.params[i]
		}
		if args[i], err = within.convertArgument(*arg.EncapsulatedValue().(*cty.Value), param.Type, i); err != nil {
			args = nil
			return cty.NilVal, err
		}
	}
	if result, err = b.call(args); err != nil {
		if _, isAbsent := errors.AsType[files.AbsentError](err); isAbsent {
			// The file exists, so a real plan has no error here.
			return cty.DynamicVal.WithSameMarks(args...), nil
		}
		return cty.NilVal, err
	}
	return result, within.checkResult(result)
}

func (b bounded) convertArgument(value cty.Value, want cty.Type, index int) (cty.Value, error) {
	if err := b.CheckNumber(value); err != nil {
		return cty.NilVal, err
	}
	converted, err := b.convert(value, want)
	if err != nil {
		return cty.NilVal, argumentError(index, err)
	}
	return converted, nil
}

// checkResult looks only at the outside of a result: its parts came through the same check.
func (b bounded) checkResult(result cty.Value) error {
	result, ok := values.Known(result)
	switch {
	case !ok:
		return nil
	case result.Type() == cty.String:
		return b.Check(limits.ValueBytes, len(result.AsString()))
	case result.CanIterateElements():
		return b.Check(limits.ValueElements, result.LengthInt())
	}
	return b.CheckNumber(result)
}

var errWithheld = errors.New("the reason is not shown, because it could reveal a sensitive or ephemeral argument")

// presentable rewrites the errors that a user must not see as they are.
func presentable(err error, args []cty.Value) error {
	if crash, ok := err.(function.PanicError); ok { //nolint:errorlint // Only the call's own panic.
		err = fmt.Errorf("the arguments are out of its range (%v)", crash.Value)
	}
	if !slices.ContainsFunc(args, isSecret) {
		return err
	}
	if cause := unanswerable(err); cause != nil {
		return cause
	}
	if argument, ok := errors.AsType[function.ArgError](err); ok {
		return function.NewArgError(argument.Index, errWithheld)
	}
	return errWithheld
}

// isSecret reports whether an argument is a marked primitive, which an error might quote.
func isSecret(arg cty.Value) bool { return arg.IsMarked() && arg.Type().IsPrimitiveType() }

// unanswerable returns the cause of an error that OpenTofu would not have had, such as an exceeded limit, or nil. try and can must not catch one, since
// the fallback would be an invented value.
func unanswerable(err error) error {
	if exceeded, ok := errors.AsType[limits.ExceededError](err); ok {
		return exceeded
	}
	for _, cause := range []error{files.ErrOutside, errNoHome, errCharsetLeftOut} {
		if errors.Is(err, cause) {
			return cause
		}
	}
	return nil
}

// argumentError blames an argument, unless that would hide an unanswerable cause: an ArgError
// cannot be unwrapped.
func argumentError(index int, err error) error {
	if unanswerable(err) != nil {
		return err
	}
	return function.NewArgError(index, err)
}
