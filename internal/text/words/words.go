// Package words cuts prose and code into the words that search and lessons compare.
package words

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/unicode/norm"
)

// maxWord is the most bytes kept of one word. Only hashes and encoded data are longer.
const maxWord = 64

// class is what a character does to the word that it stands in.
type class uint8

const (
	gap      class = iota // ends an identifier
	joiner                // ends a word, but not the identifier: "_"
	lower                 // a small letter, or one of a script without case
	upper                 // a capital
	digit                 // a decimal digit
	unspaced              // a character of a script that puts no spaces between words
)

// Scan yields the words of text in lower case. An identifier comes in parts
// and then, with whole set, once more in one piece: parseHTTPDate and
// parse_http_date both give parse, http, date and parsehttpdate. Scripts
// without spaces give overlapping pairs of characters.
//
// A word's bytes are only valid until the next one is yielded.
func Scan(text string) iter.Seq2[[]byte, bool] { return scan(text, true) }

// Whole is Scan with each identifier in one piece only.
func Whole(text string) iter.Seq2[[]byte, bool] { return scan(text, false) }

func scan(text string, inParts bool) iter.Seq2[[]byte, bool] {
	return func(yield func(word []byte, whole bool) bool) {
		text := norm.NFKC.String(text)
		if strings.Contains(text, "\x1b") { // the last letter of a colour code would join a word
			text = ansi.Strip(text)
		}
		buf := make([]byte, 0, 2*maxWord)
		for i, more := 0, true; more && i < len(text); {
			switch _, c, size := at(text, i); c {
			case gap, joiner:
				i += size
			case unspaced:
				i, more = pairs(text, i, buf, yield)
			default:
				i, more = identifier(text, i, inParts, buf, yield)
			}
		}
	}
}

// identifier yields the words of the identifier at text[i:] and returns its end.
func identifier(text string, i int, inParts bool, buf []byte, yield func([]byte, bool) bool) (end int, more bool) {
	start, parts, last := 0, 0, joiner
	for {
		r, c, size := at(text, i)
		if c != last || c == upper {
			if len(buf) > start && breaks(last, c, text, i+size) {
				if inParts && !yield(buf[start:], false) {
					return i, false
				}
				buf = buf[:min(len(buf), maxWord)]
				start = len(buf)
				parts++
			}
			if c == gap || c == unspaced {
				return i, inParts && parts < 2 || yield(buf, true)
			}
		}
		if c != joiner && len(buf)-start < maxWord {
			if c == upper {
				r = unicode.ToLower(r)
			}
			buf = utf8.AppendRune(buf, r)
		}
		i, last = i+size, c
	}
}

// breaks reports whether a word ends between two characters. What follows them starts at text[rest:].
func breaks(last, c class, text string, rest int) bool {
	switch {
	case last == upper && c == upper:
		// The D of HTTPDate starts a word. The L of URLs does not.
		r, next, size := at(text, rest)
		_, after, _ := at(text, rest+size)
		return next == lower && (r != 's' || after == lower)
	case c == lower, c == digit:
		// utf8 and E0382 are one word each.
		return false
	}
	return true
}

// pairs yields each two neighbours in the unspaced run at text[i:], and
// returns its end. A Han character can be a word alone, so it is yielded too.
func pairs(text string, i int, buf []byte, yield func([]byte, bool) bool) (end int, more bool) {
	for previous := -1; ; {
		r, c, size := at(text, i)
		if c != unspaced {
			return i, true
		}
		if previous >= 0 && !yield(append(buf, text[previous:i+size]...), false) {
			return i, false
		}
		_, next, _ := at(text, i+size)
		alone := previous < 0 && next != unspaced
		if (alone || unicode.Is(unicode.Han, r)) && !yield(append(buf, text[i:i+size]...), false) {
			return i, false
		}
		previous, i = i, i+size
	}
}

// at returns the character at text[i:]. Past the end there is a gap.
func at(text string, i int) (r rune, c class, size int) {
	if i >= len(text) {
		return 0, gap, 0
	}
	switch b := text[i]; {
	case b-'a' < 26:
		return rune(b), lower, 1
	case b-'A' < 26:
		return rune(b), upper, 1
	case b-'0' < 10:
		return rune(b), digit, 1
	case b == '_':
		return '_', joiner, 1
	case b < utf8.RuneSelf:
		return rune(b), gap, 1
	}
	r, size = utf8.DecodeRuneInString(text[i:])
	return r, classOf(r), size
}

func classOf(r rune) class {
	switch {
	case unicode.IsDigit(r):
		return digit
	case unicode.Is(unicode.Variation_Selector, r), !unicode.IsLetter(r) && !unicode.IsMark(r):
		return gap
	case unicode.IsUpper(r):
		return upper
	case r == 'ー', unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return unspaced
	}
	return lower
}

// Stem returns the Porter2 stem of a lower-case word. It takes about a
// microsecond, so callers with much text remember the stems that they have seen.
func Stem(word string) string {
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// Filler reports whether a lower-case word only serves English grammar.
func Filler(word string) bool {
	switch word {
	case "a", "an", "the", "this", "that", "these", "those", "some", "any", "many", "such",
		"i", "we", "you", "it", "they", "my", "our", "your", "its", "their", "them", "there", "s", "t",
		"am", "is", "are", "was", "were", "be", "been", "being", "do", "does", "did", "has", "have", "had",
		"can", "could", "will", "would", "should", "may", "might", "must",
		"not", "no", "cannot", "don", "doesn", "didn", "isn", "won",
		"and", "or", "but", "if", "so", "than", "then", "as", "too", "very", "also", "just",
		"at", "by", "for", "from", "in", "into", "of", "on", "to", "with", "about", "after", "while",
		"how", "what", "when", "where", "which", "who", "why":
		return true
	}
	return false
}
