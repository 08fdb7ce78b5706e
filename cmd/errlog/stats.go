package main

import (
	"fmt"
	"strings"

	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/app/report"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
)

type statsCmd struct{ sinceFlag }

func (c statsCmd) Run(a *app, p *project.Project) error {
	since, err := c.date()
	if err != nil {
		return err
	}
	r, log, err := report.Gather(a.ctx, p, since, a.progress(readingFixes))
	if err != nil {
		return err
	}
	s := errorlog.Summarize(log, since)
	if a.JSON {
		return printJSON(a, struct {
			errorlog.Stats
			report.Headlines
		}{s, r.Headlines()})
	}
	a.printf("%s, %d archived, %s\n", text.Count(s.Entries, "entry", "entries"), s.Archived, text.Count(s.Recurrences, "recurrence", "recurrences"))
	a.printHeadlines(r)
	a.printTallies("Statuses", errorlog.Top(s.Statuses, len(s.Statuses)))
	a.printTallies("Came back most often", s.Recurring)
	a.printTallies("Files with most errors", s.Files)
	return nil
}

// printHeadlines gives a line to each part of the report that has something to say.
func (a *app) printHeadlines(r *report.Report) {
	for _, warning := range r.Warnings {
		a.warnf("%s", warning)
	}
	h := r.Headlines()
	line := func(label, format string, args ...any) {
		a.paintf(bold, "%-12s", label)
		a.printf(format+"\n", args...)
	}
	line("Attention", "%s no longer in place, %d came back, %d open for over %d days, %d whose files are gone",
		text.Count(h.Attention.Undone, "fix", "fixes"), h.Attention.CameBack, h.Attention.OldOpen, report.OldDays, h.Attention.Stale)
	if held := h.Held; held.Fixes > 0 {
		line("Fixes", "%d (%d with no entry): %d in place, %d rewritten, %d undone", held.Fixes, held.Past, held.InPlace, held.Rewritten, held.Undone)
		line("Guards", "%d proved, %d tested, %d by a FORBID, %d by their lines alone", held.Proved, held.Tested, held.Forbidden, held.Lines)
	}
	var spots []string
	for _, s := range h.HotSpots {
		spots = append(spots, fmt.Sprintf("%s (%d)", s.Path, s.Fixes+s.Recurrences))
	}
	if len(spots) > 0 {
		line("Hot spots", "%s", strings.Join(spots, ", "))
	}
	if m := h.LatestMonth; m != nil {
		exemptions := 0
		for _, n := range m.Exemptions {
			exemptions += n
		}
		line("In "+m.Month, "%s, %s, %s", text.Count(m.Fixes+m.PastFixes, "fix", "fixes"),
			text.Count(m.Recurrences, "recurrence", "recurrences"), text.Count(exemptions, "exemption", "exemptions"))
	}
	line("This clone", "%s stopped (%d then mended), %s, %s", text.Count(h.Activity.Stopped, "commit", "commits"), h.Activity.Mended,
		text.Count(h.Activity.Denials, "denial", "denials"), text.Count(h.Activity.Recalls, "recall", "recalls"))
}

func (a *app) printTallies(title string, tallies []errorlog.Tally) {
	width := 24
	if columns, _ := windowSize(); columns > 0 {
		width = min(width, max(columns/3, 1))
	}
	if len(tallies) > 0 {
		a.paintf(bold, "\n%s\n", title)
	}
	for _, t := range tallies {
		a.printf("%7d  ", t.Count)
		a.paintf(green, "%-*s", width, bar(t.Count, tallies[0].Count, width))
		a.printf("  %s\n", text.Clip(text.Line(t.Name), 80))
	}
}
