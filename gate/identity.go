package gate

import (
	"slices"

	"github.com/errlog-dev/errlog/entry"
)

// maxResolved is the most entries that one commit can bring in or resolve, and still be their fix.
// More than that is an import, or a tidying of the log.
const maxResolved = 4

// LogChange is how one version of the log became another. Moving an entry is no change.
type LogChange struct {
	Lost, Added []*entry.Entry
	Edited      []EntryEdit
}

// EntryEdit is an entry before and after its text changed.
type EntryEdit struct{ Old, New *entry.Entry }

// identities say what makes two entries the same one, the surest first. An empty key matches nothing.
var identities = []func(e *entry.Entry) [3]string{
	func(e *entry.Entry) [3]string { return [3]string{e.Text()} },
	func(e *entry.Entry) [3]string { return [3]string{e.Date, entry.Key(e.Area)} },
	func(e *entry.Entry) [3]string { return ifStated(e.Cause, e.Date, e.Error) },
	func(e *entry.Entry) [3]string { return ifStated(e.Area, "", "") },
	func(e *entry.Entry) [3]string { return ifStated(e.Cause, "", e.Error) },
	func(e *entry.Entry) [3]string { return ifStated(e.Error, e.Date, "") },
	func(e *entry.Entry) [3]string { return ifStated(e.Cause, e.Date, "") },
}

// ifStated makes a key of a value and what must go with it. Two entries that both say "unknown" have nothing in common.
func ifStated(value, date, symptom string) [3]string {
	if isPlaceholder(value) {
		return [3]string{}
	}
	return [3]string{entry.Key(value), date, entry.Key(symptom)}
}

// CompareLogs pairs the entries of two versions of a log. An entry stays the same one if it
// keeps its AREA, or its ERROR and its CAUSE, or its date and either of those two.
func CompareLogs(before, after entry.Log) LogChange {
	var c LogChange
	c.Lost, c.Added = differing(before, after)
	for _, key := range identities {
		if len(c.Lost) == 0 || len(c.Added) == 0 {
			break
		}
		c.pair(key)
	}
	return c
}

// pair takes the entries that share a key out of Lost and Added.
func (c *LogChange) pair(keyOf func(*entry.Entry) [3]string) {
	waiting := make(map[[3]string][]*entry.Entry, len(c.Lost))
	for _, old := range c.Lost {
		if key := keyOf(old); key != [3]string{} {
			waiting[key] = append(waiting[key], old)
		}
	}
	paired := make(map[*entry.Entry]bool, len(c.Lost))
	c.Added = slices.DeleteFunc(c.Added, func(e *entry.Entry) bool {
		key := keyOf(e)
		if len(waiting[key]) == 0 {
			return false
		}
		old := waiting[key][0]
		waiting[key], paired[old] = waiting[key][1:], true
		if old.Text() != e.Text() {
			c.Edited = append(c.Edited, EntryEdit{old, e})
		}
		return true
	})
	c.Lost = slices.DeleteFunc(c.Lost, func(old *entry.Entry) bool { return paired[old] })
}

// differing lists the entries of each version, less the files and the runs of entries that both have.
func differing(before, after entry.Log) (old, now []*entry.Entry) {
	if slices.Equal(before, after) {
		return nil, nil
	}
	unmatched := make(map[string]*entry.File, len(before))
	for _, f := range before {
		unmatched[f.Path] = f
	}
	for _, f := range after {
		was := unmatched[f.Path]
		delete(unmatched, f.Path)
		if was != f {
			head, tail := f.Shared(was)
			old, now = appendMiddle(old, was, head, tail), appendMiddle(now, f, head, tail)
		}
	}
	for _, f := range before {
		old = appendMiddle(old, unmatched[f.Path], 0, 0)
	}
	return old, now
}

// appendMiddle appends a file's entries but for some at each end. The file may be nil.
func appendMiddle(list []*entry.Entry, f *entry.File, head, tail int) []*entry.Entry {
	for i := head; f != nil && i < len(f.Entries)-tail; i++ {
		list = append(list, &f.Entries[i])
	}
	return list
}

// Resolved lists the entries that a commit to code is the fix of, whatever its message says: those that
// it makes FIXED, or adds so. It leaves out entries that come in bulk, or that name their own commits.
func Resolved(before, after entry.Log) []*entry.Entry { return CompareLogs(before, after).resolved() }

func (c LogChange) resolved() []*entry.Entry {
	entries := slices.Clone(c.Added)
	for _, edit := range c.Edited {
		// A longer SEEN shows that it was reopened and resolved again in one go.
		if edit.New.Status == entry.Fixed && (edit.Old.Status != entry.Fixed || len(edit.New.Seen) > len(edit.Old.Seen)) {
			entries = append(entries, edit.New)
		}
	}
	if len(entries) > maxResolved {
		return nil
	}
	return slices.DeleteFunc(entries, func(e *entry.Entry) bool {
		return e.Status != entry.Fixed || e.Archived || len(e.CommitIDs()) > 0
	})
}
