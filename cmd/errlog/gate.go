package main

import (
	"strings"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/app/check"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/app/worknotes"
	"github.com/errlog-dev/errlog/internal/project"
)

const readingFixes = "reading the fixes in history"

type hasEntryCmd struct {
	Text []string `arg:"" help:"An id or an AREA, or some of its words in a row."`
}

func (c hasEntryCmd) Run(a *app, p *project.Project) error {
	log, err := errorlog.LoadChecked(p)
	if err != nil {
		return err
	}
	name := strings.Join(c.Text, " ")
	found := log.Find(name).Entries
	if a.JSON {
		err = printList(a, errorlog.ViewsOf(found))
	} else {
		for _, e := range found {
			a.printf("found: [%s] AREA: %s  (%s:%d)\n", e.Date, e.Area, e.File.Path, e.Line)
		}
	}
	if len(found) == 0 {
		a.notef("errlog: %s\n", gate.Unnamed(log, name).Text())
		return errReported
	}
	return err
}

type checkCommitCmd struct {
	File string `arg:"" help:"The message file, or - for standard input. The change is taken for code, and the log is read from disk."`
}

func (c checkCommitCmd) Run(a *app) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	v, err := check.Message(a.ctx, p, c.File)
	if err != nil {
		return err
	}
	if v.OK() && !a.JSON {
		for _, e := range v.Entries {
			a.printf("ok: names %s\n", e.Label())
		}
		for _, why := range v.Exemptions {
			a.printf("ok: needs no marker (%s)\n", why)
		}
	}
	return a.report(v)
}

type commitMsgCmd struct {
	File string `arg:"" help:"The message file."`
}

func (c commitMsgCmd) Run(a *app, p *project.Project) error {
	v, err := check.Staged(a.ctx, p, c.File, a.progress(readingFixes))
	if err != nil {
		return err
	}
	if err := a.report(v); err != nil {
		return err
	}
	return a.linkNotes(func(p *project.Project) error { return worknotes.FinishLinks(a.ctx, p, c.File) })
}

// report says what is wrong with one change. A clean pass says nothing.
func (a *app) report(v gate.Verdict) error {
	if a.JSON {
		if err := printJSON(a, check.ResultOf(v)); err != nil {
			return err
		}
	} else {
		a.notef("%s", v.Text("errlog: "))
	}
	if !v.OK() {
		return errReported
	}
	return nil
}
