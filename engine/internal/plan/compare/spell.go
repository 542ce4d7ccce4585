package compare

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/schema"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/facts"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/provider"
)

// A stand-in takes the place of an unknown string in the pretend state and for providers. It is the
// unknown's term, written out with a named hole for each part that is not known, such as
// "⟨aws_s3_bucket.data.arn⟩/*". No expression ever sees one.
const (
	holeStart, holeEnd = "⟨", "⟩"
	// itemsStart begins the one item that stands for all those of an unknown collection of strings.
	itemsStart = holeStart + "…"

	// A term that is deeper or longer is one hole. The depth keeps within a Web Worker's stack.
	maxSpellingDepth = 48
	maxSpellingBytes = 1 << 20
)

// speller writes the stand-ins of both revisions. Two unknowns get the same one only if they are equal.
type speller struct {
	bounds   limits.Bounds
	byDigest map[string]string
	standIns map[string]standIn
	// base is set for the later revision, whose speller starts as a copy of that one.
	base *speller
	// journal has what the later revision has asked for beyond the base's stand-ins, since it was last taken.
	journal journal
}

// standIn is what is known about the text of one.
type standIn struct {
	// signature tells apart the values that would be written alike: it is the digest of a hole's term, or
	// else names the encodings that a text's holes have gone through.
	signature string
	isHole    bool
	// hidesHoles is set if some have gone through base64, so that its characters are not all fixed.
	hidesHoles bool
	// pieces are the texts that it strings together, if it does.
	pieces []string
	// decoder is the function that returns the value which the text encodes, if it encodes one.
	decoder string
	// isUnordered is set for a policy, whose lists are sets.
	isUnordered bool
}

func newSpeller(bounds limits.Bounds) *speller {
	return &speller{bounds: bounds, byDigest: map[string]string{}, standIns: map[string]standIn{}}
}

func (s *speller) clone() *speller {
	return &speller{bounds: s.bounds, byDigest: maps.Clone(s.byDigest), standIns: maps.Clone(s.standIns)}
}

// claim reserves a text for a stand-in. It reports false if the text already stands for something else.
func (s *speller) claim(text string, claimed standIn) bool {
	earlier, isTaken := s.standIns[text]
	if !isTaken {
		s.standIns[text] = claimed
	}
	isGranted := !isTaken || earlier.signature == claimed.signature
	s.noteClaim(text, claimed, isGranted)
	return isGranted
}

// holeNames keeps a name from ending a hole, or the JSON string that it may stand in.
var holeNames = strings.NewReplacer(`"`, "'", `\`, "/", holeStart, "<", holeEnd, ">")

// hole returns a stand-in with a name. Where that stands for something else already, it adds a number.
func (s *speller) hole(start, name, digest string) string {
	name, claimed := start+holeNames.Replace(name), standIn{signature: digest, isHole: true}
	if s.claim(name+holeEnd, claimed) {
		return name + holeEnd
	}
	text, isSpelt := s.byDigest[name+digest]
	if !isSpelt {
		text = s.numbered(name, claimed)
		s.byDigest[name+digest] = text
	}
	s.noteText(name+digest, text, !isSpelt)
	return text
}

func (s *speller) numbered(name string, claimed standIn) string {
	first, with := 2, func(number int) string { return fmt.Sprintf("%s #%d%s", name, number, holeEnd) }
	if doubtful := name + " (may differ)" + holeEnd; s.base != nil {
		if first++; s.claim(doubtful, claimed) {
			return doubtful
		}
	}
	// Numbers are taken in order, and thousands of holes may have one name.
	taken := sort.Search(len(s.standIns), func(i int) bool { return !s.standIns[with(first+i)].isHole })
	if taken > 0 {
		// This fails, and so tells the journal that no lower number was free.
		s.claim(with(first+taken-1), claimed)
	}
	s.claim(with(first+taken), claimed)
	return with(first + taken)
}

// text returns the stand-in for a term that is not known.
func (r *revision) text(term *trace.Term) string {
	text, ok := r.byDigest[term.Digest]
	if ok {
		r.noteText(term.Digest, text, false)
		return text
	}
	var spelt standIn
	if r.depth++; r.depth <= maxSpellingDepth {
		text, spelt, ok = r.spell(term)
	}
	if r.depth--; !ok || len(text) > maxSpellingBytes || !r.claim(text, spelt) {
		text = r.hole(holeStart, term.Print(secretsIn()), term.Digest)
	}
	r.byDigest[term.Digest] = text
	r.noteText(term.Digest, text, true)
	return text
}

// asString returns the text or stand-in for a term that is about to be converted to a string anyway.
func (r *revision) asString(term *trace.Term) string {
	for term.Kind == trace.Conversion && len(term.Parts) == 1 && term.Name == cty.String.FriendlyName() {
		term = term.Parts[0]
	}
	if term.Kind == trace.Known {
		return trace.TextOf(term.Value)
	}
	return r.text(term)
}

// spell writes a term as text with holes. It reports false for a term that can only be one hole.
func (r *revision) spell(term *trace.Term) (text string, spelt standIn, ok bool) {
	switch {
	case term.Kind == trace.Concatenation:
		var joined strings.Builder
		for _, part := range term.Parts {
			piece := r.asString(part)
			if joined.WriteString(piece); joined.Len() > maxSpellingBytes || (part.Kind == trace.Known && strings.Contains(piece, holeStart)) {
				return "", spelt, false
			}
			r.absorb(&spelt, piece)
			spelt.pieces = append(spelt.pieces, piece)
		}
		return joined.String(), spelt, true
	case term.Kind == trace.Call && facts.Of(term.Name).Decoder != "" && len(term.Parts) == 1:
		return r.encoded(term)
	case term.Kind == trace.Leaf && term.Read.Instance != nil:
		return r.rendered(term.Read)
	case term.Kind == trace.Leaf && len(term.Parts) == 1 && term.Parts[0].Kind == trace.Known:
		// An object's attribute holds the stand-in that it was given.
		text = values.Text(term.Parts[0].Value)
		spelt, ok = r.standIns[text]
	}
	return text, spelt, ok
}

// absorb notes that a stand-in holds a text, which may be another one.
func (s *speller) absorb(outer *standIn, text string) {
	if inner := s.standIns[text]; !inner.isHole {
		outer.signature, outer.hidesHoles = outer.signature+inner.signature, outer.hidesHoles || inner.hidesHoles
	}
}

func (r *revision) encoded(call *trace.Term) (string, standIn, bool) {
	spelt, room := standIn{signature: call.Name, decoder: facts.Of(call.Name).Decoder, hidesHoles: strings.HasPrefix(call.Name, "base64")}, maxSpellingBytes
	argument := r.structure(call.Parts[0], &spelt, &room)
	if room < 0 || r.isHole(argument) {
		return "", spelt, false
	}
	text, ok := r.call(call.Name, argument)
	return values.Text(text), spelt, ok
}

// structure returns a term as objects and tuples, with stand-ins for what is not known. The outer
// stand-in absorbs them. It takes what it writes from the room.
func (r *revision) structure(term *trace.Term, outer *standIn, room *int) cty.Value {
	const bytesPerItem = 16
	if *room -= bytesPerItem; term.Kind == trace.Known {
		plain, _ := values.UnmarkDeep(term.Value)
		return plain
	}
	if term.Kind != trace.Collection || r.depth >= maxSpellingDepth || *room < 0 {
		text := r.text(term)
		r.absorb(outer, text)
		*room -= len(text)
		return cty.StringVal(text)
	}
	var keys []addrs.Key
	var items []cty.Value
	r.depth++
	for i := 0; i < len(term.Parts); i += 2 {
		key, _ := addrs.KeyOf(term.Parts[i].Value)
		keys, items = append(keys, key), append(items, r.structure(term.Parts[i+1], outer, room))
	}
	r.depth--
	return collect(keys, items)
}

// collect makes an object of items that have names, and otherwise a tuple.
func collect(keys []addrs.Key, items []cty.Value) cty.Value {
	named := map[string]cty.Value{}
	for i, key := range keys {
		if name, ok := key.(addrs.StringKey); ok {
			named[string(name)] = items[i]
		}
	}
	if len(named) == 0 {
		return cty.TupleVal(items)
	}
	return cty.ObjectVal(named)
}

// rendered asks a data source that only arranges its arguments into a document, with stand-ins among them.
func (r *revision) rendered(read trace.Attribute) (text string, spelt standIn, ok bool) {
	instance, resourceType := read.Instance, read.Instance.Addr.Resource.Type
	name, _ := trace.CutName(read.Path)
	if body, ok := r.terms.TemplateOf(instance); ok && name == "rendered" {
		// The provider converts the variables first, so only the same arguments are sure to give the same text.
		inner := r.terms.Of(body)
		text, spelt, ok = r.spell(inner)
		spelt.signature += r.terms.Question(read).Digest
		return text, spelt, ok
	}
	isPolicy := resourceType == "aws_iam_policy_document" || resourceType == "google_iam_policy"
	if instance.Addr.Resource.Mode != addrs.Data || len(read.Path) != 1 || (!isPolicy && !trace.IsCloudInit(resourceType)) {
		return "", spelt, false
	}
	config, _ := marks.Split(r.filler().config(instance, cty.NilVal), marks.Sensitive)
	if !values.IsWhollyKnown(config) {
		return "", spelt, false
	}
	reading, diags := instance.Provider.Read(context.Background(), instance.Block.Type, provider.ReadRequest{Config: config, Stored: cty.NullVal(config.Type())})
	value, _ := trace.Follow(reading.Value, read.Path)
	spelt.signature = resourceType
	for _, part := range cty.DeepValues(config) {
		if piece, ok := values.String(part); ok {
			r.absorb(&spelt, piece)
			spelt.pieces = append(spelt.pieces, piece)
		}
	}
	switch isZipped := !member(config, "gzip").RawEquals(cty.False); {
	case isPolicy:
		spelt.decoder, spelt.isUnordered, spelt.pieces = "jsondecode", true, nil
	case spelt.hidesHoles:
	case isZipped:
		spelt.decoder, spelt.hidesHoles = "base64gunzip", true
	case !member(config, "base64_encode").RawEquals(cty.False):
		spelt.decoder, spelt.hidesHoles = "base64decode", true
	}
	// Any other attribute, such as the id, is a checksum of the document, which would be made up.
	text, ok = values.String(value)
	return text, spelt, ok && !diags.HasErrors() && slices.Contains([]string{"json", "minified_json", "policy_data", "rendered"}, name)
}

// computed fills what a provider leaves unknown in an unmarked object.
func (s *speller) computed(instance *eval.Instance, value cty.Value) cty.Value {
	return values.FillUnknowns(value, func(path cty.Path, ty cty.Type) cty.Value {
		if ty == cty.String || ty == cty.DynamicPseudoType {
			name := instance.Addr.String() + "." + addrs.FormatPath(path)
			return cty.StringVal(s.hole(holeStart, name, name))
		}
		if nested := blocksAt(instance.Block.Type.Schema, path); nested != nil && !instance.Block.Type.Open {
			return nested.Collect(nil, nil)
		}
		return cty.NullVal(ty)
	})
}

// blocksAt returns the nested blocks at which a path ends, or nil.
func blocksAt(block *schema.Block, path cty.Path) (found *schema.Nested) {
	for _, step := range path {
		named, isAttribute := step.(cty.GetAttrStep)
		if found = nil; isAttribute {
			if found = block.Blocks[named.Name]; found == nil {
				return nil
			}
			block = found.Block
		}
	}
	return found
}

// withNulls leaves out the unknowns that have no stand-in.
func withNulls(value cty.Value) cty.Value {
	return values.FillUnknowns(value, func(_ cty.Path, ty cty.Type) cty.Value {
		// Nested blocks are never null.
		if (ty.IsListType() || ty.IsSetType()) && ty.ElementType().IsObjectType() {
			return values.Sequence(ty, nil)
		}
		return cty.NullVal(ty)
	})
}
