package meter

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/values"
)

// HasRepeated reports whether the latest evaluation of an expression only gave the value of the one before it.
func (m *Meter) HasRepeated(expr hcl.Expression) bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	last := m.lastRun(expr)
	return last != nil && last.root.at < last.clock
}

// measuredSize returns the size that was found for a value when an expression has just given it.
func (m *Meter) measuredSize(expr hcl.Expression, value cty.Value) (limits.Size, bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if last := m.lastRun(expr); last != nil {
		// Another call of the same module may have evaluated the expression meanwhile.
		if root, ok := last.root.Expression.(*measured); ok && values.Identical(last.root.value, value) {
			return root.size, true
		}
	}
	return limits.Size{}, false
}

// lastRun returns the program that last evaluated an expression, if it gave a value without diagnostics. The caller holds the mutex.
func (m *Meter) lastRun(expr hcl.Expression) *program {
	native, _ := expr.(hclsyntax.Expression)
	if idle := m.idle[native]; len(idle) > 0 && idle[len(idle)-1].root.at != 0 {
		return idle[len(idle)-1]
	}
	return nil
}
