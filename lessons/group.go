package lessons

import (
	"cmp"
	"math"
	"slices"
)

// These bound the work for each entry, which keeps grouping linear.
const (
	probeStems = 8  // stems of a cause that are looked up
	probeReach = 24 // entries met under each of them
	closest    = 4  // of those, how many are compared in full
	sampleSize = 6  // members of a group that are compared, in place of all
)

// Two entries start a group only if their likeness in words is convincing, and
// they are close in meaning too. Below that, real logs gave more wrong pairs than
// right ones. A terse cause has few words to share, so there the two need only
// add up to enough.
const (
	convincing, closeInMeaning = 0.3, 0.42
	terse, enough              = 7, 0.5 // stems

	// joining is the least average likeness to its members with which an entry joins a group.
	joining = 0.25
	// uncorroborated is the least likeness of two entries alone, when one gives no cause.
	uncorroborated = 0.4
)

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
// The closest pairs are joined first. Two groups join only if their samples are
// alike on average and hold no two unrelated entries, so one entry that
// mentions two causes cannot chain them together.
func (c *corpus) groups() [][]int32 {
	least := threshold(len(c.entries))
	groups := make([][]int32, len(c.entries))
	groupOf := make([]int32, len(c.entries))
	for i := range int32(len(c.entries)) {
		groups[i], groupOf[i] = []int32{i}, i
	}
	for _, p := range c.pairs(least) {
		a, b := groupOf[p.a], groupOf[p.b]
		starts := len(groups[a])+len(groups[b]) == 2
		if a == b || starts && !c.startsGroup(p) || !starts && !c.alike(sample(groups[a]), sample(groups[b]), least) {
			continue
		}
		// The larger group keeps its first members, so that its sample cannot drift.
		if len(groups[a]) < len(groups[b]) {
			a, b = b, a
		}
		for _, m := range groups[b] {
			groupOf[m] = a
		}
		groups[a], groups[b] = append(groups[a], groups[b]...), nil
	}
	// Symptoms are alike more often than causes, so two that no third bears out must be very alike.
	for _, g := range groups {
		if len(g) == 2 && (!known(c.entries[g[0]].Cause) || !known(c.entries[g[1]].Cause)) && c.likeness(g[0], g[1]) < uncorroborated {
			groups[g[0]], groups[g[1]] = g[:1], g[1:]
		}
	}
	groups = slices.DeleteFunc(groups, func(g []int32) bool { return g == nil })
	for _, g := range groups {
		slices.Sort(g)
	}
	slices.SortFunc(groups, slices.Compare)
	return groups
}

func (c *corpus) startsGroup(p pair) bool {
	// Embedding is slow, and texts that are nearly the same need none.
	if p.likeness >= 1.5*convincing {
		return true
	}
	isTerse := func(i int32) bool {
		return len(slices.DeleteFunc(slices.Clone(c.terms[i]), func(t term) bool { return t.cause == 0 })) <= terse
	}
	if isTerse(p.a) && isTerse(p.b) {
		return p.likeness >= convincing || p.likeness+c.meaning(p.a).Dot(c.meaning(p.b)) >= enough
	}
	return p.likeness >= convincing && c.meaning(p.a).Dot(c.meaning(p.b)) >= closeInMeaning
}

func sample(members []int32) []int32 { return members[:min(len(members), sampleSize)] }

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
	return sum >= max(least, joining)*float32(len(as)*len(bs))
}

// pairs returns entries that are at least this alike, the closest first.
func (c *corpus) pairs(least float32) []pair {
	pairs := c.candidates(least / 3)
	for i, p := range pairs {
		pairs[i].likeness = c.likeness(p.a, p.b)
	}
	pairs = slices.DeleteFunc(pairs, func(p pair) bool { return p.likeness < least })
	slices.SortFunc(pairs, func(p, q pair) int {
		return cmp.Or(cmp.Compare(q.likeness, p.likeness), int(p.b-q.b), int(p.a-q.a))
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
	for i := range int32(len(c.entries)) {
		met = met[:0]
		for _, t := range c.probes(i) {
			list := index[t.stem]
			for _, p := range list[max(0, len(list)-probeReach):] {
				if shared[p.holder] == 0 {
					met = append(met, p.holder)
				}
				shared[p.holder] += p.weight * t.cause
			}
			index[t.stem] = append(list, posting{i, t.cause})
		}
		first := len(pairs)
		for _, j := range slices.Backward(met) {
			if shared[j] >= floor {
				pairs = append(pairs, pair{j, i, shared[j]})
			}
			shared[j] = 0
		}
		// On a tie the entry met last wins, so that a long run of one cause stays linked.
		slices.SortStableFunc(pairs[first:], func(p, q pair) int { return cmp.Compare(q.likeness, p.likeness) })
		pairs = pairs[:min(len(pairs), first+closest)]
	}
	return pairs
}

// probes returns the rarest stems of an entry's cause that another entry has too.
func (c *corpus) probes(i int32) []term {
	probes := slices.DeleteFunc(slices.Clone(c.terms[i]), func(t term) bool { return t.cause == 0 || c.spread[t.stem] == 1 })
	slices.SortStableFunc(probes, func(a, b term) int { return cmp.Compare(b.cause, a.cause) })
	return probes[:min(len(probes), probeStems)]
}
