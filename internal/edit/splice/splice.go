// Package splice describes a change to a text as replacements of byte ranges,
// so that every other byte stays as it was.
package splice

import "cmp"

// Edit replaces the bytes from Start up to End with Text.
type Edit struct {
	Start, End int
	Text       string
}

// Compare orders edits as the text does, an insertion before a replacement at the same place.
func Compare(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) }

// Apply appends the edited src to out. The edits are in order and do not overlap.
func Apply(out []byte, src string, edits []Edit) []byte {
	size := len(out) + len(src)
	for _, e := range edits {
		size += len(e.Text) - (e.End - e.Start)
	}
	out = append(make([]byte, 0, size), out...)
	at := 0
	for _, e := range edits {
		out = append(append(out, src[at:e.Start]...), e.Text...)
		at = e.End
	}
	return append(out, src[at:]...)
}
