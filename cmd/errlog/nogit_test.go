package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/edsrzf/mmap-go"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/errlog-dev/errlog/internal/dev/testenv"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
)

// TestWithoutGit runs the commands that need no git, on what differs most
// between systems: locks, renames over open files, and line ends. The wine step
// of .ci/run runs it as a Windows program.
func TestWithoutGit(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/nogit", RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "write": write, "mapall": mapAll, "keepreading": keepReading, "holdlock": holdLock,
		},
		Setup: func(env *testscript.Env) error {
			for _, v := range testenv.GitVars(t.TempDir()) {
				name, value, _ := strings.Cut(v, "=")
				env.Setenv(name, value)
			}
			env.Setenv("PATH", filepath.SplitList(env.Getenv("PATH"))[0])
			// On Windows the locks are files there, and holdlock must find the same ones.
			env.Setenv("TMP", os.TempDir())
			return nil
		},
	})
}

// mapall PATTERN maps files into memory until the script ends, as a running MCP server does its caches.
func mapAll(ts *testscript.TestScript, _ bool, args []string) {
	names, _ := filepath.Glob(ts.MkAbs(args[0]))
	count := 0
	for _, name := range names {
		f, err := os.Open(name)
		ts.Check(err)
		if mapped, err := mmap.Map(f, mmap.RDONLY, 0); err == nil {
			count++
			ts.Defer(func() { _ = mapped.Unmap() })
		}
		ts.Check(f.Close())
	}
	if count == 0 {
		ts.Fatalf("nothing that matches %s was mapped", args[0])
	}
}

// keepreading FILE has the file open again and again until the script ends, as a virus scanner or another errlog may.
func keepReading(ts *testscript.TestScript, _ bool, args []string) {
	done, path := make(chan struct{}), ts.MkAbs(args[0])
	var reading sync.WaitGroup
	reading.Go(func() {
		for {
			if f, err := os.Open(path); err == nil {
				time.Sleep(20 * time.Millisecond)
				_ = f.Close()
			}
			select {
			case <-done:
				return
			case <-time.After(40 * time.Millisecond):
			}
		}
	})
	ts.Defer(func() {
		close(done)
		reading.Wait()
	})
}

// holdlock FILE SOURCE takes the folder's lock, and a second later copies SOURCE over FILE and lets go.
// A writer that did not wait for the lock loses its change.
func holdLock(ts *testscript.TestScript, _ bool, args []string) {
	dir, err := filepath.EvalSymlinks(ts.MkAbs("."))
	ts.Check(err)
	release, _, err := safefile.Dir(dir).Claim(context.Background(), true)
	ts.Check(err)
	content := ts.ReadFile(args[1])
	time.AfterFunc(time.Second, func() {
		_ = os.WriteFile(filepath.Join(dir, args[0]), []byte(content), 0o666) // the script checks what is there
		release()
	})
}
