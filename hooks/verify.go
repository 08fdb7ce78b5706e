package hooks

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/templates"
)

// Status says whether git runs errlog for a hook.
type Status struct {
	Live bool `json:"live"`
	// Via is the hook's file, or the manager that runs it.
	Via string `json:"via,omitempty"`
	// Problem and Mend are one line each, set when the hook is not live.
	Problem string `json:"problem,omitempty"`
	Mend    string `json:"mend,omitempty"`

	script []byte // the shim, if one does the job
}

// Failure is an error as a status. The error's own hint, if it has one, is the mend.
func Failure(err error, mend string) Status {
	return Status{Problem: text.Line(err.Error()), Mend: cmp.Or(append(hint.Of(err), mend)...)}
}

// Verify reports on a hook. It runs git once, and again if errlog is not on PATH.
func Verify(ctx context.Context, root string, name Name) Status {
	p := projectAt(root)
	if !p.InGit {
		return Status{Problem: "this is not a git repository", Mend: "run git init, then errlog init"}
	}
	dirs, err := p.Dirs(ctx)
	if err != nil {
		return Failure(err, "check core.hooksPath, and that git works in this folder")
	}
	s := trace(p, dirs, name)
	if s.Live && !canFindErrlog(ctx, p) {
		return Status{Problem: "the " + string(name) + " hook cannot find errlog", Mend: "put errlog on PATH, or " + name.mend()}
	}
	return s
}

func (n Name) mend() string {
	if !n.isGate() {
		return "run errlog work install-hook"
	}
	return "run errlog init"
}

// trace follows a hook from the file that git runs to the call of errlog.
func trace(p *project.Project, dirs git.Dirs, name Name) Status {
	file := readHook(filepath.Join(dirs.Hooks, name.file()))
	where := Shown(p.Root, file.path)
	broken := func(mend, format string, args ...any) Status {
		return Status{Problem: fmt.Sprintf(format, args...), Mend: mend}
	}
	husky, viaHusky := huskyDir(p, dirs)
	_, private := within(dirs.Common, dirs.Hooks)
	_, inside := within(p.Root, dirs.Hooks)
	calls := name.calledIn(string(file.data))
	call := "errlog hook " + string(name) + " "

	switch {
	case viaHusky && !name.calledIn(readText(p, husky+"/"+name.file())):
		return broken(name.mend(), "%s/%s does not run errlog", husky, name.file())
	case viaHusky && !file.exists:
		return broken("run npx husky (or npm install) in this work tree", "husky's %s is missing", where)
	case dirs.Hooks == os.DevNull:
		return broken("unset it, then run errlog init; git config --show-origin core.hooksPath says where it is set",
			"core.hooksPath is %s, which turns all hooks off", dirs.Hooks)
	case !private && !inside && !calls:
		return broken(fmt.Sprintf("add this line to %s and make it executable: %s", where, call+`"$@" || exit`),
			"core.hooksPath is %s, outside this repository, and errlog writes nothing there", dirs.Hooks)
	case !file.exists:
		return broken(name.mend(), "the %s hook is not installed in this clone", name)
	case !file.runs && (calls || viaHusky || file.isLefthook() || file.isPreCommit()):
		return broken("run chmod +x "+text.ShellQuote(where), "%s is not executable, so git skips it", where)
	case viaHusky:
		return Status{Live: true, Via: "husky"}
	case file.isShim() && calls:
		return Status{Live: true, Via: where, script: file.data}
	case calls:
		return Status{Live: true, Via: where}
	case file.isLefthook() && inLefthook(p, name):
		return Status{Live: true, Via: "lefthook"}
	case file.isLefthook():
		run := call + templates.LefthookArgs(name.template())
		return broken(fmt.Sprintf("%s, or give its %s a command that runs: %s", name.mend(), name, run), "lefthook does not run errlog for %s", name)
	case file.isPreCommit() && (name == CommitMsg && inPreCommit(p) || runsLegacy(file, name)):
		return Status{Live: true, Via: "pre-commit"}
	}
	return broken(name.mend(), "%s does not run errlog", where)
}

func runsLegacy(preCommit hookFile, name Name) bool {
	legacy := readHook(preCommit.path + legacySuffix)
	return legacy.runs && name.calledIn(string(legacy.data))
}

// canFindErrlog looks for the program as the hooks do.
func canFindErrlog(ctx context.Context, p *project.Project) bool {
	return isProgram("errlog") || isProgram(recordedProgram(ctx, p))
}

func recordedProgram(ctx context.Context, p *project.Project) string {
	path, _ := p.Git.Line(ctx, "config", keyPath)
	return path
}

func isProgram(name string) bool {
	_, err := exec.LookPath(filepath.FromSlash(name))
	return err == nil
}
