package entry

// Two versions of a log seldom differ by more than an entry. A header ends
// whatever came before it, so what stands around the difference reads the same in both.

import (
	"bytes"
	"slices"
	"sort"
	"strings"
)

// Revise is Read for another version of the file. It parses only what differs.
// The receiver may be nil.
func (f *File) Revise(path string, data []byte) (*File, error) {
	next, err := decode(path, data)
	if err != nil {
		return nil, err
	}
	head, tail := next.Shared(f)
	// Reused values point into earlier versions' text, and keep it in memory. Once
	// that adds up to twice the file, all is parsed anew.
	if head+tail == 0 || f.borrowed > 2*len(next.Text) {
		next.parse()
		return next, nil
	}
	from, line, oldTo := 0, 0, len(f.Text)
	if head > 0 {
		from, line = f.Entries[head].Start, f.Entries[head].Line-1
	}
	if tail > 0 {
		oldTo = f.Entries[len(f.Entries)-tail].Start
	}
	grown := len(next.Text) - len(f.Text)
	middle := &File{Text: strings.Clone(next.Text[from : oldTo+grown]), EOL: f.EOL}
	middle.parse()

	next.borrowed = f.borrowed + len(middle.Text)
	next.Entries = make([]Entry, 0, head+len(middle.Entries)+tail)
	next.take(f, place{}, place{from, line}, place{})
	next.take(middle, place{}, middle.end(), place{from, line})
	oldLines := f.Lines(f.Text[from:oldTo])
	if tail > 0 {
		next.take(f, place{oldTo, line + oldLines}, f.end(), place{grown, f.Lines(middle.Text) - oldLines})
	}
	next.findSections()
	next.indexed.Do(func() {
		old := f.index()
		rest := afterLines(old, head)
		next.areas = slices.Concat(old[:len(old)-len(rest)], middle.index(), afterLines(rest, len(f.Entries)-head-tail))
	})
	return next, nil
}

func afterLines(text []byte, n int) []byte {
	for range n {
		text = text[bytes.IndexByte(text, '\n')+1:]
	}
	return text
}

// Shared counts the entries at the start and at the end that another version, which may
// be nil, has byte for byte, with the prose after each. Those at the start have the same prose above.
func (f *File) Shared(other *File) (head, tail int) {
	if other == nil || other.EOL != f.EOL {
		return 0, 0
	}
	prefix := commonLength(f.Text, other.Text, func(s string, from, to int) string { return s[from:to] })
	suffix := commonLength(f.Text[prefix:], other.Text[prefix:], func(s string, from, to int) string { return s[len(s)-to : len(s)-from] })
	entries := other.Entries
	head = sort.Search(len(entries), func(i int) bool { return entries[i].End > prefix })
	rest := sort.Search(len(entries), func(i int) bool { return entries[i].Start > len(other.Text)-suffix })
	return max(0, head-1), len(entries) - rest
}

// commonLength measures how far two texts agree, from the end at which cut counts.
func commonLength(a, b string, cut func(s string, from, to int) string) int {
	n := 0
	for step := 4096; step > 0; step /= 8 {
		for n+step <= min(len(a), len(b)) && cut(a, n, n+step) == cut(b, n, n+step) {
			n += step
		}
	}
	return n
}

// place is a count of bytes and of lines.
type place struct{ bytes, lines int }

func (f *File) end() place { return place{len(f.Text), len(f.Text)} }

// take appends what was found in a part of another file, moved by some distance.
func (f *File) take(other *File, from, to, by place) {
	at := func(offset int) int {
		return sort.Search(len(other.Entries), func(i int) bool { return other.Entries[i].Start >= offset })
	}
	first := len(f.Entries)
	f.Entries = append(f.Entries, other.Entries[at(from.bytes):at(to.bytes)]...)
	for i := first; i < len(f.Entries); i++ {
		e := &f.Entries[i]
		e.File, e.Archived, e.Line, e.Start, e.End = f, false, e.Line+by.lines, e.Start+by.bytes, e.End+by.bytes
	}
	for _, odd := range other.Oddities {
		if from.lines < odd.Line && odd.Line <= to.lines {
			f.Oddities = append(f.Oddities, Oddity{odd.Kind, odd.Line + by.lines})
		}
	}
	for _, s := range other.signs {
		if from.bytes <= s.start && s.start < to.bytes {
			f.signs = append(f.signs, sign{s.kind, s.above + by.bytes, s.start + by.bytes, s.end + by.bytes})
		}
	}
}
