package undo

import (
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
	// Where the hunk only edits a line or two, these stand for the pairs of words that it took out and put in.
	Dropped, Brought []Key
}

func (h *Hunk) size() int { return len(h.Removed) + len(h.Added) }

// fixed is the hunk as the fix left it, with both neighbours.
func (h *Hunk) fixed() []Key { return slices.Concat([]Key{h.Before}, h.Added, []Key{h.After}) }

// unfixed is the same from before the fix.
func (h *Hunk) unfixed() []Key { return slices.Concat([]Key{h.Before}, h.Removed, []Key{h.After}) }

// edges lists the pairs of neighbours at both ends of the hunk, after the fix and before it.
func (h *Hunk) edges() (pairs [4][2]Key) {
	for i, lines := range [...][]Key{h.Added, h.Removed} {
		first, last := h.After, h.Before
		if len(lines) > 0 {
			first, last = lines[0], lines[len(lines)-1]
		}
		pairs[2*i], pairs[2*i+1] = [2]Key{h.Before, first}, [2]Key{last, h.After}
	}
	return pairs
}

// Fix is the lines that a commit changed.
type Fix []Hunk

// NewFix finds the hunks of a commit's edits.
func NewFix(edits []Edit) Fix {
	var fix Fix
	for _, e := range edits {
		if isGenerated(e.New) {
			continue
		}
		var hunks []Hunk
		for _, piece := range pieces(e) {
			a, b := differingLines(piece)
			if max(len(a)-len(b), len(b)-len(a)) > maxFixLines {
				return nil
			}
			hunks = append(hunks, hunksOf(e.Path, a, b)...)
		}
		if len(hunks) == 0 && nests(e.Path) {
			a, b := trimShared(nested(e.Path, e.Old), nested(e.Path, e.New))
			hunks = hunksOf(e.Path, a, b)
		}
		fix = append(fix, hunks...)
	}
	if fix.Size() > maxFixLines {
		return nil
	}
	return fix
}

func hunksOf(path string, a, b []line) []Hunk {
	var hunks []Hunk
	for _, d := range splice.Diff(keys(a[1:len(a)-1]), keys(b[1:len(b)-1])) {
		removed, added := a[d.Start+1:d.End+1], b[d.ReplStart+1:d.ReplEnd+1]
		if onlyRewraps(path, removed, added) || onlyRequires(path, removed, added) {
			continue
		}
		h := Hunk{Path: path, Before: a[d.Start].key, After: a[d.End+1].key, Removed: keys(removed), Added: keys(added)}
		h.Dropped, h.Brought = editOf(path, removed, added)
		hunks = append(hunks, h)
	}
	return hunks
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

// TakesBack counts the lines of an earlier fix that f takes back, or gives 0 if they are fewer than half.
func (f Fix) TakesBack(earlier Fix) int {
	if !f.meets(earlier) {
		return 0
	}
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

// meets is a quick test that f may have half of the other's lines. Few pairs of fixes pass it, and a file has hundreds.
func (f Fix) meets(other Fix) bool {
	var has [64]uint64 // a bit for each line, by its hash
	for i := range f {
		for _, lines := range [...][]Key{f[i].Removed, f[i].Added} {
			for _, k := range lines {
				has[k>>58] |= 1 << (k >> 52 % 64)
			}
		}
	}
	shared := 0
	for i := range other {
		for _, lines := range [...][]Key{other[i].Removed, other[i].Added} {
			for _, k := range lines {
				shared += int(has[k>>58] >> (k >> 52 % 64) & 1)
			}
		}
	}
	return 2*shared >= other.Size()
}
