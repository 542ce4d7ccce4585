//go:build !linux

package sandbox

import (
	"context"
	"io"
	"syscall"
)

func endWithParent() *syscall.SysProcAttr { return nil }

// LeaveNetwork lets the program go on as it is: only Linux has network namespaces.
func LeaveNetwork(context.Context, []string, io.Writer, io.Writer) (done bool, code int, err error) {
	return false, 0, nil
}
