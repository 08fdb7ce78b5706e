package agent

// This file tells what an edit, once made, has done to the fixes on record.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/app/check"
	"github.com/errlog-dev/errlog/internal/app/recall"
	"github.com/errlog-dev/errlog/internal/text"
)

func (h *handler) afterEdit(ctx context.Context, paths []string) (string, error) {
	f, err := h.open(paths)
	if err != nil || len(f.names) == 0 {
		return "", err
	}
	var v gate.Verdict
	if f.p.InGit {
		v, err = check.Worktree(ctx, f.p, nil, f.names...)
		err = unlessNoLog(err)
	}
	if v.OK() && len(v.Warnings) == 0 && len(v.Touched) == 0 {
		if h.Host.InformsBeforeTool && h.Command == "" {
			return "", err
		}
		told, aboutErr := h.aboutFiles(ctx, paths)
		return told, errors.Join(err, aboutErr)
	}
	m := recall.Open(ctx, f.p)
	defer m.Close()
	found := f.records(ctx, m)
	told, sessionErr := h.inSession(ctx, f.p, func(s *session) string {
		told := s.problems(v)
		told += s.rewritten(f, m, v.Touched, told)
		told += s.standing(f, found)
		told += s.pastFixes(f, v.Touched, told)
		if told != "" {
			told += s.count(f, found)
		}
		return told
	})
	return told, errors.Join(err, unread(m), sessionErr)
}

// problems tells what the gate would say, which the agent would otherwise first hear when it commits.
func (s *session) problems(v gate.Verdict) string {
	// Later edits move a problem's lines, and that does not make it a new one.
	isNew := func(p gate.Problem) bool {
		summary, _, _ := strings.Cut(p.Message, "\n")
		return s.first(fmt.Sprint(problemTopic, p.Rule, p.File, strings.FieldsFunc(summary, unicode.IsDigit)))
	}
	var news gate.Verdict
	if v.Refusal != nil && isNew(*v.Refusal) {
		news.Refusal = new(shortened(*v.Refusal))
	}
	for _, w := range v.Warnings {
		if isNew(w) {
			news.Warnings = append(news.Warnings, shortened(w))
		}
	}
	if news.OK() && len(news.Warnings) == 0 {
		return ""
	}
	return "errlog: the edit was made, but the commit gate would say this of it:\n" + text.Clean(news.Text(""))
}

// shortened cuts a problem's evidence, and keeps its hints.
func shortened(p gate.Problem) gate.Problem {
	p.Message = text.Clip(p.Message, recall.Budget*2/3)
	return p
}

// rewritten tells the entries whose fix the edit changes, once each and whatever
// the budget. It leaves out one that the gate's problems have explained.
func (s *session) rewritten(f files, m *recall.Memory, touched []gate.Touch, problems string) string {
	var entries []*entry.Entry
	var reminders string
	for _, touch := range touched {
		e := touch.Entry
		if e == nil || !s.first(fixTopic+e.ID()) {
			continue
		}
		switch {
		case strings.Contains(problems, text.Line(e.Cause)) && len(e.Tests()) == 0:
		case s.heard(quotedTopic + e.ID()):
			reminders += reminder("this edit rewrites the fix of", e.ID(), e.Area)
		default:
			entries = append(entries, e)
		}
	}
	const mostQuoted = 5
	quoted := slices.Clone(entries[:min(len(entries), mostQuoted)])
	told, shown := m.Fixes(quoted).Fit(3*recall.Budget, "this edit rewrites lines that fixed an error", "errlog context "+f.list())
	for i, e := range entries {
		if i < shown {
			s.first(quotedTopic + e.ID())
		} else {
			told += fmt.Sprintf("- error %s %q: errlog show %[1]s\n", e.ID(), text.Clip(text.Line(e.Area), 100))
		}
	}
	return told + reminders
}

// pastFixes gives a line each to the first few rewritten fixes that have no entry.
func (s *session) pastFixes(f files, touched []gate.Touch, problems string) string {
	const most = 2
	var lines []string
	for _, touch := range touched {
		if touch.Entry != nil || !s.first(fixTopic+touch.Commit) || len(lines) == most || strings.Contains(problems, touch.Commit[:7]) {
			continue
		}
		line := fmt.Sprintf("errlog: this edit rewrites lines of a past fix, commit %.8s %q.\n", touch.Commit, text.Clip(text.Line(touch.Subject), 120))
		if s.spend(f, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "")
}

// reminder points to an error that the session has heard in full.
func reminder(lead, id, title string) string {
	return fmt.Sprintf("errlog: %s error %s %q, quoted above.\n", lead, id, text.Clip(text.Line(title), 100))
}
