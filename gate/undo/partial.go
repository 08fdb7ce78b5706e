package undo

// This file finds what is only worth a warning: a change that takes back less than half of a fix.

import (
	"slices"
	"strings"
)

// Past this many lines, most of what a fix edits or removes is code that it rewrote on the way, and not the bug.
const maxSmallFix = 40

// restoredHunks finds the hunks that are as they were before the fix.
func (c comparison) restoredHunks(found []undone) []undone {
	restored := slices.DeleteFunc(slices.Clone(found), func(u undone) bool {
		if !u.restored || u.reordered || u.onlyImports() {
			return true
		}
		back := slices.DeleteFunc(slices.Clone(u.back), func(k Key) bool {
			text := textOf(u.into.new, k)
			return isImport(text) || slices.ContainsFunc(u.into.old, func(l line) bool { return onlyLosesComma(l.text, text) })
		})
		inPlace := u.sides(u.into, u.Removed, +1) == 2
		return weigh(back) < minRare || (!inPlace && weigh(back) < minDistinctive)
	})
	if len(restored) > 0 || c.fix.Size() > maxSmallFix {
		return restored
	}
	return c.eachHunk(c.editTakenBack)
}

// onlyLosesComma reports whether a line is the same but for its last comma, as when it becomes the last of a list.
func onlyLosesComma(before, after string) bool {
	text, had := strings.CutSuffix(strings.TrimSpace(before), ",")
	return had && text == strings.TrimSpace(after)
}

// deleted reports whether the hunk's added lines go, on their own, and nothing takes their place.
// The removal of a whole function or file that has them is no such thing.
func (c comparison) deleted(h *Hunk, f *file) (undone, bool) {
	u := undone{Hunk: h, from: f, into: f}
	own := c.own(h.Added)
	for _, k := range own {
		if c.goes(f, k) {
			u.gone = append(u.gone, k)
		}
	}
	if len(u.gone) == 0 || !most(weigh(u.gone), weigh(own)) || (h.sides(f, h.Added, -1) == 0 && !slices.ContainsFunc(u.gone, f.unique)) {
		return u, false
	}
	u.gone = slices.DeleteFunc(u.gone, func(k Key) bool { return isImport(textOf(f.old, k)) })
	unreplaced := slices.ContainsFunc(f.gaps(), func(gap []Key) bool { return most(shared(u.gone, gap), len(u.gone)) })
	reworded := func(k Key) bool { return k.weight() >= minUnique && f.reworded(k, c.removed) }
	return u, len(u.gone) > 0 && unreplaced && !c.goesWithItsPlace(u) && !slices.ContainsFunc(u.gone, reworded)
}

// deletedHunks finds the hunks that are deleted. It takes those that have half of the
// text that the fix added, or else those whose places are exactly as before the fix.
func (c comparison) deletedHunks() (Kind, []undone) {
	found := c.eachHunk(c.deleted)
	if gone := weighGone(found); gone >= minDistinctive && 2*gone >= c.weighAdded() {
		return Deleted, found
	}
	return Part, slices.DeleteFunc(found, func(u undone) bool {
		rejoined := len(u.Removed) == 0 && u.from.pairs[[2]Key{u.Before, u.After}] > 0
		return !rejoined || weigh(u.gone) < minDistinctive
	})
}

func weighGone(found []undone) int {
	sum := 0
	for _, u := range found {
		sum += weigh(u.gone)
	}
	return sum
}

func (c comparison) weighAdded() int {
	sum := 0
	for _, h := range c.fix {
		sum += weigh(c.own(h.Added))
	}
	return sum
}

// goesWithItsPlace reports whether the code around a hunk is deleted too, and the bug with it.
func (c comparison) goesWithItsPlace(u undone) bool {
	f := u.from
	if len(u.back) > 0 || !c.goes(f, u.Before) && !c.goes(f, u.After) {
		return false
	}
	return f.New == "" || slices.ContainsFunc(f.gaps(), func(gap []Key) bool {
		const around = 4 // fewer may be only the condition that the hunk was under
		return len(gap) >= len(u.Added)+around && shared(u.gone, gap) == len(u.gone)
	})
}

// oldLinesBack finds the long lines that a small fix got rid of, and that the change writes again.
func (c comparison) oldLinesBack() (Kind, []undone) {
	if c.fix.Size() > maxSmallFix {
		return OldLine, nil
	}
	var found []undone
	for i := range c.fix {
		h := &c.fix[i]
		for _, k := range c.own(h.Removed) {
			if k.weight() < minDistinctive || c.net[k] <= 0 {
				continue
			}
			for _, f := range c.files {
				if f.net[k] <= 0 || !isDistinctive(textOf(f.new, k)) {
					continue
				}
				u := undone{Hunk: h, from: f, into: f, back: []Key{k}}
				if f.holds(h) && len(h.Added) == 0 && f.pairs[[2]Key{h.Before, h.After}] < 0 {
					return Part, []undone{u} // something goes into the very place from which the fix took it
				}
				if c.mayBeTheBug(h, f, k) {
					found = append(found, u)
					break
				}
			}
		}
	}
	return OldLine, found
}

func isDistinctive(text string) bool { return !isImport(text) && len(tokens(text)) >= 3 }

// mayBeTheBug reports whether a removed line that a file gains is one that the fix was about, and drove out of its file.
func (c comparison) mayBeTheBug(h *Hunk, f *file, k Key) bool {
	const mostLines = 4 // that a fix may remove, for them to be watched in every file
	if f.oldCount(k) > 0 {
		return false
	}
	return f.holds(h) || (len(c.removed) <= mostLines && index(c.home(h.Path), k) < 0)
}
