//go:build unix

package statestore

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"syscall"
)

// setDescriptionLock is F_OFD_SETLK. Such a lock and the F_SETLK that OpenTofu uses exclude each other,
// but it is not dropped when the process closes another descriptor of the file, as it does when a
// configuration reads its own state with file() or terraform_remote_state.
var setDescriptionLock = map[string]int{"linux": 37, "darwin": 90}

// tryLock locks a whole file until it is closed, or reports false if another holds the lock.
func tryLock(file *os.File) (bool, error) {
	whole := syscall.Flock_t{Type: syscall.F_WRLCK}
	var err error = syscall.EINVAL
	if command, ok := setDescriptionLock[runtime.GOOS]; ok {
		err = syscall.FcntlFlock(file.Fd(), command, &whole)
	}
	if errors.Is(err, syscall.EINVAL) {
		err = syscall.FcntlFlock(file.Fd(), syscall.F_SETLK, &whole)
	}
	if errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EACCES) {
		return false, nil
	}
	return err == nil, err
}

func hasOtherNames(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}
