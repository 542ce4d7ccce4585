package session

import (
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
	"github.com/planlens/planlens/engine/internal/plan/planfile"
)

// FileKind says what the page can do with a file.
type FileKind string

const (
	// PlanFile can only be inspected. That includes files for which inspecting yields only advice.
	PlanFile  FileKind = "plan"
	StateFile FileKind = "state"
	PackFile  FileKind = "pack"
	// ArtifactFile is a zip with a plan among its files. The page unpacks it, since it may be a whole project.
	ArtifactFile FileKind = "artifact"
	// ValuesFile cannot be opened, and is as private as a state: `output -json`, a state amid other text, or a zip with one.
	ValuesFile FileKind = "values"
)

type SniffParams struct {
	Files []string `json:"files"`
}

// Sniff tells files' kinds by their content, and leaves out ordinary ones.
func (s *Server) Sniff(params SniffParams) map[string]FileKind {
	kinds := map[string]FileKind{}
	for _, name := range params.Files {
		switch kind := planfile.Sniff(limits.Bounds{}, s.files[name]); {
		case kind == planfile.State:
			kinds[name] = StateFile
		case kind == planfile.Artifact:
			kinds[name] = ArtifactFile
		case kind != planfile.Other:
			kinds[name] = PlanFile
		case isPack(s.files[name]):
			kinds[name] = PackFile
		case planfile.HoldsValues(s.files[name]):
			kinds[name] = ValuesFile
		}
	}
	return kinds
}

func isPack(content []byte) bool {
	file, err := format.Decode(limits.Bounds{}, content)
	return err == nil && file.Keys == nil
}

// Screening names the files, other than states and plans, that the page shares only when asked to.
type Screening struct {
	// Variables set variables of the configuration, whatever their names.
	Variables []string `json:"variables,omitempty"`
	// Credentials are those that a bundle leaves out as such.
	Credentials []string `json:"credentials,omitempty"`
}

// Screen goes through the stored files.
func (s *Server) Screen(None) (found Screening) {
	tree := newRevision(s.files, Unstored{})
	found.Variables = s.scan(tree).SettingVariables()
	for _, name := range tree.names {
		if files.LooksSecret(name, s.files[name]) {
			found.Credentials = append(found.Credentials, name)
		}
	}
	return found
}
