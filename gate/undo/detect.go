package undo

import "slices"

const (
	// minUnique is the length from which a line that stands once in a file is
	// known by its text alone, wherever it has got to.
	minUnique = 12
	// minRare is the length from which text is unlikely to come back by chance.
	minRare = 16
)

// Finding says that a change undoes at least half of a fix.
type Finding struct {
	// Sure is true if old lines are back, or if deleting a fix that only added
	// lines is at least half of the change to its files.
	Sure  bool
	Lines []Shown
}

// undone is a hunk that the change takes out, and where.
type undone struct {
	*Hunk
	from, into *file // where its added lines go, and where its removed ones come back
	gone, back []Key
	restored   bool // what is back is more than a common line, such as "} else {"
	reordered  bool // it holds only lines that the fix moved
}

// comparison is that of one change with one fix.
type comparison struct {
	*Change
	removed, moved map[Key]bool
}

// Undoes compares the change with a fix. A fix is followed into another file only
// if it has left its own; before gives a file's contents from before the change.
func (c *Change) Undoes(fix Fix, before func(path string) string) (Finding, bool) {
	found := c.undoneHunks(fix, before)
	if !slices.ContainsFunc(found, func(u undone) bool { return len(u.back) > 0 }) {
		// The lines moved again, but not to where they were before the fix.
		found = slices.DeleteFunc(found, func(u undone) bool { return u.reordered })
	}
	size := 0
	for _, u := range found {
		size += u.size()
	}
	if size == 0 || 2*size < fix.Size() {
		return Finding{}, false
	}
	lines := show(found)
	onlyAdded := !slices.ContainsFunc(fix, func(h Hunk) bool { return len(h.Removed) > 0 })
	restored := slices.ContainsFunc(found, func(u undone) bool { return u.restored })
	return Finding{restored || (onlyAdded && mostlyDeletes(found)), lines}, len(lines) > 0
}

// Restores is Undoes for a squash, of which the fix may be any small part. It finds
// the hunks whose old lines are back between both their neighbours, and is never sure.
func (c *Change) Restores(squash Fix, before func(path string) string) (Finding, bool) {
	lines := show(slices.DeleteFunc(c.undoneHunks(squash, before), func(u undone) bool {
		return !u.restored || u.reordered || u.sides(u.into, u.Removed, +1) < 2 || !slices.Contains(u.back, u.oldLine())
	}))
	return Finding{Lines: lines}, len(lines) > 0
}

func (c *Change) undoneHunks(fix Fix, before func(path string) string) []undone {
	with := comparison{Change: c}
	with.removed, with.moved = fix.lineSets()
	homes := map[string][]line{}
	home := func(path string) []line {
		if homes[path] == nil {
			homes[path] = linesOf(path, before(path))
		}
		return homes[path]
	}
	var found []undone
	for i := range fix {
		h := &fix[i]
		for _, f := range c.files {
			if u, ok := with.undoes(h, f); ok && (f.holds(h) || !h.standsIn(home(h.Path))) {
				found = append(found, u)
				break
			}
		}
	}
	return found
}

func (f *file) holds(h *Hunk) bool { return f.OldPath == h.Path || f.Path == h.Path }

// mostlyDeletes reports whether deleting the hunks is at least half of the change to their files.
func mostlyDeletes(found []undone) bool {
	deleted, changed, counted := 0, 0, map[*file]bool{}
	for _, u := range found {
		for _, k := range u.gone {
			if !u.from.replaced(k) {
				deleted++
			}
		}
		if !counted[u.from] {
			changed, counted[u.from] = changed+u.from.changed(), true
		}
	}
	return 2*deleted >= changed
}

// undoes reports whether the hunk's added lines go from a file, and its removed ones come back.
func (c comparison) undoes(h *Hunk, f *file) (undone, bool) {
	u := undone{Hunk: h, from: f, into: f}
	left, joined := h.sides(f, h.Added, -1), h.sides(f, h.Removed, +1)
	if !f.holds(h) && left+joined == 0 {
		return u, false
	}
	if left > 0 && joined == 0 {
		// The code may have moved to another file, and lost the fix on the way.
		if i := slices.IndexFunc(c.files, func(g *file) bool { return c.movedInto(h, g) }); i >= 0 {
			u.into = c.files[i]
		}
	}
	var removed, back int // weights
	for _, k := range h.Removed {
		if !c.moved[k] {
			if removed += k.weight(); u.into.net[k] > 0 {
				back, u.back = back+k.weight(), append(u.back, k)
			}
		}
	}
	if !most(back, removed) {
		return u, false
	}
	// In another file than the fix's, only a neighbour shows that these are the old lines.
	u.restored = (back > 0 && joined == 2) || (back >= minRare && (u.into.holds(h) || h.sides(u.into, h.Removed, +1) > 0))

	var added, gone, edited int
	known := false
	for _, k := range h.Added {
		if c.moved[k] {
			continue
		}
		added += k.weight()
		switch {
		case f.net[k] < 0 && c.net[k] < 0 && (removed > 0 || !f.reworded(k, c.removed)):
			gone, u.gone = gone+k.weight(), append(u.gone, k)
			known = known || (k.weight() >= minUnique && f.oldCount(k) == -f.net[k])
		case back >= minRare && joined == 2 && f.net[k] == 0 && f.oldCount(k) == 0:
			edited += k.weight() // edited since the fix, but the old lines are back in exactly their place
		}
	}
	if gone == 0 && removed > 0 && !h.refilled(f) {
		return u, false
	}
	u.restored = u.restored && !c.fixKeptBeside(u)
	place := max(left, joined)
	if added+removed == 0 {
		u.reordered, u.restored, u.gone, u.back = true, len(h.Removed) > 0, h.Added, h.Removed
		return u, place == 2
	}
	// Common lines stand in many places, so the neighbours must show that this is the fix's.
	return u, most(gone+edited, added) && (known || place == 2 || (place == 1 && f.holds(h)))
}

// fixKeptBeside reports whether the words that the hunk brought in stand in a new line,
// much like the one that went. An old line is then back beside the fix, not in its place.
func (c comparison) fixKeptBeside(u undone) bool {
	if len(u.gone) == 0 {
		return false
	}
	var old, brought []string
	for _, k := range u.back {
		old = append(old, tokensOf(u.into.new, k)...)
	}
	for _, k := range u.gone {
		if !u.from.reworded(k, c.removed) {
			return false
		}
		brought = append(brought, tokensOf(u.from.old, k)...)
	}
	brought = slices.DeleteFunc(brought, func(t string) bool { return slices.Contains(old, t) })
	return len(brought) > 0 && slices.ContainsFunc(u.from.fresh(), func(l freshLine) bool {
		return !c.removed[l.key] && most(shared(brought, l.tokens), len(brought))
	})
}

func most(part, whole int) bool { return 3*part >= 2*whole }

// movedInto reports whether a file gains the hunk's removed lines, beside a neighbour that only moved there.
func (c comparison) movedInto(h *Hunk, f *file) bool {
	arrives := func(k Key) bool { return f.net[k] > 0 && c.net[k] <= 0 }
	return h.sides(f, h.Removed, +1) > 0 && (arrives(h.Before) || arrives(h.After))
}
