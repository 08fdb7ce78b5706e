package gate

import (
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
)

// History tells which linked commits are fixes that still hold, and of which entries.
type History struct {
	Links []*Link   // oldest first
	Log   entry.Log // today's
	LogAt func(commit string) entry.Log
}

// history is that of a commit and its ancestors. It is as costly as Fixes.Ancestors.
func (j *judge) history(commit string) History {
	return History{Links: j.Fixes.Ancestors(commit), Log: j.Log, LogAt: j.Repo.Log}
}

// Guards lists the entries of which the link at i is a fix that still holds.
func (h History) Guards(i int) []*entry.Entry {
	return slices.DeleteFunc(h.entriesOf(i), func(e *entry.Entry) bool { return !h.isFix(i, e) || h.retired(i, e) })
}

// target finds the link that the revert at i takes back.
func (h History) target(i int) int {
	id := h.Links[i].Reverts
	if id == "" {
		return -1
	}
	return slices.IndexFunc(h.Links[:i], func(l *Link) bool { return strings.HasPrefix(l.Commit, id) })
}

// entriesOf finds what a link's markers name in today's log. A revert stands for its target.
func (h History) entriesOf(i int) []*entry.Entry {
	if t := h.target(i); t >= 0 {
		return h.entriesOf(t)
	}
	var entries []*entry.Entry
	for _, marker := range h.Links[i].Markers {
		if named := h.Named(h.Links[i].Commit, marker); len(named) > 0 {
			entries = append(entries, entry.Current(named))
		}
	}
	return entries
}

// isFix tells a fix from a commit that took one out, which has the same marker.
func (h History) isFix(i int, e *entry.Entry) bool {
	l := h.Links[i]
	message := Message{Subject: l.Subject}
	if t := h.target(i); t >= 0 {
		return !h.isFix(t, e)
	} else if l.Reverts != "" {
		return message.Reapplies() // its target was rebased
	}
	// A second attempt takes the first one out too, but has lines of its own.
	enough := (l.Fix.Size() + 1) / 2
	if message.SaysFix() {
		enough = l.Fix.Size()
	}
	for k, earlier := range slices.Backward(h.Links[:i]) {
		takenBack := l.Fix.TakesBack(earlier.Fix) >= enough || (earlier.Squash && earlier.Fix.TakesBack(l.Fix) == max(1, l.Fix.Size()))
		if takenBack && slices.Contains(h.entriesOf(k), e) {
			return !h.isFix(k, e)
		}
	}
	return true
}

// retired reports whether the fix at i was since reverted, or undone on purpose.
func (h History) retired(i int, e *entry.Entry) bool {
	for k := i + 1; k < len(h.Links); k++ {
		later := h.Links[k]
		ends := h.target(k) == i || (later.Fix.TakesBack(h.Links[i].Fix) > 0 && (later.Reverts != "" || slices.Contains(h.entriesOf(k), e)))
		if ends && !h.reverted(k) {
			return true
		}
	}
	return false
}

// reverted reports whether the link at i has a revert that was not itself reverted.
func (h History) reverted(i int) bool {
	for k := i + 1; k < len(h.Links); k++ {
		if h.target(k) == i && !h.reverted(k) {
			return true
		}
	}
	return false
}

// Named finds the entries of today's log that a commit's marker stands for.
// It goes by the log of the marker's own day, unless the marker is an id or a
// whole AREA still: AREAs get edited, and a later one may have the same words.
func (h History) Named(commit, marker string) []*entry.Entry {
	today := h.Log.Find(marker).Named()
	if key := entry.Key(marker); len(today) > 0 && (key == entry.Key(today[0].Area) || key == today[0].ID()) {
		return today
	}
	then := h.LogAt(commit)
	meant := then.Find(marker).Named()
	if len(meant) == 0 {
		return today
	}
	var named []*entry.Entry
	for _, old := range meant {
		if e := h.successor(old, then); e != nil {
			named = append(named, e)
		}
	}
	return named
}

// successor finds what an entry has become: the one of its date that says most
// of the same, and that was not another entry then.
func (h History) successor(old *entry.Entry, then entry.Log) (best *entry.Entry) {
	others := map[string]bool{}
	for e := range then.All() {
		if e.Date == old.Date && e.Area != old.Area {
			others[e.Area] = true
		}
	}
	most := 0
	for e := range h.Log.All() {
		if e.Area == old.Area && e.Date != old.Date && best == nil {
			best = e // only its date was edited, unless a better one comes
		}
		if e.Date != old.Date || others[e.Area] {
			continue
		}
		same := 0
		for _, pair := range [...][2]string{{e.Area, old.Area}, {e.Error, old.Error}, {e.Cause, old.Cause}} {
			if pair[0] == pair[1] && pair[0] != "" {
				same++
			}
		}
		if same > most {
			best, most = e, same
		}
	}
	return best
}
