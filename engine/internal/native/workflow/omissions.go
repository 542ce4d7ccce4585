package workflow

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/native/bundle"
	"github.com/planlens/planlens/engine/internal/native/gitrev"
	"github.com/planlens/planlens/engine/internal/session/options"
	"github.com/planlens/planlens/engine/internal/session/repo"
	"github.com/planlens/planlens/engine/internal/view/document"
)

// mostSearchedBytes is the size up to which a file is searched for the plan's secrets.
const mostSearchedBytes = 1 << 20

// screen decides which of the files that a preview read must stay out of a bundle.
type screen struct {
	*bundler
	ignores gitrev.Ignores
	// sensitive has the real paths of the files that the configuration treats as secrets.
	sensitive map[string]bool
	// wanted are the real paths that go in although Git ignores them.
	wanted []string
}

func (b *bundler) newScreen() *screen {
	s, r := &screen{bundler: b, sensitive: map[string]bool{}}, b.root
	// Downloaded modules are ignored as a rule, and there is no plan without them.
	for _, name := range append(options.OverrideSources(r.shared()).Paths(), r.folder.Place().InDataDir("."), ".terraform.lock.hcl") {
		s.wanted = append(s.wanted, r.dir.Resolve(name))
	}
	if b.planned == nil || r.WithSensitive {
		return s
	}
	for _, name := range b.shown.SensitiveFiles() {
		s.sensitive[r.dir.Resolve(filepath.FromSlash(name))] = true
	}
	return s
}

// objection returns the reason to leave a file out and the flag that overrules it, or nothing.
func (s *screen) objection(ctx context.Context, onDisk string, content []byte) (reason, flag string, warnings hcl.Diagnostics) {
	r := s.root
	target := r.dir.Resolve(onDisk)
	switch {
	case holdsState(content) && !r.WithState:
		return "a state", "-with-state", nil
	case repo.IsVariableFile(onDisk) && !r.WithVariables:
		return "a variable file", "-with-tfvars", nil
	case holdsState(content) || repo.IsVariableFile(onDisk) || s.isRemoteState(target):
		// It was asked for, with its secrets.
		return "", "", nil
	case !r.WithSensitive && s.isSensitive(onDisk, content):
		return "sensitive", "-with-sensitive", nil
	case r.WithIgnored:
		return "", "", nil
	}
	// Git may ignore a link's target, or the link itself.
	for _, name := range []string{target, filepath.Join(r.dir.Resolve(filepath.Dir(onDisk)), filepath.Base(onDisk))} {
		isIgnored, err := s.isIgnored(ctx, name)
		if err != nil {
			warnings = diag.Warning(diag.Nowhere, "Files that Git ignores may be in the bundle", "Git cannot say which they are: %v. Read the list of what went in.", err)
		}
		if isIgnored {
			return "ignored by Git", "-with-ignored", warnings
		}
	}
	return "", "", warnings
}

func (s *screen) isRemoteState(target string) bool {
	for _, file := range s.gathered.RemoteStates {
		if s.root.dir.Resolve(file) == target {
			return true
		}
	}
	return false
}

// isSensitive reports whether a file holds secrets, by its use, its name or its content. Configuration files never count, since a bundle needs them.
func (s *screen) isSensitive(onDisk string, content []byte) bool {
	target := s.root.dir.Resolve(onDisk)
	switch {
	case config.IsConfigurationFile(filepath.Base(onDisk)):
		return false
	case s.sensitive[target] || files.LooksSecret(filepath.ToSlash(onDisk), content) || files.LooksSecret(filepath.ToSlash(target), nil):
		return true
	}
	isDownloaded := isWithin(s.root.dir.Resolve(s.root.folder.Place().InDataDir(".")), target)
	return s.planned != nil && !isDownloaded && len(content) <= mostSearchedBytes && s.shown.HoldsSecret(string(content))
}

// isMounted reports whether a file is one of a remote module's, which only seems to be on the disk.
func (s *screen) isMounted(name string) bool {
	below, err := filepath.Rel(s.root.dir.Resolve("."), name)
	return err == nil && s.root.folder.IsMounted(filepath.ToSlash(below))
}

func (s *screen) isIgnored(ctx context.Context, name string) (bool, error) {
	if s.isMounted(name) || slices.ContainsFunc(s.wanted, func(wanted string) bool { return isWithin(wanted, name) }) {
		return false, nil
	}
	ignored, err := s.ignores.Match(ctx, name)
	// A root module in an ignored folder is bundled on purpose.
	return ignored != "" && !isWithin(ignored, s.root.dir.Resolve(".")), err
}

// omitArchives takes out what an archive_file wrote, if that may hold anything which is left out.
func (b *bundler) omitArchives() {
	r, gathered := b.root, b.gathered
	if b.planned == nil {
		return
	}
	omitted := slices.Clone(gathered.Omitted)
	for _, result := range b.planned.Data {
		if result.Addr.Resource.Type != "archive_file" {
			continue
		}
		archive := document.FromCty(result.Value)
		name := onDisk(r.folder.Abs(archive.Get("output_path").Text))
		source := cmp.Or(archive.Get("source_dir").Text, archive.Get("source_file").Text)
		holds := func(omission bundle.Omission) bool {
			// Content that is written in the block may come from any variable or file.
			return source == "" || isWithin(r.folder.Abs(source), r.folder.Abs(omission.Name))
		}
		// The digest of an archive is masked exactly if a secret was written into it.
		isSecret := !r.WithSensitive && b.shown.HoldsSecret(archive.Get("id").Text)
		if _, isIn := gathered.Files[name]; isIn && (isSecret || slices.ContainsFunc(omitted, holds)) {
			delete(gathered.Files, name)
			gathered.Omitted = append(gathered.Omitted, bundle.Omission{Name: gathered.Relative(name), Reason: "an archive that may hold what is left out"})
		}
	}
}
