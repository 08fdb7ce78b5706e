// Package secret finds credentials in text.
//
// Find and Check report only what is almost surely a secret, because a false hit
// blocks a commit. Redact is eager: it also masks what only may be one, because
// a reader loses little by a missing word and a leaked key cannot be called back.
package secret

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Mask stands in for each secret that Redact removes.
const Mask = "[REDACTED]"

// Match is one secret, at text[Start:End].
type Match struct {
	Kind       string // for people, such as "GitHub token"
	Start, End int
}

// Find returns what is almost surely a secret, in order and without overlaps.
func Find(text string) []Match {
	return scan(text, false)
}

// Check refuses a text in which Find finds a secret. The name says what the text
// is, such as "CAUSE". The error never carries the secret.
func Check(name, text string) error {
	if found := Find(text); len(found) > 0 {
		return fmt.Errorf("%s holds a secret (%s); write %s in its place and try again", name, found[0].Kind, Mask)
	}
	return nil
}

// Redact masks all that Find finds, and all that may well be a secret too.
func Redact(text string) string { return mask(text, scan(text, true)) }

// Hide masks only what Find finds. It is for output, where a false hit would hide what a reader needs.
func Hide(text string) string { return mask(text, Find(text)) }

func mask(text string, found []Match) string {
	if len(found) == 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, m := range found {
		out.WriteString(text[done:m.Start])
		out.WriteString(Mask)
		done = m.End
	}
	out.WriteString(text[done:])
	return out.String()
}

type scanner struct {
	text  string
	eager bool
	found []Match
}

// scan runs each rule only where a fixed string or a long word stands. Searching
// for those skips ordinary prose quickly, which lint needs on a large log.
func scan(text string, eager bool) []Match {
	s := scanner{text: text, eager: eager}
	s.each("PRIVATE KEY", s.privateKey)
	s.longRuns(dotted, s.longWord)
	s.each(":", s.colon)
	s.each("=", s.assignment)
	s.each(" -", s.flag)
	s.each("Bearer ", s.bearer)
	s.each("</", s.element)
	s.each(".com/", s.webhook)
	s.each("@tcp(", s.mysqlAddress)
	s.each("Q~", s.azure)
	if eager {
		s.each("：", s.wideColon)
		s.looseValues()
		s.longRuns(base64, s.unknownBase64)
	}
	return joinOverlaps(s.found)
}

// each calls rule wherever anchor stands. A rule returns how far it has dealt
// with the text, or 0.
func (s *scanner) each(anchor string, rule func(at int) int) {
	for at := 0; at < len(s.text); {
		n := strings.Index(s.text[at:], anchor)
		if n < 0 {
			return
		}
		at = max(rule(at+n), at+n+len(anchor))
	}
}

// add records a secret and returns its end.
func (s *scanner) add(kind string, start, end int) int {
	s.found = append(s.found, Match{kind, start, end})
	return end
}

// joinOverlaps keeps the kind of the earlier rule, which is the more exact.
func joinOverlaps(found []Match) []Match {
	slices.SortStableFunc(found, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	joined := found[:0]
	for _, m := range found {
		if last := len(joined) - 1; last >= 0 && m.Start < joined[last].End {
			joined[last].End = max(joined[last].End, m.End)
			continue
		}
		joined = append(joined, m)
	}
	return joined
}
