package main

import (
	"cmp"
	"errors"
	"strings"

	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/index/search"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
)

type searchCmd struct {
	Query    []string `arg:"" help:"What to look for: a description, an error message or an identifier."`
	Top      int      `default:"5" placeholder:"N" help:"Show at most this many."`
	Kind     string   `enum:",error,fix,work,decision" default:"" placeholder:"KIND" help:"Only this kind: error, fix (a past fix with no entry), work or decision."`
	Status   string   `help:"Only errors or decisions with this status."`
	Tag      []string `help:"Only work notes with this tag. May repeat: one is enough."`
	Agent    string   `placeholder:"NAME" help:"Only work notes by this agent."`
	Keywords bool     `help:"Match words only (BM25), with no embedding model."`
}

func (searchCmd) Help() string {
	return `Examples:

  errlog search "total is off by a cent"
  errlog search parseHTTPDate --kind error --status open`
}

func (c searchCmd) Run(a *app, p *project.Project) error {
	if c.Top < 1 {
		return usagef("--top must be 1 or more")
	}
	found, err := search.Everywhere(a.ctx, p, search.Query{
		Text: strings.Join(c.Query, " "), Top: c.Top, Kind: record.Kind(c.Kind), Status: c.Status, Tags: c.Tag, Agent: c.Agent,
		KeywordsOnly: c.Keywords, Progress: a.progress("indexing"),
	})
	if errors.Is(err, search.ErrNoWords) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	for _, warning := range found.Warnings {
		a.warnf("%s", warning)
	}
	if a.JSON {
		return printList(a, found.Hits)
	}
	if len(found.Hits) == 0 {
		a.printf("No record matches.\n")
	}
	for i, hit := range found.Hits {
		if i > 0 {
			a.printf("\n")
		}
		a.printHit(hit)
	}
	return nil
}

// printHit prints a record in a few lines, each clipped.
func (a *app) printHit(h search.Hit) {
	const width = 300
	line := func(label, value string) {
		if flat := text.Line(value); flat != "" {
			a.printf("  %s%s\n", label, text.Clip(flat, width))
		}
	}
	title := h.Title
	if h.Kind == record.Work {
		title = h.Body
	}
	a.paintf(bold, "%s\n", text.Clip(text.Line(title), width))

	day, _, _ := strings.Cut(h.Date, "T")
	labels := []string{string(h.Kind), h.ID, day, cmp.Or(h.Status, h.Agent, h.Issue)}
	if outcome := h.Describe(); outcome != "" {
		labels = append(labels, "("+outcome+")")
	}
	for _, tag := range h.Tags {
		labels = append(labels, "["+tag+"]")
	}
	if h.Project != "" {
		labels = append(labels, "(project "+h.Project+")")
	}
	if h.Archived {
		labels = append(labels, "(archived)")
	}
	if h.Superseded {
		labels = append(labels, "(superseded)")
	}
	facts := text.Clip(text.Line(strings.Join(labels, " ")), width) + "  " + text.Line(h.Place())
	a.paintf(faint, "  %s  score %.2f\n", strings.TrimSpace(facts), h.Score)

	switch h.Kind {
	case record.Error:
		line("ERROR: ", h.Body)
		line("CAUSE: ", h.Cause)
		line("FIX: ", h.Fix)
		for _, tried := range h.Tried[:min(len(h.Tried), 3)] {
			line("TRIED: ", tried)
		}
	case record.Fix:
		line("", h.Body)
		line("Files: ", strings.Join(h.Files, ", "))
	case record.Decision:
		line("", h.Body)
		line("Rejected: ", h.Rejected)
	}
}
