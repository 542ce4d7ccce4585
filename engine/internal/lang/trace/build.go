package trace

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/facts"
)

// build makes the term of a site that is not wholly known. Where the syntax only passes a part on, that part
// alone counts, so that an edit to its neighbours leaves the term as it is.
func (t *Terms) build(s Site) *Term {
	if keys, ok := s.Keys(); ok {
		if shared := t.wholeBlock(s); shared.Expr != nil && shared.Expr != s.Expr {
			return t.Of(shared)
		}
		parts := make([]*Term, 0, 2*len(keys))
		for _, key := range keys {
			parts = append(parts, KnownTerm(key.Value()), t.Of(s.At(key)))
		}
		return NewTerm(Collection, "", parts...)
	}
	if derived, ok := s.Expr.(*Derived); ok && derived.Term != nil {
		return derived.termAt(s.Path)
	}
	if next := t.tryHop(s); next.To.Expr != nil && !next.isTentative {
		whole := nearest(next.To)
		return converted(s, partOf(t.Of(whole), next.To.Path[len(whole.Path):]), next.To.Value().Type(), next.declared.at(next.To)).sensitiveIf(next.Conceals)
	}
	if reference, ok := s.Expr.(*hclsyntax.ScopeTraversalExpr); ok {
		return t.reference(s, reference)
	}
	if len(s.Path) == 0 {
		return t.computed(s)
	}
	// Each of many parts may ask for the whole.
	whole := s.Sub(s.Expr)
	term := t.wholes[whole.Key()]
	if term == nil {
		if term = t.computed(whole); len(t.building.missing) == 0 && t.building.cycle == noCycle {
			cached(&t.wholes, whole.Key(), func() *Term { return term })
		}
	}
	return partOf(term, s.Path)
}

// wholeBlock returns the one site that stands for every reference to all the instances of a block, whose term has each attribute of each. It returns the
// zero Site for anything else, and for an open type, whose value depends on the reference.
func (t *Terms) wholeBlock(s Site) Site {
	reference, path, ok := s.Declared()
	if !ok || reference.Kind != addrs.ToResource || len(path) > 0 || len(reference.Rest) > 0 {
		return Site{}
	}
	module := s.Module()
	block := module.Result().Graph.Resource(addrs.ConfigResource{Module: module.Config.Path, Resource: reference.Resource})
	if block.Type.Open {
		return Site{}
	}
	return t.InModule(module, cached(&t.blocks, block, func() hcl.Expression {
		return &hclsyntax.ScopeTraversalExpr{Traversal: reference.Traversal, SrcRange: block.Config.Range}
	}))
}

func partOf(whole *Term, path []addrs.Key) *Term {
	if len(path) == 0 {
		return whole
	}
	return NewTerm(Call, FormatKeys(path), whole)
}

// converted wraps the term of what a site is given, unless the site is sure to hold the same value.
func converted(s Site, given *Term, givenType cty.Type, defaults []*Term) *Term {
	ty := s.Value().Type()
	if len(defaults) == 0 && (ty == cty.DynamicPseudoType || ty.Equals(givenType)) {
		return given
	}
	return NewTerm(Conversion, typeexpr.TypeString(ty), append([]*Term{given}, defaults...)...)
}

// computed makes the term of a whole expression from those of its operands.
func (t *Terms) computed(s Site) *Term {
	if inner, ok := s.Rendering(); ok {
		return t.Of(inner)
	}
	if pieces, ok := s.Pieces(); ok {
		return t.concatenation(pieces)
	}
	operator, sites := t.operands(s)
	if function, _ := s.Call(); facts.Of(function).Picks == facts.FirstValid && !t.IsStatic {
		// A reference that fails, as to an instance of a block that has none, fails whatever the unknowns are.
		sites = slices.DeleteFunc(sites, func(argument Site) bool {
			_, isReference := argument.Expr.(*hclsyntax.ScopeTraversalExpr)
			return isReference && !argument.Exists()
		})
	}
	parts := t.all(sites)
	switch expr := s.Expr.(type) {
	case *hclsyntax.ConditionalExpr:
		return NewTerm(Condition, "", parts...)
	case *hclsyntax.FunctionCallExpr:
		if facts.Of(facts.Name(expr)).Picks == facts.ItemByIndex && len(parts) == 2 {
			if item := pickedString(parts[0], parts[1]); item != nil {
				return item
			}
		}
		if result := s.wrapperCall(); result != nil && result.Term != nil {
			parts = append(parts, result.Term)
		} else if facts.Of(facts.Name(expr)).ReadsFiles && !t.IsStatic && s.Module() != nil {
			parts = append(parts, t.folder(s.Module().Config.Folder, s.Module().Config.Dir))
		}
	case *hclsyntax.SplatExpr:
		operator, parts = "[*]", t.all(s.subs(expr.Source, expr.Each))
	case *hclsyntax.AnonSymbolExpr:
		return NewTerm(Leaf, "*")
	case *hclsyntax.ForExpr:
		return t.loop(s, expr)
	}
	return NewTerm(Call, operator, parts...)
}

// pickedString returns the item that element takes from a list whose term is known though its value is not, as is the result of a try. It
// returns nil unless that item is a string, which no conversion on the way can have changed.
func pickedString(list, index *Term) *Term {
	if list.Kind != Collection || list.HoldsSensitive || index.Kind != Known || index.HoldsSensitive {
		return nil
	}
	key, isKey := addrs.KeyOf(index.Value)
	if _, isIndex := key.(addrs.IntKey); isKey && isIndex {
		if item := list.item(key); item != nil && item.Site.Expr != nil && item.Site.Value().Type() == cty.String {
			return item
		}
	}
	return nil
}

// loop makes the term of a for expression whose results are not known. Over a known collection, only what each element yields counts, so that an edit to a
// part which the loop does not read leaves the term as it is.
func (t *Terms) loop(s Site, expr *hclsyntax.ForExpr) *Term {
	form := ""
	if expr.KeyExpr != nil {
		form = " =>"
	}
	if expr.Group {
		form += "..."
	}
	candidates, ok := candidatesOf(s, expr)
	if !ok {
		parts := append(s.subs(expr.CollExpr), AnyIteration(s, expr).subs(expr.KeyExpr, expr.ValExpr, expr.CondExpr)...)
		return NewTerm(Call, "for "+strings.TrimPrefix(expr.KeyVar+", "+expr.ValVar, ", ")+form, t.all(parts)...)
	}
	var items []*Term
	for _, result := range candidates {
		item := t.Of(result)
		if expr.KeyExpr != nil {
			item = NewTerm(Call, "=>", t.Of(result.Sub(expr.KeyExpr)), item)
		}
		if condition := result.Sub(expr.CondExpr); expr.CondExpr != nil && condition.Text() == "false" {
			continue
		} else if expr.CondExpr != nil && condition.Text() != "true" {
			item = NewTerm(Call, " if", item, t.Of(condition))
		}
		items = append(items, KnownTerm(cty.NumberIntVal(int64(len(items)/2))), item)
	}
	return NewTerm(Call, "for"+form, NewTerm(Collection, "", items...))
}

// concatenation joins neighbouring pieces that are known, so that it does not matter how a text is put together.
func (t *Terms) concatenation(pieces []Piece) *Term {
	var parts []*Term
	for _, piece := range pieces {
		part := textTerm(piece.Literal)
		if !piece.IsLiteral {
			part = t.Of(piece.Site)
		}
		if last := len(parts) - 1; last >= 0 && parts[last].Kind == Known && part.Kind == Known {
			parts[last] = textTerm(TextOf(parts[last].Value) + TextOf(part.Value)).sensitiveIf(parts[last].HoldsSensitive || part.HoldsSensitive)
		} else if part.Kind != Known || TextOf(part.Value) != "" {
			parts = append(parts, part)
		}
	}
	if len(parts) == 1 && parts[0].Kind == Known {
		return textTerm(TextOf(parts[0].Value)).sensitiveIf(parts[0].HoldsSensitive)
	}
	return NewTerm(Concatenation, "", parts...)
}

// reference makes the term of a reference from which no hop leads on.
func (t *Terms) reference(s Site, expr *hclsyntax.ScopeTraversalExpr) *Term {
	name := addrs.FormatTraversal(expr.Traversal) + FormatKeys(s.Path)
	if _, ok := addrs.KeysOf(expr.Traversal); !ok {
		// An index such as [true] is no key of a path, so the value comes from all that stands before it.
		return NewTerm(Call, name, t.Of(s.Reference(expr.Traversal[:len(expr.Traversal)-1])))
	}
	reference, path, isDeclared := s.Declared()
	module, tree := s.Module(), (*config.Tree)(nil)
	if isDeclared {
		tree = module.Config
	}
	switch read := s.Attributes(); {
	case t.IsStatic && isDeclared:
		return NewTerm(Leaf, name)
	case len(read) > 0:
		return t.attributes(read)
	case isDeclared && (reference.Kind == addrs.ToResource || reference.Kind == addrs.ToModule) && !s.Exists():
		// There is no such instance or output, so the reference fails whatever the block says.
		return NewTerm(Leaf, name, textTerm("missing"))
	case isDeclared && tree.Resources[reference.Resource] != nil:
		return partOf(t.undecidedBlock(module, reference.Resource), path)
	case isDeclared && reference.Kind == addrs.ToModule && tree.Children[reference.Name] != nil:
		return partOf(t.undecidedCall(module, tree.Children[reference.Name]), path)
	case isDeclared && reference.Kind == addrs.ToVariable && tree.Variables[reference.Name] != nil:
		return converted(s, NewTerm(Leaf, name), cty.DynamicPseudoType, defaultsOf(tree.Variables[reference.Name]).at(Site{Path: path}))
	}
	// What is left is a symbol. An iterator has an origin even where it is read whole, or its key is.
	if origin := s.Scope.symbols[expr.Traversal.RootName()].origin; origin.Expr != nil {
		return NewTerm(Leaf, name, textTerm(FormatKeys(origin.Path)), t.Of(nearest(origin)))
	}
	return NewTerm(Leaf, name)
}

func (t *Terms) attributes(reads []Attribute) *Term {
	parts := make([]*Term, len(reads))
	for i, read := range reads {
		if parts[i] = t.Planned(read); parts[i] == nil {
			parts[i] = t.Question(read)
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return NewTerm(Call, "instances", parts...)
}

// Question returns the leaf for a data source's result. The same question to the same provider has the same
// answer, unless the question names a file, which the provider may read or run.
func (t *Terms) Question(read Attribute) *Term {
	instance := read.Instance
	question := t.body(t.InInstance(instance, nil), instance.Block.Body, members{})
	leaf := NewTerm(Leaf, instance.Addr.Resource.Type+FormatKeys(read.Path), question, t.Provider(instance), t.FilesNamed(instance))
	leaf.Read = read
	return leaf
}
