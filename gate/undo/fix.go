package undo

import (
	"cmp"
	"slices"

	"github.com/errlog-dev/errlog/internal/edit/splice"
)

// maxFixLines is the size past which a commit is a rewrite, with no lines of its own to guard.
const maxFixLines = 2000

// Edit is a changed file's contents. A side that does not exist is empty.
type Edit struct {
	OldPath, Path string
	Old, New      string
}

// Hunk is one place that a fix changed, with the line on each side of it.
type Hunk struct {
	Path           string
	Before, After  Key
	Removed, Added []Key
}

func (h *Hunk) size() int { return len(h.Removed) + len(h.Added) }

// oldLine is the longest line that the hunk removed, or 0 if that could come back by chance.
func (h *Hunk) oldLine() (longest Key) {
	for _, k := range h.Removed {
		if k.weight() >= max(minRare, longest.weight()) {
			longest = k
		}
	}
	return longest
}

// Fix is the lines that a commit changed.
type Fix []Hunk

// NewFix finds the hunks of a commit's edits.
func NewFix(edits []Edit) Fix {
	var fix Fix
	for _, e := range edits {
		a, b := differing(linesOf(e.OldPath, e.Old), linesOf(e.Path, e.New))
		if max(len(a)-len(b), len(b)-len(a)) > maxFixLines {
			return nil
		}
		innerA, innerB := keys(a[1:len(a)-1]), keys(b[1:len(b)-1])
		for _, d := range splice.Diff(innerA, innerB) {
			fix = append(fix, Hunk{e.Path, a[d.Start].key, a[d.End+1].key, innerA[d.Start:d.End], innerB[d.ReplStart:d.ReplEnd]})
		}
	}
	if fix.Size() > maxFixLines {
		return nil
	}
	return fix
}

func keys(lines []line) []Key {
	ks := make([]Key, len(lines))
	for i, l := range lines {
		ks[i] = l.key
	}
	return ks
}

// Size is the number of lines that the fix added or removed.
func (f Fix) Size() int {
	n := 0
	for i := range f {
		n += f[i].size()
	}
	return n
}

// lineSets gives the lines that the fix removed, and those of them that it also added.
func (f Fix) lineSets() (removed, moved map[Key]bool) {
	removed, moved = map[Key]bool{}, map[Key]bool{}
	for _, h := range f {
		for _, k := range h.Removed {
			removed[k] = true
		}
	}
	for _, h := range f {
		for _, k := range h.Added {
			if removed[k] {
				moved[k] = true
			}
		}
	}
	return removed, moved
}

// Probes lists a few lines, of which a change that undoes the fix must disturb
// one. Half of the fix cannot be undone without one of its largest hunks.
func (f Fix) Probes() []Key {
	_, moved := f.lineSets()
	longest := func(lines []Key) []Key {
		lines = slices.DeleteFunc(slices.Clone(lines), func(k Key) bool { return moved[k] })
		slices.SortFunc(lines, func(a, b Key) int { return cmp.Or(b.weight()-a.weight(), cmp.Compare(a, b)) })
		return lines[:min(len(lines), 3)]
	}
	var probes []Key
	left := f.Size() / 2
	for _, h := range slices.SortedStableFunc(slices.Values(f), func(a, b Hunk) int { return b.size() - a.size() }) {
		lines := slices.Concat(longest(h.Added), longest(h.Removed))
		if len(lines) == 0 {
			lines = slices.Concat(h.Added, h.Removed)[:1] // a block that moves is disturbed only at its ends
		}
		probes = append(probes, lines...)
		if left -= h.size(); left < 0 {
			break
		}
	}
	return probes
}

// OldLines is Probes for Restores.
func (f Fix) OldLines() []Key {
	var lines []Key
	for i := range f {
		if k := f[i].oldLine(); k != 0 {
			lines = append(lines, k)
		}
	}
	return lines
}

// TakesBack counts the lines of an earlier fix that f takes back, or gives 0 if they are fewer than half.
func (f Fix) TakesBack(earlier Fix) int {
	added, removed := map[Key][]*Hunk{}, map[Key][]*Hunk{}
	for i := range earlier {
		h := &earlier[i]
		for _, k := range h.Added {
			added[k] = append(added[k], h)
		}
		for _, k := range h.Removed {
			removed[k] = append(removed[k], h)
		}
	}
	take := func(h Hunk, lines []Key, from map[Key][]*Hunk) (n int) {
		for _, k := range lines {
			// The same line in another place has nothing to do with the fix.
			i := slices.IndexFunc(from[k], func(e *Hunk) bool {
				return (e.Before == h.Before && e.After == h.After) ||
					(e.Path == h.Path && (e.Before == h.Before || e.After == h.After || k.weight() >= minRare))
			})
			if i >= 0 {
				from[k], n = slices.Delete(from[k], i, i+1), n+1
			}
		}
		return n
	}
	gone, back := 0, 0
	for _, h := range f {
		gone, back = gone+take(h, h.Removed, added), back+take(h, h.Added, removed)
	}
	// A fix that is only built on loses its added lines, but does not get the old ones back.
	if 2*(gone+back) < earlier.Size() || (back == 0 && len(removed) > 0 && 2*gone <= earlier.Size()) {
		return 0
	}
	return gone + back
}
