//go:build !page

package serve

const pageArchive = ""
