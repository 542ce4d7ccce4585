package validators

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/planlens/planlens/engine/internal/offline/pack/format"
)

type wording struct {
	kind    format.RelationKind
	pattern *regexp.Regexp
}

// wordings are how the plugin SDK and the framework report a breached relation. The group "owner" is the argument that declares it, if it is named.
var wordings = sync.OnceValue(func() []wording {
	return []wording{
		{format.Conflicts, regexp.MustCompile(`^"(?P<owner>\S+)": conflicts with (?P<of>\S+)$`)},
		{format.Conflicts, regexp.MustCompile(`^Attribute "(?P<of>.+)" cannot be specified when "(?P<owner>.+)" is specified$`)},
		{format.Needs, regexp.MustCompile("^\"(?P<owner>\\S+)\": all of `(?P<of>\\S+)` must be specified$")},
		{format.Needs, regexp.MustCompile(`^Attribute "(?P<of>.+)" must be specified when "(?P<owner>.+)" is specified$`)},
		{format.Needs, regexp.MustCompile(`^These attributes must be configured together: \[(?P<of>.+)\]$`)},
		{format.AtMostOne, regexp.MustCompile("^\"(?P<owner>\\S+)\": only one of `(?P<of>\\S+)` can be specified, but")},
		{format.AtMostOne, regexp.MustCompile(`^\d+ attributes specified when one \(and only one\) of \[(?P<of>.+)\] is required$`)},
		{format.AtMostOne, regexp.MustCompile(`^These attributes cannot be configured together: \[(?P<of>.+)\]$`)},
		{format.AtLeastOne, regexp.MustCompile("^\"(?P<owner>\\S+)\": one of `(?P<of>\\S+)` must be specified$")},
		{format.AtLeastOne, regexp.MustCompile(`^No attribute specified when one \(and only one\) of \[(?P<of>.+)\] is required$`)},
		{format.AtLeastOne, regexp.MustCompile(`^At least one attribute out of \[(?P<of>.+)\] must be specified$`)},
		{format.AtLeastOne, regexp.MustCompile(`^At least one of these attributes must be configured: \[(?P<of>.+)\]$`)},
		// This one is the message for both too few and too many.
		{format.AtMostOne, exactlyOne},
		{format.AtLeastOne, exactlyOne},
	}
})

var exactlyOne = regexp.MustCompile(`^Exactly one of these attributes must be configured: \[(?P<of>.+)\]$`)

// relationsIn reads a message about a relation. It gives none if the message names something that is no node, since that might be set or not.
func (l *learner) relationsIn(message string, place *node) (found []*relation, isRelation bool) {
	for _, wording := range wordings() {
		match := wording.pattern.FindStringSubmatch(message)
		if match == nil {
			continue
		}
		isRelation = true
		var of []*node
		for name := range strings.SplitSeq(match[wording.pattern.SubexpIndex("of")], ",") {
			of = append(of, l.named(name))
		}
		owners := []*node{place}
		if group := wording.pattern.SubexpIndex("owner"); group >= 0 {
			owners = []*node{l.named(match[group])}
		} else if strings.Contains(message, "configured") {
			// The relation is one of the whole resource, and holds alike for each member.
			owners = of
		}
		if slices.Contains(of, nil) || slices.Contains(owners, nil) || slices.Contains(owners, l.root) {
			continue
		}
		for _, owner := range owners {
			found = append(found, l.note(wording.kind, owner, of)...)
		}
	}
	return found, isRelation
}

var (
	index  = regexp.MustCompile(`\[(\d+|\*)\]`)
	stepUp = regexp.MustCompile(`(^|\.)\w+\.<`)
)

// named finds a node by its key, or by one of the framework's paths, in which "<" is a step up: "rule[0].port.<.protocol".
func (l *learner) named(name string) *node {
	key := index.ReplaceAllString(name, ".0")
	for at := stepUp.FindStringIndex(key); at != nil; at = stepUp.FindStringIndex(key) {
		key = strings.TrimPrefix(key[:at[0]]+key[at[1]:], ".")
	}
	return l.byKey[key]
}
