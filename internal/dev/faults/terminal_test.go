//go:build faults && linux

package faults

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// TestSilentTerminal runs commands on a terminal that never answers. A library
// that asks it for its colours or its cursor would wait at every commit.
func TestSilentTerminal(t *testing.T) {
	r := newRepo(t)
	r.must("errlog", "init", "--no-tests")
	r.must("errlog", "work", "install-hook")
	r.write("errors.txt", entries("open", 3, "OPEN"))
	r.commit("chore: start")
	r.must("git", "init", "-q", "--bare", "../remote.git")
	harmless := regexp.MustCompile(`\x1b\[[0-9;]*[mK]`)
	for _, c := range []struct{ script, want string }{
		{"echo a >app.py; git add app.py; git commit -qm 'fix: unlogged' || echo refused", "refused"},
		{"git commit -qm 'fix: it (AREA: open 1 here)' && echo accepted", "accepted"},
		{"git push -q ../remote.git main && echo pushed", "pushed"},
		{`echo '{"hook_event_name":"SessionStart"}' | errlog hook agent`, "open 1 here"},
		{"errlog hook agent --host shell -- git commit -n", "denied"},
		{"errlog start", "open 1 here"},
		{"errlog lint", "3 entries"},
	} {
		shown := r.onTerminal(c.script)
		if !strings.Contains(shown, c.want) || strings.Contains(harmless.ReplaceAllString(shown, ""), "\x1b") {
			t.Errorf("%s: want %q and no escape but colour, got %q", c.script, c.want, shown)
		}
	}
}

// onTerminal returns what a shell script shows on its controlling terminal.
func (r *repo) onTerminal(script string) string {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	r.check(err)
	defer screen.Close()
	r.check(unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	r.check(err)
	tty, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	r.check(err)

	cmd := r.command("sh", "-c", script)
	cmd.Env = append(cmd.Env, "TERM=xterm-256color")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = tty, tty, tty
	cmd.SysProcAttr.Setsid, cmd.SysProcAttr.Setctty = true, true
	r.check(cmd.Start())
	r.check(tty.Close())
	stalled := time.AfterFunc(time.Minute, func() { _ = unix.Kill(-cmd.Process.Pid, unix.SIGKILL) })
	shown, _ := io.ReadAll(screen) // it ends in EIO
	_ = cmd.Wait()
	if !stalled.Stop() {
		r.Fatalf("%s: stalled after %q", script, shown)
	}
	return string(shown)
}
