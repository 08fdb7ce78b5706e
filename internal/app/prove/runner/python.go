package runner

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var pythonProjectFiles = []string{"pyproject.toml", "setup.cfg", "setup.py", "pytest.ini", "tox.ini"}

func pytestCommand(j *job) ([]string, string) {
	python, isVirtual := j.python()
	has, asked := j.pytest[python]
	if !asked {
		probe := exec.CommandContext(j.ctx, python, "-B", "-c", "import importlib.util as u, sys; sys.exit(not u.find_spec('pytest'))")
		probe.Dir = j.Own
		has = probe.Run() == nil
		j.pytest[python] = has
	}
	args := []string{python, "-m", "pytest"}
	if !has {
		if _, err := exec.LookPath("pytest"); err != nil || isVirtual {
			return nil, ""
		}
		args = []string{"pytest"} // installed apart, as by pipx
	}
	dir, _ := j.nearest(pythonProjectFiles...)
	j.env = j.selection(python)
	// A project's -x would stop at the first failure. Its -m holds, since what that leaves out is often slow.
	return append(args, j.within(dir), "-p", "errlog_report", "--color=no", "--maxfail=0"), dir
}

func unittestCommand(j *job) ([]string, string) {
	python, _ := j.python()
	dir, _ := j.nearest(pythonProjectFiles...)
	j.env = j.selection(python)
	return []string{python, "-m", "errlog_report", j.within(dir)}, dir
}

// selection tells the helper which tests to run, and where to report. A virtual environment's programs go on PATH.
func (j *job) selection(python string) []string {
	env := []string{"ERRLOG_REPORT=" + j.report(), "ERRLOG_TESTS=" + strings.Join(j.names, "\n")}
	if filepath.IsAbs(python) {
		env = append(env, "PATH="+filepath.Dir(python)+string(filepath.ListSeparator)+os.Getenv("PATH"))
	}
	return env
}

// python finds the interpreter: that of the active virtual environment, of the project's own, or on PATH.
func (j *job) python() (program string, isVirtual bool) {
	environments := []string{os.Getenv("VIRTUAL_ENV")}
	for _, dir := range j.folders() {
		for _, name := range []string{".venv", "venv", "env"} {
			environments = append(environments, filepath.Join(j.Origin, filepath.FromSlash(dir), name))
		}
	}
	for _, env := range environments {
		for _, bin := range []string{"bin", "Scripts"} {
			if program, err := exec.LookPath(filepath.Join(env, bin, "python")); err == nil && env != "" {
				return program, true
			}
		}
	}
	if _, err := exec.LookPath("python3"); err == nil {
		return "python3", false
	}
	return "python", false
}

// pythonEnv makes any Python that a test starts import the copy's code, and keep no bytecode.
// Bytecode is checked by a file's size and second, so a fix of the same length could go unseen.
func (j *job) pythonEnv() []string {
	paths := []string{j.helper("")}
	// With the package under src, an installed copy of it would be imported in its place.
	if dir, ok := j.nearest(pythonProjectFiles...); ok {
		src := filepath.Join(j.path(dir), "src")
		if _, err := os.Stat(filepath.Join(src, "__init__.py")); err != nil {
			paths = append(paths, src)
		}
	}
	paths = slices.Concat(paths, filepath.SplitList(os.Getenv("PYTHONPATH")))
	return []string{
		"PYTHONPATH=" + strings.Join(paths, string(filepath.ListSeparator)), "PYTHONDONTWRITEBYTECODE=1",
		"ERRLOG_ORIGIN=" + j.Origin, "ERRLOG_COPY=" + j.Root,
	}
}
