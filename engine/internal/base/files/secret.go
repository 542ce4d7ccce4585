package files

import (
	"path"
	"regexp"
)

var (
	secretFileName = regexp.MustCompile(`(?i)^(\.env(\..*)?|.*\.env|\.envrc|\.netrc|\.npmrc|\.pypirc|\.pgpass|\.git-credentials|\.terraformrc|` +
		`credentials|kubeconfig|tfplan|.*\.(tfplan|p12|pfx|jks|keystore))$`)
	sampleFileName = regexp.MustCompile(`(?i)\b(example|sample|template|dist)\b`)
	privateKey     = regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----`)
)

// LooksSecret reports whether a file is of a kind that holds credentials, by its name or by a private key in it.
func LooksSecret(name string, content []byte) bool {
	name = path.Base(name)
	return (secretFileName.MatchString(name) && !sampleFileName.MatchString(name)) || privateKey.Match(content)
}
