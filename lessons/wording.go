package lessons

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/text"
)

const (
	// mostStated is how many different LESSON lines one lesson quotes.
	mostStated = 3
	// Of a CAUSE or a FIX, a lesson takes the sentences that fit in shortPart
	// characters, or else the first one if it fits in longestPart.
	shortPart, longestPart = 170, 330
)

// advice words a lesson for an entry that states none.
func advice(e *entry.Values) string {
	trouble := e.Cause
	if !known(trouble) {
		trouble = sentences(e.Error)[0] // pasted output often follows
	}
	// An imported log may give advice after what was done, and that is nearer to a lesson.
	_, suggestion, suggests := strings.Cut(e.Fix, "Suggested: ")
	remedy := "No fix is logged yet."
	switch {
	case suggests:
		remedy = "Suggested: " + gist(suggestion, e)
	case e.HasFix() && e.Status == entry.Open:
		remedy = "Tried, but still open: " + gist(e.Fix, e)
	case e.HasFix():
		remedy = "What worked: " + gist(e.Fix, e)
	}
	return "Watch for this: " + gist(trouble, e) + " " + remedy
}

// known reports whether a CAUSE says something, and is not a note to fill it in later.
func known(value string) bool {
	value = strings.Trim(value, " \t\n.-?()[]")
	for _, filler := range [...]string{"", "pending", "unknown", "tbd", "todo", "n/a", "none", "none yet", "not yet", "not known yet", "investigating", "not recorded"} {
		if strings.EqualFold(value, filler) {
			return false
		}
	}
	return value[0] != '<' || value[len(value)-1] != '>'
}

// gist shortens a field of an entry to its first sentences.
func gist(value string, e *entry.Values) string {
	all := sentences(value)
	if short := cmp.Or(within(all, shortPart), within(all[:1], longestPart)); short != "" {
		return sentence(short)
	}
	return "see errlog show " + e.ID() + "."
}

// within joins as many of the first sentences as fit in so many characters.
func within(sentences []string, room int) string {
	for n, s := range sentences {
		room -= utf8.RuneCountInString(s) + 1
		if room < 0 {
			return strings.Join(sentences[:n], " ")
		}
	}
	return strings.Join(sentences, " ")
}

// sentences cuts a text after each full stop that is not part of an abbreviation,
// and not within brackets or a code span. There is always one.
func sentences(value string) (all []string) {
	rest := text.Line(value)
	depth, inCode, start := 0, false, 0
	for i, r := range rest {
		end := i + utf8.RuneLen(r)
		switch {
		case r == '`':
			inCode = !inCode
		case inCode:
		case r == '(':
			depth++
		case r == ')':
			depth = max(0, depth-1)
		case depth == 0 && end < len(rest) && endsSentence(rest[start:end], r, rest[end]):
			all = append(all, strings.TrimSpace(rest[start:end]))
			start = end
		}
	}
	return append(all, strings.TrimSpace(rest[start:]))
}

func endsSentence(s string, last rune, next byte) bool {
	switch {
	case last == '。', last == '！', last == '？':
		return true
	case next != ' ':
		return false
	case last != '.':
		return last == '!' || last == '?'
	}
	word := strings.ToLower(s[strings.LastIndexByte(s, ' ')+1:])
	isListNumber := len(word) == 2 && '0' <= word[0] && word[0] <= '9'
	return !isListNumber && !strings.HasSuffix(word, "..") && !text.Among(word, "e.g. i.e. vs. etc. cf. approx. .")
}

func sentence(s string) string {
	if last, _ := utf8.DecodeLastRuneInString(s); strings.ContainsRune(".!?…。！？", last) {
		return s
	}
	return s + "."
}

// Text is the lesson as item n of a list. No line of it can pass for a title or a marker.
func (l Lesson) Text(n int) string {
	const longestTitle, longestLesson, longestFile = 200, 720, 60
	when := text.Count(l.Times, "time", "times")
	if l.Last != "" {
		when += ", last " + l.Last
	}
	lesson := cmp.Or(within(sentences(l.Lesson), longestLesson), "Too long to quote; errlog show prints an entry whole.")
	out := fmt.Sprintf("%d. %s (%s)\n   Lesson: %s\n", n, cut(l.Title, longestTitle), when, lesson)
	if len(l.Files) > 0 {
		out += "   Files: " + some(l.Files, 4, longestFile) + "\n"
	}
	return out + "   Entries: " + some(l.Entries, 5, longestFile) + "\n"
}

func some(items []string, most, longest int) string {
	var shown []string
	for _, item := range items[:min(len(items), most)] {
		shown = append(shown, cut(item, longest))
	}
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(items)-most)
	}
	return strings.Join(shown, ", ")
}

func cut(value string, longest int) string { return text.Clip(text.Line(value), longest) }
