package report

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/gate/testcase"
	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/app/journal"
	"github.com/errlog-dev/errlog/internal/app/recall"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/sys/git"
	"github.com/errlog-dev/errlog/internal/text"
)

// maxText is the length at which a title or a cause is cut.
const maxText = 300

// gatherer turns entries and fixes into rows.
type gatherer struct {
	site   site
	follow func(file string) (now string, gone bool)
	fates  map[string]fate // by the fix's commit
}

// Gather reads the log, the history and the journal. since is a date, or empty.
// In a repository with no log, the past fixes are all that there is.
func Gather(ctx context.Context, p *project.Project, since string, progress func(done, total int)) (*Report, entry.Log, error) {
	log, err := errorlog.LoadChecked(p)
	if err != nil && (!errors.Is(err, errorlog.ErrNoLog) || !p.InGit) {
		return nil, nil, err
	}
	r := &Report{Project: filepath.Base(p.Root), Since: since, Warnings: []string{}}
	g := gatherer{follow: recall.Follower(ctx, p)}
	var h history
	var historyErr error
	var reading sync.WaitGroup
	reading.Go(func() { h, historyErr = readHistory(ctx, p) })
	fixes, fixesErr := r.readFixes(ctx, p, log, progress)
	reading.Wait()
	if err := cmp.Or(historyErr, fixesErr); err != nil {
		return nil, nil, err
	}
	g.site = siteOf(h.remote)
	if g.fates, err = fatesOf(ctx, p, h, fixes, g.follow); err != nil {
		return nil, nil, err
	}
	used, reverts := h.exemptions(p.Config.Gate.Types)
	lost, err := errorlog.LostTo(ctx, p, log, reverts)
	if err != nil {
		return nil, nil, err
	}
	rows := g.rows(log, fixes)
	for _, l := range lost {
		rows = append(rows, g.revertedRow(l.Entry, h.commits[h.at[l.By]]))
	}
	r.summarize(rows, used, time.Now())
	r.Activity = activityOf(journal.Read(p), since, h.madeOn())
	return r, log, nil
}

func (r *Report) readFixes(ctx context.Context, p *project.Project, log entry.Log, progress func(done, total int)) ([]gate.Fix, error) {
	v, err := fixindex.AtHead(ctx, p, fixindex.All, progress)
	defer v.Close()
	var fixes []gate.Fix
	if err == nil {
		fixes, err = v.All(ctx, log)
	}
	switch {
	case errors.Is(err, fixindex.ErrUnfetched):
		r.Warnings = append(r.Warnings, "This clone is partial and its fix commits could not be fetched, so only the log was read.")
		return nil, nil
	case v.Partial():
		r.Warnings = append(r.Warnings, "This clone is partial, so its past fixes were not read.")
	case v.Shallow():
		r.Warnings = append(r.Warnings, "This clone is shallow, so older fixes and what became of them are missing. Run git fetch --unshallow.")
	}
	return fixes, err
}

func (g *gatherer) rows(log entry.Log, fixes []gate.Fix) []*Row {
	rows := make([]*Row, 0, log.Len()+len(fixes))
	byEntry := map[*entry.Entry][]gate.Fix{}
	for _, f := range fixes {
		if f.Entry != nil {
			byEntry[f.Entry] = append(byEntry[f.Entry], f)
		} else if f.TakenOut == nil { // a past fix that was reverted is no record
			rows = append(rows, g.pastRow(f))
		}
	}
	for e := range log.All() {
		rows = append(rows, g.entryRow(e, byEntry[e]))
	}
	slices.Reverse(rows) // so that the later of two on one date comes first
	return rows
}

func shown(s string) string { return text.Excerpt(s, maxText) }

func (g *gatherer) pastRow(f gate.Fix) *Row {
	r := &Row{ID: f.Commit[:min(len(f.Commit), fixindex.LongID)], Kind: Past, Date: f.Date, Title: f.Subject, Status: entry.Fixed, Seen: []string{}}
	g.addFixes(r, []gate.Fix{f})
	g.addFiles(r, codeFiles([]gate.Fix{f}))
	r.Issues = g.site.issuesIn(f.Subject, f.Issue)
	r.Guard = g.guard(r, &entry.Entry{}, []gate.Fix{f})
	return r
}

func (g *gatherer) entryRow(e *entry.Entry, fixes []gate.Fix) *Row {
	r := &Row{ID: e.ID(), Kind: Logged, Date: e.Date, Title: shown(e.Area), Status: e.Status, Cause: shown(e.Cause), Seen: []string{}}
	for _, seen := range e.Seen {
		r.Seen = append(r.Seen, shown(seen))
	}
	g.addFixes(r, fixes)
	if len(e.Files) > 0 {
		g.addFiles(r, e.Files)
		r.stale = !slices.ContainsFunc(r.Files, func(file string) bool { return !r.gone[file] })
	} else {
		g.addFiles(r, codeFiles(fixes))
	}
	texts := []string{r.Title}
	for _, f := range fixes {
		texts = append(texts, f.Subject, f.Issue)
	}
	r.Issues = g.site.issuesIn(texts...)
	if r.isFix() {
		r.Guard = g.guard(r, e, fixes)
	}
	return r
}

// revertedRow is for an entry that a revert took out of the log, together with its fix.
func (g *gatherer) revertedRow(e *entry.Entry, by *git.Commit) *Row {
	r := g.entryRow(e, nil)
	r.State, r.Guard, r.TakenOut = undo.Undone, Unguarded, g.takenOut(by)
	return r
}

func (g *gatherer) takenOut(by *git.Commit) *TakenOut {
	m := gate.ParseMessage(by.Message)
	return &TakenOut{g.commit(by.ID, by.Day(), shown(m.Subject)), m.IsRevert()}
}

// addFixes sets a row's commits, and its state by the latest fix: an earlier attempt is meant to be gone.
func (g *gatherer) addFixes(r *Row, fixes []gate.Fix) {
	r.Commits = []Commit{}
	for _, f := range fixes {
		r.Commits = append(r.Commits, g.commit(f.Commit, f.Date, f.Subject))
		switch fate := g.fates[f.Commit]; {
		case f.TakenOut != nil:
			r.State, r.TakenOut = undo.Undone, &TakenOut{g.commit(f.TakenOut.Commit, f.TakenOut.Date, f.TakenOut.Subject), true}
		case fate.by != nil:
			r.State, r.TakenOut = undo.Undone, g.takenOut(fate.by)
		case fate.state != "":
			r.State, r.TakenOut = fate.state, nil
		}
	}
}

func (g *gatherer) commit(id, date, subject string) Commit {
	return Commit{id, date, subject, g.site.commit(id)}
}

// codeFiles lists the files whose lines the fixes changed.
func codeFiles(fixes []gate.Fix) []string {
	var files []string
	for _, f := range fixes {
		for _, h := range f.Fix {
			if !slices.Contains(files, h.Path) {
				files = append(files, h.Path)
			}
		}
	}
	return files
}

// addFiles sets a row's files, under their present names.
func (g *gatherer) addFiles(r *Row, files []string) {
	r.Files, r.gone = []string{}, map[string]bool{}
	for _, file := range files {
		now, gone := g.follow(file)
		r.Files = append(r.Files, shown(now))
		if gone {
			r.gone[r.Files[len(r.Files)-1]] = true
		}
	}
}

func (g *gatherer) guard(r *Row, e *entry.Entry, fixes []gate.Fix) Guard {
	exists := func(path string) bool {
		_, gone := g.follow(path)
		return !gone
	}
	cameWithTest := func(f gate.Fix) bool {
		return slices.ContainsFunc(f.Tests, func(t testcase.Print) bool { return exists(t.Path) }) ||
			slices.ContainsFunc(f.Files, func(path string) bool { return testcase.IsTestFile(path) && exists(path) })
	}
	tests := slices.DeleteFunc(e.Tests(), func(t entry.Test) bool { return !exists(t.Path) })
	switch {
	case r.State != undo.Undone && slices.ContainsFunc(tests, func(t entry.Test) bool { return !t.Weak }):
		return Proved
	case r.State != undo.Undone && (len(tests) > 0 || slices.ContainsFunc(fixes, cameWithTest)):
		return Tested
	case len(e.Forbid) > 0:
		return Forbidden
	case r.State == undo.InPlace:
		return Lines
	}
	return Unguarded
}
