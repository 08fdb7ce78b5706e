package undo

// This file compares lines word by word, to see a fix's edit taken back in a line that has changed otherwise too.

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
)

const (
	// An edit is followed word by word only in a hunk of this many lines at most, and up to this many phrases.
	maxEditedLines = 3
	maxPhrases     = 12
)

// phrases lists each two neighbouring words or signs of some lines.
func phrases(name string, lines ...line) []Key {
	var list []Key
	for _, l := range lines {
		stripper := newStripper(name, l.text)
		stripper.spaced = true
		text, last := stripper.next(l.text), Key(0)
		for at := 0; at < len(text); {
			end := at + 1
			for end < len(text) && isWordByte(text[at]) && isWordByte(text[end]) {
				end++
			}
			if text[at] != ' ' {
				word := Key(xxhash.Sum64(text[at:end]))
				list, last = append(list, word.after(last)), word
			}
			at = end
		}
		list = append(list, Key(0).after(last))
	}
	return list
}

// without lists what a has and b has not.
func without(a, b []Key) []Key {
	return slices.DeleteFunc(slices.Clone(a), func(k Key) bool { return slices.Contains(b, k) })
}

// editOf gives the phrases that a small edit dropped and brought. A rewrite has none.
func editOf(name string, removed, added []line) (dropped, brought []Key) {
	if min(len(removed), len(added)) == 0 || max(len(removed), len(added)) > maxEditedLines {
		return nil, nil
	}
	before, after := phrases(name, removed...), phrases(name, added...)
	dropped, brought = without(before, after), without(after, before)
	kept := len(before) - len(dropped)
	if min(len(dropped), len(brought)) == 0 || max(len(dropped), len(brought)) > maxPhrases || kept < len(dropped) {
		return nil, nil
	}
	return dropped, brought
}

// editTakenBack finds a new line that is like one which the hunk added and which now
// goes, but that has the phrases from before the fix in place of the fix's own.
func (c comparison) editTakenBack(h *Hunk, f *file) (undone, bool) {
	for _, k := range h.Added {
		if len(h.Dropped) == 0 || !c.goes(f, k) || (!f.unique(k) && h.sides(f, h.Added, -1) == 0) {
			continue
		}
		gone := f.old[index(f.old, k)]
		for _, into := range c.files {
			if into != f && !c.gainsNeighbour(h, into) {
				continue
			}
			if back, ok := into.withoutEdit(h, gone); ok {
				return undone{Hunk: h, from: f, into: into, gone: []Key{k}, back: []Key{back}}, true
			}
		}
	}
	return undone{}, false
}

// withoutEdit finds a new line that is like one of the hunk's, without the hunk's edit.
func (f *file) withoutEdit(h *Hunk, gone line) (Key, bool) {
	fixed := phrases(h.Path, gone)
	if shared(h.Brought, fixed) == 0 || isImport(gone.text) {
		return 0, false // the edit that matters was in another line of the hunk
	}
	rest, words := without(fixed, h.Brought), tokens(gone.text)
	for i, l := range f.fresh() {
		if 2*shared(words, l.tokens) < len(words) || onlyLosesComma(gone.text, l.text) {
			continue
		}
		now := phrases(f.Path, l.line)
		takenBack := len(without(h.Dropped, now)) == 0 && shared(h.Brought, now) == 0
		alike := 2*shared(rest, now) >= len(rest)
		if len(h.Dropped) == 1 {
			// The fix only put words in, and any line that never had them would do.
			alike = 4*shared(rest, now) >= 3*len(rest)
		}
		if takenBack && alike && !f.hasAround(i, h.Brought) {
			return l.key, true
		}
	}
	return 0, false
}

// hasAround reports whether the new lines close to the ith have half of some phrases, as they do if a line was only split.
func (f *file) hasAround(i int, wanted []Key) bool {
	const reach = 3
	var have []Key
	fresh := f.fresh()
	for _, l := range fresh[max(0, i-reach):min(len(fresh), i+reach+1)] {
		if abs(l.number-fresh[i].number) <= reach {
			have = append(have, phrases(f.Path, l.line)...)
		}
	}
	return 2*shared(wanted, have) >= len(wanted)
}

func tokens(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) })
}

// tokensOf gives the tokens of a line that is known to be among the lines.
func tokensOf(lines []line, k Key) []string { return tokens(textOf(lines, k)) }

// shared counts the items of a that b has too.
func shared[T comparable](a, b []T) int {
	n := 0
	for _, t := range a {
		if slices.Contains(b, t) {
			n++
		}
	}
	return n
}
