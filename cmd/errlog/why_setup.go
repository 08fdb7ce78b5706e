package main

import (
	"errors"
	"fmt"
	"time"

	"charm.land/huh/v2"

	"github.com/errlog-dev/errlog/internal/app/distillsetup"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/why"
	"github.com/errlog-dev/errlog/internal/why/backend"
)

type whyInitCmd struct {
	Backend  string   `placeholder:"KIND" help:"Who gets the transcripts: claude, codex, api (Anthropic's) or openai (any compatible server)."`
	Model    string   `placeholder:"NAME" help:"The model to ask."`
	URL      string   `name:"url" placeholder:"URL" help:"The server's base address, for api and openai."`
	Agent    []string `placeholder:"NAME" enum:"claude,codex" help:"Add hooks to claude or codex, though the repository shows no sign of it."`
	SelfOnly bool     `help:"Keep the packs to yourself: commit nothing, and change no tracked file."`
	Backfill *bool    `negatable:"" help:"Distill the earlier sessions now, or refuse to, without being asked."`
}

func (whyInitCmd) Help() string {
	return `Until this is run in a clone, errlog reads no transcript and calls no model. Run it again to change the back end.

  errlog why init
  errlog why init --backend openai --url http://localhost:11434/v1 --model qwen3`
}

const whatIsSent = `From now on, errlog reads this repository's Claude Code and Codex transcripts.
  Sent      your messages, the agent's replies and reasoning, the names of the files it changed,
            each command's program and subcommand, and the titles of recorded decisions. Secrets
            that errlog recognises are removed first. Nothing else is sent: no tool output,
            no other argument, no text of edits, and nothing that the host adds to your messages.
  To        %s
  When      as a session grows, when it ends, and before a push
  Written   to .ai/why/, %s
See it first with errlog why distill --dry-run. Stop it with errlog why off.
`

func (c whyInitCmd) Run(a *app, p *project.Project) error {
	r, err := distillsetup.Init(a.ctx, p, distillsetup.Options{
		Backend: backend.Backend{Kind: c.Backend, Model: c.Model, URL: c.URL}, Agents: c.Agent, SelfOnly: c.SelfOnly,
	})
	if err != nil {
		return err
	}
	if !a.JSON {
		a.printWhyInit(r)
	} else if err := printJSON(a, r); err != nil {
		return err
	}
	if len(r.Earlier) == 0 {
		return nil
	}
	return c.backfill(a, p)
}

func (a *app) printWhyInit(r *distillsetup.Report) {
	a.printChanges(r.Changes, false)
	a.printNotes(r.Notes)
	if !r.SelfOnly && len(r.Changes) > 0 {
		a.printf("Commit what git status shows of these, so that your team's agents read the decisions too.\n")
	}
	written := "and committed only by errlog why sync"
	switch {
	case r.SelfOnly:
		written = "and never committed (self-only)"
	case r.Background:
		written = "and committed, but never pushed"
	case r.Commits:
		written = "and committed by you, by errlog why sync or at your next push"
	}
	a.printf("\n"+whatIsSent, r.Recipient, written)
	if len(r.Earlier) == 0 {
		return
	}
	a.printf("\nFound %s.", text.Count(len(r.Earlier), "earlier session", "earlier sessions"))
	if first, ok := why.FirstExpiry(r.Earlier); ok {
		days := max(0, int(time.Until(first).Round(24*time.Hour).Hours()/24))
		a.printf(" The oldest expires in %s, when Claude Code deletes it.", text.Count(days, "day", "days"))
	}
	a.printf("\n")
}

func (c whyInitCmd) backfill(a *app, p *project.Project) error {
	if c.Backfill == nil && a.interactive() {
		c.Backfill = new(bool)
		_ = a.out.Flush() // a failure stays with the writer
		err := huh.NewConfirm().Title("Send the earlier sessions too?").Description("Their decisions are written to .ai/why/ for you to read.").Value(c.Backfill).Run()
		if errors.Is(err, huh.ErrUserAborted) {
			*c.Backfill = false
		} else if err != nil {
			return fmt.Errorf("cannot ask about earlier sessions: %w", err)
		}
	}
	if c.Backfill != nil && *c.Backfill {
		o := why.Options{Scope: why.Everything, Budget: why.NoLimit()}
		if !a.JSON {
			return a.distill(p, o)
		}
		_, err := a.runDistill(p, o)
		return err
	}
	if !a.JSON {
		a.printf("No hook will send them. To backfill later: errlog why distill --all-dirty\n")
	}
	if c.Backfill == nil {
		return nil
	}
	return why.RefuseBackfill(p)
}

type whyDoctorCmd struct{}

func (whyDoctorCmd) Run(a *app, p *project.Project) error {
	return a.reportChecks(distillsetup.Doctor(a.ctx, p))
}

type (
	whyOnCmd  struct{}
	whyOffCmd struct{}
)

func (whyOnCmd) Run(a *app) error  { return a.switchWhy(true) }
func (whyOffCmd) Run(a *app) error { return a.switchWhy(false) }

func (a *app) switchWhy(on bool) error {
	// Broken settings must not keep anyone from stopping.
	p, err := project.Find(".", a.Log)
	if err != nil {
		return err
	}
	if err := why.Switch(p, on); err != nil {
		return err
	}
	if a.JSON {
		return printJSON(a, map[string]bool{"on": on})
	}
	if on {
		a.printf("The hooks distill and show decisions again. The next push also sends the sessions from in between.\n")
	} else {
		a.printf("The hooks no longer distill or show decisions. The commit gate is unchanged.\n")
	}
	return nil
}

type whyUninstallCmd struct{}

func (whyUninstallCmd) Run(a *app) error {
	p, err := a.project()
	if err != nil {
		p, err = project.Find(".", a.Log) // broken settings must not stop anyone from leaving
	}
	if err != nil {
		return err
	}
	changes, err := distillsetup.Uninstall(a.ctx, p)
	if err != nil {
		return err
	}
	if a.JSON {
		return printList(a, changes)
	}
	if len(changes) > 0 {
		a.printChanges(changes, false)
	}
	a.printf("errlog no longer reads transcripts in this clone. The packs stay.\n")
	return nil
}
