package compare

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/plan"
)

// declarations accounts for each block of a module that both revisions have. Locals need no accounting, since
// the term of a block includes those that it reads, and one that nothing reads has no effect.
func (a *accounting) declarations(earlier, tree *config.Tree, last *declarationsMemo) *declarationsMemo {
	modules := [2]*eval.Module{a.base.plan.Evaluation.AnyInstance(earlier), a.plan.Evaluation.AnyInstance(tree)}
	memo := last.renewed(earlier, tree)
	for _, each := range memo.edited {
		declared{accounting: a, modules: modules, editedDeclaration: each}.account()
	}
	return memo
}

// blocksByName names blocks as references do. Those with no name, such as terraform, share their type's.
func blocksByName(tree *config.Tree) map[string][]*config.Block {
	blocks := map[string][]*config.Block{}
	for _, block := range tree.Blocks {
		name := strings.Join(append([]string{block.Type}, block.Labels...), ".")
		switch block.Type {
		case "resource":
			name = strings.Join(block.Labels, ".")
		case "variable":
			name = "var." + block.Labels[0]
		case "provider":
			name = strings.TrimSuffix(name+"."+config.AliasOf(block), ".")
		case "import":
			name += " to " + string(tree.Text(block.Body.Items().Expr("to").Range()))
		case "moved", "removed":
			name += " from " + string(tree.Text(block.Body.Items().Expr("from").Range()))
		}
		blocks[name] = append(blocks[name], block)
	}
	return blocks
}

// declared is one declaration, in the base revision and in the later one. Either may lack it.
type declared struct {
	*accounting
	*editedDeclaration
	modules [2]*eval.Module
}

func (d declared) tree() *config.Tree { return d.modules[1].Config }

func (d declared) address() string { return d.tree().Path.Qualify(d.name) }

func (d declared) isInBoth() bool { return len(d.blocks[0]) > 0 && len(d.blocks[1]) > 0 }

func (d declared) place() hcl.Range {
	if len(d.blocks[1]) == 0 {
		return hcl.Range{}
	}
	return d.blocks[1][0].Body.Range
}

// termsOf returns those of the declaration in both revisions, given the term of one block in each.
func (d declared) termsOf(written func(side int, block *config.Block) *trace.Term) (terms [2]*trace.Term) {
	for side, blocks := range d.blocks {
		var parts []*trace.Term
		for _, block := range blocks {
			parts = append(parts, written(side, block).Parts...)
		}
		terms[side] = trace.NewTerm(trace.Collection, "", parts...)
	}
	return terms
}

// edited lists how the declaration is edited, for any inputs.
func (d declared) edited(isSecret trace.IsSecret) []trace.Difference {
	return d.withoutNoise(d.differences(isSecret, func() [2]*trace.Term {
		return d.termsOf(func(side int, block *config.Block) *trace.Term {
			return d.static[side].terms.Written(d.modules[side], block.Body)
		})
	}))
}

// editedWithValues is like edited for a declaration of the root module, and counts the values of variables too.
func (d declared) editedWithValues() []trace.Difference {
	terms := d.termsOf(func(side int, block *config.Block) *trace.Term {
		if side == 1 {
			return d.terms.Written(d.plan.Evaluation.Root, block.Body)
		}
		if d.base.settings[block] == nil {
			d.base.settings[block] = d.base.terms.Written(d.base.plan.Evaluation.Root, block.Body)
		}
		return d.base.settings[block]
	})
	return d.withoutNoise(trace.Differences(terms[0], terms[1], secretsIn()))
}

// withoutNoise leaves out a description, which is a comment, and a reference that only follows a block to its new name.
func (d declared) withoutNoise(differences []trace.Difference) []trace.Difference {
	kind := d.either().Type
	return slices.DeleteFunc(differences, func(each trace.Difference) bool {
		return ((kind == "variable" || kind == "output") && each.Path == ".description") || d.followsMove(each)
	})
}

func (d declared) followsMove(each trace.Difference) bool {
	return slices.ContainsFunc(d.tree().Moved, func(moved *config.Moved) bool {
		return each.After != "" && strings.HasPrefix(each.Before+".", blockAddress(moved.From)+".")
	})
}

const hasNoEffect = "It changes no object with these variables in this workspace."

func (d declared) noteIdle(differences []trace.Difference) {
	if len(differences) > 0 {
		d.addIdle(edit{Edit: plan.Edit{Address: d.address(), Reason: hasNoEffect, Range: d.place()}, differences: differences})
	}
}

func (d declared) account() {
	if d.isSetting() {
		d.setting()
		return
	}
	switch block := d.either(); block.Type {
	case "resource":
		d.resource(addrs.Resource{Mode: addrs.Managed, Type: block.Labels[0], Name: block.Labels[1]})
	case "module":
		d.call(block.Labels[0])
	case "variable", "output", "data", "ephemeral":
		d.value()
	case "check", "action":
		d.note(d.address(), "It changes no object by itself.", d.place(), d.edited(secretsIn()))
	default:
		// A moved, removed or import block shows where it acts, and has no effect once it has been applied.
		if len(d.blocks[1]) > 0 && !d.hasActed() {
			d.noteIdle(d.edited(secretsIn()))
		}
	}
}

// hasActed reports whether the plan moves, forgets, destroys or imports what the block names.
func (d declared) hasActed() bool {
	_, named, _ := strings.Cut(strings.SplitN(d.name, " ", 2)[1], " ")
	named, _, _ = strings.Cut(d.tree().Path.Qualify(named), "[")
	isNamed := func(address string) bool { return strings.HasPrefix(address+".", named+".") }
	for block, changes := range d.effects.changes {
		if isNamed(block.String()) && slices.ContainsFunc(changes, func(change *plan.Change) bool { return change.Action != plan.NoOp || change.MovedFrom != nil }) {
			return true
		}
	}
	return slices.ContainsFunc(d.base.plan.Undecided, func(item plan.Undecided) bool { return isNamed(blockAddress(item.Addr)) })
}

// setting accounts for what no change of an object can show: the backend, providers and versions.
func (d declared) setting() {
	differences := d.edited(secretsIn())
	if d.tree().Parent == nil {
		if actual := d.editedWithValues(); len(actual) >= len(differences) {
			differences = actual
		}
	}
	for _, each := range differences {
		found := edit{Edit: plan.Edit{Address: d.address(), Range: d.place()}, isSetting: true, isWhole: true, differences: []trace.Difference{each}}
		switch name := firstName(each.Path); {
		case d.either().Type == "provider":
			found.Reason = "The provider's settings are edited. If they name another account or region, the objects are looked for there."
		case strings.HasPrefix(name, "backend_") || name == "backend" || name == "cloud" || strings.HasPrefix(name, "state_store"):
			found.Address, found.Reason = found.Address+".backend", "The backend is edited. If it names another state, every object looks new until the state is moved there."
		case name == "required_providers":
			found.Address, found.Reason = found.Address+"."+name, "Another release of a provider may plan differently."
		default:
			found.Reason = "A setting of the tool itself is edited."
		}
		d.add(found)
	}
}

// value accounts for a declaration whose value matters only to what reads it.
func (d declared) value() {
	if !d.isInBoth() {
		return
	}
	kind, isSensitive := d.either().Type, false
	for _, module := range d.modules {
		variable, output := module.Config.Variables[d.either().Labels[0]], module.Config.Outputs[d.either().Labels[0]]
		isSensitive = isSensitive || (kind == "variable" && (variable.Sensitive || variable.Ephemeral)) || (kind == "output" && (output.Sensitive || output.Ephemeral))
	}
	isSensitive = isSensitive || secretsIn()(d.either().Labels[len(d.either().Labels)-1])
	differences := d.edited(func(name string) bool {
		return secretsIn()(name) || (isSensitive && (name == "default" || name == "value"))
	})
	if len(differences) == 0 || (kind == "variable" && !isRead(d.tree(), d.name)) {
		return
	}
	for _, each := range differences {
		name := firstName(each.Path)
		isCondition := name == "validation" || name == "precondition" || name == "lifecycle"
		d.shown[each.Origin] = d.shown[each.Origin] || (!isCondition && d.effects.feeding[declaration{d.tree().Path, d.name}])
	}
	d.noteIdle(differences)
}

// isRead reports whether anything in a module refers to a variable, beside its own declaration.
func isRead(tree *config.Tree, variable string) bool {
	exprs := expressionsIn(slices.DeleteFunc(slices.Clone(tree.Blocks), func(block *config.Block) bool { return block.Type == "variable" }))
	for _, local := range tree.Locals {
		exprs = append(exprs, local.Expr)
	}
	return slices.ContainsFunc(exprs, func(expr hcl.Expression) bool {
		return slices.ContainsFunc(expr.Variables(), func(read hcl.Traversal) bool { return read.RootName()+"."+addrs.StepName(read, 1) == variable })
	})
}

// isUndecided reports whether a block or a call is undecided in either revision, where its edit is listed.
func (d declared) isUndecided() bool {
	return slices.ContainsFunc(slices.Concat(d.plan.Undecided, d.base.plan.Undecided), func(item plan.Undecided) bool { return blockAddress(item.Addr) == d.address() })
}

// whole accounts for a block that only one revision has, and that has no instance there.
func (d declared) whole(isSecret trace.IsSecret) {
	found := edit{Edit: plan.Edit{Address: d.address(), Range: d.place()}, isWhole: true}
	if len(d.blocks[1]) > 0 {
		found.Reason, found.differences = "It is new, and has no instance with these variables in this workspace.", d.edited(isSecret)
	} else {
		found.Reason, found.IsDestructive = "It is removed, so each instance that exists is destroyed. It had none with these variables in this workspace.", true
	}
	d.addIdle(found)
}

func (d declared) call(name string) {
	path := d.tree().Path.Child(name)
	isSecret := secretsOfModule(d.modules[0].Config.Children[name], d.tree().Children[name])
	if !d.isInBoth() {
		if !d.effects.modules[path] && !d.isUndecided() {
			d.whole(isSecret)
		}
		return
	}
	differences := d.edited(isSecret)
	for _, each := range differences {
		argument := firstName(each.Path)
		isShown := d.effects.feeding[declaration{path, "var." + argument}] || (isRepetition(argument, each.Path) && d.effects.modules[path])
		if argument == "source" || argument == "version" {
			isShown = d.showsOtherCode(name)
		}
		d.shown[each.Origin] = d.shown[each.Origin] || isShown
	}
	d.noteIdle(differences)
}

// showsOtherCode reports whether a remote module is at hand in both revisions, and something changes in it or through its outputs.
func (d declared) showsOtherCode(name string) bool {
	earlier, later := d.modules[0].Config.Children[name], d.tree().Children[name]
	if earlier.Unavailable != "" || later.Unavailable != "" || (earlier.IsLocal() && later.IsLocal()) {
		return false
	}
	for output := range later.Outputs {
		if d.effects.feeding[declaration{later.Path, "output." + output}] {
			return true
		}
	}
	return d.effects.modules[later.Path]
}

func (d declared) resource(addr addrs.Resource) {
	block := addrs.ConfigResource{Module: d.tree().Path, Resource: addr}
	isSecret := d.secretsOfType(cmp.Or(d.plan.Evaluation.Graph.Resource(block), d.base.plan.Evaluation.Graph.Resource(block)).Type.Schema)
	hasInstances := len(d.effects.changes[block]) > 0
	if !d.isInBoth() {
		if !hasInstances && !d.isUndecided() {
			d.whole(isSecret)
		}
		return
	}
	differences := d.edited(isSecret)
	found := edit{Edit: plan.Edit{Address: d.address(), Range: d.place()}}
	for _, each := range differences {
		if d.effects.shows(block, each) {
			d.shown[each.Origin] = true
			continue
		}
		found.differences, found.Reason = append(found.differences, each), cmp.Or(metaArguments[firstName(each.Path)], found.Reason)
		if strings.HasPrefix(each.Path, ".provisioner") {
			found.Reason = metaArguments["provisioner"]
		}
	}
	if len(found.differences) == 0 {
		return
	}
	isIdle := !d.isUndecided() && (!hasInstances || found.Reason == "")
	if !hasInstances && !d.isUndecided() && found.Reason == "" {
		change := d.rehearsed(d.static, d.modules[0].AnyInstance(addr), d.modules[1].AnyInstance(addr))
		found.Reason, found.IsDestructive = effectOf(change, differences)
		found.Reason += " " + d.whyNoInstances()
		// A certain replacement is news even if the edit behind it shows in another block.
		found.isWhole = change != nil && change.Action.Destroys() && change.Uncertainty != plan.MayChange
	}
	if found.Reason = cmp.Or(found.Reason, hasNoEffect); isIdle {
		d.addIdle(found)
	} else {
		d.add(found)
	}
}

func (d declared) isInUndecidedModule() bool {
	return slices.ContainsFunc(slices.Concat(d.plan.Undecided, d.base.plan.Undecided), func(item plan.Undecided) bool {
		return item.Addr.IsModule() && item.Addr.Module.Module().Contains(d.tree().Path)
	})
}

func (d declared) whyNoInstances() string {
	if d.isInUndecidedModule() {
		return "The instances of its module are not known."
	}
	return "It has no instance with these variables in this workspace."
}

// metaArguments says what comes of editing what no object holds.
var metaArguments = map[string]string{
	"lifecycle":   "This changes how its objects are planned, or what guards them.",
	"provisioner": "This runs only when an object is next created or destroyed.",
	"connection":  "This runs only when an object is next created or destroyed.",
	"depends_on":  "This changes only the order of an apply.",
	"provider":    "Another provider configuration serves it. If that has another account or region, its objects are looked for there.",
}
