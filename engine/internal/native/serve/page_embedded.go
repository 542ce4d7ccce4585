//go:build page

package serve

import _ "embed"

// The release script puts page.zip here.
//
//go:embed page.zip
var pageArchive string
