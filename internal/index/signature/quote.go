package signature

import (
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/text"
)

// These come from so many places that they say nothing of which error it is.
const commonClauses = "no such file or directory|index out of range|index out of bounds|nil pointer dereference|" +
	"invalid memory address|cannot read properties of|cannot read property|is not a function|is not defined|" +
	"object has no attribute|object is not|operation not permitted|context deadline exceeded|command not found|" +
	"attempt to|on a none value|on an err value|cannot find|not found|does not exist|was not handled|division by zero"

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

// specific reports whether the quote names the thing at fault.
func (q quote) specific() bool { return slices.ContainsFunc(q.words(), isSpecific) }

// distinctive reports whether the quote is a phrase that few errors have, such as "port is already allocated".
func (q quote) distinctive() bool {
	phrase, rest := join(q.words()), len(q.words())
	for clause := range strings.SplitSeq(commonClauses, "|") {
		if strings.Contains(phrase, clause) {
			rest -= strings.Count(clause, " ") + 3
		}
	}
	return rest >= 4 || q.words()[0].number && rest >= 3
}

// wholeClauses reports whether the quote starts and ends where the message has
// punctuation. One that names the thing at fault may also leave out its subject,
// as in "f() got no argument x", or its place, as in "x is unused in f". A long
// one may stop anywhere, as a tool's wording drifts between its versions.
func (q quote) wholeClauses() bool {
	starts := q.from == 0 || q.message[q.from].sep != 0 || q.message[q.from].class || q.message[q.from].capital && len(q.words()) >= 5 ||
		text.Among(q.message[q.from-1].text, "or error fatal")
	ends := q.to == len(q.message) || q.message[q.to].sep != 0 || q.to-q.from >= 8
	if len(q.words()) >= 4 && q.specific() {
		starts = starts || q.message[q.from-1].code && (q.at == 0 || !q.logged[q.at-1].name)
		ends = ends || text.Among(q.message[q.to].text, "in for at from imported")
	}
	isStatusLine := q.words()[0].number && len(q.words()) >= 3 && q.words()[1].capital // 429 Too Many Requests
	return starts && ends || isStatusLine || len(q.words()) >= 6 && q.specific()
}

// lastClause returns the first word after the last colon on a line, if it has one.
func lastClause(tokens []token) (word string) {
	for _, t := range tokens {
		if t.sep == '\n' {
			break
		}
		if t.sep == ':' {
			word = t.text
		}
	}
	return word
}

// swapsName reports whether the two texts have different names in the same place
// beside the quote. They are then the same kind of error, about different things.
func (q quote) swapsName() bool {
	if q.to < len(q.message) && len(q.after()) > 0 {
		said, logged := q.message[q.to:], q.after()
		resumes := len(said) > 2 && len(logged) > 2 && join(said[1:3]) == join(logged[1:3])
		// After a whole clause that few errors have, a path only says where it struck:
		// "System limit for number of file watchers reached, watch '/a/b'".
		if said[0].rooted && logged[0].rooted && q.message[q.to-1].sep != 0 && len(q.words()) >= 8 && q.distinctive() {
			return false
		}
		if q.isSwap(said[0], logged[0], said[0].sep != 0, resumes) && said[0].sep == logged[0].sep {
			return true
		}
	}
	return q.from > 0 && q.at > 0 && q.message[q.from].sep == q.logged[q.at].sep &&
		q.isSwap(q.message[q.from-1], q.logged[q.at-1], q.message[q.from].sep != 0, false)
}

// isSwap judges two different words in one place. If the quote names the thing
// at fault, a name in another clause only says where the error was met.
func (q quote) isSwap(said, logged token, otherClause, resumes bool) bool {
	if otherClause && q.specific() && (!said.code || !logged.code) {
		return false
	}
	named := func(t token) bool { return t.name || t.number || strings.Contains(t.text, "-") }
	return named(said) && named(logged) || resumes && said.capital && logged.capital
}

// contradicted reports whether the logged error goes on, at either end, as the
// message does but with other words. Otherwise what it adds is taken for prose.
func (q quote) contradicted() bool {
	enough := len(q.words()) >= 5 && (q.specific() || q.distinctive())
	// Errors are wrapped from left to right, so the cause is in the last clause.
	if said, logged := lastClause(q.message[q.to:]), lastClause(q.after()); said != "" && logged != "" && said != logged {
		return true
	}
	if len(q.after()) > 0 {
		next := q.after()[0]
		if q.to == len(q.message) && next.sep == ':' {
			return true
		}
		if q.to < len(q.message) && next.sep == q.message[q.to].sep && strings.ContainsRune(":;,([{", next.sep) && (!enough || next.sep == ':') {
			return true
		}
	}
	if q.from == 0 || q.at == 0 || enough {
		return false
	}
	omitted, written := q.message[q.from-1], q.logged[q.at-1]
	if omitted.class {
		return written.class
	}
	// The same file or name under another wrapping is the same error.
	if q.specific() {
		return false
	}
	sep := q.message[q.from].sep
	return sep != 0 && sep == q.logged[q.at].sep && !text.Among(written.text, labelWords)
}
