package gate

// This file says which entries a commit names: by its markers, or by resolving them.

import (
	"slices"

	"github.com/errlog-dev/errlog/entry"
)

// namedIn lists the entries that the markers name.
func (m Message) namedIn(log entry.Log) []*entry.Entry {
	var entries []*entry.Entry
	for _, marker := range m.Markers {
		named := log.Find(marker.Text).Named()
		if len(named) > 0 && !slices.Contains(entries, entry.Current(named)) {
			entries = append(entries, entry.Current(named))
		}
	}
	return entries
}

// findEntries fills in the entries that the commit names.
func (j *judge) findEntries() {
	j.marked = j.Message.namedIn(j.Log)
	j.verdict.Entries = slices.Clone(j.marked)
	if !j.code || j.replaysHistory() || j.Stage == Uncommitted {
		return
	}
	var parent Parent
	if len(j.Parents) > 0 {
		parent = j.Parents[0]
	}
	change := j.compareLogs(parent.Log, j.Log)
	for _, e := range change.resolved() {
		// No earlier commit can have named an entry that is new.
		if !slices.Contains(j.marked, e) && (slices.Contains(change.Added, e) || !j.hasCommits(parent.ID, e)) {
			j.verdict.Entries = append(j.verdict.Entries, e)
		}
	}
	if len(j.verdict.Entries) == 0 && j.target != nil && !j.target.loose {
		j.verdict.Entries = j.resolvedBy(j.target.Stored)
	}
}

// resolvedBy finds, in this commit's log, the entries that an earlier commit resolved.
func (j *judge) resolvedBy(c Stored) []*entry.Entry {
	var before entry.Log
	if c.Parent != "" {
		before = j.Repo.Log(c.Parent)
	}
	var entries []*entry.Entry
	for _, e := range CompareLogs(before, j.Repo.Log(c.ID)).resolved() {
		if same := j.Log.WithArea(e.Area); len(same) > 0 {
			entries = append(entries, entry.Current(same))
		}
	}
	return entries
}

// names reports whether the message names the entry, or another with its AREA. That is how
// a commit gives up one of the entry's protections, so resolving the entry is not enough.
func (j *judge) names(e *entry.Entry) bool {
	marked := j.marked
	if j.target != nil {
		marked = slices.Concat(marked, j.written.namedIn(j.Log))
	}
	return slices.ContainsFunc(marked, func(named *entry.Entry) bool { return entry.Key(named.Area) == entry.Key(e.Area) })
}

// compareLogs is CompareLogs, remembered for the rules that ask the same.
func (j *judge) compareLogs(before, after entry.Log) LogChange {
	for _, c := range j.compared {
		if slices.Equal(c.before, before) && slices.Equal(c.after, after) {
			return c.clone()
		}
	}
	j.compared = append(j.compared, comparedLogs{before, after, CompareLogs(before, after)})
	return j.compared[len(j.compared)-1].clone()
}

type comparedLogs struct {
	before, after entry.Log
	change        LogChange
}

// clone lets the caller filter the lost entries in place.
func (c comparedLogs) clone() LogChange {
	c.change.Lost = slices.Clone(c.change.Lost)
	return c.change
}
