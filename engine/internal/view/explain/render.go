package explain

import (
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/syntax"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/offline/builtin"
	"github.com/planlens/planlens/engine/internal/view/document"
	"github.com/planlens/planlens/engine/internal/view/hole"
)

const (
	// maxRenderDepth keeps a long chain of locals within a Web Worker's stack, and maxRenderSteps ends
	// a text that doubles at each link. What lies beyond either is one hole.
	maxRenderDepth = 48
	maxRenderSteps = 50_000
	maxHoleName    = 60
)

// renderer writes one text, with a token for each part that is unknown or secret.
type renderer struct {
	*Explainer
	depth, steps int
}

func (e *Explainer) render(s trace.Site) string { return (&renderer{Explainer: e}).text(s) }

func (r *renderer) isPlain(s trace.Site) bool {
	return values.IsWhollyKnown(s.Value()) && !r.isSecret(s)
}

// descend increments depth if the limits allow it, and reports whether they did. The caller must then decrement it.
func (r *renderer) descend() bool {
	if r.steps++; r.depth >= maxRenderDepth || r.steps > maxRenderSteps {
		return false
	}
	r.depth++
	return true
}

func (r *renderer) text(s trace.Site) string {
	if r.isPlain(s) {
		return s.Text()
	}
	if text, ok := r.inParts(s); ok {
		return text
	}
	return r.Holes.Token(r.gap(s))
}

// inParts renders a value as text with holes. It reports false if the value can only be shown as a single hole.
func (r *renderer) inParts(s trace.Site) (string, bool) {
	end, concealedBy := r.tracer.Narrow(s)
	if concealedBy != "" || !r.descend() {
		return "", false
	}
	text, ok := r.compose(end)
	r.depth--
	return text, ok
}

// compose renders the kinds of expression that can combine known text with holes.
func (r *renderer) compose(s trace.Site) (string, bool) {
	if r.isPlain(s) {
		return s.Text(), true
	}
	if pieces, ok := s.Pieces(); ok {
		var text strings.Builder
		for _, piece := range pieces {
			text.WriteString(r.piece(piece))
		}
		return text.String(), true
	}
	if inner, ok := s.Rendering(); ok {
		return r.text(inner), true
	}
	if read := s.Attributes(); len(read) == 1 {
		return r.attribute(s, read[0])
	}
	switch expr := s.Expr.(type) {
	case *hclsyntax.ConditionalExpr:
		return r.undecidedIf(s, expr)
	case *hclsyntax.TemplateJoinExpr:
		return r.undecidedFor(s, expr.Tuple.(*hclsyntax.ForExpr))
	}
	return r.function(s)
}

func (r *renderer) piece(p trace.Piece) string {
	switch {
	case !p.IsLiteral:
		return r.text(p.Site)
	case r.isSecret(p.Site):
		return r.Holes.Hide(p.Literal)
	}
	return p.Literal
}

func (r *renderer) function(s trace.Site) (string, bool) {
	function, args := s.Call()
	switch function {
	case "base64encode":
		return r.encoded(s, r.text(args[0]), document.Base64), true
	case "base64gzip":
		return r.encoded(s, r.text(args[0]), document.Base64+" "+document.Gzip), true
	case "jsonencode", "yamlencode":
		text, ok := s.Run(function, r.structure(args[0]))
		return r.unquoteBare(text), ok
	case "chomp", "trimspace":
		return s.Run(function, cty.StringVal(r.text(args[0])))
	case "indent":
		return s.Run(function, args[0].Value(), cty.StringVal(r.text(args[len(args)-1])))
	}
	return "", false
}

// encoded returns one hole that wraps a text with holes in it, since their tokens would not survive the encoding.
func (r *renderer) encoded(s trace.Site, inner, encoding string) string {
	wrapper := r.gap(s)
	wrapper.Encoding, wrapper.Inner = encoding, inner
	return r.Holes.Token(wrapper)
}

// structure returns a value as objects and tuples, with strings that hold tokens in place of its unknown and secret parts.
func (r *renderer) structure(s trace.Site) cty.Value {
	value, _ := values.UnmarkDeep(s.Value())
	if r.isPlain(s) {
		return value
	}
	if value.Type() == cty.String {
		return cty.StringVal(r.text(s))
	}
	keys, ok := s.Keys()
	if !ok || (s.Value().IsMarked() && !r.Reveal) || !r.descend() {
		return r.scalar(s)
	}
	items, named := make([]cty.Value, len(keys)), map[string]cty.Value{}
	for i, key := range keys {
		items[i] = r.structure(s.At(key))
		if name, ok := key.(addrs.StringKey); ok {
			named[string(name)] = items[i]
		}
	}
	if r.depth--; value.Type().IsObjectType() || value.Type().IsMapType() {
		return cty.ObjectVal(named)
	}
	return cty.TupleVal(items)
}

// scalar returns the token for a value that is not known to be a string. If its type is unknown, it may still render as a text with holes.
func (r *renderer) scalar(s trace.Site) cty.Value {
	if s.Value().Type() == cty.DynamicPseudoType {
		if text := r.text(s); r.Holes.Whole(text) == nil || r.Holes.Whole(text).Encoding != "" {
			return cty.StringVal(text)
		}
	}
	bare := r.gap(s)
	bare.Bare = true
	return cty.StringVal(r.Holes.Token(bare))
}

func (r *renderer) unquoteBare(text string) string {
	var pairs []string
	for token, gap := range r.Holes.Pieces(text) {
		if gap != nil && gap.Bare {
			pairs = append(pairs, `"`+token+`"`, token)
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// undecidedIf shows both branches of a condition that is unknown.
func (r *renderer) undecidedIf(s trace.Site, expr *hclsyntax.ConditionalExpr) (string, bool) {
	condition := s.Sub(expr.Condition)
	if value := condition.Value(); value.IsKnown() || value.IsMarked() || len(s.Path) > 0 || s.Value().Type() != cty.String {
		return "", false
	}
	word := r.directives(condition)
	text := word("if "+r.gap(condition).Name) + r.text(s.Sub(expr.TrueResult))
	if otherwise := r.text(s.Sub(expr.FalseResult)); otherwise != "" {
		text += word("else") + otherwise
	}
	return text + word("endif"), true
}

// undecidedFor renders the body of a loop once, when its collection is unknown.
func (r *renderer) undecidedFor(s trace.Site, loop *hclsyntax.ForExpr) (string, bool) {
	collection := s.Sub(loop.CollExpr)
	if value := collection.Value(); values.IsWhollyKnown(value) || value.IsMarked() {
		return "", false
	}
	word, names := r.directives(collection), strings.TrimPrefix(loop.KeyVar+", "+loop.ValVar, ", ")
	body := r.text(trace.AnyIteration(s, loop))
	return word("for "+names+" in "+r.gap(collection).Name) + body + word("endfor"), true
}

func (r *renderer) directives(unknown trace.Site) func(word string) string {
	kind := r.gap(unknown).Kind
	return func(word string) string {
		return r.Holes.Token(hole.Hole{Kind: kind, Name: word, Closes: !strings.Contains(word, " ")})
	}
}

// attribute renders the result of a template resource, or a known attribute that copies an argument, so that the argument's secrets are masked.
func (r *renderer) attribute(s trace.Site, read trace.Attribute) (string, bool) {
	if isRendering(read) && len(read.Path) > 0 {
		return r.rendering(s, read.Instance)
	}
	if copied, ok := r.copied(read); ok && s.Value().IsKnown() && !s.Value().IsMarked() && copied.Text() == s.Text() {
		return r.text(copied), true
	}
	return "", false
}

func (r *renderer) rendering(s trace.Site, instance *eval.Instance) (string, bool) {
	if inner, ok := r.tracer.TemplateOf(instance); ok {
		return r.text(inner), true
	}
	parts, ok := r.partsOf(instance)
	if !ok {
		return "", false
	}
	texts := make([]map[string]string, len(parts))
	for i, part := range parts {
		texts[i] = map[string]string{}
		for name, value := range part {
			texts[i][name] = r.text(value)
		}
	}
	settings := map[string]string{}
	for _, name := range []string{"boundary", "gzip", "base64_encode"} {
		if setting, ok := r.tracer.Written(instance, addrs.StringKey(name)); ok {
			if !r.isPlain(setting) {
				return "", false
			}
			settings[name] = setting.Text()
		}
	}
	text := builtin.Multipart(settings["boundary"], texts)
	switch {
	case settings["gzip"] != "false":
		return r.encoded(s, text, document.Base64+" "+document.Gzip), true
	case settings["base64_encode"] != "false":
		return r.encoded(s, text, document.Base64), true
	}
	return text, true
}

// partsOf returns the arguments of each part of a cloud-init configuration, if it is known which there are.
func (e *Explainer) partsOf(instance *eval.Instance) ([]map[string]trace.Site, bool) {
	var parts []map[string]trace.Site
	for _, written := range e.tracer.Arguments(instance, "part") {
		if len(written.Within) != 3 {
			return nil, false
		}
		if index, _ := written.Within[1].(addrs.IntKey); int(index) >= len(parts) {
			parts = append(parts, map[string]trace.Site{})
		}
		name, _ := trace.CutName(written.Within[2:])
		parts[len(parts)-1][name] = written.Site
	}
	return parts, trace.IsCloudInit(instance.Addr.Resource.Type)
}

// gap returns the hole that replaces a whole value.
func (e *Explainer) gap(s trace.Site) hole.Hole {
	if value := document.FromCty(s.Value()); value.IsKnown() {
		if value.HasItems() {
			value.Text = value.Fingerprint()
		}
		return hole.Hole{Kind: hole.Secret, Name: value.Text}
	}
	end, name := e.tracer.Narrow(s)
	if name == "" {
		name = nameOf(end)
	}
	if e.tracer.IsUnreadable(end) {
		return hole.Hole{Kind: hole.Unreadable, Name: name}
	}
	return hole.Hole{Kind: hole.Unknown, Name: name}
}

// nameOf returns the name of a hole: an attribute's address, or else the expression's source, truncated.
func nameOf(s trace.Site) string {
	if read := s.Attributes(); len(read) == 1 {
		return read[0].String()
	}
	source, isCut := sourceBeforeSecret(s)
	if isCut {
		source += "…"
	}
	source = strings.Join(strings.Fields(source), " ")
	if utf8.RuneCountInString(source) > maxHoleName {
		source = string([]rune(source)[:maxHoleName]) + "…"
	}
	return source + trace.FormatKeys(s.Path)
}

// sourceBeforeSecret returns an expression's text up to its first call of sensitive, whose argument may be a literal secret.
func sourceBeforeSecret(s trace.Site) (source string, isCut bool) {
	source = s.Source()
	for _, call := range syntax.Calls(s.Expr) {
		if strings.TrimPrefix(call.Name, "core::") == "sensitive" {
			source, isCut = source[:min(len(source), max(0, call.Range.Start.Byte-s.Expr.Range().Start.Byte))], true
		}
	}
	return source, isCut
}
