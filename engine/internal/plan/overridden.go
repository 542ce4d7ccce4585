package plan

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/config"
	"github.com/planlens/planlens/engine/internal/provider"
)

// Overridden is what a preview makes of a data source's result under the user's overrides.
func Overridden(ty *provider.Type, result cty.Value, overrides config.Overrides) (cty.Value, hcl.Diagnostics) {
	return override(ty, result, overrides)
}
