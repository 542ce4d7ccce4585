package explain

import (
	"slices"
	"strings"

	"github.com/planlens/planlens/engine/internal/base/addrs"
	"github.com/planlens/planlens/engine/internal/view/document"
)

// blockValues tells whether any block of a set had a value. A set may have thousands of blocks, so each argument's values are indexed on first use.
type blockValues struct {
	object document.Value
	// byPath holds the values at each path, by their texts.
	byPath map[string]map[string][]document.Value
}

// has reports whether any block had a value at a path. The indexes in the path are ignored, since a set has no order.
func (b *blockValues) has(value document.Value, path []addrs.Key) bool {
	var names strings.Builder
	for _, key := range path {
		name, _ := key.(addrs.StringKey)
		names.WriteString(string(name) + "\x00")
	}
	found := b.byPath[names.String()]
	if found == nil {
		found = map[string][]document.Value{}
		gather(found, b.object, path)
		if b.byPath == nil {
			b.byPath = map[string]map[string][]document.Value{}
		}
		b.byPath[names.String()] = found
	}
	return slices.ContainsFunc(found[textsOf(value)], func(old document.Value) bool { return IsAlike(old, value) })
}

func gather(found map[string][]document.Value, within document.Value, path []addrs.Key) {
	if len(path) == 0 {
		texts := textsOf(within)
		found[texts] = append(found[texts], within)
	} else if _, isPosition := path[0].(addrs.IntKey); !isPosition {
		gather(found, within.At(path[0]), path[1:])
	} else {
		for _, item := range within.Items {
			gather(found, item, path[1:])
		}
	}
}

// textsOf returns a key that is the same for values that are alike.
func textsOf(value document.Value) string {
	var texts []string
	for part := range value.All() {
		if part.Text != "" {
			texts = append(texts, part.Text)
		}
	}
	slices.Sort(texts)
	return strings.Join(texts, "\x00")
}
