package bundle

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/view"
)

// Omission is something that a preview read and that a bundle lacks.
type Omission struct {
	// Name is a file's path relative to the root module, or says which input is meant.
	Name string
	// IsInput is set for the state and what sets variables, without which a preview still runs.
	IsInput bool
	// Reason is a phrase such as "ignored by Git". Flag is the command-line flag that would include it, if there is one.
	Reason, Flag string
}

// Relative turns the path of a file in a bundle into one from the root module.
func (b *Bundle) Relative(name string) string {
	relative, _ := filepath.Rel(b.Root, name) // Both start at the top of one file system.
	return filepath.ToSlash(relative)
}

// leftOutFile returns the file from which a preview of the bundle learns what it lacks.
func (b *Bundle) leftOutFile() ([]byte, error) {
	leftOut := files.LeftOut{Version: files.LeftOutVersion}
	for _, omission := range b.Omitted {
		if omission.IsInput {
			leftOut.Inputs = append(leftOut.Inputs, omission.Name)
		} else {
			leftOut.Files = append(leftOut.Files, omission.Name)
		}
	}
	return json.MarshalIndent(leftOut, "", "  ")
}

// Listing names each file and variable that goes in, and each that was left out with the reason.
func (b *Bundle) Listing() string {
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(b.Files)) {
		fmt.Fprintf(&out, "  %s\n", view.Clean(b.Relative(name)))
	}
	for _, name := range slices.Sorted(maps.Keys(b.Vars)) {
		fmt.Fprintf(&out, "  the value of var.%s\n", view.Clean(name))
	}
	if len(b.Omitted) > 0 {
		out.WriteString("\nLeft out. A preview of the bundle says that it lacks these:\n")
	}
	for _, omission := range b.Omitted {
		fmt.Fprintf(&out, "  %s: %s", view.Clean(omission.Name), omission.Reason)
		if omission.Flag != "" {
			fmt.Fprintf(&out, " (%s puts it in)", omission.Flag)
		}
		out.WriteString("\n")
	}
	return out.String()
}
