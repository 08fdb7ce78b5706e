package gate

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate/testcase"
	"github.com/errlog-dev/errlog/gate/undo"
)

// maxTwins is the most entries that may share an ERROR or a CAUSE before it no longer tells which one is meant.
const maxTwins = 16

// Link is a commit that may be a fix, or may take one out. It holds only what is
// true of the commit for good. What that means today is for a History to say.
type Link struct {
	Commit string
	// Subject and Body are cut short, and have their secrets masked.
	Subject, Body string
	Date          string // the author's, as 2027-01-02
	Issue         string
	// Past is true if the message calls the commit a fix, and not one of a typo, of formatting or of docs.
	Past bool
	// Revert is true of any revert. Reverts is the commit that it names, if it does.
	Revert  bool
	Reverts string

	// Entries are those that the commit named in its own log. Markers are its other markers.
	Entries []EntryRef
	Markers []string
	// Renames are the entries whose date or AREA the commit edited, and those that it removed.
	Renames []Rename
	// Squash is true of a commit that seems to hold more than one fix, or other work too.
	Squash bool

	Files []string // the code files that it changed
	Fix   undo.Fix
	// Tests are those that it added or extended. They are not read for a past fix.
	Tests []testcase.Print
}

// EntryRef is an entry as a commit's log had it, with enough to know it again after an edit.
type EntryRef struct {
	Date, Area string
	// Error and Cause are hashes, or zero where the text would not tell this entry from others.
	Error, Cause uint64
	// Twins stand for the other entries that had the same ERROR or CAUSE then.
	Twins []uint64
	// Seen is how often the error had come back, and Fixed says whether its status was FIXED.
	Seen  int
	Fixed bool
	// Unmarked is true if the commit named the entry only by making it FIXED.
	Unmarked bool
}

// Rename is what became of the entry with a date and an AREA. To is zero if it was removed.
type Rename struct {
	Date, Area string
	To         EntryRef
}

// LinkOf reads what a commit's message says, all but its body, date and issue.
func LinkOf(commit string, m Message) *Link {
	l := &Link{Commit: commit, Subject: m.Subject, Revert: m.IsRevert()}
	if l.Revert {
		l.Reverts = m.Reverts()
	} else {
		l.Past = m.SaysFix() && !m.Cosmetic() && m.Amends() == ""
	}
	for _, marker := range m.Markers {
		l.Markers = append(l.Markers, marker.Text)
	}
	// A squash keeps its commits' markers in the body, under a title of its own.
	l.Squash = len(m.Markers) > 1 || (len(m.Markers) == 1 && !strings.Contains(m.Subject, m.Markers[0].Text))
	return l
}

// Bind ties the link to entries of its commit's own log: those that its markers name,
// and those that it made FIXED. So a later entry cannot take the fix over. It notes the renames too. Set Files first.
func (l *Link) Bind(before, after entry.Log) {
	var bound []*entry.Entry
	bind := func(e *entry.Entry, unmarked bool) {
		if !slices.Contains(bound, e) {
			bound = append(bound, e)
			l.Entries = append(l.Entries, refTo(e, after, unmarked))
		}
	}
	l.Markers = slices.DeleteFunc(l.Markers, func(marker string) bool {
		named := after.Find(marker).Named()
		if len(named) > 0 {
			bind(entry.Current(named), false)
		}
		return len(named) > 0
	})
	change := CompareLogs(before, after)
	if !l.Revert && len(l.Files) > 0 {
		for _, e := range change.resolved() {
			bind(e, true)
		}
	}
	l.Renames = change.renames(after, l.Revert)
	l.Squash = l.Squash || len(l.Entries) > 1
}

// renames counts what a revert brings back as renamed to itself, which ends its removal.
func (c LogChange) renames(after entry.Log, revert bool) []Rename {
	var list []Rename
	add := func(old *entry.Entry, to EntryRef) {
		list = append(list, Rename{strings.Clone(old.Date), strings.Clone(old.Area), to})
	}
	for _, old := range c.Lost {
		add(old, EntryRef{})
	}
	for _, edit := range c.Edited {
		if edit.Old.Date != edit.New.Date || edit.Old.Area != edit.New.Area {
			add(edit.Old, refTo(edit.New, after, false))
		}
	}
	if revert {
		for _, e := range c.Added {
			add(e, refTo(e, after, false))
		}
	}
	return list
}

// TextKey is the hash by which an EntryRef knows an ERROR or a CAUSE. It is zero for one that says nothing.
func TextKey(value string) uint64 {
	if isPlaceholder(value) {
		return 0
	}
	return xxhash.Sum64String(value)
}

func twinKey(e *entry.Entry) uint64 { return xxhash.Sum64String(e.Date + " " + e.Area) }

func refTo(e *entry.Entry, log entry.Log, unmarked bool) EntryRef {
	// Without the copies, the whole of that version of the log would stay in memory.
	ref := EntryRef{Date: strings.Clone(e.Date), Area: strings.Clone(e.Area), Error: TextKey(e.Error), Cause: TextKey(e.Cause), Unmarked: unmarked}
	ref.Seen, ref.Fixed = len(e.Seen), e.Status == entry.Fixed
	var sameError, sameCause []uint64
	for other := range log.All() {
		if other != e && other.Error == e.Error && len(sameError) <= maxTwins {
			sameError = append(sameError, twinKey(other))
		}
		if other != e && other.Cause == e.Cause && len(sameCause) <= maxTwins {
			sameCause = append(sameCause, twinKey(other))
		}
	}
	if len(sameError) > maxTwins {
		ref.Error, sameError = 0, nil
	}
	if len(sameCause) > maxTwins {
		ref.Cause, sameCause = 0, nil
	}
	ref.Twins = slices.Concat(sameError, sameCause)
	return ref
}

// successor finds what an entry has become in an edit that no link records: one in a merge, or not yet
// committed. It keeps its AREA, or its ERROR and its CAUSE, or its date and either of those.
func (ref *EntryRef) successor(log entry.Log) *entry.Entry {
	var best *entry.Entry
	most := 1
	for e := range log.All() {
		same := 0
		if strings.EqualFold(e.Area, ref.Area) {
			same += 2
		}
		if ref.Error != 0 && xxhash.Sum64String(e.Error) == ref.Error {
			same++
		}
		if ref.Cause != 0 && xxhash.Sum64String(e.Cause) == ref.Cause {
			same++
		}
		if e.Date == ref.Date {
			same++
		}
		if same > most && !slices.Contains(ref.Twins, twinKey(e)) {
			best, most = e, same
		}
	}
	return best
}
