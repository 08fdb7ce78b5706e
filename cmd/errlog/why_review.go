package main

import (
	"context"
	"errors"
	"strings"

	"charm.land/huh/v2"

	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/internal/why"
)

type whyAddCmd struct {
	Name       string   `arg:"" optional:"" name:"title" help:"The decision, in one line."`
	Title      string   `help:"The same, as a flag."`
	Body       string   `aliases:"why" help:"The reason for it."`
	Touches    []string `aliases:"touch,file" placeholder:"PATH" help:"The files, folders or patterns that it concerns."`
	Status     string   `default:"directed" enum:"directed,discussed,agent-initiated" help:"Who chose it: directed, discussed or agent-initiated."`
	Rejected   string   `help:"What was considered and rejected."`
	Risk       string   `help:"What could go wrong."`
	Attention  string   `help:"What a reviewer should look at."`
	Supersedes string   `placeholder:"DECISION" help:"The id or title of the decision that it reverses."`
	Branch     string   `placeholder:"NAME" help:"Write to this branch's pack."`
}

func (whyAddCmd) Help() string {
	return `Example:

  errlog why add "Keep sessions in SQLite" --touches store/ --body "One file is easier to back up."`
}

func (c whyAddCmd) Run(a *app, p *project.Project) error {
	if (c.Name == "") == (c.Title == "") || c.Body == "" || len(c.Touches) == 0 {
		return hint.Add(usagef("a decision needs one title, --body and --touches"), "see errlog why add --help")
	}
	d, err := why.Add(a.ctx, p, c.Branch, whypack.Decision{
		Title: c.Name + c.Title, Status: c.Status, Touches: c.Touches, Body: c.Body,
		Considered: c.Rejected, Risk: c.Risk, Attention: c.Attention, Supersedes: c.Supersedes,
	})
	if err != nil {
		return err
	}
	if a.JSON {
		return printJSON(a, d)
	}
	a.printf("Added decision %s at %s:%d\n", d.ID, d.Path, d.Line)
	return nil
}

type whyReviewCmd struct {
	Approve []string `placeholder:"DECISION" sep:"none" help:"Approve the decision with this id or title. May repeat."`
	Drop    []string `placeholder:"DECISION" sep:"none" help:"Delete it for good. May repeat."`
}

func (whyReviewCmd) Help() string {
	return "With no terminal and no flag, it lists the decisions that await review."
}

func (c whyReviewCmd) Run(a *app, p *project.Project) error {
	if err := a.reviewNamed(p, c.Approve, "approved", why.Approve); err != nil {
		return err
	}
	if err := a.reviewNamed(p, c.Drop, "dropped", why.Drop); err != nil {
		return err
	}
	items, err := why.Unreviewed(p)
	switch {
	case err != nil:
		return err
	case a.JSON:
		return printList(a, items)
	case len(c.Approve)+len(c.Drop) > 0:
	case len(items) == 0:
		a.printf("no decision awaits review\n")
	case a.interactive():
		return a.reviewEach(p, items)
	default:
		for _, item := range items {
			a.printf("%s  %s:%d  %s\n", item.ID, item.Path, item.Line, item.Title)
		}
		a.hintf("run this in a terminal, or give --approve ID or --drop ID")
	}
	return nil
}

func (a *app) reviewNamed(p *project.Project, names []string, done string, act func(context.Context, *project.Project, why.Item) error) error {
	for _, name := range names {
		item, err := why.Named(p, name)
		if err == nil {
			err = act(a.ctx, p, item)
		}
		if err != nil {
			return err
		}
		if !a.JSON {
			a.printf("%s: %s\n", done, item.Title)
		}
	}
	return nil
}

// reviewEach saves each answer at once, so that leaving early loses none.
func (a *app) reviewEach(p *project.Project, items []why.Item) error {
	for i, item := range items {
		a.paintf(faint, "\n%d of %d, in %s\n", i+1, len(items), item.Path)
		a.printf("%s\n", item.Source)
		_ = a.out.Flush() // a failure stays with the writer
		done, err := reviewOne(a.ctx, p, item)
		if errors.Is(err, huh.ErrUserAborted) {
			return nil
		} else if err != nil {
			return err
		}
		a.paintf(bold, "%s\n", done)
	}
	return nil
}

func reviewOne(ctx context.Context, p *project.Project, item why.Item) (done string, err error) {
	err = huh.NewForm(huh.NewGroup(huh.NewSelect[string]().Title("The agent decided this alone.").Value(&done).Options(
		huh.NewOption("Approve", "approved"), huh.NewOption("Edit, then approve", "edited"), huh.NewOption("Drop for good", "dropped"),
		huh.NewOption("Skip", "skipped"), huh.NewOption("Quit", "quit"),
	))).Run()
	switch {
	case err != nil:
	case done == "approved":
		err = why.Approve(ctx, p, item)
	case done == "dropped":
		err = why.Drop(ctx, p, item)
	case done == "quit":
		err = huh.ErrUserAborted
	case done == "edited":
		err = editOne(ctx, p, item)
	}
	return done, err
}

func editOne(ctx context.Context, p *project.Project, item why.Item) error {
	field := huh.NewText().Title("Edit the decision").Lines(14).CharLimit(0).EditorExtension("md").
		Validate(func(s string) error { _, err := why.CheckRewrite(s); return err })
	// The width must come before the text, or the box scrolls past the text's end.
	if width, _ := windowSize(); width > 0 {
		field.WithWidth(width)
	}
	source := strings.TrimSpace(text.Clean(item.Source))
	if err := huh.NewForm(huh.NewGroup(field.Value(&source))).Run(); err != nil {
		return err
	}
	return why.Rewrite(ctx, p, item, source)
}
