package why

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/errlog-dev/errlog/internal/format/packedit"
	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/internal/why/backend"
	"github.com/errlog-dev/errlog/internal/why/clonestate"
	"github.com/errlog-dev/errlog/internal/why/packstore"
	"github.com/errlog-dev/errlog/internal/why/transcript"
)

// Scope says what becomes of the transcripts from before the user's consent.
type Scope int

// The scopes of a run.
const (
	Usual      Scope = iota // they are sent, unless the user refused that
	Everything              // they are sent
	SinceInit               // they are left, as by every hook
)

// Commit says whether a run ends by committing packs. In self-only mode none does.
type Commit int

// The ways to end a run.
const (
	NoCommit     Commit = iota
	CommitIfAuto        // only if the team's settings say "auto": a commit that nobody expects would take in the user's next --amend
	CommitUnlessManual
	CommitAlways
)

func (c Commit) allowedBy(sync string) bool {
	return c == CommitAlways || c == CommitUnlessManual && sync != "manual" || c == CommitIfAuto && sync == "auto"
}

// Options steer one run.
type Options struct {
	Session string // an id or its start; empty for all
	Branch  string // file under this branch, whatever the transcript says
	Scope   Scope
	Commit  Commit
	// Budget limits the time. Nil takes the team's setting, and zero means no limit.
	Budget *time.Duration
	// Repair reads the transcripts again from their start.
	Repair bool
	// DryRun, if set, gets each request in place of the back end. Nothing is changed.
	DryRun func(Preview)
	// Progress, if set, is told how much is done, out of 100.
	Progress func(done, total int)
}

// NoLimit is the budget of a run that takes as long as it needs.
func NoLimit() *time.Duration { return new(time.Duration) }

// Preview is a request that a dry run did not send.
type Preview struct {
	Session string `json:"session"`
	Branch  string `json:"branch"`
	To      string `json:"to"`
	System  string `json:"system"`
	Prompt  string `json:"prompt"`
}

// Distill reads what is new in the transcripts, and files the decisions in it.
// The report holds what was done even when there is an error.
func Distill(ctx context.Context, p *project.Project, o Options) (report Report, err error) {
	report = Report{Changes: []packedit.Change{}, Committed: []string{}, Warnings: []string{}}
	if os.Getenv(backend.GuardVariable) != "" {
		return report, fmt.Errorf("a distill is running already (%s is set)", backend.GuardVariable)
	}
	if state, errOpen := clonestate.Open(p); errOpen == nil && o.DryRun == nil {
		defer func() { state.SetFailure(err) }()
	}
	c, err := open(ctx, p)
	if err != nil {
		return report, err
	}
	sources, err := c.choose(o, &report)
	if err != nil {
		return report, err
	}
	// The back end's processes are in a group of their own, which Ctrl-C does not reach.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	timed := ctx
	if budget := c.budget(o); budget > 0 {
		var cancel context.CancelFunc
		timed, cancel = context.WithTimeout(ctx, budget)
		defer cancel()
	}
	if o.DryRun == nil {
		c.release(ctx, o, &report)
	}
	c.run(timed, sources, o, &report)
	if ctx.Err() != nil {
		report.fail(errors.New("interrupted"))
	} else if o.DryRun == nil {
		c.finish(ctx, o, &report)
	}
	return report, errors.Join(report.failures...)
}

func (c *clone) budget(o Options) time.Duration {
	if o.Budget != nil {
		return *o.Budget
	}
	if o.DryRun != nil {
		return 0 // a preview must be whole
	}
	return c.settings.Budget()
}

func (c *clone) leavesEarlier(o Options) bool {
	return o.Scope == SinceInit || o.Scope == Usual && o.Session == "" && c.consent.NoBackfill
}

// choose returns the transcripts that have work for this run.
func (c *clone) choose(o Options, report *Report) (chosen []transcript.Source, err error) {
	sources := slices.DeleteFunc(c.places.transcripts(), func(s transcript.Source) bool { return !strings.HasPrefix(s.ID, o.Session) })
	if o.Session != "" {
		if slices.ContainsFunc(sources, func(s transcript.Source) bool { return s.ID == o.Session }) {
			sources = slices.DeleteFunc(sources, func(s transcript.Source) bool { return s.ID != o.Session })
		}
		if len(sources) == 0 || slices.ContainsFunc(sources, func(s transcript.Source) bool { return s.ID != sources[0].ID }) {
			return nil, hint.Add(fmt.Errorf("%q does not name one session of this repository", o.Session), "errlog why status lists them")
		}
	}
	for _, source := range sources {
		switch state, _ := c.stateOf(source); {
		case state == Earlier && c.leavesEarlier(o):
			report.SetAside++
		case state != Distilled || o.Repair:
			chosen = append(chosen, source)
		}
	}
	return chosen, nil
}

// release files the held decisions that have a place by now.
func (c *clone) release(ctx context.Context, o Options, report *Report) {
	held, err := c.store.Held()
	if err != nil && o.Repair {
		err = c.store.ForgetHeld()
	}
	report.fail(err)
	for _, h := range held {
		changes, err := c.store.File(ctx, h.Branch)
		report.filed(h.Branch, changes, err)
	}
}

// finish commits what the options ask for, and says what still waits.
func (c *clone) finish(ctx context.Context, o Options, report *Report) {
	report.SelfOnly = c.selfOnly()
	if !c.selfOnly() && o.Commit.allowedBy(c.settings.Sync) {
		c.commit(ctx, report)
	}
	held, _ := c.store.Held() // release has reported any error
	for _, h := range held {
		report.warnf("decisions for %s are kept until they can be written: %s", h.Branch, h.Reason)
	}
}

func (c *clone) commit(ctx context.Context, report *Report) {
	branches := slices.Clone(report.branches)
	if own := c.p.Git.OnBranch(ctx); own != "" && !slices.Contains(branches, own) {
		branches = append(branches, own)
	}
	for _, branch := range branches {
		committed, err := c.store.Commit(ctx, branch)
		if waiting, ok := errors.AsType[packstore.Waiting](err); ok {
			report.warnf("%s is not committed: %s", whypack.PathFor(branch), waiting)
		} else if err != nil {
			report.fail(fmt.Errorf("cannot commit %s: %w", whypack.PathFor(branch), err))
		} else if committed {
			report.Committed = append(report.Committed, branch)
		}
	}
	held, _ := c.store.Held() // release has reported any error
	for _, h := range held {
		changes, err := c.store.CommitHeld(ctx, h.Branch)
		report.filed(h.Branch, changes, err)
		if len(changes) > 0 {
			report.Committed = append(report.Committed, h.Branch)
		}
	}
}
