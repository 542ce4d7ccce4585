// Package packs holds the files of the packs that ship with planlens. Only native builds import
// it: a page fetches the few that it needs. `npm run packs` rebuilds them.
package packs

import "embed"

// Files has a folder for each pack.
//
//go:embed */*.bin
var Files embed.FS
