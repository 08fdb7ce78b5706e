package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/app/check"
	"github.com/errlog-dev/errlog/internal/app/ci"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/app/prove"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// runFlags are those of a command that runs tests.
type runFlags struct {
	Timeout time.Duration `default:"10m" placeholder:"10m" help:"The time limit for each run of tests."`
	Runs    int           `default:"3" placeholder:"3" help:"How often a test must fail without the fix, and pass with it."`

	command []string
}

// setCommand takes what follows "--".
func (f *runFlags) setCommand(words []string) { f.command = words }

// run calls do with a context that Ctrl-C ends, so that the tests are stopped and the scratch copy is removed.
func (f runFlags) run(a *app, p *project.Project, do func(context.Context, prove.Options) error) error {
	if f.Timeout <= 0 || f.Runs < 1 {
		return usagef("--timeout and --runs must be more than 0")
	}
	o := prove.Options{Timeout: f.Timeout, Runs: f.Runs, Progress: func(step string) { a.notef("errlog: %s...\n", ci.Inert(step)) }}
	if len(f.command) > 0 {
		o.Command = f.command
		o.Dir, _ = p.Rel(".") // from outside the project, it runs at the root
	}
	ctx, stop := signal.NotifyContext(a.ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	err := do(ctx, o)
	if ctx.Err() != nil {
		return errors.New("interrupted; nothing was written")
	}
	return err
}

type proveCmd struct {
	entryArg
	Test []string `placeholder:"PATH[::NAME]" sep:"none" help:"Run this test, in place of those that the fix adds or changes. May repeat."`
	Fix  string   `placeholder:"TEXT" help:"What mends it, to record with the proof."`
	runFlags
}

func (proveCmd) Help() string {
	return `The fix is the uncommitted work, or else the entry's commits. Its tests run in a scratch copy, with the fix and without it. Each that fails and then passes is recorded as a TEST, and an OPEN entry with a FIX becomes FIXED.

errlog knows go test, pytest, unittest, node's runner, Jest, Vitest and cargo test. For any other, give the command after --, and its exit status decides.

Examples:

  errlog prove "total is off" --fix "round once, after summing"
  errlog prove "total is off" -- sh tests/total.sh`
}

func (c proveCmd) Run(a *app, p *project.Project) error {
	log, err := errorlog.LoadChecked(p)
	if err != nil {
		return err
	}
	e, err := errorlog.Pick(log, c.name())
	if err != nil {
		return err
	}
	typed, err := errorlog.TestsFromRoot(p, c.Test)
	if err != nil {
		return err
	}
	var proof *prove.Proof
	if err := c.run(a, p, func(ctx context.Context, o prove.Options) error {
		commits, err := prove.Commits(ctx, p, "HEAD", log, e)
		if err == nil {
			proof, err = prove.Fix(ctx, p, commits, (&entry.Values{Test: typed}).Tests(), o)
		}
		return err
	}); err != nil {
		return err
	}
	if !a.JSON {
		a.printResults(proof.Results)
	}
	left := prove.Leftovers{Places: []prove.Place{}}
	if proof.Proved() {
		if e, err = prove.Record(p, e.ID(), proof, c.Fix); err != nil {
			return err
		}
		left = a.findLeftovers(p, e, proof)
	}
	if a.JSON {
		err = printJSON(a, struct {
			Proved bool `json:"proved"`
			*prove.Proof
			prove.Leftovers
			Entry errorlog.View `json:"entry"`
		}{proof.Proved(), proof, left, errorlog.ViewOf(e)})
	} else if proof.Proved() {
		a.printProved(p, e, proof, left)
	}
	if !proof.Proved() {
		return hint.New("no test fails without the fix and passes with it, so nothing was written", prove.Advice(proof.Results)...)
	}
	return err
}

// prove repeats the proofs that a range claims.
func (c checkCmd) prove(a *app, report *check.Report, r check.Range) error {
	if len(r.Tips) != 1 {
		return usagef("--prove needs a range with one tip, such as BASE..TIP")
	}
	p, err := a.project()
	if err != nil {
		return err
	}
	return c.run(a, p, func(ctx context.Context, o prove.Options) error { return prove.Range(ctx, p, report, r.Tips[0], o) })
}

func (a *app) printResults(results []prove.Result) {
	shown := "" // a file that does not build says the same for each test
	for _, r := range results {
		c := yellow
		if r.Verdict == prove.Proved {
			c = green
		}
		a.paintf(c, "%s: %s\n", text.Line(r.ID()), r.Says())
		if (r.Verdict != prove.Proved || r.Weak) && r.Output != shown {
			shown = r.Output
			for line := range strings.Lines(r.Output) {
				a.printf("    %s\n", strings.TrimSuffix(line, "\n"))
			}
		}
	}
}

func (a *app) printProved(p *project.Project, e *entry.Entry, proof *prove.Proof, left prove.Leftovers) {
	a.printf("\n")
	a.printChanged("Proved", e)
	a.paintf(yellow, "%s", left.Text(e))
	switch {
	case !e.HasFix():
		a.hintf("before you commit, say what fixed it: errlog resolve %s --fix TEXT", e.ID())
	case proof.Fix == prove.Uncommitted:
		a.printf("%s\n", errorlog.Advisor(a.ctx, p)(e))
	}
}

// findLeftovers only warns of a failure, since the entry has been written.
func (a *app) findLeftovers(p *project.Project, e *entry.Entry, proof *prove.Proof) prove.Leftovers {
	left, err := prove.FindLeftovers(a.ctx, p, e, proof)
	if err != nil {
		a.warnf("%s", hint.Explain(err))
	}
	return left
}

// printMatches says how many lines each new FORBID matches today, which shows a pattern that is too wide.
func (a *app) printMatches(p *project.Project, e *entry.Entry, patterns []string) {
	if len(patterns) == 0 || !p.InGit {
		return
	}
	counts, err := prove.Matches(a.ctx, p, e, patterns)
	if err != nil {
		a.warnf("%s", hint.Explain(err))
	}
	for i, n := range counts {
		note := ""
		if n > 0 {
			note = "; only lines that are added are refused"
		}
		a.printf("FORBID %s matches %s today%s.\n", text.Line(patterns[i]), text.Count(n, "line", "lines"), note)
	}
}
