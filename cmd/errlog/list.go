package main

import (
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/app/recall"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

type listCmd struct {
	Status []string `placeholder:"WORD" help:"Only entries with this status. May repeat."`
	File   []string `placeholder:"PATH" sep:"none" help:"Only entries about this file or folder. May repeat."`
	Stale  bool     `help:"Only entries whose files are all gone."`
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
	if c.Stale {
		follow := recall.Follower(a.ctx, p)
		filter.Gone = func(file string) bool {
			_, gone := follow(file)
			return gone
		}
	}
	if entries := errorlog.List(log, filter); len(entries) > 0 || a.JSON {
		return a.printEntries(entries, a.outcomes(p, log, entries))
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

// outcomes says which commit fixed each entry, or took its fix out.
func (a *app) outcomes(p *project.Project, log entry.Log, entries []*entry.Entry) map[*entry.Entry]gate.Outcome {
	if len(entries) == 0 {
		return nil
	}
	outcomes, err := errorlog.Outcomes(a.ctx, p, log, entries, a.progress(readingFixes))
	if err != nil {
		a.warnf("%s", hint.Explain(err))
	}
	return outcomes
}

func (a *app) printEntries(entries []*entry.Entry, outcomes map[*entry.Entry]gate.Outcome) error {
	if a.JSON {
		views := errorlog.ViewsOf(entries)
		for i, e := range entries {
			views[i].Outcome = outcomes[e]
		}
		return printList(a, views)
	}
	for _, e := range entries {
		c := yellow
		if e.Status == entry.Fixed {
			c = plain
		}
		remark := ""
		if outcome := outcomes[e]; outcome.Contradicts(e.Status) {
			remark = "  (" + outcome.Describe() + ")"
		}
		a.paintf(c, "%s  %-10s  %-10s  %s%s\n", e.ID(), e.Date, e.Status, e.Area, remark)
	}
	return nil
}
