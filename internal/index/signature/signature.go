// Package signature tells whether a failure's output shows an error that was
// written down before, whatever its paths, line numbers, addresses and times.
//
// The output is reduced to its messages. A logged error matches when it quotes
// one of them, whole or by whole clauses, and nothing in it says otherwise. A
// failed assertion matches by its values or its test.
package signature

import (
	"slices"
	"strings"
	"unicode"

	"github.com/errlog-dev/errlog/internal/text"
)

const (
	// A long output is read at its ends, where tools put their first error and their summary.
	maxOutput   = 1 << 20
	maxMessages = 400

	// These bound the work on text that repeats a few words without end.
	maxPlaces = 4  // of one pair of words in a message
	maxQuotes = 16 // of one message

	// These are quoted in so many errors that they tell none from another.
	commonNames = "length map foreach id name get value type data string str int float list dict nonetype none " +
		"null undefined err option::unwrap result::unwrap left right char u32 u64 i32 i64 usize f64 bool"
)

// Failure is the signature of a command's output.
type Failure struct {
	messages []line
	lines    map[string]bool       // the words of each line, whether or not it reads as an error
	pairs    map[[2]string][]place // where each two words follow one another in the messages
	sites    []string
	tests    []string
	output   string          // in lower case
	words    map[string]bool // of the output
	rawPairs map[uint64]bool // see mayMatch
}

type place struct{ message, token int }

// ends cuts the middle out of a long output.
func ends(output string) string {
	if len(output) <= maxOutput {
		return output
	}
	head, tail := output[:maxOutput/2], output[len(output)-maxOutput/2:]
	// Half a line could be half a secret, which nothing would know for one.
	return head[:max(0, strings.LastIndexAny(head, " \n"))] + "\n" + tail[strings.IndexAny(tail, " \n")+1:]
}

// Of reads a failure's output.
func Of(output string) *Failure {
	r := read(ends(output))
	f := &Failure{
		lines: map[string]bool{}, pairs: map[[2]string][]place{}, words: map[string]bool{}, rawPairs: map[uint64]bool{},
		sites: r.sites, tests: r.tests, output: strings.ToLower(strings.Join(r.raw, "\n")),
	}
	r.lines = slices.DeleteFunc(r.lines, func(l line) bool { return l.weight == closing })
	if len(r.lines) > 0 && !slices.ContainsFunc(r.lines, func(l line) bool { return l.weight > ordinary }) {
		r.last().weight = naming // programs tend to say last why they stop
	}
	for _, l := range r.lines {
		l.text = r.text(l)
		for pair := range wordPairs(l.text) {
			f.rawPairs[pair] = true
		}
		key := join(l.tokens)
		if l.weight > ordinary && !f.lines[key] {
			l.tokens = withoutHint(l.tokens)
			f.messages = append(f.messages, l)
		}
		f.lines[key] = l.values == nil // an assertion's words are the same whatever its values
	}
	if len(f.messages) > maxMessages {
		slices.SortStableFunc(f.messages, func(a, b line) int { return int(b.weight - a.weight) })
		f.messages = f.messages[:maxMessages]
	}
	for m, l := range f.messages {
		for i := 1; i < len(l.tokens); i++ {
			pair := [2]string{l.tokens[i-1].text, l.tokens[i].text}
			if places := f.pairs[pair]; len(places) < maxPlaces || places[len(places)-maxPlaces].message != m {
				f.pairs[pair] = append(places, place{m, i - 1})
			}
		}
	}
	for word := range strings.FieldsFuncSeq(f.output, endsWord) {
		f.words[word] = true
	}
	return f
}

// Evident reports whether the output reads as a failure, for when the exit status is not known.
func (f *Failure) Evident() bool {
	return slices.ContainsFunc(f.messages, func(l line) bool { return l.weight > naming })
}

// Mentions reports whether the output holds this text, in any letter case.
func (f *Failure) Mentions(s string) bool { return strings.Contains(f.output, strings.ToLower(s)) }

// hasWord reports whether the output has each part of a dotted name.
func (f *Failure) hasWord(name string) bool {
	return !slices.ContainsFunc(strings.FieldsFunc(name, endsWord), func(part string) bool { return !f.words[part] })
}

func endsWord(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// isSpecific reports whether a word names the thing at fault, such as a key or a file.
func isSpecific(t token) bool {
	return t.name && !text.Among(t.text, commonNames+" "+codeWords) && !isErrorCode(t.text)
}

// withoutHint cuts a message where the tool starts to guess at a remedy, which
// depends on the code around. A last word on its own is the name at fault.
func withoutHint(tokens []token) []token {
	for i := 2; i+1 < len(tokens); i++ {
		pair := tokens[i].text + "-" + tokens[i+1].text
		advises := strings.ContainsRune(".;", tokens[i].sep) && text.Among(tokens[i].text, "to try see run use please make check consider")
		if advises || tokens[i].sep != 0 && text.Among(pair, "did-you perhaps-you first-use recovered-repanicked to-add") {
			return tokens[:i]
		}
	}
	if n := len(tokens); n > 0 && tokens[n-1].sep == ':' && !tokens[n-1].class {
		tokens[n-1].name = true
	}
	return tokens
}

func join(tokens []token) string {
	var b strings.Builder
	for _, t := range tokens {
		b.WriteString(t.text + " ")
	}
	return b.String()
}
