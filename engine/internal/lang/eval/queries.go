package eval

import (
	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/meter"
)

// Queries lets scopes that evaluate the same expression, as those of a block's instances do, work out once what does not differ between them. Whatever
// such an expression reads must have been evaluated. The zero value is ready. It is not safe for concurrent use.
type Queries struct {
	bySyntax map[queryKey]*query
}

type queryKey struct {
	tree *config.Tree
	// syntax is an expression or a body.
	syntax any
}

// query is what a Scope needs to evaluate an expression or a body.
type query struct {
	refs     []reference
	readings [][]reference
	// last is the frame in the module instance that asked last.
	last *frame
	// meter is the query's own, so that it does not use up the walk's budget.
	meter *meter.Meter
}

// Sharing returns the scope with a place for what others may use again.
func (s Scope) Sharing(queries *Queries) Scope {
	s.queries = queries
	return s
}

func (s Scope) query(syntax any, uses func() []config.Use) *query {
	// With no symbols, the root module has only one scope.
	if s.queries == nil || s.leader != nil || (len(s.symbols) == 0 && len(s.Module.Addr) == 0) {
		return s.newQuery(uses())
	}
	key := queryKey{s.Module.Config, syntax}
	kept := s.queries.bySyntax[key]
	if kept == nil || kept.last.module.result != s.Module.result || kept.meter.Failure() != nil {
		if kept = s.newQuery(uses()); s.queries.bySyntax == nil {
			s.queries.bySyntax = map[queryKey]*query{}
		}
		kept.meter.Begin(false, nil)
		s.queries.bySyntax[key] = kept
	}
	kept.meter.Renew()
	return kept
}

func (s Scope) newQuery(uses []config.Use) *query {
	var refs []reference
	graph := s.Module.result.Graph
	for _, use := range uses {
		for _, traversal := range use.Traversals() {
			parsed, err := addrs.ParseReference(traversal)
			if err != nil {
				continue
			}
			// An undeclared name is left out of the context, so that hcl reports it.
			ref := reference{Reference: parsed, expr: use.Expr, target: graph.declared[s.Module.Config][symbolOf(parsed)]}
			if _, isBuiltIn := builtInNames[ref.Kind]; isBuiltIn || ref.target != nil {
				refs = append(refs, ref)
			}
		}
	}
	made := &query{refs: refs, readings: readingsOf(refs), meter: meter.New(graph.meter.Bounds())}
	made.last = s.Module.newFrame(made.refs, made.readings)
	return made
}

// frame returns a frame that the caller may change.
func (s Scope) frame(asked *query) *frame {
	if asked.last.module != s.Module {
		asked.last = s.Module.newFrame(asked.refs, asked.readings)
	}
	if s.leader != nil {
		s.showLeader(asked.last.context)
	}
	seen := *asked.last.within(s)
	seen.meter = asked.meter
	return &seen
}
