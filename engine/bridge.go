package engine

import (
	"time"

	"github.com/planlens/planlens/engine/internal/session"
)

// Bridge is what the npm package's wasm calls. Its calls and their JSON are private to that package,
// and change with it; other programs use a Session.
type Bridge interface {
	// Store adds or replaces a file.
	Store(name string, content []byte)
	// Remove drops a file.
	Remove(name string)
	// OnProgress has a review report each root as work on it starts, and how many are done.
	OnProgress(report func(done, total int, root string))
	// Call takes and returns JSON.
	Call(method string, params []byte) []byte
}

// NewBridge makes a bridge that holds no files, and whose plans take their time from now.
func NewBridge(now func() time.Time) Bridge { return session.New(now) }
