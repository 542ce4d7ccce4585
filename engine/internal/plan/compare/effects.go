package compare

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/plan"
)

// declaration names something in a module as a reference to it would, such as var.size or data.aws_ami.base.
// An output is output.NAME.
type declaration struct {
	module addrs.Module
	name   string
}

// effects is what the changes of a plan show of the configuration.
type effects struct {
	plan *plan.Plan
	// changes has all changes of each block, and modules all modules within which something happens.
	changes map[addrs.ConfigResource][]*plan.Change
	modules map[addrs.Module]bool
	// feeding has all that a changed argument, output or number of instances is made from.
	feeding reach
	// undecidedBy has all that an edited undecided block's instances, or a doubtful argument, is made from.
	undecidedBy reach
}

func effectsOf(made *plan.Plan) *effects {
	e := &effects{plan: made, changes: map[addrs.ConfigResource][]*plan.Change{}, modules: map[addrs.Module]bool{}, feeding: reach{}, undecidedBy: reach{}}
	for _, change := range made.Changes {
		e.changes[change.Addr.Config()] = append(e.changes[change.Addr.Config()], change)
		if change.Action != plan.NoOp || change.MovedFrom != nil {
			e.follow(change)
		}
		if from := change.MovedFrom; from != nil {
			e.changes[from.Config()] = append(e.changes[from.Config()], change)
			e.within(from.Module.Module())
		}
	}
	for _, output := range made.Outputs {
		if output.Action != plan.NoOp {
			e.feeding.add(made, made.Config, "output."+output.Name)
		}
	}
	for _, item := range made.Undecided {
		if !item.Unchanged {
			e.followUndecided(item.Addr)
		}
	}
	return e
}

func (e *effects) within(module addrs.Module) {
	path := addrs.RootModule
	for _, name := range module.Calls() {
		path = path.Child(name)
		e.modules[path] = true
	}
}

func (e *effects) follow(change *plan.Change) {
	addr := change.Addr.Config()
	e.within(addr.Module)
	tree, block := e.plan.Config.Descendant(addr.Module), e.plan.Evaluation.Graph.Resource(addr)
	if block == nil {
		return
	}
	if change.Action == plan.Create || change.Action == plan.Delete {
		e.feeding.follow(e.plan, tree, block.Config.Expr())
		for called := tree; called.Parent != nil; called = called.Parent {
			e.feeding.follow(e.plan, called.Parent, called.Call.Expr())
		}
	}
	// All the expressions within nested blocks have the name of the outermost block, whose value may be large, so it is compared only once.
	isChanged := map[string]bool{}
	for _, use := range block.Body.Uses() {
		if _, isCompared := isChanged[use.Name]; !isCompared {
			isChanged[use.Name] = changesArgument(change, use.Name)
		}
		if isChanged[use.Name] {
			e.feeding.follow(e.plan, tree, use.Expr, block.Config.ForEach)
		}
		if change.Doubts[use.Name].IsSet() && change.Uncertainty == plan.MayChange && change.Follows == nil && len(change.Differences) == 0 {
			e.undecidedBy.follow(e.plan, tree, use.Expr)
		}
	}
}

// followUndecided counts an undecided item that is edited as a change, since its edit lists what it reads.
func (e *effects) followUndecided(target addrs.Target) {
	if tree := e.plan.Config.Descendant(target.Module.Module()); tree != nil && target.IsModule() {
		e.undecidedBy.follow(e.plan, tree.Parent, tree.Call.Expr())
		e.feeding.follow(e.plan, tree.Parent, tree.Call.Expr())
		for _, argument := range tree.Call.Arguments {
			e.feeding.follow(e.plan, tree.Parent, argument.Expr)
		}
	} else if block := e.plan.Config.Resource(target.Instance().Config()); block != nil {
		e.undecidedBy.follow(e.plan, tree, block.Expr())
		e.feeding.follow(e.plan, tree, expressionsOf(e.plan, tree, block)...)
	}
}

func changesArgument(change *plan.Change, name string) bool {
	before, _ := change.Before.Unmark()
	after, _ := change.After.Unmark()
	return change.Action != plan.NoOp && change.Action != plan.Delete && (before.IsNull() || !values.RawEquals(member(before, name), member(after, name)))
}

// shows reports whether the changes of a block show an edit of it.
func (e *effects) shows(block addrs.ConfigResource, edited trace.Difference) bool {
	name := firstName(edited.Path)
	return slices.ContainsFunc(e.changes[block], func(change *plan.Change) bool {
		switch {
		case isRepetition(name, edited.Path):
			return change.Action != plan.NoOp || change.MovedFrom != nil
		case change.Uncertainty == plan.UpdateOrReplace && slices.ContainsFunc(change.MayReplacePaths, cty.GetAttrPath(name).Equals):
			// This covers an argument that is removed, and that the object therefore has no place for.
			return true
		case !changesArgument(change, strings.TrimPrefix(name, "dynamic_")):
			return false
		case edited.IsConditional && edited.Before != "" && edited.After != "":
			// Of two edited branches, only one is taken.
			return holdsText(change.After, edited.After) || (change.Spelt != cty.NilVal && holdsText(change.Spelt, edited.After))
		}
		return true
	})
}

// firstName is that of the argument or block in which a path starts.
func firstName(path string) string {
	path = strings.TrimPrefix(path, ".")
	return path[:strings.IndexAny(path+".", ".[")]
}

func isRepetition(name, path string) bool {
	return name == "count" || name == "for_each" || strings.HasPrefix(path, ".lifecycle.enabled")
}

// holdsText reports whether a value has a printed term somewhere in it.
func holdsText(value cty.Value, printed string) bool {
	for _, part := range cty.DeepValues(value) {
		plain, _ := values.Known(part)
		if text := trace.TextOf(plain); strings.Contains(text, holeNames.Replace(printed)) || strings.Contains(text, strings.Trim(printed, `"`)) {
			return true
		}
	}
	return false
}

// reach is a set of declarations, with all that they read. It does not go on through managed resources.
type reach map[declaration]bool

type written struct {
	tree *config.Tree
	expr hcl.Expression
}

func (r reach) add(made *plan.Plan, tree *config.Tree, name string) {
	for _, next := range r.enter(made, tree, name) {
		r.follow(made, next.tree, next.expr)
	}
}

func (r reach) follow(made *plan.Plan, tree *config.Tree, exprs ...hcl.Expression) {
	for pending := writtenIn(tree, exprs...); len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, traversal := range next.tree.UseOf(next.expr).Traversals() {
			reference, err := addrs.ParseReference(traversal)
			child := next.tree.Children[reference.Name]
			switch {
			case err != nil:
			case reference.Kind != addrs.ToModule || child == nil:
				pending = append(pending, r.enter(made, next.tree, reference.String())...)
			default:
				for name := range child.Outputs {
					if read := addrs.StepName(reference.Rest, 0); read == "" || read == name {
						pending = append(pending, r.enter(made, child, "output."+name)...)
					}
				}
			}
		}
	}
}

func writtenIn(tree *config.Tree, exprs ...hcl.Expression) (all []written) {
	for _, expr := range exprs {
		if expr != nil {
			all = append(all, written{tree, expr})
		}
	}
	return all
}

// enter adds a declaration, and the first time returns the expressions that it is made from.
func (r reach) enter(made *plan.Plan, tree *config.Tree, name string) []written {
	if r[declaration{tree.Path, name}] {
		return nil
	}
	r[declaration{tree.Path, name}] = true
	switch kind, rest, _ := strings.Cut(name, "."); {
	case kind == "local" && tree.Locals[rest] != nil:
		return writtenIn(tree, tree.Locals[rest].Expr)
	case kind == "output" && tree.Outputs[rest] != nil:
		return writtenIn(tree, tree.Outputs[rest].Value)
	case kind == "var" && tree.Call != nil && tree.Call.Arguments[rest] != nil:
		return writtenIn(tree.Parent, tree.Call.Arguments[rest].Expr, tree.Call.ForEach)
	case kind == "data":
		resourceType, resourceName, _ := strings.Cut(rest, ".")
		if block := tree.Resources[addrs.Resource{Mode: addrs.Data, Type: resourceType, Name: resourceName}]; block != nil {
			return writtenIn(tree, expressionsOf(made, tree, block)...)
		}
	}
	return nil
}

func expressionsOf(made *plan.Plan, tree *config.Tree, block *config.Resource) []hcl.Expression {
	exprs := []hcl.Expression{block.Expr()}
	for _, use := range made.Evaluation.Graph.Resource(addrs.ConfigResource{Module: tree.Path, Resource: block.Addr}).Body.Uses() {
		exprs = append(exprs, use.Expr)
	}
	return exprs
}
