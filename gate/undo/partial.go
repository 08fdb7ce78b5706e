package undo

// This file finds what is only worth a warning: a change that takes back less than half of a fix.

import "slices"

const (
	// The lines that a larger fix removed are mostly code that it rewrote on the way, and not the bug.
	maxSmallFix = 40
	maxTinyFix  = 12
)

// restoredHunks finds the hunks that are as they were before the fix.
func (c comparison) restoredHunks(found []undone) []undone {
	restored := slices.DeleteFunc(slices.Clone(found), func(u undone) bool {
		if !u.restored || u.reordered {
			return true
		}
		back := slices.DeleteFunc(slices.Clone(u.back), func(k Key) bool { return isImport(textOf(u.into.new, k)) })
		inPlace := u.sides(u.into, u.Removed, +1) == 2
		return weigh(back) < minRare || (!inPlace && weigh(back) < minDistinctive)
	})
	if len(restored) > 0 {
		return restored
	}
	return c.eachHunk(c.editTakenBack)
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
	i := slices.IndexFunc(f.gaps(), func(gap []Key) bool {
		return most(shared(u.gone, gap), len(u.gone)) && len(gap) <= 2*len(h.Added)+1
	})
	reworded := func(k Key) bool { return k.weight() >= minUnique && f.reworded(k, c.removed) }
	return u, len(u.gone) > 0 && i >= 0 && !slices.ContainsFunc(u.gone, reworded)
}

// deletedHunks finds the hunks that are deleted, if they have half of the text that the fix added.
func (c comparison) deletedHunks() []undone {
	found := c.eachHunk(c.deleted)
	gone, added := 0, 0
	for _, u := range found {
		gone += weigh(u.gone)
	}
	for _, h := range c.fix {
		added += weigh(c.own(h.Added))
	}
	if gone < minDistinctive || 2*gone < added {
		return nil
	}
	return found
}

// oldLinesBack finds the long lines that a small fix got rid of, and that the change writes again.
func (c comparison) oldLinesBack() []undone {
	size := c.fix.Size()
	if size > maxSmallFix {
		return nil
	}
	var found []undone
	for i := range c.fix {
		h := &c.fix[i]
		for _, k := range c.own(h.Removed) {
			if k.weight() < minDistinctive || c.net[k] <= 0 {
				continue
			}
			for _, f := range c.files {
				if f.net[k] > 0 && (f.holds(h) || size <= maxTinyFix) && c.isOldBug(h, f, k) {
					found = append(found, undone{Hunk: h, from: f, into: f, back: []Key{k}})
					break
				}
			}
		}
	}
	return found
}

// isOldBug reports whether a removed line that a file gains is more than one that the project often writes.
func (c comparison) isOldBug(h *Hunk, f *file, k Key) bool {
	text := textOf(f.new, k)
	if isImport(text) || len(tokens(text)) < 3 {
		return false
	}
	if f.holds(h) && f.pairs[[2]Key{h.Before, h.After}] < 0 {
		return true // something goes into the very place from which the fix took it
	}
	return f.oldCount(k) == 0 && (f.holds(h) || index(c.home(h.Path), k) < 0)
}
