package explain

import (
	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/lang/trace"
)

// renders reports whether a type renders its arguments into an attribute.
func renders(resourceType string) bool {
	return resourceType == trace.TemplateFile || trace.IsCloudInit(resourceType)
}

// isRendering reports whether the attribute is, or holds, a text rendered from the instance's arguments.
func isRendering(a trace.Attribute) bool {
	name, _ := trace.CutName(a.Path)
	return renders(a.Instance.Addr.Resource.Type) && (name == "rendered" || len(a.Path) == 0)
}

// copied finds the argument of which the attribute is a copy.
func (e *Explainer) copied(read trace.Attribute) (trace.Site, bool) {
	if name, rest := trace.CutName(read.Path); name == "output" && read.Instance.Addr.Resource.Type == "terraform_data" {
		return e.tracer.Written(read.Instance, append([]addrs.Key{addrs.StringKey("input")}, rest...)...)
	}
	return e.tracer.Written(read.Instance, read.Path...)
}
