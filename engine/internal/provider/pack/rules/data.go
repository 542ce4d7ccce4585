package rules

import "github.com/zclconf/go-cty/cty"

// dataDefaults gives the default of some strings by their name.
var dataDefaults = map[string]string{
	"version_stage":  "AWSCURRENT",
	"namespace":      "default",
	"event_bus_name": "default",
	"effect":         "Allow",
	"version":        "2012-10-17",
	"location_type":  "region",
}

// MayBeDataDefault reports whether a stored argument of a data source is likelier a default than
// something that has been removed since. No probe can tell, as only a real read fills in a default.
func MayBeDataDefault(name string, stored cty.Value) bool {
	return stored.Type() == cty.Bool || stored.Type() == cty.Number || (dataDefaults[name] != "" && dataDefaults[name] == text(stored))
}
