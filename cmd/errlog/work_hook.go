package main

import (
	"os"

	"github.com/errlog-dev/errlog/internal/app/worknotes"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

type workInstallHookCmd struct{}

func (workInstallHookCmd) Run(a *app, p *project.Project) error {
	done, err := worknotes.InstallHook(a.ctx, p)
	if err != nil {
		return err
	}
	if a.JSON {
		return printJSON(a, done)
	}
	if len(done.Changes) > 0 {
		a.printChanges(done.Changes, false)
	}
	a.printNotes(done.Notes)
	if len(done.Changes) == 0 {
		a.printf("The hook is already installed.\n")
	} else {
		a.printf("Each commit now gets an Ailog-Entry trailer for each new note.\n")
	}
	return nil
}

type prepareCommitMsgCmd struct {
	File   string `arg:"" type:"path" help:"The message file."`
	Source string `arg:"" optional:"" help:"Where the message comes from."`
	Commit string `arg:"" optional:"" help:"The commit that it comes from."`
}

func (c prepareCommitMsgCmd) Run(a *app) error {
	return a.linkNotes(func(p *project.Project) error {
		return worknotes.PrepareLinks(a.ctx, p, worknotes.Commit{MessageFile: c.File, Source: c.Source, Editor: os.Getenv("GIT_EDITOR") != ":"})
	})
}

type linkNotesCmd struct {
	File string `arg:"" type:"path" help:"The message file."`
}

func (c linkNotesCmd) Run(a *app) error {
	return a.linkNotes(func(p *project.Project) error { return worknotes.FinishLinks(a.ctx, p, c.File) })
}

// linkNotes never fails: a missing link is not worth a blocked commit.
func (a *app) linkNotes(link func(*project.Project) error) error {
	p, err := project.Find(".", "")
	if err == nil {
		err = link(p)
	}
	if err != nil {
		a.warnf("this commit is not linked to work notes: %s", hint.Explain(err))
	}
	return nil
}
