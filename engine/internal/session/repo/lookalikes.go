package repo

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/files/memfs"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/terragrunt"
)

// startsAsVariables spares the parser all files but those that start with an assignment, or as a JSON object.
var startsAsVariables = regexp.MustCompile(`\A\x{FEFF}?(?:\s|#.*\n|//.*\n|/\*(?s:.*?)\*/)*(?:\{|[\w-]+[ \t]*=)`)

// SettingVariables lists the files that would do as variable files for a module of the revision, whatever their names.
func (r *Revision) SettingVariables() (names []string) {
	declared := map[string]bool{}
	for _, dir := range r.folders {
		for name := range r.Outline(dir).isRequired {
			declared[name] = true
		}
	}
	for _, name := range r.Names {
		base := path.Base(name)
		if config.IsConfigurationFile(base) || terragrunt.IsFile(base) || slices.ContainsFunc(strings.Split(name, "/"), IsToolFolder) {
			continue
		}
		if content, err := fs.ReadFile(r.Files, name); err == nil && setsAny(content, declared) {
			names = append(names, name)
		}
	}
	return names
}

func setsAny(content []byte, declared map[string]bool) bool {
	start := startsAsVariables.Find(content)
	if start == nil {
		return false
	}
	// The parser goes by the name.
	name, isJSON := "file.tfvars", bytes.HasSuffix(start, []byte("{"))
	if isJSON {
		name += ".json"
	}
	body, _, ok := config.ParseFile(files.New(memfs.New(map[string][]byte{name: content}), files.Place{Root: "."}), nil, name)
	items, count := body.Items(), 0
	for key, argument := range items.Arguments {
		// A template may look like a list of assignments, but it refers to something.
		if !isJSON && len(argument.Expr.Variables()) > 0 {
			return false
		}
		if declared[key] {
			count++
		}
	}
	// Any JSON object may have a member such as "name".
	return ok && len(items.Blocks) == 0 && count > 0 && (!isJSON || 2*count >= len(items.Arguments))
}
