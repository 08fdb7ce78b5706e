package main

import (
	"context"

	"github.com/errlog-dev/errlog/hooks"
	"github.com/errlog-dev/errlog/internal/app/check"
	"github.com/errlog-dev/errlog/internal/app/ci"
	"github.com/errlog-dev/errlog/internal/app/mergedriver"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/why"
)

// maxRefLines is the limit on what git tells a push hook.
const maxRefLines = 64 << 20

type checkCmd struct {
	Range    *string `arg:"" optional:"" help:"BASE..TIP, COMMIT^! for one commit, or TIP for all its history."`
	Worktree bool    `help:"Check uncommitted changes for an undone fix or a forbidden line."`
	Preview  bool    `help:"Judge commits from before the log too, by the settings on disk."`
	Prove    bool    `help:"Run each TEST that the range adds, without its fix and with it."`
	runFlags
}

func (checkCmd) Help() string {
	return `With no range: in GitHub Actions and GitLab CI, the commits of the push or the request; elsewhere, those not yet on the upstream or the default branch.

--prove runs the project's tests, as errlog prove does. A command after -- runs in place of the test runner.

Examples:

  errlog check
  errlog check origin/main..HEAD --json
  errlog check --prove
  errlog check --worktree`
}

func (c checkCmd) Run(a *app) error {
	if c.Worktree {
		return c.worktree(a)
	}
	_, repo, err := a.repo()
	if err != nil {
		return err
	}
	if c.Preview {
		p, err := a.project()
		if err != nil {
			return err
		}
		if repo, err = repo.Previewing(p); err != nil {
			return err
		}
	}
	var r check.Range
	if c.Range != nil {
		r, err = repo.Parse(a.ctx, *c.Range)
	} else {
		r, err = ci.FindRange(a.ctx, repo)
	}
	if err != nil {
		return err
	}
	report, err := check.Run(a.ctx, repo, r)
	if err != nil {
		return err
	}
	report.Preview = c.Preview
	if c.Prove && len(report.Results) > 0 {
		if err := c.prove(a, report, r); err != nil {
			return err
		}
	}
	switch {
	case a.JSON:
		a.notef("%s", ci.Inert(report.Closing()))
		err = printList(a, report.Results)
	case ci.OnGitHub():
		a.printf("%s%s", ci.Inert(report.Text()), ci.Annotations(report))
	default:
		a.printf("%s", report.Text())
	}
	if summaryErr := ci.WriteSummary(report); summaryErr != nil {
		a.warnf("the step summary was not written: %v", summaryErr)
	}
	if report.Refused > 0 {
		return errReported
	}
	return err
}

func (c checkCmd) worktree(a *app) error {
	if c.Range != nil || c.Prove {
		return usagef("--worktree takes no range, and no --prove")
	}
	p, err := a.project()
	if err != nil {
		return err
	}
	v, err := check.Worktree(a.ctx, p, a.progress(readingFixes))
	switch {
	case err != nil:
		return err
	case a.JSON:
		err = printList(a, []check.Result{check.ResultOf(v)})
	case v.OK() && len(v.Warnings) == 0:
		a.printf("%sNo logged fix is undone, no forbidden line is added, and no proved test is silenced.\n", v.Text(""))
	default:
		a.printf("%s", v.Text(""))
	}
	if !v.OK() {
		return errReported
	}
	return err
}

// repo opens the repository for a range, which takes its settings from history and not from disk.
func (a *app) repo() (*project.Project, check.Repo, error) {
	p, err := project.Find(".", a.Log)
	if err != nil {
		return nil, check.Repo{}, err
	}
	repo, err := check.Open(a.ctx, p, a.progress(readingFixes))
	return p, repo, err
}

// judgePush reads git's lines about a push, and judges the ranges that they stand for.
func (a *app) judgePush(repo check.Repo, ranges func(ctx context.Context, lines string) ([]check.Range, error)) error {
	lines, err := safefile.ReadAll(a.in, "the list of refs", maxRefLines)
	if err != nil {
		return err
	}
	list, err := ranges(a.ctx, string(lines))
	if err != nil {
		return err
	}
	var refused error
	for _, r := range list {
		report, err := check.Run(a.ctx, repo, r)
		if err != nil {
			return err
		}
		if report.Refused > 0 {
			refused = errReported
		}
		if !report.Quiet() {
			a.notef("errlog: %s", report.Text())
		}
	}
	return refused
}

type prePushCmd struct {
	Remote string `arg:"" optional:"" help:"The remote's name."`
	URL    string `arg:"" optional:"" help:"Its address."`
}

func (c prePushCmd) Run(a *app) error {
	p, repo, err := a.repo()
	if err != nil {
		return err
	}
	var refs string
	if err := a.judgePush(repo, func(ctx context.Context, lines string) ([]check.Range, error) {
		refs = lines
		return repo.PrePush(ctx, c.Remote, lines)
	}); err != nil {
		return err
	}
	if err := hooks.PushLFS(a.ctx, p.Root, c.Remote, c.URL, refs, a.errOut); err != nil {
		return err
	}
	why.PrePush(a.ctx, p, a.errOut)
	return nil
}

type preReceiveCmd struct{}

func (preReceiveCmd) Run(a *app) error {
	repo, err := check.OpenServer(a.ctx, a.progress(readingFixes))
	if err != nil {
		return err
	}
	return a.judgePush(repo, repo.PreReceive)
}

type mergeCmd struct {
	Base   string `arg:"" help:"The common ancestor's version (%O)."`
	Ours   string `arg:"" help:"The current version, which gets the result (%A)."`
	Theirs string `arg:"" help:"The other version (%B)."`
	Path   string `arg:"" optional:"" help:"The file's own path (%P)."`
}

func (c mergeCmd) Run(*app) error {
	clean, err := mergedriver.Merge(c.Base, c.Ours, c.Theirs, c.Path)
	if err == nil && !clean {
		return errReported // git says which file has the conflict
	}
	return err
}
