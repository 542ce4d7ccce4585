package compare

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/quick"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/plan"
)

// unknowns are those in one argument or output.
type unknowns struct {
	// terms has each of them, by its path.
	terms map[string]*trace.Term
	// unspelt has, by path, the digest of all that the stand-ins do not show: each unknown that is no
	// string, and the type of a collection that any type would do for.
	unspelt map[string]string
	// pending has the terms that depend on what the plan changes, by their stand-ins.
	pending map[string]*trace.Term
}

// isNew reports whether a real plan is sure not to know one of them either.
func (u unknowns) isNew() bool {
	for _, term := range u.terms {
		if term.IsNew {
			return true
		}
	}
	return false
}

// filler puts stand-ins in the place of unknown strings, and notes each unknown that it meets.
type filler struct {
	*revision
	met map[string]unknowns
}

func (r *revision) filler() filler { return filler{r, map[string]unknowns{}} }

// config returns an instance's arguments, filled. Unknowns that are no strings stay unknown. Their value may be given, or else is cty.NilVal.
func (f filler) config(instance *eval.Instance, given cty.Value) cty.Value {
	return f.terms.Decode(instance, given, func(argument trace.Argument) cty.Value {
		if argument.Block != nil {
			f.meet(argument, f.terms.Blocks(argument.Site, argument.Block), cty.EmptyObject)
			return cty.DynamicVal
		}
		want := argument.Schema.ConfigType()
		filled, err := quick.Convert(f.bounds, f.value(argument, argument.Value(), want), want)
		if err != nil {
			f.meet(argument, f.terms.Of(argument.Site), cty.EmptyObject)
			return cty.UnknownVal(argument.Schema.ValueType())
		}
		return filled
	})
}

func (f filler) unknownsIn(at trace.Argument) unknowns {
	if f.met[at.Name()].terms == nil {
		f.met[at.Name()] = unknowns{map[string]*trace.Term{}, map[string]string{}, map[string]*trace.Term{}}
	}
	return f.met[at.Name()]
}

// value fills the value of an argument, or of a part of one, which is to be converted to the wanted type.
func (f filler) value(at trace.Argument, value cty.Value, want cty.Type) cty.Value {
	if values.IsWhollyKnown(value) {
		return value
	}
	plain, marked := value.Unmark()
	keys, ok := trace.KeysOf(plain)
	if !ok {
		term := f.terms.Of(at.Site)
		filled := f.meet(at, term, want)
		if filled == cty.NilVal {
			return value
		}
		if term.HoldsSensitive {
			// Several functions drop the mark from an unknown, while the stand-in may spell the secret out.
			filled = filled.Mark(marks.Sensitive)
		}
		return filled.WithMarks(marked)
	}
	if want == cty.DynamicPseudoType && !plain.Type().IsObjectType() && !plain.Type().IsTupleType() {
		f.unknownsIn(at).unspelt[trace.FormatKeys(at.Within)] = plain.Type().FriendlyName()
	}
	items := make([]cty.Value, len(keys))
	for i, key := range keys {
		item, _ := trace.Follow(plain, keys[i:i+1])
		items[i] = f.value(trace.Argument{Site: at.At(key), Within: append(slices.Clip(at.Within), key)}, item, typeOfMember(want, key))
	}
	return collect(keys, items).WithMarks(marked)
}

// meet notes an unknown, and returns its stand-in, or cty.NilVal if no text fits the type.
func (f filler) meet(at trace.Argument, term *trace.Term, want cty.Type) cty.Value {
	met, path := f.unknownsIn(at), trace.FormatKeys(at.Within)
	// Dynamic blocks of one type share a path.
	for met.terms[path] != nil {
		path += " "
	}
	met.terms[path] = term
	standIn := func(of *trace.Term, text string) cty.Value {
		if of.MayBeNew != nil {
			met.pending[text] = of
		}
		return cty.StringVal(text)
	}
	switch items := itemsOfSet(term); {
	case want == cty.String:
		return standIn(term, f.asString(term))
	case want == cty.DynamicPseudoType:
		return standIn(term, f.text(term))
	case !want.IsCollectionType() || want.ElementType() != cty.String:
		met.unspelt[path] = term.Digest
		if term.MayBeNew != nil {
			met.unspelt[path] += " pending"
		}
		return cty.NilVal
	case want.IsSetType() && items != nil:
		var elements []cty.Value
		for item := range slices.Chunk(items, 2) {
			elements = append(elements, standIn(item[1], f.asString(item[1])))
		}
		return cty.TupleVal(elements)
	}
	all := standIn(term, f.hole(itemsStart, term.Print(secretsIn()), term.Digest))
	if want.IsMapType() {
		return cty.MapVal(map[string]cty.Value{all.AsString(): all})
	}
	return cty.TupleVal([]cty.Value{all})
}

// itemsOfSet returns the parts of the collection that a set with unknown elements is made from, or nil.
func itemsOfSet(term *trace.Term) []*trace.Term {
	for len(term.Parts) == 1 && (term.Kind == trace.Conversion || (term.Kind == trace.Call && term.Name == "toset")) {
		term = term.Parts[0]
	}
	if term.Kind != trace.Collection {
		return nil
	}
	return term.Parts
}

func typeOfMember(ty cty.Type, key addrs.Key) cty.Type {
	name, _ := key.(addrs.StringKey)
	switch {
	case ty.IsCollectionType():
		return ty.ElementType()
	case ty.IsObjectType() && ty.HasAttribute(string(name)):
		return ty.AttributeType(string(name))
	}
	return cty.DynamicPseudoType
}

// spellConfig fills an instance's arguments, given their value, and returns the unknowns in each.
func (r *revision) spellConfig(instance *eval.Instance, given plan.Arguments) (cty.Value, map[string]unknowns) {
	// Only what is unknown has a doubt.
	if len(given.Doubts) == 0 && values.IsWhollyKnown(given.Config) {
		return given.Config, nil
	}
	filler := r.filler()
	return filler.config(instance, given.Config), filler.met
}

// spellOutput fills an output of the root module with stand-ins, as spellConfig does for arguments. As in a plan, its value has no marks.
func (r *revision) spellOutput(made *plan.Plan, output *plan.OutputChange) (cty.Value, unknowns) {
	filler, site := r.filler(), r.terms.InModule(made.Evaluation.Root, made.Config.Outputs[output.Name].Value)
	spelt := filler.value(trace.Argument{Site: site, Within: []addrs.Key{addrs.StringKey(output.Name)}}, output.After, cty.DynamicPseudoType)
	if plain, marked := values.UnmarkDeep(spelt); len(marked) == 0 || output.AfterSensitive {
		return plain, filler.met[output.Name]
	}
	// A real plan refuses an output that holds a secret and is not declared sensitive, once it knows it.
	term := r.terms.Of(site)
	return cty.StringVal(r.hole(holeStart, "output."+output.Name, term.Digest)), filler.met[output.Name]
}
