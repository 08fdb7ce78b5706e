// Package runner runs the named tests of one file with the project's own test
// runner, and reads what became of each.
package runner

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/internal/sys/proc"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// runner is one row of the table.
type runner struct {
	name       string
	extensions []string
	// command gives the command line and its folder, or nil if the file is not this runner's.
	command func(*job) (args []string, dir string)
	// read lists the tests that began, from the report file or from what was printed.
	read func(j *job, report, printed []byte) []testCase
}

var scripts = []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}

// runners is in the order in which they are tried.
var runners = []runner{
	{"go test", []string{".go", ".txtar", ".txt"}, goCommand, readGo},
	{"pytest", []string{".py"}, pytestCommand, readLines},
	{"unittest", []string{".py"}, unittestCommand, readLines},
	{"node", scripts, nodeCommand, readLines},
	{"Vitest", scripts, vitestCommand, readJest},
	{"Jest", scripts, jestCommand, readJest},
	{"cargo test", []string{".rs"}, cargoCommand, readCargo},
}

// ErrUnknown is the error for a file that no runner of the table takes.
var ErrUnknown = errors.New("errlog knows no test runner for this file")

// maxText is the most that is read of a file, or of what a run prints.
const maxText = 32 << 20

// State is what became of a test in one run.
type State string

// The states. The helpers write the same words.
const (
	Passed  State = "passed"
	Failed  State = "failed"
	Skipped State = "skipped"
	Unbuilt State = "unbuilt" // it failed to build or to import
	Absent  State = "absent"  // the runner did not find it
	Hung    State = "hung"    // it was ended at the time limit
	started State = "started"
)

// Outcome is a test's state, with what it printed if it did not pass.
type Outcome struct {
	State  State
	Output string
}

// testCase is one thing that a runner reports. A test with parameters has several.
type testCase struct {
	Name   string `json:"name"` // with "::" between nested names
	State  State  `json:"state"`
	Output string `json:"output"`
}

// Place is where tests run.
type Place struct {
	Root   string // the scratch copy
	Origin string // the work tree that it is a copy of
	Own    string // a folder for the helpers and the report
	Cache  string // a folder for built dependencies, which outlasts the copy
	Env    []string
	// Command, if there is one, runs in place of any runner, in Dir from the root.
	Command []string
	Dir     string
	// WithoutFix is true while the copy lacks the fix. Tests that do not build may then be cut out of it.
	WithoutFix bool

	pytest map[string]bool // whether each Python that was asked has it
}

// job is one run of one file.
type job struct {
	*Place
	ctx    context.Context
	file   string // from the root
	source string
	names  []string
	// alone asks for nothing but the one named test, even of a runner that does best with whole files.
	alone bool
	env   []string
}

// Run runs the named tests of a file, and gives an outcome for each. The empty name stands for them all.
func (p *Place) Run(ctx context.Context, file string, names []string, limit time.Duration) ([]Outcome, error) {
	j := &job{Place: p, ctx: ctx, file: file, names: names}
	j.source = j.text(file)
	outcomes, err := j.run(limit)
	if err == nil && p.WithoutFix && p.Command == nil && path.Ext(file) == ".go" {
		outcomes, err = j.runWhatBuilds(outcomes, limit)
	}
	if err != nil || len(names) == 1 || p.Command != nil {
		return outcomes, err
	}
	// A test that crashes or hangs takes the rest with it, so each of those gets a run of its own.
	for i, name := range names {
		if outcomes[i].State != started && outcomes[i].State != Hung {
			continue
		}
		j.names, j.alone, j.env = []string{name}, true, nil
		own, err := j.run(limit)
		if err != nil {
			return nil, err
		}
		outcomes[i] = own[0]
	}
	return outcomes, nil
}

func (j *job) run(limit time.Duration) ([]Outcome, error) {
	r, args, dir := j.choose()
	if args == nil {
		return nil, ErrUnknown
	}
	if err := os.Remove(j.report()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(j.ctx, limit)
	defer cancel()
	var printed capped
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = j.path(dir), &printed, &printed
	cmd.Env = slices.Concat(j.Env, j.pythonEnv(), j.env, []string{"PWD=" + cmd.Dir, "CARGO_TARGET_DIR=" + filepath.Join(j.Cache, "cargo")})
	err := proc.RunTree(cmd)
	switch {
	case j.ctx.Err() != nil:
		return nil, j.ctx.Err()
	case cmd.ProcessState == nil && errors.Is(err, fs.ErrNotExist) && j.Command != nil:
		return slices.Repeat([]Outcome{{Unbuilt, err.Error()}}, len(j.names)), nil
	case cmd.ProcessState == nil:
		return nil, hint.Add(fmt.Errorf("starting %s for %s: %w", r.name, j.file, err), "install it, or give the command that runs the test after --")
	}

	rest := Outcome{Output: j.relative(plainOutput(printed.Bytes()))}
	if ctx.Err() != nil {
		rest.State = Hung
	}
	code := cmd.ProcessState.ExitCode()
	if j.Command != nil {
		rest.State = cmp.Or(rest.State, byExitCode(code))
		return slices.Repeat([]Outcome{rest}, len(j.names)), nil
	}
	report, _ := os.ReadFile(j.report()) // there is none if no test began
	return j.outcomes(r.read(j, report, printed.Bytes()), rest, code), nil
}

func byExitCode(code int) State {
	const cannotRun, notFound = 126, 127 // as shells exit
	switch code {
	case 0:
		return Passed
	case cannotRun, notFound:
		return Unbuilt
	}
	return Failed
}

// outcomes gives each test the outcome of its cases. One that never ended gets rest, which is that of the whole run.
func (j *job) outcomes(cases []testCase, rest Outcome, exitCode int) []Outcome {
	outcomes := make([]Outcome, len(j.names))
	for i, name := range j.names {
		own := j.casesOf(name, cases)
		o := sum(own)
		switch {
		case o.State != started:
			o.Output = j.relative(o.Output)
		case rest.State == Hung:
			o = rest
		case exitCode == 0:
			o = Outcome{Absent, rest.Output}
		case len(cases) == 0:
			o = Outcome{Unbuilt, rest.Output}
		case len(j.names) > 1: // it gets a run of its own
		case len(own) == 0:
			o = Outcome{Absent, rest.Output}
		default: // it crashed
			o = Outcome{Failed, rest.Output}
		}
		outcomes[i] = o
	}
	return outcomes
}

func (j *job) choose() (r runner, args []string, dir string) {
	if j.Command != nil {
		for _, arg := range j.Command {
			args = append(args, strings.ReplaceAll(arg, j.Origin+string(filepath.Separator), j.Root+string(filepath.Separator)))
		}
		return runner{name: "the command"}, args, j.Dir
	}
	for _, r := range runners {
		if slices.Contains(r.extensions, path.Ext(j.file)) {
			if args, dir := r.command(j); args != nil {
				return r, args, dir
			}
		}
	}
	return runner{}, nil, ""
}

// sum gives the worst outcome among a test's cases, or started if not all have ended.
func sum(cases []testCase) Outcome {
	ended := map[string]bool{}
	for _, c := range cases {
		ended[c.Name] = ended[c.Name] || c.State != started
	}
	for _, state := range []State{Failed, Unbuilt, started, Passed, Skipped} {
		for _, c := range cases {
			if c.State == state && (state != started || !ended[c.Name]) {
				return Outcome{state, c.Output}
			}
		}
	}
	return Outcome{State: started}
}

// readLines reads the report of the helpers: a testCase on each line.
func readLines(_ *job, report, _ []byte) []testCase {
	var cases []testCase
	for line := range bytes.Lines(report) {
		var c testCase
		if json.Unmarshal(line, &c) == nil {
			cases = append(cases, c)
		}
	}
	return cases
}

func (j *job) report() string { return filepath.Join(j.Own, "report") }

// path is where a file of the project stands in the copy.
func (p *Place) path(name string) string { return filepath.Join(p.Root, filepath.FromSlash(name)) }

// text is a file of the copy, or nothing.
func (p *Place) text(name string) string {
	source, _ := safefile.Dir(p.Root).ReadText(name, maxText)
	return source
}

// relative takes the copy's own folder out of the paths in some output.
func (p *Place) relative(output string) string {
	return strings.NewReplacer("file://"+p.Root+"/", "", p.Root+string(filepath.Separator), "", filepath.ToSlash(p.Root)+"/", "").Replace(output)
}

// folders lists the folders above the file, nearest first.
func (j *job) folders() []string {
	dirs := []string{path.Dir(j.file)}
	for last := dirs[0]; last != "."; {
		last = path.Dir(last)
		dirs = append(dirs, last)
	}
	return dirs
}

// nearest finds the nearest folder above the file that holds one of these names.
func (j *job) nearest(names ...string) (dir string, ok bool) {
	for _, dir := range j.folders() {
		for _, name := range names {
			if _, err := os.Stat(j.path(path.Join(dir, name))); err == nil {
				return dir, true
			}
		}
	}
	return ".", false
}

// within is the file's path from one of the folders above it.
func (j *job) within(dir string) string { return strings.TrimPrefix(j.file, dir+"/") }

//go:embed helpers/*.py helpers/*.mjs
var helpers embed.FS

// Prepare writes the helpers that make Python and node report their tests.
func (p *Place) Prepare() error {
	p.pytest = map[string]bool{}
	return os.CopyFS(p.Own, helpers)
}

func (p *Place) helper(name string) string { return filepath.Join(p.Own, "helpers", name) }

// capped keeps the start of what a run prints, so that a test which prints for ever fills no memory.
type capped struct{ buffer bytes.Buffer }

func (c *capped) Write(data []byte) (int, error) {
	c.buffer.Write(data[:min(len(data), maxText-c.buffer.Len())])
	return len(data), nil
}

func (c *capped) Bytes() []byte { return c.buffer.Bytes() }
