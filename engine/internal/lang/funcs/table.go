// Package funcs holds the built-in functions of the language, with the same results as OpenTofu's. It reads files, the time and randomness only through
// the Env that it is given.
package funcs

import (
	"io"
	"time"

	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/meter"
)

// Env is all that functions know of the world.
type Env struct {
	Folder *files.Folder
	// PlanTime is what plantimestamp returns. If it is zero, that is unknown.
	PlanTime time.Time
	// Applying is nil while planning, and timestamp, uuid and bcrypt are then unknown.
	Applying *Impure
	// Meter pays for the templates that are rendered, and has the bounds of all functions. If it is nil,
	// the table has one of its own, with the bounds of the folder.
	Meter *meter.Meter
}

// Impure is where the functions that differ on each call get their results.
type Impure struct {
	Now    func() time.Time
	Random io.Reader
	// Bcrypt returns stored if that is a hash of the password, and otherwise a new hash.
	Bcrypt func(password, stored string, cost int) (string, error)
}

// Table returns every built-in function, by its name and under core::, for an hcl.EvalContext. Outside
// an expression, use Call. Templates see the functions that the caller adds to the map.
func Table(env Env) map[string]function.Function {
	if env.Meter == nil {
		env.Meter = meter.New(env.Folder.Bounds())
	}
	table, b, reader := map[string]function.Function{}, bounded{env.Meter.Bounds()}, fileReader{env.Folder}
	for _, group := range []map[string]*builtin{
		libraryFunctions(), b.assumeFunctions(), cidrFunctions(), b.collectionFunctions(), b.conversionFunctions(),
		cryptoFunctions(), b.documentFunctions(), b.encodingFunctions(), fallbackFunctions(),
		b.indexingFunctions(), markFunctions(), b.repeatingFunctions(), textFunctions(),
		reader.functions(), impureFunctions(env), (&renderer{reader: reader, table: table, meter: env.Meter}).functions(),
	} {
		b.register(table, group)
	}
	return table
}

// bounded has the functions whose work depends on the limits of the run.
type bounded struct{ limits.Bounds }

func (b bounded) register(table map[string]function.Function, builtins map[string]*builtin) {
	for name, builtin := range builtins {
		builtin.name = name
		table[name] = builtin.function(b)
		table["core::"+name] = table[name]
	}
}

// libraryFunctions are those in which the libraries and OpenTofu agree.
func libraryFunctions() map[string]*builtin {
	return map[string]*builtin{
		"abs":             from(stdlib.AbsoluteFunc),
		"ceil":            from(stdlib.CeilFunc),
		"chomp":           from(stdlib.ChompFunc),
		"chunklist":       from(stdlib.ChunklistFunc),
		"coalescelist":    from(stdlib.CoalesceListFunc),
		"compact":         from(stdlib.CompactFunc),
		"concat":          from(stdlib.ConcatFunc),
		"flatten":         from(stdlib.FlattenFunc),
		"floor":           from(stdlib.FloorFunc),
		"formatdate":      from(stdlib.FormatDateFunc),
		"jsonencode":      from(stdlib.JSONEncodeFunc),
		"keys":            from(stdlib.KeysFunc),
		"log":             from(stdlib.LogFunc),
		"lower":           from(stdlib.LowerFunc),
		"max":             from(stdlib.MaxFunc),
		"min":             from(stdlib.MinFunc),
		"pow":             from(stdlib.PowFunc),
		"regex":           from(stdlib.RegexFunc),
		"reverse":         from(stdlib.ReverseListFunc),
		"setintersection": from(stdlib.SetIntersectionFunc),
		"setsubtract":     from(stdlib.SetSubtractFunc),
		"setunion":        from(stdlib.SetUnionFunc),
		"signum":          from(stdlib.SignumFunc).checking(wholeNumber(0)),
		"slice":           from(stdlib.SliceFunc),
		"sort":            from(stdlib.SortFunc),
		"strrev":          from(stdlib.ReverseFunc),
		"substr":          from(stdlib.SubstrFunc),
		"timeadd":         from(stdlib.TimeAddFunc),
		"title":           from(stdlib.TitleFunc),
		"trim":            from(stdlib.TrimFunc),
		"trimprefix":      from(stdlib.TrimPrefixFunc),
		"trimspace":       from(stdlib.TrimSpaceFunc),
		"trimsuffix":      from(stdlib.TrimSuffixFunc),
		"upper":           from(stdlib.UpperFunc),
		"values":          from(stdlib.ValuesFunc),
		"yamlencode":      from(ctyyaml.YAMLEncodeFunc),
		"zipmap":          from(stdlib.ZipmapFunc),
	}
}

// wholeNumber refuses a fraction, which newer releases of the library accept and OpenTofu does not.
func wholeNumber(index int) func([]cty.Value) error {
	return func(args []cty.Value) error {
		number, ok := values.Known(args[index])
		if !ok {
			return nil
		}
		_, err := toInt(number, index)
		return err
	}
}
