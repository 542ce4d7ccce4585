package compare

import (
	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/plan"
)

// The later revision is planned as an edit of the base revision, and then as an edit of its own last version. The evaluator's cache says what is
// unedited, and the memos here say what came of it. None may hold a term, which would keep the whole of an earlier walk alive.

// laterCache is what one plan of the later revision leaves for the next.
type laterCache struct {
	plan         *plan.Cache
	outputs      map[string]outputMemo
	declarations map[addrs.Module]*declarationsMemo
}

// changeMemo is that of a managed instance in the later revision. One in the base revision has its *applied.
type changeMemo struct {
	object  object
	journal journal
	// isTraced is set if an argument is not wholly known.
	isTraced bool
}

// readingMemo is that of a data source which is not deferred, in either revision.
type readingMemo struct {
	doubts  addrs.Doubts
	journal journal
}

// answer is the identity of a data source's result, for as long as the files that its arguments name stay the same.
type answer struct {
	// files is the digest of those. It is empty until a term is made of the result.
	files string
}

// outputMemo is what became of a version of an output.
type outputMemo struct {
	version int
	change  plan.OutputChange
	journal journal
}

func earlierMemo[Memo any](instance *eval.Instance) (memo *Memo) {
	if instance.Earlier != nil {
		memo, _ = instance.Earlier.Memo.(*Memo)
	}
	return memo
}

// Spare implements plan.Comparison.
func (c *comparison) Spare(instance *eval.Instance) (plan.Arguments, bool) {
	before := earlierMemo[applied](instance)
	if before == nil || !instance.IsAsBefore || (before.unknowns != nil && !instance.IsUnedited) {
		return plan.Arguments{}, false
	}
	c.takeJournal()
	c.settled[instance] = &settlement{config: before.config, spelt: before.spelt, isTraced: before.unknowns != nil, isSpared: true}
	return plan.Arguments{Config: before.config, Doubts: addrs.Doubts{}, Unchanged: true, MayBeUnchanged: true, Stored: before.storedFor(instance.Block.Type, true)}, true
}

// Repeat implements plan.Comparison.
func (c *comparison) Repeat(instance *eval.Instance, change *plan.Change, memo any) bool {
	earlier := memo.(*changeMemo)
	if (earlier.isTraced && !instance.IsUnedited) || !c.replay(earlier.journal) {
		return false
	}
	observed := earlier.object
	if observed.change != nil {
		observed.change = change
	}
	c.objects[instance] = observed
	return true
}

// settleReading is Settle for a data source, of whose arguments only the doubts matter.
func (c *comparison) settleReading(instance *eval.Instance, given plan.Arguments) plan.Arguments {
	if earlier := earlierMemo[readingMemo](instance); earlier != nil && instance.IsUnedited && c.replay(earlier.journal) {
		c.readings[instance] = &readingMemo{earlier.doubts, earlier.journal}
	} else {
		_, met := c.spellConfig(instance, given)
		c.readings[instance] = &readingMemo{doubtsOf(instance, given.Doubts, met), c.takeJournal()}
	}
	c.settled[instance] = &settlement{isEdited: true}
	return plan.Arguments{Config: given.Config, Doubts: c.readings[instance].doubts}
}

// ObserveReading implements plan.Comparison.
func (r *revision) ObserveReading(instance *eval.Instance, outcome *eval.Outcome) {
	outcome.Memo, outcome.Identity = r.readings[instance], &answer{}
	// The template of a template_file is traced, and may read any file.
	if instance.Earlier == nil || instance.Addr.Resource.Type == trace.TemplateFile {
		return
	}
	if earlier, ok := instance.Earlier.Identity.(*answer); ok && (earlier.files == "" || earlier.files == r.terms.FilesNamed(instance).Digest) {
		outcome.Identity = earlier
	}
}

// noteFilesNamed completes the identities of the data sources that a walk has made terms of.
func (r *revision) noteFilesNamed() {
	for instance, named := range r.terms.AllFilesNamed() {
		if identity, ok := instance.Outcome.Identity.(*answer); ok {
			identity.files = named.Digest
		}
	}
}

// Spare implements plan.Comparison.
func (*recording) Spare(*eval.Instance) (plan.Arguments, bool) { return plan.Arguments{}, false }

// Repeat implements plan.Comparison.
func (*recording) Repeat(*eval.Instance, *plan.Change, any) bool { return false }
