// Package splice describes a change to a text as replacements of byte ranges,
// so that every other byte stays as it was.
package splice

import (
	"cmp"
	"time"

	"github.com/go-git/go-git/v5/utils/diff"
	"github.com/sergi/go-diff/diffmatchpatch"
)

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

// Between finds edits of whole lines that turn before into after. Past a
// second of search they are still right, but coarser.
func Between(before, after string) []Edit {
	var edits []Edit
	at := 0
	for _, d := range diff.DoWithTimeout(before, after, time.Second) {
		if d.Type == diffmatchpatch.DiffEqual {
			at += len(d.Text)
			continue
		}
		if len(edits) == 0 || edits[len(edits)-1].End != at {
			edits = append(edits, Edit{Start: at, End: at})
		}
		last := &edits[len(edits)-1]
		if d.Type == diffmatchpatch.DiffInsert {
			last.Text += d.Text
		} else {
			at += len(d.Text)
			last.End = at
		}
	}
	return edits
}
