package predict

import (
	"strings"

	"github.com/planlens/planlens/engine/internal/offline/pack/format"
)

// unlessConditional returns a learned effect, or NotLearned for a field that the provider replaces under a condition: a probe saw only the side of the
// condition that its own values fell on. A field that was never seen to update keeps its replacements, which its schema most likely forces.
func unlessConditional(field *format.Field, learned format.Effect) format.Effect {
	switch {
	case !field.Conditional || learned == format.Ignored:
		return learned
	case learned == format.Replaces && !strings.Contains(string(field.Effects), string(format.Updates)) && len(field.Pairs) == 0 && len(field.Gates) == 0:
		return learned
	default:
		return format.NotLearned
	}
}

// isRemembered reports whether a write-only argument can replace though it has no counter. The provider then compares it with a digest in the object's
// private data, which only the provider can read.
func isRemembered(block *format.Block, name string) bool {
	return block.Fields[name].Conditional && block.Fields[name+"_version"] == nil
}
