package compare

import (
	"slices"

	"github.com/planlens/planlens/engine/internal/offline/inferred"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/schema"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/trace"
)

// secretsIn masks by the names that a schema calls sensitive, and by those that sound so.
func secretsIn(sensitive ...string) trace.IsSecret {
	return func(name string) bool { return inferred.LooksSecret(name) || slices.Contains(sensitive, name) }
}

// secretsOf returns what is to be masked among the arguments of a block or a call.
func (a *accounting) secretsOf(target addrs.Target) trace.IsSecret {
	if !target.IsModule() {
		return a.secretsOfType(a.plan.Evaluation.Graph.Resource(target.Instance().Config()).Type.Schema)
	}
	return secretsOfModule(a.plan.Config.Descendant(target.Module.Module()), a.base.plan.Config.Descendant(target.Module.Module()))
}

func (r *revision) secretsOfType(block *schema.Block) trace.IsSecret {
	if r.secrets[block] == nil {
		r.secrets[block] = secretsIn(sensitiveNames(block)...)
	}
	return r.secrets[block]
}

func sensitiveNames(block *schema.Block) []string {
	var names []string
	for blocks := []*schema.Block{block}; len(blocks) > 0; blocks = blocks[1:] {
		for name, attribute := range blocks[0].Attributes {
			if attribute.Sensitive || attribute.WriteOnly {
				names = append(names, name)
			}
		}
		for _, nested := range blocks[0].Blocks {
			blocks = append(blocks, nested.Block)
		}
	}
	return names
}

func secretsOfModule(revisions ...*config.Tree) trace.IsSecret {
	var names []string
	for _, tree := range slices.DeleteFunc(revisions, func(tree *config.Tree) bool { return tree == nil }) {
		for name, variable := range tree.Variables {
			if variable.Sensitive || variable.Ephemeral {
				names = append(names, name)
			}
		}
	}
	return secretsIn(names...)
}
