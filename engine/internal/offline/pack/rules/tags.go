package rules

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/planlens/planlens/engine/internal/base/values"
	"github.com/planlens/planlens/engine/internal/offline/pack/format"
	"github.com/planlens/planlens/engine/internal/offline/pack/predict"
)

// defaultTags works out tags_all.
func defaultTags(change *predict.Change) {
	if !derives(change, "tags_all", "tags") {
		return
	}
	tags := values.Attribute(change.Config, "tags")
	all, known := merged(inheritedTags(change), tags)
	maps.DeleteFunc(all, func(key, _ string) bool { return IsIgnoredTag(change.Provider, key) })
	own, _ := merged(tags)
	creates := change.Prior.IsNull()
	retagged := !maps.Equal(own, labelsAt(change.Prior, "tags"))
	switch {
	case !known:
		derive(change, "tags_all", "tags", unknownLabels)
	case change.Type.Strict:
		derive(change, "tags_all", "tags", all.value())
	case len(all) == 0 && (creates || !retagged):
		// It is then left as any computed attribute is.
	case all.hasEmpty() && (retagged && own.hasEmpty() || !retagged && !maps.Equal(all, labelsAt(change.Prior, "tags_all"))):
		derive(change, "tags_all", "tags", unknownLabels)
	default:
		derive(change, "tags_all", "tags", all.value())
	}
}

// inheritedTags are the provider's default tags, unless the resource sets them aside, as an S3 object can.
func inheritedTags(change *predict.Change) cty.Value {
	if own := lookUp(change.Config, "override_provider", "default_tags"); !format.IsBlank(own) {
		return lookUp(own, "tags")
	}
	return lookUp(change.Provider, "default_tags", "tags")
}

// IsIgnoredTag reports whether the ignore_tags in the AWS provider's block covers a key. An empty prefix covers all.
func IsIgnoredTag(block cty.Value, key string) bool {
	return slices.ContainsFunc(values.Slice(lookUp(block, "ignore_tags", "keys")), func(ignored cty.Value) bool {
		return text(ignored) == key
	}) || slices.ContainsFunc(values.Slice(lookUp(block, "ignore_tags", "key_prefixes")), func(prefix cty.Value) bool {
		return values.IsSet(prefix) && strings.HasPrefix(key, text(prefix))
	})
}
