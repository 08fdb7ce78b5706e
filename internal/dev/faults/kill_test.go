//go:build faults && linux

package faults

import (
	"errors"
	"flag"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"
)

var kills = flag.Int("kills", 200, "how often to kill each writing command")

func TestKill(t *testing.T) {
	eachWriter(t, func(t *testing.T, w writer) {
		trial := w.in(newRepo(t))
		stages := map[string]int{}
		// The window follows the command's running time, whatever the machine's load.
		window := float64(20 * time.Millisecond)
		for killed := 0; killed < *kills; {
			trial.restore(trial.start)
			// Late moments are likelier, since that is when files are written.
			if !trial.killAfter(time.Duration(max(rand.Float64(), rand.Float64()) * window)) {
				window *= 0.9
				continue
			}
			killed, window = killed+1, window*1.07
			stage := trial.intact()
			stages[stage]++
			if temps, _ := filepath.Glob(trial.path(".git/.errlog-tmp*")); temps != nil {
				stages["inside a write"]++
			}
			trial.recovers(stage)
		}
		t.Log(stages)
	})
}

// killAfter reports whether the command was still running when it was killed.
func (t *trial) killAfter(delay time.Duration) bool {
	// Any git that it started inherits the pipe, so its end is the end of them all.
	ended, held, err := os.Pipe()
	t.check(err)
	defer ended.Close()
	cmd := t.command(t.args...)
	cmd.ExtraFiles = []*os.File{held}
	t.check(errors.Join(cmd.Start(), held.Close()))
	timer := time.AfterFunc(delay, func() { _ = cmd.Process.Kill() })
	defer timer.Stop()
	if err := cmd.Wait(); cmd.ProcessState.Exited() {
		t.check(err)
	}
	_, err = io.Copy(io.Discard, ended)
	t.check(err)
	return !cmd.ProcessState.Exited()
}
