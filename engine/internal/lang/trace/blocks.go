package trace

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/eval"
)

// Undecided returns a term for all that decides a block or a module call whose instances are not known.
func (t *Terms) Undecided(walk *eval.Result, addr addrs.Target) *Term {
	if !addr.IsModule() {
		return t.undecidedBlock(walk.Module(addr.Module), addr.Instance().Resource)
	}
	last := len(addr.Module) - 1
	caller := walk.Module(addr.Module[:last])
	return t.undecidedCall(caller, caller.Config.Children[addr.Module[last].Name])
}

// repeated returns a site in any instance of a block, and adds the block's repetition to its members.
func (t *Terms) repeated(module *eval.Module, repetition config.Repetition, written members) Site {
	for name, expr := range map[string]hcl.Expression{"count": repetition.Count, "for_each": repetition.ForEach, "enabled": repetition.Enabled} {
		if expr != nil {
			written.argument(name, t.InModule(module, expr))
		}
	}
	return t.InModule(module, nil).withUnknowns("count", "each", "self")
}

func (t *Terms) undecidedBlock(module *eval.Module, addr addrs.Resource) *Term {
	block, written := module.Result().Graph.Resource(addrs.ConfigResource{Module: module.Config.Path, Resource: addr}), members{}
	return NewTerm(Leaf, addr.String(), t.body(t.repeated(module, block.Config.Repetition, written), block.Body, written))
}

func (t *Terms) undecidedCall(caller *eval.Module, called *config.Tree) *Term {
	written := members{}
	inside := t.repeated(caller, called.Call.Repetition, written)
	for name, expr := range map[string]hcl.Expression{"source": called.Call.Source, "version": called.Call.Version} {
		if expr != nil {
			written.argument(name, inside.Sub(expr))
		}
	}
	parts := []*Term{t.body(inside, &config.Bound{Arguments: called.Call.Arguments}, written)}
	for module := range called.All() {
		if module.Unavailable == "" {
			parts = append(parts, t.code(module), t.folder(module.Folder, module.Dir))
		} else if module.AbsentVersion != "" {
			parts = append(parts, ContentTerm("the code of "+module.Source, []byte(module.AbsentVersion)))
		}
	}
	return NewTerm(Leaf, "module."+called.Call.Name, parts...)
}

// body is the term of what is written in a body, for the scope of a site, beside the members that are given.
// Dynamic blocks are not expanded.
func (t *Terms) body(in Site, body *config.Bound, written members) *Term {
	for name, argument := range body.Arguments {
		written.argument(name, in.Sub(argument.Expr))
	}
	for _, block := range body.Blocks {
		written.block(block.Type, t.Blocks(in, block))
	}
	return written.term(t)
}

// Blocks returns the term of all the blocks that a nested one makes in the scope of a site.
func (t *Terms) Blocks(in Site, block *config.BoundBlock) *Term {
	written := members{}
	if block.ForEach != nil {
		written.argument("for_each", in.Sub(block.ForEach))
		in = in.Sub(block.ForEach).withUnknowns(block.Iterator)
	}
	if block.Label != nil {
		written.argument("labels", in.Sub(block.Label))
	}
	return t.body(in, block.Body, written)
}

// Provider returns the term of the provider configuration that serves an instance.
func (t *Terms) Provider(instance *eval.Instance) *Term {
	wiring, module := instance.Block.Wiring, instance.Scope.Module
	for module.Config.Path != wiring.Addr.Module && module.Caller.Module != nil {
		module = module.Caller.Module
	}
	key := configuredProvider{wiring.Addr.Provider, wiring.Block, module, instance.ProviderAddr.Key}
	term := t.configured[key]
	if term == nil {
		// While another term is built, this one may have parts that are not finished.
		if term = t.settings(key); t.building == nil {
			cached(&t.configured, key, func() *Term { return term })
		}
	}
	return term
}

// configuredProvider is one instance of a provider block, which is nil where it is implied.
type configuredProvider struct {
	addr   addrs.Provider
	block  *config.Provider
	module *eval.Module
	key    addrs.Key
}

func (t *Terms) settings(of configuredProvider) *Term {
	name := fmt.Sprint(of.addr.Canonical(), of.key)
	if of.block == nil {
		return NewTerm(Leaf, name)
	}
	body := cached(&t.providers, of.block, func() *config.Bound {
		// The plan has bound this body to its true schema without error.
		body, _ := of.block.Body.Bind(of.block.Body.Shape().Loose())
		return body
	})
	if len(body.Uses()) == 0 {
		return NewTerm(Leaf, name)
	}
	written := members{}
	return NewTerm(Leaf, name, t.body(t.repeated(of.module, config.Repetition{ForEach: of.block.ForEach}, written), body, written))
}
