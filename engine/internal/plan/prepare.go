package plan

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/funcs"
	"github.com/planlens/planlens/engine/internal/lang/meter"
	"github.com/planlens/planlens/engine/internal/lang/modules"
	"github.com/planlens/planlens/engine/internal/offline/overrides"
	"github.com/planlens/planlens/engine/internal/provider"
	"github.com/planlens/planlens/engine/internal/state"
)

// Request is all that a plan is made from.
type Request struct {
	Options
	Folder *files.Folder
	// Parser and Cache may be kept between plans, or be nil.
	Parser          *config.Parser
	Cache           *Cache
	Variables       config.Variables
	Workspace       string
	OverrideSources config.OverrideSources
	// Modules has the remote modules that are not installed. Only a preview has it, since a provider could not read their files.
	Modules modules.Finder
	// State is not changed. Nil is an empty state.
	State     *state.State
	Providers provider.Source
	// Now is what plantimestamp returns.
	Now time.Time

	// Preview makes an offline plan, which reads overrides and goes on after errors to find them all.
	Preview bool
	// Refresh reads each object anew, where its provider is provider.Live.
	Refresh bool
	// Refreshing, if set, is called before each object is refreshed. The value carries its marks.
	Refreshing  func(*state.Object, cty.Value)
	Parallelism int
	// MayBeEmpty accepts a root module with no files, or no folder.
	MayBeEmpty bool
	// LacksState is set if State is empty only because the real one is not at hand.
	LacksState bool
	// IsApplied is set for a configuration that is taken as applied. A pack's validators pass it, so that the change which mends it can be shown.
	IsApplied bool
	// Comparison is set if State was not stored but comes from another revision.
	Comparison Comparison
	// InReview is set if the comparison is one of a repository's review, which itself accounts for unread variable files and old warnings.
	InReview bool
	// Applying is set only to prepare the graph for an apply, when time and randomness become known.
	Applying *funcs.Impure
	// Functions take the place of the built-in ones of the same names.
	Functions map[string]function.Function
}

// Load reads the configuration as Prepare does.
func Load(request Request) (*config.Tree, hcl.Diagnostics) {
	root, _, diags := load(request, meter.New(request.Folder.Bounds()))
	return root, diags
}

func load(request Request, budget *meter.Meter) (*config.Tree, map[string]function.Function, hcl.Diagnostics) {
	functions := funcs.Table(funcs.Env{Meter: budget, Folder: request.Folder, PlanTime: request.Now, Applying: request.Applying})
	maps.Copy(functions, request.Functions)
	root, diags := config.Load(config.Request{
		Folder: request.Folder, Parser: request.Parser, Variables: request.Variables, Functions: functions, OverrideSources: request.OverrideSources,
		Workspace: cmp.Or(request.Workspace, config.DefaultWorkspace), AllowEmpty: request.Mode == Destroy || request.MayBeEmpty,
		IsWorkspaceUnknown: request.Comparison != nil && request.Workspace == "", Modules: request.Modules,
	})
	return root, functions, diags
}

// Prepare loads the configuration, finds its providers and builds its graph. The graph is nil if
// nothing can be evaluated; with other errors it can still be walked.
func Prepare(ctx context.Context, request Request) (*eval.Graph, hcl.Diagnostics) {
	budget := meter.New(request.Folder.Bounds())
	root, functions, diags := load(request, budget)
	if root == nil {
		return nil, diags
	}
	if request.Preview {
		diags = append(diags, root.CheckCompatible(hcl.DiagWarning)...)
	} else if unmet := root.CheckCompatible(hcl.DiagError); unmet != nil {
		return nil, append(diags, unmet...)
	}
	required, moreDiags := requirements(root, request.State)
	diags = append(diags, moreDiags...)
	providers := map[addrs.Provider]provider.Provider{}
	for _, requirement := range required {
		found, moreDiags := request.Providers(ctx, requirement)
		if diags = append(diags, moreDiags...); !moreDiags.HasErrors() {
			providers[requirement.Addr] = found
		}
	}
	if request.Preview {
		diags = append(diags, addOverrides(root, providers)...)
	}
	if ctx.Err() != nil {
		return nil, append(diags, eval.Interrupted()...)
	}
	graph, moreDiags := eval.Build(eval.Sources{Config: root, Providers: providers, Functions: functions, Meter: budget, Offline: request.Preview})
	return graph, append(diags, moreDiags...)
}

// addOverrides wraps each provider in those that answer for what it cannot read offline.
func addOverrides(root *config.Tree, providers map[addrs.Provider]provider.Provider) hcl.Diagnostics {
	given, diags := root.Overrides()
	for addr, inner := range providers {
		if root.OverrideSources.SampleAccount {
			inner = overrides.WithSampleAccount(inner, root.Folder.Bounds())
		}
		providers[addr] = overrides.Wrap(inner, root.Folder.Bounds(), given)
	}
	return diags
}

type requirementSet map[addrs.Provider]*provider.Requirement

func requirements(root *config.Tree, stored *state.State) ([]provider.Requirement, hcl.Diagnostics) {
	set := requirementSet{}
	for module := range root.All() {
		set.addModule(module.Module)
	}
	if stored != nil {
		objects := stored.Objects()
		for i, object := range objects {
			isLikeLast := i > 0 && typeNameOf(objects[i-1].Addr.Resource) == typeNameOf(object.Addr.Resource) && objects[i-1].Provider == object.Provider
			if object.Addr.Resource.Mode == addrs.Managed && !isLikeLast {
				set.use(object.Provider.Provider, object.Addr.Resource)
			}
		}
	}
	locks, diags := root.Locks()
	var list []provider.Requirement
	for _, addr := range order.Sorted(maps.Keys(set), func(a, b addrs.Provider) int { return cmp.Compare(a.String(), b.String()) }) {
		requirement := *set[addr]
		requirement.Locked, requirement.Hashes = locks[addr].Version, locks[addr].Hashes
		requirement.HasLockFile = locks != nil
		slices.Sort(requirement.Constraints)
		order.Sort(requirement.Types, func(a, b provider.TypeName) int {
			return cmp.Or(strings.Compare(a.Name, b.Name), cmp.Compare(a.Mode, b.Mode))
		})
		requirement.Types = slices.Compact(requirement.Types)
		list = append(list, requirement)
	}
	return list, diags
}

// addModule adds a module's provider requirements. It skips invalid names, which have been reported and cannot be installed.
func (s requirementSet) addModule(module *config.Module) {
	for name, required := range module.RequiredProviders {
		if addrs.IsProviderName(name) {
			s.constrain(required.Addr, required.Version)
		}
	}
	for _, block := range module.Providers {
		if addrs.IsProviderName(block.Name.Local) {
			s.constrain(module.ProviderFor(block.Name.Local), block.Version)
		}
	}
	for _, block := range module.Resources {
		if addrs.IsProviderName(block.Provider.Local) {
			s.use(module.ProviderFor(block.Provider.Local), block.Addr)
		}
	}
}

func (s requirementSet) of(addr addrs.Provider) *provider.Requirement {
	addr = addr.Canonical()
	if s[addr] == nil {
		s[addr] = &provider.Requirement{Addr: addr}
	}
	return s[addr]
}

func (s requirementSet) constrain(addr addrs.Provider, constraint string) {
	if requirement := s.of(addr); constraint != "" && !slices.Contains(requirement.Constraints, constraint) {
		requirement.Constraints = append(requirement.Constraints, constraint)
	}
}

func (s requirementSet) use(addr addrs.Provider, resource addrs.Resource) {
	requirement := s.of(addr)
	requirement.Types = append(requirement.Types, typeNameOf(resource))
}

func typeNameOf(resource addrs.Resource) provider.TypeName {
	return provider.TypeName{Mode: resource.Mode, Name: resource.Type}
}
