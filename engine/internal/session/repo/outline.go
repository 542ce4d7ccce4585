package repo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/modules"
)

// Outline is what the search needs to know of a folder's configuration. It holds no syntax, so that those of a
// large repository fit in memory.
type Outline struct {
	// Digest tells one set of configuration files from another.
	Digest string
	// Files are the folder's configuration files.
	Files []string
	// IsBroken is set if a file cannot be read or parsed, so that nothing below is known.
	IsBroken bool

	// contents has a digest of each file, and linked has those of the files that are symbolic links.
	contents, linked []string
	// isRequired has every variable.
	isRequired map[string]bool
	// calls are the folders of the local modules that it calls.
	calls     []string
	callCount int
	// backend is the type of the backend block, and isBackendSet says whether the block has any content.
	backend      string
	isBackendSet bool
	hasProvider  bool
	// hasWork is set if there is more than variables, locals and settings.
	hasWork bool

	reads      reads
	workspaces workspaces
}

// Outline returns that of any folder, even one that is reached through a link or does not exist.
func (r *Revision) Outline(dir string) *Outline {
	return r.outlines.get(dir, func() *Outline {
		outline, folder := &Outline{}, r.folder(dir)
		entries, err := fs.ReadDir(r.Files, dir)
		if errors.Is(err, fs.ErrNotExist) {
			// A folder that is missing has no configuration, like one that is empty.
			err = nil
		}
		summed := []string{files.FailureOf(err)}
		for _, entry := range entries {
			if entry.IsDir() || !config.IsConfigurationFile(entry.Name()) {
				continue
			}
			content, err := folder.ReadFile(entry.Name())
			sum := fmt.Sprintf("%x%s", sha256.Sum256(content), files.FailureOf(err))
			outline.Files, outline.contents = append(outline.Files, path.Join(dir, entry.Name())), append(outline.contents, sum)
			if summed = append(summed, entry.Name(), sum); entry.Type()&fs.ModeSymlink != 0 {
				outline.linked = append(outline.linked, sum)
			}
		}
		outline.Digest = fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(summed, "/"))))
		return r.scanner.outlines.get(fmt.Sprint(dir, outline.Digest, outline.linked), func() *Outline {
			outline.IsBroken = len(outline.Files) > 0 && outline.parse(folder).HasErrors()
			return outline
		})
	})
}

// parse fills in the outline. Errors within a block are left for the plan to report.
func (o *Outline) parse(folder *files.Folder) (diags hcl.Diagnostics) {
	defer diag.Recover(&diags, diag.Nowhere)
	module, diags := config.LoadRoot(folder, nil)
	if module == nil {
		return diags
	}
	o.callCount, o.isRequired = len(module.Calls), map[string]bool{}
	for name, variable := range module.Variables {
		o.isRequired[name] = variable.Required()
	}
	for _, call := range module.Calls {
		source, isLiteral := literal(call.Source)
		switch {
		case !isLiteral:
			o.reads.isAnywhere = true
		case modules.IsLocal(source):
			o.calls = append(o.calls, path.Join(folder.Place().Root, strings.ReplaceAll(source, `\`, "/")))
		default:
			o.reads.hasRemoteCall = true
		}
	}
	if backend := module.Backend; backend != nil {
		items := backend.Body.Items()
		o.backend, o.isBackendSet = backend.Type, len(items.Arguments)+len(items.Blocks) > 0
	}
	for _, provider := range module.Providers {
		o.hasProvider = o.hasProvider || !provider.IsEmpty()
	}
	o.hasWork = len(module.Resources)+len(module.Calls)+len(module.Outputs)+len(module.Removed) > 0
	o.reads.find(module)
	o.workspaces.find(module, folder.Place().Root)
	return nil
}

// literal returns the text of a string that is written out, in either syntax.
func literal(expr hcl.Expression) (string, bool) {
	template, isTemplate := expr.(*hclsyntax.TemplateExpr)
	if _, isNative := expr.(hclsyntax.Expression); expr == nil || (isNative && (!isTemplate || !template.IsStringLiteral())) {
		return "", false
	}
	// With no context, a string in JSON is given as it is written.
	value, diags := expr.Value(nil)
	if diags.HasErrors() || value.Type() != cty.String || value.IsNull() || strings.Contains(value.AsString(), "${") {
		return "", false
	}
	return value.AsString(), true
}

// Modules lists a folder and those of all the local modules that it calls, however indirectly. A unit's source is among them.
func (r *Revision) Modules(dir string) []string {
	found, seen := []string{dir}, map[string]bool{dir: true}
	if source := r.units[dir].Source; source != "" && source != dir {
		found, seen[source] = append(found, source), true
	}
	// A module that calls itself through a link has another path each time. The plan reports that.
	for i := 0; i < len(found) && r.scanner.Bounds.Check(limits.ModuleCalls, len(found)) == nil; i++ {
		for _, called := range r.Outline(found[i]).calls {
			if !seen[called] && fs.ValidPath(called) {
				found, seen[called] = append(found, called), true
			}
		}
	}
	return found
}
