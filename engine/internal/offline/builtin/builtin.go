// Package builtin holds the providers that need no cloud: terraform, null, template, cloudinit, local
// and random. Their schemas, plans, bytes and stored objects are those of the real providers, so a
// state can go back and forth between planlens and OpenTofu.
package builtin

import (
	"context"
	"io"
	"io/fs"
	"iter"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/schema"
	"github.com/planlens/planlens/engine/internal/lang/funcs"
	"github.com/planlens/planlens/engine/internal/lang/meter"
	"github.com/planlens/planlens/engine/internal/provider"
)

// Host is all that the built-in providers can reach.
type Host struct {
	Folder *files.Folder
	// System is nil in a preview. The providers are then not provider.Live, and cannot write.
	System System
	// ReadStateInS3 returns the address and the content of a workspace's state, from the arguments of an s3
	// backend. It is nil where no connection may be opened.
	ReadStateInS3 func(ctx context.Context, arguments cty.Value, workspace string) (string, []byte, error)

	// reading is the context of the data source that is being read.
	reading context.Context
	// templateFunctions is built once for all the templates of a run.
	templateFunctions map[string]function.Function
	// templateBudget is the meter that all those templates share.
	templateBudget *meter.Meter
}

// System is the machine on which changes are applied. Relative paths start at the root module.
type System interface {
	// Random is a source of cryptographic randomness.
	Random() io.Reader
	Now() time.Time
	// Bcrypt returns stored if that is a hash of the password, and otherwise a new hash.
	Bcrypt(password, stored string, cost int) (string, error)
	// PetName joins random words, of which the last is an animal.
	PetName(words int, separator string) string

	ReadFile(name string) ([]byte, error)
	// WriteFile also makes the folders that are missing above the file.
	WriteFile(name string, content []byte, mode, folderMode fs.FileMode) error
	Remove(name string) error

	// Tree returns the files below a folder.
	Tree(name string) fs.FS
	// EmptyFolder makes a folder, in place of whatever had its name.
	EmptyFolder(name string) error
	RemoveFolder(name string) error
	// Tar writes a folder's entries, with their owners and times, as a tar stream with no trailer.
	Tar(name string, out io.Writer) error
}

// readFile prefers the live file, which an earlier step of an apply may have written.
func (h Host) readFile(name string) ([]byte, error) {
	if h.System != nil {
		return h.System.ReadFile(name)
	}
	return h.Folder.ReadFile(name)
}

type catalogue map[provider.TypeName]*kind

func managed(name string) provider.TypeName {
	return provider.TypeName{Mode: addrs.Managed, Name: name}
}

func data(name string) provider.TypeName { return provider.TypeName{Mode: addrs.Data, Name: name} }

func ephemeral(name string) provider.TypeName {
	return provider.TypeName{Mode: addrs.Ephemeral, Name: name}
}

func (c catalogue) names(mode addrs.Mode) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range c {
			if name.Mode == mode && !yield(name.Name) {
				return
			}
		}
	}
}

// Find returns the built-in provider that has an address.
func Find(addr addrs.Provider, host Host) (provider.Provider, bool) {
	found := &builtin{addr: addr, host: host}
	switch addr.Short() {
	case addrs.TerraformProvider.String():
		found.kinds, found.functions = terraformKinds, funcs.TerraformProvider(host.Folder.Bounds())
	case "hashicorp/null", "opentofu/null":
		found.kinds = nullKinds
	case "hashicorp/template", "opentofu/template":
		found.host.templateBudget = meter.New(host.Folder.Bounds())
		found.kinds, found.host.templateFunctions = templateKinds, templateFunctions(found.host)
	case "hashicorp/cloudinit", "opentofu/cloudinit":
		found.kinds = cloudInitKinds
	case "hashicorp/local", "opentofu/local":
		found.kinds, found.functions = localKinds, localFunctions(host.Folder)
	case "hashicorp/random", "opentofu/random":
		found.kinds = randomKinds
	default:
		return nil, false
	}
	return found, true
}

// builtin is a provider both before and after Configure, since none of them has a setting.
type builtin struct {
	addr      addrs.Provider
	host      Host
	kinds     catalogue
	functions map[string]function.Function
}

func (*builtin) ConfigSchema(*schema.Shape) *schema.Block { return &schema.Block{} }

func (b *builtin) Describe(usage provider.Usage) (*provider.Type, hcl.Diagnostics) {
	k := b.kinds[usage.TypeName]
	if k == nil {
		return nil, b.unknownType(usage)
	}
	if usage.TypeName == terraformData && writesStore(usage.Written) {
		k = storingData
	}
	if k.inspect != nil && usage.Written != nil {
		if diags := k.inspect(b.host, usage.Written); diags.HasErrors() {
			return nil, diags
		}
	}
	return &provider.Type{TypeName: usage.TypeName, Schema: k.schema(), Version: k.version, Grade: provider.Exact}, nil
}

// kindOf finds the declaration of a type that Describe returned.
func (b *builtin) kindOf(ty *provider.Type) *kind {
	if ty.TypeName == terraformData && ty.Schema.Blocks["store"] != nil {
		return storingData
	}
	return b.kinds[ty.TypeName]
}

var modeNouns = map[addrs.Mode]string{
	addrs.Managed:   "resource type",
	addrs.Data:      "data source",
	addrs.Ephemeral: "ephemeral resource",
}

func (b *builtin) unknownType(usage provider.Usage) hcl.Diagnostics {
	at, noun := diag.Nowhere, modeNouns[usage.Mode]
	if usage.Written != nil {
		at = usage.Written.Range
	}
	diags := diag.Error(at, "Invalid "+noun, "The provider %s has no %s named %q.", b.addr.Short(), noun, usage.Name)
	for _, mode := range []addrs.Mode{addrs.Managed, addrs.Data} {
		if b.kinds[provider.TypeName{Mode: mode, Name: usage.Name}] != nil {
			diags[0].Detail += " It has a " + modeNouns[mode] + " of that name."
			return diags
		}
	}
	return diag.DidYouMean(diags, usage.Name, b.kinds.names(usage.Mode))
}

func (b *builtin) Function(name string) (function.Function, bool) {
	found, ok := b.functions[name]
	return found, ok
}

func (b *builtin) Configure(context.Context, cty.Value) (provider.Configured, hcl.Diagnostics) {
	if b.host.System != nil {
		return live{b}, nil
	}
	return b, nil
}
