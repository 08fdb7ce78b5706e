package entry

// This file tells what one line, or one value, is.

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	archiveTitle  = "ARCHIVED ENTRIES"
	templateTitle = ") TO ADD A NEW ENTRY"
	tabWidth      = 4
	noBreakSpace  = "\u00a0"
)

// indentOf measures a line's indentation, in columns and in bytes, up to a column.
func indentOf(line string, limit int) (columns, bytes int) {
	for bytes < len(line) && columns < limit {
		switch {
		case line[bytes] == ' ':
			columns++
		case line[bytes] == '\t':
			columns += tabWidth - columns%tabWidth
		case line[bytes] == noBreakSpace[0] && strings.HasPrefix(line[bytes:], noBreakSpace):
			columns++
			bytes++
		default:
			return columns, bytes
		}
		bytes++
	}
	return columns, bytes
}

func trimEnd(s string) string {
	for s != "" && (s[len(s)-1] == '\n' || s[len(s)-1] == '\r') {
		s = s[:len(s)-1]
	}
	if s != "" && ' ' < s[len(s)-1] && s[len(s)-1] < utf8.RuneSelf {
		return s
	}
	return strings.TrimRightFunc(s, unicode.IsSpace)
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && (s[:len(prefix)] == prefix || strings.EqualFold(s[:len(prefix)], prefix))
}

// IsBar reports whether a line is ten or more = and nothing else.
func IsBar(body string) bool {
	return len(body) >= 10 && body[0] == '=' && strings.Trim(body, "=") == ""
}

func isTemplateTitle(body string) bool {
	return '0' <= body[0] && body[0] <= '9' && strings.EqualFold(strings.TrimLeft(body, "0123456789"), templateTitle)
}

// cutColon gives the length of what ends a name: a colon, perhaps after spaces.
func cutColon(s string) (int, bool) {
	_, n := indentOf(s, tabWidth)
	for _, colon := range [...]string{":", "："} {
		if strings.HasPrefix(s[n:], colon) {
			return n + len(colon), true
		}
	}
	return 0, false
}

// cutHeader reads "[tag] AREA: text".
func cutHeader(body string) (tag, area string, ok bool) {
	if body[0] != '[' {
		return "", "", false
	}
	tag, rest, _ := strings.Cut(body[1:], "]")
	rest = strings.TrimSpace(rest)
	if !hasPrefixFold(rest, "AREA") {
		return "", "", false
	}
	n, ok := cutColon(rest[4:])
	return strings.TrimSpace(tag), strings.TrimSpace(rest[4+n:]), ok
}

// cutField reads "NAME:". A name of errlog's is in any case and has its index in
// bodySpecs. Any other, or a Lenient one, must be in upper case, so that "KeyError:" stays text.
func cutField(body string) (name string, known, length int) {
	n, upper := 0, true
	for ; n < len(body) && n < 24; n++ {
		if c := body[n]; 'a' <= c && c <= 'z' {
			upper = false
		} else if (c < 'A' || c > 'Z') && (n == 0 || (c != '_' && c != '-')) {
			break
		}
	}
	colon, ok := cutColon(body[n:])
	if !ok || n < 2 {
		return "", -1, 0
	}
	if known := rank(strings.ToUpper(body[:n])); known >= 0 && (upper || !bodySpecs[known].Lenient) {
		return bodySpecs[known].Name, known, n + colon
	}
	if !upper || body[:n] == "AREA" {
		return "", -1, 0
	}
	return body[:n], -1, n + colon
}

// nearHeader spots a header that is indented, in a list, or short of its tag or
// its AREA. The template's header is one, on purpose.
func nearHeader(s *span) (near, template bool) {
	body := strings.TrimLeft(s.body, "#*->` ")
	if hasPrefixFold(body, "[YYYY") {
		return true, true
	}
	rest := strings.TrimLeft(body, "0123456789-/.:[]()* \t")
	if hasPrefixFold(rest, Always+"]") {
		rest = strings.TrimSpace(rest[len(Always)+1:])
	}
	tagged := len(body)-len(rest) >= len("2027-1-2")
	if hasPrefixFold(rest, "AREA") {
		_, colon := cutColon(rest[4:])
		return colon || tagged, false
	}
	return tagged && s.indent == 0 && s.body[0] == '[', false
}

// readValue joins a value's lines. They lose the indentation that they share,
// but none past the value's own column, so a traceback keeps its shape.
func readValue(first, rest, sep string, column int) string {
	first = strings.TrimSpace(first)
	if rest == "" {
		return first
	}
	if first == "" {
		column = len(rest) * tabWidth
	}
	for line := range strings.SplitSeq(rest, sep) {
		if trimEnd(line) != "" {
			indent, _ := indentOf(line, column)
			column = min(column, indent)
		}
	}
	var b strings.Builder
	b.Grow(len(first) + len(rest))
	b.WriteString(first)
	for line := range strings.SplitSeq(rest, sep) {
		_, skip := indentOf(line, column)
		b.WriteByte('\n')
		b.WriteString(trimEnd(line[skip:]))
	}
	return strings.TrimSpace(b.String())
}

// statusWord finds the word that counts in a STATUS.
func statusWord(value string) (start, end int) {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	start = strings.IndexFunc(value, inWord)
	if start < 0 {
		return 0, len(value)
	}
	end = len(value)
	if n := strings.IndexFunc(value[start:], func(r rune) bool { return !inWord(r) && !strings.ContainsRune("_-'", r) }); n >= 0 {
		end = start + n
	}
	return start, start + len(strings.TrimRight(value[start:end], "_-'"))
}

func plainStatus(value string) string {
	start, end := statusWord(value)
	return strings.ToUpper(value[start:end])
}

// appendItems splits a list at commas and line ends.
func appendItems(list []string, value string) []string {
	for item := range strings.SplitSeq(strings.ReplaceAll(value, "\n", ","), ",") {
		item = strings.TrimFunc(item, func(r rune) bool { return r == '`' || unicode.IsSpace(r) })
		if item != "" {
			list = append(list, item)
		}
	}
	return list
}

// plainDate gives a date as 2027-01-02. A tag that is no date, or could be
// either of two, is returned as it is.
func plainDate(tag string) string {
	if len(tag) == len(time.DateOnly) && tag[4] == '-' && tag[7] == '-' {
		return tag
	}
	if strings.EqualFold(tag, Always) {
		return Always
	}
	if days := Readings(tag); len(days) == 1 {
		return days[0]
	}
	return tag
}

// Readings lists the dates that a tag could mean: 02/01/2027 has two.
func Readings(tag string) []string {
	if colon := strings.IndexByte(tag, ':'); colon > 0 {
		tag = tag[:max(0, strings.LastIndexAny(tag[:colon], " T"))] // less the time of day
	}
	parts := strings.FieldsFunc(tag, func(r rune) bool { return strings.ContainsRune("-/., –", r) })
	var days []string
	for _, layout := range [...]string{
		"2006 1 2", "2 1 2006", "1 2 2006", "20060102", "2 Jan 2006", "Jan 2 2006", "2 January 2006", "January 2 2006",
	} {
		if t, err := time.Parse(layout, strings.Join(parts, " ")); err == nil {
			if day := t.Format(time.DateOnly); len(days) == 0 || days[0] != day {
				days = append(days, day)
			}
		}
	}
	return days
}
