// Package merge3 merges two changes to one text, line by line, as git does.
package merge3

import (
	"strings"

	"github.com/errlog-dev/errlog/internal/edit/splice"
)

// Value picks the side that changed. It fails when both did, in different ways.
func Value[T comparable](base, ours, theirs T) (merged T, clean bool) {
	if ours == base {
		return theirs, true
	}
	return ours, theirs == base || theirs == ours
}

// Text merges both sides' changes to base. Changes that touch each other get conflict markers.
func Text(base, ours, theirs string) (merged string, clean bool) {
	if merged, ok := Value(base, ours, theirs); ok {
		return merged, true
	}
	sides := [2][]splice.Edit{splice.Between(base, ours), splice.Between(base, theirs)}
	var edits []splice.Edit
	clean = true
	for len(sides[0])+len(sides[1]) > 0 {
		start := len(base)
		for _, side := range sides {
			if len(side) > 0 {
				start = min(start, side[0].Start)
			}
		}
		// Gather the edits of both sides that chain on from start.
		var taken [2][]splice.Edit
		end := start
		for grew := true; grew; {
			grew = false
			for i, side := range sides {
				if len(side) > 0 && side[0].Start <= end {
					e := side[0]
					taken[i] = append(taken[i], splice.Edit{Start: e.Start - start, End: e.End - start, New: e.New})
					end, sides[i], grew = max(end, e.End), side[1:], true
				}
			}
		}
		old := base[start:end]
		mine, yours := splice.Apply(old, taken[0]), splice.Apply(old, taken[1])
		region, ok := Value(old, mine, yours)
		if !ok {
			region, clean = Conflict(mine, yours), false
		}
		edits = append(edits, splice.Edit{Start: start, End: end, New: region})
	}
	return splice.Apply(base, edits), clean
}

// Conflict puts two versions of some lines between git's markers.
func Conflict(ours, theirs string) string {
	eol := "\n"
	if strings.HasSuffix(ours, "\r\n") || strings.HasSuffix(theirs, "\r\n") {
		eol = "\r\n"
	}
	whole := func(s string) string {
		if s == "" || strings.HasSuffix(s, "\n") {
			return s
		}
		return s + eol
	}
	return "<<<<<<< ours" + eol + whole(ours) + "=======" + eol + whole(theirs) + ">>>>>>> theirs" + eol
}

// IsMarker reports whether a line opens or closes a conflict. The line of = in
// the middle is left out: alone, it is as likely to underline a title.
func IsMarker(line string) bool {
	if len(line) < 7 || (line[0] != '<' && line[0] != '>' && line[0] != '|') {
		return false
	}
	rest := strings.TrimLeft(line, line[:1])
	return len(line)-len(rest) == 7 && (rest == "" || rest[0] == ' ' || rest[0] == '\r' || rest[0] == '\n')
}
