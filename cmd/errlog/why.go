package main

import (
	"cmp"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/why"
)

type whyCmd struct {
	Init      whyInitCmd      `cmd:"" help:"Agree to distilling in this clone, and install its hooks."`
	Distill   whyDistillCmd   `cmd:"" help:"Write what is new in the transcripts to the packs."`
	Sync      whySyncCmd      `cmd:"" help:"Distill with no time limit, then commit the pack. It never pushes."`
	Status    whyStatusCmd    `cmd:"" help:"Show the sessions, and what is not committed or pushed."`
	Context   whyContextCmd   `cmd:"" help:"Show the decisions that touch some files."`
	Add       whyAddCmd       `cmd:"" help:"Record a decision, with no model."`
	Review    whyReviewCmd    `cmd:"" help:"Approve, edit or drop the decisions that agents made alone."`
	Doctor    whyDoctorCmd    `cmd:"" help:"Check the hooks, the back end and the settings."`
	Repair    whyRepairCmd    `cmd:"" help:"Send every transcript again, and fill the gaps in the packs."`
	On        whyOnCmd        `cmd:"" help:"Let the hooks distill and show decisions again."`
	Off       whyOffCmd       `cmd:"" help:"Stop the hooks from distilling and showing decisions. The commit gate stays on."`
	Uninstall whyUninstallCmd `cmd:"" help:"Withdraw your consent and remove the hooks. The packs stay."`
}

func (whyCmd) Help() string {
	return `Examples:

  errlog why init
  errlog why distill --dry-run
  errlog why context src/auth/token.go`
}

type whyDistillCmd struct {
	Session  string         `placeholder:"ID" help:"Only this session; the start of its id will do."`
	Branch   string         `placeholder:"NAME" help:"File the decisions under this branch."`
	AllDirty bool           `help:"Every session with work left, even those whose backfill you refused."`
	DryRun   bool           `help:"Print what would be sent, and send nothing."`
	Commit   bool           `help:"Commit the pack too, unless sync is manual in .grepathy.json."`
	Budget   *time.Duration `placeholder:"TIME" help:"Stop after this long, such as 5m; 0 for no limit. By default timeBudgetMs, a minute."`
	FromHook bool           `hidden:""`
}

func (c whyDistillCmd) Run(a *app, p *project.Project) error {
	o := why.Options{Session: c.Session, Branch: c.Branch, Budget: c.Budget}
	if c.AllDirty {
		o.Scope = why.Everything
	}
	if c.FromHook {
		o.Scope = why.SinceInit
	}
	if c.Commit {
		o.Commit = why.CommitUnlessManual
	}
	if c.Commit && c.FromHook {
		o.Commit = why.CommitIfAuto
	}
	if c.DryRun {
		return a.previewDistill(p, o)
	}
	return a.distill(p, o)
}

type whySyncCmd struct{}

func (whySyncCmd) Run(a *app, p *project.Project) error {
	return a.distill(p, why.Options{Commit: why.CommitAlways, Budget: why.NoLimit()})
}

type whyRepairCmd struct{}

func (whyRepairCmd) Run(a *app, p *project.Project) error {
	return a.distill(p, why.Options{Repair: true, Budget: why.NoLimit()})
}

func (a *app) runDistill(p *project.Project, o why.Options) (why.Report, error) {
	report, err := why.Distill(a.ctx, p, o)
	warnAll(a, report.Cautions())
	return report, err
}

func (a *app) distill(p *project.Project, o why.Options) error {
	o.Progress = a.progress("distilling")
	report, err := a.runDistill(p, o)
	if err != nil && report.Sessions == 0 && len(report.Lines()) == 0 {
		return err
	}
	if a.JSON {
		return cmp.Or(printJSON(a, report), err)
	}
	for _, line := range report.Lines() {
		a.printf("%s\n", line)
	}
	a.printf("%s read, %s added or updated\n", text.Count(report.Sessions, "session", "sessions"), text.Count(len(report.Changes), "decision", "decisions"))
	if report.SetAside > 0 {
		a.printf("%s from before errlog why init left out; --all-dirty sends them\n", text.Count(report.SetAside, "transcript", "transcripts"))
	}
	if report.SelfOnly && o.Commit != why.NoCommit {
		a.printf("self-only: nothing is committed\n")
	}
	return err
}

// previewDistill prints each request as it comes: together they may not fit in memory.
func (a *app) previewDistill(p *project.Project, o why.Options) error {
	shown := 0
	o.DryRun = func(request why.Preview) {
		switch {
		case a.JSON && shown == 0:
			a.printf("[")
		case a.JSON:
			a.printf(",")
		case shown == 0:
			a.paintf(bold, "=== To %s, with each request:\n", request.To)
			a.printf("%s", request.System)
		}
		shown++
		if a.JSON {
			_ = printJSON(a, request) // a failure stays with the writer
			return
		}
		a.paintf(bold, "\n=== Request %d: session %s, branch %s\n", shown, request.Session, request.Branch)
		a.printf("%s", request.Prompt)
	}
	_, err := a.runDistill(p, o)
	switch {
	case a.JSON && shown > 0:
		a.printf("]\n")
	case a.JSON && err == nil:
		a.printf("[]\n")
	case shown == 0 && err == nil:
		a.printf("nothing would be sent\n")
	}
	return err
}

type whyContextCmd struct {
	Paths []string `arg:"" name:"path" help:"Files or folders."`
}

func (c whyContextCmd) Run(a *app, p *project.Project) error {
	return a.printContext(p, c.Paths, record.Decision)
}

type whyStatusCmd struct{}

func (whyStatusCmd) Run(a *app, p *project.Project) error {
	s, err := why.Look(a.ctx, p)
	if err != nil {
		return err
	}
	if a.JSON {
		return printJSON(a, s)
	}
	a.printf("Distilling is %s. Transcripts go to %s.\n", onOrOff(s.On), s.Backend.Recipient())
	a.paintf(bold, "%s\n", text.Count(len(s.Sessions), "session", "sessions"))
	for _, session := range s.Sessions {
		a.printf("%s\n", strings.TrimRight("  "+session.ID+"  "+session.Agent+"  "+session.State+"  "+strings.Join(session.Branches, ", "), " "))
	}
	a.paintf(bold, "%s\n", text.Count(len(s.Packs), "pack", "packs"))
	for _, pack := range s.Packs {
		a.printf("  %s  %s, %d to review", pack.Path, text.Count(pack.Decisions, "decision", "decisions"), pack.Unreviewed)
		if pack.Uncommitted {
			a.paintf(yellow, ", not committed")
		}
		a.printf("\n")
	}
	for _, h := range s.Held {
		a.paintf(yellow, "Decisions for %s are kept until they can be written: %s\n", h.Branch, h.Reason)
	}
	if s.SelfOnly {
		a.printf("Self-only: nothing is committed.\n")
	} else if s.Unpushed > 0 {
		a.paintf(yellow, "%s to packs not pushed.\n", text.Count(s.Unpushed, "commit", "commits"))
	}
	if s.LastFailure != "" {
		a.paintf(red, "The last distill failed: %s\n", s.LastFailure)
	}
	return nil
}

func onOrOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}
