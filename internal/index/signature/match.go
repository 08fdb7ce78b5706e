package signature

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/errlog-dev/errlog/internal/text/words"
)

// Match is a logged error's agreement with one of a failure's messages.
type Match struct {
	Message int // which one, in the order of the output; one past the last for a line that reads as no error
	Score   int // higher when more agrees
}

// Scores for what is no quote. A quote scores two for each word.
const (
	codeScore      = 4
	rewordedScore  = 8
	assertionScore = 20
)

// Match compares the text of a logged error with the failure.
func (f *Failure) Match(logged string) (best Match, ok bool) {
	if !f.mayMatch(logged) {
		return best, false
	}
	e := readLogged(logged)
	consider := func(message, score int) {
		if score > best.Score {
			best = Match{message, score}
		}
	}
	quotes, swapped := f.quotes(e)
	for m := range f.messages {
		message := &f.messages[m]
		if message.values != nil && f.sameAssertion(message, e) {
			consider(m, assertionScore)
		}
		if holdsVerbatim(message, e) {
			consider(m, codeScore)
		}
		if swapped[m] {
			continue
		}
		if sharesCode(message, e) {
			consider(m, codeScore)
		}
		if len(quotes[m]) > 0 && message.values == nil && slices.ContainsFunc(e.lines, message.rewords) {
			consider(m, rewordedScore)
		}
		for _, q := range quotes[m] {
			// Where one message is about another thing, the words around it prove nothing.
			doubtful := len(swapped) > 0 || q.logged[q.at].aside
			if (!doubtful || q.specific() && message.weight > naming) && f.counts(q, message, e) {
				consider(m, f.score(q, e))
			}
		}
	}
	if best.Score == 0 {
		consider(len(f.messages), f.wholeLineScore(e))
	}
	return best, best.Score > 0
}

// quotes finds, by message, each longest run of words that it shares with a
// logged error, and the messages that have another name in the place of the logged one.
func (f *Failure) quotes(e *loggedError) (quotes map[int][]quote, swapped map[int]bool) {
	quotes, swapped = map[int][]quote{}, map[int]bool{}
	for at := 0; at+1 < len(e.tokens); at++ {
		for _, p := range f.pairs[[2]string{e.tokens[at].text, e.tokens[at+1].text}] {
			if len(quotes[p.message]) == maxQuotes {
				continue
			}
			if q, longest := quoteAt(f.messages[p.message].tokens, p.token, e.tokens, at); longest {
				quotes[p.message] = append(quotes[p.message], q)
			}
		}
	}
	for m, all := range quotes {
		for _, q := range all {
			// A logged output may hold several errors of one kind, of which another one fits better.
			longer := func(other quote) bool {
				return other.from <= q.from && q.to <= other.to && len(other.words()) > len(q.words())
			}
			if f.messages[m].weight > naming && q.swapsName() && !slices.ContainsFunc(all, longer) {
				swapped[m] = true
			}
		}
	}
	return quotes, swapped
}

// counts reports whether a quote is more than a test library's own words.
func (f *Failure) counts(q quote, message *line, e *loggedError) bool {
	if message.values == nil {
		return true
	}
	if len(e.tests) > 0 && len(f.tests) > 0 && !shareTest(e.tests, f.tests) {
		return false
	}
	own := slices.DeleteFunc(slices.Clone(q.words()), func(t token) bool { return isStock(t.text) })
	return len(own) >= 3 || slices.ContainsFunc(own, isSpecific)
}

// sharesCode reports whether both texts have one error code, and do not name different things.
func sharesCode(message *line, e *loggedError) bool {
	inLogged := func(t token) bool {
		return slices.ContainsFunc(e.tokens, func(l token) bool { return l.text == t.text })
	}
	if !slices.ContainsFunc(message.tokens, func(t token) bool { return isErrorCode(t.text) && inLogged(t) }) {
		return false
	}
	return !slices.ContainsFunc(e.tokens, isSpecific) || slices.ContainsFunc(message.tokens, func(t token) bool { return isSpecific(t) && inLogged(t) })
}

// holdsVerbatim reports whether a logged line that names a kind of error stands letter
// for letter in a message, whatever a logger or a tool has put around it.
func holdsVerbatim(message *line, e *loggedError) bool {
	said := strings.TrimSpace(e.raw[0])
	if len(e.lines) != 1 || message.values != nil || !strings.Contains(said, " ") {
		return false
	}
	kind, _, _ := strings.Cut(said, " ")
	kind = strings.TrimSuffix(kind, ":")
	isErrno := len(kind) > len("ERROR") && kind[0] == 'E' && kind == strings.ToUpper(kind)
	before, after, found := strings.Cut(message.text, said)
	if !found || !isClass(kind) && !isErrno || len(e.lines[0].source) > 1 || len(e.sites) > 0 {
		return false
	}
	previous, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	// If the message goes on, the logged part must name the thing at fault already.
	whole := strings.TrimSpace(after) == "" || slices.ContainsFunc(e.tokens, isSpecific) && strings.ContainsAny(said[len(said)-1:], `'")`)
	return whole && endsWord(previous) && endsWord(next)
}

// rewords reports whether a message says what a logged line does, about the same
// things, in another order or with other small words. A tool's versions differ so.
func (l *line) rewords(logged line) bool {
	lacks := func(tokens []token, t token) bool {
		return !slices.ContainsFunc(tokens, func(other token) bool { return other.text == t.text })
	}
	content := slices.DeleteFunc(slices.Clone(l.tokens), func(t token) bool { return !t.name && words.Filler(t.text) })
	return len(content) >= 4 && l.weight > naming && slices.ContainsFunc(content, isSpecific) &&
		!slices.ContainsFunc(content, func(t token) bool { return lacks(logged.tokens, t) }) &&
		!slices.ContainsFunc(logged.tokens, func(t token) bool { return isSpecific(t) && lacks(l.tokens, t) })
}

// wholeLineScore finds a logged line that stands whole in the output, whatever it says. A pasted
// block has lines in common with any run of its program, so all of them must be there.
func (f *Failure) wholeLineScore(e *loggedError) int {
	count := 0
	for i, l := range e.lines {
		introduces := i == 0 && strings.HasSuffix(e.raw[l.source[0]], ":")
		if f.lines[join(l.tokens)] {
			count += len(l.tokens)
		} else if !introduces {
			return 0
		}
	}
	if count < 2 || len(e.sites) > 0 {
		return 0
	}
	return 2 * count
}

// mayMatch spares most entries a full reading, which the hook after a failed
// command needs on a large log. Any match has two words in a row from a line
// of the output that is no stack frame, source or summary.
func (f *Failure) mayMatch(logged string) bool {
	for pair := range wordPairs(logged) {
		if f.rawPairs[pair] {
			return true
		}
	}
	return false
}

// wordPairs yields a hash of each two runs of letters and digits that follow one another, in any letter case.
func wordPairs(s string) iter.Seq[uint64] {
	const multiplier = 1099511628211 // the prime of the FNV hash
	return func(yield func(uint64) bool) {
		var previous, word uint64
		for _, r := range s + " " {
			if r != '_' && !endsWord(r) {
				word = (word ^ uint64(unicode.ToLower(r))) * multiplier
				if !standsAlone(r) {
					continue
				}
			}
			if word == 0 {
				continue
			}
			if previous != 0 && !yield(previous*multiplier^word) {
				return
			}
			previous, word = word, 0
		}
	}
}

// score is zero unless the quote shows the same error.
func (f *Failure) score(q quote, e *loggedError) int {
	if !q.wholeClauses() || q.contradicted() {
		return 0
	}
	quoted := q.words()
	prose := slices.Concat(e.tokens[:q.at], q.after())
	placed := slices.ContainsFunc(prose, func(t token) bool { return t.code })
	confirmed := slices.ContainsFunc(prose, func(t token) bool { return t.code && f.hasWord(lastPart(t.text)) })
	if len(e.sites) > 0 {
		placed, confirmed = true, slices.Contains(f.sites, e.sites[0])
	}
	score := 2 * len(quoted)
	if confirmed {
		score += 5
	}
	if q.specific() {
		return score
	}

	// A message such as "index out of range" comes from many places, so the
	// rest of the entry has to agree with the rest of the output.
	omitted := slices.Concat(q.message[:q.from], q.message[q.to:])
	inProse := func(t token) bool { return slices.ContainsFunc(prose, func(p token) bool { return p.text == t.text }) }
	foreign := func(t token) bool { return isSpecific(t) && !f.hasWord(t.text) }
	switch {
	case q.distinctive() && (len(e.sites) == 0 || len(quoted) >= 8):
		return score
	case placed && !confirmed && len(f.sites) > 0:
	case q.distinctive():
		return score
	case len(quoted) >= 3 && slices.ContainsFunc(omitted, func(t token) bool { return isSpecific(t) && inProse(t) }):
		return score + 5
	case slices.ContainsFunc(omitted, isSpecific) && (!confirmed || slices.ContainsFunc(prose, foreign)):
	case confirmed, len(quoted) >= 3 && len(quoted) >= len(omitted)-1:
		return score
	}
	return 0
}
