package preview

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/view/layout"
)

// WarnOfLeftOut warns about what a bundle lacks. Without the warning, defaults would silently replace a variable file and an empty state the real one, so
// the plan could differ from its author's unnoticed.
func WarnOfLeftOut(folder *files.Folder) hcl.Diagnostics {
	leftOut, err := folder.LeftOut()
	if err != nil {
		return diag.Error(diag.Nowhere, "The bundle cannot be read", "%s cannot be read: %v.", files.LeftOutFile, err)
	}
	lacking := slices.Concat(leftOut.Inputs, leftOut.Files)
	if len(lacking) == 0 {
		return nil
	}
	return diag.Warning(diag.Nowhere, "This link or bundle is not whole, so its plan may differ",
		"It was made without %s. Once you have supplied what was left out, delete %s.", layout.Some(lacking), files.LeftOutFile)
}
