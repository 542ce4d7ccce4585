package explain

import (
	"regexp"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/eval"
	"github.com/planlens/planlens/engine/internal/explain/document"
	"github.com/planlens/planlens/engine/internal/funcs"
)

// piece is a run of a text that is joined from several.
type piece struct {
	site site
	// isLiteral is set if the run is fixed text, taken from the site's value, and not that value whole.
	isLiteral bool
	literal   string
}

// piecesAt splits a string template, a for directive, a join or a format into what it strings together.
func piecesAt(s site) ([]piece, bool) {
	var pieces []piece
	switch expr := s.expr.(type) {
	case *hclsyntax.TemplateExpr:
		for _, part := range s.subs(expr.Parts) {
			_, isLiteral := part.expr.(*hclsyntax.LiteralValueExpr)
			if pieces = append(pieces, piece{site: part}); isLiteral {
				pieces[len(pieces)-1] = piece{part, true, part.text()}
			}
		}
		return pieces, true
	case *hclsyntax.TemplateJoinExpr:
		found := iterate(s, expr.Tuple.(*hclsyntax.ForExpr))
		if found == nil {
			return nil, false
		}
		for _, result := range found.results {
			pieces = append(pieces, piece{site: result})
		}
		return pieces, true
	}
	switch function, args := callAt(s); {
	case function == "join" && len(args) > 1:
		return joinPieces(args[0], args[1:])
	case function == "format":
		return formatPieces(args[0], args[1:])
	}
	return nil, false
}

// callAt gives the function whose whole result a site is, and its arguments, of which there are some.
func callAt(s site) (string, []site) {
	if call, ok := s.expr.(*hclsyntax.FunctionCallExpr); ok && len(s.path) == 0 && len(call.Args) > 0 && !call.ExpandFinal {
		return functionName(call), s.subs(call.Args)
	}
	return "", nil
}

func joinPieces(separator site, lists []site) ([]piece, bool) {
	if _, ok := separator.public(); !ok {
		return nil, false
	}
	var pieces []piece
	for _, list := range lists {
		keys, ok := list.keys()
		if !ok || list.value().IsMarked() {
			return nil, false
		}
		for _, key := range keys {
			if len(pieces) > 0 {
				pieces = append(pieces, piece{separator, true, separator.text()})
			}
			pieces = append(pieces, piece{site: list.at(key)})
		}
	}
	return pieces, true
}

var formatVerb = regexp.MustCompile(`%([-+# 0-9.]*)(?:\[(\d+)\])?([a-zA-Z%])`)

// formatPieces fails if a verb would have to pad or convert a value that may not be shown as it is.
func formatPieces(spec site, args []site) ([]piece, bool) {
	if _, ok := spec.public(); !ok {
		return nil, false
	}
	var pieces []piece
	text, done, next := spec.text(), 0, 0
	for _, match := range formatVerb.FindAllStringSubmatchIndex(text, -1) {
		pieces, done = append(pieces, piece{spec, true, text[done:match[0]]}), match[1]
		flags, verb := text[match[2]:match[3]], text[match[6]:match[7]]
		if verb == "%" {
			pieces = append(pieces, piece{spec, true, verb})
			continue
		}
		if match[4] >= 0 {
			position, _ := strconv.Atoi(text[match[4]:match[5]])
			next = position - 1
		}
		if next < 0 || next >= len(args) {
			return nil, false
		}
		arg := args[next]
		next++
		if ty := arg.value().Type(); flags == "" && (verb == "s" || verb == "d" || verb == "v") && (ty.IsPrimitiveType() || ty == cty.DynamicPseudoType) {
			pieces = append(pieces, piece{site: arg})
			continue
		}
		formatted, ok := call(spec, "format", cty.StringVal("%"+flags+verb), arg.value())
		if !ok {
			return nil, false
		}
		pieces = append(pieces, piece{arg, true, formatted})
	}
	return append(pieces, piece{spec, true, text[done:]}), true
}

// call runs a built-in function that gives a string, and reports false unless that is known and public.
func call(s site, function string, args ...cty.Value) (string, bool) {
	result, err := funcs.Call(s.scope.outer.Module.Scope().Context().Functions[function], args...)
	if err != nil {
		return "", false
	}
	text := document.FromCty(result)
	return text.Text, text.Kind == document.String && !text.Sensitive
}

// templateAt enters the template that a call of templatefile or templatestring renders.
func templateAt(s site) (site, bool) {
	function, args := callAt(s)
	if len(args) != 2 {
		return site{}, false
	}
	switch function {
	case "templatefile":
		return enterTemplate(s, args[0], args[1], func(name string) *funcs.Template {
			template, _ := funcs.LoadTemplate(s.scope.outer.Module.Config.Folder, name) // Planning has reported any fault.
			return template
		})
	case "templatestring":
		return enterTemplate(s, args[0], args[1], parseInline)
	}
	return site{}, false
}

func parseInline(source string) *funcs.Template {
	template, _ := funcs.ParseTemplate(source, funcs.InlineTemplate) // Planning has reported any fault.
	return template
}

// templateOf enters the template of a template_file.
func (e *Explainer) templateOf(instance *eval.Instance) (site, bool) {
	source, ok := e.written(instance, addrs.StringKey("template"))
	if !ok || instance.Addr.Resource.Type != templateFile {
		return site{}, false
	}
	vars, ok := e.written(instance, addrs.StringKey("vars"))
	if !ok || vars.value().IsNull() {
		vars = source.sub(&hclsyntax.LiteralValueExpr{Val: cty.EmptyObjectVal})
	}
	return enterTemplate(source, source, vars, func(text string) *funcs.Template {
		// Read from its file, a template has places that can be pointed at.
		end, _ := e.narrow(source)
		if function, args := callAt(end); function == "file" {
			template, _ := funcs.LoadTemplate(instance.Scope.Module.Config.Folder, args[0].text())
			return template
		}
		return parseInline(text)
	})
}

func enterTemplate(owner, source, vars site, load func(string) *funcs.Template) (site, bool) {
	inner, ok := owner.scope.templates[owner.expr]
	if !ok {
		inner = templateScope(source, vars, load)
		remember(&owner.scope.templates, owner.expr, inner)
	}
	if inner == nil {
		return site{}, false
	}
	return site{scope: inner, expr: inner.template.Expr}, true
}

func templateScope(source, vars site, load func(string) *funcs.Template) *scope {
	values, err := funcs.TemplateVariables(vars.value())
	if _, ok := source.public(); !ok || err != nil {
		return nil
	}
	template := load(source.text())
	if template == nil {
		return nil
	}
	outer := source.scope.outer.Module.Scope()
	inner := &scope{outer: outer, template: template, context: template.Scope(values, outer.Context().Functions), origins: map[string]site{}}
	for name := range values {
		inner.origins[name] = vars.at(addrs.StringKey(name))
	}
	return inner
}
