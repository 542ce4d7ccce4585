package eval

import "github.com/planlens/planlens/engine/internal/addrs"

// Instance finds one instance of a block in the module that the walk resolved, or nil.
func (m *Module) Instance(addr addrs.Resource, key addrs.Key) *Instance {
	if resource := m.resource(addr); resource != nil {
		return resource.instances[key]
	}
	return nil
}
