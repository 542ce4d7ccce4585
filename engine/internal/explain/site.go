package explain

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/eval"
	"github.com/planlens/planlens/engine/internal/explain/document"
	"github.com/planlens/planlens/engine/internal/funcs"
	"github.com/planlens/planlens/engine/internal/meter"
	"github.com/planlens/planlens/engine/internal/shortcut"
)

// scope is where expressions are evaluated: a module, an instance, an iteration or a template.
type scope struct {
	// outer is the scope of the block, with the symbols of for expressions added.
	outer eval.Scope
	// template is set within a template, whose expressions see only its variables.
	template *funcs.Template
	context  *hcl.EvalContext
	// origins says where the symbols come from. Those of each and of iterators stand under "NAME.value".
	origins map[string]site

	values     map[hcl.Expression]cty.Value
	iterations map[hcl.Expression]*iterations
	templates  map[hcl.Expression]*scope
	references map[hcl.Range]hcl.Expression
}

// site is the part of an expression's value that lies at a path.
type site struct {
	scope *scope
	expr  hcl.Expression
	path  []addrs.Key
}

// siteKey tells sites apart.
type siteKey struct {
	scope *scope
	expr  hcl.Expression
	path  string
}

func (s site) key() siteKey { return siteKey{s.scope, s.expr, formatKeys(s.path)} }

// sub is another expression in the same scope, whole.
func (s site) sub(expr hcl.Expression) site { return site{scope: s.scope, expr: expr} }

func (s site) subs(exprs []hclsyntax.Expression) []site {
	sites := make([]site, len(exprs))
	for i, expr := range exprs {
		sites[i] = s.sub(expr)
	}
	return sites
}

func (s site) at(keys ...addrs.Key) site {
	s.path = append(slices.Clip(s.path), keys...)
	return s
}

// lookUp reports false if the expression fails or the path leads nowhere.
func (s site) lookUp() (cty.Value, bool) {
	value := s.scope.evaluate(s.expr)
	if value == cty.NilVal {
		return cty.DynamicVal, false
	}
	for _, key := range s.path {
		var ok bool
		if value, ok = itemAt(value, key); !ok {
			return cty.DynamicVal, false
		}
	}
	return value, true
}

func itemAt(collection cty.Value, key addrs.Key) (item cty.Value, ok bool) {
	switch key := key.(type) {
	case addrs.StringKey:
		item, ok = shortcut.Member(collection, string(key))
	case addrs.IntKey:
		item, ok = shortcut.Item(collection, int64(key))
	}
	if ok {
		return item, true
	}
	item, diags := hcl.Index(collection, key.Value(), nil)
	return item, !diags.HasErrors()
}

func (s site) exists() bool {
	_, ok := s.lookUp()
	return ok
}

func (s site) value() cty.Value {
	value, _ := s.lookUp()
	return value
}

// public gives the value if it is known, not null and not itself marked.
func (s site) public() (cty.Value, bool) {
	value := s.value()
	return value, value.IsKnown() && !value.IsNull() && !value.IsMarked()
}

// keys lists the items of a collection that can be indexed, and reports false for any other value.
func (s site) keys() ([]addrs.Key, bool) {
	value, _ := s.value().Unmark()
	if !value.IsKnown() || value.IsNull() || !value.CanIterateElements() || value.Type().IsSetType() {
		return nil, false
	}
	keys := make([]addrs.Key, 0, value.LengthInt())
	for name := range shortcut.Members(value) {
		keys = append(keys, addrs.StringKey(name))
	}
	// What has no names has positions.
	for len(keys) < value.LengthInt() {
		keys = append(keys, addrs.IntKey(len(keys)))
	}
	return keys, true
}

// text is the value of a known string, number or bool, marked or not.
func (s site) text() string { return document.FromCty(s.value()).Text }

// source is the expression as it is written.
func (s site) source() string {
	at := s.expr.Range()
	if template := s.scope.template; template != nil {
		return string(at.SliceBytes([]byte(template.Source)))
	}
	file, _ := s.scope.outer.Module.Config.Folder.ReadFile(at.Filename) // The folder remembers every file that was loaded.
	return string(at.SliceBytes(file))
}

// place is empty within a template that was given as a string.
func (s site) place() hcl.Range {
	if at := s.expr.Range(); at.Filename != funcs.InlineTemplate {
		return at
	}
	return hcl.Range{}
}

// evaluate gives cty.NilVal for an expression that fails, as one in a branch that is not taken may.
func (c *scope) evaluate(expr hcl.Expression) cty.Value {
	if literal, ok := expr.(*hclsyntax.LiteralValueExpr); ok {
		return literal.Val
	}
	value, ok := c.values[expr]
	if ok {
		return value
	}
	var diags hcl.Diagnostics
	if c.template != nil {
		value, diags = meter.Value(expr, c.context)
	} else {
		value, diags = c.outer.Value(expr)
	}
	if diags.HasErrors() {
		value = cty.NilVal
	}
	remember(&c.values, expr, value)
	return value
}

func remember[T any](cache *map[hcl.Expression]T, expr hcl.Expression, value T) {
	if *cache == nil {
		*cache = map[hcl.Expression]T{}
	}
	(*cache)[expr] = value
}

// with makes a scope that has more symbols.
func (c *scope) with(values map[string]cty.Value, origins map[string]site) *scope {
	inner := &scope{outer: c.outer, template: c.template, origins: map[string]site{}}
	maps.Copy(inner.origins, c.origins)
	for name, value := range values {
		// A symbol with no origin, such as an index, still hides an outer one of its name.
		inner.outer, inner.origins[name] = inner.outer.With(name, value), site{}
	}
	maps.Copy(inner.origins, origins)
	if c.template != nil {
		inner.context = c.context.NewChild()
		inner.context.Variables = values
	}
	return inner
}

func (e *Explainer) moduleScope(module *eval.Module) *scope {
	if e.modules[module] == nil {
		e.modules[module] = &scope{outer: module.Scope()}
	}
	return e.modules[module]
}

// callerScope is that of the arguments with which a module instance is called.
func (e *Explainer) callerScope(module *eval.Module) *scope {
	if e.callers[module] == nil {
		e.callers[module] = e.repeatedScope(module.Caller, module.Config.Call.ForEach, module.Addr[len(module.Addr)-1].Key)
	}
	return e.callers[module]
}

func (e *Explainer) instanceScope(instance *eval.Instance) *scope {
	if e.instances[instance] == nil {
		e.instances[instance] = e.repeatedScope(instance.Scope, instance.Block.Config.ForEach, instance.Addr.Key)
	}
	return e.instances[instance]
}

func (e *Explainer) repeatedScope(outer eval.Scope, forEach hcl.Expression, key addrs.Key) *scope {
	repeated := &scope{outer: outer}
	if forEach != nil {
		repeated.origins = map[string]site{"each.value": site{scope: e.moduleScope(outer.Module), expr: forEach}.at(key)}
	}
	return repeated
}

// formatKeys writes a path as it would follow an expression.
func formatKeys(path []addrs.Key) string {
	var out strings.Builder
	for _, key := range path {
		if name, ok := key.(addrs.StringKey); ok && shortcut.IsIdentifier(string(name)) {
			out.WriteString("." + string(name))
		} else {
			out.WriteString(key.String())
		}
	}
	return out.String()
}

// cutName takes a name off the front of a path.
func cutName(path []addrs.Key) (name string, rest []addrs.Key) {
	if len(path) > 0 {
		if key, ok := path[0].(addrs.StringKey); ok {
			return string(key), path[1:]
		}
	}
	return "", path
}
