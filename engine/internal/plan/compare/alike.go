package compare

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/facts"
)

// moduleVersions tells which declarations of two versions of a module are sure to have the same static terms, so that they need not be traced. Such a
// term follows from the declaration's text, the locals that it reads, the module's paths, and what its functions read beside their arguments.
type moduleVersions struct {
	trees  [2]*config.Tree
	isSame sameness
	// isMoved is set if the versions stand in different places.
	isMoved bool
	// outward has the calls in the later version whose results do not follow from their arguments.
	outward []hcl.Range
	// suspects has the locals whose terms may differ.
	suspects map[string]bool
}

// sameness reports whether two versions of a module have the same in a range of each.
type sameness func(trees [2]*config.Tree, earlier, later hcl.Range) bool

func hasSameText(trees [2]*config.Tree, earlier, later hcl.Range) bool {
	return bytes.Equal(trees[0].Text(earlier), trees[1].Text(later))
}

func versionsOf(earlier, later *config.Tree, isSame sameness) *moduleVersions {
	v := &moduleVersions{trees: [2]*config.Tree{earlier, later}, isSame: isSame, suspects: map[string]bool{}}
	v.isMoved = !values.Identical(earlier.Paths(), later.Paths()) || !earlier.Folder.Place().LooksLike(later.Folder.Place())
	for _, call := range later.FunctionCalls() {
		if facts.Of(call.Name).LooksOutward() || strings.HasPrefix(call.Name, "provider::") {
			v.outward = append(v.outward, call.Range)
		}
	}
	var pending []string
	for _, name := range namesInEither(earlier.Locals, later.Locals) {
		was, is := earlier.Locals[name], later.Locals[name]
		if was == nil || is == nil || !v.isAlike(was.Range, is.Range) {
			pending = append(pending, name)
		}
	}
	if len(pending) == 0 {
		return v
	}
	readers := map[string][]string{}
	for name, local := range later.Locals {
		for _, read := range localsIn(local.Expr) {
			readers[read] = append(readers[read], name)
		}
	}
	for pending = append(pending, anyLocal); len(pending) > 0; pending = pending[1:] {
		if name := pending[0]; !v.suspects[name] {
			v.suspects[name], pending = true, append(pending, readers[name]...)
		}
	}
	return v
}

func (v *moduleVersions) isAlike(earlier, later hcl.Range) bool {
	return v.isSame(v.trees, earlier, later) && !slices.ContainsFunc(v.outward, later.Overlaps)
}

// areAlike reports whether the blocks of one declaration are sure to have the same terms in both versions.
func (v *moduleVersions) areAlike(blocks [2][]*config.Block) bool {
	if v.isMoved || !slices.EqualFunc(blocks[0], blocks[1], func(was, is *config.Block) bool {
		return slices.EqualFunc(was.Body.Extents(), is.Body.Extents(), v.isAlike)
	}) {
		return false
	}
	return len(v.suspects) == 0 || !slices.ContainsFunc(localsIn(expressionsIn(blocks[1])...), func(name string) bool { return v.suspects[name] })
}

// anyLocal is the name that localsIn gives to a reference which does not say what it reads.
const anyLocal = ""

func localsIn(exprs ...hcl.Expression) (names []string) {
	for _, expr := range exprs {
		for _, read := range expr.Variables() {
			if read.RootName() == "local" {
				names = append(names, addrs.StepName(read, 1))
			}
		}
	}
	return names
}

// expressionsIn lists all that are written in some blocks, at any depth.
func expressionsIn(blocks []*config.Block) (exprs []hcl.Expression) {
	for pending := slices.Clone(blocks); len(pending) > 0; pending = pending[1:] {
		items := pending[0].Body.Items()
		for _, argument := range items.Arguments {
			exprs = append(exprs, argument.Expr)
		}
		pending = append(pending, items.Blocks...)
	}
	return exprs
}
