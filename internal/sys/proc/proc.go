// Package proc starts programs that must outlive errlog, and programs that must not.
package proc

import (
	"errors"
	"fmt"
	"os/exec"
	"time"
)

// Detach starts a command that goes on after errlog and its terminal have ended.
func Detach(cmd *exec.Cmd) error {
	detach(cmd)
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("cannot start a background process: %w", err)
	}
	return cmd.Process.Release()
}

// RunTree runs a command made with a context, and leaves none of its children behind.
func RunTree(cmd *exec.Cmd) error {
	kill := group(cmd)
	defer kill() //nolint:errcheck // there is usually nothing left to kill
	cmd.Cancel = kill
	cmd.WaitDelay = time.Second // a child may hold the pipes open
	err := cmd.Run()
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}
