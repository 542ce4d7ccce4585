package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/offline/inferred"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/view/document"
	"github.com/planlens/planlens/engine/internal/view/explain"
	"github.com/planlens/planlens/engine/internal/view/hole"
)

// rendering is a template with its row.
type rendering struct {
	*explain.Template
	row TemplateRow
}

// Templates lists each template that reaches a resource or an output, once for each value that it reaches.
func (v *View) Templates() []TemplateRow {
	if v.renderings != nil || v.plan.Foreign != nil {
		return v.templateRows
	}
	v.renderings = map[string]rendering{}
	for _, template := range v.explainer().Templates() {
		row := TemplateRow{
			ID: Clean(template.ID), Address: Clean(template.Address), Kind: template.Kind,
			Name: v.phrase(template.Name), Place: v.placeOf(template.Place), Action: NoOp,
		}
		if before, after, ok := v.sidesAt(template.Subject, template.Path); ok && before.Kind == document.Null {
			row.Action = Create
		} else if ok && !before.Equal(after) {
			row.Action = Update
		}
		row.Holes, _ = v.holes.Count(template.Result())
		v.templateRows, v.renderings[row.ID] = append(v.templateRows, row), rendering{template, row}
	}
	return v.templateRows
}

func (v *View) subjectOf(of explain.Subject) (subject, bool) {
	v.Overview()
	s, ok := v.subjects[Clean(of.String())]
	return s, ok
}

// sidesAt returns the old and the planned value at a path, each sensitive if the plan takes it to be.
func (v *View) sidesAt(of explain.Subject, path []addrs.Key) (before, after document.Value, ok bool) {
	s, ok := v.subjectOf(of)
	switch {
	case !ok:
		return before, after, false
	case s.output != nil:
		before, after = document.FromCty(s.output.Before), document.FromCty(s.output.After)
		before.Sensitive, after.Sensitive = s.output.BeforeSensitive, s.output.AfterSensitive
	default:
		change := v.asChange(s)
		name, old := change.Addr.Resource.Type, change.Before
		if s.data != nil || change.Action == plan.Read {
			old = v.stored(change.Addr)
		}
		before, after = *cmp.Or(shown(old, name, change.Type), &before), *cmp.Or(shown(change.After, name, change.Type), &after)
	}
	return explain.ValueAt(before, path), explain.ValueAt(after, path), true
}

// Template returns the full rendering for one of the rows of Templates.
func (v *View) Template(id string) (*Template, bool) {
	v.Templates()
	found, ok := v.renderings[id]
	if !ok {
		return nil, false
	}
	template, variables := v.drawTemplate(found)
	for _, variable := range variables {
		template.Variables = append(template.Variables, v.drawVariable(variable)...)
	}
	return template, true
}

// drawTemplate leaves the variables to its caller, and returns those that may be shown.
func (v *View) drawTemplate(found rendering) (*Template, []*explain.Variable) {
	d := differ{masker: v.masker}
	template := &Template{Row: found.row, Source: d.whole(found.Source()), Result: d.whole(v.readable(found.Result()))}
	if v.isConcealed(found.Subject, found.Path) {
		template.Source, template.Result = nil, []Line{{Action: NoOp, New: 1, Text: secretText()}}
		return template, nil
	}
	if s, ok := v.subjectOf(found.Subject); ok && found.row.Action == Update {
		before, after, _ := v.sidesAt(found.Subject, found.Path)
		template.Diff = &v.differFor(s).value(&before, &after, spot{path: found.Path})[0]
	}
	return template, found.Variables()
}

func (v *View) drawVariable(variable *explain.Variable) []Node {
	d := differ{masker: v.masker}
	nodes := d.value(nil, new(variable.Value), spot{name: v.phrase(variable.Name)})
	settle(nodes)
	return nodes
}

// isConcealed reports whether a value is sensitive because of its position, whatever its content: in a sensitive output, or in an argument that its
// provider declares sensitive.
func (v *View) isConcealed(of explain.Subject, path []addrs.Key) bool {
	s, ok := v.subjectOf(of)
	switch {
	case !ok || v.reveal:
		return false
	case s.output != nil:
		return s.output.AfterSensitive
	case v.isMarkedInFile(of, path):
		return true
	}
	ty := v.asChange(s).Type
	if ty == nil || ty.Schema == nil {
		return false
	}
	block, guess := ty.Schema, inferred.GuessFor(ty.Name)
	for _, key := range path {
		name, isName := key.(addrs.StringKey)
		if attribute := block.Attributes[string(name)]; attribute != nil && (attribute.Sensitive || attribute.WriteOnly) {
			return true
		}
		if isName && isMaskedByName(ty) {
			guess = guess.Within(string(name))
		}
		if nested := block.Child(string(name)); nested != nil {
			block = nested.Block
		}
	}
	return guess.IsSecret
}

// whole draws a text with nothing to compare it with.
func (d *differ) whole(text string) []Line {
	node := d.lineDiff(nil, new(d.secrets().Mask(text)), spot{})
	nodes := []Node{node}
	settle(nodes)
	return nodes[0].Lines
}

// readable removes the encodings from a text that has holes inside them.
func (v *View) readable(text string) string {
	for gap := v.holes.Whole(text); gap != nil && gap.Encoding != ""; gap = v.holes.Whole(text) {
		text = gap.Inner
	}
	return text
}

// Render returns the bytes of the text at an address, or of the template with that ID. Unless partial
// is set, a part that is unknown or secret is an error. A partial text is for reading, so it is
// given decoded, and with nothing in it that a terminal would act on.
func (v *View) Render(address string, partial bool) ([]byte, error) {
	rendered, err := v.explainer().Render(address)
	if err != nil {
		return nil, fmt.Errorf("nothing to render: %w", err)
	}
	text := v.mask(rendered.Shown)
	if v.isConcealed(rendered.Subject, rendered.Path) {
		text = v.holes.Hide(text)
	}
	unknowns, secrets := v.holes.Count(text)
	switch {
	case partial:
		return []byte(Inert(v.spell(v.readable(text)))), nil
	case unknowns > 0:
		return nil, fmt.Errorf("%s is not wholly known: it waits for %s. Add -partial to print it with holes",
			Clean(address), strings.Join(slices.Compact(slices.Sorted(slices.Values(v.unknownsIn(text)))), ", "))
	case secrets > 0:
		return nil, fmt.Errorf("%s holds a sensitive value. Add -show-sensitive to print it, or -partial to print it masked", Clean(address))
	}
	return []byte(text), nil
}

func (v *View) unknownsIn(text string) []string {
	var names []string
	for _, gap := range v.holes.Pieces(text) {
		switch {
		case gap == nil:
		case gap.Encoding != "":
			names = append(names, v.unknownsIn(gap.Inner)...)
		case gap.Kind != hole.Secret && !gap.Closes:
			names = append(names, v.holeSpan(*gap).Text)
		}
	}
	return names
}

// configuredTexts returns a differ.configured function that finds the texts which the configuration sets in a subject.
func (v *View) configuredTexts(of explain.Subject) func([]addrs.Key, document.Value) (string, bool) {
	type index struct {
		byPath  map[string]func() (string, bool)
		byValue map[string]func() string
	}
	byArgument := map[string]index{}
	return func(path []addrs.Key, planned document.Value) (string, bool) {
		isUnknown := planned.Kind == document.Unknown
		if (!isUnknown && (v.reveal || (!planned.Sensitive && !v.explainer().MayLeak()))) || v.isConcealed(of, path) {
			return "", false
		}
		name := argumentOf(of, path)
		texts, ok := byArgument[name]
		if !ok {
			texts = index{map[string]func() (string, bool){}, map[string]func() string{}}
			for _, text := range v.explainer().Texts(of, name) {
				if text.Value.Kind != document.Unknown {
					texts.byValue[text.Value.Text] = text.Shown
				} else if text.IsExact {
					texts.byPath[pathKey(text.Within)] = text.InParts
				}
			}
			byArgument[name] = texts
		}
		if inParts := texts.byPath[pathKey(path)]; isUnknown && inParts != nil {
			return inParts()
		}
		if shown := texts.byValue[planned.Text]; !isUnknown && shown != nil {
			return shown(), true
		}
		return "", false
	}
}

func pathKey(path []addrs.Key) string {
	var key strings.Builder
	for _, step := range path {
		key.WriteString(step.String())
	}
	return key.String()
}

// argumentOf names the top-level argument in which a path lies. An output has none.
func argumentOf(of explain.Subject, path []addrs.Key) string {
	if of.Output != "" || len(path) == 0 {
		return ""
	}
	name, _ := path[0].(addrs.StringKey)
	return string(name)
}
