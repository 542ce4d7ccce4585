package statestore

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/planlens/planlens/engine/internal/native/atomicfile"
	"github.com/planlens/planlens/engine/internal/state"
)

const journalVersion = 1

// entry is one line of a journal. Each has one of these members.
type entry struct {
	// Journal is the first line.
	Journal *journalHeader `json:"journal,omitempty"`
	// Begun is a change that a provider is about to make.
	Begun *begun `json:"begun,omitempty"`
	// Finished is what one change left.
	Finished *finished `json:"finished,omitempty"`
	// Saved says that the stored state holds the finished changes up to this number.
	Saved int `json:"saved,omitempty"`
}

type journalHeader struct {
	Version int    `json:"version"`
	Lineage string `json:"lineage"`
}

// slot is a place for one object in a state.
type slot struct {
	Address string `json:"address"`
	Deposed string `json:"deposed,omitempty"`
}

func (s slot) String() string {
	if s.Deposed == "" {
		return s.Address
	}
	return s.Address + " (deposed object " + s.Deposed + ")"
}

type begun struct {
	slot
	Action string `json:"action"`
}

type finished struct {
	Number int    `json:"number"`
	Edits  []edit `json:"edits"`
}

type edit struct {
	slot
	// Was is the digest of the object that stood there, which shows whether anyone has changed it since.
	Was string `json:"was"`
	// Now is a state that holds the new object alone, or nothing.
	Now json.RawMessage `json:"now"`
}

// alone is a state that holds one object, or none for nil.
func alone(object *state.Object) *state.State {
	s := state.New()
	if object != nil {
		s.Put(object)
	}
	return s
}

// journal appends to a file of entries. Only sync may be called concurrently.
type journal struct {
	file *os.File
	size int64
}

func createJournal(path, lineage string) (*journal, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	atomicfile.SyncFolder(filepath.Dir(path))
	j := &journal{file: file}
	if err := j.append(entry{Journal: &journalHeader{journalVersion, lineage}}); err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(path))
	}
	return j, nil
}

// append writes over whatever a failed append has left, so that only the last line can be torn.
func (j *journal) append(e entry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	written, err := j.file.WriteAt(append(line, '\n'), j.size)
	if err == nil {
		j.size += int64(written)
	}
	return err
}

func (j *journal) sync() error { return j.file.Sync() }
