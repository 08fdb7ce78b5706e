package main

import (
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
)

type archiveCmd struct {
	Days  int  `required:"" placeholder:"N" help:"Take the entries dated this many days ago, or more."`
	Apply bool `help:"Move them. Without it, the diff is shown and nothing changes."`
}

func (archiveCmd) Help() string {
	return `Archived entries stay in the log, where search and the gate still find them.

Example:

  errlog archive --days 90 --apply`
}

func (c archiveCmd) Run(a *app, p *project.Project) error {
	if c.Days < 0 {
		return usagef("--days must be 0 or more")
	}
	plan, err := errorlog.Archive(p, c.Days, c.Apply)
	moved := text.Count(len(plan.Moved), "entry", "entries")
	switch {
	case err != nil:
		return err
	case a.JSON:
		return a.printEntries(plan.Moved, nil)
	case len(plan.Moved) == 0:
		a.printf("Nothing to archive: no FIXED entry outside the archive is %s old or more.\n", text.Count(c.Days, "day", "days"))
	case c.Apply:
		a.printf("Archived %s in %s.\n", moved, p.Config.Log.File)
	default:
		for _, change := range plan.Changes {
			a.printf("%s", change.File.Diff(change.Edits...))
		}
		a.printf("%s would move. Nothing was changed: run this again with --apply.\n", moved)
	}
	return nil
}
