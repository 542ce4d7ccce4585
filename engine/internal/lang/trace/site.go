package trace

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/facts"
	"github.com/planlens/planlens/engine/internal/lang/funcs"
	"github.com/planlens/planlens/engine/internal/lang/quick"
)

// Site is the part of an expression's value that lies at a path.
type Site struct {
	Scope *Scope
	Expr  hcl.Expression
	Path  []addrs.Key
}

// Key tells sites apart.
type Key struct {
	scope *Scope
	expr  hcl.Expression
	path  string
}

// Key returns a comparable identity for the site.
func (s Site) Key() Key { return Key{s.Scope, s.Expr, FormatKeys(s.Path)} }

// Sub is another expression in the same scope, whole.
func (s Site) Sub(expr hcl.Expression) Site { return Site{Scope: s.Scope, Expr: expr} }

func (s Site) subs(exprs ...hclsyntax.Expression) []Site {
	sites := make([]Site, 0, len(exprs))
	for _, expr := range exprs {
		if expr != nil {
			sites = append(sites, s.Sub(expr))
		}
	}
	return sites
}

// At is a part of the site.
func (s Site) At(keys ...addrs.Key) Site {
	s.Path = append(slices.Clip(s.Path), keys...)
	return s
}

// Module is the module instance in which the expression is evaluated. It is nil in a wrapper's files.
func (s Site) Module() *eval.Module { return s.Scope.outer.Module }

// Folder is where the expression's functions read files.
func (s Site) Folder() *files.Folder { return s.Scope.folder() }

// lookUp returns the site's value. It reports false if the expression fails or the path leads nowhere.
func (s Site) lookUp() (cty.Value, bool) {
	if s.Expr == nil {
		return cty.DynamicVal, false
	}
	return Follow(s.Scope.evaluate(s.Expr), s.Path)
}

// Follow returns the part of a value at a path. It returns an unknown, and false, if there is none.
func Follow(value cty.Value, path []addrs.Key) (cty.Value, bool) {
	if value == cty.NilVal {
		return cty.DynamicVal, false
	}
	for _, key := range path {
		item, ok := cty.NilVal, false
		switch key := key.(type) {
		case addrs.StringKey:
			item, ok = values.Member(value, string(key))
		case addrs.IntKey:
			item, ok = values.Item(value, int64(key))
		}
		if !ok {
			var diags hcl.Diagnostics
			if item, diags = hcl.Index(value, key.Value(), nil); diags.HasErrors() {
				return cty.DynamicVal, false
			}
		}
		value = item
	}
	return value, true
}

// Exists reports whether the expression has a value, and the path leads somewhere in it.
func (s Site) Exists() bool {
	_, ok := s.lookUp()
	return ok
}

// Value returns the site's value, which is unknown if the site does not exist.
func (s Site) Value() cty.Value {
	value, _ := s.lookUp()
	return value
}

// IsPublic reports whether the value is known, not null and not itself marked.
func (s Site) IsPublic() bool {
	value := s.Value()
	return value.IsKnown() && !value.IsNull() && !value.IsMarked()
}

// Keys lists the items of the site's value. See KeysOf.
func (s Site) Keys() ([]addrs.Key, bool) { return KeysOf(s.Value()) }

// KeysOf lists the items of a collection that can be indexed, and reports false for any other value.
func KeysOf(value cty.Value) ([]addrs.Key, bool) {
	value, ok := values.Known(value)
	if !ok || !value.CanIterateElements() || value.Type().IsSetType() {
		return nil, false
	}
	keys := make([]addrs.Key, 0, value.LengthInt())
	for name := range values.Members(value) {
		keys = append(keys, addrs.StringKey(name))
	}
	// A list or tuple has no names, so its keys are its positions.
	for len(keys) < value.LengthInt() {
		keys = append(keys, addrs.IntKey(len(keys)))
	}
	return keys, true
}

// Text returns the site's value as TextOf formats it, marked or not.
func (s Site) Text() string { return TextOf(s.Value()) }

// TextOf is the value of a known string, number or bool. It is empty for any other value.
func TextOf(value cty.Value) string {
	if value == cty.NilVal || !value.Type().IsPrimitiveType() {
		return ""
	}
	text, _ := quick.Convert(limits.Admitted(), value, cty.String) // Each primitive converts to a string.
	return values.Text(text)
}

// Source is the expression as it is written.
func (s Site) Source() string {
	if derived, ok := s.Expr.(*Derived); ok {
		return derived.Name
	}
	at := s.Expr.Range()
	if s.Scope.source != "" {
		at.Start.Byte, at.End.Byte = at.Start.Byte-s.Scope.sourceStart, at.End.Byte-s.Scope.sourceStart
		return string(at.SliceBytes([]byte(s.Scope.source)))
	}
	file, _ := s.Folder().Source(at.Filename) // The folder remembers every file that was loaded.
	return string(at.SliceBytes(file))
}

// Place returns the expression's source range. It is empty within a template that was given as a string.
func (s Site) Place() hcl.Range {
	if at := s.Expr.Range(); at.Filename != funcs.InlineTemplate {
		return at
	}
	return hcl.Range{}
}

// Call returns the function whose whole result a site is, and its arguments, of which there is at least one.
func (s Site) Call() (string, []Site) {
	if call, ok := s.Expr.(*hclsyntax.FunctionCallExpr); ok && len(s.Path) == 0 && len(call.Args) > 0 && !call.ExpandFinal {
		return facts.Name(call), s.subs(call.Args...)
	}
	return "", nil
}

// FormatKeys writes a path as it would follow an expression.
func FormatKeys(path []addrs.Key) string {
	var out strings.Builder
	for _, key := range path {
		if name, ok := key.(addrs.StringKey); ok && values.IsIdentifier(string(name)) {
			out.WriteString("." + string(name))
		} else {
			out.WriteString(key.String())
		}
	}
	return out.String()
}

// CutName takes a name off the front of a path. The name is empty if the path starts with none.
func CutName(path []addrs.Key) (name string, rest []addrs.Key) {
	if len(path) > 0 {
		if key, ok := path[0].(addrs.StringKey); ok {
			return string(key), path[1:]
		}
	}
	return "", path
}
