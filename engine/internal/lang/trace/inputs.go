package trace

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/facts"
)

// Inputs lists the sites that a value is made from. It stops at resources.
func (t *Tracer) Inputs(s Site) []Site {
	if next, ok := t.Hop(s); ok {
		return append([]Site{next.To}, next.Selectors...)
	}
	if items := t.Items(s); items != nil {
		return items
	}
	if inner, ok := s.Rendering(); ok {
		return []Site{inner}
	}
	switch expr := s.Expr.(type) {
	case *Derived:
		_, parts := t.operands(s)
		return parts
	case *hclsyntax.ScopeTraversalExpr:
		// The element of a set cannot be followed exactly, so it comes from the set as a whole.
		if origin := s.Scope.symbols[expr.Traversal.RootName()].origin; origin.Expr != nil && !s.IsInstanceKey() {
			return []Site{nearest(origin)}
		}
		return nil
	case *hclsyntax.ForExpr:
		if found := iterate(s, expr); found != nil {
			return append(s.subs(expr.CollExpr), found.results...)
		}
	}
	if operator, parts := operands(s); operator != "" {
		return parts
	}
	if len(s.Path) > 0 {
		return []Site{s.Sub(s.Expr)}
	}
	var references []Site
	for _, traversal := range s.Expr.Variables() {
		references = append(references, s.Reference(traversal))
	}
	return references
}

// Children lists the expressions directly within one, whether or not they supply its value. The body of a loop is listed once for each element, even of a
// sensitive collection.
func (s Site) Children() []Site {
	switch expr := s.Expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return s.subs(expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return s.subs(expr.Wrapped)
	case *hclsyntax.SplatExpr:
		return s.subs(expr.Source)
	case *hclsyntax.ForExpr:
		children := s.subs(expr.CollExpr)
		if collection, _ := children[0].Value().Unmark(); values.Length(collection) > 0 {
			for key, item := range collection.Elements() {
				children = append(children, Site{Scope: s.Scope.with(expr.KeyVar, key, symbol{}).with(expr.ValVar, item, symbol{}), Expr: expr.ValExpr})
			}
		}
		return children
	case hclsyntax.Expression, *Derived:
	default:
		if template := hopJSON(s.Sub(s.Expr)).To; template.Expr != nil {
			return []Site{template}
		}
	}
	_, children := operands(s)
	return children
}

// nearest shortens a site's path until it leads somewhere.
func nearest(s Site) Site {
	for len(s.Path) > 0 && !s.Exists() {
		s.Path = s.Path[:len(s.Path)-1]
	}
	return s
}

// Items splits a collection whose items can each be followed further.
func (t *Tracer) Items(s Site) []Site {
	items, _ := s.items()
	// The keys of a sensitive collection are secret too.
	if len(items) == 0 || (s.Value().IsMarked() && !t.Reveal) {
		return nil
	}
	if _, ok := t.Hop(items[0]); !ok {
		// The instances of a module call lead on only through their outputs.
		if reference, path, ok := s.Declared(); !ok || reference.Kind != addrs.ToModule || len(path) > 0 {
			return nil
		}
	}
	return items
}

var operators = map[*hclsyntax.Operation]string{
	hclsyntax.OpLogicalOr: "||", hclsyntax.OpLogicalAnd: "&&", hclsyntax.OpLogicalNot: "!", hclsyntax.OpEqual: "==", hclsyntax.OpNotEqual: "!=",
	hclsyntax.OpGreaterThan: ">", hclsyntax.OpGreaterThanOrEqual: ">=", hclsyntax.OpLessThan: "<", hclsyntax.OpLessThanOrEqual: "<=",
	hclsyntax.OpAdd: "+", hclsyntax.OpSubtract: "-", hclsyntax.OpMultiply: "*", hclsyntax.OpDivide: "/", hclsyntax.OpModulo: "%", hclsyntax.OpNegate: "-",
}

// operands lists the expressions directly within one, and names what it does with them. The name is empty
// for an expression that has none, or that binds a symbol for them.
func operands(s Site) (operator string, parts []Site) {
	switch expr := s.Expr.(type) {
	case *hclsyntax.TemplateExpr:
		return "\"\"", s.subs(expr.Parts...)
	case *hclsyntax.TemplateJoinExpr:
		return "%{for}", s.subs(expr.Tuple)
	case *hclsyntax.FunctionCallExpr:
		if expr.ExpandFinal {
			return facts.Name(expr) + "...", s.subs(expr.Args...)
		}
		return facts.Name(expr), s.subs(expr.Args...)
	case *hclsyntax.ConditionalExpr:
		return "?:", s.subs(expr.Condition, expr.TrueResult, expr.FalseResult)
	case *hclsyntax.BinaryOpExpr:
		return operators[expr.Op], s.subs(expr.LHS, expr.RHS)
	case *hclsyntax.UnaryOpExpr:
		return operators[expr.Op], s.subs(expr.Val)
	case *hclsyntax.IndexExpr:
		return "[]", s.subs(expr.Collection, expr.Key)
	case *hclsyntax.RelativeTraversalExpr:
		return "." + addrs.FormatTraversal(expr.Traversal), s.subs(expr.Source)
	case *hclsyntax.ObjectConsKeyExpr:
		return "key", s.subs(expr.Wrapped)
	}
	switch keys, items := itemsWritten(s); {
	case len(keys) > 0:
		return "{}", slices.Concat(keys, items)
	case len(items) > 0:
		return "[,]", items
	}
	return "", nil
}

// IsUnreadable reports whether an unknown depends on something that is not readable offline.
func (t *Tracer) IsUnreadable(s Site) bool {
	if s.Scope.wrapper != nil {
		// A wrapper knows every value before the plan starts.
		return !values.IsWhollyKnown(s.Value())
	}
	// A walk knows the doubts of declarations, but not those of the symbols that loops and templates bind.
	throughSymbols := func(s Site) []Site {
		if values.IsWhollyKnown(s.Value()) || (s.Scope.template == nil && len(s.Scope.symbols) == 0) {
			return nil
		}
		return t.Inputs(s)
	}
	return NewFinder(Site.Key, throughSymbols, func(s Site) bool {
		return s.Scope.context == nil && !values.IsWhollyKnown(s.Value()) && s.Scope.outer.Doubt(s.Expr).IsSet()
	}).Reaches(s)
}
