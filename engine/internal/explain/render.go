package explain

import (
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/eval"
	"github.com/planlens/planlens/engine/internal/explain/document"
	"github.com/planlens/planlens/engine/internal/explain/hole"
	"github.com/planlens/planlens/engine/internal/provider/builtin"
	"github.com/planlens/planlens/engine/internal/shortcut"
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

func (e *Explainer) render(s site) string { return (&renderer{Explainer: e}).text(s) }

func (r *renderer) isPlain(s site) bool { return shortcut.IsWhollyKnown(s.value()) && !r.isSecret(s) }

// descend reports whether there is room to go deeper. If so, the caller must lower the depth again.
func (r *renderer) descend() bool {
	if r.steps++; r.depth >= maxRenderDepth || r.steps > maxRenderSteps {
		return false
	}
	r.depth++
	return true
}

func (r *renderer) text(s site) string {
	if r.isPlain(s) {
		return s.text()
	}
	if text, ok := r.inParts(s); ok {
		return text
	}
	return r.Holes.Token(r.gap(s))
}

// inParts reports false for a value that can only be one hole.
func (r *renderer) inParts(s site) (string, bool) {
	end, concealedBy := r.narrow(s)
	if concealedBy != "" || !r.descend() {
		return "", false
	}
	text, ok := r.compose(end)
	r.depth--
	return text, ok
}

// compose renders the expressions through which known text can be carried beside holes.
func (r *renderer) compose(s site) (string, bool) {
	if r.isPlain(s) {
		return s.text(), true
	}
	if pieces, ok := piecesAt(s); ok {
		var text strings.Builder
		for _, piece := range pieces {
			text.WriteString(r.piece(piece))
		}
		return text.String(), true
	}
	if inner, ok := templateAt(s); ok {
		return r.text(inner), true
	}
	if read := attributesAt(s); len(read) == 1 {
		return r.attribute(s, read[0])
	}
	switch expr := s.expr.(type) {
	case *hclsyntax.ConditionalExpr:
		return r.undecidedIf(s, expr)
	case *hclsyntax.TemplateJoinExpr:
		return r.undecidedFor(s, expr.Tuple.(*hclsyntax.ForExpr))
	}
	return r.function(s)
}

func (r *renderer) piece(p piece) string {
	switch {
	case !p.isLiteral:
		return r.text(p.site)
	case r.isSecret(p.site):
		return r.Holes.Hide(p.literal)
	}
	return p.literal
}

func (r *renderer) function(s site) (string, bool) {
	function, args := callAt(s)
	switch function {
	case "base64encode":
		return r.encoded(s, r.text(args[0]), document.Base64), true
	case "base64gzip":
		return r.encoded(s, r.text(args[0]), document.Base64+" "+document.Gzip), true
	case "jsonencode", "yamlencode":
		text, ok := call(s, function, r.structure(args[0]))
		return r.unquoteBare(text), ok
	case "chomp", "trimspace":
		return call(s, function, cty.StringVal(r.text(args[0])))
	case "indent":
		return call(s, function, args[0].value(), cty.StringVal(r.text(args[len(args)-1])))
	}
	return "", false
}

// encoded wraps a text with holes in one of its own, since their tokens would not survive the encoding.
func (r *renderer) encoded(s site, inner, encoding string) string {
	wrapper := r.gap(s)
	wrapper.Encoding, wrapper.Inner = encoding, inner
	return r.Holes.Token(wrapper)
}

// structure gives a value of objects and tuples in which strings with holes stand for what is missing.
func (r *renderer) structure(s site) cty.Value {
	value, _ := shortcut.UnmarkDeep(s.value())
	if r.isPlain(s) {
		return value
	}
	if value.Type() == cty.String {
		return cty.StringVal(r.text(s))
	}
	keys, ok := s.keys()
	if !ok || (s.value().IsMarked() && !r.Reveal) || !r.descend() {
		return r.scalar(s)
	}
	items, named := make([]cty.Value, len(keys)), map[string]cty.Value{}
	for i, key := range keys {
		items[i] = r.structure(s.at(key))
		if name, ok := key.(addrs.StringKey); ok {
			named[string(name)] = items[i]
		}
	}
	if r.depth--; value.Type().IsObjectType() || value.Type().IsMapType() {
		return cty.ObjectVal(named)
	}
	return cty.TupleVal(items)
}

// scalar stands for a value that is not known to be a string. If its type is not known either, it may
// still turn out to be a text with holes.
func (r *renderer) scalar(s site) cty.Value {
	if s.value().Type() == cty.DynamicPseudoType {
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
func (r *renderer) undecidedIf(s site, expr *hclsyntax.ConditionalExpr) (string, bool) {
	condition := s.sub(expr.Condition)
	if value := condition.value(); value.IsKnown() || value.IsMarked() || len(s.path) > 0 || s.value().Type() != cty.String {
		return "", false
	}
	word := r.directives(condition)
	text := word("if "+r.gap(condition).Name) + r.text(s.sub(expr.TrueResult))
	if otherwise := r.text(s.sub(expr.FalseResult)); otherwise != "" {
		text += word("else") + otherwise
	}
	return text + word("endif"), true
}

// undecidedFor shows once the body of a loop over a collection that is unknown.
func (r *renderer) undecidedFor(s site, loop *hclsyntax.ForExpr) (string, bool) {
	collection := s.sub(loop.CollExpr)
	if value := collection.value(); shortcut.IsWhollyKnown(value) || value.IsMarked() {
		return "", false
	}
	word, names := r.directives(collection), strings.TrimPrefix(loop.KeyVar+", "+loop.ValVar, ", ")
	body := r.text(enterLoop(s, loop, element{cty.DynamicVal, cty.DynamicVal, site{}}))
	return word("for "+names+" in "+r.gap(collection).Name) + body + word("endfor"), true
}

func (r *renderer) directives(unknown site) func(word string) string {
	kind := r.gap(unknown).Kind
	return func(word string) string {
		return r.Holes.Token(hole.Hole{Kind: kind, Name: word, Closes: !strings.Contains(word, " ")})
	}
}

// attribute renders what a template resource will, and follows a known copy of an argument to its secrets.
func (r *renderer) attribute(s site, read attribute) (string, bool) {
	if read.isRendering() && len(read.path) > 0 {
		return r.rendering(s, read.instance)
	}
	if copied, ok := r.copied(read); ok && s.value().IsKnown() && !s.value().IsMarked() && copied.text() == s.text() {
		return r.text(copied), true
	}
	return "", false
}

func (r *renderer) rendering(s site, instance *eval.Instance) (string, bool) {
	if inner, ok := r.templateOf(instance); ok {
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
		if setting, ok := r.written(instance, addrs.StringKey(name)); ok {
			if !r.isPlain(setting) {
				return "", false
			}
			settings[name] = setting.text()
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

// partsOf gives the arguments of each part of a cloud-init configuration, if it is known which there are.
func (e *Explainer) partsOf(instance *eval.Instance) ([]map[string]site, bool) {
	var parts []map[string]site
	for _, written := range e.arguments(instance, "part") {
		if len(written.within) != 3 {
			return nil, false
		}
		if index, _ := written.within[1].(addrs.IntKey); int(index) >= len(parts) {
			parts = append(parts, map[string]site{})
		}
		name, _ := cutName(written.within[2:])
		parts[len(parts)-1][name] = written.site
	}
	return parts, isCloudInit(instance.Addr.Resource.Type)
}

// gap is the hole for the whole of a value.
func (e *Explainer) gap(s site) hole.Hole {
	if value := document.FromCty(s.value()); value.IsKnown() {
		if value.HasItems() {
			value.Text = value.Fingerprint()
		}
		return hole.Hole{Kind: hole.Secret, Name: value.Text}
	}
	end, name := e.narrow(s)
	if name == "" {
		name = nameOf(end)
	}
	if e.isUnreadable(end) {
		return hole.Hole{Kind: hole.Unreadable, Name: name}
	}
	return hole.Hole{Kind: hole.Unknown, Name: name}
}

// nameOf is an attribute's address, or else the expression as it is written, cut short.
func nameOf(s site) string {
	if read := attributesAt(s); len(read) == 1 {
		return read[0].String()
	}
	source := strings.Join(strings.Fields(s.source()), " ")
	if before, _, found := strings.Cut(source, "sensitive("); found {
		source = before + "…"
	}
	if utf8.RuneCountInString(source) > maxHoleName {
		source = string([]rune(source)[:maxHoleName]) + "…"
	}
	return source + formatKeys(s.path)
}

// isUnreadable reports whether an unknown hangs on what is not readable offline.
func (e *Explainer) isUnreadable(s site) bool {
	hasSymbols := func(s site) bool { return s.scope.template != nil || len(s.scope.origins) > 0 }
	return newFinder(site.key, func(s site) []site {
		if shortcut.IsWhollyKnown(s.value()) || !hasSymbols(s) {
			return nil
		}
		return e.inputs(s)
	}, func(s site) bool {
		return s.scope.template == nil && !shortcut.IsWhollyKnown(s.value()) && s.scope.outer.Doubt(s.expr) != ""
	}).reaches(s)
}
