package inferred

import "regexp"

var (
	secretName = regexp.MustCompile(`(?i)(^|_)(passw(or)?ds?|passphrase|secrets?|tokens?|credentials?|plaintext|psk|` +
		`(private|secret|access|api|auth|client|shared|preshared|master|account|primary|secondary|signing|encryption|license)_keys?|` +
		`connection_strings?|kube_?(admin_)?config)(_|$)`)
	// aboutSecret matches attributes that name or describe a secret without holding it.
	aboutSecret = regexp.MustCompile(`(?i)_(ids?|arns?|names?|types?|version|length|policy|enabled|required|units?|validity|` +
		`duration|expiration|ttl|days|age|algorithm|fingerprint|file|path|endpoint|status)$`)
)

// LooksSecret guesses from its name that an attribute holds a secret. With no schema, only the state
// says what is sensitive, and older ones do not. The guess is for masking what is displayed. It must
// not mark a value, or outputs would be refused and updates planned that the real provider never causes.
func LooksSecret(name string) bool {
	return secretName.MatchString(name) && !aboutSecret.MatchString(name)
}
