package trace

import (
	"cmp"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/facts"
)

// Kind says what a term is.
type Kind int

// The kinds of term.
const (
	// Known is a value with nothing unknown in it.
	Known Kind = iota
	// Leaf is what no expression computes: an object's attribute, a data source's result, a variable that
	// is not supplied, or a symbol of a repetition that is not known. Its parts are whatever it depends on.
	Leaf
	// Concatenation strings its parts together.
	Concatenation
	// Collection has a key and then an item for each of its items.
	Collection
	// Call applies the function or operator of that name to its parts.
	Call
	// Condition has a condition and its two results.
	Condition
	// Conversion converts its first part to the named type. The other parts are the declaration's defaults.
	Conversion
)

// Term says how a value comes about. Terms share their parts, and must not be changed.
type Term struct {
	Kind  Kind
	Name  string
	Value cty.Value
	Parts []*Term
	// Digest is the same for two terms exactly if they are the same term, also across revisions. Their
	// values are then equal, whatever the leaves turn out to be.
	Digest string
	// Site is where the value is written. It is the zero Site for a part that no expression has by itself.
	Site Site
	// Read is set on the leaf for a data source's result. Its address is no part of the digest.
	Read Attribute

	// IsSensitive is set if the value is sensitive as a whole.
	IsSensitive bool
	// These two hold for a term if they hold for any of its parts.
	HoldsSensitive, HasLeaves bool
	// MayBeNew is an object that the plan changes, so that a leaf may be known only after apply. IsNew is set
	// if a real plan is then sure not to know the whole value, whatever the other leaves are.
	IsNew    bool
	MayBeNew *eval.Instance
}

// Equals reports whether a term of a later revision has the value of an earlier one, which may be nil.
func (t *Term) Equals(earlier *Term) bool {
	return earlier != nil && t.Digest == earlier.Digest && t.MayBeNew == nil
}

// at returns the term if it has a site, and otherwise a copy with this one.
func (t *Term) at(s Site) *Term {
	if t.Site.Expr != nil {
		return t
	}
	copied := *t
	copied.Site = s
	return &copied
}

// sensitiveIf returns the term, or a copy that is sensitive.
func (t *Term) sensitiveIf(isSensitive bool) *Term {
	if !isSensitive || t.IsSensitive {
		return t
	}
	copied := *t
	copied.IsSensitive, copied.HoldsSensitive = true, true
	return &copied
}

// NewTerm makes a term of any kind but Known.
func NewTerm(kind Kind, name string, parts ...*Term) *Term {
	term, encoded := &Term{Kind: kind, Name: name, Parts: parts, HasLeaves: kind == Leaf}, appendText(make([]byte, 0, usualEncoding), byte(kind), name)
	for _, part := range parts {
		encoded = append(encoded, part.Digest...)
		term.HoldsSensitive, term.HasLeaves = term.HoldsSensitive || part.HoldsSensitive, term.HasLeaves || part.HasLeaves
		term.IsNew, term.MayBeNew = term.IsNew || (part.IsNew && term.needs(part)), cmp.Or(term.MayBeNew, part.MayBeNew)
	}
	term.Digest = digestOf(encoded)
	return term
}

// needs reports whether a term is sure to be unknown while a part is. A condition or a function that picks
// may pass the part over, and a function of a collection may need only its keys or its length.
func (t *Term) needs(part *Term) bool {
	for part.Kind == Conversion {
		part = part.Parts[0]
	}
	switch known := facts.Of(t.Name); t.Kind {
	case Concatenation, Collection, Conversion:
		return true
	case Call:
		isComputed := values.IsIdentifier(t.Name) && t.Name != "for" && known.Picks == facts.Nothing && known.Result != facts.Reused
		return isComputed && (part.Kind != Collection || known.Decoder != "")
	default:
		return false
	}
}

// KnownTerm makes the term of a value that is wholly known. Marks make no difference to it.
func KnownTerm(value cty.Value) *Term {
	plain, marks := values.UnmarkDeep(value)
	digest := digestOf(appendValue(append(make([]byte, 0, usualEncoding), byte(Known)), plain))
	return &Term{Kind: Known, Value: value, Digest: digest, IsSensitive: value.IsMarked(), HoldsSensitive: len(marks) > 0}
}

func textTerm(text string) *Term { return KnownTerm(cty.StringVal(text)) }
