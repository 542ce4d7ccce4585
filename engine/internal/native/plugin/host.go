package plugin

import (
	"context"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/provider"
)

// Host finds the providers of a native run, and owns their processes.
type Host struct {
	// Folders hold plugins as .terraform/providers and -plugin-dir do.
	Folders []string
	// Builtin finds the built-in provider that stands in for a plugin that is not installed.
	Builtin func(addrs.Provider) (provider.Provider, bool)

	mutex   sync.Mutex
	running []*installed
}

// Find is a provider.Source. It never gives a provider that only predicts.
func (h *Host) Find(ctx context.Context, needed provider.Requirement) (provider.Provider, hcl.Diagnostics) {
	found := list(h.Folders, needed.Addr)
	candidates, diags := fitting(found, needed)
	if diags.HasErrors() {
		return nil, diags
	}
	if len(candidates) == 0 {
		if h.Builtin != nil {
			if builtin, ok := h.Builtin(needed.Addr); ok {
				return builtin, nil
			}
		}
		return nil, missing(h.Folders, needed, found)
	}
	chosen, diags := trusted(candidates, needed.Hashes)
	if diags.HasErrors() {
		return nil, diags
	}
	opened, diags := open(ctx, chosen)
	if diags.HasErrors() {
		return nil, diags
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.running = append(h.running, opened)
	return opened, nil
}

// Versions gives the version of each plugin that is running. Built-in providers have none.
func (h *Host) Versions() map[addrs.Provider]string {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	versions := map[addrs.Provider]string{}
	for _, opened := range h.running {
		versions[opened.addr] = opened.version.Original()
	}
	return versions
}

// Close ends every process that has been started. The host can find providers again afterwards.
func (h *Host) Close() {
	h.mutex.Lock()
	running := h.running
	h.running = nil
	h.mutex.Unlock()
	var closing sync.WaitGroup
	for _, opened := range running {
		for _, process := range opened.processes() {
			closing.Go(process.Close)
		}
	}
	closing.Wait()
}
