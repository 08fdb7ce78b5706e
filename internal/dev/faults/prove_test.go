//go:build faults && linux

package faults

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestProveStopped stops prove while a test runs on the code without the fix.
func TestProveStopped(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT} {
		t.Run(signal.String(), func(t *testing.T) {
			r := newRepo(t)
			r.write("app.py", "all wrong\n")
			r.write("errors.txt", entries("open", 1, "OPEN"))
			r.commit("chore: start")
			r.write("app.py", "right\n")
			r.must("git", "add", "app.py")
			r.write("tests/check.sh", "grep -q right app.py || { test -z \"$1\" && exit 1; sleep 600 & echo >&3; wait; }\n")
			r.must("errlog", "show", "open 0 here") // it writes the cache of fixes, as prove may
			before, objects := r.snapshot(), r.must("git", "count-objects")

			// Every process that errlog starts inherits the pipe, so its end is the end of them all.
			ended, held, err := os.Pipe()
			r.check(err)
			defer ended.Close()
			cmd := r.command("errlog", "prove", "open 0 here", "--", "sh", "tests/check.sh", "hang")
			cmd.ExtraFiles = []*os.File{held}
			cmd.Stdout, cmd.Stderr = t.Output(), t.Output()
			r.check(cmd.Start())
			r.check(held.Close())
			r.check(ended.SetReadDeadline(time.Now().Add(time.Minute)))
			_, err = ended.Read(make([]byte, 1))
			r.check(err)
			r.check(cmd.Process.Signal(signal))
			if cmd.Wait() == nil {
				t.Error("it exited 0")
			}
			if _, err := io.Copy(io.Discard, ended); err != nil {
				t.Fatalf("the test's processes live on: %v", err)
			}
			if !maps.Equal(r.snapshot(), before) || r.must("git", "count-objects") != objects {
				t.Error("the repository has changed")
			}

			copies := filepath.Join(r.home, ".cache/errlog/prove-*")
			if left, _ := filepath.Glob(copies); left != nil && signal != syscall.SIGKILL {
				t.Errorf("%s is left", left)
			}
			r.must("errlog", "prove", "open 0 here", "--", "sh", "tests/check.sh")
			if left, _ := filepath.Glob(copies); left != nil || !strings.Contains(r.read("errors.txt"), "TEST: tests/check.sh") {
				t.Errorf("the next run left %s, and wrote\n%s", left, r.read("errors.txt"))
			}
		})
	}
}
