package splice

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Between finds edits of whole lines that turn before into after.
func Between(before, after string) []Edit {
	a, b := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	offsets := make([]int, len(a)+1)
	for i, line := range a {
		offsets[i+1] = offsets[i] + len(line)
	}
	var edits []Edit
	for _, d := range Diff(a, b) {
		edits = append(edits, Edit{Start: offsets[d.Start], End: offsets[d.End], New: strings.Join(b[d.ReplStart:d.ReplEnd], "")})
	}
	return edits
}

// Diff finds the ranges of a to replace with ranges of b. The result depends on nothing but a and b.
func Diff[T comparable](a, b []T) []lcs.Diff {
	const rounds = 16 // bounds the time that a shuffled file takes
	return refine(nil, a, b, lcs.Diff{End: len(a), ReplEnd: len(b)}, rounds)
}

// refine appends the differences within d. The library stops after 100 of them, and
// reports the rest as one. So it is given only the items that both sides have,
// and whatever it leaves unmatched is tried again.
func refine[T comparable](out []lcs.Diff, a, b []T, d lcs.Diff, rounds int) []lcs.Diff {
	if d.Start == d.End && d.ReplStart == d.ReplEnd {
		return out
	}
	if d.Start == d.End || d.ReplStart == d.ReplEnd || rounds == 0 {
		return append(out, d)
	}
	ids := map[T]rune{}
	for i := d.Start; i < d.End; i++ {
		ids[a[i]] = rune(i)
	}
	inBoth := map[T]rune{}
	for _, item := range b[d.ReplStart:d.ReplEnd] {
		if id, ok := ids[item]; ok {
			inBoth[item] = id
		}
	}
	idsA, placesA := pick(a, d.Start, d.End, inBoth)
	idsB, placesB := pick(b, d.ReplStart, d.ReplEnd, inBoth)
	i, j, rest := 0, 0, d
	for _, next := range append(lcs.DiffRunes(idsA, idsB), lcs.Diff{Start: len(idsA)}) {
		for ; i < next.Start; i, j = i+1, j+1 {
			gap := lcs.Diff{Start: rest.Start, End: placesA[i], ReplStart: rest.ReplStart, ReplEnd: placesB[j]}
			out = refine(out, a, b, gap, rounds-1)
			rest.Start, rest.ReplStart = gap.End+1, gap.ReplEnd+1
		}
		i, j = next.End, next.ReplEnd
	}
	if rest == d {
		return append(out, d)
	}
	return refine(out, a, b, rest, rounds-1)
}

// pick lists the ids and the places of those items in a range that have an id.
func pick[T comparable](items []T, from, to int, ids map[T]rune) (picked []rune, places []int) {
	for i := from; i < to; i++ {
		if id, ok := ids[items[i]]; ok {
			picked, places = append(picked, id), append(places, i)
		}
	}
	return picked, places
}
