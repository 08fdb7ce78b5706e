package signature

import (
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/text"
)

// quote is a run of words that a message and a logged error share.
type quote struct {
	message  []token
	from, to int // in the message
	logged   []token
	at       int // in the logged error
}

// quoteAt extends a shared pair of words as far as it goes. It is not the
// longest when the words before the pair are shared too.
func quoteAt(message []token, from int, logged []token, at int) (q quote, longest bool) {
	if from > 0 && at > 0 && message[from-1].text == logged[at-1].text {
		return q, false
	}
	n := 2
	for from+n < len(message) && at+n < len(logged) && message[from+n].text == logged[at+n].text {
		n++
	}
	return quote{message, from, from + n, logged, at}, true
}

func (q quote) words() []token { return q.message[q.from:q.to] }

// after is the logged words that follow the quote.
func (q quote) after() []token { return q.logged[q.at+q.to-q.from:] }

// wholeClauses reports whether the quote starts and ends where the message has
// punctuation. One that names the thing at fault may also leave out its subject,
// as in "f() got no argument x", or its place, as in "x is unused in f". A long
// one may stop short where the entry does.
func (q quote) wholeClauses() bool {
	starts := q.from == 0 || q.message[q.from].sep != 0 || q.message[q.from].class || text.Among(q.message[q.from-1].text, "or error fatal")
	ends := q.to == len(q.message) || q.message[q.to].sep != 0 || len(q.after()) == 0 && q.to-q.from >= 8
	if len(q.words()) >= 4 && slices.ContainsFunc(q.words(), isSpecific) {
		starts = starts || q.message[q.from-1].code && (q.at == 0 || !q.logged[q.at-1].name)
		ends = ends || text.Among(q.message[q.to].text, "in for at from imported")
	}
	return starts && ends
}

// contradicted reports whether the logged error goes on, at either end, as the
// message does but with other words. Otherwise what it adds is taken for prose.
func (q quote) contradicted() bool {
	if len(q.after()) > 0 {
		next := q.after()[0]
		if q.to == len(q.message) && next.sep == ':' {
			return true
		}
		if q.to < len(q.message) && next.sep == q.message[q.to].sep && strings.ContainsRune(":;,([{", next.sep) {
			return true
		}
	}
	if q.from == 0 || q.at == 0 {
		return false
	}
	omitted, written := q.message[q.from-1], q.logged[q.at-1]
	if omitted.class {
		return written.class
	}
	// The same file or name under another wrapping is the same error.
	if slices.ContainsFunc(q.words(), isSpecific) && (!omitted.name || !written.name) {
		return false
	}
	sep := q.message[q.from].sep
	return sep != 0 && sep == q.logged[q.at].sep && !text.Among(written.text, labelWords)
}
