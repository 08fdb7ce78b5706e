package entry

import (
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"

	"github.com/errlog-dev/errlog/internal/edit/splice"
	"github.com/errlog-dev/errlog/internal/text"
)

// Edit replaces the bytes of a file's Text from Start up to End.
type Edit = udiff.Edit

// Bytes returns the file with the edits made, in UTF-8. They may be in any order, and must not overlap.
func (f *File) Bytes(edits ...Edit) []byte {
	// udiff.Apply would copy the text three times, which is a fifth of the time that archiving takes.
	size := len(text.BOM) + len(f.Text)
	for _, e := range edits {
		size += len(e.New) - (e.End - e.Start)
	}
	out := make([]byte, 0, size)
	if f.BOM {
		out = append(out, text.BOM...)
	}
	edits = slices.Clone(edits)
	udiff.SortEdits(edits)
	at := 0
	for _, e := range edits {
		out = append(out, f.Text[at:e.Start]...)
		out = append(out, e.New...)
		at = e.End
	}
	return append(out, f.Text[at:]...)
}

// MayGarble reports whether an edit that adds or removes whole entries could change what another
// says. It cannot if a header, a bar or the end of the file comes next, as those end any entry.
func (f *File) MayGarble(e Edit) bool {
	for line := range strings.SplitSeq(f.Text[e.End:], f.lineEnd()) {
		if body := trimEnd(line); body != "" {
			_, _, isHeader := cutHeader(body)
			return !isHeader && !IsBar(body)
		}
	}
	return false
}

// Diff shows the edits as a unified diff.
func (f *File) Diff(edits ...Edit) string { return splice.Show(f.Path, f.Text, edits) }

// Add is the edit that puts an entry's lines where new ones go: above the
// template and the archive, or else at the end.
func (f *File) Add(lines string) Edit { return f.insert(f.insertAt, lines) }

// Archive is the edit that puts entries at the end of the archive section. A new
// section goes last in the file, since agent-error-log takes all that follows
// the title for archived.
func (f *File) Archive(entries []*Entry) Edit {
	blocks := make([]string, 0, 1+len(entries))
	at := f.archiveEnd
	if f.archiveStart == 0 {
		bar := strings.Repeat("=", 80) + f.EOL
		blocks = append(blocks, bar+archiveTitle+" (fixed; still searched and enforced)"+f.EOL+bar)
		at = len(f.Text)
	}
	for _, e := range entries {
		blocks = append(blocks, withEOL(e.Text(), e.File.EOL, f.EOL))
	}
	return f.insert(at, blocks...)
}

// withEOL gives whole lines with another file's line ends.
func withEOL(lines, from, to string) string {
	if from != to {
		lines = strings.ReplaceAll(strings.ReplaceAll(lines, from, "\n"), "\r\n", "\n")
		lines = strings.ReplaceAll(lines, "\n", to)
	}
	if lines != "" && lines[len(lines)-1] != to[len(to)-1] {
		lines += to
	}
	return lines
}

// insert puts blocks of lines after the last text before a place, with a blank line on each side of each.
func (f *File) insert(before int, blocks ...string) Edit {
	at := f.overBlanks(before)
	var above, below []string // each empty block gives a line end
	if at > 0 {
		above = append(above, "")
		if !strings.HasSuffix(f.Text[:at], f.lineEnd()) {
			above = append(above, "")
		}
	}
	if at == before && at < len(f.Text) {
		below = append(below, "")
	}
	return Edit{Start: at, End: at, New: strings.Join(slices.Concat(above, blocks, below), f.EOL)}
}

// overBlanks goes back from the start of a line to that of the blank lines above it.
func (f *File) overBlanks(at int) int {
	last := len(strings.TrimRightFunc(f.Text[:at], unicode.IsSpace))
	if last == 0 {
		return 0
	}
	if i := strings.Index(f.Text[last:at], f.lineEnd()); i >= 0 {
		return last + i + 1
	}
	return at
}

// Replace is the edit that gives the entry other lines.
func (e *Entry) Replace(lines string) Edit {
	return Edit{Start: e.Start, End: e.End, New: lines}
}

// Remove is the edit that takes the entry out, with the blank lines above it.
func (e *Entry) Remove() Edit {
	return Edit{Start: e.File.overBlanks(e.Start), End: e.End}
}

// Tidy lists the edits that give every entry errlog's layout and a blank line above it.
func (f *File) Tidy() []Edit {
	var edits []Edit
	for i := range f.Entries {
		e := &f.Entries[i]
		lines := e.Tidy()
		if e.Start > 0 && f.overBlanks(e.Start) == e.Start {
			lines = f.EOL + lines
		}
		if lines != e.Text() {
			edits = append(edits, e.Replace(lines))
		}
	}
	return edits
}

// Holds reports whether the log has just these entries, in any order. It is the
// check on an edit that should change what no entry says.
func (l Log) Holds(entries []*Entry) bool {
	type brief struct{ date, area, cause string }
	left := make(map[brief][]*Entry, len(entries))
	for _, e := range entries {
		key := brief{e.Date, e.Area, e.Cause}
		left[key] = append(left[key], e)
	}
	for e := range l.All() {
		key := brief{e.Date, e.Area, e.Cause}
		like := left[key]
		i := slices.IndexFunc(like, func(o *Entry) bool { return o.Equal(&e.Values) })
		if i < 0 {
			return false
		}
		like[i] = like[0]
		left[key] = like[1:]
	}
	return l.Len() == len(entries)
}
