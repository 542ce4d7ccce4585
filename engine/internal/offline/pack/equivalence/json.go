package equivalence

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/limits"
	"github.com/planlens/planlens/engine/internal/base/order"
)

// maxDepth keeps a rewrite within the stack of a Web Worker. A deeper document is compared as text.
const maxDepth = 128

// Rewrite decodes a JSON document, changes it, and encodes it compactly with sorted keys. It returns text that is not JSON unchanged.
func Rewrite(text string, change func(document any) any) string {
	var document any
	if limits.JSONDepth(text) > maxDepth || json.Unmarshal([]byte(text), &document) != nil {
		return text
	}
	return encode(change(document))
}

func encode(document any) string {
	// What was decoded from JSON can be encoded.
	encoded, _ := json.Marshal(document)
	return string(encoded)
}

func canonicalJSON(text string) string {
	return Rewrite(text, func(document any) any { return document })
}

// versionFirst is canonical JSON with a policy's version in front, where some AWS services need it.
func versionFirst(text string) string {
	var version any
	rest := Rewrite(text, func(document any) any {
		if policy, ok := document.(map[string]any); ok && len(policy) > 1 && policy["Version"] != nil {
			version = policy["Version"]
			delete(policy, "Version")
		}
		return document
	})
	if version == nil {
		return rest
	}
	return `{"Version":` + encode(version) + "," + rest[1:]
}

// canonicalPolicy reduces an IAM policy to its meaning.
func canonicalPolicy(text string) string {
	if trimmed := strings.TrimSpace(text); trimmed == "" || trimmed == "{}" {
		return ""
	}
	return Rewrite(text, func(document any) any { return policyPart("", document) })
}

var rootARN = regexp.MustCompile(`^arn:[\w-]+:iam::(\d{12}):root$`)

func policyPart(key string, part any) any {
	switch part := part.(type) {
	case map[string]any:
		if key == "Statement" {
			dropBarePrincipals(part)
		}
		for key, inner := range part {
			if part[key] = policyPart(key, inner); part[key] == nil || (key == "Sid" && inner == "") {
				delete(part, key)
			}
		}
		if len(part) == 0 {
			return nil
		}
		return part
	case []any:
		return policyList(key, part)
	case string:
		if key == "Effect" {
			return strings.ToLower(part)
		}
		if key == "AWS" {
			return rootARN.ReplaceAllString(part, "$1")
		}
		return part
	case nil:
		return nil
	default:
		// In a condition, true is equivalent to "true".
		return encode(part)
	}
}

// dropBarePrincipals removes principals that are plain strings. The AWS provider compares principals by kind, so it treats "*" as no principal.
func dropBarePrincipals(statement map[string]any) {
	for _, key := range []string{"Principal", "NotPrincipal"} {
		if _, isBare := statement[key].(string); isBare {
			delete(statement, key)
		}
	}
}

// policyList normalizes a list in a policy: its order does not matter, and a list of one element equals that element.
func policyList(key string, list []any) any {
	members := make([]json.RawMessage, len(list))
	for i, member := range list {
		if list[i] = policyPart(key, member); len(list) == 1 {
			return list[i]
		}
		members[i] = json.RawMessage(encode(list[i]))
	}
	if len(members) == 0 {
		return nil
	}
	order.Sort(members, slices.Compare)
	return members
}
