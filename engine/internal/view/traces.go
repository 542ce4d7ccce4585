package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/view/document"
	"github.com/planlens/planlens/engine/internal/view/explain"
)

// briefSteps is the most steps that a trace has, and the most triggers or differences that a change lists, unless it is asked for in full.
const briefSteps = 12

// explainer returns the view's explainer, which is made on first use.
func (v *View) explainer() *explain.Explainer {
	if v.explaining == nil {
		v.explaining = explain.New(v.plan, explain.Host{
			Holes: v.holes, Reveal: v.reveal, Stored: v.stored, IsConcealed: v.isConcealed,
			HoldsSecret: v.HoldsSecret,
			Unhash: func(hash string) (string, bool) {
				if digest, ok := document.ParseDigest(hash); ok {
					return v.textBehind(digest)
				}
				return "", false
			},
		})
	}
	return v.explaining
}

// Explain returns the detail of the row at an address, with a full trace for each argument that changes or is unknown.
func (v *View) Explain(address string) (*Detail, error) {
	v.Overview()
	s, ok := v.subjects[address]
	if !ok || s.change == nil {
		return nil, v.noSuchRow(address)
	}
	if v.plan.Evaluation == nil {
		if limits := v.overview.Limits; limits != nil {
			return nil, fmt.Errorf("%s cannot be traced. %s", address, strings.TrimSuffix(limits.Causes, "."))
		}
		return nil, fmt.Errorf("%s cannot be traced: %w", address, explain.ErrNoConfiguration)
	}
	detail, _ := v.detail(address, true)
	return detail, nil
}

func (v *View) noSuchRow(address string) error {
	for _, row := range v.overview.Rows {
		if strings.HasPrefix(row.ID, address+"[") || strings.HasPrefix(address, row.ID+".") {
			return fmt.Errorf("the plan has no object %s; name one instance, such as %s", Clean(address), row.ID)
		}
	}
	return fmt.Errorf("the plan has no object %s; name a resource instance or a deferred data source", Clean(address))
}

// traces explains what forces a replacement, defers a read or removes an instance. If full is set, it explains every other change too.
func (v *View) traces(change *plan.Change, full bool) []Trace {
	if v.plan.Evaluation == nil || change.Deposed != "" || change.Action == plan.NoOp {
		return nil
	}
	var traces []Trace
	add := func(title string, steps []explain.Step) {
		if change.Action != plan.Delete && areAlternatives(steps) {
			title += "; the state does not tell which of these changed"
		}
		if len(steps) > 0 {
			traces = append(traces, Trace{title + ":", v.steps(steps, full)})
		}
	}
	if change.Action == plan.Delete {
		if explain.IsOutOfRange(change) {
			add("its instances come from", v.explainer().TraceRepetition(change))
		}
		return traces
	}
	verb, traced := " forces replacement", map[string]bool{}
	if actionOf(change) == UpdateOrReplace {
		verb = " may force replacement"
	}
	for _, path := range forcingPaths(change) {
		path = untilSensitive(change, path)
		if name := addrs.FormatPath(path); !traced[name] && len(path) > 0 {
			traced[name], traced[addrs.FormatPath(path[:1])] = true, true
			add(v.phrase(name)+verb, v.explainer().Trace(change, explain.KeysOf(path)))
		}
	}
	if !full && change.Action != plan.Read {
		return traces
	}
	for _, name := range v.explainer().Differing(change) {
		if !traced[name] {
			add(Clean(name)+stateOf(change, name), v.explainer().Trace(change, []addrs.Key{addrs.StringKey(name)}))
		}
	}
	return traces
}

// areAlternatives reports whether a trace ends at several origins, of which none is known to have changed.
func areAlternatives(steps []explain.Step) bool {
	origins := 0
	for _, step := range steps {
		if step.IsOrigin && step.IsCertain {
			return false
		} else if step.IsOrigin {
			origins++
		}
	}
	return origins > 1
}

func stateOf(change *plan.Change, argument string) string {
	switch {
	case change.Doubts[argument].IsSet():
		return " is " + change.Doubts[argument].Why()
	case !document.FromCty(change.After).Get(argument).IsKnown():
		return " is known after apply"
	}
	return " changes"
}

// steps converts a trace for display. Unless full is set, it leaves out the middle of a long one.
func (v *View) steps(steps []explain.Step, full bool) []Step {
	var shown []Step
	left := 0
	for i, step := range steps {
		if !full && len(steps) > briefSteps && i >= briefSteps/2 && (!step.IsOrigin || len(shown) >= briefSteps) {
			left++
			continue
		}
		if len(shown) > 0 {
			step.Depth = min(step.Depth, shown[len(shown)-1].Depth+1)
		}
		shown = append(shown, v.step(step))
	}
	if left > 0 {
		shown = append(shown, Step{Subject: Count(left, "more step"), Note: "see -explain"})
	}
	return shown
}

func (v *View) step(step explain.Step) Step {
	shown := Step{Depth: step.Depth, Subject: v.phrase(step.Subject), Place: v.placeOf(step.Place), Note: Clean(step.Note)}
	if step.Change != nil {
		shown.Row = rowID(step.Change.Addr, "")
	}
	if step.After == nil || !step.After.IsKnown() {
		return shown
	}
	d := differ{masker: v.masker, verbatim: true}
	nodes := d.value(step.Before, step.After, spot{})
	if before, after := inline(nodes, Create), inline(nodes, Delete); nodes[0].Shape == ShapeValue || (!before.isCut() && !after.isCut()) {
		shown.Before, shown.After = before.text, after.text
	}
	return shown
}

// Causes groups the changes by their root causes, and points out renames and shifted indexes.
func (v *View) Causes() *Causes {
	causes := &Causes{}
	if !v.Overview().HasChanges {
		return causes
	}
	groups := v.explainer().Groups()
	destroyed := func(group explain.Group) (count int) {
		for _, change := range group.Changes {
			if change.Action.Destroys() {
				count++
			}
		}
		return count
	}
	order.Sort(groups, func(a, b explain.Group) int { return destroyed(b) - destroyed(a) })
	for _, group := range groups {
		cause := Cause{Headline: causeHeadline(group), Rows: rowIDs(group.Changes)}
		for _, origin := range group.Origins {
			origin.Depth = 0
			cause.Origins = append(cause.Origins, v.step(origin))
		}
		causes.Groups = append(causes.Groups, cause)
	}
	causes.Hints = v.Hints()
	return causes
}

// Hints returns only the hints of Causes, which are cheap because they need no tracing.
func (v *View) Hints() (hints []Hint) {
	for _, hint := range v.explainer().Hints() {
		hints = append(hints, hintOf(hint))
	}
	return hints
}

func rowIDs(changes []*plan.Change) []string {
	ids := make([]string, len(changes))
	for i, change := range changes {
		ids[i] = rowID(change.Addr, change.Deposed)
	}
	return ids
}

func causeHeadline(group explain.Group) string {
	var counts Counts
	for _, change := range group.Changes {
		counts.add(Row{Action: actionOf(change), MayChange: change.Uncertainty == plan.MayChange})
	}
	subject, ending := Count(len(group.Origins), "edit"), "s"
	switch first := group.Origins[0]; {
	case slices.ContainsFunc(group.Origins, func(origin explain.Step) bool { return origin.IsCircumstance }):
		subject = Count(len(group.Origins), "cause")
	case !first.IsCertain && len(group.Origins) > 1:
		subject = "An edit to one of these"
	}
	if len(group.Origins) > 1 && !strings.HasPrefix(subject, "An") {
		ending = ""
	}
	var effects []string
	for _, effect := range []struct {
		verb  string
		count int
	}{
		{"destroy" + ending, counts.Delete}, {"replace" + ending, counts.Replace + counts.ForgetThenCreate},
		{"update" + ending + " or replace" + ending, counts.UpdateOrReplace}, {"update" + ending, counts.Update}, {"may change", counts.MayChange},
	} {
		if effect.count > 0 && len(effects) == 0 {
			effects = append(effects, effect.verb+" "+Count(effect.count, "resource"))
		} else if effect.count > 0 {
			effects = append(effects, fmt.Sprintf("%s %d", effect.verb, effect.count))
		}
	}
	if last := len(effects) - 1; last > 0 {
		effects = []string{strings.Join(effects[:last], ", ") + " and " + effects[last]}
	}
	return subject + " " + strings.Join(effects, "")
}

func hintOf(hint explain.Hint) Hint {
	message := fmt.Sprintf("%s looks renamed to %s. To keep the objects, add to the root module:", hint.From, hint.To)
	if hint.ShiftedBy != "" {
		message = fmt.Sprintf("The instances of %s have shifted to other indexes, as they do when an item enters or leaves the middle of a list. "+
			"To keep the objects, use for_each with the values of %s as keys, and add to the root module:", hint.From, hint.ShiftedBy)
	}
	blocks := make([]string, len(hint.Moves))
	for i, move := range hint.Moves {
		blocks[i] = "moved {\n  from = " + Clean(move[0]) + "\n  to   = " + Clean(move[1]) + "\n}\n"
	}
	return Hint{Message: Clean(message), Rows: rowIDs(hint.Changes), Moved: strings.Join(blocks, "\n")}
}
