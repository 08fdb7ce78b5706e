package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/errlog-dev/errlog/internal/dev/testenv"
)

var update = flag.Bool("update", false, "rewrite the expected files in scripts and the generated docs")

// Test files add to these from their init functions.
var (
	// scriptPrograms are on each script's PATH.
	scriptPrograms = map[string]func(){"errlog": main}
	// scriptCommands run inside the test process.
	scriptCommands = map[string]func(ts *testscript.TestScript, neg bool, args []string){
		"exits": exits, "write": write,
	}
)

func TestMain(m *testing.M) { testscript.Main(m, scriptPrograms) }

func TestScript(t *testing.T) { runScripts(t, "testdata/script") }

// runScripts runs each script in an empty $WORK, with a scratch home beside it
// and only errlog, git, go and the system's own tools on PATH.
func runScripts(t *testing.T, dir string, morePath ...string) {
	t.Helper()
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	// The scripts that prove a fix run go test, which would otherwise build the standard library each time.
	goEnv, err := exec.Command("go", "env", "GOROOT", "GOCACHE", "GOFLAGS").Output()
	if err != nil {
		t.Fatal(err)
	}
	goVars := strings.Split(strings.ReplaceAll(string(goEnv), "\r", ""), "\n")
	morePath = append(morePath, filepath.Join(goVars[0], "bin"))
	testscript.Run(t, testscript.Params{
		Dir: dir, Cmds: scriptCommands, RequireExplicitExec: true, UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			scratch := t.TempDir()
			for _, v := range testenv.GitVars(scratch) {
				name, value, _ := strings.Cut(v, "=")
				env.Setenv(name, value)
			}
			path := append([]string{filepath.SplitList(env.Getenv("PATH"))[0], filepath.Dir(git)}, morePath...)
			env.Setenv("PATH", strings.Join(append(path, systemPath(git)...), string(os.PathListSeparator)))
			env.Setenv("GOCACHE", goVars[1])
			env.Setenv("GOFLAGS", goVars[2])
			env.Setenv("TODAY", time.Now().UTC().Format(time.DateOnly))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			if format := os.Getenv("GIT_DEFAULT_REF_FORMAT"); format != "" {
				env.Setenv("GIT_DEFAULT_REF_FORMAT", format)
			}
			const gitconfig = "[init]\ndefaultBranch = main\n[advice]\ndetachedHead = false\n[maintenance]\nauto = false\n"
			return os.WriteFile(filepath.Join(scratch, ".gitconfig"), []byte(gitconfig), 0o600)
		},
	})
}

// systemPath is where sh and its tools are. On Windows they come with git.
func systemPath(git string) []string {
	up := filepath.Dir(filepath.Dir(git))
	return []string{"/usr/bin", "/bin", filepath.Join(up, "usr", "bin"), filepath.Join(up, "..", "usr", "bin")}
}

// exits CODE PROGRAM ARG... runs a program and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// write [-a] FILE TEXT writes or appends text with Go's escapes, and makes the file's folder.
func write(ts *testscript.TestScript, _ bool, args []string) {
	old := ""
	if args[0] == "-a" {
		args = args[1:]
		old = ts.ReadFile(args[0])
	}
	data, err := unescape(args[1], ts.Getenv("WORK"))
	ts.Check(err)
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o777))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(old+data), 0o666))
}

// unescape reads Go's escapes. On Windows $WORK has backslashes, which are none; as slashes they also suit sh and JSON.
func unescape(s, work string) (string, error) {
	s = strings.ReplaceAll(s, work, strings.ReplaceAll(work, `\`, "/"))
	return strconv.Unquote(`"` + strings.ReplaceAll(s, `"`, `\"`) + `"`)
}

func TestScriptsMayWriteAWindowsPath(t *testing.T) {
	got, err := unescape(`cd C:\Users\run/repo\n`, `C:\Users\run`)
	if got != "cd C:/Users/run/repo\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
