package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/cores"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/lang/meter"
	"github.com/planlens/planlens/engine/internal/lang/modules"
)

// Request says what to load.
type Request struct {
	Folder *files.Folder
	// Parser may be kept between loads, or be nil.
	Parser    *Parser
	Variables Variables
	Workspace string
	// IsWorkspaceUnknown makes terraform.workspace unknown.
	IsWorkspaceUnknown bool
	OverrideSources    OverrideSources
	// Modules has the remote modules that are not installed in the data folder. It may be nil.
	Modules modules.Finder
	// Functions are for the expressions that are evaluated before planning.
	Functions map[string]function.Function
	// AllowEmpty accepts a root folder with no configuration file, as a destroy plan does.
	AllowEmpty bool
}

// Setting is what all the modules of a tree share.
type Setting struct {
	Folder    *files.Folder
	Workspace string
	// IsWorkspaceUnknown makes terraform.workspace unknown.
	IsWorkspaceUnknown bool
	OverrideSources    OverrideSources
	// Inputs are the values given for the root module's variables.
	Inputs map[string]Input
	// EncryptedFiles lists the variable files that were passed over because they are encrypted.
	EncryptedFiles []string
	// Wrapper is set if Terragrunt runs the root module.
	Wrapper Wrapper

	parser    *Parser
	functions map[string]function.Function
}

type loader struct {
	decoder
	*Setting
	modules map[string]*Module
	finder  modules.Finder
	// downloads are the entries of the manifest, once it is read.
	downloads             map[addrs.Module]ManifestEntry
	calls, declarations   int
	isTooLarge, hasMounts bool
	// passedOver is set if an encrypted variable file was skipped because of leaveUnknown.
	leaveUnknown, passedOver bool
}

// Load reads the root module and all the modules that it calls. The tree is nil if the root module cannot be read. After other errors the invalid parts
// are marked Broken, so that a plan can go on to report what else is wrong.
func Load(request Request) (*Tree, hcl.Diagnostics) {
	l := newLoader(request)
	if kind, err := l.Folder.Kind("."); request.AllowEmpty && err == nil && kind == files.Missing {
		return &Tree{Module: newModuleDecoder(l.Folder.Bounds(), ".").module, Setting: l.Setting}, nil
	}
	module := l.rootModule()
	switch {
	case module == nil:
		return nil, l.diags
	case len(module.Files) == 0 && !request.AllowEmpty:
		l.fail(diag.Nowhere, "No configuration files", "The folder %s has no .tf or .tofu file. Choose the folder of a root module.", l.Folder.Place().Dir)
		return nil, l.diags
	}
	root := &Tree{Module: module, Setting: l.Setting}
	l.readInputs(module, request.Variables)
	if l.loadChildren(root); l.isTooLarge {
		return nil, l.diags
	}
	if l.hasMounts {
		l.mountManifest()
	}
	l.reportNotices()
	return root, l.diags
}

// LoadRoot reads the root module alone, for what must be known before the state is opened. It is nil
// if a file cannot be parsed. The parser may be nil.
func LoadRoot(folder *files.Folder, parser *Parser) (*Module, hcl.Diagnostics) {
	l := newLoader(Request{Folder: folder, Parser: parser})
	module := l.rootModule()
	return module, l.diags
}

func newLoader(request Request) *loader {
	return &loader{decoder: decoder{budget: meter.New(request.Folder.Bounds())}, modules: map[string]*Module{}, finder: request.Modules, Setting: &Setting{
		Folder: request.Folder, Workspace: request.Workspace, IsWorkspaceUnknown: request.IsWorkspaceUnknown, OverrideSources: request.OverrideSources,
		parser: cmp.Or(request.Parser, &Parser{}), functions: request.Functions, Wrapper: request.Variables.Wrapper,
	}}
}

func (l *loader) rootModule() *Module {
	module, err := l.module(".")
	if err != nil {
		l.fail(diag.Nowhere, "Cannot read the root module", "The folder %s cannot be read: %s.", l.Folder.Place().Dir, err)
	}
	return module
}

// module loads the module in a folder, once per load. It returns nil if a file has a syntax error, since any further errors might only follow from that.
func (l *loader) module(dir string) (*Module, error) {
	if module, ok := l.modules[dir]; ok {
		return module, nil
	}
	entries, err := l.Folder.ListModule(dir)
	if err != nil {
		return nil, err
	}
	names := l.configurationFiles(dir, entries)
	for _, name := range names {
		if _, err := l.Folder.ReadFile(name); isAbsent(err) {
			return nil, fmt.Errorf("%s is not at hand, as %w", name, err)
		}
	}
	l.modules[dir] = nil
	var files []*parsedFile
	for _, name := range names {
		file, diags := l.file(name)
		if l.add(diags); file != nil {
			files = append(files, file)
		}
	}
	cores.Each(context.Background(), len(files), func(i int) { files[i].parse() })
	for _, file := range files {
		l.add(file.diags)
	}
	if len(files) < len(names) || slices.ContainsFunc(files, func(file *parsedFile) bool { return file.body == nil }) {
		return nil, nil
	}
	if l.budget.Failure().HasErrors() {
		return nil, nil
	}
	decoded := l.parser.module(l.Folder.Bounds(), dir, files)
	l.add(decoded.diags)
	// Each module is decoded on its own meter, since the result is cached beyond this load.
	if len(files) > 0 {
		l.add(l.budget.Absorb(decoded.budget, files[0].body.MissingItemRange()))
	}
	l.modules[dir], l.notices = decoded.module, append(l.notices, decoded.notices...)
	return decoded.module, nil
}

func isAbsent(err error) bool {
	_, ok := errors.AsType[files.AbsentError](err)
	return ok
}

func (l *loader) parseFile(name string) hcl.Body {
	body, diags := l.parse(name)
	l.add(diags)
	return body
}

func (s *Setting) file(name string) (*parsedFile, hcl.Diagnostics) {
	source, err := s.Folder.ReadFile(name)
	if err != nil {
		return nil, diag.Error(diag.Nowhere, "Cannot read file", "%s cannot be read: %s.", name, err)
	}
	return s.parser.file(s.Folder.Bounds(), s.Folder.Origin(name), source), nil
}

// parse returns a file's body, which is nil if the file has a syntax error.
func (s *Setting) parse(name string) (hcl.Body, hcl.Diagnostics) {
	file, diags := s.file(name)
	if file == nil {
		return nil, diags
	}
	file.parse()
	return file.body, slices.Clone(file.diags)
}

// parseOptional is like parse, but returns an empty body if the file does not exist.
func (s *Setting) parseOptional(name string) (Body, hcl.Diagnostics) {
	if kind, err := s.Folder.Kind(name); err == nil && kind == files.Missing {
		return Body{}, nil
	}
	body, diags := s.parse(name)
	if body == nil {
		return Body{}, diags
	}
	return bodyOf(body, body.MissingItemRange()), diags
}

func (l *loader) loadChildren(parent *Tree) {
	l.checkProviderInstances(parent)
	l.expectDownloads(parent)
	parent.Children = make(map[string]*Tree, len(parent.Calls))
	for _, name := range slices.Sorted(maps.Keys(parent.Calls)) {
		child := &Tree{
			Module: newModuleDecoder(l.Folder.Bounds(), "").module, Setting: l.Setting,
			Path: parent.Path.Child(name), Parent: parent, Call: parent.Calls[name],
		}
		parent.Children[name] = child
		if child.Broken = child.Call.Broken || !l.loadCalled(child); !child.Broken && child.Unavailable == "" {
			child.Broken = l.breaks(func() { l.checkCall(child) })
			l.loadChildren(child)
		}
	}
}

// loadCalled reads the module that a call names, or notes that it is unavailable.
func (l *loader) loadCalled(child *Tree) (ok bool) {
	at := child.Call.Range
	var hasSource, hasVersion bool
	child.Source, hasSource = l.staticText(child, child.Call.Source)
	child.Version, hasVersion = l.staticText(child, child.Call.Version)
	if !hasSource || !hasVersion || child.Unavailable != "" {
		return hasSource && hasVersion
	}
	if l.breaks(func() { l.checkVersion(child) }) {
		return false
	}
	dir, isLocal := localDir(child)
	if supplied, ok := l.OverrideSources.ModuleDir(child.Source); ok && !isLocal {
		dir, isLocal = supplied, true
	}
	if !isLocal {
		if l.breaks(func() { dir, child.Unavailable = l.downloadDir(child) }) || child.Unavailable != "" {
			return child.Unavailable != ""
		}
	}
	if child.Parent.isWithin(dir) {
		l.fail(at, "Module calls itself", "This call is already inside %s, so the module would call itself without end.", dir)
		return false
	}
	l.calls++
	bounds := l.Folder.Bounds()
	exceeded := cmp.Or(
		bounds.Check(limits.ModuleDepth, len(child.Path.Calls())), bounds.Check(limits.ModuleCalls, l.calls), bounds.Check(limits.Declarations, l.declarations),
	)
	if diags := limits.Report(exceeded, at); diags != nil {
		if !l.isTooLarge {
			l.add(diags)
		}
		l.isTooLarge = true
		return false
	}
	module, err := l.module(dir)
	switch absent, isAbsent := errors.AsType[files.AbsentError](err); {
	case isAbsent:
		child.Unavailable, child.AbsentVersion = fmt.Sprintf("Its source %q cannot be read: %s.", child.Source, err), absent.Version
	case errors.Is(err, files.ErrOutside):
		child.Unavailable = fmt.Sprintf("Its source %q is outside the files that planlens was given. Give planlens a folder that contains that module too.", child.Source)
	case !isLocal && (errors.Is(err, fs.ErrNotExist) || (module != nil && len(module.Files) == 0)):
		_, subdir := modules.SplitSubdir(child.Source)
		child.Unavailable = fmt.Sprintf("Its source %q was downloaded, and has no module in the folder %q.", modules.Redact(child.Source), cmp.Or(subdir, "."))
	case err != nil:
		l.fail(at, "Cannot read module", "The folder %s cannot be read: %s. Check the source %q, which is relative to the calling module.", dir, err, child.Source)
	case module != nil:
		child.Module = module
		l.declarations += len(module.Variables) + len(module.Locals) + len(module.Resources) + len(module.Outputs)
	}
	return module != nil || child.Unavailable != ""
}

func localDir(child *Tree) (string, bool) {
	return path.Join(child.Parent.Dir, strings.ReplaceAll(child.Source, `\`, "/")), modules.IsLocal(child.Source)
}

func (t *Tree) isWithin(dir string) bool {
	return t != nil && (t.Dir == dir || t.Parent.isWithin(dir))
}

// checkCall checks a call's arguments against the module that it calls.
func (l *loader) checkCall(child *Tree) {
	var spec Spec
	for name, variable := range child.Variables {
		if variable.Required() {
			spec.Required = append(spec.Required, name)
		} else {
			spec.Optional = append(spec.Optional, name)
		}
		if argument := child.Call.Arguments[name]; argument != nil && variable.Deprecated != "" {
			l.warn(argument.NameRange, "Deprecated variable", "The module says of %q: %s", name, variable.Deprecated)
		}
	}
	given := Content{Arguments: child.Call.Arguments}
	_, diags := Body{Range: child.Call.Range}.pick(given, spec)
	l.add(append(diags, rejectOthers(given, spec)...))
	if written := child.Call.nestedDeprecations; written != nil && child.Variables["ignore_nested_deprecations"] != nil {
		l.fail(written.Range(), "Ambiguous argument",
			"Terraform takes ignore_nested_deprecations as a meta-argument, and OpenTofu as the module's variable. To set the variable, write it within a _ {} block.")
	}
	l.checkConstants(child)
	l.checkPassedProviders(child)
}

func (l *loader) reportNotices() {
	reported := map[string]bool{}
	for _, notice := range l.notices {
		if !reported[notice.Summary] {
			reported[notice.Summary] = true
			l.diags = append(l.diags, notice)
		}
	}
}
