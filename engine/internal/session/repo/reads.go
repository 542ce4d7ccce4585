package repo

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/syntax"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/lang/facts"
	"github.com/planlens/planlens/engine/internal/lang/terragrunt"
)

// reads is what the syntax tells of the files that evaluating a module could read. It errs towards more, and only
// spares an evaluation that could not read a changed file. What is really read, only the evaluator knows.
type reads struct {
	// endings are those of the names that are given to file functions, and templates those that are also rendered.
	endings, templates []string
	isAnywhere         bool
	hasRemoteCall      bool
}

var (
	// remoteProviders have data sources that ask a service, and read no file.
	remoteProviders = []string{"aws", "azuread", "azurerm", "cloudflare", "datadog", "fastly", "github", "gitlab", "google", "http", "kubernetes", "terraform", "tfe", "vault"}
	// readingProviders have resources that read files while they are planned offline.
	readingProviders = []string{"archive", "local", "template"}
	// fileCall finds a call of a file function, or of one that renders another template.
	fileCall = regexp.MustCompile(`(file|template)\w*\s*\(`)
	// parentFolder and namesPlace find the ways to name a folder further up, and staysInFolder the uses that name no file there.
	parentFolder  = regexp.MustCompile(`(^|[^.\w])\.\.($|[^.\w])`)
	staysInFolder = regexp.MustCompile(`basename\((abspath\(path\.\w+\)|path\.cwd)\)|(?m:^\s*source\s*=\s*"(\.\./)+[\w/-]*"\s*$)`)
)

func (r *reads) find(module *config.Module) {
	for addr := range module.Resources {
		provider, _, _ := strings.Cut(addr.Type, "_")
		r.isAnywhere = r.isAnywhere || slices.Contains(readingProviders, provider) || (addr.Mode != addrs.Managed && !slices.Contains(remoteProviders, provider))
	}
	for _, name := range module.Files {
		body, source := module.Syntax(name)
		if !fileCall.Match(source) {
			continue
		}
		r.isAnywhere = r.isAnywhere || path.Ext(name) == ".json"
		for call := range syntax.Nodes[*hclsyntax.FunctionCallExpr](body) {
			r.add(call)
		}
	}
}

func (r *reads) add(call *hclsyntax.FunctionCallExpr) {
	name := facts.Name(call)
	switch function := facts.Of(name); {
	case !function.ReadsFiles || len(call.Args) == 0:
		r.isAnywhere = r.isAnywhere || function.Renders
	case name == "fileset":
		pattern := endingOf(call.Args[len(call.Args)-1])
		r.endings = append(r.endings, pattern[strings.LastIndexAny(pattern, `*?]}\`)+1:])
	case function.Renders:
		r.templates = append(r.templates, endingOf(call.Args[0]))
		fallthrough
	default:
		r.endings = append(r.endings, endingOf(call.Args[0]))
	}
}

// endingOf returns what is written out of the last name in a path, which may be nothing. It is in lower case,
// since some disks take a name in any case.
func endingOf(expr hclsyntax.Expression) string {
	template, ok := expr.(*hclsyntax.TemplateExpr)
	if !ok || len(template.Parts) == 0 {
		return ""
	}
	last, ok := template.Parts[len(template.Parts)-1].(*hclsyntax.LiteralValueExpr)
	if !ok || last.Val.Type() != cty.String {
		return ""
	}
	text := last.Val.AsString()
	return strings.ToLower(text[strings.LastIndexAny(text, `/\`)+1:])
}

// hasEnding holds for any folder, which may have a file with any name.
func hasEnding(name, ending string) bool {
	return strings.HasSuffix(name, "/") || strings.HasSuffix(strings.ToLower(name), ending)
}

// MayRead reports whether evaluating a root could read one of the named files, other than by loading it as a module's
// configuration or as a variable file. A name that ends in a slash stands for all within that folder. The inputs are the other texts that could give it a path.
func (r *Revision) MayRead(root Side, names, inputs []string) bool {
	modules := r.Modules(root.Path)
	mayRead := func(names []string) bool {
		return slices.ContainsFunc(modules, func(dir string) bool { return r.allows(r.Outline(dir).reads, names) })
	}
	if !mayRead(names) {
		return false
	}
	within := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !slices.ContainsFunc(modules, func(dir string) bool { return isWithin(dir, name) })
	})
	return mayRead(within) || slices.ContainsFunc(slices.Concat(modules, root.VarFiles), r.leadsOut) ||
		slices.ContainsFunc(slices.AppendSeq(slices.Clone(inputs), maps.Values(root.Vars)), func(text string) bool { return strings.ContainsAny(text, `/\`) || text == ".." })
}

// UnitMayRead is MayRead for a Terragrunt unit, whose inputs can name any file. It takes the unit's working folder.
func (r *Revision) UnitMayRead(unit string, working *files.Folder, names []string) bool {
	module, _ := config.LoadRoot(working, nil)
	if module == nil {
		return true
	}
	// The working folder has generated files too, which may call a module that the source does not.
	var own reads
	own.find(module)
	source := r.Outline(cmp.Or(r.units[unit].Source, unit))
	isOther := r.units[unit].Source != "" && len(r.Outline(unit).calls) > 0
	if len(source.Files) > 0 && (isOther || len(module.Calls) != source.callCount) {
		return true
	}
	// A remote source may read any file that an input names.
	own.hasRemoteCall = len(source.Files) == 0 && len(module.Calls) > 0
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !isData(name) && !slices.ContainsFunc(r.Modules(unit), func(dir string) bool { return isWithin(dir, name) })
	})
	return r.allows(own, names) || slices.ContainsFunc(r.Modules(unit), func(dir string) bool { return r.allows(r.Outline(dir).reads, names) })
}

func isData(name string) bool {
	return strings.HasSuffix(name, "/") || (!config.IsConfigurationFile(path.Base(name)) && !IsVariableFile(name) && !terragrunt.IsFile(path.Base(name)))
}

func (r *Revision) allows(reads reads, names []string) bool {
	return len(names) > 0 && (reads.isAnywhere || (reads.hasRemoteCall && slices.ContainsFunc(names, isData)) ||
		slices.ContainsFunc(reads.endings, func(ending string) bool {
			return slices.ContainsFunc(names, func(name string) bool { return hasEnding(name, ending) })
		}) ||
		slices.ContainsFunc(reads.templates, r.templatesReadFiles))
}

// leadsOut reports whether a file, or anything in a folder, could make a path that leaves the folder.
func (r *Revision) leadsOut(place string) bool {
	return r.leadingOut.get(place, func() bool {
		first, _ := slices.BinarySearch(r.Names, place)
		isListed := false
		for _, name := range r.Names[first:] {
			if !strings.HasPrefix(name, place) {
				break
			}
			if isListed = isListed || isWithin(place, name); !isWithin(place, name) || path.Ext(name) == ".md" {
				continue
			}
			// A link to a folder cannot be read as a file.
			content, err := r.folder(".").ReadFile(name)
			if err != nil || (bytes.Contains(content, []byte("..")) || namesPlace(content)) && leavesFolder(content) {
				return true
			}
		}
		// What is not listed, as in a submodule, may hold anything.
		return !isListed
	})
}

// namesPlace uses no regular expression, which takes long over a root's large data files.
func namesPlace(content []byte) bool {
	return slices.ContainsFunc([]string{"abspath", "dirname", "pathexpand", "path.cwd"}, func(word string) bool { return bytes.Contains(content, []byte(word)) })
}

func leavesFolder(content []byte) bool {
	content = staysInFolder.ReplaceAll(content, nil)
	return parentFolder.Match(content) || namesPlace(content)
}

// templatesReadFiles reports whether any file with an ending would read another, if it were rendered.
func (r *Revision) templatesReadFiles(ending string) bool {
	return r.templatesRead.get(ending, func() bool {
		candidates := slices.DeleteFunc(slices.Clone(r.Names), func(name string) bool { return !hasEnding(name, ending) })
		// A template that is not listed, as in a submodule, may hold anything.
		return len(candidates) == 0 || slices.ContainsFunc(candidates, func(name string) bool {
			content, _ := r.folder(".").ReadFile(name) // What cannot be read cannot be rendered.
			return fileCall.Match(content)
		})
	})
}
