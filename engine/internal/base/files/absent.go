package files

import (
	"errors"
	"io/fs"
	"maps"
)

// AbsentError is the cause when version control names a file or a submodule whose content is not at hand.
// What is made from such content is not known.
type AbsentError struct {
	// Path is the file's or the submodule's, within its repository.
	Path string
	// Version tells one content from another. For a submodule it is the commit.
	Version     string
	IsSubmodule bool
	// Reason is a clause that starts in lower case.
	Reason string
}

func (e AbsentError) Error() string { return e.Reason }

// Unwrap keeps such a file from counting as missing.
func (AbsentError) Unwrap() error { return ErrOutside }

// FailureOf tells apart the reasons for which two revisions cannot be read at one path. It is empty for no error.
func FailureOf(err error) string {
	switch absent, isAbsent := errors.AsType[AbsentError](err); {
	case err == nil:
		return ""
	case isAbsent:
		return "absent " + absent.Version
	case errors.Is(err, fs.ErrNotExist):
		return "missing"
	}
	return "unreadable"
}

// Absent returns, by their paths in the repository, all that was asked for and is not at hand.
func (f *Folder) Absent() map[string]AbsentError {
	if f.view != nil {
		return f.view.outer.Absent()
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return maps.Clone(f.absent)
}
