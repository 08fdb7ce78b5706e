package setup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/hooks"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/app/hookfailure"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/lint"
)

// State is how a check came out.
type State string

// Only Fail makes a command fail.
const (
	OK   State = "ok"
	Warn State = "warn"
	Fail State = "fail"
)

// Check is one thing that was looked at.
type Check struct {
	Name   string `json:"name"`
	State  State  `json:"state"`
	Detail string `json:"detail"`
	Mend   string `json:"mend,omitempty"`
}

// Failed reports whether any check failed.
func Failed(checks []Check) bool {
	return slices.ContainsFunc(checks, func(c Check) bool { return c.State == Fail })
}

// Doctor checks everything that init sets up in the project around dir.
func Doctor(ctx context.Context, dir, log string) ([]Check, error) {
	settings := Check{"settings", OK, "valid", ""}
	p, err := project.Open(dir, log)
	if err != nil {
		settings = FromError("settings", Fail, err, "correct "+gate.SettingsFile)
		if p, err = project.Find(dir, log); err != nil {
			return nil, err
		}
	}
	return slices.Concat([]Check{settings, checkLog(p, Fail)}, checkGit(ctx, p, Fail, true), checkAgents(ctx, p)), nil
}

// checkInit fails only where init has not done its own job. A log with errors, or a
// folder outside git, is only a warning: init did not cause either.
func checkInit(ctx context.Context, p *project.Project, prove bool) []Check {
	checks := append([]Check{checkLog(p, Warn)}, checkGit(ctx, p, Warn, prove)...)
	if prove {
		for _, h := range hooks.Hosts() {
			if h.Has(p.Root, hooks.Memory) {
				checks = append(checks, checkHost(ctx, p, h, Warn))
			}
		}
	}
	return checks
}

// FromStatus is a hook's status as a check: in the state bad unless it is live, and with the detail good if it is.
func FromStatus(name string, s hooks.Status, bad State, good string) Check {
	if !s.Live {
		return Check{name, bad, "not live: " + s.Problem, s.Mend}
	}
	return Check{name, OK, good, ""}
}

func checkGit(ctx context.Context, p *project.Project, outside State, prove bool) []Check {
	gate, trial := gateTrial(ctx, p)
	if !p.InGit {
		return []Check{FromStatus("gate", gate, outside, "")}
	}
	commit := FromStatus("gate", gate, Fail, "live through "+gate.Via)
	if gate.Live && prove {
		if err := hooks.Prove(ctx, p.Root, gate, trial); err != nil {
			commit = Check{"gate", Fail, "not live: " + err.Error(), "make sure that the errlog on PATH is this one, then run errlog init"}
		} else {
			commit.Detail += "; a trial refused an unlogged fix and took a logged one"
		}
	}
	push := hooks.Verify(ctx, p.Root, hooks.PrePush)
	return []Check{
		commit,
		FromStatus("pre-push", push, Fail, "live through "+push.Via),
		FromStatus("merging", hooks.VerifyMergeDriver(ctx, p.Root, p.Config.Log.File), Warn, "git merges the log entry by entry"),
	}
}

func checkHost(ctx context.Context, p *project.Project, h hooks.Host, bad State) Check {
	s := hooks.VerifyAgent(ctx, p.Root, h)
	return FromStatus(h.Name, s, bad, "live through "+s.Via+"; a trial denied git commit -n")
}

func checkAgents(ctx context.Context, p *project.Project) []Check {
	var checks []Check
	for _, h := range hooks.Hosts() {
		if h.Has(p.Root, hooks.Memory) {
			checks = append(checks, checkHost(ctx, p, h, Fail))
		} else if h.IsUsed(p.Root) {
			checks = append(checks, checkHost(ctx, p, h, Warn))
		}
	}
	if f, ok := hookfailure.Last(p); ok {
		detail := "last failed at " + f.Time.Format(time.DateTime+" MST") + ": " + text.Line(f.Message)
		checks = append(checks, Check{"agent hook", Warn, detail, "once the cause is mended, delete " + project.CacheDir + " to clear this"})
	}
	return checks
}

func checkLog(p *project.Project, bad State) Check {
	file := p.Config.Log.File
	log, err := errorlog.Load(p)
	if errors.Is(err, errorlog.ErrNoLog) {
		return Check{"log", bad, file + " is missing", "run errlog init"}
	} else if err != nil {
		return FromError("log", bad, err, "mend the file")
	}
	findings := lint.Check(log, p.Config.Log.Statuses)
	if slices.ContainsFunc(findings, func(f lint.Finding) bool { return f.Rule == "not-a-log" && f.File == file }) {
		return Check{"log", bad, file + " is not an error log", "if it serves another purpose, give the log another name: errlog init --log NAME.txt"}
	}
	faults, warnings := lint.Count(findings)
	detail := fmt.Sprintf("%s has %s, %s and %s", file, text.Count(log.Len(), "entry", "entries"),
		text.Count(faults, "error", "errors"), text.Count(warnings, "warning", "warnings"))
	if faults > 0 {
		return Check{"log", bad, detail, "run errlog lint to see them; a commit that changes the log is refused until they are mended"}
	}
	return Check{"log", OK, detail, ""}
}

// FromError is an error as a check. The error's own hint, if it has one, is the mend.
func FromError(name string, state State, err error, mend string) Check {
	s := hooks.Failure(err, mend)
	return Check{name, state, s.Problem, s.Mend}
}
