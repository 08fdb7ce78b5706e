package gate

// This file finds what a merge itself did to fixes. What one side's own commits did was judged with those commits.

import (
	"slices"

	"github.com/errlog-dev/errlog/gate/undo"
)

// lostInMerge lists the fixes that a merge affects as seen from every parent that has them.
// If it looks so from only one of two, it is the other side that changed the fix.
func (j *judge) lostInMerge() []affected {
	var all []affected
	for i, parent := range j.Parents {
		if j.mayLoseFixesOf(i) {
			all = append(all, j.withEntries(parent, j.compare(parent.ID, parent.Changes))...)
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

// mayLoseFixesOf spares most merges any reading of files. It is true if the merge has a file that is
// no parent's, or if it changes a file of a fix that the ith parent has and another has not.
func (j *judge) mayLoseFixesOf(i int) bool {
	differing := map[string]int{}
	for _, parent := range j.Parents {
		for _, c := range j.policy.Guarded(parent.Changes) {
			differing[c.Path]++
			if differing[c.Path] == len(j.Parents) {
				return true
			}
		}
	}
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
