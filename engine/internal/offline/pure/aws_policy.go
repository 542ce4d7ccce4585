package pure

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/order"
)

const (
	currentPolicyVersion = "2012-10-17"
	// firstPolicyVersion has no policy variables.
	firstPolicyVersion = "2008-10-17"
)

// policyDocument lays the block's own statements over its sources, and its overrides over both.
func policyDocument(q query) (attributes, error) {
	result := sdkArguments(q.config, map[string]string{"version": currentPolicyVersion, "effect": "Allow"})
	config := cty.ObjectVal(result)
	sources, sourceErr := parsePolicies(config, "source_policy_documents")
	overrides, overrideErr := parsePolicies(config, "override_policy_documents")
	own, ownErr := writtenPolicy(config)
	if err := errors.Join(sourceErr, overrideErr, ownErr, distinctSids(sources...), distinctSids(own)); err != nil {
		return nil, err
	}
	var merged policy
	for _, layer := range slices.Concat(sources, []policy{own}, overrides) {
		merged.overlay(layer)
	}
	indented, err := json.MarshalIndent(merged, "", "  ")
	if err != nil {
		return nil, err
	}
	minified, err := json.Marshal(merged)
	result["json"], result["minified_json"] = cty.StringVal(string(indented)), cty.StringVal(string(minified))
	result["id"] = cty.StringVal(checksum(string(indented)))
	return result, err
}

func parsePolicies(config cty.Value, argument string) ([]policy, error) {
	var policies []policy
	for i, document := range stringsOf(elements(config, argument)) {
		if document == "" {
			continue
		}
		var parsed policy
		if err := json.Unmarshal([]byte(document), &parsed); err != nil {
			return nil, fmt.Errorf("%s[%d] is not a policy: %w", argument, i, err)
		}
		policies = append(policies, parsed)
	}
	return policies, nil
}

func distinctSids(policies ...policy) error {
	seen := map[string]bool{}
	for _, p := range policies {
		for _, s := range p.Statement {
			if s.Sid != "" && seen[s.Sid] {
				return fmt.Errorf("two statements have the Sid %q; rename one, or put it in override_policy_documents", s.Sid)
			}
			seen[s.Sid] = true
		}
	}
	return nil
}

func writtenPolicy(config cty.Value) (policy, error) {
	written := policy{Version: text(config, "version"), ID: text(config, "policy_id")}
	if written.Version != currentPolicyVersion && written.Version != firstPolicyVersion {
		return written, fmt.Errorf("version must be %q or %q", currentPolicyVersion, firstPolicyVersion)
	}
	var variables policyVariables
	for _, block := range elements(config, "statement") {
		if effect := text(block, "effect"); effect != "Allow" && effect != "Deny" {
			return written, errors.New(`effect must be "Allow" or "Deny"`)
		}
		written.Statement = append(written.Statement, statement{
			Sid:          text(block, "sid"),
			Effect:       text(block, "effect"),
			Action:       oneOrMany(descending(block, "actions")),
			NotAction:    oneOrMany(descending(block, "not_actions")),
			Resource:     oneOrMany(variables.expand(descending(block, "resources"))),
			NotResource:  oneOrMany(variables.expand(descending(block, "not_resources"))),
			Principal:    writtenPrincipals(elements(block, "principals"), &variables),
			NotPrincipal: writtenPrincipals(elements(block, "not_principals"), &variables),
			Condition:    writtenConditions(elements(block, "condition"), &variables),
		})
	}
	if variables.used && written.Version == firstPolicyVersion {
		return written, fmt.Errorf("a policy variable, &{...}, needs version %q", currentPolicyVersion)
	}
	return written, nil
}

// policyVariables turns &{aws:username} into ${aws:username}, and remembers whether it had to.
type policyVariables struct{ used bool }

func (v *policyVariables) expand(values []string) []string {
	for i, value := range values {
		values[i] = strings.ReplaceAll(value, "&{", "${")
		v.used = v.used || values[i] != value
	}
	return values
}

func descending(block cty.Value, name string) []string {
	return sortDescending(stringsOf(elements(block, name)))
}

func sortDescending(values []string) []string {
	order.Sort(values, func(a, b string) int { return strings.Compare(b, a) })
	return values
}

// oneOrMany returns a single string, a list, or nil for none so that the member is left out.
func oneOrMany(values []string) any {
	switch len(values) {
	case 0:
		return nil
	case 1:
		return values[0]
	default:
		return values
	}
}

func writtenPrincipals(blocks []cty.Value, variables *policyVariables) principals {
	byType := principals{}
	for _, block := range inSDKOrder(blocks) {
		identifiers := sortDescending(variables.expand(descending(block, "identifiers")))
		earlier, repeated := byType[text(block, "type")]
		byType[text(block, "type")] = textList{append(earlier.texts, identifiers...), repeated || len(identifiers) != 1}
	}
	return byType
}

func writtenConditions(blocks []cty.Value, variables *policyVariables) conditions {
	byTest := conditions{}
	for _, block := range inSDKOrder(blocks) {
		byTest.add(text(block, "test"), text(block, "variable"), variables.expand(stringsOf(elements(block, "values"))))
	}
	return byTest
}
