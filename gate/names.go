package gate

import (
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
)

// names finds the entries of today's log that links stand for. Give it the links oldest first.
type names struct {
	log entry.Log
	// byArea has only the AREAs that some link spells, so that one pass over the log serves them all.
	byArea     map[string][]*entry.Entry
	byCommit   map[string][]*entry.Entry // by the short ids in COMMIT
	fixedEarly map[occurrence]bool       // those that the latest link to name them left unresolved
	lost       bool
}

// occurrence is an error between two times that it came back.
type occurrence struct {
	entry *entry.Entry
	seen  int
}

func newNames(links []*Link, log entry.Log) *names {
	n := &names{log: log, byArea: make(map[string][]*entry.Entry, len(links)), byCommit: map[string][]*entry.Entry{}, fixedEarly: map[occurrence]bool{}}
	for _, l := range links {
		for i := range l.Entries {
			n.byArea[l.Entries[i].Area] = nil
		}
		for _, marker := range l.Markers {
			n.byArea[marker] = nil
		}
	}
	for e := range log.All() {
		if alike, wanted := n.byArea[e.Area]; wanted {
			n.byArea[e.Area] = append(alike, e)
		}
		for _, id := range e.CommitIDs() {
			n.byCommit[id[:ShortID]] = append(n.byCommit[id[:ShortID]], e)
		}
	}
	return n
}

func (n *names) entriesOf(l *Link) []*entry.Entry {
	var entries []*entry.Entry
	add := func(e *entry.Entry) {
		if !slices.Contains(entries, e) {
			entries = append(entries, e)
		}
	}
	for i := range l.Entries {
		ref := &l.Entries[i]
		e := n.follow(ref)
		n.lost = n.lost || e == nil
		// Where the fix came first and the entry was resolved later, that later commit is other work.
		if e != nil && (!ref.Unmarked || !n.fixedEarly[occurrence{e, ref.Seen}]) {
			n.fixedEarly[occurrence{e, ref.Seen}] = !ref.Fixed
			add(e)
		}
	}
	// These named nothing in their own commit: its log was private, or the entry was written afterwards.
	for _, marker := range l.Markers {
		named := n.byArea[marker]
		if len(named) == 0 {
			named = n.log.Find(marker).Named()
		}
		if len(named) > 0 {
			add(entry.Current(named))
		}
	}
	for _, e := range n.byCommit[l.Commit[:ShortID]] {
		if linksTo(e, l) {
			add(e)
		}
	}
	return entries
}

func (n *names) follow(ref *EntryRef) *entry.Entry {
	for _, e := range n.byArea[ref.Area] {
		if e.Date == ref.Date {
			return e
		}
	}
	for _, e := range n.log.WithArea(ref.Area) {
		if e.Date == ref.Date {
			return e // only the AREA's case or punctuation was edited
		}
	}
	return ref.successor(n.log)
}

// linksTo reports whether the entry's COMMIT names the link.
func linksTo(e *entry.Entry, l *Link) bool {
	return slices.ContainsFunc(e.CommitIDs(), func(id string) bool { return strings.HasPrefix(l.Commit, id) })
}
