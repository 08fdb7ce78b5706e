package undo

import "slices"

// Kind is the way in which a change takes a fix back.
type Kind int

// The kinds of finding, from the strongest evidence down.
const (
	Whole   Kind = iota // at least half of the fix is undone
	Part                // a smaller part is
	Deleted             // the lines that it added go, and nothing takes their place
	OldLine             // a distinctive line that it removed is written again
)

// Finding says that a change takes a fix back.
type Finding struct {
	Kind Kind
	// Sure is true if the evidence is enough to refuse the change.
	Sure  bool
	Lines []Shown
	// MovedTo is the file to which the code around the fix has moved without it, if it has. A rename counts.
	MovedTo string
}

func findingOf(kind Kind, sure bool, found []undone) (Finding, bool) {
	f := Finding{Kind: kind, Sure: sure, Lines: show(found)}
	for _, u := range found {
		if u.into.Path != u.from.OldPath {
			f.MovedTo = u.into.Path
		}
	}
	return f, len(f.Lines) > 0
}

// undone is a hunk that the change takes out, and where.
type undone struct {
	*Hunk
	from, into *file // where its added lines go, and where its removed ones come back
	gone, back []Key
	restored   bool // what is back is more than a common line, such as "} else {"
	reordered  bool // it holds only lines that the fix moved
}

// onlyImports reports whether all the lines that go, or else all that come back, are imports.
func (u undone) onlyImports() bool {
	lines, among := u.gone, u.from.old
	if len(lines) == 0 {
		lines, among = u.back, u.into.new
	}
	return !slices.ContainsFunc(lines, func(k Key) bool { return index(among, k) < 0 || !isImport(textOf(among, k)) })
}

// comparison is that of one change with one fix.
type comparison struct {
	*Change
	fix            Fix
	removed, moved map[Key]bool
}

func (c *Change) compare(fix Fix) comparison {
	with := comparison{Change: c, fix: fix}
	with.removed, with.moved = fix.lineSets()
	return with
}

// own leaves out the lines that the fix only moved.
func (c comparison) own(lines []Key) []Key {
	return slices.DeleteFunc(slices.Clone(lines), func(k Key) bool { return c.moved[k] })
}

// Undoes compares the change with a fix. A fix is followed into another file only
// if it has left its own.
func (c *Change) Undoes(fix Fix) (Finding, bool) {
	with := c.compare(fix)
	found := with.undoneHunks()
	if whole, ok := with.whole(found); ok {
		return whole, true
	}
	if hunks := with.restoredHunks(found); len(hunks) > 0 {
		return findingOf(Part, false, hunks)
	}
	if kind, hunks := with.deletedHunks(); len(hunks) > 0 {
		return findingOf(kind, false, hunks)
	}
	kind, hunks := with.oldLinesBack()
	return findingOf(kind, false, hunks)
}

// whole gives a finding if the undone hunks are at least half of the fix. It is sure if old lines
// are back, or if deleting a fix that only added lines is at least half of the change to its files.
func (c comparison) whole(found []undone) (Finding, bool) {
	size := 0
	for _, u := range found {
		size += u.size()
	}
	if size == 0 || 2*size < c.fix.Size() {
		return Finding{}, false
	}
	// An import that comes back says nothing, unless it was all of the fix.
	if size < c.fix.Size() && !slices.ContainsFunc(found, func(u undone) bool { return !u.onlyImports() }) {
		return Finding{}, false
	}
	onlyAdded := len(c.removed) == 0
	restored := slices.ContainsFunc(found, func(u undone) bool { return u.restored })
	sure := restored || (onlyAdded && mostlyDeletes(found))
	if !sure && !slices.ContainsFunc(found, func(u undone) bool { return !c.goesWithItsPlace(u) }) {
		return Finding{}, false
	}
	return findingOf(Whole, sure, found)
}

func (c comparison) undoneHunks() []undone {
	if found := c.oldOrder(); len(found) > 0 {
		return found
	}
	found := c.eachHunk(c.undoes)
	if !slices.ContainsFunc(found, func(u undone) bool { return len(u.back) > 0 }) {
		// The lines moved again, but not to where they were before the fix.
		return slices.DeleteFunc(found, func(u undone) bool { return u.reordered })
	}
	return found
}

// eachHunk tries each hunk of the fix in the files that may have it, and keeps the first success of each.
func (c comparison) eachHunk(try func(*Hunk, *file) (undone, bool)) []undone {
	var found []undone
	for i := range c.fix {
		h := &c.fix[i]
		for _, f := range c.near(h) {
			if u, ok := try(h, f); ok && (f.holds(h) || !h.standsIn(c.home(h.Path))) {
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
		files := c.near(h)
		if i := slices.IndexFunc(files, func(g *file) bool { return c.movedInto(h, g) }); i >= 0 {
			u.into = files[i]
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
		case c.goes(f, k) && (removed > 0 || !f.reworded(k, c.removed)):
			gone, u.gone = gone+k.weight(), append(u.gone, k)
			known = known || f.unique(k)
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

// movedInto reports whether a file gains the hunk as it was before the fix, beside a neighbour that only moved there.
func (c comparison) movedInto(h *Hunk, f *file) bool {
	edges := h.edges()
	return (f.pairs[edges[2]] > 0 || f.pairs[edges[3]] > 0) && c.gainsNeighbour(h, f)
}

func (c comparison) gainsNeighbour(h *Hunk, f *file) bool {
	arrives := func(k Key) bool { return f.net[k] > 0 && c.net[k] <= 0 }
	return arrives(h.Before) || arrives(h.After)
}
