package compare

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/trace"
)

// declarationsMemo has the declarations of a module that may be edited, in the order of their names.
type declarationsMemo struct {
	// tree is the later revision's module.
	tree   *config.Tree
	edited []*editedDeclaration
	// before has the base revision's blocks.
	before map[string][]*config.Block
}

// editedDeclaration is one that may differ between the revisions. Either may lack it.
type editedDeclaration struct {
	name   string
	blocks [2][]*config.Block
	// found has its differences, once secrets is set. That has each name which was asked about in finding them, and whether it was a secret's.
	found   []trace.Difference
	secrets map[string]bool
}

// renewed returns the memo for the next version of a module, with what still holds of the last one, which may be nil.
func (m *declarationsMemo) renewed(earlier, later *config.Tree) *declarationsMemo {
	renewed, last := &declarationsMemo{tree: later}, map[string]*editedDeclaration{}
	var sinceLast *moduleVersions
	if m == nil {
		renewed.before = blocksByName(earlier)
	} else {
		renewed.before, sinceLast = m.before, versionsOf(m.tree, later, hasSameTextAndPlace)
		if m.tree.Module == later.Module && !sinceLast.isMoved && len(sinceLast.outward) == 0 {
			renewed.edited = m.edited
			return renewed
		}
		for _, each := range m.edited {
			last[each.name] = each
		}
	}
	sinceBase, after := versionsOf(earlier, later, hasSameText), blocksByName(later)
	for _, name := range namesInEither(renewed.before, after) {
		next := &editedDeclaration{name: name, blocks: [2][]*config.Block{renewed.before[name], after[name]}}
		// The root module's settings are compared with the values of their variables too.
		if sinceBase.areAlike(next.blocks) && (later.Parent != nil || !next.isSetting()) {
			continue
		}
		if kept := last[name]; kept != nil && sinceLast.areAlike([2][]*config.Block{kept.blocks[1], after[name]}) {
			next.found, next.secrets = kept.found, kept.secrets
		}
		renewed.edited = append(renewed.edited, next)
	}
	return renewed
}

// hasSameTextAndPlace is the sameness that keeps differences as they are, since those say where they are written.
func hasSameTextAndPlace(trees [2]*config.Tree, earlier, later hcl.Range) bool {
	return earlier == later && hasSameText(trees, earlier, later)
}

func (e *editedDeclaration) either() *config.Block { return slices.Concat(e.blocks[1], e.blocks[0])[0] }

func (e *editedDeclaration) isSetting() bool {
	return slices.Contains([]string{"terraform", "provider", "language"}, e.either().Type)
}

// differences returns a copy of those between the declaration's terms, and asks for the terms only if it has not found them before.
func (e *editedDeclaration) differences(isSecret trace.IsSecret, termsOf func() [2]*trace.Term) []trace.Difference {
	isKept := e.secrets != nil
	for name, wasSecret := range e.secrets {
		isKept = isKept && isSecret(name) == wasSecret
	}
	if !isKept {
		terms, secrets := termsOf(), map[string]bool{}
		e.secrets, e.found = secrets, trace.Differences(terms[0], terms[1], func(name string) bool {
			secrets[name] = isSecret(name)
			return secrets[name]
		})
	}
	return slices.Clone(e.found)
}
