package recall

// This file chooses what an agent is told without having asked.

import (
	"slices"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/index/record"
)

// Where returns the records that keep accepts. It may also shorten them, as they are copies.
func (f Found) Where(keep func(*record.Record) bool) Found {
	return Found{f.m, slices.DeleteFunc(slices.Clone(f.hits), func(h hit) bool { return !keep(h.Record) })}
}

// Records returns the first n records, as they are stored.
func (f Found) Records(n int) []*record.Record {
	var records []*record.Record
	for _, h := range f.hits[:min(n, f.Len())] {
		records = append(records, h.Record)
	}
	return records
}

// WithOutcomes looks up the commits that fixed the first n errors, or took their fix out.
func (f Found) WithOutcomes(n int) Found {
	f.m.outcomes(f.hits[:min(n, f.Len())])
	return f
}

// Standing reports whether a record matters for any change to its files: a
// decision, or an error that is open, has come back, forbids a pattern or has a
// lesson. Any other fixed error matters only when its own lines are edited.
func Standing(r *record.Record) bool {
	if r.Kind != record.Error {
		return r.Kind == record.Decision
	}
	return len(r.Forbid) > 0 || !r.Archived && (Unfinished(r) || r.Lesson != "")
}

// Unfinished reports whether an error is not fixed, or did not stay fixed.
func Unfinished(r *record.Record) bool {
	return r.Kind == record.Error && (r.Status != entry.Fixed || len(r.Seen) > 0 || r.TakenOutBy != "")
}

// Fixes returns the records of entries whose fix is being edited. They leave out
// the symptom and the files, since the reason for the lines is what matters then.
func (m *Memory) Fixes(entries []*entry.Entry) Found {
	found := Found{m: m}
	for _, e := range entries {
		r := record.FromEntry(e)
		r.Body, r.Output, r.Files = "", "", nil
		found.hits = append(found.hits, hit{Record: &r})
	}
	return found
}
