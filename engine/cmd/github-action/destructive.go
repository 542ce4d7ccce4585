package main

import (
	"encoding/json"
	"fmt"
	"slices"
)

// reviewedRoot is the part of `planlens review -json` that tells whether a root loses anything.
type reviewedRoot struct {
	Path, Environment, Status string
	Destructive               bool
	Plan                      struct {
		Additions struct{ Undecided []undecided } `json:"planlens"`
	}
}

type undecided struct{ Unchanged bool }

// mayDestroy fails safe: what could not be planned may destroy, unless it is new or the change leaves it as it was.
func (r reviewedRoot) mayDestroy() bool {
	hasEditedUndecided := slices.ContainsFunc(r.Plan.Additions.Undecided, func(u undecided) bool { return !u.Unchanged })
	return r.Destructive || r.Status == "errored" || (r.Status == "changed" && hasEditedUndecided)
}

// destructiveRoots names each root and environment of a review's JSON that may destroy an object.
func destructiveRoots(document []byte) (names []string, err error) {
	var review struct{ Roots []reviewedRoot }
	if err := json.Unmarshal(document, &review); err != nil {
		return nil, fmt.Errorf("reading the review's JSON: %w", err)
	}
	for _, root := range review.Roots {
		switch {
		case !root.mayDestroy():
		case root.Environment == "":
			names = append(names, root.Path)
		default:
			names = append(names, fmt.Sprintf("%s (%s)", root.Path, root.Environment))
		}
	}
	return names, nil
}
