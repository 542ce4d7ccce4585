package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/provider"
)

// Overview sums the plan or state up.
func (v *View) Overview() *Overview {
	if v.overview != nil {
		return v.overview
	}
	v.overview, v.subjects = &Overview{Kind: KindPlan}, make(map[string]subject, len(v.plan.Changes))
	v.addOutputs()
	if v.isState {
		v.addState()
		return v.overview
	}
	if v.plan.Preview {
		v.overview.Kind = KindPreview
	}
	v.overview.Incomplete = !v.plan.Complete() || v.plan.Errored
	v.overview.HasChanges = v.plan.HasChanges()
	v.addChanges()
	v.addFollowers()
	v.addUndecided()
	v.addEdits()
	v.addForeign()
	v.addData()
	v.addChecks()
	v.overview.Headline, v.overview.Notes = v.headline()+editsSentence(v.overview)+uncheckedSentence(v.overview), v.notes()
	if v.plan.Basis == plan.AgainstNothing {
		v.overview.Headline = "The state is not here, so everything only looks new. " + v.overview.Headline
	}
	return v.overview
}

func (v *View) addState() {
	overview := v.overview
	for _, object := range v.plan.Prior.Objects() {
		row := objectRow(object.Addr, object.Deposed)
		if object.Tainted {
			row.Phrase = "is tainted"
		}
		overview.Rows, v.subjects[row.ID] = append(overview.Rows, row), subject{object: object}
	}
	overview.Kind, overview.Counts.Unchanged = KindState, len(overview.Rows)
	overview.Headline = fmt.Sprintf("The state holds %s and %s.", Count(len(overview.Rows), "object"), Count(len(overview.Outputs), "output"))
	if v.plan.Prior.IsEmpty() {
		overview.Headline = "The state is empty."
	}
	if v.plan.Prior.Simulated {
		overview.Notes = []string{"This state was simulated. Its objects do not exist, and their computed values are made up."}
	}
}

func (v *View) addChanges() {
	overview := v.overview
	overview.Rows = make([]Row, 0, len(v.plan.Changes))
	answered := map[Provider]bool{}
	for _, change := range v.plan.Changes {
		if change.Action == plan.Open {
			continue
		}
		row := v.changeRow(change)
		overview.Rows, v.subjects[row.ID] = append(overview.Rows, row), subject{change: change}
		overview.Counts.add(row)
		if source := (Provider{Name: change.Provider.Provider.Short(), Grade: row.Grade, Origin: row.Origin}); row.Grade != "" && !answered[source] {
			answered[source] = true
			source.Name, source.Phrase = Clean(source.Name), gradePhrase(row)
			overview.Providers = append(overview.Providers, source)
		}
	}
	order.Sort(overview.Providers, func(a, b Provider) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Phrase, b.Phrase))
	})
	for _, change := range v.plan.Drift {
		row := v.driftRow(change)
		overview.Drift, v.subjects[row.ID] = append(overview.Drift, row), subject{change: change, isDrift: true}
	}
}

func gradePhrase(row Row) string {
	switch {
	case row.Grade == string(provider.Predicted):
		return "predicted from the pack for " + row.Origin
	case row.Grade == string(provider.Inferred):
		return "inferred from the configuration and the state, which do not tell an update from a replacement"
	case row.Origin != "":
		return "exact, from " + row.Origin
	}
	return "exact, built in"
}

func (v *View) addUndecided() {
	for _, item := range v.plan.Undecided {
		undecided := Undecided{Address: Clean(item.Addr.String()), Cause: v.phrase(item.Cause), Place: v.placeOf(item.Range)}
		for _, object := range item.Objects {
			undecided.Objects = append(undecided.Objects, Clean(object.String()))
		}
		if item.Unchanged {
			v.overview.Untouched = append(v.overview.Untouched, undecided)
		} else {
			v.overview.Undecided = append(v.overview.Undecided, undecided)
		}
	}
}

var originPhrases = map[provider.DataOrigin]string{
	provider.FromProvider: "read while planning",
	provider.FromOverride: "taken from an override",
	provider.FromSample:   "a made-up sample",
	provider.FromState:    "taken from the state, as its arguments are unchanged",
	provider.Unreadable:   "not readable offline",
}

func originPhrase(result *plan.DataResult) string {
	if result.From == provider.FromState && result.Type != nil && result.Type.Grade == provider.Inferred {
		return "taken from the state, as the arguments that are set are unchanged; without a pack, a removed one is not seen"
	}
	return originPhrases[result.From]
}

func (v *View) addData() {
	overview := v.overview
	positions := map[addrs.ConfigResource]int{}
	for _, result := range v.plan.Data {
		if result.From == "" {
			continue
		}
		id := rowID(result.Addr, "")
		overview.Data = append(overview.Data, DataSource{
			ID: id, Address: id, Resource: rowID(result.Addr.WithKey(nil), ""), From: string(result.From), Phrase: originPhrase(result),
		})
		if v.subjects[id].change == nil {
			v.subjects[id] = subject{data: result}
		}
		// A result with no override to offer is unreadable only because another one is.
		if result.From != provider.Unreadable || result.Override == "" {
			continue
		}
		block := result.Addr.Config()
		if _, listed := positions[block]; !listed {
			positions[block] = len(overview.Unreadable)
			overview.Unreadable = append(overview.Unreadable,
				Unreadable{Address: Clean(block.String()), Place: v.placeOfBlock(block), Override: v.paragraph(result.Override)})
		}
		overview.Unreadable[positions[block]].Instances++
	}
}

func (v *View) addChecks() {
	for _, check := range v.plan.Checks {
		name := check.Resource.String()
		if check.Kind != "resource" {
			name = strings.TrimSuffix(check.Kind, "_value") + "." + check.Name
		}
		if len(check.Instances) == 0 && check.Status != eval.CheckPass {
			v.overview.Checks = append(v.overview.Checks, Check{Address: Clean(check.Module.Qualify(name)), Status: Clean(string(check.Status))})
		}
		for _, instance := range check.Instances {
			outcome := Check{Address: Clean(instance.Module.Qualify(name)), Status: Clean(string(instance.Status))}
			if instance.Key != nil {
				outcome.Address += instance.Key.String()
			}
			for _, failure := range instance.Failures {
				outcome.Failures = append(outcome.Failures, v.phrase(failure))
			}
			v.overview.Checks = append(v.overview.Checks, outcome)
		}
	}
}

func (v *View) headline() string {
	overview := v.overview
	switch {
	case v.plan.Errored:
		return "Planning failed, so this plan is partial: " + overview.Counts.sentence()
	case overview.Incomplete:
		return fmt.Sprintf("Incomplete plan: %d undecided. Of the rest: %s", len(overview.Undecided), overview.Counts.sentence())
	case overview.HasChanges && v.plan.Mode == plan.RefreshOnly:
		return fmt.Sprintf("Refresh only: %s and %s to update in the state.",
			Count(len(overview.Drift)+overview.Counts.Move, "object"), Count(overview.Counts.Outputs, "output"))
	case overview.Counts.Unchecked > 0 && !v.plan.FoundChanges():
		return "No change was found."
	case overview.HasChanges:
		return "Plan: " + overview.Counts.sentence()
	case v.plan.Basis == plan.AgainstCode:
		return "No changes. Both revisions give the same objects."
	case v.plan.Mode == plan.Destroy:
		return "No changes. No objects need to be destroyed."
	case len(v.plan.Targets)+len(v.plan.Excludes) > 0:
		return "No changes. The selected objects match the configuration."
	case !v.plan.Refreshed && v.plan.WriterVersion == "":
		return "No changes. The state matches the configuration."
	}
	return "No changes. Your infrastructure matches the configuration."
}

// sentence returns the counts as Terraform words them, where a replacement is one to add and one to destroy or forget.
func (c Counts) sentence() string {
	tally := func(number int, what string) string {
		if number == 0 {
			return ""
		}
		return fmt.Sprintf(", %d %s", number, what)
	}
	sentence := tally(c.Import, "to import") +
		fmt.Sprintf(", %d to add, %d to change, %d to destroy", c.Create+c.Replace+c.ForgetThenCreate, c.Update, c.Delete+c.Replace) +
		tally(c.Forget+c.ForgetThenCreate, "to forget") + tally(c.UpdateOrReplace, "to update or replace") + tally(c.MayChange, "that may change") + tally(c.Follow, "that may follow") +
		tally(c.Invoke, "to invoke") + "."
	if c.Create+c.Update+c.Replace+c.Delete+c.Forget+c.ForgetThenCreate+c.UpdateOrReplace+c.MayChange == 0 {
		if c.Move > 0 {
			sentence += " " + Count(c.Move, "object") + " to move."
		}
		if c.Outputs > 0 {
			sentence += " " + Count(c.Outputs, "output") + " to change."
		}
	}
	return sentence[len(", "):]
}

func (v *View) notes() []string {
	var notes []string
	switch {
	case v.plan.Basis == plan.AgainstCode:
		notes = append(notes, "This offline preview compares with the base revision's code, not with a state. It cannot see drift, or changes that were never applied.")
	case v.plan.Preview:
		notes = append(notes, "This is an offline preview. Nothing was refreshed, so changes made outside the state are not seen.")
	case v.plan.WriterVersion != "":
		notes = append(notes, "This plan was made by Terraform or OpenTofu "+Clean(v.plan.WriterVersion)+".")
	case !v.plan.Refreshed:
		notes = append(notes, "Nothing was refreshed, so changes made outside the state are not seen.")
	}
	if slices.ContainsFunc(v.plan.Data, func(result *plan.DataResult) bool { return result.From == provider.FromSample }) {
		notes = append(notes, "The AWS account (123456789012) and its zones (xx-sample-1a and so on) are samples. Whatever is made from them will differ in a real plan.")
	}
	notes = append(notes, uncheckedNotes(v.overview)...)
	if len(v.plan.Targets) > 0 {
		notes = append(notes, "Only "+listTargets(v.plan.Targets)+" and the dependencies were planned. Other changes are not shown.")
	}
	if len(v.plan.Excludes) > 0 {
		notes = append(notes, "The plan leaves out "+listTargets(v.plan.Excludes)+" and all dependents. Their changes are not shown.")
	}
	return append(notes, v.foreignNotes()...)
}

func listTargets(targets []addrs.Target) string {
	names := make([]string, len(targets))
	for i, target := range targets {
		names[i] = Clean(target.String())
	}
	return strings.Join(names, ", ")
}
