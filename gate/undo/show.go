package undo

// This file finds the lines of an undone hunk in the changed files, to quote them.

import "strings"

// Shown is a line to quote. One that went has its number in the old version.
type Shown struct {
	Path   string
	Number int
	Sign   byte
	Text   string
}

// SameText reports whether two lines say the same and go the same way, wherever they stand.
func (s Shown) SameText(other Shown) bool { return s.Sign == other.Sign && s.Text == other.Text }

func show(found []undone) []Shown {
	var shown []Shown
	used := map[*line]bool{}
	add := func(path string, sign byte, lines []line, at int, ks []Key) {
		for _, k := range ks {
			// Of lines with one text, take the nearest to the hunk's place.
			best := -1
			for i := range lines {
				if lines[i].key == k && !used[&lines[i]] && (best < 0 || abs(i-at) <= abs(best-at)) {
					best = i
				}
			}
			if best >= 0 {
				l := &lines[best]
				shown, used[l], at = append(shown, Shown{path, l.number, sign, strings.TrimSpace(l.text)}), true, best+1
			}
		}
	}
	for _, u := range found {
		add(u.from.OldPath, '-', u.from.old, u.placeIn(u.from.old, u.Added), u.gone)
		add(u.into.Path, '+', u.into.new, u.placeIn(u.into.new, u.Removed), u.back)
	}
	return shown
}

func abs(n int) int { return max(n, -n) }
