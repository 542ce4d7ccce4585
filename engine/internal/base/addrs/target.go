package addrs

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
)

// Target names a module or a resource, with or without its last key, as -target and moved do.
type Target struct {
	Module ModuleInstance
	// Resource is zero when the target is a module.
	Resource Resource
	Key      Key
}

// IsModule reports whether t names a module rather than a resource.
func (t Target) IsModule() bool { return t.Resource == Resource{} }

// Instance reads a resource target as exactly one instance.
func (t Target) Instance() ResourceInstance { return ResourceInstance(t) }

// Contains reports whether t covers the instance. A last step with no key covers every key.
func (t Target) Contains(instance ResourceInstance) bool {
	if t.IsModule() {
		return t.ContainsModule(instance.Module)
	}
	return t.Resource == instance.Resource && (t.Key == nil || t.Key == instance.Key) &&
		slices.Equal(t.Module, instance.Module)
}

// ContainsModule reports whether t is a module target that covers the whole module instance.
func (t Target) ContainsModule(module ModuleInstance) bool {
	if !t.IsModule() || len(module) < len(t.Module) {
		return false
	}
	for i, step := range t.Module {
		coversEveryKey := i == len(t.Module)-1 && step.Key == nil
		if step.Name != module[i].Name || (step.Key != module[i].Key && !coversEveryKey) {
			return false
		}
	}
	return true
}

// Touches reports whether t could cover an instance of the block.
func (t Target) Touches(block ConfigResource) bool {
	if t.IsModule() {
		return t.Module.Module().Contains(block.Module)
	}
	return t.Instance().Config() == block
}

func (t Target) String() string {
	if t.IsModule() {
		return t.Module.String()
	}
	return t.Instance().String()
}

// ParseTarget reads an address such as module.a["x"].aws_instance.web[0].
func ParseTarget(text string) (Target, error) {
	var diags hcl.Diagnostics
	var traversal hcl.Traversal
	// The page parses a state only once, so the short way is not worth its download.
	if runtime.GOARCH != "wasm" {
		traversal = plainTraversal(text)
	}
	if traversal == nil {
		traversal, diags = hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	}
	if !diags.HasErrors() {
		var target Target
		if target, diags = TargetOf(traversal); !diags.HasErrors() {
			return target, nil
		}
	}
	return Target{}, fmt.Errorf("%q is not an address: %s", text, diags[0].Detail)
}

// plainTraversal is ParseTraversalAbs, without ranges, for names and for keys that need no escape. It returns nil for all else. A state has an address for
// each instance of a module and for each dependency, and hcl's lexer takes ten times as long.
func plainTraversal(text string) (steps hcl.Traversal) {
	for rest := "." + text; rest != ""; {
		var part string
		var ok bool
		switch {
		case rest[0] == '.':
			end := 1
			for end < len(rest) && rest[end] != '.' && rest[end] != '[' {
				end++
			}
			part, rest = rest[1:end], rest[end:]
			steps, ok = append(steps, hcl.TraverseAttr{Name: part}), isPlain(part) && values.IsIdentifier(part)
		case strings.HasPrefix(rest, `["`):
			part, rest, ok = strings.Cut(rest[2:], `"]`)
			steps, ok = append(steps, hcl.TraverseIndex{Key: cty.StringVal(part)}), ok && isPlain(part)
		default:
			part, rest, ok = strings.Cut(rest, "]")
			digits, isOpened := strings.CutPrefix(part, "[")
			index, err := strconv.ParseUint(digits, 10, 31)
			steps, ok = append(steps, hcl.TraverseIndex{Key: values.Int(int(index))}), ok && isOpened && err == nil
		}
		if !ok {
			return nil
		}
	}
	return steps
}

// ParseResourceInstance reads the address of one resource instance.
func ParseResourceInstance(text string) (ResourceInstance, error) {
	target, err := ParseTarget(text)
	if err == nil && target.IsModule() {
		err = fmt.Errorf("%q is the address of a module, not of a resource", text)
	}
	return target.Instance(), err
}

// ParseModuleInstance reads the address of a module instance; the root's is empty.
func ParseModuleInstance(text string) (ModuleInstance, error) {
	if text == "" {
		return nil, nil
	}
	target, err := ParseTarget(text)
	if err == nil && !target.IsModule() {
		err = fmt.Errorf("%q is not the address of a module", text)
	}
	return target.Module, err
}

// TargetOf reads a traversal that is an address and nothing more.
func TargetOf(traversal hcl.Traversal) (Target, hcl.Diagnostics) {
	target, rest, diags := SplitTarget(traversal)
	if !diags.HasErrors() && len(rest) > 0 {
		return Target{}, invalidAddress(rest, "Nothing may follow the name and its instance key.")
	}
	return target, diags
}

// SplitTarget reads the address at the start of a traversal and returns the steps after it.
func SplitTarget(traversal hcl.Traversal) (Target, hcl.Traversal, hcl.Diagnostics) {
	module, rest, ok := splitModule(traversal)
	if !ok {
		return Target{}, nil, invalidAddress(traversal, `"module" must be followed by the name of a module call.`)
	}
	if len(rest) == 0 {
		return Target{Module: module}, nil, nil
	}
	resource, rest, ok := splitResource(rest)
	if !ok {
		return Target{}, nil, invalidAddress(traversal, "A resource address has a type and a name, as in aws_instance.web.")
	}
	key, rest := splitKey(rest)
	return Target{module, resource, key}, rest, nil
}

func splitModule(steps hcl.Traversal) (ModuleInstance, hcl.Traversal, bool) {
	var module ModuleInstance
	for StepName(steps, 0) == "module" {
		step := ModuleStep{Name: StepName(steps, 1)}
		if step.Name == "" {
			return nil, nil, false
		}
		step.Key, steps = splitKey(steps[2:])
		module = append(module, step)
	}
	return module, steps, true
}

func splitResource(steps hcl.Traversal) (Resource, hcl.Traversal, bool) {
	mode := Managed
	switch prefix := StepName(steps, 0); prefix {
	case string(Data), string(Ephemeral):
		mode, steps = Mode(prefix), steps[1:]
	case "resource":
		steps = steps[1:]
	}
	resource := Resource{mode, StepName(steps, 0), StepName(steps, 1)}
	if resource.Type == "" || resource.Name == "" {
		return Resource{}, nil, false
	}
	return resource, steps[2:], true
}

func splitKey(steps hcl.Traversal) (Key, hcl.Traversal) {
	if len(steps) > 0 {
		if index, ok := steps[0].(hcl.TraverseIndex); ok {
			if key, ok := KeyOf(index.Key); ok {
				return key, steps[1:]
			}
		}
	}
	return nil, steps
}

// StepName is the name in a traversal's step, or "" if that step is an index or is absent.
func StepName(steps hcl.Traversal, position int) string {
	if position >= len(steps) {
		return ""
	}
	switch step := steps[position].(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	}
	return ""
}

func invalidAddress(at hcl.Traversal, detail string) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Invalid address", Detail: detail, Subject: at.SourceRange().Ptr()}}
}

// HasKeys reports whether any step of t has an instance key.
func (t Target) HasKeys() bool {
	return t.Key != nil || slices.ContainsFunc(t.Module, func(step ModuleStep) bool { return step.Key != nil })
}
