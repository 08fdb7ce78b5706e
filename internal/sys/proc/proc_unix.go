//go:build unix

package proc

import (
	"os/exec"
	"sync"
	"syscall"
)

func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// group puts the command in a process group, and returns what kills that. The group's first
// member is a shell that kills it when a pipe from errlog closes, as it does even if errlog is killed.
func group(cmd *exec.Cmd) (kill func() error) {
	guard := exec.Command("/bin/sh", "-c", "read line; kill -9 0")
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := guard.StdinPipe(); err != nil || guard.Start() != nil {
		return func() error {
			if cmd.Process == nil {
				return nil
			}
			return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		}
	}
	cmd.SysProcAttr.Pgid = guard.Process.Pid
	return sync.OnceValue(func() error {
		err := syscall.Kill(-guard.Process.Pid, syscall.SIGKILL)
		_ = guard.Wait() // it was killed with the rest
		return err
	})
}
