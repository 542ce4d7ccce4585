package plugin

import "syscall"

// endWithParent keeps a provider from going on with a change that nothing will record once planlens
// has been killed.
func endWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
