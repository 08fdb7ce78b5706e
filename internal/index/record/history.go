package record

// This file joins the records with what git's history says.

import (
	"context"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/index/cache"
	"github.com/errlog-dev/errlog/internal/index/fixindex"
	"github.com/errlog-dev/errlog/internal/project"
)

// FromFix returns the record of a past fix.
func FromFix(l *gate.Link) Record {
	return Record{Kind: Fix, ID: l.Commit[:8], Title: l.Subject, Date: l.Date, Body: l.Body, Files: l.Files, Issue: l.Issue, Commits: []string{l.Commit}}
}

// AddPastFixes appends the past fixes that hold, oldest first.
func (s *Set) AddPastFixes(ctx context.Context, p *project.Project, view *fixindex.View) error {
	if view.Version() == "" {
		return nil
	}
	var key uint64
	if s.errorsKey != 0 {
		key = xxhash.Sum64String(fmt.Sprint(view.Version(), s.errorsKey)) // an entry takes the place of its fix
	}
	s.past = cache.Open(p, "past-fixes", cache.Build(), []uint64{key})
	row := s.past.Rows[0]
	if row == nil {
		history, err := view.HistoryIn(ctx, s.outline(), nil)
		if err != nil {
			return err
		}
		row = []byte{}
		for _, l := range history.PastFixes(nil) {
			row = appendRecord(row, new(FromFix(l)))
		}
		if key != 0 {
			s.past.Rows[0] = row
			_ = s.past.Save() // without a cache, the next run only takes longer
		}
	}
	s.splitRow(row)
	return nil
}

// outline is as much of the log as most links go by, which spares reading it.
// An entry's Line is its position among the records, at which the errors come first.
func (s *Set) outline() entry.Log {
	if s.log != nil {
		return s.log
	}
	count := 0
	for count < s.Len() && s.Kind(count) == Error {
		count++
	}
	entries := make([]entry.Entry, count)
	var head Record
	for i := range entries {
		head.Commits = nil
		head.decodeHead(s.items[i])
		e := &entries[i]
		e.Line, e.Date, e.Area, e.Commit = i, head.Date, head.Title, head.Commits
	}
	s.log = entry.Log{{Entries: entries}}
	return s.log
}

// fillIn gives an entry of the outline what is needed to follow it through a rewording.
func (s *Set) fillIn(i int) *entry.Entry {
	r, e := s.At(i), &s.outline()[0].Entries[i]
	e.Error, e.Cause, e.Status, e.Seen = r.Body, r.Cause, r.Status, r.Seen
	return e
}

// History reads the errors with one of a View's look-ups. An entry's Line is the position of its record.
func (s *Set) History(lookUp func(entry.Log) (*gate.History, error)) (*gate.History, error) {
	history, err := lookUp(s.outline())
	if err != nil || !history.MissesEntries() {
		return history, err
	}
	for i := range s.outline()[0].Entries {
		s.fillIn(i)
	}
	return lookUp(s.outline())
}

// SetOutcomes gives those of the records that are this project's errors their Outcome.
func (s *Set) SetOutcomes(ctx context.Context, view *fixindex.View, records ...*Record) error {
	wanted := map[[2]string]*Record{}
	for _, r := range records {
		if r.Kind == Error && r.Project == "" {
			wanted[[2]string{r.Date, r.Title}] = r
		}
	}
	if len(wanted) == 0 || view.Version() == "" {
		return nil
	}
	var entries []*entry.Entry
	for e := range s.outline().All() {
		if wanted[[2]string{e.Date, e.Area}] != nil {
			entries = append(entries, s.fillIn(e.Line))
		}
	}
	fixes, err := view.Of(ctx, s.outline(), entries...)
	for e, outcome := range gate.Outcomes(fixes) {
		wanted[[2]string{e.Date, e.Area}].Outcome = outcome
	}
	return err
}
