package gate

import "slices"

// loosensGate is the trailer with which a commit gives a protection up.
const loosensGate = "Loosens-Gate"

// givenUp lists, for each parent, the protections that the commit itself gives up. Lost
// says which of one state's protections another lacks. A merge does not answer for those that were
// there where two sides parted, and that one side then gave up: that side's commit was judged for it.
func givenUp[P comparable](j *judge, lost func(from, to Parent) []P) [][]P {
	result := Parent{Log: j.Log, Settings: &j.own.Settings}
	all := make([][]P, len(j.Parents))
	for i, parent := range j.Parents {
		all[i] = lost(parent, result)
		for k, other := range j.Parents {
			if k == i || len(all[i]) == 0 {
				continue
			}
			lacked := setOf(lost(parent, other))
			if !slices.ContainsFunc(all[i], func(p P) bool { return lacked[p] }) {
				continue
			}
			bases := j.Repo.MergeBases(parent.ID, other.ID)
			if len(bases) == 0 && j.Shallow {
				j.notApplied("this clone is shallow, so the merge answers only for what all its parents had")
				all[i] = slices.DeleteFunc(all[i], func(p P) bool { return lacked[p] })
			}
			for _, base := range bases {
				if len(base.Log) > 0 {
					newer := setOf(lost(parent, base))
					all[i] = slices.DeleteFunc(all[i], func(p P) bool { return lacked[p] && !newer[p] })
				}
			}
		}
	}
	return all
}

func setOf[T comparable](list []T) map[T]bool {
	set := make(map[T]bool, len(list))
	for _, item := range list {
		set[item] = true
	}
	return set
}
