package compare

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/schema"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/plan"
)

// revision traces the values on one side of a comparison.
type revision struct {
	*speller
	terms    *trace.Terms
	objects  map[*eval.Instance]object
	readings map[*eval.Instance]*readingMemo
	secrets  map[*schema.Block]trace.IsSecret
	// functions is made on first use.
	functions map[string]function.Function
	// depth is that of the term which is being spelt.
	depth int
}

// object is what has been planned for an instance.
type object struct {
	// identity is its address in the base revision.
	identity string
	// before and after are its unmarked values, with stand-ins. after has unknowns only where it may change.
	before, after cty.Value
	// change is nil if it stays as it was.
	change *plan.Change
}

func newRevision(shared *speller) *revision {
	r := &revision{speller: shared, objects: map[*eval.Instance]object{}, readings: map[*eval.Instance]*readingMemo{}, secrets: map[*schema.Block]trace.IsSecret{}}
	r.terms = &trace.Terms{Planned: r.leaf}
	return r
}

// leaf returns the term of an attribute. One that the plan leaves unknown has the term that it had in the base
// revision, and is flagged as new.
func (r *revision) leaf(read trace.Attribute) *trace.Term {
	planned, ok := r.objects[read.Instance]
	if !ok {
		return nil
	}
	value, exists := trace.Follow(planned.after, read.Path)
	// An open type has only what is written. Its provider decides the rest.
	isKept := planned.change == nil || (values.IsWhollyKnown(value) && (!value.IsNull() || !planned.change.Type.Open))
	if !isKept {
		value, exists = trace.Follow(planned.before, read.Path)
	}
	term := trace.NewTerm(trace.Leaf, planned.identity+trace.FormatKeys(read.Path))
	if read.Instance.Addr.Resource.Mode != addrs.Managed {
		term = r.terms.Question(read)
	} else if exists && !value.IsNull() && values.IsWhollyKnown(value) {
		term = trace.NewTerm(trace.Leaf, term.Name, trace.KnownTerm(value))
	}
	if isKept {
		return term
	}
	flagged, change := *term, planned.change
	name, _ := trace.CutName(read.Path)
	// What is unknown only through a doubt, a real plan may well know to be as it was.
	flagged.IsNew = change.Uncertainty == "" && !change.Doubts[name].IsSet() && (change.Action != plan.Update || len(change.Doubts) == 0)
	flagged.MayBeNew = read.Instance
	return &flagged
}
