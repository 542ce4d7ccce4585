//go:build unix

package localexec

import (
	"os"
	"syscall"
)

func defaultInterpreter() []string { return []string{"/bin/sh", "-c"} }

// A session of its own also makes a prompt on the terminal fail at once, where in a mere background
// group it would stop the command for good.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// killGroup fails only if the group has already ended.
func killGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }
