// Package start makes what errlog start prints: the state of the log and the
// gate, the errors still open, the lessons and the latest note, within a budget.
package start

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/hooks"
	"github.com/errlog-dev/errlog/internal/app/errorlog"
	"github.com/errlog-dev/errlog/internal/app/lessonsfile"
	"github.com/errlog-dev/errlog/internal/app/setup"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/secret"
	"github.com/errlog-dev/errlog/lessons"
	"github.com/errlog-dev/errlog/lint"
)

// maxNotes is the limit on the notes file.
const maxNotes = 64 << 20

// Options shape a brief.
type Options struct {
	Budget  int  // in characters; zero for the team's setting
	Changed bool // put the entries about uncommitted files first
}

// Brief is the state of a project's memory.
type Brief struct {
	Entries    int            `json:"entries"`
	Errors     int            `json:"errors"`
	Warnings   int            `json:"warnings"`
	Gate       hooks.Status   `json:"gate"`
	Unresolved []*entry.Entry `json:"-"`
	Back       []Back         `json:"back"`
	Lessons    string         `json:"lessons"`
	Note       string         `json:"note"`
	Text       string         `json:"text"`
}

// New reads the project and writes its brief.
func New(ctx context.Context, p *project.Project, o Options) (*Brief, error) {
	b := &Brief{}
	var changed []string
	var asking, askingGit sync.WaitGroup
	asking.Go(func() { b.Gate = setup.GateStatus(ctx, p) })
	if o.Changed && p.InGit {
		askingGit.Go(func() {
			staged, unstaged, _ := p.Git.Changed(ctx) // the brief is worth having without them
			changed = slices.Concat(staged, unstaged)
		})
	}
	var view *fixindex.View
	var viewErr error
	askingGit.Go(func() { view, viewErr = fixindex.AtHead(ctx, p, fixindex.Logged, nil) })
	defer func() {
		asking.Wait()
		askingGit.Wait()
		view.Close()
	}()
	log, err := errorlog.Load(p)
	if err != nil {
		return nil, err
	}
	nearChanges := sync.OnceValue(func() (near []*entry.Entry) {
		askingGit.Wait()
		if len(changed) > 0 {
			near = errorlog.List(log, errorlog.Filter{Files: changed[:min(len(changed), 200)], Archived: true})
			newestFirst(near)
		}
		return near
	})
	for e := range log.All() {
		if e.Status != entry.Fixed {
			b.Unresolved = append(b.Unresolved, e)
		}
	}
	newestFirst(b.Unresolved)
	var outcomes map[*entry.Entry]gate.Outcome
	var historyErr error
	asking.Go(func() {
		listed := slices.Concat(b.Unresolved, nearChanges()) // this also waits for the view
		outcomes, b.Back, historyErr = askHistory(ctx, p, view, log, listed)
	})
	findings := lint.Check(log, p.Config.Log.Statuses)
	b.Entries = log.Len()
	b.Errors, b.Warnings = lint.Count(findings)

	head := "errlog: " + lint.Summary(b.Entries, findings) + "\n"
	if i := slices.IndexFunc(findings, func(f lint.Finding) bool { return f.Severity == lint.Error }); i >= 0 {
		head += "The log needs mending (errlog lint lists all): " + text.Clip(findings[i].String(), 160) + "\n"
	}
	read := func(name string, limit int64) string {
		src, err := p.Files.ReadText(name, limit)
		if err != nil {
			head += "Not read: " + text.Clip(text.Line(err.Error()), 120) + "\n"
		}
		return src
	}
	b.Lessons = lessons.Section(read(p.Config.Log.Rules, lessonsfile.MaxSize))
	b.Note = latestNote(read(p.Config.Log.Notes, maxNotes))
	asking.Wait()
	if err := cmp.Or(viewErr, historyErr); err != nil {
		head += "Not read: " + text.Clip(text.Line(err.Error()), 120) + "\n"
	}
	if b.Gate.Live {
		head += "The gate is live: a fix needs a logged error.\n"
	} else {
		head += text.Clip("The gate is not live: "+b.Gate.Problem+"; "+b.Gate.Mend, 300) + "\n"
	}

	near := nearChanges()
	others := slices.DeleteFunc(slices.Clone(b.Unresolved), func(e *entry.Entry) bool { return slices.Contains(near, e) })
	b.Text = fit(head, cmp.Or(o.Budget, p.Config.Start.Budget), []section{
		backSection(b.Back),
		entries("Errors logged for the changed files", near, outcomes, "errlog context PATH"),
		entries("Unresolved errors", others, outcomes, "errlog list"),
		quoted("Lessons, from "+p.Config.Log.Rules, b.Lessons, p.Config.Log.Rules),
		quoted("Latest note, from "+p.Config.Log.Notes, b.Note, p.Config.Log.Notes),
	})
	return b, nil
}

// newestFirst orders by the last time that each error was seen.
func newestFirst(list []*entry.Entry) {
	last := func(e *entry.Entry) string {
		if n := len(e.Seen); n > 0 {
			return e.Seen[n-1]
		}
		return e.Date
	}
	slices.Reverse(list)
	slices.SortStableFunc(list, func(a, b *entry.Entry) int { return cmp.Compare(last(b), last(a)) })
}

func entries(title string, list []*entry.Entry, outcomes map[*entry.Entry]gate.Outcome, more string) section {
	return section{title, len(list), "entry", "entries", more, func(i int) string {
		e := list[i]
		s := "- " + e.ID() + " [" + text.Excerpt(e.Date, 20) + "] " + text.Excerpt(e.Status, 20) + " " + text.Excerpt(e.Area, 120) + "\n  cause: " + text.Excerpt(e.Cause, 160) + "\n"
		if e.HasFix() {
			s += "  fix: " + text.Excerpt(e.Fix, 160) + "\n"
		}
		if outcome := outcomes[e]; outcome.Contradicts(e.Status) {
			s += "  but git says: " + outcome.Describe() + "\n"
		}
		return s
	}}
}

func quoted(title, body, file string) section {
	lines := slices.Collect(strings.Lines(secret.Redact(body)))
	return section{title, len(lines), "line", "lines", file, func(i int) string {
		return strings.TrimRight("> "+text.Clip(text.Clean(lines[i]), 1000), " \t\n") + "\n"
	}}
}

// latestNote is from the last line that starts SESSION NOTE to the next bar,
// other than the one right under it.
func latestNote(notes string) string {
	const title = "SESSION NOTE"
	start, at := -1, 0
	for line := range strings.Lines(notes) {
		// agent-error-log's template has a section on the format of a note.
		if head := strings.TrimLeft(line, "# "); line[0] != ' ' && len(head) >= len(title) &&
			strings.EqualFold(head[:len(title)], title) && !strings.HasPrefix(head, title+" FORMAT") {
			start = at
		}
		at += len(line)
	}
	if start < 0 {
		return ""
	}
	var kept []string
	for i, line := range strings.Split(notes[start:], "\n") {
		line = strings.TrimRight(line, " \t\r")
		if !entry.IsBar(line) {
			kept = append(kept, line)
		} else if i > 1 {
			break
		}
	}
	return strings.TrimSpace(strings.Join(kept, "\n"))
}
