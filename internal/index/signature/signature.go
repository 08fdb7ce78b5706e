// Package signature tells whether a failure's output shows an error that was
// written down before, whatever its paths, line numbers, addresses and times.
//
// The output is reduced to its messages. A logged error matches when it quotes
// one of them, whole or by whole clauses, and nothing in it says otherwise.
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

	// These are quoted in so many errors that they tell none from another.
	commonNames = "length map foreach id name get value type data string str int float list dict nonetype none " +
		"null undefined err option::unwrap result::unwrap left right char u32 u64 i32 i64 usize f64 bool"
)

// Failure is the signature of a command's output.
type Failure struct {
	messages []line
	pairs    map[[2]string][]place // where each two words follow one another
	sites    []string
	output   string          // in lower case
	words    map[string]bool // of the output, when first needed
}

type place struct{ message, token int }

// Of reads a failure's output.
func Of(output string) *Failure {
	if len(output) > maxOutput {
		output = output[:maxOutput/2] + "\n" + output[len(output)-maxOutput/2:]
	}
	r := read(output)
	f := &Failure{pairs: map[[2]string][]place{}, sites: r.sites, output: strings.ToLower(output)}
	r.lines = slices.DeleteFunc(r.lines, func(l line) bool { return l.weight == closing })
	if n := len(r.lines); n > 0 && !slices.ContainsFunc(r.lines, func(l line) bool { return l.weight > ordinary }) {
		r.lines[n-1].weight = naming
	}
	seen := map[string]bool{}
	for _, l := range r.lines {
		if l.weight == ordinary {
			continue
		}
		l.tokens = withoutHint(l.tokens)
		if key := join(l.tokens); !seen[key] {
			seen[key] = true
			f.messages = append(f.messages, l)
		}
	}
	if len(f.messages) > maxMessages {
		slices.SortStableFunc(f.messages, func(a, b line) int { return int(b.weight - a.weight) })
		f.messages = f.messages[:maxMessages]
	}
	for m, l := range f.messages {
		for i := 1; i < len(l.tokens); i++ {
			pair := [2]string{l.tokens[i-1].text, l.tokens[i].text}
			f.pairs[pair] = append(f.pairs[pair], place{m, i - 1})
		}
	}
	return f
}

// Evident reports whether the output reads as a failure, for when the exit status is not known.
func (f *Failure) Evident() bool {
	return slices.ContainsFunc(f.messages, func(l line) bool { return l.weight > naming })
}

// Mentions reports whether the output holds this text, in any letter case.
func (f *Failure) Mentions(s string) bool { return strings.Contains(f.output, strings.ToLower(s)) }

// Match is a logged error's agreement with one of a failure's messages.
type Match struct {
	Message int // which one, in the order of the output
	Score   int // higher when more agrees
}

// Match compares the text of a logged error with the failure.
func (f *Failure) Match(logged string) (best Match, ok bool) {
	if !f.mayMatch(logged) {
		return best, false
	}
	e := readLogged(logged)
	for at := 0; at+1 < len(e.tokens); at++ {
		for _, p := range f.pairs[[2]string{e.tokens[at].text, e.tokens[at+1].text}] {
			message := f.messages[p.message]
			q, longest := quoteAt(message.tokens, p.token, e.tokens, at)
			if !longest || message.weight < e.weight {
				continue
			}
			if score := f.score(q, e); score > best.Score {
				best = Match{p.message, score}
			}
		}
	}
	return best, best.Score > 0
}

// mayMatch spares most entries a full reading when the failure has few words to look for.
func (f *Failure) mayMatch(logged string) bool {
	if len(f.pairs) > 100 {
		return true
	}
	logged = strings.ToLower(logged)
	for pair := range f.pairs {
		if strings.Contains(logged, pair[0]) && strings.Contains(logged, pair[1]) {
			return true
		}
	}
	return false
}

// loggedError is the text of an entry as one run of words, since people wrap lines.
type loggedError struct {
	tokens []token
	site   string
	weight weight // of the lines that count, when it holds a whole output
}

func readLogged(logged string) loggedError {
	r := read(logged)
	var e loggedError
	if len(r.sites) > 0 {
		e.site = r.sites[0]
	}
	for i, l := range r.lines {
		l.tokens[0].sep = '\n'
		if i > 0 && r.lines[i-1].leads {
			l.tokens[0].sep = ':'
		}
		e.tokens = append(e.tokens, l.tokens...)
		if l.weight == stated && strings.Count(logged, "\n") > 2 {
			e.weight = stated
		}
	}
	return e
}

// score is zero unless the quote shows the same error.
func (f *Failure) score(q quote, e loggedError) int {
	if !q.wholeClauses() || q.contradicted() {
		return 0
	}
	words := q.words()
	prose := slices.Concat(e.tokens[:q.at], q.after())
	placed := slices.ContainsFunc(prose, func(t token) bool { return t.code })
	confirmed := slices.ContainsFunc(prose, func(t token) bool { return t.code && f.hasWord(lastPart(t.text)) })
	if e.site != "" {
		placed, confirmed = true, slices.Contains(f.sites, e.site)
	}
	score := 2 * len(words)
	if confirmed {
		score += 5
	}
	if slices.ContainsFunc(words, isSpecific) {
		return score
	}

	// A message such as "index out of range" comes from many places, so the
	// rest of the entry has to agree with the rest of the output.
	omitted := slices.Concat(q.message[:q.from], q.message[q.to:])
	inProse := func(t token) bool { return slices.ContainsFunc(prose, func(p token) bool { return p.text == t.text }) }
	foreign := func(t token) bool { return isSpecific(t) && !f.hasWord(t.text) }
	switch {
	case placed && !confirmed && len(f.sites) > 0:
	case len(words) >= 3 && slices.ContainsFunc(omitted, func(t token) bool { return isSpecific(t) && inProse(t) }):
		return score + 5
	case slices.ContainsFunc(omitted, isSpecific) && (!confirmed || slices.ContainsFunc(prose, foreign)):
	case confirmed, len(words) >= 3 && len(words) >= len(omitted)-1:
		return score
	}
	return 0
}

// hasWord reports whether the output has each part of a dotted name.
func (f *Failure) hasWord(name string) bool {
	if f.words == nil {
		f.words = map[string]bool{}
		for word := range strings.FieldsFuncSeq(f.output, endsWord) {
			f.words[word] = true
		}
	}
	return !slices.ContainsFunc(strings.FieldsFunc(name, endsWord), func(part string) bool { return !f.words[part] })
}

func endsWord(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// isSpecific reports whether a word names the thing at fault, such as a key or a file.
func isSpecific(t token) bool { return t.name && !text.Among(t.text, commonNames+" "+codeWords) }

// withoutHint cuts a message where the tool starts to guess at a remedy, which
// depends on the code around. A last word on its own is the name at fault.
func withoutHint(tokens []token) []token {
	for i := 2; i+1 < len(tokens); i++ {
		pair := tokens[i].text + "-" + tokens[i+1].text
		if tokens[i].sep != 0 && text.Among(pair, "did-you perhaps-you first-use recovered-repanicked") {
			return tokens[:i]
		}
	}
	if last := &tokens[len(tokens)-1]; last.sep == ':' && !last.class {
		last.name = true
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
