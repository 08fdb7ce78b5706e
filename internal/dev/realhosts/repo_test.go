//go:build hosts && linux

package realhosts

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/errlog-dev/errlog/internal/dev/testenv"
)

// repo is a scratch repository with a home folder of its own.
type repo struct {
	*testing.T
	dir, home string
	env       []string
}

func newRepo(t *testing.T) *repo {
	r := &repo{T: t, dir: t.TempDir(), home: t.TempDir()}
	r.env = append(testenv.GitVars(r.home), "PATH="+os.Getenv("PATH"), "LANG=C.UTF-8", "SHELL=/bin/bash")
	r.run("git", "init", "-q")
	return r
}

// write takes a path that is absolute or in the repository.
func (r *repo) write(name, text string) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(r.dir, name)
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		r.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		r.Fatal(err)
	}
}

func (r *repo) command(argv ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(r.Context(), 3*time.Minute)
	r.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = r.dir, r.env, 5*time.Second
	return cmd
}

func (r *repo) run(argv ...string) string {
	r.Helper()
	out, err := r.command(argv...).CombinedOutput()
	if err != nil {
		r.Fatalf("%q: %v\n%s", argv, err, out)
	}
	return string(out)
}
