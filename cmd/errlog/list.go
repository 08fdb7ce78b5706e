package main

import (
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

type listCmd struct {
	Status []string `placeholder:"WORD" help:"Only entries with this status. May repeat."`
	File   []string `placeholder:"PATH" sep:"none" help:"Only entries about this file or folder. May repeat."`
	All    bool     `help:"Archived entries too."`
}

func (listCmd) Help() string {
	return `Example:

  errlog list --status open --file src`
}

func (c listCmd) Run(a *app, p *project.Project) error {
	log, err := errorlog.LoadChecked(p)
	if err != nil {
		return err
	}
	files, err := errorlog.FromRoot(p, c.File)
	if err != nil {
		return err
	}
	filter := errorlog.Filter{Statuses: c.Status, Files: files, Archived: c.All}
	if entries := errorlog.List(log, filter); len(entries) > 0 || a.JSON {
		return a.printEntries(entries)
	}
	a.notef("No entries.\n")
	filter.Archived = true
	unknown := func(status string) bool { return !slices.Contains(p.Config.Log.Statuses, strings.ToUpper(status)) }
	if n := len(errorlog.List(log, filter)); n > 0 {
		a.hintf("--all lists %s", text.Count(n, "archived entry", "archived entries"))
	} else if slices.ContainsFunc(c.Status, unknown) {
		a.hintf("the statuses are %s", strings.Join(p.Config.Log.Statuses, ", "))
	}
	return nil
}

func (a *app) printEntries(entries []*entry.Entry) error {
	if a.JSON {
		return printList(a, errorlog.ViewsOf(entries))
	}
	for _, e := range entries {
		c := yellow
		if e.Status == entry.Fixed {
			c = plain
		}
		a.paintf(c, "%s  %-10s  %-10s  %s\n", e.ID(), e.Date, e.Status, e.Area)
	}
	return nil
}

type showCmd struct{ entryArg }

func (c showCmd) Run(a *app, p *project.Project) error {
	log, err := errorlog.LoadChecked(p)
	if err != nil {
		return err
	}
	e, err := errorlog.Pick(log, c.name())
	if err != nil {
		return err
	}
	commits, err := a.commitsOf(p, log, e)
	if err != nil {
		a.warnf("the entry's commits are not known: %s", hint.Explain(err))
	}
	if a.JSON {
		return printJSON(a, struct {
			errorlog.View
			Commits []shownCommit `json:"commits"`
		}{errorlog.ViewOf(e), append([]shownCommit{}, commits...)})
	}
	a.paintf(bold, "%s  %s:%d", e.ID(), e.File.Path, e.Line)
	if e.Archived {
		a.printf("  (archived)")
	}
	a.printf("\n%s", strings.ReplaceAll(e.Tidy(), e.File.EOL, "\n"))
	for _, commit := range commits {
		a.printf("commit %.8s %s\n", commit.ID, commit.Subject)
		for _, path := range commit.Files {
			a.printf("  %s\n", text.Line(path))
		}
	}
	return nil
}

type shownCommit struct {
	ID      string   `json:"commit"`
	Subject string   `json:"subject"`
	Files   []string `json:"files"`
}

func (a *app) commitsOf(p *project.Project, log entry.Log, e *entry.Entry) ([]shownCommit, error) {
	view, err := fixindex.AtHead(a.ctx, p, fixindex.Logged, a.progress(readingFixes))
	defer view.Close()
	if err != nil {
		return nil, err
	}
	history, err := view.HistoryOf(a.ctx, log, e)
	var commits []shownCommit
	for _, l := range history.Naming(e) {
		commits = append(commits, shownCommit{l.Commit, l.Subject, append([]string{}, l.Files...)})
	}
	return commits, err
}

type statsCmd struct{}

func (statsCmd) Run(a *app, p *project.Project) error {
	log, err := errorlog.LoadChecked(p)
	if err != nil {
		return err
	}
	s := errorlog.Summarize(log)
	if a.JSON {
		return printJSON(a, s)
	}
	a.printf("%s, %d archived, %s\n", text.Count(s.Entries, "entry", "entries"), s.Archived, text.Count(s.Recurrences, "recurrence", "recurrences"))
	a.printTallies("Statuses", errorlog.Top(s.Statuses, len(s.Statuses)))
	a.printTallies("Came back most often", s.Recurring)
	a.printTallies("Files with most errors", s.Files)
	return nil
}

func (a *app) printTallies(title string, tallies []errorlog.Tally) {
	width := 24
	if columns, _ := windowSize(); columns > 0 {
		width = min(width, max(columns/3, 1))
	}
	if len(tallies) > 0 {
		a.paintf(bold, "\n%s\n", title)
	}
	for _, t := range tallies {
		a.printf("%7d  ", t.Count)
		a.paintf(green, "%-*s", width, bar(t.Count, tallies[0].Count, width))
		a.printf("  %s\n", text.Clip(text.Line(t.Name), 80))
	}
}
