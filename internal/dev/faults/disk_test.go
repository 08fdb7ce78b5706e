//go:build faults && linux

package faults

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

// TestFullDisk gives each command no room, then a page more each time, until it has enough.
func TestFullDisk(t *testing.T) {
	const size = 4 << 20
	eachWriter(t, func(t *testing.T, w writer) {
		disk := t.TempDir()
		if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=4m"); errors.Is(err, fs.ErrPermission) {
			t.Skip("only root can mount a small disk")
		} else if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = syscall.Unmount(disk, syscall.MNT_DETACH) })
		trial, filler := w.in(repoIn(t, disk)), filepath.Join(disk, "filler")
		for room := 0; ; room += os.Getpagesize() {
			trial.restore(trial.start)
			if err := os.WriteFile(filler, make([]byte, size), 0o666); !errors.Is(err, syscall.ENOSPC) {
				t.Fatalf("the disk did not fill: %v", err)
			}
			info, err := os.Stat(filler)
			trial.check(err)
			trial.check(os.Truncate(filler, info.Size()-int64(room)))
			output, code := trial.run(nil, trial.args...)
			trial.check(os.Remove(filler))
			trial.honest(output, code, "no space left|failed to write")
			// A cache that does not fit is no failure, so those commands go on to room for all of it.
			if code == 0 && (trial.output == "" || room > 96<<10) {
				t.Logf("ended at %d KB of room", room>>10)
				return
			}
		}
	})
}

// honest checks that a command either did all its work, or failed and named the cause.
func (t *trial) honest(output string, code int, cause string) {
	t.Helper()
	stage := t.intact()
	switch {
	case t.output != "" && (code != 0 || noProgress(output) != t.output):
		t.Fatalf("without its cache, exit code %d and\n%s\nwant\n%s", code, output, t.output)
	case t.output == "" && code == 0 && stage != "done":
		t.Fatalf("it reported success, but the work is %s:\n%s", stage, output)
	case code != 0 && (code != 1 || !regexp.MustCompile("(?i)"+cause).MatchString(output)):
		t.Fatalf("exit code %d, and no word of %q:\n%s", code, cause, output)
	}
	t.recovers(stage)
}

func TestReadOnly(t *testing.T) {
	inGit := func(name string) bool { return name == ".git" || strings.HasPrefix(name, ".git/") }
	cases := map[string]func(name string, info fs.FileInfo) bool{
		"files":      func(_ string, info fs.FileInfo) bool { return !info.IsDir() },
		"folders":    func(_ string, info fs.FileInfo) bool { return info.IsDir() },
		"subfolders": func(name string, info fs.FileInfo) bool { return info.IsDir() && name != "." && !inGit(name) },
		"git":        func(name string, _ fs.FileInfo) bool { return inGit(name) },
	}
	eachWriter(t, func(t *testing.T, w writer) {
		trial := w.in(newRepo(t))
		for what, locked := range cases {
			t.Log("read-only", what)
			trial.restore(trial.start)
			trial.dropRoot()
			trial.walk(func(name string, info fs.FileInfo) {
				if locked(name, info) {
					trial.check(os.Chmod(trial.path(name), info.Mode()&^0o200))
				}
			})
			output, code := trial.run(nil, trial.args...)
			trial.must("errlog", "list") // reading needs no writing
			trial.walk(func(name string, info fs.FileInfo) { trial.check(os.Chmod(trial.path(name), info.Mode()|0o200)) })
			if what == "git" && code != 0 && w.name != "init" && w.name != "uninstall" {
				t.Fatalf("it needs to write to .git, which a sandbox forbids:\n%s", output)
			}
			trial.honest(output, code, "is read-only|permission denied")
		}
	})
}

// dropRoot hands the repository to an ordinary user, since modes do not bind root.
func (r *repo) dropRoot() {
	const nobody = 65534
	if os.Geteuid() != 0 {
		return
	}
	r.user = nil
	r.must("chown", "-R", "65534:65534", filepath.Dir(r.home))
	r.user = &syscall.Credential{Uid: nobody, Gid: nobody}
}
