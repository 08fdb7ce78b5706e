package gate

// This file finds what a merge itself did to fixes. What one side's own commits did was judged with those commits.

import (
	"slices"

	"github.com/errlog-dev/errlog/gate/undo"
)

// lostInMerge lists the fixes that a merge affects as seen from every parent that has them.
// If it looks so from only one of two, it is the other side that changed the fix.
func (j *judge) lostInMerge() []affected {
	// From the side of an old branch, a merge changes all that has happened since. So unless a parent's own fixes
	// are at stake, only the files that the merge wrote are read at first. The others tell whether lines have moved.
	written := j.writtenByMerge()
	few, all := make([][]Change, len(j.Parents)), make([][]Change, len(j.Parents))
	narrowed := false
	for i, parent := range j.Parents {
		switch {
		case j.changesOwnFixesOf(i):
			few[i], all[i] = parent.Changes, parent.Changes
		case len(written) > 0:
			few[i] = slices.DeleteFunc(slices.Clone(parent.Changes), func(c Change) bool { return !written[c.Path] })
			all[i], narrowed = parent.Changes, narrowed || len(few[i]) < len(parent.Changes)
		}
	}
	found := j.lostFromAll(few)
	if len(found) > 0 && narrowed {
		return j.lostFromAll(all)
	}
	return found
}

// lostFromAll compares some changes from each parent, and keeps what all the holders of a fix agree on.
func (j *judge) lostFromAll(changes [][]Change) []affected {
	var all []affected
	for i, parent := range j.Parents {
		if len(changes[i]) > 0 {
			all = append(all, j.withEntries(parent, j.compare(parent.ID, changes[i]))...)
		}
	}
	var links []*Link
	for _, a := range all {
		links = append(links, a.fix)
	}
	holders := j.holders(links)
	return slices.DeleteFunc(slices.Clone(all), func(a affected) bool {
		agree := 0
		for _, b := range all {
			sameLine := slices.ContainsFunc(a.Lines, func(l undo.Shown) bool { return slices.ContainsFunc(b.Lines, l.SameText) })
			if b.fix.Commit == a.fix.Commit && b.entry == a.entry && b.strength() >= a.strength() && sameLine {
				agree++
			}
		}
		return agree < holders[a.fix.Commit]
	})
}

// writtenByMerge lists the files that are as no parent has them.
func (j *judge) writtenByMerge() map[string]bool {
	differing, written := map[string]int{}, map[string]bool{}
	for _, parent := range j.Parents {
		for _, c := range j.policy.Guarded(parent.Changes) {
			differing[c.Path]++
			if differing[c.Path] == len(j.Parents) {
				written[c.Path] = true
			}
		}
	}
	return written
}

// changesOwnFixesOf reports whether the merge changes a file of a fix that the ith parent has and another has not.
func (j *judge) changesOwnFixesOf(i int) bool {
	own := j.reached(j.Parents[i].ID, j.Fixes.Touching(oldPaths(j.policy.Guarded(j.Parents[i].Changes))))
	holders := j.holders(own)
	return slices.ContainsFunc(own, func(l *Link) bool { return holders[l.Commit] < len(j.Parents) })
}

// holders counts the parents that have each link, by its commit.
func (j *judge) holders(links []*Link) map[string]int {
	counts := map[string]int{}
	for _, parent := range j.Parents {
		seen := map[string]bool{}
		for _, l := range j.reached(parent.ID, links) {
			if !seen[l.Commit] {
				seen[l.Commit] = true
				counts[l.Commit]++
			}
		}
	}
	return counts
}
