package plan

import (
	"github.com/planlens/planlens/engine/internal/addrs"
	"github.com/planlens/planlens/engine/internal/config"
	"github.com/planlens/planlens/engine/internal/state"
)

// objectIndex finds a state's objects in the ways that planning needs. It never changes.
type objectIndex struct {
	*state.State
	all        []*state.Object
	byResource map[string][]*state.Object
	byBlock    map[addrs.ConfigResource][]*state.Object
	// hosts gives each provider as the state or else the lock file spells it, by its canonical address.
	hosts map[addrs.Provider]addrs.Provider
}

func indexObjects(objects *state.State, locks map[addrs.Provider]config.Lock) *objectIndex {
	index := &objectIndex{
		State: objects.Clone(), all: objects.Objects(),
		byResource: map[string][]*state.Object{},
		byBlock:    map[addrs.ConfigResource][]*state.Object{},
		hosts:      map[addrs.Provider]addrs.Provider{},
	}
	for canonical, lock := range locks {
		index.hosts[canonical] = lock.Addr
	}
	for _, object := range index.all {
		resource, block := object.Addr.WithKey(nil).String(), object.Addr.Config()
		index.byResource[resource] = append(index.byResource[resource], object)
		index.byBlock[block] = append(index.byBlock[block], object)
		index.hosts[object.Provider.Provider.Canonical()] = object.Provider.Provider
	}
	return index
}

func (x *objectIndex) current(addr addrs.ResourceInstance) *state.Object {
	if len(x.all) == 0 {
		return nil
	}
	return x.Get(addr, "")
}

func (x *objectIndex) ofResource(module addrs.ModuleInstance, resource addrs.Resource) []*state.Object {
	return x.byResource[module.Qualify(resource.String())]
}

// spelt keeps the registry host that the state came with, for providers that are new to it too.
func (x *objectIndex) spelt(addr addrs.ProviderInstance) addrs.ProviderInstance {
	if stored, ok := x.hosts[addr.Provider.Canonical()]; ok {
		addr.Provider = stored
		return addr
	}
	for _, stored := range x.hosts {
		if stored.Host == addrs.TerraformRegistry && addr.Provider.Host == addrs.OpenTofuRegistry {
			addr.Provider.Host = stored.Host
		}
	}
	return addr
}
