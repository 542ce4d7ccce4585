package scenario

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

func write(root *module) Files {
	d := newDice(root.settings)
	files := Files{"terraform.tfvars": fmt.Sprintf("word = %q\nsecret = %q\nsize = %d\nkeys = %s\non = %t\n",
		pick(d, "one", "two"), pick(d, "hush", "shh"), d.IntN(3), pick(d, keySets...), !d.oneIn(3))}
	(&writer{files: files, folder: "."}).module(root, false)
	return files
}

var keySets = []string{`[]`, `["a"]`, `["a", "b"]`, `["b", "c"]`}

const variables = `
variable "word" { type = string }
variable "secret" { sensitive = true }
variable "size" { type = number }
variable "keys" { type = set(string) }
variable "on" { type = bool }
variable "place" { default = "root" }
`

// writer writes one module.
type writer struct {
	files  Files
	folder string
	text   strings.Builder
	scope  scope
	// outputs are the readings of a call to this module.
	outputs       []string
	secretOutputs bool
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(&w.text, format+"\n", args...) }

func (w *writer) module(m *module, secretWord bool) {
	w.text.WriteString(variables)
	w.scope = scope{fixed("var.word", secretWord), fixed("var.place", false), fixed("var.secret", true), fixed("tostring(var.size)", false)}
	for _, b := range m.blocks {
		w.line("")
		switch b.kind {
		case managed, data:
			w.resource(b)
		case call:
			w.call(b)
		case local:
			value := w.scope.expression(b.seeds[firstArgument])
			w.line("locals {\n%s = %s\n}", b.name, value.source)
			w.scope = append(w.scope, symbol{b.id, b, instanceReader(b, []string{"%s"}, value.secret)})
		case output:
			w.output(b)
		case check:
			w.line("check %q {\nassert {\n%s\n}\n}", b.name, condition(`%s != "red"`, w.scope.reference(newDice(b.seeds[firstArgument]))))
		}
	}
	w.line("\n%s", strings.Join(m.refactorings, "\n"))
	w.files[path.Join(w.folder, "main.tf")] = string(hclwrite.Format([]byte(w.text.String())))
}

func condition(test string, subject text) string {
	return fmt.Sprintf("condition = "+test+"\nerror_message = \"It does not hold.\"", subject.source)
}

const alwaysTrue = `length(%s) < 100000`

// header writes what resources and calls share. It gives the scope of their arguments, and a
// template for a name that no other instance has.
func (w *writer) header(b *block) (scope, string) {
	inner, place := slices.Clone(w.scope), "${var.place}-"+b.name
	d := newDice(b.seeds[instances])
	switch b.repeat {
	case counted:
		w.line("count = %s", pick(d, "1", "2", "var.size", "var.on ? 1 : 0", "length(var.keys)"))
		inner, place = append(inner, fixed("tostring(count.index)", false)), place+"-${count.index}"
	case keyed:
		keys := pick(d, "var.keys", `toset(["a", "b"])`, `{ a = 1, c = 2 }`, "{ for key in var.keys : key => upper(key) }")
		if other, ok := w.scope.choose(d, func(s symbol) bool { return s.block != nil && s.block.repeat == keyed }); ok && d.oneIn(2) {
			keys = other.block.address()
		}
		w.line("for_each = %s", keys)
		inner, place = append(inner, fixed("each.key", false)), place+"-${each.key}"
	default:
	}
	d = newDice(b.seeds[ordering])
	if other, ok := w.scope.choose(d, func(s symbol) bool { return s.block != nil && s.block.kind.repeats() }); ok && d.oneIn(4) {
		w.line("depends_on = [%s]", other.block.address())
	}
	return inner, place
}

func (w *writer) resource(b *block) {
	w.line("%s %q %q {", map[kind]string{managed: "resource", data: "data"}[b.kind], b.ty.name, b.name)
	inner, place := w.header(b)
	first, second := inner.expression(b.seeds[firstArgument]), inner.expression(b.seeds[secondArgument])
	w.line(b.ty.body, first.source, second.source, place)
	w.lifecycle(b, inner)
	w.line("}")
	// An ignored change can keep a secret that the configuration no longer has.
	b.wasSecret = b.wasSecret || first.secret || second.secret
	w.scope = append(w.scope, symbol{b.id, b, instanceReader(b, b.ty.readings, b.ty.secret || b.wasSecret)})
}

func (w *writer) lifecycle(b *block, inner scope) {
	var rules []string
	if b.repeat == enabled {
		rules = append(rules, "enabled = "+pick(newDice(b.seeds[instances]), "var.on", "!var.on", "true"))
	}
	d := newDice(b.seeds[lifecycle])
	if b.kind == managed {
		rules = append(rules, w.changeRules(b, d)...)
	}
	if b.kind != call && d.oneIn(8) {
		rules = append(rules, "precondition {\n"+condition(alwaysTrue, inner.reference(d))+"\n}")
	}
	if b.kind != call && d.oneIn(8) {
		rules = append(rules, "postcondition {\n"+condition(alwaysTrue, text{source: "self.id"})+"\n}")
	}
	if len(rules) > 0 {
		w.line("lifecycle {\n%s\n}", strings.Join(rules, "\n"))
	}
}

func (w *writer) changeRules(b *block, d dice) []string {
	var rules []string
	if d.oneIn(4) {
		rules = append(rules, fmt.Sprintf("create_before_destroy = %t", !d.oneIn(4)))
	}
	if d.oneIn(5) && !b.ignoresNothing {
		ignored := "[" + pick(d, b.ty.ignorable...) + "]"
		rules = append(rules, "ignore_changes = "+pick(d, ignored, ignored, "all"))
	}
	isSingleResource := func(s symbol) bool { return s.block != nil && s.block.kind == managed && s.block.repeat == single }
	if other, ok := w.scope.choose(d, isSingleResource); ok && d.oneIn(4) {
		rules = append(rules, fmt.Sprintf("replace_triggered_by = [%s%s]", other.block.address(), pick(d, "", ".id")))
	}
	return rules
}

func (w *writer) call(b *block) {
	folder := fmt.Sprintf("m%04x", uint16(b.id))
	w.line("module %q {\nsource = \"./%s\"", b.name, folder)
	inner, place := w.header(b)
	word, d := inner.expression(b.seeds[firstArgument]), newDice(b.seeds[secondArgument])
	w.line("word = %s\nsecret = var.secret\nplace = \"%s\"", word.source, place)
	w.line("size = %s\nkeys = %s\non = %s", pick(d, "var.size", "1"), pick(d, "var.keys", pick(d, keySets...)), pick(d, "var.on", "true"))
	w.lifecycle(b, inner)
	w.line("}")
	child := &writer{files: w.files, folder: path.Join(w.folder, folder)}
	child.module(b.child, word.secret)
	if len(child.outputs) == 0 {
		child.outputs = []string{"jsonencode(%s)"}
	}
	w.scope = append(w.scope, symbol{b.id, b, instanceReader(b, child.outputs, child.secretOutputs)})
}

func (w *writer) output(b *block) {
	value, d := w.scope.expression(b.seeds[firstArgument]), newDice(b.seeds[secondArgument])
	shape := "%s"
	if w.folder == "." {
		shape = pick(d, "%s", "%s", "[%s]", "{ a = %s, b = null }", "var.on ? %s : null")
	}
	w.line("output %q {\nvalue = "+shape, b.name, value.source)
	// A child module may pass a secret on without saying so.
	if declared := d.oneIn(6); declared || (value.secret && w.folder == ".") {
		w.line("sensitive = true")
		value.secret = true
	}
	if d := newDice(b.seeds[lifecycle]); d.oneIn(6) {
		w.line("precondition {\n%s\n}", condition(alwaysTrue, w.scope.reference(d)))
	}
	w.line("}")
	w.outputs = append(w.outputs, "%s."+b.name)
	w.secretOutputs = w.secretOutputs || value.secret
}
