package explain

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/base/syntax"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/facts"
	"github.com/planlens/planlens/engine/internal/lang/funcs"
	"github.com/planlens/planlens/engine/internal/lang/trace"
)

// Template is one rendering of a template, on its way to one value of a resource or output.
type Template struct {
	// ID is the address, and "#1", "#2" and so on for the templates that reach the value there.
	ID, Address string
	Subject     Subject
	Path        []addrs.Key
	// Kind is "templatefile", "templatestring", "template_file", "cloud-init part" or "heredoc".
	Kind, Name string
	Place      hcl.Range

	explainer *Explainer
	// body is the template's own expression, or a part's content.
	body trace.Site
	// concealed is set if the way from the value to the template passes something declared sensitive.
	concealed bool
}

// Result is the rendered text, with a token for each part that is unknown or secret.
func (t *Template) Result() string {
	if t.concealed {
		return t.explainer.Holes.Token(t.explainer.gap(t.body))
	}
	return t.explainer.render(t.body)
}

// Source is the template as it is written. It is empty if the result is sensitive as a whole.
func (t *Template) Source() string {
	if _, hasSecret := sourceBeforeSecret(t.body); t.concealed || (hasSecret && !t.explainer.Reveal) {
		return ""
	}
	if template, _ := t.body.Template(); template != nil {
		return template.Source
	}
	return t.body.Source()
}

// Templates lists the templates that reach a resource or a root output, and the template resources that reach none.
func (e *Explainer) Templates() []*Template {
	if e.result == nil {
		return nil
	}
	l := lister{Explainer: e, reached: map[*eval.Instance]bool{}, blocks: map[*eval.Resource]bool{}}
	l.static = trace.NewFinder(func(w written) written { return w }, written.reads, written.isTemplate)
	var renderings []*eval.Instance
	for _, module := range e.result.Modules() {
		for _, addr := range order.Sorted(maps.Keys(module.Config.Resources), addrs.Resource.Compare) {
			for _, instance := range module.Instances(addr) {
				if renders(addr.Type) {
					renderings = append(renderings, instance)
				} else if l.mayReach(instance) {
					l.addSubject(Subject{Instance: instance.Addr}, instance.Addr.String(), false)
				}
			}
		}
	}
	for _, change := range e.plan.Outputs {
		if output := e.result.Root.Config.Outputs[change.Name]; output != nil && l.static.Reaches(written{e.result.Root.Config, output.Value}) {
			l.addSubject(Subject{Output: change.Name}, "output."+change.Name, output.Sensitive && !e.Reveal)
		}
	}
	// A template that only an unused cloud-init configuration reads is listed with that.
	for _, isCloudInitFirst := range []bool{true, false} {
		for _, instance := range renderings {
			if !l.reached[instance] && trace.IsCloudInit(instance.Addr.Resource.Type) == isCloudInitFirst {
				destination := Template{Address: instance.Addr.String(), Subject: Subject{Instance: instance.Addr}, Path: []addrs.Key{addrs.StringKey("rendered")}}
				l.search(destination, l.enter(instance, false))
			}
		}
	}
	return l.found
}

type lister struct {
	*Explainer
	found   []*Template
	reached map[*eval.Instance]bool
	// static and blocks use the syntax alone to skip the many blocks that no template can reach.
	static *trace.Finder[written, written]
	blocks map[*eval.Resource]bool
}

func (l *lister) mayReach(instance *eval.Instance) bool {
	may, ok := l.blocks[instance.Block]
	if !ok {
		tree := instance.Scope.Module.Config
		exprs := appendWritten(nil, tree, instance.Block.Config.ForEach)
		for _, use := range instance.Block.Body.Uses() {
			exprs = append(exprs, written{tree, use.Expr})
		}
		may = l.static.Reaches(exprs...)
		l.blocks[instance.Block] = may
	}
	return may
}

func (l *lister) addSubject(subject Subject, address string, concealed bool) {
	for _, each := range l.argumentsIn(subject, "") {
		each.Leaves(func(leaf trace.Argument) {
			destination := Template{Address: address + trace.FormatKeys(leaf.Within), Subject: subject, Path: leaf.Within}
			l.search(destination, []lead{{Site: leaf.Site, concealed: concealed}})
		})
	}
}

// lead is a site still to be searched. If kind is set, it is the body of a template.
type lead struct {
	trace.Site
	concealed  bool
	kind, name string
	place      hcl.Range
}

func (l *lister) search(destination Template, leads []lead) {
	seen, count := map[trace.Key]bool{}, 0
	slices.Reverse(leads)
	for len(leads) > 0 && len(seen) < maxRenderSteps {
		next := leads[len(leads)-1]
		leads = leads[:len(leads)-1]
		if next.kind == "" && seen[next.Key()] {
			continue
		}
		if seen[next.Key()] = true; next.kind == "" && isHeredoc(next.Site) {
			next.kind, next.place = "heredoc", next.Place()
		}
		if next.kind != "" {
			template := destination
			count++
			template.ID, template.Kind, template.Name, template.Place = template.Address+"#"+strconv.Itoa(count), next.kind, next.name, next.place
			template.explainer, template.body, template.concealed = l.Explainer, next.Site, next.concealed
			l.found = append(l.found, &template)
		}
		further := l.follow(next)
		slices.Reverse(further)
		leads = append(leads, further...)
	}
}

func (l *lister) follow(from lead) []lead {
	if next, ok := l.tracer.Hop(from.Site); ok {
		return []lead{{Site: next.To, concealed: from.concealed || (next.Conceals && !l.Reveal)}}
	}
	if body, ok := from.Rendering(); ok {
		function, _ := from.Call()
		return []lead{{body, from.concealed, function, body.Place().Filename, from.Place()}}
	}
	var leads []lead
	for _, read := range from.Attributes() {
		if isRendering(read) {
			leads = append(leads, l.enter(read.Instance, from.concealed)...)
		}
	}
	for _, input := range l.tracer.Inputs(from.Site) {
		leads = append(leads, lead{Site: input, concealed: from.concealed})
	}
	return leads
}

// enter returns the leads for the template of a template_file, or for the parts of a cloud-init configuration.
func (l *lister) enter(instance *eval.Instance, concealed bool) []lead {
	l.reached[instance] = true
	if body, ok := l.tracer.TemplateOf(instance); ok {
		return []lead{{body, concealed, trace.TemplateFile, instance.Addr.String(), instance.Block.Config.Range}}
	}
	var leads []lead
	parts, _ := l.partsOf(instance)
	for i, part := range parts {
		var names []string
		for _, name := range []string{"filename", "content_type"} {
			if label, ok := part[name]; ok && !l.isSecret(label) {
				names = append(names, label.Text())
			}
		}
		if content, ok := part["content"]; ok {
			leads = append(leads, lead{content, concealed, "cloud-init part", cmp.Or(append(names, "part "+strconv.Itoa(i+1))...), content.Place()})
		}
	}
	return leads
}

func isHeredoc(s trace.Site) bool {
	return spansLines(s.Expr) && strings.HasPrefix(s.Source(), "<<")
}

// spansLines reports whether an expression could be a heredoc with more than one line between its markers.
func spansLines(expr hcl.Expression) bool {
	template, ok := expr.(*hclsyntax.TemplateExpr)
	return ok && template.SrcRange.End.Line-template.SrcRange.Start.Line > 2 && template.SrcRange.Filename != funcs.InlineTemplate
}

// written is an expression in a module, whichever instance evaluates it.
type written struct {
	tree *config.Tree
	expr hcl.Expression
}

func appendWritten(exprs []written, tree *config.Tree, expr hcl.Expression) []written {
	if expr == nil {
		return exprs
	}
	return append(exprs, written{tree, expr})
}

func (w written) isTemplate() bool {
	native, ok := w.expr.(hclsyntax.Expression)
	if !ok {
		return true
	}
	found := false
	for node := range syntax.Nodes[hclsyntax.Node](native) {
		switch node := node.(type) {
		case *hclsyntax.TemplateExpr:
			found = found || spansLines(node)
		case *hclsyntax.FunctionCallExpr:
			found = found || facts.Of(facts.Name(node)).Renders
		case *hclsyntax.ScopeTraversalExpr:
			found = found || renders(node.Traversal.RootName()) || renders(addrs.StepName(node.Traversal, 1))
		}
	}
	return found
}

func (w written) reads() []written {
	var exprs []written
	for _, traversal := range w.expr.Variables() {
		name := addrs.StepName(traversal, 1)
		switch root := traversal.RootName(); {
		case root == "local" && w.tree.Locals[name] != nil:
			exprs = appendWritten(exprs, w.tree, w.tree.Locals[name].Expr)
		case root == "var" && w.tree.Call != nil && w.tree.Call.Arguments[name] != nil:
			exprs = appendWritten(appendWritten(exprs, w.tree.Parent, w.tree.Call.ForEach), w.tree.Parent, w.tree.Call.Arguments[name].Expr)
		case root == "module" && w.tree.Children[name] != nil:
			for _, output := range w.tree.Children[name].Outputs {
				exprs = appendWritten(exprs, w.tree.Children[name], output.Value)
			}
		}
	}
	return exprs
}
