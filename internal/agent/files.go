package agent

// This file tells the records about the files that an agent reads or is about to edit.

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/errlog-dev/errlog/internal/app/recall"
	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/project"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/why"
)

// files are those of one tool call, in the project that holds the first. That
// need not be the project in which the agent was started.
type files struct {
	p     *project.Project
	names []string // from its root
}

func (h *handler) open(paths []string) (files, error) {
	p, err := project.Open(filepath.Dir(paths[0]), h.log)
	if err != nil {
		return files{}, err
	}
	f := files{p: p}
	// Outside git, an errors.txt beside a file far from the agent's folder is likely something else.
	if _, err := p.Rel(filepath.Join(h.Dir, "any")); err != nil && !p.InGit && h.log == "" {
		return f, nil
	}
	for _, path := range paths {
		if name, err := p.Rel(path); err == nil && !slices.Contains(f.names, name) {
			f.names = append(f.names, name)
		}
	}
	return f, nil
}

// list names the files in a message, or as the arguments of a command.
func (f files) list() string {
	names := make([]string, len(f.names))
	for i, name := range f.names {
		names[i] = text.Line(name)
	}
	return text.Clip(text.ShellJoin(names), 120)
}

// records finds what is on record about the files, without running git.
func (f files) records(ctx context.Context, m *recall.Memory) recall.Found {
	m.Hurried = true
	kinds := []record.Kind{record.Error, record.Decision}
	if why.IsOff(f.p) {
		kinds = kinds[:1]
	}
	return m.About(ctx, f.names, kinds...).WithOutcomes(mostLookedUp)
}

// mostLookedUp bounds the work for a file that has very many records.
const mostLookedUp = 20

// isUnlinked reports whether an error has no known fix commit, and so no lines whose edit would bring it up.
func isUnlinked(r *record.Record) bool { return !recall.Standing(r) && len(r.FixedBy) == 0 }

// aboutFiles tells the records that could change what the agent does next.
func (h *handler) aboutFiles(ctx context.Context, paths []string) (string, error) {
	f, err := h.open(paths)
	if err != nil || len(f.names) == 0 {
		return "", err
	}
	m := recall.Open(ctx, f.p)
	defer m.Close()
	found := f.records(ctx, m)
	if found.Len() == 0 {
		return "", unread(m)
	}
	told, err := h.inSession(ctx, f.p, func(s *session) string {
		told := s.standing(f, found)
		if told != "" || slices.ContainsFunc(found.Records(mostLookedUp), isUnlinked) {
			told += s.count(f, found)
		}
		return told
	})
	return told, errors.Join(unread(m), err)
}

// standing quotes the best of the standing records that are new to the session.
func (s *session) standing(f files, found recall.Found) string {
	found = found.Where(func(r *record.Record) bool {
		if !recall.Standing(r) || s.heard(recordTopic+r.ID) || s.heard(quotedTopic+r.ID) {
			return false
		}
		if r.Kind == record.Error && !recall.Unfinished(r) {
			// Of a fixed error, only the rule that it left behind still applies.
			r.Body, r.Output, r.Fix, r.Tried, r.Tests, r.Files = "", "", "", nil, nil, nil
		}
		if s.heard(listedTopic + r.ID) {
			r.Cause, r.Fix = "", ""
		}
		return true
	})
	room := min(recall.Budget, f.p.Config.Agent.Budget-s.Spent)
	told, shown := found.Fit(room, "on record about "+f.list(), "errlog context "+f.list())
	if shown == 0 || !s.spend(f, told) {
		return ""
	}
	// Those that were only counted are marked too, or each reading would bring the next few.
	for i, r := range found.Records(found.Len()) {
		s.first(recordTopic + r.ID)
		if i < shown && r.Fix != "" {
			s.first(quotedTopic + r.ID)
		}
	}
	return told
}

// count gives one line to the files' other fixed errors.
func (s *session) count(f files, found recall.Found) string {
	others := found.Where(func(r *record.Record) bool {
		return !recall.Standing(r) && !s.heard(quotedTopic+r.ID) && !s.heard(fixTopic+r.ID)
	})
	if others.Len() == 0 || !s.first(countTopic+f.list()) {
		return ""
	}
	line := "errlog: on record but not shown, " + text.Count(others.Len(), "fixed error", "fixed errors") + ": errlog context " + f.list() + "\n"
	if !s.spend(f, line) {
		return ""
	}
	return line
}

// spend charges text to the session's budget, and reports whether there was room for it.
func (s *session) spend(f files, told string) bool {
	size := utf8.RuneCountInString(told)
	if s.Spent+size > f.p.Config.Agent.Budget {
		return false
	}
	s.Spent += size
	return true
}

// unread is the first of the files or lines that could not be read.
func unread(m *recall.Memory) error {
	if warnings := m.Warnings(); len(warnings) > 0 {
		return errors.New(warnings[0])
	}
	return nil
}
