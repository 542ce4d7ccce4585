package preview

import (
	"context"
	"slices"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/offline/builtin"
	"github.com/planlens/planlens/engine/internal/offline/inferred"
	"github.com/planlens/planlens/engine/internal/offline/pack"
	"github.com/planlens/planlens/engine/internal/offline/pure"
	"github.com/planlens/planlens/engine/internal/provider"
)

// Packs says which packs take part in a run, besides those that are built in and those in a PackFolder.
type Packs struct {
	// Own are the user's.
	Own []PackFile
	// Shards has the files of the shipped packs that have been fetched, in a build that has none built in.
	Shards func(name string) (content []byte, ok bool)
	// CanFetch makes a run stop and name the shards that it lacks, rather than infer their types.
	CanFetch bool
	// OnlyNames makes it stop even if it lacks none, since the caller will fetch others and then run it again.
	OnlyNames bool
}

// PackFile is a pack that `planlens pack` made.
type PackFile struct {
	Name    string
	Content []byte
}

// Providers finds the best offline answer for each provider of one run.
type Providers struct {
	// Missing lists the shards to fetch. Unless it is nil, Find fails for want of them.
	Missing []string

	library *pack.Library
	packs   Packs
	own     []*pack.Pack
	folder  *files.Folder
	// packsFrom has the committed packs, for both revisions of a comparison. base is the earlier of those, or nil.
	packsFrom, base *files.Folder
	now             time.Time
	// lacksShards is set once Find has done without a shard that cannot be fetched.
	lacksShards bool
}

// Sibling returns a brief previewer for another root module. It shares only the packs, which are slow to decode.
func (p *Previewer) Sibling() *Previewer {
	sibling := &Previewer{IsBrief: true}
	sibling.libraryOnce.Do(func() { sibling.library = p.packLibrary() })
	return sibling
}

func (p *Previewer) packLibrary() *pack.Library {
	p.libraryOnce.Do(func() { p.library = pack.NewLibrary(builtInShards) })
	return p.library
}

// Providers opens the user's packs for a run.
func (p *Previewer) Providers(packs Packs, folder *files.Folder, now time.Time) (*Providers, hcl.Diagnostics) {
	providers := &Providers{library: p.packLibrary(), packs: packs, folder: folder, packsFrom: folder, now: now}
	if packs.OnlyNames {
		providers.Missing = []string{}
	}
	var diags hcl.Diagnostics
	for _, file := range packs.Own {
		if opened, err := p.library.Open(folder.Bounds(), file.Content); err != nil {
			diags = append(diags, diag.Error(diag.Nowhere, "Invalid pack", "%s cannot be used: %s.", file.Name, err)...)
		} else {
			providers.own = append(providers.own, opened)
		}
	}
	return providers, diags
}

// Find is a provider.Source.
func (p *Providers) Find(_ context.Context, required provider.Requirement) (provider.Provider, hcl.Diagnostics) {
	if builtIn, ok := builtin.Find(required.Addr, builtin.Host{Folder: p.folder}); ok {
		return builtIn, nil
	}
	committed, diags := p.committed(required)
	own := slices.Concat(p.own, committed)
	diags = append(diags, p.addShards(required, own)...)
	if p.Missing != nil {
		return nil, diag.Error(diag.Nowhere, "Packs are missing", "The files that %s needs have yet to be fetched.", required.Addr.Short())
	}
	found, moreDiags := p.library.Provider(p.folder.Bounds(), required, own, inferred.New(required.Addr))
	return pure.Wrap(required.Addr, found, p.folder, p.now), append(diags, moreDiags...)
}

func (p *Providers) addShards(required provider.Requirement, own []*pack.Pack) (diags hcl.Diagnostics) {
	if p.packs.Shards == nil {
		return nil
	}
	for _, name := range p.library.Missing([]provider.Requirement{required}, own) {
		content, ok := p.packs.Shards(name)
		if p.lacksShards = p.lacksShards || !ok; !ok && p.packs.CanFetch {
			p.Missing = append(p.Missing, name)
		} else if ok {
			if err := p.library.Add(name, content); err != nil {
				diags = append(diags, diag.Warning(diag.Nowhere, "Pack is damaged", "%s.", err)...)
			}
		}
	}
	return diags
}
