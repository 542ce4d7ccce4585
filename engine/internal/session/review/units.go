package review

import (
	"cmp"
	"path"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/lang/terragrunt"
	"github.com/planlens/planlens/engine/internal/session/repo"
)

// reach is what loading a Terragrunt unit tells, with no plan of it or of the units that it depends on.
type reach struct {
	// mayDiffer is set unless its own plan is sure to read nothing that changed.
	mayDiffer    bool
	dependencies []string
}

// mayTouchUnit reports whether a unit, or one that it depends on, could read a changed file.
func (r *reviewer) mayTouchUnit(unit string) bool {
	for units, i := []string{unit}, 0; len(r.changed) > 0 && i < len(units); i++ {
		once, _ := r.reaches.LoadOrStore(units[i], sync.OnceValue(func() reach { return r.reachOf(units[i]) }))
		found := once.(func() reach)()
		if found.mayDiffer {
			return true
		}
		for _, dependency := range found.dependencies {
			if !slices.Contains(units, dependency) {
				units = append(units, dependency)
			}
		}
	}
	return false
}

func (r *reviewer) reachOf(unit string) (found reach) {
	// Which variable files and generated modules a unit loads, only its plan tells.
	if found.mayDiffer = true; !r.after.IsUnit(unit) || slices.ContainsFunc(r.changed, repo.IsVariableFile) {
		return found
	}
	var asked sync.Map
	var diags hcl.Diagnostics
	defer diag.Recover(&diags, diag.Nowhere)
	folder := r.folderAt(watched{cached: r.later, asked: &asked}, unit)
	working, loaded, diags := terragrunt.Load(terragrunt.Request{
		Options: r.Terragrunt, Folder: folder, Modules: r.Modules, Repository: terragrunt.Repository(folder), IsComparison: true,
		Outputs: func(dir string) *terragrunt.Outputs {
			found.dependencies = append(found.dependencies, files.Relative(path.Clean(cmp.Or(r.Dir, "/")), dir))
			return &terragrunt.Outputs{Failure: "is not previewed."}
		},
	})
	if loaded == nil || diags.HasErrors() {
		return found
	}
	found.mayDiffer = r.areModulesEdited(unit) || r.after.UnitMayRead(unit, working, r.reachable) || r.anyDiffers(&asked)
	return found
}
