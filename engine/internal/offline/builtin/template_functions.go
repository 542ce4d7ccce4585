package builtin

import (
	"errors"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/lang/funcs"
)

// templateFunctionNames are those of today's functions that version 2.2.0 of the provider has.
const templateFunctionNames = `abs base64decode base64encode base64gzip base64sha256 base64sha512 basename bcrypt ceil chomp
	chunklist cidrhost cidrnetmask cidrsubnet coalesce coalescelist compact concat contains csvdecode dirname distinct element
	file filebase64 filebase64sha256 filebase64sha512 fileexists filemd5 filesha1 filesha256 filesha512 flatten floor format
	formatdate formatlist indent index join jsondecode jsonencode keys length log lookup lower matchkeys max md5 merge min
	pathexpand pow replace reverse rsadecrypt setintersection setproduct setunion sha1 sha256 sha512 signum slice sort split
	substr templatefile timeadd timestamp title tobool tolist tomap tonumber toset tostring transpose trimspace upper urlencode
	uuid values zipmap`

func templateFunctions(host Host) map[string]function.Function {
	env := funcs.Env{Folder: host.Folder, Meter: host.templateBudget}
	if host.System != nil {
		env.Applying = &funcs.Impure{Now: host.System.Now, Random: host.System.Random(), Bcrypt: host.System.Bcrypt}
	}
	current := funcs.Table(env)
	table := map[string]function.Function{
		"list": retired(current["tolist"], func(args []cty.Value) (cty.Value, error) { return cty.TupleVal(args), nil }),
		"map":  retired(current["tomap"], objectOfPairs),
	}
	for name := range strings.FieldsSeq(templateFunctionNames) {
		table[name] = current[name]
	}
	return table
}

// retired builds list or map, which the language has since dropped, from their successors.
func retired(successor function.Function, gather func([]cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		VarParam: &function.Parameter{Name: "values", Type: cty.DynamicPseudoType, AllowNull: true},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			gathered, err := gather(args)
			if err != nil {
				return cty.NilVal, err
			}
			return funcs.Call(successor, gathered)
		},
	})
}

func objectOfPairs(args []cty.Value) (cty.Value, error) {
	pairs := map[string]cty.Value{}
	for i := 0; i+1 < len(args) && args[i].Type() == cty.String && !args[i].IsNull(); i += 2 {
		pairs[args[i].AsString()] = args[i+1]
	}
	if len(pairs)*2 != len(args) {
		return cty.NilVal, errors.New("it takes pairs of a distinct string and a value")
	}
	return cty.ObjectVal(pairs), nil
}
