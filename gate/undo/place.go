package undo

// This file tells a hunk's place in a file, by the lines on each side of it.

import (
	"maps"
	"slices"
)

// standsIn reports whether a file has the hunk as the fix left it.
func (h *Hunk) standsIn(lines []line) bool {
	edges := h.edges()
	for i := 1; i < len(lines); i++ {
		if pair := [2]Key{lines[i-1].key, lines[i].key}; pair == edges[0] || pair == edges[1] {
			return true
		}
	}
	return false
}

// sides counts the hunk's two neighbours that these lines left (sign -1) or joined (+1).
func (h *Hunk) sides(f *file, lines []Key, sign int) int {
	n := 0
	if len(lines) > 0 {
		for _, pair := range [][2]Key{{h.Before, lines[0]}, {lines[len(lines)-1], h.After}} {
			if f.pairs[pair]*sign > 0 {
				n++
			}
		}
	}
	return n
}

// refilled reports whether the removed lines are back where they were, and not
// in new code that has the same line beside them.
func (h *Hunk) refilled(f *file) bool {
	if len(h.Added) == 0 && h.standsIn(f.all()) {
		return f.pairs[[2]Key{h.Before, h.After}] < 0
	}
	return (f.net[h.Before] <= 0 && f.pairs[[2]Key{h.Before, h.Removed[0]}] > 0) ||
		(f.net[h.After] <= 0 && f.pairs[[2]Key{h.Removed[len(h.Removed)-1], h.After}] > 0)
}

// placeIn finds where one side of the hunk starts, by where most of it and its neighbours fit.
func (h *Hunk) placeIn(lines []line, side []Key) int {
	want := slices.Concat([]Key{h.Before}, side, []Key{h.After})
	best, most := 0, 0
	for start := -len(side); start < len(lines); start++ {
		fit := 0
		for i := max(0, -start); i < min(len(want), len(lines)-start); i++ {
			if lines[start+i].key == want[i] {
				fit += want[i].weight()
			}
		}
		if fit > most {
			best, most = start+1, fit
		}
	}
	return best
}

// oldOrder gives all the hunks of a fix that only moved or removed lines in one file, if the change puts every line
// back. Where lines repeat, as when a fix removes the second of two calls, no hunk's neighbours show that.
func (c comparison) oldOrder() []undone {
	if len(c.removed) == 0 || len(c.byPath[c.fix[0].Path]) == 0 || c.weighAdded() > 0 {
		return nil
	}
	f := c.byPath[c.fix[0].Path][0]
	var found []undone
	made := map[[2]Key]int{} // the pairs of neighbours that the fix made, or parted
	for i := range c.fix {
		h := &c.fix[i]
		if slices.ContainsFunc(c.own(h.Removed), func(k Key) bool { return f.net[k] <= 0 }) {
			return nil
		}
		fixed, old := h.fixed(), h.unfixed()
		for n := 1; n < len(fixed); n++ {
			made[[2]Key{fixed[n-1], fixed[n]}]++
		}
		for n := 1; n < len(old); n++ {
			made[[2]Key{old[n-1], old[n]}]--
		}
		found = append(found, undone{Hunk: h, from: f, into: f, gone: h.Added, back: h.Removed, restored: true})
	}
	maps.DeleteFunc(made, func(_ [2]Key, n int) bool { return n == 0 })
	for pair, n := range made {
		if f.pairs[pair]*n >= 0 {
			return nil
		}
	}
	if len(made) == 0 {
		return nil
	}
	return found
}
