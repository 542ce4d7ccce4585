package state

import "encoding/json"

// fields holds the members of a JSON object that this version does not know.
type fields map[string]json.RawMessage
