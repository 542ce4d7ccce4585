package baseline

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/funcs"
)

// ofSyntax traces a value that is not known. Where the syntax only passes a part on, that part alone
// counts, so that an edit to its neighbours is no change.
func (t *tracer) ofSyntax(from source) origin {
	if part, ok := passedOn(from); ok {
		return t.of(part)
	}
	at := from.place
	switch expr := from.expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return t.ofReference(at, expr.Traversal, from.path)
	case *hclsyntax.FunctionCallExpr:
		return within(t.ofCall(at, expr), from.path)
	case *hclsyntax.TemplateExpr:
		return within(t.ofAll("template", at, general(expr.Parts)...), from.path)
	case *hclsyntax.TemplateJoinExpr:
		return within(t.ofAll("join", at, expr.Tuple), from.path)
	case *hclsyntax.ConditionalExpr:
		return within(t.ofAll("if", at, expr.Condition, expr.TrueResult, expr.FalseResult), from.path)
	}
	return within(t.ofText(at, from.expr), from.path)
}

func general(exprs []hclsyntax.Expression) []hcl.Expression {
	converted := make([]hcl.Expression, len(exprs))
	for i, expr := range exprs {
		converted[i] = expr
	}
	return converted
}

// ofText takes an expression as its text and all that it reads.
func (t *tracer) ofText(at *place, expr hcl.Expression) origin {
	// The file was parsed, so it can be read.
	source, _ := at.scope.Module.Config.Folder.ReadFile(expr.Range().Filename)
	parts := []origin{t.ofFilesRead(at, expr)}
	for _, traversal := range funcs.References(expr) {
		parts = append(parts, t.of(at.source(&hclsyntax.ScopeTraversalExpr{Traversal: traversal, SrcRange: traversal.SourceRange()})))
	}
	return combine(words(expr.Range().SliceBytes(source)), parts...)
}

// words leaves out the spaces and comments that stand outside strings.
func words(source []byte) string {
	tokens, _ := hclsyntax.LexExpression(source, "", hcl.InitialPos)
	var text strings.Builder
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline {
			text.Write(token.Bytes)
			text.WriteByte(0)
		}
	}
	return text.String()
}

func (t *tracer) ofCall(at *place, call *hclsyntax.FunctionCallExpr) origin {
	if strings.TrimPrefix(call.Name, "core::") == "templatefile" && len(call.Args) == 2 {
		if rendering, ok := renderingOf(at, call); ok {
			return t.of(rendering)
		}
	}
	label := call.Name
	if call.ExpandFinal {
		label += "..."
	}
	called := t.ofAll(label, at, general(call.Args)...)
	if readsFiles(call) {
		return combine("reading", called, t.ofFile(at, call))
	}
	return called
}

// renderingOf gives a template's expression, with its variables bound to the call's.
func renderingOf(at *place, call *hclsyntax.FunctionCallExpr) (source, bool) {
	name, given := at.source(call.Args[0]).value(), at.source(call.Args[1])
	if !name.IsKnown() || name.IsNull() || name.Type() != cty.String || !hasKeys(given.value()) {
		return source{}, false
	}
	template, err := funcs.LoadTemplate(at.scope.Module.Config.Folder, name.AsString())
	if err != nil {
		return source{}, false
	}
	inner := &place{scope: at.scope.Module.Scope(), bound: map[string]source{}}
	for key, value := range given.value().AsValueMap() {
		inner.scope, inner.bound[key] = inner.scope.With(key, value), given.at(addrs.StringKey(key))
	}
	return inner.source(template.Expr), true
}

// passedOn finds the expression whose value, or part of it, a source merely is.
func passedOn(from source) (source, bool) {
	at, path := from.place, from.path
	switch expr := from.expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return at.source(expr.Expression).at(path...), true
	case *hclsyntax.TemplateWrapExpr:
		return at.source(expr.Wrapped).at(path...), true
	case *hclsyntax.RelativeTraversalExpr:
		steps, ok := addrs.KeysOf(expr.Traversal)
		return at.source(expr.Source).at(steps...).at(path...), ok
	case *hclsyntax.IndexExpr:
		key, ok := keyOf(at.source(expr.Key).value())
		return at.source(expr.Collection).at(key).at(path...), ok
	case *hclsyntax.ConditionalExpr:
		condition, branch := at.source(expr.Condition).value(), expr.FalseResult
		if condition.RawEquals(cty.True) {
			branch = expr.TrueResult
		}
		return at.source(branch).at(path...), condition.RawEquals(cty.True) || condition.RawEquals(cty.False)
	case *hclsyntax.FunctionCallExpr:
		return selected(at, expr, path)
	}
	if len(path) == 0 {
		return source{}, false
	}
	member, ok := memberOf(at, from.expr, path[0])
	return member.at(path[1:]...), ok
}

// memberOf finds what gives one member of a collection that an expression builds.
func memberOf(at *place, expr hcl.Expression, key addrs.Key) (source, bool) {
	index, isIndex := key.(addrs.IntKey)
	if !hasKeys(at.source(expr).value()) {
		return source{}, false
	}
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		if isIndex && index >= 0 && int(index) < len(expr.Exprs) {
			return at.source(expr.Exprs[index]), true
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range slices.Backward(expr.Items) {
			if name, _ := keyOf(at.source(item.KeyExpr).value()); name == key {
				return at.source(item.ValueExpr), true
			}
		}
	case *hclsyntax.SplatExpr:
		collection := at.source(expr.Source)
		each, ok := expr.Each.(*hclsyntax.RelativeTraversalExpr)
		if ty := collection.value().Type(); ok && each.Source == expr.Item && (ty.IsTupleType() || ty.IsListType()) {
			steps, ok := addrs.KeysOf(each.Traversal)
			return collection.at(key).at(steps...), ok
		}
	case *hclsyntax.ForExpr:
		if turn := at.turnsOf(expr)[key]; turn != nil {
			return turn.source(expr.ValExpr), true
		}
	}
	return source{}, false
}

// turnsOf gives the place of the turn of a loop that makes each member of its known result.
func (p *place) turnsOf(loop *hclsyntax.ForExpr) map[addrs.Key]*place {
	if turns, ok := p.loops[loop]; ok {
		return turns
	}
	turns := map[addrs.Key]*place{}
	if collection := p.source(loop.CollExpr); hasKeys(collection.value()) && !loop.Group {
		for index, element := range collection.value().Elements() {
			key, _ := addrs.KeyOf(index)
			turn := p.binding(loop.ValVar, collection.at(key))
			turn.scope = turn.scope.With(loop.ValVar, element).With(loop.KeyVar, index)
			if loop.CondExpr != nil && !turn.source(loop.CondExpr).value().RawEquals(cty.True) {
				continue
			}
			if key = addrs.IntKey(len(turns)); loop.KeyExpr != nil {
				key, _ = keyOf(turn.source(loop.KeyExpr).value())
			}
			turns[key] = turn
		}
	}
	if p.loops == nil {
		p.loops = map[hcl.Expression]map[addrs.Key]*place{}
	}
	p.loops[loop] = turns
	return turns
}

// binding makes a place within p in which a name comes from a source.
func (p *place) binding(name string, from source) *place {
	inner := &place{scope: p.scope, bound: map[string]source{}}
	maps.Copy(inner.bound, p.bound)
	inner.bound[name] = from
	return inner
}
