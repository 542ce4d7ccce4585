package preview

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/terragrunt"
)

// units are the Terragrunt units of a request's two revisions. Each is nil where there is none.
type units struct{ head, base *terragrunt.Unit }

// wrapperOf keeps a nil unit from becoming a wrapper that is not nil.
func wrapperOf(unit *terragrunt.Unit) config.Wrapper {
	if unit == nil {
		return nil
	}
	return unit
}

// openUnits turns a result's request into that for the root module which Terragrunt would run. Any other root module's stays as it is.
func (p *Previewer) openUnits(ctx context.Context, result *Result, providers *Providers) (diags hcl.Diagnostics) {
	request, opened, given := &result.request, &result.units, result.request.Folder
	if !terragrunt.MayBeUnit(given, request.Terragrunt) && (request.Base == nil || !terragrunt.MayBeUnit(request.Base, request.Terragrunt)) {
		return nil
	}
	run := p.newUnitRun(ctx, *request, providers)
	load := run.head.loading(given, &p.parser)
	load.Unit, load.OverrideSources, load.ChecksOptions = request.Terragrunt.Unit, request.OverrideSources, true
	if request.Base != nil {
		earlier := run.base.loading(request.Base, p.parser.Twin())
		earlier.Unit, earlier.OverrideSources, earlier.MayLackUnit = load.Unit, load.OverrideSources, true
		request.Base, opened.base, diags = terragrunt.Load(earlier)
		switch {
		case diags.HasErrors() && result.findsUntouched():
			return nil
		case diags.HasErrors():
			return result.failInBase(diags, request.Base)
		case opened.base != nil:
			load.MayLackUnit, load.Defaulted, result.BaseWarnings = true, opened.base.Defaulted, diags
		}
	}
	if request.Folder, opened.head, diags = terragrunt.Load(load); diags.HasErrors() || *opened == (units{}) {
		return diags
	}
	switch lacking := opened.lackingSource(); {
	case lacking != nil && request.Base == nil:
		return append(diags, diag.Error(lacking.SourceRange, "The unit's module is not at hand", "%s", lacking.Unavailable)...)
	case lacking != nil:
		// With one side's module missing, only the units themselves can be compared.
		request.Folder, request.Base = terragrunt.Emptied(request.Folder), terragrunt.Emptied(request.Base)
		request.Variables.Given, request.OverrideSources = nil, config.OverrideSources{}
	}
	if request.Variables.Wrapper = wrapperOf(opened.head); opened.head != nil {
		request.Workspace = cmp.Or(opened.head.Workspace, request.Workspace)
	}
	if request.Review != nil && opened.base != nil {
		review := *request.Review
		review.Workspace, request.Review = cmp.Or(opened.base.Workspace, review.Workspace), &review
	}
	*request = withPathsFrom(given, *request)
	return diags
}

func (u units) lackingSource() *terragrunt.Unit {
	for _, unit := range []*terragrunt.Unit{u.head, u.base} {
		if unit != nil && unit.Unavailable != "" {
			return unit
		}
	}
	return nil
}

// withPathsFrom keeps the paths that the user gave relative to the folder in which they did, now that the root module is in another.
func withPathsFrom(given *files.Folder, request Request) Request {
	sources := &request.OverrideSources
	sources.Files, sources.RemoteStates, sources.Modules = slices.Clone(sources.Files), maps.Clone(sources.RemoteStates), maps.Clone(sources.Modules)
	maps.DeleteFunc(sources.RemoteStates, func(address, _ string) bool { return strings.HasPrefix(address, "dependency.") })
	moved := func(name string) string {
		if dir := given.Place().Dir; name == "" || (request.Folder.Place().Dir == dir && (request.Base == nil || request.Base.Place().Dir == dir)) {
			return name
		}
		return given.Abs(name)
	}
	for i, name := range sources.Files {
		sources.Files[i] = moved(name)
	}
	for _, paths := range []map[string]string{sources.RemoteStates, sources.Modules} {
		for key, name := range paths {
			paths[key] = moved(name)
		}
	}
	request.Variables.Given = slices.Clone(request.Variables.Given)
	for i, each := range request.Variables.Given {
		request.Variables.Given[i].File = moved(each.File)
	}
	return request
}

// located moves what is said about a generated file to the block that generates it.
func located(diags hcl.Diagnostics, wrapper config.Wrapper) hcl.Diagnostics {
	if wrapper == nil {
		return diags
	}
	diags = slices.Clone(diags)
	for i, original := range diags {
		if at := original.Subject; at != nil && wrapper.Locate(*at) != *at {
			moved := *original
			moved.Subject, moved.Context, moved.Extra = new(wrapper.Locate(*at)), nil, nil
			if moved.Severity == hcl.DiagError {
				moved.Detail = strings.TrimSpace(moved.Detail + " This is in the generated file " + path.Base(at.Filename) + ".")
			}
			diags[i] = &moved
		}
	}
	return diags
}
