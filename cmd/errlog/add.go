package main

import (
	"os"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/index/search"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// entryFlags are an entry's fields, for every command that sets them.
type entryFlags struct {
	Area   string   `placeholder:"TEXT" help:"What broke, in a few words. A commit names the entry by it."`
	Error  string   `placeholder:"TEXT" help:"The symptom, such as the error message."`
	Cause  string   `placeholder:"TEXT" help:"Why it happened."`
	Fix    string   `placeholder:"TEXT" help:"What mends it."`
	Status string   `placeholder:"WORD" help:"FIXED, PARTIAL, OPEN, MITIGATED or WORKAROUND."`
	File   []string `placeholder:"PATH" sep:"none" help:"A file or pattern that the error concerns. May repeat."`
	Tried  []string `placeholder:"TEXT" sep:"none" help:"An attempt that failed. May repeat."`
	Lesson string   `placeholder:"TEXT" help:"The rule to follow from now on."`
	Forbid []string `placeholder:"REGEXP" sep:"none" help:"What lines added to those files may not match. May repeat."`
}

func (f entryFlags) values(p *project.Project) (entry.Values, error) {
	files, err := errorlog.FromRoot(p, f.File)
	return entry.Values{
		Area: f.Area, Error: f.Error, Cause: f.Cause, Fix: f.Fix, Status: f.Status,
		Files: files, Tried: f.Tried, Lesson: f.Lesson, Forbid: f.Forbid,
	}, err
}

type addCmd struct {
	entryFlags
	Stdin    bool   `xor:"source" help:"Read AREA, ERROR, CAUSE, FIX and STATUS from standard input, a line each."`
	FromJSON string `xor:"source" name:"from-json" placeholder:"FILE|-" help:"Read one entry, or an array of them, as list --json prints."`
}

func (addCmd) Help() string {
	return `In a terminal, a form asks for what the flags leave out. FIX is pending and STATUS is OPEN unless given.

Examples:

  errlog add --area "total is off" --error "a cent too much" \
    --cause "each line is rounded"
  printf 'report is empty\n0 rows\nthe filter is in UTC\n' | errlog add`
}

func (c addCmd) Run(a *app) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	drafts, err := c.drafts(a, p)
	if err != nil {
		return err
	}
	var advise func(*entry.Entry) string
	if len(drafts) == 1 && !a.JSON { // it asks git, so only where the advice is shown
		advise = errorlog.Advisor(a.ctx, p)
	}
	added, err := errorlog.Add(p, drafts...)
	if err != nil {
		return err
	}
	if len(drafts) > 1 {
		return a.printEntries(added.Entries)
	}
	e := added.Entries[0]
	similar := search.Nearest(added.Earlier, e)
	if a.JSON {
		return printJSON(a, struct {
			errorlog.View
			Similar []search.Hit `json:"similar"`
		}{errorlog.ViewOf(e), append([]search.Hit{}, similar...)})
	}
	a.printChanged("Logged", e)
	a.printf("%s\n", advise(e))
	if len(similar) > 0 {
		a.printf("\nEarlier entries like it:\n")
	}
	for _, hit := range similar {
		a.printHit(hit)
	}
	return nil
}

func (c addCmd) drafts(a *app, p *project.Project) ([]entry.Values, error) {
	v, err := c.values(p)
	if err != nil {
		return nil, err
	}
	flagged := v.Area+v.Error+v.Cause != ""
	switch {
	case flagged && (c.Stdin || c.FromJSON != ""):
		return nil, usagef("--area, --error and --cause cannot go with --stdin or --from-json")
	case c.FromJSON != "":
		in := a.in
		if c.FromJSON != "-" {
			if in, err = os.Open(c.FromJSON); err != nil {
				return nil, err
			}
			defer in.Close()
		}
		drafts, err := errorlog.FromJSON(in, in.Name())
		for i := range drafts {
			errorlog.Overlay(&drafts[i], &v)
		}
		return drafts, err
	case !flagged && !isTerminal(a.in):
		piped, err := errorlog.FromLines(a.in)
		errorlog.Overlay(&piped, &v)
		return []entry.Values{piped}, err
	case c.Stdin:
		return nil, hint.New("--stdin needs piped input", "leave it out to get a form")
	case v.Area != "" && v.Error != "" && v.Cause != "":
	case a.interactive():
		err = askNew(p, &v)
	default:
		err = hint.Add(usagef("an entry needs --area, --error and --cause"),
			"if the cause is not known yet, give your best guess, and mend it later with errlog edit")
	}
	return []entry.Values{v}, err
}

func askNew(p *project.Project, v *entry.Values) error {
	log, err := errorlog.LoadSound(p)
	if err != nil {
		return err
	}
	typed, err := newEntryForm(*v, nil, log, p.Config.Log.Statuses).ask()
	errorlog.Overlay(v, &typed)
	return err
}
