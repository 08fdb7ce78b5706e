package gate

import (
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
)

// ShortID is the length of the shortest id that stands for a commit.
const ShortID = 7

// Fix is a commit that fixed something.
type Fix struct {
	*Link
	// Entry is the error that it fixed, in today's log. It is nil for a past fix, which has only its message.
	Entry *entry.Entry
	// TakenOut is the commit that reverted the fix or undid it on purpose, or nil while it holds.
	TakenOut *Link
}

// History tells which links are fixes, of which entries, and whether they still hold.
type History struct {
	links []*Link
	// These are by a link's position.
	entries [][]*entry.Entry
	target  []int   // what a revert takes back, or -1
	reverts [][]int // the reverts of a link

	naming    map[string][]int // the links that name an entry, by its AREA's key
	revertsIn map[string][]int // the reverts that changed a file
	lost      bool
}

// NewHistory reads links, oldest first, against today's log.
func NewHistory(links []*Link, log entry.Log) *History {
	h := &History{
		links: links, entries: make([][]*entry.Entry, len(links)), target: make([]int, len(links)), reverts: make([][]int, len(links)),
		naming: map[string][]int{}, revertsIn: map[string][]int{},
	}
	names := newNames(links, log)
	earlier := make(map[string]int, len(links))
	for i, l := range links {
		h.target[i] = -1
		t, known := earlier[l.Reverts[:min(len(l.Reverts), ShortID)]]
		if known && strings.HasPrefix(links[t].Commit, l.Reverts) {
			// A revert stands for its target.
			h.target[i], h.entries[i] = t, h.entries[t]
			h.reverts[t] = append(h.reverts[t], i)
		} else {
			h.entries[i] = names.entriesOf(l, i)
		}
		earlier[l.Commit[:ShortID]] = i
		for _, e := range h.entries[i] {
			key := entry.Key(e.Area)
			h.naming[key] = append(h.naming[key], i)
		}
		if l.Revert {
			for _, path := range l.Files {
				h.revertsIn[path] = append(h.revertsIn[path], i)
			}
		}
	}
	h.lost = names.lost
	return h
}

// MissesEntries reports whether a link is tied to an entry that the log does not seem to have.
func (h *History) MissesEntries() bool { return h.lost }

// Entries lists the entries that the links name, some more than once.
func (h *History) Entries() []*entry.Entry { return slices.Concat(h.entries...) }

// Named yields each link with each entry that it names, whether it fixed that or took a fix out.
func (h *History) Named(yield func(*Link, *entry.Entry) bool) {
	for i, l := range h.links {
		for _, e := range h.entries[i] {
			if !yield(l, e) {
				return
			}
		}
	}
}

// Naming lists the links that name an entry, fixes or not, oldest first.
func (h *History) Naming(e *entry.Entry) []*Link {
	var links []*Link
	for _, i := range h.naming[entry.Key(e.Area)] {
		if slices.Contains(h.entries[i], e) {
			links = append(links, h.links[i])
		}
	}
	return links
}

// Fixes lists the fixes, oldest first, once for each of their entries. With keep, it lists only those of some links.
func (h *History) Fixes(keep func(*Link) bool) []Fix {
	var fixes []Fix
	for i, l := range h.links {
		if keep != nil && !keep(l) {
			continue
		}
		for _, e := range h.entries[i] {
			if h.isFix(i, e) {
				fixes = append(fixes, Fix{l, e, h.takenOut(i, h.naming[entry.Key(e.Area)])})
			}
		}
		if h.isPast(i) {
			fixes = append(fixes, Fix{l, nil, h.takenOut(i, nil)})
		}
	}
	return fixes
}

// PastFixes lists the past fixes that hold, oldest first. With keep, it lists only some.
func (h *History) PastFixes(keep func(*Link) bool) []*Link {
	var past []*Link
	for i, l := range h.links {
		if h.isPast(i) && (keep == nil || keep(l)) && h.takenOut(i, nil) == nil {
			past = append(past, l)
		}
	}
	return past
}

// isPast is false of a commit whose entry was removed: removing it was a decision.
func (h *History) isPast(i int) bool {
	l := h.links[i]
	return l.Past && len(l.Fix) > 0 && len(h.entries[i])+len(l.Entries) == 0
}

// isFix tells a fix from a commit that took one out, which has the same marker.
func (h *History) isFix(i int, e *entry.Entry) bool {
	l := h.links[i]
	if t := h.target[i]; t >= 0 {
		return !h.isFix(t, e)
	}
	if linksTo(e, l) {
		return true
	}
	message := Message{Subject: l.Subject}
	if l.Revert {
		return message.Reapplies() // its target was rebased
	}
	for _, k := range slices.Backward(h.naming[entry.Key(e.Area)]) {
		if k >= i {
			continue
		}
		// A second attempt takes the first one out too, but has lines of its own.
		enough := (l.Fix.Size() + 1) / 2
		if message.SaysFix() {
			enough = l.Fix.Size()
		}
		earlier := h.links[k]
		if l.Fix.TakesBack(earlier.Fix) >= max(1, enough) || (earlier.Squash && earlier.Fix.TakesBack(l.Fix) == max(1, l.Fix.Size())) {
			return !h.isFix(k, e)
		}
	}
	return true
}

// takenOut finds the link that reverted the fix at i, or that undid it and is among those that name its entry.
func (h *History) takenOut(i int, naming []int) *Link {
	later := slices.Concat(h.reverts[i], naming)
	for _, path := range h.links[i].Files {
		later = append(later, h.revertsIn[path]...)
	}
	slices.Sort(later)
	for _, k := range slices.Compact(later) {
		if k > i && !h.reverted(k) && (h.target[k] == i || h.links[k].Fix.TakesBack(h.links[i].Fix) > 0) {
			return h.links[k]
		}
	}
	return nil
}

// reverted reports whether the link at i has a revert that was not itself reverted.
func (h *History) reverted(i int) bool {
	return slices.ContainsFunc(h.reverts[i], func(k int) bool { return !h.reverted(k) })
}

// heldFixes lists those of the links that are fixes in a commit's history and still hold, the latest first.
// Their entries are those of the given log.
func (j *judge) heldFixes(commit string, log entry.Log, links []*Link) []Fix {
	if len(links) == 0 {
		return nil
	}
	asked := make(map[string]bool, len(links))
	for _, l := range links {
		asked[l.Commit] = true
	}
	fixes := NewHistory(j.Fixes.Related(commit, log, links, nil), log).Fixes(func(l *Link) bool { return asked[l.Commit] })
	slices.Reverse(fixes)
	return slices.DeleteFunc(fixes, func(f Fix) bool {
		return f.TakenOut != nil || (f.Entry == nil && j.policy.Gate.History == "off")
	})
}

// reached keeps the links that are a commit or its ancestors.
func (j *judge) reached(commit string, links []*Link) []*Link {
	kept := map[string]bool{}
	for _, l := range j.Fixes.Related(commit, nil, links, nil) {
		kept[l.Commit] = true
	}
	return slices.DeleteFunc(slices.Clone(links), func(l *Link) bool { return !kept[l.Commit] })
}

// hasCommits reports whether a commit up to this one has fixed the entry since it was last reopened.
func (j *judge) hasCommits(commit string, e *entry.Entry) bool {
	if j.Fixes == nil {
		return false
	}
	h := NewHistory(j.Fixes.Related(commit, j.Log, nil, []*entry.Entry{e}), j.Log)
	reopened := func(then EntryRef) bool { return then.Date == e.Date && (then.Fixed || then.Seen < len(e.Seen)) }
	return slices.ContainsFunc(h.Fixes(nil), func(f Fix) bool {
		return f.Entry == e && f.TakenOut == nil && !slices.ContainsFunc(f.Entries, reopened)
	})
}
