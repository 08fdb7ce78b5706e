package main

import (
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

type showCmd struct{ entryArg }

func (showCmd) Help() string {
	return `It also takes the id of a commit, and shows the entry that it fixed, or the past fix that it is.

Example:

  errlog show total is off`
}

func (c showCmd) Run(a *app, p *project.Project) error {
	log, err := errorlog.LoadChecked(p)
	if err != nil {
		return err
	}
	e, unknown := errorlog.Pick(log, c.name())
	id := strings.ToLower(c.name())
	depth := fixindex.Logged
	if unknown != nil {
		if len(id) < gate.ShortID || strings.Trim(id, "0123456789abcdef") != "" {
			return unknown
		}
		depth = fixindex.All
	}
	view, err := fixindex.AtHead(a.ctx, p, depth, a.progress(readingFixes))
	defer view.Close()
	if err != nil {
		a.warnf("%s", hint.Explain(err))
	}
	if unknown != nil {
		fixes, err := view.Commit(a.ctx, log, id)
		switch {
		case err != nil:
			return err
		case len(fixes) == 0:
			return hint.Add(unknown, "if that is a commit which fixed something, log it: errlog add --commit "+id+" --cause TEXT")
		case fixes[0].Entry == nil:
			return a.printPastFix(fixes[0])
		}
		e = fixes[0].Entry
	}
	history, err := view.HistoryOf(a.ctx, log, e)
	if err != nil {
		a.warnf("%s", hint.Explain(err))
	}
	return a.printEntry(e, history)
}

// shownCommit is a commit that names an entry, or that took its fix out.
type shownCommit struct {
	ID      string   `json:"commit"`
	Subject string   `json:"subject"`
	Date    string   `json:"date"`
	Files   []string `json:"files"`
	// Fix is false of one that took a fix out.
	Fix bool `json:"fix"`
}

func (a *app) printEntry(e *entry.Entry, history *gate.History) error {
	fixes := slices.DeleteFunc(history.Fixes(nil), func(f gate.Fix) bool { return f.Entry != e })
	links := history.Naming(e)
	for _, f := range fixes {
		if f.TakenOut != nil && !slices.Contains(links, f.TakenOut) {
			links = append(links, f.TakenOut)
		}
	}
	commits := make([]shownCommit, len(links))
	for i, l := range links {
		isFix := slices.ContainsFunc(fixes, func(f gate.Fix) bool { return f.Link == l })
		commits[i] = shownCommit{l.Commit, l.Subject, l.Date, append([]string{}, l.Files...), isFix}
	}
	view := errorlog.ViewOf(e)
	view.Outcome = gate.Outcomes(fixes)[e]
	if a.JSON {
		return printJSON(a, struct {
			errorlog.View
			Commits []shownCommit `json:"commits"`
		}{view, commits})
	}
	a.paintf(bold, "%s  %s:%d", e.ID(), e.File.Path, e.Line)
	if e.Archived {
		a.printf("  (archived)")
	}
	a.printf("\n%s", strings.ReplaceAll(e.Tidy(), e.File.EOL, "\n"))
	for _, commit := range commits {
		a.printf("commit %.8s %s", commit.ID, commit.Subject)
		if !commit.Fix {
			a.printf("  (takes the fix out)")
		}
		a.printf("\n")
		a.printFiles(commit.Files)
	}
	switch {
	case !view.Contradicts(e.Status):
	case view.TakenOutBy != "":
		a.hintf("it is FIXED, but was %s; if the error is back, run errlog reopen %s", view.Describe(), e.ID())
	default:
		a.hintf("it is OPEN, but was %s; if that ended it, run errlog resolve %s --fix TEXT", view.Describe(), e.ID())
	}
	return nil
}

func (a *app) printFiles(paths []string) {
	for _, path := range paths {
		a.printf("  %s\n", text.Line(path))
	}
}

func (a *app) printPastFix(f gate.Fix) error {
	r := record.FromFix(f.Link)
	if f.TakenOut != nil {
		r.TakenOutBy = f.TakenOut.Commit[:8]
	}
	if a.JSON {
		return printJSON(a, r)
	}
	a.paintf(bold, "%s  %s\n", r.ID, r.Title)
	a.paintf(faint, "%s\n", strings.TrimSpace("past fix "+r.Date+" "+text.Line(r.Issue)))
	if r.Body != "" {
		a.printf("\n%s\n\n", text.Clean(r.Body))
	}
	a.printFiles(r.Files)
	if r.TakenOutBy != "" {
		a.printf("taken out by %s %s\n", r.TakenOutBy, f.TakenOut.Subject)
	} else {
		a.hintf("to log it and guard it in full, run errlog add --commit %s --cause TEXT", r.ID)
	}
	return nil
}
