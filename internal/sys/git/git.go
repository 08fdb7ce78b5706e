// Package git is the one place that runs the git program. It uses plumbing, so
// that personal settings change no answer.
package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/errlog-dev/errlog/internal/text/hint"
)

// Repo runs git in a folder.
type Repo struct {
	Dir string
	// Env is added to this process's environment. A name with no "=" is removed from it.
	Env []string
	// Frugal is for reading a whole history. It keeps git from mapping all of a large pack,
	// at little cost in time, and lets it hold its output back until it has a block to write.
	Frugal bool
}

// Error is a git command that ran and failed.
type Error struct {
	Args   []string
	Code   int
	Stderr string
}

func (e *Error) Error() string {
	said := strings.TrimSpace(e.Stderr)
	if said == "" {
		said = fmt.Sprintf("exit status %d", e.Code)
	}
	args := e.Args
	for len(args) > 2 && args[0] == "-c" {
		args = args[2:]
	}
	return fmt.Sprintf("git %s: %s", args[0], said)
}

// Exited reports whether err is git ending with this code.
func Exited(err error, code int) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}

var program = sync.OnceValues(func() (string, error) {
	path, err := exec.LookPath("git")
	if err != nil {
		return "", hint.Add(fmt.Errorf("cannot run git: %w", err), "install git, or put it on PATH")
	}
	return path, nil
})

func (r Repo) command(ctx context.Context, stdin io.Reader, args []string) (*exec.Cmd, error) {
	path, err := program()
	if err != nil {
		return nil, err
	}
	if r.Frugal {
		args = append([]string{"-c", "core.packedGitLimit=128m", "-c", "core.packedGitWindowSize=16m", "-c", "core.deltaBaseCacheLimit=64m"}, args...)
	}
	cmd := exec.CommandContext(ctx, path, args...)
	if runtime.GOOS != "windows" {
		// Git removes its lock files when interrupted, and leaves them when killed.
		cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	}
	cmd.Dir, cmd.Stdin, cmd.Stderr = r.Dir, stdin, new(bytes.Buffer)
	cmd.Env = append(r.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_REPLACE_OBJECTS=1")
	return cmd, nil
}

// Environ is this process's environment, changed as Env says.
func (r Repo) Environ() []string {
	env := os.Environ()
	for _, v := range r.Env {
		if strings.Contains(v, "=") {
			env = append(env, v)
		} else {
			env = slices.DeleteFunc(env, func(set string) bool { return strings.HasPrefix(set, v+"=") })
		}
	}
	return env
}

func failure(cmd *exec.Cmd, err error) error {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return &Error{Args: cmd.Args[1:], Code: exit.ExitCode(), Stderr: fmt.Sprint(cmd.Stderr)}
	}
	return err
}

// Run returns what git prints, even when it fails.
func (r Repo) Run(ctx context.Context, args ...string) ([]byte, error) {
	return r.Input(ctx, nil, args...)
}

// Input is Run with a standard input.
func (r Repo) Input(ctx context.Context, stdin io.Reader, args ...string) ([]byte, error) {
	cmd, err := r.command(ctx, stdin, args)
	if err != nil {
		return nil, err
	}
	out, err := cmd.Output()
	return out, failure(cmd, err)
}

// Line is Run for an answer of one line.
func (r Repo) Line(ctx context.Context, args ...string) (string, error) {
	out, err := r.Run(ctx, args...)
	return strings.TrimRight(string(out), "\r\n"), err
}

// Stream hands git's output to read as it comes. Git is stopped if read fails.
func (r Repo) Stream(ctx context.Context, stdin io.Reader, read func(*bufio.Reader) error, args ...string) error {
	cmd, err := r.command(ctx, stdin, args)
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if r.Frugal {
		// Git would otherwise write to the pipe once for each commit, which adds half to a walk of the history.
		cmd.Env = append(cmd.Env, "GIT_FLUSH=0")
		widen(out)
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	readErr := read(bufio.NewReaderSize(out, 64<<10))
	if readErr == nil {
		_, readErr = io.Copy(io.Discard, out)
	}
	_ = out.Close()
	// When the output stops short, git's own words say why.
	err = failure(cmd, cmd.Wait())
	if readErr == nil || (err != nil && (errors.Is(readErr, io.EOF) || errors.Is(readErr, io.ErrUnexpectedEOF))) {
		return err
	}
	return readErr
}

// Fields splits the output of a command run with -z.
func Fields(out []byte) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}
