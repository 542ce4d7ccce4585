package planjson

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/cores"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/language"
	"github.com/planlens/planlens/engine/internal/base/marks"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/provider"
	"github.com/planlens/planlens/engine/internal/state"
	"github.com/planlens/planlens/engine/internal/state/untyped"
)

// Write returns a plan's JSON on one line. It holds secrets in the clear, flagged as sensitive.
// The warnings are written as they are, so they must be masked already.
func Write(p *plan.Plan, warnings ...*hcl.Diagnostic) ([]byte, error) {
	pieces, err := WritePieces(p, warnings...)
	return bytes.Join(pieces, nil), err
}

// WritePieces is Write for a caller that passes the text on, and so need not hold it twice. Each piece ends at the end of a character.
func WritePieces(p *plan.Plan, warnings ...*hcl.Diagnostic) ([][]byte, error) {
	w := &writer{hiddenHoles: p.HiddenHoles}
	document := planDocument{
		FormatVersion:    planFormat,
		TerraformVersion: cmp.Or(p.WriterVersion, language.Version),
		Errored:          p.Errored,
		Variables:        w.variables(p.Variables),
		Invocations:      escapedList(w, w.invocations(p.PlannedInvocations())),
		Checks:           escapedList(w, checksOf(p.Checks)),
		Applyable:        p.HasChanges() && p.Complete() && !p.Preview,
		Complete:         p.Complete() && len(p.Targets)+len(p.Excludes) == 0,
	}
	if !p.Timestamp.IsZero() {
		document.Timestamp = p.Timestamp.UTC().Format(time.RFC3339)
	}
	var outputs map[string]output
	parts := []part{
		{&document.Configuration, func(w *writer) [][]byte { return w.configuration(p) }},
		{&document.Planlens, func(w *writer) [][]byte { return [][]byte{w.escaped(additionsOf(p, warnings))} }},
		{&document.OutputChanges, func(w *writer) [][]byte {
			var changes map[string]change
			if changes, outputs = w.outputChanges(p.Outputs); len(changes) == 0 {
				return nil
			}
			return w.encode(changes)
		}},
	}
	_, parts = appendChanges(parts, &document.ResourceDrift, p.Drift)
	written, parts := appendChanges(parts, &document.ResourceChanges, p.Changes)
	w.writeParts(parts)
	// These two repeat the values of the changes.
	w.writeParts([]part{
		{&document.PlannedValues, func(w *writer) [][]byte { return w.encode(stateValues{outputs, w.plannedValues(p, written)}) }},
		{&document.PriorState, func(w *writer) [][]byte { return w.priorState(p, written, document.TerraformVersion) }},
	})
	pieces := w.encode(document)
	return pieces, w.err
}

// part is a member of the document that can be written beside the others. Parts that follow each other into one member are joined.
type part struct {
	into *json.RawMessage
	// write returns the text in pieces, or none for a member that is left out.
	write func(*writer) [][]byte
}

// writeParts writes the parts side by side, each with a writer of its own.
func (w *writer) writeParts(parts []part) {
	texts, errs := make([][][]byte, len(parts)), make([]error, len(parts))
	cores.Each(context.Background(), len(parts), func(i int) {
		own := &writer{hiddenHoles: w.hiddenHoles}
		texts[i] = parts[i].write(own)
		errs[i] = own.err
	})
	for i, part := range parts {
		if w.err == nil {
			w.err = errs[i]
		}
		if last := len(w.texts) - 1; *part.into != nil {
			w.texts[last] = append(w.texts[last], texts[i]...)
		} else if texts[i] != nil {
			*part.into = w.placeholderFor(texts[i])
		}
	}
}

// writtenChange has what the planned values and the prior state repeat of a change.
type writtenChange struct {
	name          instance
	before, after *spread
}

// appendChanges adds the parts that write a list of changes. The first result is filled in as they do.
func appendChanges(parts []part, into *json.RawMessage, changes []*plan.Change) ([]writtenChange, []part) {
	const changesPerPart = 128
	for _, c := range changes {
		// The changes of one file share a decoder.
		c.Load()
	}
	written := make([]writtenChange, len(changes))
	for start := 0; start < len(changes); start += changesPerPart {
		parts = append(parts, part{into, func(w *writer) [][]byte {
			end := min(start+changesPerPart, len(changes))
			entries := make([]*resourceChange, end-start)
			for i := range entries {
				entries[i] = w.resourceChange(changes[start+i], &written[start+i])
			}
			// Together the parts are one list, which only the first opens and only the last closes.
			pieces := w.encode(entries)
			if last := &pieces[len(pieces)-1]; end < len(changes) {
				*last = bytes.TrimSuffix(*last, []byte("]"))
			}
			if start > 0 && w.err == nil {
				pieces[0][0] = ','
			}
			return pieces
		}})
	}
	return written, parts
}

// encode writes a document on one line, and leaves <, > and & in its values as they are.
func encode(document any) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(document)
	return bytes.TrimSuffix(text.Bytes(), []byte("\n")), err
}

// placeholder stands for a text in a document until that is encoded. It is not UTF-8, so no other string holds it.
const placeholder = "\xff"

// verbatim returns what stands for a long text of JSON. encoding/json would check each of them again, and hold the whole document several times over.
func (w *writer) verbatim(text []byte) json.RawMessage {
	const longText = 100
	if len(text) < longText {
		return text
	}
	return w.placeholderFor([][]byte{text})
}

func (w *writer) placeholderFor(pieces [][]byte) json.RawMessage {
	w.texts = append(w.texts, pieces)
	return append(strconv.AppendInt([]byte(`"`+placeholder), int64(len(w.texts)-1), 10), '"')
}

// encode writes a document in at least one piece, with each verbatim text in its place.
func (w *writer) encode(document any) (pieces [][]byte) {
	outline, err := encode(document)
	w.fail("a part of the plan", err)
	for {
		before, after, isMore := bytes.Cut(outline, []byte(placeholder))
		if !isMore {
			return append(pieces, before)
		}
		var number []byte
		number, outline, _ = bytes.Cut(after, []byte(`"`))
		position, _ := strconv.Atoi(string(number))
		pieces = append(append(pieces, before[:len(before)-1]), w.texts[position]...)
	}
}

// escaped writes a part of a document in which <, > and & are escaped, as they are in OpenTofu's.
func (w *writer) escaped(part any) json.RawMessage {
	text, err := json.Marshal(part)
	w.fail("a part of the plan", err)
	return text
}

// escapedList is nil for an empty list, which is left out.
func escapedList[T any](w *writer, list []T) json.RawMessage {
	if len(list) == 0 {
		return nil
	}
	return w.escaped(list)
}

// priorOf returns the state as prior_state shows it. Terraform and OpenTofu put each output that is known
// into that state while they plan, so a plan that was read from their files has them already.
func priorOf(p *plan.Plan) *state.State {
	prior := cmp.Or(p.Prior, state.New()).Clone()
	for _, o := range p.Outputs {
		switch {
		case p.WriterVersion != "" || o.Action == plan.Delete || !values.IsWhollyKnown(o.After):
		case o.After.IsNull():
			delete(prior.Outputs, o.Name)
		default:
			prior.Outputs[o.Name] = state.Output{Value: o.After, Sensitive: o.AfterSensitive}
		}
	}
	return prior
}

type objectKey struct{ address, deposed string }

// writer keeps the first error, so that its callers need not check after every step.
type writer struct {
	// decoded holds the prior objects that the plan has read with their schemas.
	decoded  map[objectKey]*spread
	decoder  untyped.Decoder
	spreader spreader
	// hiddenHoles is plan.Plan.HiddenHoles.
	hiddenHoles map[string]bool
	// texts are those that the placeholders stand for, each in pieces.
	texts [][][]byte
	err   error
}

func (w *writer) fail(subject string, err error) {
	if err != nil && w.err == nil {
		w.err = fmt.Errorf("%s cannot be written as JSON: %w", subject, err)
	}
}

func (w *writer) spread(subject string, value cty.Value) *spread {
	if len(w.hiddenHoles) > 0 && value != cty.NilVal {
		value = values.Rewrite(value, func(_ cty.Path, part cty.Value) cty.Value {
			if w.hiddenHoles[values.Text(part)] {
				return cty.UnknownVal(cty.String).WithSameMarks(part)
			}
			return part
		})
	}
	out := w.spreader.spread(value)
	w.fail(subject, out.err)
	return out
}

func (w *writer) instance(addr addrs.ResourceInstance, by addrs.ProviderInstance) instance {
	out := instance{Address: addr.String(), Mode: addr.Resource.Mode, Type: addr.Resource.Type, Name: addr.Resource.Name, ProviderName: by.Provider.String()}
	if addr.Key != nil {
		out.Index = w.spread(out.Address, addr.Key.Value()).known
	}
	return out
}

func (w *writer) variables(given map[string]cty.Value) map[string]variable {
	variables := map[string]variable{}
	for name, value := range given {
		if !value.HasMarkDeep(marks.Ephemeral) {
			variables[name] = variable{w.spread("var."+name, value).known}
		}
	}
	return variables
}

func (w *writer) plannedValues(p *plan.Plan, written []writtenChange) *module {
	planned := newModuleTree()
	for i, c := range p.Changes {
		if c.Deposed == "" && c.Action != plan.Delete {
			planned.add(c.Addr.Module, w.resourceOf(written[i].name, schemaVersion(c, p.Prior), written[i].after))
		}
	}
	planned.sortResourcesAsText()
	return planned.root()
}

func (w *writer) priorState(p *plan.Plan, written []writtenChange, terraformVersion string) [][]byte {
	prior := priorOf(p)
	if prior.IsEmpty() {
		return nil
	}
	w.decoded = make(map[objectKey]*spread, len(written))
	for i, c := range p.Changes {
		if !c.Before.IsNull() {
			w.decoded[objectKey{written[i].name.Address, c.Deposed}] = written[i].before
		}
	}
	for _, data := range p.Data {
		w.decoded[objectKey{data.Addr.String(), ""}] = w.spread(data.Addr.String(), data.Value)
	}
	return w.encode(w.state(prior, terraformVersion))
}

func schemaVersion(c *plan.Change, prior *state.State) int64 {
	if prior != nil && (c.Type == nil || c.Type.Open) {
		if stored := prior.Get(c.Addr, ""); stored != nil {
			return stored.SchemaVersion
		}
	}
	if c.Type != nil {
		return c.Type.Version
	}
	return 0
}

func (w *writer) resourceChange(c *plan.Change, written *writtenChange) *resourceChange {
	entry := &resourceChange{instance: w.instance(c.Addr, c.Provider), ModuleAddress: c.Addr.Module.String(), Deposed: c.Deposed, ActionReason: c.Reason}
	before := w.spread(entry.Address, c.Before)
	after := before
	if c.Action != plan.NoOp || (!values.Identical(c.After, c.Before) && !values.RawEquals(c.After, c.Before)) {
		after = w.spread(entry.Address, c.After)
	}
	entry.Change = w.changeOf(c.Action, before, after, json.RawMessage("{}"))
	entry.Change.ReplacePaths = escapedList(w, pathsOf(c.ReplacePaths))
	if c.MovedFrom != nil {
		entry.PreviousAddress = c.MovedFrom.String()
	}
	if c.Import != nil {
		imported := importing{ID: c.Import.ID}
		if !c.Import.Identity.IsNull() {
			imported.Identity = w.spread(entry.Address, c.Import.Identity).known
		}
		entry.Change.Importing = w.escaped(imported)
	}
	*written = writtenChange{entry.instance, before, after}
	return entry
}

// changeOf builds a change. allKnown is what after_unknown says when there is no unknown.
func (w *writer) changeOf(action plan.Action, before, after *spread, allKnown json.RawMessage) change {
	out := change{
		Actions: []string{string(action)},
		Before:  w.verbatim(before.known), BeforeSensitive: w.verbatim(before.sensitive),
		AfterUnknown: allKnown, AfterSensitive: w.verbatim(after.sensitive),
	}
	if action.IsReplace() {
		out.Actions = strings.Split(string(action), "-")
	}
	if after.hasUnknown {
		out.AfterUnknown = w.verbatim(after.unknown)
	}
	if !after.whollyUnknown() {
		out.After = w.verbatim(after.known)
	}
	return out
}

func pathsOf(paths []cty.Path) [][]any {
	// OpenTofu's order is that of cty's set, which is quadratic in the keys of one map.
	if len(paths) > 1 && len(paths) < 100 {
		paths = cty.NewPathSet(paths...).List()
	}
	var out [][]any
	for _, path := range paths {
		steps := make([]any, len(path))
		for i, step := range path {
			if key, ok := addrs.PathKey(step); ok {
				steps[i] = key
			} else if index, ok := step.(cty.IndexStep); ok {
				steps[i] = json.RawMessage(spreadOf(index.Key).known)
			}
		}
		out = append(out, steps)
	}
	return out
}

func (w *writer) outputChanges(outputs []*plan.OutputChange) (map[string]change, map[string]output) {
	changes, planned := map[string]change{}, map[string]output{}
	for _, o := range outputs {
		subject := "output." + o.Name
		after := w.spread(subject, o.After)
		entry := w.changeOf(o.Action, w.spread(subject, o.Before), after, jsonBool(false))
		// A value that is or was secret is flagged on both sides: the other one may well be the same.
		sensitive := o.BeforeSensitive || o.AfterSensitive
		entry.BeforeSensitive, entry.AfterSensitive = jsonBool(sensitive), jsonBool(sensitive)
		changes[o.Name] = entry
		if o.Action != plan.Delete {
			ty := o.After.Type()
			if o.After.IsNull() && o.Action == plan.NoOp {
				// It is as it was stored, and a null output is not.
				ty = cty.DynamicPseudoType
			}
			planned[o.Name] = w.output(subject, ty, after, sensitive)
		}
	}
	return changes, planned
}

func (w *writer) output(subject string, ty cty.Type, value *spread, sensitive bool) output {
	if value.hasUnknown {
		return output{Sensitive: sensitive}
	}
	typeJSON, err := ty.MarshalJSON()
	w.fail(subject, err)
	return output{sensitive, typeJSON, value.known}
}

func additionsOf(p *plan.Plan, warnings hcl.Diagnostics) additions {
	out := additions{p.Preview, p.Basis, map[string]provider.Grade{}, []uncertain{}, []undecided{}, map[string]provider.DataOrigin{}, p.UnknownParts(), diag.Store(warnings), nil}
	if p.Basis == plan.AgainstCode {
		out.Edits = []edit{}
	}
	for _, e := range p.Edits {
		out.Edits = append(out.Edits, edit{e.Address, e.Reason + differencesOf(e.Differences), e.IsDestructive, e.Differences})
	}
	for _, c := range p.Changes {
		if c.Type != nil && c.Type.Grade != "" {
			out.Grades[c.Addr.String()] = c.Type.Grade
		}
		if c.Uncertainty != "" {
			entry := uncertain{Address: c.Addr.String(), Kind: c.Uncertainty}
			if c.Follows != nil {
				entry.Follows = c.Follows.String()
			}
			out.Uncertain = append(out.Uncertain, entry)
		}
	}
	for _, o := range p.Outputs {
		if o.Doubt.IsSet() && o.Action == plan.Update {
			out.Uncertain = append(out.Uncertain, uncertain{Address: "output." + o.Name, Kind: plan.MayChange})
		}
	}
	for _, u := range p.Undecided {
		out.Undecided = append(out.Undecided, undecided{u.Addr.String(), u.Cause, addresses(u.Objects), u.Unchanged})
	}
	for _, data := range p.Data {
		if data.From != "" {
			out.Data[data.Addr.String()] = data.From
		}
	}
	return out
}

func addresses[Addr fmt.Stringer](list []Addr) []string {
	out := make([]string, len(list))
	for i, addr := range list {
		out[i] = addr.String()
	}
	return out
}
