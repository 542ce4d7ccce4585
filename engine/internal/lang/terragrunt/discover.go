package terragrunt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/facts"
	"github.com/planlens/planlens/engine/internal/lang/modules"
)

// Found is a unit. Its paths are relative to the folder that was searched.
type Found struct {
	// Dir is the folder to preview. That of a stack's unit need not exist.
	Dir string
	// Source is the folder of its module, if that is among the files.
	Source string
	// Stack is the folder of the stack file that generates it, or empty.
	Stack string
	// Snippets are the files whose text it generates others from.
	Snippets []string
}

// Discover tells which of some folders are units, and adds the units that their stacks generate. It leaves out a terragrunt.hcl that is there to be
// included, and what is there for a stack to copy. It previews nothing, and lists a unit or a stack with errors so that its preview can report them.
func Discover(top *files.Folder, dirs []string, finder modules.Finder) (all []Found) {
	d := discovery{top: top, notUnits: map[string]bool{}, request: Request{
		Parser: &config.Parser{}, Modules: finder, Repository: Repository(top), Outputs: func(string) *Outputs { return &Outputs{Failure: "is not previewed."} },
	}}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		all = append(all, d.in(top.Abs(dir))...)
	}
	all = slices.DeleteFunc(all, func(each Found) bool {
		return d.notUnits[top.Abs(cmp.Or(each.Stack, each.Dir))]
	})
	// Of a unit that a stack generates in plain sight, the stack's entry is kept.
	order.Sort(all, func(a, b Found) int { return cmp.Or(strings.Compare(a.Dir, b.Dir), strings.Compare(b.Stack, a.Stack)) })
	return slices.CompactFunc(all, func(a, b Found) bool { return a.Dir == b.Dir })
}

type discovery struct {
	top     *files.Folder
	request Request
	// notUnits has the folders whose file another includes, or that a stack copies.
	notUnits map[string]bool
}

func (d *discovery) relative(name string) string { return files.Relative(d.top.Place().Dir, name) }

func (d *discovery) in(dir string) (all []Found) {
	request := d.request
	// The evaluator's names are relative to the top, so that the parser shares a file among all that include it.
	request.Folder = d.top
	e := newEvaluator(request)
	defer diag.Recover(&e.diags, diag.Nowhere)
	if name, ok := e.unitFileIn(dir); ok && !e.awaitsValues(name) {
		all = append(all, d.unit(e, dir, ""))
	}
	if name := path.Join(dir, StackFile); !e.isFile(name) || e.awaitsValues(name) {
		return all
	}
	e.diags = nil
	_, units := e.generatedUnits(dir, "")
	if e.diags.HasErrors() || e.needed.HasErrors() {
		return append(all, Found{Dir: d.relative(dir)})
	}
	for _, each := range e.components {
		d.notUnits[each.from] = true
	}
	for _, each := range units {
		e.folder = each.folder
		all = append(all, d.unit(e, each.dir, d.relative(dir)))
	}
	return all
}

func (d *discovery) unit(e *evaluator, dir, stack string) Found {
	found := Found{Dir: d.relative(dir), Stack: stack}
	name, ok := e.unitFileIn(dir)
	if !ok {
		return found
	}
	c := e.open(name, dir)
	for _, each := range c.includes {
		if IsFile(path.Base(each.name)) && path.Dir(each.name) != dir {
			d.notUnits[path.Dir(each.name)] = true
		}
	}
	hasSource := false
	for _, f := range c.files() {
		if written := e.whole(f.section("terraform", "source")); isSet(written) {
			from := locate(dir, values.Text(e.as(written, cty.String)))
			if hasSource, found.Source = true, ""; from.isLocal && written.Val.IsKnown() {
				found.Source = d.relative(path.Join(from.pkg, from.subdir))
			}
		}
	}
	// A file of settings for the units below it stays one after the last of those is gone.
	if stack == "" && !hasSource && len(c.child.content.OfType("include")) == 0 && !e.diags.HasErrors() && !e.hasConfiguration(dir) && len(c.child.labels("generate")) == 0 {
		d.notUnits[dir] = true
	}
	for _, f := range c.files() {
		found.Snippets = append(found.Snippets, e.snippetsOf(f)...)
	}
	return found
}

// snippetsOf evaluates only the generate blocks that call file, since most others would read all the unit's locals.
func (e *evaluator) snippetsOf(f *file) (names []string) {
	for _, block := range f.content.OfType("generate") {
		if !facts.Calls(block.Body.Items().Expr("contents"), func(function facts.Function) bool { return function.ReturnsText }) {
			continue
		}
		if contents := get(e.whole(f.section("generate", block.Labels[0])), "contents"); contents != nil {
			if name, isCopy := contents.File(); isCopy {
				names = append(names, path.Clean(name))
			}
		}
	}
	return names
}

// awaitsValues reports whether a file reads values that nothing gives it, as one in a catalog does.
func (e *evaluator) awaitsValues(name string) (reads bool) {
	body, _, _ := config.ParseFile(e.folder, e.Parser, e.relative(name)) // A file with errors reads nothing.
	for blocks := []*config.Block{{Body: body}}; len(blocks) > 0; blocks = blocks[1:] {
		items := blocks[0].Body.Items()
		for _, argument := range items.Arguments {
			reads = reads || slices.ContainsFunc(requiredReferences(argument.Expr), func(reference hcl.Traversal) bool { return reference.RootName() == "values" })
		}
		blocks = append(blocks, items.Blocks...)
	}
	return reads && !e.isFile(path.Join(path.Dir(name), valuesFile))
}

// requiredReferences leaves out those within try and can, which a unit does without.
func requiredReferences(expr hcl.Expression) []hcl.Traversal {
	references := expr.Variables()
	if native, ok := expr.(hclsyntax.Expression); ok {
		// The visitor reports nothing.
		_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && (call.Name == "try" || call.Name == "can") {
				references = slices.DeleteFunc(references, func(reference hcl.Traversal) bool { return call.Range().Overlaps(reference.SourceRange()) })
			}
			return nil
		})
	}
	return references
}

func (e *evaluator) hasConfiguration(dir string) bool {
	entries, _ := e.folder.List(dir) // A folder that cannot be listed has none.
	return slices.ContainsFunc(entries, func(entry files.Entry) bool { return config.IsConfigurationFile(entry.Name) })
}

// checkNesting limits how many stacks the name of a unit passes through, and how many units there are, since a stack can generate itself.
func (e *evaluator) checkNesting(name string) error {
	return cmp.Or(e.folder.Bounds().Check(limits.UnitChain, strings.Count(name, "/")), e.folder.Bounds().Check(limits.Units, len(e.components)))
}
