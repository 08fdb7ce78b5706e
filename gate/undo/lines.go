// Package undo tells whether a change takes an earlier fix out again. It works
// on the lines that carry meaning, and does no I/O.
package undo

import (
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Version changes whenever the same commit would give another Fix, or other Keys. A cache of fixes is then out of date.
const Version = 1

// MaxFile is the size past which a file is taken for data, and not compared.
const MaxFile = 1 << 20

// Key stands for a line without its white space and comment. Its low byte is
// the line's length, since a long line is better evidence than a short one.
// Zero is the edge of the file.
type Key uint64

func (k Key) weight() int { return int(k & 0xff) }

// after is another key of the same weight, which stands for k with another line before it.
func (k Key) after(first Key) Key {
	const odd = 0x9e3779b97f4a7c15 // spreads the bits, so that the order of the two counts
	return k ^ ((first>>8+1)*odd)&^0xff
}

// Lengths of a line, or of several together.
const (
	// A line this long that stands once in a file is known by its text alone, wherever it has got to.
	minUnique = 12
	// Text this long is unlikely to come back beside the same line by chance.
	minRare = 16
	// Text this long is unlikely to be written twice by chance, or to be a mere detail of a fix.
	minDistinctive = 30
)

type line struct {
	key    Key
	number int
	text   string
}

func isWordByte(b byte) bool {
	return b|0x20-'a' < 26 || b-'0' < 10 || b == '_' || b >= 0x80
}

// linesOf gives a file's lines that carry meaning, between two edges.
func linesOf(name, src string) []line { return linesBetween(name, src, 0, len(src)) }

// linesBetween is linesOf for a part of a file, which starts a line outside any comment.
func linesBetween(name, src string, from, to int) []line {
	lines := make([]line, 1, strings.Count(src[from:to], "\n")+3)
	r, number := newStripper(name, src), strings.Count(src[:from], "\n")
	r.at = from
	for text := range strings.Lines(src[from:to]) {
		number++
		if s := r.next(text); len(s) > 0 {
			lines = append(lines, line{Key(xxhash.Sum64(s)<<8 | uint64(min(len(s), 0xff))), number, text})
		}
	}
	return append(lines, line{})
}

func keys(lines []line) []Key {
	ks := make([]Key, len(lines))
	for i, l := range lines {
		ks[i] = l.key
	}
	return ks
}

func weigh(lines []Key) int {
	sum := 0
	for _, k := range lines {
		sum += k.weight()
	}
	return sum
}

func most(part, whole int) bool { return 3*part >= 2*whole }
