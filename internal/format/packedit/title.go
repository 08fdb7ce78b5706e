package packedit

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/text/words"
)

// none fills a part of a mark that is not known.
const none = "-"

// title is what two spellings of one title share: the stems, in order.
type title struct {
	stems   []string
	negated bool
}

func parseTitle(s string) title {
	var t title
	// Symbols stay in their words, or C++ would be C#.
	for _, word := range strings.FieldsFunc(strings.ToLower(norm.NFC.String(s)), func(r rune) bool { return unicode.IsSpace(r) || r == '-' }) {
		switch word = strings.Trim(word, ".,;:!?\"'`()"); word {
		case "", "a", "an", "the", "do", "does":
		case "not", "no", "never", "don't", "don’t", "stop", "avoid":
			// Only at the start does it turn the whole title round.
			if len(t.stems) == 0 {
				t.negated = !t.negated
			} else {
				t.stems = append(t.stems, "not")
			}
		default:
			if word != "longer" || len(t.stems) > 0 || !t.negated {
				t.stems = append(t.stems, words.Stem(word))
			}
		}
	}
	return t
}

func (t title) key() string {
	if t.negated {
		return whypack.Hash("not\n" + strings.Join(t.stems, " "))
	}
	return whypack.Hash(strings.Join(t.stems, " "))
}

func (t title) opposite() title { return title{t.stems, !t.negated} }

// MarkFor returns the mark of a decision that is known only by its title.
func MarkFor(s string) whypack.Mark {
	t := parseTitle(s)
	// Three hex digits tell the words of a title apart, yet fit so many words
	// that they do not give a deleted title away.
	hashes := []string{"y"}
	if t.negated || slices.Contains(t.stems, "not") {
		hashes[0] = "n"
	}
	for _, stem := range t.stems {
		hashes = append(hashes, whypack.Hash(stem)[:3])
	}
	return whypack.Mark{Key: t.key(), Sum: none, Words: strings.Join(hashes, "."), Origin: none}
}

// sum stands for a decision's text, whatever its line ends and wrapping.
func sum(source string) string { return whypack.Hash(strings.Join(strings.Fields(source), " ")) }

// untouched reports whether a decision is as the distiller wrote it.
func untouched(p *whypack.Pack, d whypack.Decision) bool {
	s := sum(p.Source(d))
	return slices.ContainsFunc(p.Marks, func(m whypack.Mark) bool { return m.Sum == s })
}

// rewords reports whether two marks stand for one decision. A title may gain
// or lose a few words. It may swap a word only when both came from one turn:
// otherwise the user API and the billing API would be the same.
func rewords(a, b whypack.Mark) bool {
	if a.Key == b.Key {
		return true
	}
	short, long := strings.Split(a.Words, "."), strings.Split(b.Words, ".")
	if short[0] != long[0] {
		return false
	}
	if short, long = short[1:], long[1:]; len(short) > len(long) {
		short, long = long, short
	}
	shared, inOrder := 0, 0
	for _, word := range long {
		if slices.Contains(short, word) {
			shared++
		}
		if inOrder < len(short) && short[inOrder] == word {
			inOrder++
		}
	}
	if a.Origin != none && a.Origin == b.Origin && shared >= 2 && 2*shared >= len(short) {
		return true
	}
	return inOrder == len(short) && inOrder >= 3 && 5*inOrder >= 3*len(long)
}

// latest returns the last decision whose title has a key.
func latest(p *whypack.Pack, key string) *whypack.Decision {
	for i, d := range slices.Backward(p.Decisions) {
		if parseTitle(d.Title).key() == key {
			return &p.Decisions[i]
		}
	}
	return nil
}

func standing(packs []*whypack.Pack, t title) *whypack.Decision {
	for _, p := range packs {
		if d := latest(p, t.key()); d != nil && d.SupersededBy == "" {
			return d
		}
	}
	return nil
}

// Standing returns a decision with this title that nothing supersedes, from the first pack that has one.
func Standing(packs []*whypack.Pack, s string) *whypack.Decision {
	return standing(packs, parseTitle(s))
}
