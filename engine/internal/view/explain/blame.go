package explain

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/view/document"
)

// maxDirectiveDepth is how deeply nested if and for directives are split into runs. A deeper one is a single run.
const maxDirectiveDepth = 16

// run is a piece of a rendered text, with where it lies in that text.
type run struct {
	trace.Piece
	text       string
	start, end int
	// edits hold the old text of the parts that differ. Their offsets are into the whole new text.
	edits []edit
	// isFixed is set on literal text and on an instance's key, which only an edit of the template changes.
	isFixed bool
	// isDoubtful is set if the run lies in a changed part that cannot be attributed to particular runs.
	isDoubtful bool
}

type edit struct {
	start, end int
	old        string
}

// directive is the condition or collection of the if or for that produced the text between two offsets.
type directive struct {
	trace.Site
	start, end int
}

// blamer attributes the differences between two texts to the template pieces that produced the new one.
type blamer struct {
	drafts       *renderer
	runs         []run
	directives   []directive
	length       int
	keysAreFixed bool
	// hasOldText is set if there is a text to compare with. If not, only the pieces matter.
	hasOldText bool
}

func (b *blamer) open(s trace.Site, depth int) bool {
	start := b.length
	if branch, ok := s.Expr.(*hclsyntax.ConditionalExpr); ok && strings.HasPrefix(s.Source(), "%{") {
		if taken, _, ok := trace.Branches(s, branch); !ok || !b.open(s.Sub(taken), depth+1) {
			return false
		}
		b.directives = append(b.directives, directive{s.Sub(branch.Condition), start, b.length})
		return true
	}
	pieces, ok := s.Pieces()
	for _, next := range pieces {
		_, isCall := next.Site.Expr.(*hclsyntax.FunctionCallExpr)
		if next.IsLiteral || isCall || depth >= maxDirectiveDepth || !b.open(next.Site, depth+1) {
			b.add(next)
		}
	}
	if join, isLoop := s.Expr.(*hclsyntax.TemplateJoinExpr); ok && isLoop {
		b.directives = append(b.directives, directive{s.Sub(join.Tuple.(*hclsyntax.ForExpr).CollExpr), start, b.length})
	} else if function, args := s.Call(); ok && function == "join" {
		b.directives = append(b.directives, directive{args[1], start, b.length})
	}
	return ok
}

func (b *blamer) add(next trace.Piece) {
	if !b.hasOldText {
		b.runs = append(b.runs, run{Piece: next})
		return
	}
	text := next.Literal
	if !next.IsLiteral {
		if text = next.Site.Text(); !next.Site.Value().IsKnown() {
			text = b.drafts.Holes.Reveal(b.drafts.text(next.Site))
		}
	}
	isFixed := next.IsLiteral
	if !isFixed && b.keysAreFixed {
		end, _ := b.drafts.tracer.Narrow(next.Site)
		isFixed = end.IsInstanceKey()
	}
	b.runs = append(b.runs, run{Piece: next, text: text, start: b.length, end: b.length + len(text), isFixed: isFixed})
	b.length += len(text)
}

func lines(text string) []string { return slices.Collect(strings.Lines(text)) }

// changedLines returns each stretch of whole lines that differs. Lines that correspond are taken one by one.
func (b *blamer) changedLines(old string) []edit {
	var text strings.Builder
	for _, each := range b.runs {
		text.WriteString(each.text)
	}
	before, after := lines(old), lines(text.String())
	offsets := make([]int, len(after)+1)
	for i, line := range after {
		offsets[i+1] = offsets[i] + len(line)
	}
	var edits []edit
	for _, hunk := range document.Align(before, after) {
		if hunk.End-hunk.Start != hunk.ReplEnd-hunk.ReplStart {
			edits = append(edits, edit{offsets[hunk.ReplStart], offsets[hunk.ReplEnd], strings.Join(before[hunk.Start:hunk.End], "")})
			continue
		}
		for i := range hunk.End - hunk.Start {
			edits = append(edits, edit{offsets[hunk.ReplStart+i], offsets[hunk.ReplStart+i+1], before[hunk.Start+i]})
		}
	}
	return edits
}

// within returns the runs that overlap a change, including the empty ones inside it.
func (b *blamer) within(change edit) []run {
	first, _ := slices.BinarySearchFunc(b.runs, change.start, func(each run, offset int) int { return each.end - offset })
	for first < len(b.runs) && b.runs[first].end == change.start && b.runs[first].text != "" {
		first++
	}
	last := first
	for last < len(b.runs) && (b.runs[last].start < change.end || (b.runs[last].end == b.length && change.end == b.length && b.runs[last].text == "")) {
		last++
	}
	return b.runs[first:last]
}

func (r run) clip(change edit) edit {
	start, end := max(r.start, change.start), min(r.end, change.end)
	return edit{start, end, r.text[start-r.start : max(start, end)-r.start]}
}

// share recovers the old text of each run, by finding the fixed runs in the old lines and assigning what lies between to the others. It reports false, and
// changes nothing, if the fixed text is not there.
func share(runs []run, change edit) bool {
	edits, rest := make([]edit, len(runs)), change.old
	var joined strings.Builder
	for i, each := range runs {
		edits[i] = each.clip(change)
		joined.WriteString(edits[i].old)
	}
	later := joined.String()
	if culprits := soleCulprits(runs, edits, later, change.old); len(culprits) > 1 {
		for _, each := range culprits {
			each.isDoubtful = true
		}
		return true
	}
	for i, each := range runs {
		own, following := edits[i].old, ""
		if later = later[len(own):]; i+1 < len(runs) {
			following = edits[i+1].old
		}
		length := len(own)
		switch {
		case each.isFixed && !strings.HasPrefix(rest, own):
			return false
		case each.isFixed:
		case strings.HasSuffix(rest, later):
			length = len(rest) - len(later)
		case strings.HasPrefix(rest, own+following):
		case following == "" || strings.Count(rest, following) != strings.Count(later, following):
			// There is more than one way to cut the old text, and a guess would invent old values.
			return false
		default:
			length = strings.Index(rest, following)
		}
		// If a one-line value seems to have spanned several lines, it is more likely that lines were removed from the template.
		if strings.Contains(rest[:length], "\n") && !strings.Contains(each.text, "\n") {
			return false
		}
		edits[i].old, rest = rest[:length], rest[length:]
	}
	for i := 0; rest == "" && i < len(runs); i++ {
		runs[i].edits = append(runs[i].edits, edits[i])
	}
	return rest == "" && len(runs) > 0
}

// soleCulprits lists the runs that could each have caused the whole change alone. From "a-eu-prod" to "a-prod", the run on either side of the dash could.
func soleCulprits(runs []run, clipped []edit, text, old string) []*run {
	sameStart, sameEnd, most := 0, 0, min(len(text), len(old))
	for sameStart < most && text[sameStart] == old[sameStart] {
		sameStart++
	}
	for sameEnd < most && text[len(text)-1-sameEnd] == old[len(old)-1-sameEnd] {
		sameEnd++
	}
	var culprits []*run
	before := 0
	for i := range runs {
		after := len(text) - before - len(clipped[i].old)
		if !runs[i].isFixed && before <= sameStart && after <= sameEnd && before+after <= len(old) {
			culprits = append(culprits, &runs[i])
		}
		before += len(clipped[i].old)
	}
	return culprits
}

// old returns the run's old text.
func (r run) old() string {
	var old strings.Builder
	done := 0
	for _, change := range r.edits {
		old.WriteString(r.text[done : change.start-r.start])
		old.WriteString(change.old)
		done = change.end - r.start
	}
	return old.String() + r.text[done:]
}

// text finds which pieces of a text are behind its difference from the old one.
func (t *investigation) text(s suspect) ([]suspect, bool) {
	b := blamer{drafts: t.drafts, keysAreFixed: !t.hasMoved, hasOldText: s.before != nil && s.before.Kind == document.String}
	if !b.open(s.Site, 0) {
		return nil, false
	}
	if !b.hasOldText {
		return t.anyPiece(s, &b), true
	}
	var further []suspect
	for _, change := range b.changedLines(s.before.Text) {
		if runs := b.within(change); !share(runs, change) {
			further = append(further, t.unshared(s, &b, runs, change)...)
		}
	}
	for _, each := range b.runs {
		switch {
		case each.isFixed:
		case each.isDoubtful && each.Site.Value().IsKnown():
			further = append(further, s.maybe(each.Site))
		case each.isDoubtful:
			further = append(further, s.then(each.Site, nil))
		case each.old() != each.text:
			further = append(further, s.then(each.Site, new(document.Text(each.old()))))
		}
	}
	return further, true
}

// unshared returns the suspects for lines whose fixed text differs: either a directive had another outcome, or the template was edited there.
func (t *investigation) unshared(s suspect, b *blamer, runs []run, change edit) []suspect {
	var further []suspect
	for _, each := range b.directives {
		if each.start <= change.end && change.start <= each.end && !each.IsConstant() {
			further = append(further, s.maybe(each.Site))
		}
	}
	isDoubtful := len(further) > 0
	for i, each := range runs {
		runs[i].isDoubtful = each.isDoubtful || (!each.isFixed && !strings.Contains(change.old, each.clip(change).old))
		isDoubtful = isDoubtful || (runs[i].isDoubtful && change.old != "")
	}
	at := s.Place()
	if position := slices.IndexFunc(b.runs, func(each run) bool { return each.IsLiteral && each.end > change.start }); position >= 0 {
		at = b.runs[position].placeOf(change.start)
	}
	t.add(s, Step{Subject: "the fixed text", Place: at, IsOrigin: true, IsCertain: s.isCertain && !isDoubtful})
	return further
}

// placeOf finds the line on which the fixed text at an offset is written.
func (r run) placeOf(offset int) hcl.Range {
	at := r.Site.Place()
	if breaks := strings.Count(r.text[:max(0, offset-r.start)], "\n"); at.Start.Line+breaks <= at.End.Line && breaks > 0 {
		at.Start = hcl.Pos{Line: at.Start.Line + breaks, Column: 1}
	}
	return at
}

// anyPiece returns the suspects for a text whose old value is not known: its unknown pieces if it has any, and otherwise all that are not constant.
func (t *investigation) anyPiece(s suspect, b *blamer) []suspect {
	var further []suspect
	isKnown := s.Value().IsKnown()
	for _, each := range b.runs {
		switch {
		case isKnown && !each.Site.IsConstant():
			further = append(further, s.maybe(each.Site))
		case !values.IsWhollyKnown(each.Site.Value()):
			further = append(further, s.then(each.Site, nil))
		}
	}
	for _, each := range b.directives {
		if isKnown && !each.IsConstant() {
			further = append(further, s.maybe(each.Site))
		}
	}
	if isKnown {
		t.add(s, Step{Subject: "the fixed text", Place: s.Place(), IsOrigin: true, IsCertain: s.isCertain && len(further) == 0})
	}
	return further
}
