package explain

import (
	"cmp"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/facts"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/provider"
	"github.com/planlens/planlens/engine/internal/view/document"
)

// reference ends a trace at an input from outside the expressions: a variable, a file, the working folder or another object.
func (t *investigation) reference(s suspect) ([]suspect, bool) {
	if outside, ok := s.Outside(); ok {
		return t.end(s, Step{Subject: outside.Name, Place: outside.Place, Note: outside.Note, isOutside: true}), true
	}
	if function, args := s.Call(); facts.Of(function).ReadsFiles && !facts.Of(function).Renders {
		return t.file(s, args[0]), true
	} else if facts.Of(function).ReadsPlace && !facts.Of(function).ReadsHome && s.Value().IsKnown() {
		return t.end(s, Step{Subject: "abspath(…)", Place: s.Place(), Note: "follows the folder in which planlens runs", IsCircumstance: true}), true
	}
	expr, ok := s.Expr.(*hclsyntax.ScopeTraversalExpr)
	if _, _, isDeclared := s.Declared(); !ok || !isDeclared {
		return nil, false
	}
	if reads := s.Attributes(); len(reads) > 0 {
		return t.attributes(s, reads), true
	}
	switch name := addrs.FormatTraversal(expr.Traversal); {
	case expr.Traversal.RootName() == "var":
		return t.variable(s, expr), true
	case name == "path.cwd":
		return t.end(s, Step{Subject: name, Note: "the folder in which planlens runs", IsCircumstance: true}), true
	case name == "terraform.workspace" || name == "tofu.workspace":
		return t.end(s, Step{Subject: name, Note: "the workspace", IsCircumstance: true}), true
	case expr.Traversal.RootName() == "path" || s.IsInstanceKey():
		if s.before == nil {
			return nil, true
		}
		if s.IsInstanceKey() && !t.hasMoved {
			return t.end(s.then(s.Site, nil), Step{Subject: name, Place: s.Place(), Note: "unchanged itself, and newly used here"}), true
		}
		return t.end(s, Step{Subject: name, Place: s.Place()}), true
	}
	return nil, false
}

func (t *investigation) file(s suspect, name trace.Site) []suspect {
	if !name.Value().IsKnown() {
		return []suspect{s.then(name, nil)}
	}
	if s.isConcealed || t.isSecret(name) {
		t.add(s, Step{Subject: "a file", Place: s.Place(), IsOrigin: true, IsCertain: s.isCertain})
		return nil
	}
	at := hcl.Range{Filename: s.Folder().Origin(path.Clean(name.Text())), Start: hcl.InitialPos}
	if function, _ := s.Call(); facts.Of(function).ReturnsText && s.before != nil {
		if hunks := document.Align(lines(s.before.Text), lines(s.Text())); len(hunks) > 0 {
			at.Start.Line = hunks[0].ReplStart + 1
		}
	}
	t.add(s, Step{Subject: "the file " + at.Filename, Place: at, IsOrigin: true, IsCertain: s.isCertain})
	return nil
}

// variable ends a trace at a root variable, or at a module's variable that takes its default.
func (t *investigation) variable(s suspect, expr *hclsyntax.ScopeTraversalExpr) []suspect {
	module, name := s.Module(), addrs.StepName(expr.Traversal, 1)
	keys, _ := addrs.KeysOf(expr.Traversal[2:])
	step := Step{Subject: module.Addr.Qualify("var." + name + trace.FormatKeys(append(keys, s.Path...))), Note: "its default"}
	if variable := module.Config.Variables[name]; variable != nil && variable.DefaultExpr != nil {
		step.Place = variable.DefaultExpr.Range()
	}
	if call := module.Config.Call; call != nil && call.Arguments[name] != nil {
		// A conversion has changed the shape of what was given, so that it cannot be followed exactly.
		step.Note, step.Place = "", call.Arguments[name].Range
		if given := t.tracer.InCall(module, call.Arguments[name].Expr); !given.IsConstant() {
			s.isConcealed = s.isConcealed || t.isSecret(s.Site)
			return []suspect{t.add(s, step).then(given, nil)}
		}
	} else if input, ok := module.Config.Inputs[name]; ok && call == nil {
		if step.Note, step.Place = "", input.Range; input.NotSupplied {
			step.Note = "not supplied"
		} else if input.Range.Filename == "" {
			step.Note = "from " + input.Origin
		}
	}
	return t.end(s, step)
}

func (t *investigation) attributes(s suspect, reads []trace.Attribute) []suspect {
	var further []suspect
	count := len(t.steps)
	if len(reads) > 1 {
		s = s.maybe(s.Site)
	}
	for _, read := range reads {
		part := s
		if len(reads) > 1 {
			part.Site = s.At(read.Instance.Addr.Key)
		}
		further = append(further, t.attribute(part, read)...)
	}
	// Against another revision's code, the old side of an unknown is only a stand-in.
	if len(t.steps) == count && s.before != nil && (t.plan.Basis != plan.AgainstCode || values.IsWhollyKnown(s.Value())) {
		return t.end(s, Step{Subject: reads[0].String(), Place: s.Place(), Note: "unchanged itself, and newly used here"})
	}
	return further
}

func (t *investigation) attribute(s suspect, read trace.Attribute) []suspect {
	addr := read.Instance.Addr.String()
	step := Step{Subject: read.String(), Place: read.Instance.Block.Config.Range}
	change, result := t.changes()[addr], t.data[addr]
	switch {
	case isRendering(read) && (result != nil || (change != nil && len(t.Differing(change)) > 0)):
		return t.rendering(t.add(s, step), read)
	case change != nil && change.Action == plan.Read:
		step.Note, step.Change, step.IsCertain = "read during apply", change, true
		t.end(s, step)
	case change != nil:
		if change.Action == plan.Create || (change.Action != plan.NoOp && t.differsAt(change, read.Path, step.Subject)) {
			step.Note, step.Change, s.isCertain = "the object "+fate(change), change, true
			t.end(s, step)
		}
	case result != nil:
		return t.dataSource(s, read, result, step)
	}
	return nil
}

// differsAt reports whether a change alters the value at a path, or leaves it unknown. The answer is kept under the attribute's address, since many objects may read it.
func (e *Explainer) differsAt(change *plan.Change, path []addrs.Key, address string) bool {
	differs, ok := e.differs[address]
	if !ok {
		differs = !partAt(change.Before, path).Equal(partAt(change.After, path))
		e.differs[address] = differs
	}
	return differs
}

func fate(change *plan.Change) string {
	switch {
	case change.Uncertainty == plan.MayChange:
		return "may change"
	case change.Uncertainty == plan.UpdateOrReplace:
		return "is updated or replaced"
	case change.Action.IsReplace():
		return "is replaced"
	case change.Action == plan.Create:
		return "is created"
	}
	return "is updated"
}

// dataSource follows the arguments that differ from those with which the stored result was read.
func (t *investigation) dataSource(s suspect, read trace.Attribute, result *plan.DataResult, step Step) []suspect {
	stored := document.FromCty(t.Stored(read.Instance.Addr))
	switch {
	case result.From == provider.FromSample:
		step.Note = "a sample"
		return t.end(s, step)
	case result.From == provider.FromOverride:
		step.Note = "from an override"
		return t.end(s, step)
	case !values.IsWhollyKnown(s.Value()):
		unknown := slices.DeleteFunc(t.changedArguments(s, read, document.Value{}), func(next suspect) bool { return values.IsWhollyKnown(next.Value()) })
		if len(unknown) > 0 && result.Override == "" {
			return t.feeding(t.add(s, step), unknown)
		}
		step.Note, step.IsCertain, step.IsCircumstance = "not readable offline", true, true
		return t.end(s, step)
	case stored.Kind != document.Null && IsAlike(ValueAt(stored, read.Path), ValueAt(document.FromCty(result.Value), read.Path)):
		return nil
	}
	if further := t.changedArguments(s, read, stored); len(further) > 0 {
		return t.feeding(t.add(s, step), further)
	}
	step.Note, step.IsCircumstance, s.isCertain = "gives another result", true, s.isCertain || stored.Kind != document.Null
	return t.end(s, step)
}

func (t *investigation) feeding(fed suspect, further []suspect) []suspect {
	for i := range further {
		further[i].parent = fed.parent
	}
	return further
}

func (t *investigation) changedArguments(s suspect, read trace.Attribute, stored document.Value) []suspect {
	var further []suspect
	blocks := blockValues{object: stored}
	for _, written := range t.tracer.Arguments(read.Instance, "") {
		next := s.maybe(written.Site)
		if stored.Kind != document.Null && !written.InSet {
			next.before, next.isCertain = new(ValueAt(stored, written.Within)), true
		}
		if !next.isUnchanged() && (!written.InSet || !blocks.has(document.FromCty(written.Value()), written.Within)) {
			further = append(further, next)
		}
	}
	return further
}

// rendering traces into a template resource. It compares with the old rendered text if possible, and otherwise with the stored arguments.
func (t *investigation) rendering(s suspect, read trace.Attribute) []suspect {
	stored := document.FromCty(t.Stored(read.Instance.Addr))
	if len(read.Path) == 0 {
		s.before = nil
	}
	old := cmp.Or(s.before, new(stored.Get("rendered")))
	if old.Kind == document.String {
		if inner, ok := t.tracer.TemplateOf(read.Instance); ok && !old.Equal(stored.Get("rendered")) {
			return []suspect{s.then(inner, old)}
		}
		if further, ok := t.parts(s, read, old.Text); ok {
			return further
		}
	}
	further := t.changedArguments(s, read, stored)
	if s.before == nil && stored.Kind == document.Null && !s.Value().IsKnown() {
		further = slices.DeleteFunc(further, func(next suspect) bool { return values.IsWhollyKnown(next.Value()) })
	}
	return further
}

// parts compares the parts of an old cloud-init document with those that are written now.
func (t *investigation) parts(s suspect, read trace.Attribute, old string) ([]suspect, bool) {
	old, _, _ = new(document.Decoder).Unwrap(old) // A text that is too large to decode does not parse as a message below.
	message := document.ParseMultipart(old)
	parts, ok := t.partsOf(read.Instance)
	if !ok || message == nil || len(message.Parts) != len(parts) {
		return nil, false
	}
	var further []suspect
	for i, part := range parts {
		if content, ok := part["content"]; ok && !s.then(content, new(document.Text(message.Parts[i].Body))).isUnchanged() {
			further = append(further, s.then(content, new(document.Text(message.Parts[i].Body))))
		}
	}
	return further, len(further) > 0
}

// decoded traces through a function whose old argument can be recovered from its old result.
func (t *investigation) decoded(s suspect) ([]suspect, bool) {
	function, args := s.Call()
	if inner, ok := s.Rendering(); ok {
		subject := function + "(…)"
		if name := inner.Place().Filename; name != "" {
			subject = function + "(" + addrs.Quote(name) + ")"
		}
		s = t.add(s, Step{Subject: subject, Place: s.Place()})
		if !facts.Of(function).ReadsFiles && !args[0].IsConstant() && s.before == nil {
			return []suspect{s.maybe(inner), s.maybe(args[0])}, true
		}
		return []suspect{s.then(inner, s.before)}, true
	}
	undo, ok := inverses[function]
	if facts.Of(function).Hashes {
		undo, ok = t.unhashed, true
	}
	if !ok {
		return nil, false
	}
	if s.before == nil {
		return []suspect{s.then(args[0], nil)}, true
	}
	old := undo(s.before.Text)
	if old != nil && s.then(args[0], old).isUnchanged() {
		t.add(s, Step{Subject: function + "(…)", Place: s.Place(), Note: "the content is the same", IsOrigin: true, IsCertain: s.isCertain})
		return nil, true
	}
	return []suspect{s.then(args[0], old)}, true
}

var inverses = map[string]func(string) *document.Value{
	"base64encode": unwrapped, "base64gzip": unwrapped, "jsonencode": document.ParseJSON, "yamlencode": document.ParseYAML,
}

func unwrapped(text string) *document.Value {
	inner, _, err := new(document.Decoder).Bytes(text)
	if err != nil {
		return nil
	}
	return new(document.Text(inner))
}

func (t *investigation) unhashed(hash string) *document.Value {
	if text, ok := t.Unhash(hash); ok {
		return new(document.Text(text))
	}
	return nil
}
