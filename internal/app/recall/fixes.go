package recall

import (
	"context"
	"slices"

	"github.com/errlog-dev/errlog/entry"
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
	links, err := fixindex.Touching(ctx, m.p, names, m.Hurried)
	if err != nil {
		m.records.Warnings = append(m.records.Warnings, "the entries' fix commits were not read: "+hint.Explain(err))
	}
	if len(links) == 0 {
		return nil
	}
	log, files := m.headers(), map[int][]string{}
	for _, l := range links {
		for _, marker := range l.Markers {
			for _, e := range log.Find(marker).Named() {
				for _, path := range l.Files {
					if slices.Contains(names, path) && !slices.Contains(files[e.Line], path) {
						files[e.Line] = append(files[e.Line], path)
					}
				}
			}
		}
	}
	return files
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
