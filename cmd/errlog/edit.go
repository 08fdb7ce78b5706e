package main

import (
	"context"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/app/prove"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

type entryArg struct {
	Entry []string `arg:"" help:"An id or an AREA, or some of its words in a row."`
}

func (e entryArg) name() string { return strings.Join(e.Entry, " ") }

// changeFlags are those of a command that changes an entry.
type changeFlags struct {
	entryArg
	entryFlags
}

type changeFunc func(ctx context.Context, p *project.Project, name string, change entry.Values) (*entry.Entry, error)

// apply makes the change, and prints the entry.
func (f changeFlags) apply(a *app, p *project.Project, done string, change changeFunc) error {
	e, err := f.change(a, p, done, change)
	if err == nil && a.JSON {
		return printJSON(a, errorlog.ViewOf(e))
	}
	return err
}

// change is apply that leaves JSON to the caller.
func (f changeFlags) change(a *app, p *project.Project, done string, change changeFunc) (*entry.Entry, error) {
	values, err := f.values(a, p)
	if err != nil {
		return nil, err
	}
	e, err := change(a.ctx, p, f.name(), values)
	if err != nil {
		return nil, err
	}
	f.forgetFailure(p)
	if !a.JSON {
		a.printChanged(done, e)
		a.printMatches(p, e, values.Forbid)
	}
	return e, nil
}

func (a *app) printChanged(done string, e *entry.Entry) {
	a.paintf(green, "%s %s", done, e.ID())
	a.printf(" at %s:%d\n", e.File.Path, e.Line)
	for line := range strings.Lines(text.Clip(e.Format("\n"), 2000)) {
		a.printf("%s\n", strings.TrimSuffix(line, "\n"))
	}
}

type resolveCmd struct{ changeFlags }

func (resolveCmd) Help() string {
	return `STATUS becomes FIXED unless given. Without --file, the staged code files are added to FILES, or else all changed ones; more than 20 are taken for other work, and none is added. Other places where a line that the fix removed still stands are listed.

Example:

  errlog resolve "total is off" --fix "round once, after summing"`
}

func (c resolveCmd) Run(a *app, p *project.Project) error {
	e, err := c.change(a, p, "Resolved", errorlog.Resolve)
	if err != nil {
		return err
	}
	left := a.findLeftovers(p, e, nil)
	if a.JSON {
		return printJSON(a, struct {
			errorlog.View
			prove.Leftovers
		}{errorlog.ViewOf(e), left})
	}
	a.paintf(yellow, "%s", left.Text(e))
	return nil
}

type reopenCmd struct{ changeFlags }

func (reopenCmd) Help() string {
	return `STATUS becomes OPEN unless given, and today is added to SEEN. An archived entry leaves the archive. An error that came back needs a rule, so give --lesson.

Example:

  errlog reopen "total is off" --tried "rounding in the view" \
    --lesson "Keep money in whole cents"`
}

func (c reopenCmd) Run(a *app, p *project.Project) error {
	return c.apply(a, p, "Reopened", errorlog.Reopen)
}

type editCmd struct {
	changeFlags
	Clear []string `placeholder:"FIELD" help:"Empty an optional field first, such as files, forbid or test."`
}

func (editCmd) Help() string {
	return `--file replaces FILES; --tried and --forbid add. With no flag, a terminal gets a form.

Example:

  errlog edit "total is off" --file invoice.py --forbid 'round\(line'`
}

func (c editCmd) Run(a *app, p *project.Project) error {
	return c.apply(a, p, "Edited", func(_ context.Context, p *project.Project, name string, change entry.Values) (*entry.Entry, error) {
		if len(c.Clear) > 0 || !change.Equal(&entry.Values{}) {
			return errorlog.Edit(p, name, change, c.Clear...)
		}
		if !a.interactive() {
			return nil, hint.Add(usagef("say what to change, such as --cause TEXT"), "see errlog edit --help")
		}
		log, err := errorlog.LoadChecked(p)
		if err != nil {
			return nil, err
		}
		e, err := errorlog.Pick(log, name)
		if err != nil {
			return nil, err
		}
		if change, err = newEntryForm(e.Values, e, log, p.Config.Log.Statuses).ask(); err != nil {
			return nil, err
		}
		return errorlog.Edit(p, e.ID(), change)
	})
}
