package secret

import (
	"slices"
	"strings"
)

// class is a set of kinds of byte.
type class uint16

const (
	lower class = 1 << iota
	upper
	digit
	joiner  // - _
	dot     // .
	base64x // + / =
	blank   // space and tab
	quote
	atSign
	stop // ends a value that is not quoted

	letter = lower | upper
	alnum  = letter | digit
	word   = alnum | joiner
	dotted = word | dot
	base64 = alnum | base64x
)

const stops = " \t\r\n\"'`\\,;"

var classes = func() (table [256]class) {
	for c, members := range map[class]string{
		lower:   "abcdefghijklmnopqrstuvwxyz",
		upper:   "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
		digit:   "0123456789",
		joiner:  "-_",
		dot:     ".",
		base64x: "+/=",
		blank:   " \t",
		quote:   "\"'`",
		atSign:  "@",
		stop:    stops,
	} {
		for _, b := range []byte(members) {
			table[b] |= c
		}
	}
	return table
}()

func (c class) has(b byte) bool { return classes[b]&c != 0 }

// at reports whether text has a byte of the class at i, which may lie outside it.
func (c class) at(text string, i int) bool { return i >= 0 && i < len(text) && c.has(text[i]) }

// end returns where the run of the class that starts at i ends.
func (c class) end(text string, i int) int {
	for i < len(text) && c.has(text[i]) {
		i++
	}
	return i
}

// start returns where the run of the class that ends at i starts.
func (c class) start(text string, i int) int {
	for i > 0 && c.has(text[i-1]) {
		i--
	}
	return i
}

func (c class) all(text string) bool { return c.end(text, 0) == len(text) }

// index returns where the first byte of the class stands, or the text's length.
func (c class) index(text string) int {
	for i := range len(text) {
		if c.has(text[i]) {
			return i
		}
	}
	return len(text)
}

func (c class) in(text string) bool { return c.index(text) < len(text) }

func mixedCase(text string) bool { return lower.in(text) && upper.in(text) }

// random tells generated text from names by how often it switches between
// digits, small letters and capitals. Generated text switches at nearly every
// other byte, and a name once a word.
func random(text string) bool {
	switches := 0
	for i := 1; i < len(text); i++ {
		a, b := classes[text[i-1]]&alnum, classes[text[i]]&alnum
		if a != 0 && b != 0 && a != b && (a != upper || b != lower) {
			switches++
		}
	}
	return digit.in(text) && switches*5 >= len(text) || switches*3 >= len(text)
}

// wordy reports whether most of a text is runs of small letters, as in AmazonS3ReadOnlyPolicy2.
func wordy(text string) bool {
	inRuns := 0
	for at := 0; at < len(text); at++ {
		end := lower.end(text, at)
		if end-at >= 3 {
			inRuns += end - at
		}
		at = end
	}
	return 5*inRuns >= 3*len(text)
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// endsWith reports whether text has one of the suffixes, in any letter case.
func endsWith(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool {
		return strings.EqualFold(text[max(0, len(text)-len(suffix)):], suffix)
	})
}
