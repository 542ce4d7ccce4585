//go:build !js

package state

import "github.com/go-json-experiment/json"

// decodesQuickly is decodesExactly in half the time. This decoder is the stricter one, and leaves file empty if it declines.
func decodesQuickly(text []byte, file *fileJSON) bool {
	err := json.Unmarshal(text, file, json.RejectUnknownMembers(true))
	if err != nil {
		*file = fileJSON{}
	}
	return err == nil
}
