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

// Verify reports whether git would run errlog for a hook, here and now. It reads
// the hooks and their managers' settings, and runs none of them.
func Verify(ctx context.Context, root string, name Name) Status {
	p := projectAt(root)
	if !p.InGit {
		return Status{Problem: "this is not a git repository", Mend: "run git init, then errlog init"}
	}
	dirs, err := p.Dirs(ctx)
	if err != nil {
		return Failure(err, "check core.hooksPath, and that git works in this folder")
	}
	at := siteOf(p, dirs, name)
	s := at.trace()
	if !s.Live {
		return s
	}
	if problem, mend := at.owner().skipped(ctx, at); problem != "" {
		return Status{Problem: problem, Mend: mend}
	}
	if !canFindErrlog(ctx, p) {
		return broken("put errlog on PATH, or "+name.mend(), "the %s hook cannot find errlog", name)
	}
	return s
}

func siteOf(p *project.Project, dirs git.Dirs, name Name) site {
	return site{p, dirs, name, readHook(filepath.Join(dirs.Hooks, name.file()))}
}

func broken(mend, format string, args ...any) Status {
	return Status{Problem: fmt.Sprintf(format, args...), Mend: mend}
}

func (n Name) mend() string {
	if !n.isGate() {
		return "run errlog work install-hook"
	}
	return "run errlog init"
}

// trace follows a hook from the file that git runs to the call of errlog.
func (at site) trace() Status {
	name, file, owner := at.name, at.file, at.owner()
	where := Shown(at.p.Root, file.path)
	_, private := within(at.dirs.Common, at.dirs.Hooks)
	_, inside := within(at.p.Root, at.dirs.Hooks)

	s := Status{Live: true, Via: where}
	switch {
	case owner.name != "":
		s = owner.calls(at)
		if s.Live {
			s.Via = owner.name
		}
	case name.calledIn(string(file.data)):
		if file.isShim() {
			s.script = file.data
		} else if name.isGate() && name.ignoredIn(string(file.data)) {
			return broken("end that line with: || exit", "%s runs errlog, and goes on when it refuses", where)
		}
	case at.dirs.Hooks == os.DevNull:
		return broken("unset it, then run errlog init; git config --show-origin core.hooksPath says where it is set",
			"core.hooksPath is %s, which turns all hooks off", at.dirs.Hooks)
	case !private && !inside:
		return broken(fmt.Sprintf(`add this line to %s and make it executable: errlog hook %s "$@" || exit`, where, name),
			"core.hooksPath is %s, outside this repository, and errlog writes nothing there", at.dirs.Hooks)
	case !file.exists:
		return broken(name.mend(), "the %s hook is not installed in this clone", name)
	default:
		return broken(name.mend(), "%s does not run errlog", where)
	}
	if s.Live && !file.runs {
		return broken("run chmod +x "+text.ShellQuote(where), "%s is not executable, so git skips it", where)
	}
	return s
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
