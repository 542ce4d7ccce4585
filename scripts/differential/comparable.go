package main

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/planlens/planlens/scripts/differential/scenario"
)

// comparablePlan keeps the chosen fields, less the things that planlens does not copy from OpenTofu.
func comparablePlan(plan document, files scenario.Files, options scenario.Options) document {
	if prior, ok := plan["prior_state"].(document); ok {
		plan["prior_state"] = prior["values"]
	}
	// OpenTofu writes the new dependencies of unchanged objects into the prior state. The applied
	// states are compared with theirs.
	dropFromResources(plan["prior_state"], "depends_on")
	// For a replacement, OpenTofu flags less here than in after_sensitive, which is compared.
	dropFromResources(plan["planned_values"], "sensitive_values")
	for _, change := range objects(plan["resource_changes"]) {
		values := change["change"].(document)
		switch actions := values["actions"].([]any); {
		case len(actions) == 1 && actions[0] == "create":
			// OpenTofu says that triggers replace an object even when there is none yet.
			delete(change, "action_reason")
		case len(actions) == 2 && ignoresChanges(files, change["name"]):
			// In a replacement, OpenTofu shows an ignored argument that has become sensitive.
			delete(values, "after_sensitive")
		}
	}
	if options.Mode == "destroy" {
		// OpenTofu lists every check as unknown, and keeps results of data sources that it then deletes.
		delete(plan, "checks")
		delete(plan, "prior_state")
	}
	kept := document{}
	for field := range strings.SplitSeq(*fields, ",") {
		kept[field] = plan[field]
	}
	return kept
}

var resourceBlock = regexp.MustCompile(`(?ms)^resource "\w+" "(\w+)" \{.*?^\}`)

// ignoresChanges relies on each block of a scenario having a name of its own.
func ignoresChanges(files scenario.Files, name any) bool {
	for _, text := range files {
		for _, block := range resourceBlock.FindAllStringSubmatch(text, -1) {
			if block[1] == name {
				return strings.Contains(block[0], "ignore_changes")
			}
		}
	}
	return false
}

func dropFromResources(values any, key string) {
	module, ok := values.(document)
	if !ok {
		return
	}
	for _, resource := range objects(module["resources"]) {
		delete(resource, key)
	}
	dropFromResources(module["root_module"], key)
	for _, child := range objects(module["child_modules"]) {
		dropFromResources(child, key)
	}
}

// comparableState leaves out the values, since ids differ from one apply to the next.
func comparableState(state document) document {
	kept := document{}
	outputs, _ := state["outputs"].(document)
	for name, output := range outputs {
		delete(output.(document), "value")
		kept["output."+name] = output
	}
	stored := map[any]bool{}
	for _, resource := range objects(state["resources"]) {
		stored[blockAddress(resource)] = true
	}
	for _, resource := range objects(state["resources"]) {
		for _, instance := range objects(resource["instances"]) {
			// OpenTofu also lists what the same apply took out of a module.
			dependencies, _ := instance["dependencies"].([]any)
			instance["dependencies"] = fmt.Sprint(slices.DeleteFunc(dependencies, func(address any) bool { return !stored[address] }))
			secrets, _ := instance["sensitive_attributes"].([]any)
			slices.SortFunc(secrets, func(a, b any) int { return bytes.Compare(compact(a), compact(b)) })
			delete(instance, "attributes")
			delete(instance, "private")
			// Where this has spread from a block with no change, OpenTofu stores it only on its next refresh.
			delete(instance, "create_before_destroy")
			kept[string(compact([]any{resource["module"], resource["mode"], resource["type"], resource["name"], instance["index_key"]}))] = instance
		}
	}
	return kept
}

var instanceKey = regexp.MustCompile(`\[.*?\]`)

func blockAddress(resource document) string {
	address := fmt.Sprintf("%s.%s", resource["type"], resource["name"])
	if resource["mode"] == "data" {
		address = "data." + address
	}
	if module, ok := resource["module"].(string); ok {
		address = instanceKey.ReplaceAllString(module, "") + "." + address
	}
	return address
}
