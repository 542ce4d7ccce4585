package workflow

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/lang/config"
	"github.com/planlens/planlens/engine/internal/native/apply"
	"github.com/planlens/planlens/engine/internal/session/options"
)

// Options are a command's flags as they were typed, each named after its flag. Their meaning is checked
// only after -out is removed, so that no mistake in one leaves an older plan behind.
type Options struct {
	// Shared has the flags that are options in Go and JavaScript too. Read them through Root.shared.
	Shared options.Options
	// Malformed says what is wrong with each flag whose text did not fit into Shared.
	Malformed []string

	Variables                 []Variable
	State, Base, BaseRef      string
	TargetFiles, ExcludeFiles []string
	Destroy, RefreshOnly      bool
	AllowedPaths              []string
	Packs, PluginDirs         []string
	Update                    bool

	All, Download bool
	AllowedHosts  []string

	WithState, WithVariables   bool
	WithSensitive, WithIgnored bool
	Port                       int

	Input, AutoApprove, Refresh, Lock bool
	SuppressForgetErrors              bool
	Parallelism                       int
	LockTimeout                       time.Duration

	Out, HTML, JSONInto, Explain             string
	JSON, Markdown, Summary, Raw, Partial    bool
	ShowSensitive, NoColor, DetailedExitCode bool

	bounds limits.Bounds
}

// Variable is the text of one -var or -var-file.
type Variable struct {
	Text   string
	IsFile bool
	// IsFromEnvironment is set if TF_CLI_ARGS or the like gave it.
	IsFromEnvironment bool
}

func defaultOptions() Options {
	input, notBool := strconv.ParseBool(strings.ToLower(os.Getenv("TF_INPUT")))
	return Options{Input: input || notBool != nil, Refresh: true, Lock: true, Parallelism: apply.DefaultParallelism}
}

func invalidFlags(detail string, args ...any) hcl.Diagnostics {
	return diag.WithNoValues(diag.Error(diag.Nowhere, "Invalid command line", detail, args...))
}

func (o *Options) check() hcl.Diagnostics {
	explains := o.Explain != ""
	for _, pair := range []struct {
		both  bool
		flags string
	}{
		{o.Destroy && o.RefreshOnly, "-destroy and -refresh-only"},
		{o.RefreshOnly && !o.Refresh, "-refresh-only and -refresh=false"},
		{o.Base != "" && o.BaseRef != "", "-base and -base-ref"},
		{o.Base+o.BaseRef != "" && o.State != "", "-state and a base revision"},
		{o.JSON && o.Markdown, "-json and -markdown"},
		{o.JSON && o.Summary, "-json and -summary"},
		{o.JSON && o.Raw, "-json and -raw"},
		{explains && o.JSON, "-explain and -json"},
		{explains && o.Markdown, "-explain and -markdown"},
		{explains && o.Summary, "-explain and -summary"},
	} {
		if pair.both {
			return invalidFlags("%s cannot be used together. Leave one out.", pair.flags)
		}
	}
	if len(o.Malformed) > 0 {
		return invalidFlags("%s", o.Malformed[0])
	}
	if o.Parallelism < 1 {
		return invalidFlags("-parallelism must be at least 1.")
	}
	return nil
}

func (o *Options) variableFiles() (names []string) {
	for _, variable := range o.Variables {
		if variable.IsFile {
			names = append(names, variable.Text)
		}
	}
	return names
}

func (o *Options) variables() (config.Variables, hcl.Diagnostics) {
	variables := config.Variables{Environment: map[string]string{}, LeaveUnknown: o.Shared.UnknownVars}
	for _, entry := range os.Environ() {
		if setting, ok := strings.CutPrefix(entry, "TF_VAR_"); ok {
			name, text, _ := strings.Cut(setting, "=")
			variables.Environment[name] = text
		}
	}
	for _, variable := range o.Variables {
		name, text, hasValue := strings.Cut(variable.Text, "=")
		switch {
		case variable.IsFile && variable.Text == "":
			return variables, invalidFlags("-var-file needs the name of a file.")
		case variable.IsFile:
			variables.Given = append(variables.Given, config.Given{File: filepath.ToSlash(variable.Text)})
		case hasValue:
			variables.Given = append(variables.Given, config.Given{Name: name, Text: text})
		default:
			// The text is not repeated, since it may be a secret that lost its name.
			return variables, invalidFlags("A -var has no equals sign. Write -var NAME=VALUE.")
		}
	}
	return variables, nil
}

// RaiseLimits takes the text of -limits.
func (o *Options) RaiseLimits(text string) error {
	factor, err := strconv.ParseUint(text, 10, 16)
	if err != nil || factor == 0 {
		return errors.New("it must be a whole number from 1 to 65535")
	}
	o.bounds = limits.Times(int(factor))
	return nil
}
