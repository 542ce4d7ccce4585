package baseline

import (
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/config"
	"github.com/planlens/planlens/engine/internal/workdir"
)

// ofFilesRead covers the files that an expression reads, whose content is in none of its references.
func (t *tracer) ofFilesRead(at *place, expr hcl.Expression) origin {
	tree := at.scope.Module.Config
	native, ok := expr.(hclsyntax.Expression)
	if !ok {
		if source, _ := tree.Folder.ReadFile(expr.Range().Filename); strings.Contains(string(expr.Range().SliceBytes(source)), "file") {
			return t.ofAnyFile(tree)
		}
		return origin{}
	}
	var parts []origin
	_ = hclsyntax.VisitAll(native, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && readsFiles(call) {
			parts = append(parts, t.ofFile(at, call))
		}
		return nil
	})
	return combine("files", parts...)
}

func readsFiles(call *hclsyntax.FunctionCallExpr) bool {
	return strings.Contains(call.Name, "file") && len(call.Args) > 0
}

func (t *tracer) ofFile(at *place, call *hclsyntax.FunctionCallExpr) origin {
	tree := at.scope.Module.Config
	if name := at.source(call.Args[0]).value(); name.IsKnown() && !name.IsNull() && name.Type() == cty.String {
		if content, err := tree.Folder.ReadFile(name.AsString()); err == nil {
			return combine(string(content))
		}
	}
	return t.ofAnyFile(tree)
}

// ofAnyFile stands for a file that cannot be named: any below the module's folder that is not
// configuration, a state or hidden.
func (t *tracer) ofAnyFile(tree *config.Tree) origin {
	found, ok := t.folders[tree.Dir]
	if ok {
		return found
	}
	var parts []origin
	for folders := []string{tree.Dir}; len(folders) > 0; folders = folders[1:] {
		// What cannot be read here cannot be read by the configuration either.
		entries, _ := tree.Folder.List(folders[0])
		for _, entry := range entries {
			switch name := path.Join(folders[0], entry.Name); {
			case strings.HasPrefix(entry.Name, ".") || strings.Contains(entry.Name, ".tfstate") || config.IsConfigurationFile(entry.Name):
			case entry.Kind == workdir.Directory && strings.Count(name, "/") < maxFolderDepth:
				folders = append(folders, name)
			default:
				content, _ := tree.Folder.ReadFile(name)
				parts = append(parts, combine(name), combine(string(content)))
			}
		}
	}
	t.folders[tree.Dir] = combine("folder", parts...)
	return t.folders[tree.Dir]
}

// maxFolderDepth ends a loop of symbolic links.
const maxFolderDepth = 12
