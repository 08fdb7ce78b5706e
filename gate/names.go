package gate

import (
	"cmp"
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
	renames    map[header][]renameAt     // oldest first
	lost       bool
}

// header is an entry's date and AREA.
type header struct{ date, area string }

// renameAt is a Rename, and the position of its link.
type renameAt struct {
	*Rename
	position int
}

// occurrence is an error between two times that it came back.
type occurrence struct {
	entry *entry.Entry
	seen  int
}

func newNames(links []*Link, log entry.Log) *names {
	n := &names{log: log, byArea: make(map[string][]*entry.Entry, len(links)), byCommit: map[string][]*entry.Entry{}, fixedEarly: map[occurrence]bool{}}
	n.renames = map[header][]renameAt{}
	for position, l := range links {
		for i := range l.Renames {
			r := &l.Renames[i]
			from := header{r.Date, r.Area}
			n.renames[from] = append(n.renames[from], renameAt{r, position})
			n.byArea[r.To.Area] = nil
		}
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

func (n *names) entriesOf(l *Link, position int) []*entry.Entry {
	var entries []*entry.Entry
	add := func(e *entry.Entry) {
		if !slices.Contains(entries, e) {
			entries = append(entries, e)
		}
	}
	for i := range l.Entries {
		ref := &l.Entries[i]
		e := n.follow(ref, position)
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

// follow finds the entry that the link at a position named, through the renames since.
// Once that entry is removed, no later one takes its place, however like it.
func (n *names) follow(ref *EntryRef, position int) *entry.Entry {
	found, removed := n.spelled(ref), false
	for at := -1; ; {
		later := n.renames[header{ref.Date, ref.Area}]
		i := slices.IndexFunc(later, func(r renameAt) bool { return r.position > at })
		if i < 0 {
			break
		}
		at, removed = later[i].position, later[i].position > position
		if to := &later[i].To; to.Area != "" {
			ref, removed = to, false
			found = cmp.Or(n.spelled(ref), found)
		}
	}
	if found == nil && !removed {
		found = ref.successor(n.log)
		n.lost = n.lost || found == nil
	}
	return found
}

// spelled finds the entry with a reference's date and AREA.
func (n *names) spelled(ref *EntryRef) *entry.Entry {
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
	return nil
}

// linksTo reports whether the entry's COMMIT names the link.
func linksTo(e *entry.Entry, l *Link) bool {
	return slices.ContainsFunc(e.CommitIDs(), func(id string) bool { return strings.HasPrefix(l.Commit, id) })
}
