package explain

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/lang/eval"
	"github.com/planlens/planlens/engine/internal/lang/facts"
	"github.com/planlens/planlens/engine/internal/lang/trace"
	"github.com/planlens/planlens/engine/internal/view/document"
)

// Subject is a resource instance or, if Output is set, an output of the root module.
type Subject struct {
	Instance addrs.ResourceInstance
	Output   string
}

func (s Subject) String() string {
	if s.Output != "" {
		return "output." + s.Output
	}
	return s.Instance.String()
}

// Text is one leaf value that the configuration sets in a subject: a string, number or bool, or an unknown.
type Text struct {
	Subject Subject
	// Within is its path in the subject if IsExact is set, and otherwise that of the set which holds it.
	Within  []addrs.Key
	IsExact bool
	Value   document.Value
	// Shown renders it, with a token for each part that is unknown or secret.
	Shown func() string
	// InParts renders an unknown value like Shown, but reports false if it would be a single hole, which saves naming that hole.
	InParts func() (string, bool)
}

// MayLeak reports whether values that carry no mark may still be made from secrets.
func (e *Explainer) MayLeak() bool { return e.leaks != nil }

// argumentsIn lists an instance's arguments under one name, or an output's one value.
func (e *Explainer) argumentsIn(subject Subject, name string) []trace.Argument {
	if subject.Output == "" {
		return e.tracer.Arguments(e.instance(subject.Instance), name)
	}
	if e.result == nil || e.result.Root.Config.Outputs[subject.Output] == nil {
		return nil
	}
	return []trace.Argument{{Site: e.tracer.InModule(e.result.Root, e.result.Root.Config.Outputs[subject.Output].Value)}}
}

// Texts renders the values under one top-level argument that are unknown or made from secrets.
func (e *Explainer) Texts(subject Subject, name string) []Text {
	return e.texts(subject, name, func(s trace.Site) bool { return !values.IsWhollyKnown(s.Value()) || e.isSecret(s) })
}

// Leaks lists the values of all resources and outputs that are made from secrets and carry no mark.
func (e *Explainer) Leaks() []Text {
	if e.leaks == nil {
		return nil
	}
	var subjects []Subject
	for _, change := range e.plan.Changes {
		subjects = append(subjects, Subject{Instance: change.Addr})
	}
	for _, result := range e.plan.Data {
		subjects = append(subjects, Subject{Instance: result.Addr})
	}
	for _, output := range e.plan.Outputs {
		subjects = append(subjects, Subject{Output: output.Name})
	}
	var leaks []Text
	for _, subject := range subjects {
		leaks = append(leaks, e.texts(subject, "", func(s trace.Site) bool { return !s.Value().IsMarked() && e.leaks.Reaches(s) })...)
	}
	return leaks
}

func (e *Explainer) texts(subject Subject, name string, isWanted func(trace.Site) bool) []Text {
	var texts []Text
	for _, written := range e.argumentsIn(subject, name) {
		written.Leaves(func(leaf trace.Argument) {
			value := document.FromCty(leaf.Value())
			if value.Kind == document.Null || !isWanted(leaf.Site) {
				return
			}
			if leaf.InSet {
				leaf.Within = leaf.Within[:1]
			}
			if !value.HasItems() {
				texts = append(texts, Text{
					subject, leaf.Within, !leaf.InSet, value, sync.OnceValue(func() string { return e.render(leaf.Site) }),
					func() (string, bool) { return (&renderer{Explainer: e}).inParts(leaf.Site) },
				})
				return
			}
			// The items of a set cannot be traced separately, so all of them are treated as secret.
			for item := range value.All() {
				if !item.HasItems() && item.Kind != document.Null && !value.Sensitive && e.isSecret(leaf.Site) {
					texts = append(texts, Text{subject, leaf.Within, false, item, sync.OnceValue(func() string { return e.Holes.Hide(item.Text) }), nil})
				}
			}
		})
	}
	return texts
}

// Unhashed finds, under one top-level argument, the text that a provider or a function turned into a hash.
func (e *Explainer) Unhashed(subject Subject, name string, digest document.Digest) (shown string, found bool) {
	for _, written := range e.argumentsIn(subject, name) {
		written.Leaves(func(leaf trace.Argument) {
			s := leaf.Site
			if end, concealedBy := e.tracer.Narrow(s); concealedBy == "" {
				if function, args := end.Call(); facts.Of(function).Hashes {
					s = args[0]
				}
			}
			if !found && slices.Contains(digest.Like(s.Text()), digest) {
				shown, found = e.render(s), true
			}
		})
	}
	return shown, found
}

// ErrNoConfiguration is the error for a question that only a configuration can answer.
var ErrNoConfiguration = errors.New("this plan does not hold its configuration")

// Render returns the text at an address: a template resource, an output, a local or a resource's
// attribute. The subject is set for a resource or a root output, with the path within it.
func (e *Explainer) Render(address string) (Rendered, error) {
	if e.result == nil {
		return Rendered{}, ErrNoConfiguration
	}
	if strings.Contains(address, "#") {
		for _, template := range e.Templates() {
			if template.ID == address {
				return Rendered{Subject: template.Subject, Path: template.Path, Shown: template.Result()}, nil
			}
		}
	}
	var rendered Rendered
	s, err := e.siteAt(address, &rendered)
	if err != nil {
		return rendered, err
	}
	switch ty := s.Value().Type(); {
	case !s.Exists():
		return rendered, fmt.Errorf("%s has no value; check its name and keys", address)
	case s.Value().IsNull():
		return rendered, fmt.Errorf("%s is null", address)
	case !ty.IsPrimitiveType() && ty != cty.DynamicPseudoType:
		return rendered, fmt.Errorf("%s is not a text but of type %s; name a string within it", address, ty.FriendlyName())
	}
	rendered.Shown = e.render(s)
	return rendered, nil
}

// Rendered is the text at an address.
type Rendered struct {
	Subject Subject
	Path    []addrs.Key
	// Shown has a token for each part that is unknown or secret.
	Shown string
}

func (e *Explainer) siteAt(address string, rendered *Rendered) (trace.Site, error) {
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	keys, ok := addrs.KeysOf(traversal)
	if diags.HasErrors() || !ok {
		return trace.Site{}, fmt.Errorf("%q is not an address; write one such as aws_instance.web[0].user_data, local.script or output.inventory", address)
	}
	module, keys := e.enterModules(keys)
	first, rest := trace.CutName(keys)
	if first == "output" {
		first, rest = trace.CutName(rest)
		if module.Config.Outputs[first] == nil {
			return trace.Site{}, fmt.Errorf("there is no output %q", first)
		}
	}
	if output := module.Config.Outputs[first]; output != nil && (keys[0] != addrs.StringKey(first) || len(rest) == 0 || len(module.Addr) > 0) {
		if len(module.Addr) == 0 {
			rendered.Subject, rendered.Path = Subject{Output: first}, rest
		} else if output.Sensitive || output.Ephemeral {
			return e.referenceTo(e.result.Module(module.Addr[:len(module.Addr)-1]), append(callKeys(module), addrs.StringKey(first))).At(rest...), nil
		}
		return e.tracer.InModule(module, output.Value).At(rest...), nil
	}
	s := e.referenceTo(module, keys)
	read := s.Attributes()
	if len(read) != 1 {
		return s, nil
	}
	if isRendering(read[0]) && len(read[0].Path) == 0 && s.Value().Type().IsObjectType() {
		return s.At(addrs.StringKey("rendered")), nil
	}
	rendered.Subject, rendered.Path = Subject{Instance: read[0].Instance.Addr}, read[0].Path
	if written, ok := e.tracer.Written(read[0].Instance, read[0].Path...); ok && !written.Value().IsNull() {
		return written, nil
	}
	return s, nil
}

// enterModules follows the module calls at the start of an address.
func (e *Explainer) enterModules(keys []addrs.Key) (*eval.Module, []addrs.Key) {
	module := e.result.Root
	for {
		word, rest := trace.CutName(keys)
		name, rest := trace.CutName(rest)
		call := module.Config.Calls[name]
		if word != "module" || call == nil {
			return module, keys
		}
		key, rest, _ := trace.CutInstanceKey(call.Repetition, rest)
		child := module.Child(name, key)
		if child == nil || len(rest) == 0 {
			return module, keys
		}
		module, keys = child, rest
	}
}

func callKeys(module *eval.Module) []addrs.Key {
	step := module.Addr[len(module.Addr)-1]
	keys := []addrs.Key{addrs.StringKey("module"), addrs.StringKey(step.Name), step.Key}
	return slices.DeleteFunc(keys, func(key addrs.Key) bool { return key == nil })
}

// referenceTo builds the site of a reference in a module from keys, the first of which must be a name.
func (e *Explainer) referenceTo(module *eval.Module, keys []addrs.Key) trace.Site {
	root, rest := trace.CutName(keys)
	traversal := hcl.Traversal{hcl.TraverseRoot{Name: root}}
	for _, key := range rest {
		// Only the names that identify the declaration need attribute syntax. An index works for all the others.
		if name, ok := key.(addrs.StringKey); ok && (len(traversal) == 1 || (len(traversal) == 2 && root == "data")) {
			traversal = append(traversal, hcl.TraverseAttr{Name: string(name)})
		} else {
			traversal = append(traversal, hcl.TraverseIndex{Key: key.Value()})
		}
	}
	return e.tracer.InModule(module, &hclsyntax.ScopeTraversalExpr{Traversal: traversal})
}
