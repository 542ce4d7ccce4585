package rules

import (
	"cmp"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/order"
	"github.com/planlens/planlens/engine/internal/offline/pack/equivalence"
)

// containersMeaning returns the same text for JSON that describes the same containers to ECS, which ignores the case of field names.
func containersMeaning(definitions string, ownsPorts bool) string {
	return equivalence.Rewrite(definitions, func(document any) any {
		containers, _ := tidied("", document, strings.ToLower).([]any)
		for i, container := range containers {
			containers[i] = withoutDefaults(container, ownsPorts)
		}
		return containers
	})
}

func containersStored(definitions string) string {
	return equivalence.Rewrite(definitions, func(document any) any { return tidied("", document, uncapitalized) })
}

// jobMeaning returns the same text for JSON that describes the same job to Batch.
func jobMeaning(properties string) string {
	return equivalence.Rewrite(properties, func(document any) any { return withoutBatchDefaults(tidied("job", document, strings.ToLower)) })
}

// withoutBatchDefaults drops, at every depth, what Batch fills in.
func withoutBatchDefaults(part any) any {
	switch part := part.(type) {
	case map[string]any:
		drop(part, map[string]any{"platformversion": "LATEST"})
		for name, value := range part {
			if withoutBatchDefaults(value) == nil {
				delete(part, name)
			}
		}
		if len(part) == 0 {
			return nil
		}
	case []any:
		for _, element := range part {
			withoutBatchDefaults(element)
		}
		if len(part) == 0 {
			return nil
		}
	}
	return part
}

// freeForm reports whether the keys within a field are the user's rather than those of ECS.
func freeForm(field string) bool {
	return field == "options" || strings.EqualFold(field, "dockerLabels")
}

func uncapitalized(name string) string { return strings.ToLower(name[:1]) + name[1:] }

// tidied normalizes JSON: it drops nulls, rewrites field names with spell, and sorts the lists whose order does not matter.
func tidied(field string, part any, spell func(string) string) any {
	switch part := part.(type) {
	case map[string]any:
		if freeForm(field) {
			return part
		}
		fields := map[string]any{}
		for name, value := range part {
			if name != "" && value != nil {
				name = spell(name)
				fields[name] = tidied(name, value, spell)
			}
		}
		return fields
	case []any:
		for i := range part {
			part[i] = tidied("element", part[i], spell)
		}
		if field == "" || field == "environment" || field == "secrets" {
			order.Sort(part, func(a, b any) int { return cmp.Compare(nameOf(a), nameOf(b)) })
		}
	}
	return part
}

func nameOf(part any) string {
	fields, _ := part.(map[string]any)
	name, _ := fields["name"].(string)
	return name
}

// withoutDefaults removes the values that ECS fills in from a container, whose field names must be in lower case.
func withoutDefaults(part any, ownsPorts bool) any {
	container, _ := part.(map[string]any)
	drop(container, map[string]any{"essential": true, "cpu": 0.0})
	drop(container["healthcheck"], map[string]any{"interval": 30.0, "retries": 3.0, "timeout": 5.0})
	mappings, _ := container["portmappings"].([]any)
	for _, mapping := range mappings {
		drop(mapping, map[string]any{"protocol": "tcp", "hostport": 0.0})
		fields, _ := mapping.(map[string]any)
		if port, isNumber := fields["containerport"].(float64); isNumber && ownsPorts {
			drop(mapping, map[string]any{"hostport": port})
		}
	}
	for name, value := range container {
		if list, isList := value.([]any); isList && len(list) == 0 {
			delete(container, name)
		}
	}
	return part
}

func drop(part any, defaults map[string]any) {
	fields, _ := part.(map[string]any)
	for name, fallback := range defaults {
		if fields[name] == fallback {
			delete(fields, name)
		}
	}
}
