package gate

import (
	"slices"
	"strings"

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

// identity is one way to tell that two entries are the same. An empty key matches nothing.
type identity struct {
	key func(e *entry.Entry) [3]string
	// confirm is for a key that different entries often share, as two tests that time out on one day do.
	confirm func(old, now *entry.Entry) bool
}

// identities are tried in this order, the surest first.
var identities = []identity{
	{key: func(e *entry.Entry) [3]string { return [3]string{e.Text()} }},
	{key: func(e *entry.Entry) [3]string { return [3]string{e.Date, entry.Key(e.Area)} }},
	{key: func(e *entry.Entry) [3]string { return ifStated(e.Cause, e.Date, e.Error) }},
	{
		key: func(e *entry.Entry) [3]string { return ifStated(e.Area, "", "") },
		confirm: func(old, now *entry.Entry) bool {
			return sameRemedy(old, now) || alike(old.Error, now.Error) && (isPlaceholder(old.Cause) || alike(old.Cause, now.Cause))
		},
	},
	{key: func(e *entry.Entry) [3]string { return ifStated(e.Cause, "", e.Error) }},
	{
		key: func(e *entry.Entry) [3]string { return ifStated(e.Error, e.Date, "") },
		confirm: func(old, now *entry.Entry) bool {
			// Finding the cause often shows that the AREA was wrong too.
			diagnosed := isPlaceholder(old.Cause) && !isPlaceholder(now.Cause)
			return sameRemedy(old, now) || diagnosed || alike(old.Area, now.Area) && alike(old.Cause, now.Cause)
		},
	},
	{
		key: func(e *entry.Entry) [3]string { return ifStated(e.Cause, e.Date, "") },
		confirm: func(old, now *entry.Entry) bool {
			return sameRemedy(old, now) || alike(old.Area, now.Area) && alike(old.Error, now.Error)
		},
	},
}

// sameRemedy reports whether two entries have one FIX, LESSON, FORBID or TEST. A word such as "done" or "retry" fits many errors.
func sameRemedy(old, now *entry.Entry) bool {
	sameWords := func(a, b string) bool {
		return strings.Contains(entry.Key(a), " ") && !isPlaceholder(a) && entry.Key(a) == entry.Key(b)
	}
	sameList := func(a, b []string) bool { return len(a) > 0 && slices.Equal(a, b) }
	return sameWords(old.Fix, now.Fix) || sameWords(old.Lesson, now.Lesson) || sameList(old.Forbid, now.Forbid) || sameList(old.Test, now.Test)
}

// alike reports whether one text has more than half of the other's words. Two that say nothing are not alike.
func alike(a, b string) bool {
	if isPlaceholder(a) || isPlaceholder(b) {
		return false
	}
	inA, inB := setOf(strings.Fields(entry.Key(a))), setOf(strings.Fields(entry.Key(b)))
	shared := 0
	for word := range inA {
		if inB[word] {
			shared++
		}
	}
	return 2*shared > min(len(inA), len(inB))
}

// ifStated makes a key of a value and what must go with it. Two entries that both say "unknown" have nothing in common.
func ifStated(value, date, symptom string) [3]string {
	if isPlaceholder(value) {
		return [3]string{}
	}
	return [3]string{entry.Key(value), date, entry.Key(symptom)}
}

// CompareLogs pairs the entries of two versions of a log. An entry stays the same one if it keeps its date and
// its AREA, or its ERROR and its CAUSE. If it keeps less, it must keep its remedy too, or most of the edited words.
func CompareLogs(before, after entry.Log) LogChange {
	var c LogChange
	c.Lost, c.Added = differing(before, after)
	for _, by := range identities {
		if len(c.Lost) == 0 || len(c.Added) == 0 {
			break
		}
		c.pair(by)
	}
	return c
}

// pair takes the entries that share a key out of Lost and Added.
func (c *LogChange) pair(by identity) {
	waiting := make(map[[3]string][]*entry.Entry, len(c.Lost))
	for _, old := range c.Lost {
		if key := by.key(old); key != [3]string{} {
			waiting[key] = append(waiting[key], old)
		}
	}
	paired := make(map[*entry.Entry]bool, len(c.Lost))
	c.Added = slices.DeleteFunc(c.Added, func(e *entry.Entry) bool {
		key := by.key(e)
		candidates := waiting[key][:min(len(waiting[key]), maxTwins)]
		i := slices.IndexFunc(candidates, func(old *entry.Entry) bool { return by.confirm == nil || by.confirm(old, e) })
		if i < 0 {
			return false
		}
		old := candidates[i]
		candidates[i] = candidates[0]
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

// resolved lists the entries that a commit to code is the fix of, whatever its message says: those that
// it makes FIXED, or adds so. It leaves out entries that come in bulk, or that name their own commits.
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
