// Package planfile opens any file that holds a plan or a state, telling them apart by their content.
// Each format has a package below this one.
package planfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/diag"
	"github.com/planlens/planlens/engine/internal/base/files"
	"github.com/planlens/planlens/engine/internal/base/files/memfs"
	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/plan"
	"github.com/planlens/planlens/engine/internal/plan/planfile/planjson"
	"github.com/planlens/planlens/engine/internal/plan/planfile/saved"
	"github.com/planlens/planlens/engine/internal/plan/planfile/tfplan"
	"github.com/planlens/planlens/engine/internal/state"
	"github.com/planlens/planlens/engine/internal/state/untyped"
)

// File is an open file. Either Plan or State is set.
type File struct {
	Kind  Kind
	Plan  *plan.Plan
	State *state.State
	// Saved is set for planlens's own plan file, and holds Plan.
	Saved *saved.Plan
	// Warnings are those of the run that made the plan, with their secrets masked.
	Warnings hcl.Diagnostics

	// text is kept where the file is already what `show -json` prints.
	text []byte
	data []byte
}

// Open reads a file. The name is only for messages. The file is nil if there is an error.
func Open(bounds limits.Bounds, name string, data []byte) (file *File, diags hcl.Diagnostics) {
	defer diag.Recover(&diags, diag.Nowhere)
	if err := bounds.Check(limits.PlanBytes, len(data)); err != nil {
		return nil, diag.Error(diag.Nowhere, "The file cannot be read", "%s cannot be read: %v.", name, err)
	}
	kind := Sniff(bounds, data)
	if kind == Artifact {
		return openArtifact(bounds, name, data)
	}
	return openAs(bounds, kind, name, data)
}

func openAs(bounds limits.Bounds, kind Kind, name string, data []byte) (_ *File, diags hcl.Diagnostics) {
	opened := &File{Kind: kind, data: data}
	var err error
	switch opened.Kind {
	case State:
		if opened.State, diags = state.Parse(bounds, name, data); diags.HasErrors() {
			return nil, diags
		}
	case StateJSON:
		opened.text = state.Text(data)
		opened.State, err = planjson.ReadState(bounds, opened.text)
	case PlanJSON:
		opened.text = state.Text(data)
		var targeted bool
		if opened.Plan, opened.Warnings, targeted, err = planjson.Read(bounds, opened.text); targeted {
			diags = diag.Warning(diag.Nowhere, "The plan is partial", "%s says that it is not complete, as under -target. Other changes may be waiting.", name)
		}
	case BinaryPlan:
		opened.Plan, err = tfplan.Read(bounds, data)
	case SavedPlan:
		if opened.Saved, err = saved.Decode(bounds, data); err == nil {
			opened.Plan, opened.Warnings = opened.Saved.Plan, opened.Saved.Warnings
			opened.Plan.Replay(context.Background(), files.Replay(opened.Saved.Files, memfs.New(nil)))
		}
	default:
		return nil, refusal(name, opened.Kind, data)
	}
	if err == nil && opened.Plan != nil && opened.Plan.Foreign != nil {
		err = addDataResults(opened.Plan)
	}
	if err != nil {
		return nil, diag.Error(diag.Nowhere, "The file cannot be read", "%s cannot be read: %v%s.", name, err, placeOf(err, opened.text))
	}
	return opened, diags
}

// addDataResults takes the results of data sources from the state that the changes start from. They are
// in no change, and their marks alone may tell which secrets went into a rendered text.
func addDataResults(p *plan.Plan) error {
	var decoder untyped.Decoder
	for _, object := range p.Prior.Objects() {
		if object.Addr.Resource.Mode == addrs.Data {
			value, err := decoder.Stored(object)
			if err != nil {
				return err
			}
			p.Data = append(p.Data, &plan.DataResult{Addr: object.Addr, Provider: object.Provider, Value: value})
		}
	}
	return nil
}

// placeOf returns an error's position as text and not as a range, whose excerpt could show a secret.
func placeOf(err error, text []byte) string {
	located, ok := errors.AsType[*planjson.Error](err)
	if !ok {
		return ""
	}
	before := text[:min(located.Offset, len(text))]
	column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return fmt.Sprintf(" (line %d, column %d)", bytes.Count(before, []byte("\n"))+1, column+1)
}

func refusal(name string, kind Kind, data []byte) hcl.Diagnostics {
	const howTo = `Save the plan with "terraform plan -out=FILE", and open that file or the output of "terraform show -json FILE".`
	switch {
	case kind == Encrypted:
		return diag.Error(diag.Nowhere, "The file is encrypted",
			`planlens does not decrypt plans or states. Let OpenTofu do it, and open the output of "tofu show -json %s".`, name)
	case kind == Log:
		return diag.Error(diag.Nowhere, "This is the log of a plan, not the plan",
			`%s holds the messages that "plan -json" prints, which have no values in them. %s`, name, howTo)
	case len(bytes.TrimSpace(data)) == 0:
		return diag.Error(diag.Nowhere, "The file is empty", "%s has nothing in it. Check whether the command that wrote it failed.", name)
	default:
		return diag.Error(diag.Nowhere, "This is not a plan or a state",
			"%s is neither a plan file, a state, nor what \"show -json\" prints. The text that a plan prints cannot be read back. %s", name, howTo)
	}
}

// JSON returns what `show -json` prints, with no final newline. A file that is such JSON is passed on whole.
func (f *File) JSON() ([]byte, error) {
	pieces, err := f.JSONPieces()
	return bytes.Join(pieces, nil), err
}

// JSONPieces is JSON in pieces, which need not be joined to be printed.
func (f *File) JSONPieces() ([][]byte, error) {
	switch {
	case f.text != nil:
		return [][]byte{bytes.TrimSpace(f.text)}, nil
	case f.Kind == BinaryPlan:
		// The JSON describes a configuration by its syntax, and only if all of it can be loaded.
		described := *f.Plan
		described.Config, described.Evaluation = tfplan.Config(f.data, f.Plan), nil
		return planjson.WritePieces(&described, f.Warnings...)
	case f.Plan != nil:
		return planjson.WritePieces(f.Plan, f.Warnings...)
	default:
		text, err := planjson.WriteState(f.State)
		return [][]byte{text}, err
	}
}
