//go:build bench && unix

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/internal/text"
)

// unique, in a command's input, becomes another word at each run.
const unique = "@UNIQUE@"

func vary(s string) string { return strings.ReplaceAll(s, unique, fmt.Sprint(time.Now().UnixMicro())) }

// command is a process to run, and what shows that it did its job.
type command struct {
	in    *repo
	argv  []string
	stdin string
	env   []string

	exit int
	want string // in its output; if empty, it must print nothing

	writes   bool           // the fixture is restored after each run
	uncached bool           // errlog's caches are removed before each run
	before   func(*command) // untimed, before each run
	after    func() error   // untimed: checks what the output cannot show
}

// sample is one run's cost.
type sample struct {
	time time.Duration
	peak int // bytes, of the largest process
}

func (c command) fed(stdin string) command { c.stdin = stdin; return c }
func (c command) exits(code int) command   { c.exit = code; return c }
func (c command) cold() command            { c.uncached = true; return c }
func (c command) writing() command         { c.writes = true; return c }

// leaves checks that each run wrote want to a file.
func (c command) leaves(name, want string) command {
	c.writes = true
	c.after = func() error {
		if !strings.Contains(c.in.read(name), want) {
			return fmt.Errorf("%s does not hold %q", name, want)
		}
		return nil
	}
	return c
}

// following runs errlog with these arguments, untimed, before each run.
func (c command) following(args ...string) command {
	c.writes = true
	c.before = func(*command) {
		argv := []string{"errlog"}
		for _, arg := range args {
			argv = append(argv, vary(arg))
		}
		c.in.do(argv...)
	}
	return c
}

const (
	// anyExit is for a verdict on real commits, which is not known beforehand: it stands for 0 or 1.
	anyExit = -1
	// anyOutput is for a hook that may or may not have something to say about a real file.
	anyOutput = "*"
)

// coldNote is the progress that a slow first run shows.
const coldNote = "errlog: reading the fixes in history...\n"

// run runs the command once, and fails unless it did its job.
func (c command) run() (s sample, err error) {
	if c.writes {
		defer func() {
			err = cmp.Or(c.in.takeErr(), err)
			c.in.restore()
			err = cmp.Or(err, c.in.takeErr())
		}()
	}
	if c.uncached {
		c.in.remove(cacheDir)
		c.in.remove(stateDir)
	}
	if c.before != nil {
		c.before(&c)
	}
	if err := c.in.takeErr(); err != nil {
		return s, err
	}
	s, exit, out, err := c.clock()
	switch {
	case err != nil:
	case exit != c.exit && (c.exit != anyExit || exit > 1):
		err = fmt.Errorf("exit code %d, not %d", exit, c.exit)
	case c.want == "" && out != "" && out != coldNote:
		err = fmt.Errorf("%d bytes of output, not silence", len(out))
	case c.want != anyOutput && !strings.Contains(out, c.want):
		err = fmt.Errorf("no %q in its output", c.want)
	case c.after != nil:
		err = c.after()
	}
	if err != nil {
		return s, fmt.Errorf("%s: %w\n%s", strings.Join(c.argv, " "), err, text.Clip(out, 600))
	}
	return s, nil
}

func (c command) clock() (s sample, exit int, output string, err error) {
	figures, w, err := os.Pipe()
	if err != nil {
		return s, 0, "", err
	}
	defer figures.Close()
	cmd := c.in.process(append([]string{c.in.b.bin("stopwatch")}, c.argv...))
	cmd.Env = append(cmd.Env, c.env...)
	cmd.Stdin = strings.NewReader(vary(c.stdin))
	cmd.ExtraFiles = []*os.File{w}
	out, err := cmd.CombinedOutput()
	_ = w.Close()
	if err == nil {
		_, err = fmt.Fscan(figures, &exit, &s.time, &s.peak)
	}
	return s, exit, string(out), err
}

// gitProcesses counts the git commands of one run.
func (c command) gitProcesses() (int, error) {
	const trace = ".git/trace"
	c.in.write(trace, "")
	c.env = append([]string{"GIT_TRACE=" + c.in.file(trace)}, c.env...)
	_, err := c.run()
	return strings.Count(c.in.read(trace), "trace: built-in: git "), cmp.Or(err, c.in.takeErr())
}

// feed runs an untimed step with an input, and returns what it printed.
func (r *repo) feed(stdin io.Reader, argv ...string) string {
	if r.err != nil {
		return ""
	}
	cmd := r.process(argv)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = stdin, &stderr
	out, err := cmd.Output()
	if err != nil {
		r.err = fmt.Errorf("%s in %s: %w\n%s", strings.Join(argv, " "), r.id(), err, text.Clip(stderr.String()+string(out), 600))
	}
	return strings.TrimSpace(string(out))
}

func (r *repo) do(argv ...string) string { return r.feed(nil, argv...) }

func (r *repo) git(args ...string) string { return r.do(append([]string{"git"}, args...)...) }

// process has the fixture's folder and home, and nothing of the user's environment.
func (r *repo) process(argv []string) *exec.Cmd {
	name := argv[0]
	if name == "errlog" {
		name = r.b.bin(name)
	}
	cmd := exec.Command(name, argv[1:]...)
	cmd.Dir, cmd.Env = r.file(""), r.environ()
	return cmd
}
