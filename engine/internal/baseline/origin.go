package baseline

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/config"
	"github.com/planlens/planlens/engine/internal/eval"
	"github.com/planlens/planlens/engine/internal/shortcut"
)

// origin is a digest of how a value comes about. Two values with one origin are equal, whatever they are.
type origin struct {
	digest string
	// isNew is set if the value comes from what a change will make.
	isNew bool
}

func combine(label string, parts ...origin) origin {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", label)
	var combined origin
	for _, part := range parts {
		hash.Write([]byte(part.digest))
		combined.isNew = combined.isNew || part.isNew
	}
	combined.digest = hex.EncodeToString(hash.Sum(nil)[:16])
	return combined
}

func originOfKnown(value cty.Value) origin {
	plain, _ := shortcut.UnmarkDeep(value)
	return combine(plain.GoString())
}

// place is a scope, with the sources of the names that a repetition or a template binds in it.
type place struct {
	scope eval.Scope
	// bound has each.value, a dynamic block's ITERATOR.value, and single names.
	bound  map[string]source
	values map[hcl.Expression]cty.Value
	loops  map[hcl.Expression]map[addrs.Key]*place
}

// source is the part of an expression's value that a path leads to.
type source struct {
	place *place
	expr  hcl.Expression
	path  []addrs.Key
}

func (p *place) source(expr hcl.Expression) source { return source{place: p, expr: expr} }

func (s source) at(keys ...addrs.Key) source {
	s.path = slices.Concat(s.path, keys)
	return s
}

// evaluate gives unknown for an expression with an error, as the arguments of try may have.
func (p *place) evaluate(expr hcl.Expression) (value cty.Value, ok bool) {
	value, seen := p.values[expr]
	if !seen {
		var diags hcl.Diagnostics
		if value, diags = p.scope.Value(expr); diags.HasErrors() {
			value = cty.NilVal
		}
		if p.values == nil {
			p.values = map[hcl.Expression]cty.Value{}
		}
		p.values[expr] = value
	}
	if value == cty.NilVal {
		return cty.DynamicVal, false
	}
	return value, true
}

// value is unmarked at its top, and unknown where the path leads nowhere.
func (s source) value() cty.Value {
	whole, _ := s.place.evaluate(s.expr)
	return descend(whole, s.path)
}

func descend(value cty.Value, path []addrs.Key) cty.Value {
	value, _ = value.Unmark()
	for _, key := range path {
		inner, diags := hcl.Index(value, key.Value(), nil)
		if diags.HasErrors() {
			return cty.DynamicVal
		}
		value, _ = inner.Unmark()
	}
	return value
}

// hasKeys reports whether each element of an unmarked value can be reached by a path.
func hasKeys(value cty.Value) bool {
	return value.IsKnown() && !value.IsNull() && value.CanIterateElements() && !value.Type().IsSetType()
}

func keyOf(value cty.Value) (addrs.Key, bool) {
	plain, _ := value.Unmark()
	return addrs.KeyOf(plain)
}

// tracer finds the origins of values on one side of a comparison.
type tracer struct {
	objects   map[*eval.Instance]object
	modules   map[*eval.Module]*place
	callers   map[*eval.Module]*place
	traced    map[tracedSource]origin
	folders   map[string]origin
	providers map[*config.Provider]origin
}

type tracedSource struct {
	place *place
	expr  hcl.Expression
	path  string
}

func newTracer() *tracer {
	return &tracer{
		objects: map[*eval.Instance]object{}, modules: map[*eval.Module]*place{}, callers: map[*eval.Module]*place{},
		traced: map[tracedSource]origin{}, folders: map[string]origin{}, providers: map[*config.Provider]origin{},
	}
}

func (t *tracer) of(from source) origin {
	key := tracedSource{from.place, from.expr, fmt.Sprint(from.path)}
	found, ok := t.traced[key]
	if !ok {
		found = t.ofValue(from, from.value())
		t.traced[key] = found
	}
	return found
}

func (t *tracer) ofValue(from source, value cty.Value) origin {
	switch {
	case shortcut.IsWhollyKnown(value):
		return originOfKnown(value)
	case !hasKeys(value):
		return t.ofSyntax(from)
	}
	var parts []origin
	for index := range value.Elements() {
		key, _ := addrs.KeyOf(index)
		parts = append(parts, combine(key.String(), t.of(from.at(key))))
	}
	return combine("collection", parts...)
}

// ofAll is the origin of something that is worked out from whole expressions. A nil one is not written.
func (t *tracer) ofAll(label string, at *place, exprs ...hcl.Expression) origin {
	var parts []origin
	for _, expr := range exprs {
		if expr != nil {
			parts = append(parts, t.of(at.source(expr)))
		}
	}
	return combine(label, parts...)
}

func within(whole origin, path []addrs.Key) origin { return combine(fmt.Sprint(path), whole) }
