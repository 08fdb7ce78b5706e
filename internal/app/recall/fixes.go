package recall

import (
	"context"
	"slices"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/index/record"
	"github.com/errlog-dev/errlog/internal/text/hint"
)

// fixedIn gives, by an error's position among the records, the subjects that its fix commits changed.
func (m *Memory) fixedIn(ctx context.Context, subjects []subject) map[int][]string {
	if !m.p.InGit {
		return nil
	}
	names := make([]string, len(subjects))
	for i, s := range subjects {
		names[i] = s.name
	}
	view, err := m.view(ctx)
	defer view.Close()
	var fixes []gate.Fix
	if err == nil {
		fixes, err = view.In(ctx, m.headers(), names)
	}
	if err != nil {
		m.records.Warnings = append(m.records.Warnings, hint.Explain(err))
	}
	files := map[int][]string{}
	for _, f := range fixes {
		for _, path := range f.Files {
			if f.Entry != nil && slices.Contains(names, path) && !slices.Contains(files[f.Entry.Line], path) {
				files[f.Entry.Line] = append(files[f.Entry.Line], path)
			}
		}
	}
	return files
}

func (m *Memory) view(ctx context.Context) (*fixindex.View, error) {
	if m.Hurried {
		return fixindex.Cached(m.p), nil
	}
	return fixindex.AtHead(ctx, m.p, fixindex.Logged, nil)
}

// headers is as much of the log as markers go by, which spares reading it.
// An entry's Line is its position among the records.
func (m *Memory) headers() entry.Log {
	f := &entry.File{Entries: make([]entry.Entry, 0, m.records.Len())}
	for i := range m.records.Len() {
		if m.records.Kind(i) == record.Error {
			e := entry.Entry{Line: i}
			e.Date, e.Area = m.records.Header(i)
			f.Entries = append(f.Entries, e)
		}
	}
	return entry.Log{f}
}
