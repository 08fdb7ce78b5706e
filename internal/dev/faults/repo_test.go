//go:build faults && linux

package faults

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/errlog-dev/errlog/internal/dev/testenv"
)

// program is the built errlog, in a folder that every user can read.
var program string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "errlog-faults-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	program = filepath.Join(dir, "errlog")
	out, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, "../../../cmd/errlog").CombinedOutput()
	if err := errors.Join(err, os.Chmod(dir, 0o755)); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, out))
	}
	m.Run()
}

// repo is a git repository with a scratch home.
type repo struct {
	*testing.T
	dir, home string
	user      *syscall.Credential // who runs its commands, if not this process's user
}

func newRepo(t *testing.T) *repo { return repoIn(t, t.TempDir()) }

func repoIn(t *testing.T, parent string) *repo {
	r := &repo{T: t, dir: filepath.Join(parent, "repo"), home: t.TempDir()}
	r.check(os.Mkdir(r.dir, 0o777))
	r.check(os.WriteFile(filepath.Join(r.home, ".gitconfig"), []byte("[maintenance]\nauto = false\n[safe]\ndirectory = *\n"), 0o666))
	r.must("git", "init", "-q", "-b", "main", "--template=")
	return r
}

func (r *repo) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *repo) path(name string) string { return filepath.Join(r.dir, name) }

func (r *repo) command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	if args[0] == "errlog" {
		cmd = exec.Command(program, args[1:]...)
	}
	cmd.Dir, cmd.SysProcAttr = r.dir, &syscall.SysProcAttr{Credential: r.user}
	cmd.Env = append(testenv.GitVars(r.home), "TMPDIR="+r.home, "PATH="+filepath.Dir(program)+":"+os.Getenv("PATH"))
	return cmd
}

// run returns both streams, and the exit code.
func (r *repo) run(stdin io.Reader, args ...string) (string, int) {
	cmd := r.command(args...)
	cmd.Stdin = stdin
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		return err.Error(), -1
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func (r *repo) must(args ...string) string {
	r.Helper()
	out, code := r.run(nil, args...)
	if code != 0 {
		r.Fatalf("%.200s: exit code %d\n%.2000s", strings.Join(args, " "), code, out)
	}
	return out
}

func (r *repo) commit(message string) {
	r.Helper()
	r.must("git", "add", "-A")
	r.must("git", "commit", "-qn", "--allow-empty", "-m", message)
}

func (r *repo) write(name, content string) { r.put(name, file{content, 0o644}) }

func (r *repo) read(name string) string {
	r.Helper()
	data, err := os.ReadFile(r.path(name))
	r.check(err)
	return string(data)
}

type file struct {
	content string
	mode    fs.FileMode
}

// put dates the file back, since errlog caches nothing about one that has just changed.
func (r *repo) put(name string, f file) {
	r.Helper()
	path, old := r.path(name), time.Now().Add(-time.Hour)
	r.check(errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(f.content), f.mode),
		os.Chmod(path, f.mode), os.Chtimes(path, old, old)))
}

// walk visits everything but git's objects, each folder before what it holds.
func (r *repo) walk(visit func(name string, info fs.FileInfo)) {
	r.Helper()
	r.check(fs.WalkDir(os.DirFS(r.dir), ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if name == ".git/objects" {
			return fs.SkipDir
		}
		info, err := e.Info()
		if err == nil {
			visit(name, info)
		}
		return err
	}))
}

// snapshot is a repository's files by name.
type snapshot map[string]file

func (r *repo) snapshot() snapshot {
	s := snapshot{}
	r.walk(func(name string, info fs.FileInfo) {
		if !info.IsDir() {
			s[name] = file{r.read(name), info.Mode().Perm()}
		}
	})
	return s
}

func (r *repo) restore(s snapshot) {
	now := r.snapshot()
	for name, f := range now {
		if s[name] == f {
			continue
		}
		// Each folder that this leaves empty goes too.
		for name != "." && os.Remove(r.path(name)) == nil {
			name = filepath.Dir(name)
		}
	}
	for name, f := range s {
		if now[name] != f {
			r.put(name, f)
		}
	}
}

// entries is a log of n entries, named by a word and a number.
func entries(word string, n int, status string) string {
	var b bytes.Buffer
	for i := range n {
		fmt.Fprintf(&b, "[2020-01-01] AREA: %s %d here\n  ERROR: worker %[2]d timed out waiting for the %[1]s queue\n"+
			"  CAUSE: the lock was held across a request\n  FIX: release it first\n  STATUS: %[3]s.\n  FILES: app.py\n\n", word, i, status)
	}
	return b.String()
}
