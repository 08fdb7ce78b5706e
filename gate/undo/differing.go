package undo

// This file finds the part of a file that an edit changes. Most edits are small and many files
// are long, so not reading the rest is what makes a long history quick to index.

import "strings"

// margin is the number of bytes on each side of an edit in which to look for its neighbours.
const margin = 400

// differingLines gives both versions from the line before their first difference to the line after their last.
func differingLines(e Edit) (before, after []line) {
	s := syntaxOf(e.Path)
	// Whether a string is a docstring depends on all that comes before it.
	if s == syntaxOf(e.OldPath) && !s.docstrings {
		start := sharedStart(e.Old, e.New)
		from := s.outsideComments(e.Old, max(0, start-margin))
		tail := e.Old[len(e.Old)-max(0, sharedEnd(e.Old[start:], e.New[start:])-margin):]
		_, tail, _ = strings.Cut(tail, "\n")
		oldTo, newTo := len(e.Old)-len(tail), len(e.New)-len(tail)
		before, after = trimShared(linesBetween(e.OldPath, e.Old, from, oldTo), linesBetween(e.Path, e.New, from, newTo))
		startFound := from == 0 || before[0].key != 0
		endFound := tail == "" || (min(before[len(before)-1].key, after[len(after)-1].key) != 0 && s.endAlike(e.Old[:oldTo], e.New[:newTo]))
		if startFound && endFound {
			return before, after
		}
	}
	return trimShared(linesOf(e.OldPath, e.Old), linesOf(e.Path, e.New))
}

// pieces cuts an edit apart in the middle of each long run of text that it leaves alone,
// so that two small changes far apart do not have all that lies between them read.
func pieces(e Edit) []Edit {
	const (
		longRun = 4 << 10
		anchor  = 256
		// reach is how far past a change a run is looked for.
		reach = 16 << 10
	)
	s := syntaxOf(e.Path)
	if s != syntaxOf(e.OldPath) || s.docstrings {
		return []Edit{e}
	}
	var list []Edit
	start := sharedStart(e.Old, e.New)
	for at := start + margin; at+longRun < len(e.Old) && at < start+reach; at += longRun / 4 {
		found := strings.Index(e.New[start:min(len(e.New), at+reach)], e.Old[at:at+anchor])
		if found < 0 {
			continue
		}
		shift := start + found - at
		run := sharedStart(e.Old[at:], e.New[at+shift:])
		if at+run+step > len(e.Old) {
			break // the run is their shared end
		}
		if run < longRun {
			continue
		}
		cut := s.outsideComments(e.Old, at+run/2)
		if cut < at+longRun/4 || s.openComment(e.New[:cut+shift]) >= 0 {
			continue
		}
		list = append(list, Edit{e.OldPath, e.Path, e.Old[:cut], e.New[:cut+shift]})
		e.Old, e.New = e.Old[cut:], e.New[cut+shift:]
		start = sharedStart(e.Old, e.New)
		at = start
	}
	return append(list, e)
}

// trimShared trims what two versions share at both ends, down to one line of each end.
func trimShared(a, b []line) (_, _ []line) {
	for len(a) > 2 && len(b) > 2 && a[1].key == b[1].key {
		a, b = a[1:], b[1:]
	}
	for len(a) > 2 && len(b) > 2 && a[len(a)-2].key == b[len(b)-2].key {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

// outsideComments goes back from an offset to the start of a line that no comment runs into.
func (s syntax) outsideComments(src string, at int) int {
	for {
		at = strings.LastIndexByte(src[:at], '\n') + 1
		open := s.openComment(src[:at])
		if open < 0 {
			return at
		}
		at = open
	}
}

// openComment is the offset of a comment that may still be open at the end of src, or -1.
func (s syntax) openComment(src string) int {
	unclosed := func(opener, closer string) int {
		at := strings.LastIndex(src, opener)
		if at < 0 || strings.Contains(src[at+len(opener):], closer) {
			return -1
		}
		return at
	}
	open := -1
	if s.stars {
		open = unclosed("/*", "*/")
	}
	if s.markup {
		open = max(open, unclosed("<!--", "-->"))
	}
	return open
}

// endAlike reports whether two texts both end inside a comment, or both outside.
func (s syntax) endAlike(a, b string) bool { return (s.openComment(a) < 0) == (s.openComment(b) < 0) }

// step is how many bytes are compared at once, which is many times as fast as one by one.
const step = 64

// sharedStart is the length of what two texts start with, rounded down to a step.
func sharedStart(a, b string) int {
	n := 0
	for n+step <= min(len(a), len(b)) && a[n:n+step] == b[n:n+step] {
		n += step
	}
	return n
}

// sharedEnd is sharedStart for the other end.
func sharedEnd(a, b string) int {
	n := 0
	for n+step <= min(len(a), len(b)) && a[len(a)-n-step:len(a)-n] == b[len(b)-n-step:len(b)-n] {
		n += step
	}
	return n
}
