package lessons

import (
	"cmp"
	"math"
	"slices"

	"github.com/errlog-dev/errlog/internal/sys/parallel"
)

// These bound the work for each entry, which keeps grouping linear.
const (
	probeStems = 8  // stems of a cause that are looked up
	probeReach = 24 // entries met under each of them
	closest    = 4  // of those, how many are compared in full
	panelSize  = 6  // members that speak for a group
)

// Below the convincing likeness, closeness in meaning has to make up the rest of enough.
const convincing, enough = 0.3, 0.5

// pair is two entries that may share a cause.
type pair struct {
	a, b     int32
	likeness float32
}

// threshold is how alike the entries of a group must be. It rises with the size
// of the log, because among more entries more are alike by chance.
func threshold(entries int) float32 {
	return float32(min(0.5, 0.15+0.12*math.Log10(max(1, float64(entries)/50))))
}

// groups puts each entry in one group, and lists groups and members in the entries' order.
//
// The closest pairs are joined first. Two groups join only if their panels are
// alike on average and no two members of them are strangers, so one entry that
// mentions two causes cannot chain them together.
func (c *corpus) groups() [][]int32 {
	least := threshold(len(c.entries))
	parent := make([]int32, len(c.entries))
	panels := make([][]int32, len(c.entries))
	for i := range parent {
		parent[i], panels[i] = int32(i), []int32{int32(i)}
	}
	root := func(i int32) int32 {
		for parent[i] != i {
			parent[i], i = parent[parent[i]], parent[i]
		}
		return i
	}
	for _, p := range c.pairs(least) {
		a, b := root(p.a), root(p.b)
		if a == b || len(panels[a])+len(panels[b]) > 2 && !c.alike(panels[a], panels[b], least) {
			continue
		}
		// The first members stay on the panel, so that a group cannot drift.
		if len(panels[a]) < len(panels[b]) {
			a, b = b, a
		}
		parent[b] = a
		panels[a] = append(panels[a], panels[b][:min(len(panels[b]), panelSize-len(panels[a]))]...)
	}

	var groups [][]int32
	place := make([]int, len(parent)) // by root, counted from 1
	for i := range int32(len(parent)) {
		r := root(i)
		if place[r] == 0 {
			groups = append(groups, nil)
			place[r] = len(groups)
		}
		groups[place[r]-1] = append(groups[place[r]-1], i)
	}
	return groups
}

func (c *corpus) alike(as, bs []int32, least float32) bool {
	var sum float32
	for _, a := range as {
		for _, b := range bs {
			l := c.likeness(a, b)
			if l < least/2 {
				return false
			}
			sum += l
		}
	}
	return sum >= least*float32(len(as)*len(bs))
}

// pairs returns entries that are at least this alike, the closest first.
func (c *corpus) pairs(least float32) []pair {
	pairs := c.candidates(least / 3)
	parallel.Each(len(pairs), func() func(int) {
		return func(i int) { pairs[i].likeness = c.likeness(pairs[i].a, pairs[i].b) }
	})
	pairs = slices.DeleteFunc(pairs, func(p pair) bool {
		return p.likeness < least || p.likeness < convincing && p.likeness+c.closeness(p.a, p.b) < enough
	})
	slices.SortFunc(pairs, func(p, q pair) int {
		if p.likeness != q.likeness {
			return cmp.Compare(q.likeness, p.likeness)
		}
		return cmp.Or(int(p.b-q.b), int(p.a-q.a))
	})
	return pairs
}

// candidates returns the pairs that are worth comparing in full. Each entry
// meets only its neighbours in time under each of its cause's rarest stems.
func (c *corpus) candidates(floor float32) []pair {
	type posting struct {
		holder int32
		weight float32
	}
	index := make([][]posting, len(c.spread))
	shared := make([]float32, len(c.entries))
	var pairs []pair
	var met []int32
	var probes []term
	for i := range int32(len(c.entries)) {
		probes, met = c.probes(probes[:0], i), met[:0]
		for _, t := range probes {
			list := index[t.stem]
			for _, p := range list[max(0, len(list)-probeReach):] {
				if shared[p.holder] == 0 {
					met = append(met, p.holder)
				}
				shared[p.holder] += p.weight * t.cause
			}
			index[t.stem] = append(list, posting{i, t.cause})
		}
		var best [closest]pair
		for _, j := range met {
			candidate := pair{j, i, shared[j]}
			shared[j] = 0
			// On a tie the later entry wins, so that a long run of one cause stays linked.
			for k := closest - 1; k >= 0 && candidate.likeness >= best[k].likeness; k-- {
				if k < closest-1 {
					best[k+1] = best[k]
				}
				best[k] = candidate
			}
		}
		for _, p := range best[:min(closest, len(met))] {
			if p.likeness >= floor {
				pairs = append(pairs, p)
			}
		}
	}
	return pairs
}

// probes appends the rarest stems of an entry's cause that another entry has too.
func (c *corpus) probes(into []term, i int32) []term {
	for _, t := range c.terms[i] {
		if t.cause > 0 && c.spread[t.stem] > 1 {
			into = append(into, t)
		}
	}
	if len(into) > probeStems {
		slices.SortStableFunc(into, func(a, b term) int { return cmp.Compare(b.cause, a.cause) })
	}
	return into[:min(len(into), probeStems)]
}
