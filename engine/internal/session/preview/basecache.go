package preview

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/plan"
)

// simulatedBase is the base revision of a comparison, with all that it was made from. It serves the next comparison too, if none of that has changed.
type simulatedBase struct {
	simulation
	defaults placeholders

	request plan.Request
	// answers are those of the base revision's folder, and packAnswers those of the later revision's, which has the committed packs.
	answers, packAnswers files.Answers
	ownPacks             []PackFile
	// lacksShards is set if a type was inferred for want of its pack's file.
	lacksShards bool
}

func simulateBase(ctx context.Context, request plan.Request, providers *Providers) *simulatedBase {
	s := &simulatedBase{request: request, defaults: placeholders{}, answers: files.Answers{}, ownPacks: providers.packs.Own}
	s.packAnswers = providers.packsFrom.Watch(func() {
		s.watch(func() {
			if s.simulation = simulate(ctx, request); s.base == nil && providers.Missing == nil {
				s.simulation, s.defaults = withoutPlaceholders(ctx, request, s.simulation)
			}
		})
	})
	s.lacksShards = providers.lacksShards
	return s
}

// watch adds what some work reads from the base revision to the answers, and returns those.
func (s *simulatedBase) watch(work func()) files.Answers {
	answers := s.request.Folder.Watch(work)
	maps.Copy(s.answers, answers)
	return answers
}

// serves reports whether simulating a request would give this again. The receiver may be nil.
func (s *simulatedBase) serves(request plan.Request, providers *Providers) bool {
	inputsOf := func(r plan.Request) []any {
		return []any{r.Variables, r.Workspace, r.OverrideSources, r.Folder.Place()}
	}
	if s == nil || request.Variables.Wrapper != nil || s.lacksShards || !reflect.DeepEqual(inputsOf(s.request), inputsOf(request)) ||
		!reflect.DeepEqual(s.ownPacks, providers.packs.Own) || !providers.packsFrom.Confirms(s.packAnswers) {
		return false
	}
	// Loading mounts the remote modules, and reports those that are missing, as a simulation would.
	hasSameModules := false
	loaded := request.Folder.Watch(func() { hasSameModules = s.hasModulesOf(request) })
	return hasSameModules && s.agreesWith(request, s.answers.Without(loaded))
}

func (s *simulatedBase) hasModulesOf(request plan.Request) bool {
	if !slices.ContainsFunc(slices.Collect(s.base.Config().All()), func(tree *config.Tree) bool { return tree.Parent != nil && !tree.IsLocal() }) {
		return true
	}
	request.Variables.Unknown = s.unknown
	root, diags := plan.Load(request)
	if diags.HasErrors() {
		return false
	}
	for was := range s.base.Config().All() {
		if is := root.Descendant(was.Path); is == nil || is.Dir != was.Dir || is.Unavailable != was.Unavailable || is.Downloaded != was.Downloaded {
			return false
		}
	}
	return true
}

// stillServes does some work with a base revision that serves a request, and reports whether all that the work has asked of it holds for the request too.
func (s *simulatedBase) stillServes(request plan.Request, work func()) bool {
	return s.agreesWith(request, s.watch(work))
}

func (s *simulatedBase) agreesWith(request plan.Request, answers files.Answers) bool {
	made, _ := s.base.Outputs()
	return request.Folder.Confirms(answers) && maps.Equal(request.Folder.Absent(), s.request.Folder.Absent()) &&
		(request.Now.Equal(s.request.Now) || !made.Evaluation.Graph.HasReadClock())
}
