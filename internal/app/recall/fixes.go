package recall

import (
	"context"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// history opens the index of fixes when it is first needed. Only a question about past fixes waits for them to be read.
func (m *Memory) history(ctx context.Context, depth fixindex.Depth) *fixindex.View {
	if m.view != nil {
		return m.view
	}
	if m.Hurried {
		m.view = fixindex.Cached(m.p)
		return m.view
	}
	var err error
	m.view, err = fixindex.AtHead(ctx, m.p, depth, m.Progress)
	m.warn(err)
	return m.view
}

func (m *Memory) warn(err error) {
	if err != nil {
		m.records.Warnings = append(m.records.Warnings, hint.Explain(err))
	}
}

// fixed is what the commits that changed some subjects have fixed.
type fixed struct {
	files map[int][]string // by an error's position among the records, the subjects' files that its fixes changed
	past  []*gate.Link     // the past fixes that hold, oldest first
}

func (m *Memory) fixedIn(ctx context.Context, subjects []subject, depth fixindex.Depth) fixed {
	var names []string
	for _, s := range subjects {
		names = append(names, s.name)
	}
	// The index lists fixes by file, so a folder takes a look at all of them.
	if slices.ContainsFunc(subjects, func(s subject) bool { return s.folder && m.exists(s.name) }) {
		names = nil
	}
	in := func(path string) bool {
		return slices.ContainsFunc(subjects, func(s subject) bool {
			return path == s.name || s.folder && (s.name == "." || strings.HasPrefix(path, s.name+"/"))
		})
	}
	view := m.history(ctx, depth)
	if view.Version() == "" {
		return fixed{}
	}
	lookUp := view.NamesIn
	if depth == fixindex.All {
		lookUp = view.HistoryIn
	}
	history, err := m.records.History(func(log entry.Log) (*gate.History, error) { return lookUp(ctx, log, names) })
	m.warn(err)
	found := fixed{files: map[int][]string{}}
	for l, e := range history.Named {
		for _, path := range l.Files {
			if in(path) && !slices.Contains(found.files[e.Line], path) {
				found.files[e.Line] = append(found.files[e.Line], path)
			}
		}
	}
	if depth == fixindex.All {
		found.past = history.PastFixes(func(l *gate.Link) bool { return slices.ContainsFunc(l.Files, in) })
	}
	return found
}

// addOutcomes says of each error which commit fixed it, or took its fix out.
func (m *Memory) addOutcomes(ctx context.Context, hits []hit) {
	var errors []*record.Record
	for _, h := range hits {
		if h.Kind == record.Error {
			errors = append(errors, h.Record)
		}
	}
	if len(errors) > 0 {
		m.warn(m.records.SetOutcomes(ctx, m.history(ctx, fixindex.Logged), errors...))
	}
}
