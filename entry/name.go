package entry

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// minLetters is the least that a part of an AREA needs to name it.
const minLetters = 4

// Match is the entries that a text fits.
type Match struct {
	Entries []*Entry
	// Ambiguous is true when they have different AREAs, so that the text names none of them.
	Ambiguous bool
}

// Named is the entries that the text names: all of one AREA.
func (m Match) Named() []*Entry {
	if m.Ambiguous {
		return nil
	}
	return m.Entries
}

// Find matches a text as an id, or else as a whole AREA, or else as a run of an
// AREA's words. Case and punctuation do not count.
func (l Log) Find(name string) Match {
	want := appendWords(nil, name)
	if id := string(bytes.TrimSpace(want)); len(id) == idLength && strings.Trim(id, "0123456789abcdef") == "" {
		var m Match
		for e := range l.All() {
			if e.ID() == id {
				m.Entries = append(m.Entries, e)
			}
		}
		if len(m.Entries) > 0 {
			return m
		}
	}
	var whole, part Match
	var first []byte
	letters := slices.DeleteFunc([]rune(name), func(r rune) bool { return !unicode.IsLetter(r) })
	for _, f := range l {
		for e, area := range f.containing(want) {
			switch {
			case isWhole(e, area, want, name):
				whole.Entries = append(whole.Entries, e)
			case len(letters) >= minLetters:
				if first == nil {
					first = area
				}
				part.Entries, part.Ambiguous = append(part.Entries, e), part.Ambiguous || !bytes.Equal(area, first)
			}
		}
	}
	if len(whole.Entries) > 0 {
		return whole
	}
	return part
}

// index gives the words of all AREAs as one text, a line each, so that a look-up is one search.
func (f *File) index() []byte {
	f.indexed.Do(func() {
		f.areas = make([]byte, 0, 64*len(f.Entries))
		for i := range f.Entries {
			f.areas = append(appendWords(f.areas, f.Entries[i].Area), '\n')
		}
	})
	return f.areas
}

// containing yields the entries whose AREA has a run of words, with the AREA's words.
func (f *File) containing(run []byte) iter.Seq2[*Entry, []byte] {
	return func(yield func(*Entry, []byte) bool) {
		for rest, i := f.index(), 0; ; i++ {
			at := bytes.Index(rest, run)
			if at < 0 {
				return
			}
			start := bytes.LastIndexByte(rest[:at], '\n') + 1
			end := at + bytes.IndexByte(rest[at:], '\n')
			if i += bytes.Count(rest[:start], []byte{'\n'}); !yield(&f.Entries[i], rest[start:end]) {
				return
			}
			rest = rest[end+1:]
		}
	}
}

// WithArea lists the entries whose AREA is this one, but for case and punctuation.
func (l Log) WithArea(area string) []*Entry {
	var entries []*Entry
	want := appendWords(nil, area)
	for _, f := range l {
		for e, words := range f.containing(want) {
			if isWhole(e, words, want, area) {
				entries = append(entries, e)
			}
		}
	}
	return entries
}

// isWhole reports whether a run that an AREA has is all of it. With no words, the texts must be the same.
func isWhole(e *Entry, words, run []byte, text string) bool {
	return len(words) == len(run) && (len(run) > 1 || (e.Area != "" && e.Area == strings.TrimSpace(text)))
}

// Key is the same for two AREAs that differ only in case and punctuation.
func Key(area string) string {
	return cmp.Or(string(bytes.TrimSpace(appendWords(nil, area))), strings.TrimSpace(area))
}

// Current picks, of entries with one AREA, the one that is meant: the latest
// that is not FIXED, or else the latest.
func Current(entries []*Entry) *Entry {
	unresolved := slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return e.Status == Fixed })
	if len(unresolved) > 0 {
		entries = unresolved
	}
	latest := entries[0]
	for _, e := range entries {
		if e.Date >= latest.Date {
			latest = e
		}
	}
	return latest
}

// Nearest lists up to n entries whose AREAs are spelled most like the text, and fairly like it.
func (l Log) Nearest(name string, n int) []*Entry {
	return l.Alike(name, n, func(e *Entry) []string { return []string{e.Area} })
}

// Alike is Nearest for any of the entries' fields. It lists one entry of each AREA.
func (l Log) Alike(name string, n int, fields func(*Entry) []string) []*Entry {
	// Runs of three bytes forgive a typo, a plural and a change of order.
	var want [1 << 16]uint8
	slot := func(run []byte) uint16 { return uint16(run[0])*1601 + uint16(run[1])*41 + uint16(run[2]) }
	words := appendWords(nil, name)
	wanted := len(words) - 2
	for i := range wanted {
		want[slot(words[i:])] = 1
	}
	type scored struct {
		*Entry
		score float64
	}
	var near []scored
	for e := range l.All() {
		words = words[:0]
		for _, field := range fields(e) {
			words = appendWords(words, field)
		}
		shared := 0
		for i := range len(words) - 2 {
			shared += int(want[slot(words[i:])])
		}
		if shared >= 3 && (shared*3 >= wanted || shared*2 >= len(words)) {
			near = append(near, scored{e, float64(shared) / float64(wanted+len(words))})
		}
	}
	slices.SortStableFunc(near, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	var entries []*Entry
	for _, s := range near {
		if len(entries) < n && !slices.ContainsFunc(entries, func(e *Entry) bool { return e.Area == s.Area }) {
			entries = append(entries, s.Entry)
		}
	}
	return entries
}

// appendWords writes a text's words in lower case, with a space before, between
// and after them. In scripts that use no spaces, each character is a word.
func appendWords(out []byte, s string) []byte {
	start := len(out)
	// The loop does not branch on the end of a word, which a processor cannot predict.
	out = append(slices.Grow(out, len(s)+2), ' ')
	room, n, last, all := out[len(out):][:len(s)+1], 0, byte(' '), byte(0)
	for i := range len(s) {
		c := folded[s[i]%utf8.RuneSelf]
		room[n] = c
		if c|last != ' ' { // not a space after a space
			n++
		}
		last, all = c, all|s[i]
	}
	if all >= utf8.RuneSelf {
		return appendWideWords(out[:start], s)
	}
	return endWord(out[:len(out)+n])
}

// folded is each ASCII character as it counts in a word, or else a space.
const folded = "                                                0123456789      " +
	" abcdefghijklmnopqrstuvwxyz      abcdefghijklmnopqrstuvwxyz     "

func appendWideWords(out []byte, s string) []byte {
	out = append(out, ' ')
	for _, r := range norm.NFKC.String(s) {
		switch {
		case r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			out = endWord(utf8.AppendRune(endWord(out), r))
		case unicode.IsLetter(r), unicode.IsDigit(r), unicode.IsMark(r):
			out = utf8.AppendRune(out, unicode.ToLower(unicode.ToUpper(r)))
		default:
			out = endWord(out)
		}
	}
	return endWord(out)
}

func endWord(out []byte) []byte {
	if out[len(out)-1] != ' ' {
		out = append(out, ' ')
	}
	return out
}
