package explain

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/eval"
	"github.com/planlens/planlens/engine/internal/explain/document"
)

// hop leads from a site to the one that gives it its value.
type hop struct {
	to site
	// name and place are set if the hop passes a local, a module's variable or its output.
	name  string
	place hcl.Range
	// selectors chose that site over others: a condition, or a key.
	selectors []site
	// otherwise is the branch that was not taken, and among is the collection from which a key picks.
	otherwise, among site
	// conceals is set if the hop passes something that declares the value sensitive.
	conceals bool
}

// hop takes one step, unless the value is computed where it stands.
func (e *Explainer) hop(s site) (hop, bool) {
	next := e.tryHop(s)
	return next, next.to.expr != nil && next.to.exists()
}

func (e *Explainer) tryHop(s site) hop {
	into := func(expr hcl.Expression, keys ...addrs.Key) hop {
		return hop{to: s.sub(expr).at(keys...).at(s.path...)}
	}
	switch expr := s.expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return into(expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return into(expr.Wrapped)
	case *hclsyntax.ScopeTraversalExpr:
		return e.hopReference(s, expr.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		if keys, ok := addrs.KeysOf(expr.Traversal); ok {
			return into(expr.Source, keys...)
		}
	case *hclsyntax.IndexExpr:
		if key, ok := keyAt(s.sub(expr.Key)); ok {
			return hop{to: into(expr.Collection, key).to, among: s.sub(expr.Collection)}.chosenBy(s.sub(expr.Key))
		}
	case *hclsyntax.ConditionalExpr:
		if _, ok := s.sub(expr.Condition).public(); ok {
			taken, other := branches(s, expr)
			return hop{to: into(taken).to, otherwise: into(other).to}.chosenBy(s.sub(expr.Condition))
		}
	case *hclsyntax.SplatExpr:
		return hopSplat(s, expr)
	case *hclsyntax.ForExpr:
		return hopFor(s, expr)
	case *hclsyntax.FunctionCallExpr:
		if !expr.ExpandFinal {
			return hopCall(s, functionName(expr), s.subs(expr.Args))
		}
	case *hclsyntax.ObjectConsExpr, *hclsyntax.TupleConsExpr:
		return hopItem(s)
	case hclsyntax.Expression:
	default:
		return hopJSON(s)
	}
	return hop{}
}

func (h hop) chosenBy(selectors ...site) hop {
	h.selectors = selectors
	return h
}

func branches(s site, expr *hclsyntax.ConditionalExpr) (taken, other hclsyntax.Expression) {
	if s.sub(expr.Condition).text() == "true" {
		return expr.TrueResult, expr.FalseResult
	}
	return expr.FalseResult, expr.TrueResult
}

func keyAt(s site) (addrs.Key, bool) {
	if value, ok := s.public(); ok {
		return addrs.KeyOf(value)
	}
	return nil, false
}

func functionName(call *hclsyntax.FunctionCallExpr) string {
	return strings.TrimPrefix(call.Name, "core::")
}

// narrow hops as far as it can. It stops at what declares a value sensitive, and then gives its name.
func (e *Explainer) narrow(s site) (end site, concealedBy string) {
	// Many values may lead down one long chain. A short one is quicker to follow than to look up.
	const shortChain = 16
	var passed []siteKey
	found, isFound := chainEnd{}, false
	for hops := 0; !isFound; hops++ {
		if hops >= shortChain {
			key := s.key()
			if found, isFound = e.chainEnds[key]; isFound {
				break
			}
			passed = append(passed, key)
		}
		switch next, ok := e.hop(s); {
		case !ok:
			found, isFound = chainEnd{end: s}, true
		case next.conceals && !e.Reveal:
			found, isFound = chainEnd{s, next.name}, true
		default:
			s = next.to
		}
	}
	for _, key := range passed {
		e.chainEnds[key] = found
	}
	return found.end, found.concealedBy
}

type chainEnd struct {
	end         site
	concealedBy string
}

// hopItem enters an object or a tuple that is written out, in either syntax.
func hopItem(s site) hop {
	if len(s.path) == 0 {
		return hop{}
	}
	if index, ok := s.path[0].(addrs.IntKey); ok {
		if items, _ := hcl.ExprList(s.expr); index >= 0 && int(index) < len(items) {
			return hop{to: s.sub(items[index]).at(s.path[1:]...)}
		}
	}
	pairs, _ := hcl.ExprMap(s.expr)
	wanted := document.FromCty(s.path[0].Value()).Text
	for _, pair := range slices.Backward(pairs) {
		name := hcl.ExprAsKeyword(pair.Key)
		if key, ok := pair.Key.(*hclsyntax.ObjectConsKeyExpr); name == "" || (ok && key.ForceNonLiteral) {
			if _, ok := s.sub(pair.Key).public(); !ok {
				break
			}
			name = s.sub(pair.Key).text()
		}
		if name == wanted {
			return hop{to: s.sub(pair.Value).at(s.path[1:]...)}
		}
	}
	return hop{}
}

// hopJSON reads a JSON string as the template that it is.
func hopJSON(s site) hop {
	written, _ := s.expr.Value(nil)
	if written.Type() != cty.String || !written.IsKnown() {
		return hopItem(s)
	}
	at := s.expr.Range()
	at.Start.Byte++
	template, diags := hclsyntax.ParseTemplate([]byte(written.AsString()), at.Filename, at.Start)
	if diags.HasErrors() {
		return hop{}
	}
	return hop{to: s.sub(template).at(s.path...)}
}

func hopSplat(s site, splat *hclsyntax.SplatExpr) hop {
	var keys []addrs.Key
	each := splat.Each
	for relative, ok := each.(*hclsyntax.RelativeTraversalExpr); ok; relative, ok = each.(*hclsyntax.RelativeTraversalExpr) {
		steps, _ := addrs.KeysOf(relative.Traversal)
		if steps == nil {
			return hop{}
		}
		keys, each = append(steps, keys...), relative.Source
	}
	if len(s.path) == 0 || each != splat.Item {
		return hop{}
	}
	source := s.sub(splat.Source)
	if ty := source.value().Type(); ty.IsListType() || ty.IsTupleType() || ty.IsSetType() {
		source = source.at(s.path[0])
	}
	return hop{to: source.at(keys...).at(s.path[1:]...)}
}

func (e *Explainer) hopReference(s site, traversal hcl.Traversal) hop {
	keys, ok := addrs.KeysOf(traversal)
	if !ok {
		return hop{}
	}
	root, path := cutName(append(keys, s.path...))
	name, rest := cutName(path)
	if origin, ok := s.scope.origins[root+"."+name]; ok {
		return hop{to: origin.at(rest...)}
	}
	if origin, ok := s.scope.origins[root]; ok || s.scope.template != nil {
		return hop{to: origin.at(path...)}
	}
	module := s.scope.outer.Module
	named := module.Addr.Qualify(root + "." + name + formatKeys(rest))
	switch tree := module.Config; {
	case root == "local" && tree.Locals[name] != nil:
		local := tree.Locals[name]
		return hop{to: site{e.moduleScope(module), local.Expr, rest}, name: named, place: local.Range}
	case root == "var" && tree.Call != nil && tree.Call.Arguments[name] != nil && tree.Variables[name] != nil:
		argument, variable := tree.Call.Arguments[name], tree.Variables[name]
		given := site{e.callerScope(module), argument.Expr, rest}
		// A null gives way to a default.
		if given.value().IsNull() && !s.value().IsNull() {
			return hop{}
		}
		return hop{to: given, name: named, place: argument.Range, conceals: variable.Sensitive || variable.Ephemeral}
	case root == "module" && tree.Calls[name] != nil:
		return e.hopOutput(module, name, rest)
	}
	return hop{}
}

func (e *Explainer) hopOutput(caller *eval.Module, call string, path []addrs.Key) hop {
	key, path, ok := cutInstanceKey(caller.Config.Calls[call].Count, caller.Config.Calls[call].ForEach, path)
	child := caller.Child(call, key)
	name, rest := cutName(path)
	if !ok || child == nil || child.Config.Outputs[name] == nil {
		return hop{}
	}
	output := child.Config.Outputs[name]
	return hop{
		to: site{e.moduleScope(child), output.Value, rest}, name: child.Addr.Qualify(name + formatKeys(rest)),
		place: output.Value.Range(), conceals: output.Sensitive || output.Ephemeral,
	}
}

// cutInstanceKey takes a key off a path if the block repeats. It reports false if there is none to take.
func cutInstanceKey(count, forEach hcl.Expression, path []addrs.Key) (addrs.Key, []addrs.Key, bool) {
	switch {
	case count == nil && forEach == nil:
		return nil, path, true
	case len(path) == 0:
		return nil, nil, false
	}
	return path[0], path[1:], true
}

// hopCall sees through the functions that only pick or rearrange.
func hopCall(s site, function string, args []site) hop {
	if len(args) == 0 {
		return hop{}
	}
	first := args[0]
	switch function {
	case "tolist", "tomap", "tostring", "nonsensitive":
		return hop{to: first.at(s.path...)}
	case "sensitive":
		return hop{to: first.at(s.path...), name: "sensitive(…)", place: s.place(), conceals: true}
	case "one":
		return hop{to: first.at(addrs.IntKey(0)).at(s.path...)}
	case "element", "lookup":
		return hopLookup(s, function, args)
	case "try", "coalesce":
		return hopFirst(s, function, args)
	case "merge", "concat", "values":
		if len(s.path) > 0 {
			return hop{to: itemAmong(function, args, s.path[0]).at(s.path[1:]...)}
		}
	}
	return hop{}
}

func hopLookup(s site, function string, args []site) hop {
	collection, isPublic := args[0].public()
	key, ok := keyAt(args[min(1, len(args)-1)])
	if !ok || !isPublic || !collection.CanIterateElements() {
		return hop{}
	}
	if index, ok := key.(addrs.IntKey); ok && function == "element" && collection.LengthInt() > 0 {
		length := addrs.IntKey(collection.LengthInt())
		key = (index%length + length) % length
	}
	if item := args[0].at(key); item.exists() || len(args) < 3 {
		return hop{to: item.at(s.path...), among: args[0]}.chosenBy(args[1])
	}
	return hop{to: args[2].at(s.path...)}.chosenBy(args[:2]...)
}

// hopFirst finds the argument that try or coalesce takes.
func hopFirst(s site, function string, args []site) hop {
	for i, arg := range args {
		value, ok := arg.lookUp()
		plain, _ := value.Unmark()
		isEmpty := function == "coalesce" && (plain.IsNull() || plain.RawEquals(cty.StringVal("")))
		switch {
		case ok && !isEmpty && (plain.IsKnown() || function == "try" || i == len(args)-1):
			return hop{to: arg.at(s.path...)}.chosenBy(args[:i]...)
		case ok && (!isEmpty || value.IsMarked()):
			return hop{}
		}
	}
	return hop{}
}

// itemAmong finds where an item of the result of merge, concat or values comes from.
func itemAmong(function string, args []site, key addrs.Key) site {
	index, _ := key.(addrs.IntKey)
	if function == "merge" {
		for _, arg := range slices.Backward(args) {
			if arg.at(key).exists() {
				return arg.at(key)
			}
		}
		return site{}
	}
	for _, arg := range args {
		value, _ := arg.value().Unmark()
		switch {
		case !value.IsKnown() || value.IsNull() || !value.CanIterateElements() || index < 0:
			return site{}
		case int(index) >= value.LengthInt():
			index -= addrs.IntKey(value.LengthInt())
		case function == "concat":
			return arg.at(index)
		default:
			if keys, ok := arg.keys(); ok {
				return arg.at(keys[index])
			}
		}
	}
	return site{}
}
