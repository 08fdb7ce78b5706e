package undo

import "slices"

// Loses is Undoes for a merge, as a change from a parent that had the fix, where no other parent did.
// The other side cannot have meant to take out a fix that it never saw, so less evidence is enough.
func (c *Change) Loses(fix Fix) (Finding, bool) {
	with := c.compare(fix)
	found := with.undoneHunks()
	if whole, ok := with.whole(found); ok {
		whole.Sure = whole.Sure || slices.ContainsFunc(found, with.placeRemains)
		return whole, true
	}
	if restored := with.restoredHunks(found); len(restored) > 0 {
		return findingOf(Part, true, restored)
	}
	if dropped := with.eachHunk(with.dropped); weighGone(dropped) >= min(minRare, max(1, with.weighAdded()/2)) {
		return findingOf(Part, false, dropped)
	}
	kind, hunks := with.oldLinesBack()
	return findingOf(kind, false, hunks)
}

// placeRemains reports whether the code around an undone hunk is still there. If it is not,
// the other side removed or rewrote what had the bug.
func (c comparison) placeRemains(u undone) bool {
	if len(u.Removed) > 0 {
		return u.sides(u.into, u.Removed, +1) > 0
	}
	stays := func(k Key) bool { return k != 0 && !c.goes(u.from, k) }
	return (stays(u.Before) || stays(u.After)) && !slices.ContainsFunc(u.gone, u.from.replaced)
}

// dropped finds the hunk's lines that go from a file which stays, and that no new line is like.
func (c comparison) dropped(h *Hunk, f *file) (undone, bool) {
	u, ok := c.touched(h, f)
	if !ok || f.New == "" {
		return u, false
	}
	var gone []Key
	for _, k := range u.gone {
		if !f.reworded(k, c.removed) && !f.replaced(k) {
			gone = append(gone, k)
		}
	}
	u.gone, u.back = gone, nil
	return u, len(gone) > 0 && !c.goesWithItsPlace(u)
}
