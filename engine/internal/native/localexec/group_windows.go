package localexec

import (
	"os"
	"syscall"
)

func defaultInterpreter() []string { return []string{"cmd", "/C"} }

func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// killGroup reaches only the interpreter here, and fails only if that has already ended.
func killGroup(leader *os.Process) { _ = leader.Kill() }
