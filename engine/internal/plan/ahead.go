package plan

import (
	"context"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/cores"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/state"
)

// lookahead decodes the stored objects of a large block on another core, while a preview evaluates the block's instances one at a time.
type lookahead struct {
	// block is the one that priors is for.
	block  *eval.Resource
	priors map[*state.Object]func() (Prior, hcl.Diagnostics)
	// stop ends the work on that block, and waits for it.
	stop func()
}

// priorOf is prior for the stored object of a declared instance.
func (p *planner) priorOf(ctx context.Context, instance *eval.Instance, stored *state.Object) (Prior, hcl.Diagnostics) {
	// In any other plan, reading an object has effects or is often spared, or the instances of a block may differ in their provider.
	if !cores.IsSingle && p.Preview && p.slots == nil && p.cache == nil && p.Comparison == nil && !p.IsPartial() && instance.ProviderAddr.Key == nil {
		if p.ahead.block != instance.Block {
			p.lookAhead(ctx, instance)
		}
		if read := p.ahead.priors[stored]; read != nil {
			return read()
		}
	}
	return p.prior(ctx, stored, instance.Provider, instance.Block.Type)
}

func (p *planner) lookAhead(ctx context.Context, first *eval.Instance) {
	const fewestObjects = 32
	p.ahead.end()
	p.ahead.block = first.Block
	objects := p.objects.byBlock()[first.Block.Addr]
	if len(objects) < fewestObjects {
		return
	}
	priors := make(map[*state.Object]func() (Prior, hcl.Diagnostics), len(objects))
	for _, stored := range objects {
		if stored.Deposed == "" && p.moves.Origin(stored.Addr) == nil {
			priors[stored] = sync.OnceValues(func() (Prior, hcl.Diagnostics) { return p.readPrior(ctx, stored, first.Provider, first.Block.Type) })
		}
	}
	wanted, cancel := context.WithCancel(ctx)
	var reader sync.WaitGroup
	p.ahead.priors, p.ahead.stop = priors, func() { cancel(); reader.Wait() }
	reader.Go(func() {
		// A panic comes again where the object is asked for.
		defer func() { _ = recover() }()
		for _, stored := range objects {
			if read := priors[stored]; read != nil && wanted.Err() == nil {
				_, _ = read()
			}
		}
	})
}

func (l *lookahead) end() {
	if l.stop != nil {
		l.stop()
	}
	*l = lookahead{}
}
