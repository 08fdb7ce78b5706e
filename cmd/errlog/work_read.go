package main

import (
	"errors"
	"strings"
	"time"

	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/app/worknotes"
	"github.com/errlog-dev/errlog/internal/format/ailog"
	"github.com/errlog-dev/errlog/internal/index/search"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
)

type noteFilter struct {
	Tag   []string `short:"t" sep:"none" help:"Only notes with this tag. May repeat: one is enough."`
	Agent string   `short:"a" placeholder:"NAME" help:"Only notes by this agent."`
}

type workLogCmd struct {
	noteFilter
	Limit   int  `short:"n" placeholder:"N" help:"Show at most this many."`
	Oneline bool `help:"One line a note."`
}

func (c workLogCmd) Run(a *app, p *project.Project) error {
	if c.Limit < 0 {
		return usagef("--limit must be 1 or more")
	}
	notes, problems, err := worknotes.List(p, worknotes.Filter{Tags: c.Tag, Agent: c.Agent, Limit: c.Limit})
	if err != nil {
		return err
	}
	warnAll(a, problems)
	if a.JSON {
		return printList(a, notes)
	}
	if len(notes) == 0 {
		a.printf("No notes.\n")
	}
	for i := range notes {
		n := &notes[i]
		if c.Oneline {
			a.paintf(yellow, "%s", noteHeader(n, time.DateOnly, " "))
			a.printf("  %s\n", text.Clip(text.Line(n.Msg), 72))
		} else {
			a.paintf(yellow, "%s\n", noteHeader(n, noteTime, "  "))
			a.printf("%s\n\n", n.Msg)
		}
	}
	return nil
}

const noteTime = "2006-01-02 15:04"

func noteHeader(n *ailog.Note, layout, gap string) string {
	when := "undated"
	if t := n.Time(); !t.IsZero() {
		when = t.Format(layout)
	}
	header := when + gap + text.Line(n.Agent) + gap + text.Line(n.ID[:min(len(n.ID), 8)])
	for _, tag := range n.Tags {
		header += " [" + text.Line(tag) + "]"
	}
	return header
}

type workSearchCmd struct {
	Query []string `arg:"" help:"What to look for, in your own words."`
	Top   int      `short:"n" default:"5" placeholder:"N" help:"Show at most this many."`
	noteFilter
}

func (c workSearchCmd) Run(a *app, p *project.Project) error {
	if c.Top < 1 {
		return usagef("--top must be 1 or more")
	}
	q := search.Query{Text: strings.Join(c.Query, " "), Top: c.Top, Tags: c.Tag, Agent: c.Agent, Progress: a.progress("indexing")}
	hits, warnings, err := worknotes.Search(a.ctx, p, q)
	if errors.Is(err, search.ErrNoWords) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	warnAll(a, warnings)
	switch {
	case a.JSON:
		return printList(a, hits)
	case len(hits) == 0:
		a.printf("No note matches.\n")
	default:
		a.printf("Top %s for: %s\n", text.Count(len(hits), "result", "results"), text.Line(q.Text))
	}
	for _, h := range hits {
		a.paintf(yellow, "\n%s  score=%.3f\n", noteHeader(&h.Note, noteTime, "  "), h.Score)
		a.printf("%s\n", h.Msg)
	}
	return nil
}

type workReindexCmd struct{}

func (workReindexCmd) Run(a *app, p *project.Project) error {
	done, err := worknotes.Reindex(a.ctx, p, a.progress("indexing"))
	if err != nil {
		return err
	}
	warnAll(a, done.Warnings)
	if a.JSON {
		return printJSON(a, done)
	}
	a.printf("Indexed %s with the %s model\n", text.Count(done.Entries, "note", "notes"), done.Model)
	return nil
}

type workStatsCmd struct{}

func (workStatsCmd) Run(a *app, p *project.Project) error {
	s, problems, err := worknotes.Count(p)
	if err != nil {
		return err
	}
	warnAll(a, problems)
	if a.JSON {
		return printJSON(a, s)
	}
	a.printf("File:     %s\nStorage:  %s\nEntries:  %d  (%d with inline embeddings)\n", s.File, s.Storage, s.Entries, s.Embedded)
	if s.First != "" {
		a.printf("Span:     %s → %s\n", s.First, s.Last)
	}
	printCounts := func(title string, counts map[string]int) {
		if len(counts) > 0 {
			a.paintf(bold, "\n%s:\n", title)
		}
		for _, t := range errorlog.Top(counts, len(counts)) {
			a.printf("  %s: %d\n", text.Line(t.Name), t.Count)
		}
	}
	printCounts("Agents", s.Agents)
	printCounts("Tags", s.Tags)
	return nil
}
