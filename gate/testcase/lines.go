package testcase

import "strings"

// syntax is how a language writes comments and strings.
type syntax struct {
	comments []string // to the end of the line
	blocks   bool     // /* */
	quotes   string   // of strings that end with their line
	long     []string // of strings that may run over several
	raw      string   // the one among those in which a backslash is no escape
	off, on  string   // how the lines start between which code is switched off
}

// line is a line that holds code.
type line struct {
	number, indent int
	text           string // without comments and outer space
	code           string // text with the insides of its strings blanked
	// continued is true of a line that starts inside a string, whose indentation means nothing.
	continued bool
	// docTest is true after a comment with PHPUnit's @test.
	docTest bool
}

// lexer carries an open string or comment from one line to the next.
type lexer struct {
	syntax
	closer    string
	inComment bool
}

// split gives the lines of a file that hold code.
func split(contents string, s syntax) []line {
	x := lexer{syntax: s}
	lines := make([]line, 0, strings.Count(contents, "\n"))
	number, docTest, isOff := 0, false, false
	for raw := range strings.Lines(strings.TrimPrefix(contents, "\ufeff")) {
		number++
		l := line{number: number, continued: x.closer != "" && !x.inComment}
		trimmed := strings.TrimLeft(raw, " \t")
		if isOff || s.off != "" && x.closer == "" && strings.HasPrefix(trimmed, s.off) {
			isOff = !strings.HasPrefix(trimmed, s.on)
			continue
		}
		l.indent = len(raw) - len(trimmed)
		l.text, l.code = x.next(strings.TrimRight(trimmed, " \t\r\n"))
		if l.text == "" {
			docTest = docTest || strings.Contains(raw, "* @test")
			continue
		}
		l.docTest, docTest = docTest, false
		lines = append(lines, l)
	}
	return lines
}

// next strips one line of its comments, and gives it again with its strings blanked.
func (x *lexer) next(s string) (text, code string) {
	if x.closer == "" && !strings.ContainsAny(s, "\"'`/#") {
		return s, s
	}
	kept, blanked := make([]byte, 0, len(s)), make([]byte, 0, len(s))
	for i := 0; i < len(s); {
		n, inside := 1, x.closer != ""
		wasComment := x.inComment
		switch {
		case inside && strings.HasPrefix(s[i:], x.closer):
			n, inside = len(x.closer), false
			x.closer, x.inComment = "", false
		case inside && s[i] == '\\' && !x.inComment && x.closer != x.raw:
			n = min(2, len(s)-i)
		case !inside && x.startsComment(s[i:]):
			i = len(s)
			continue
		case !inside:
			n = x.open(s[i:])
		}
		if !wasComment && !x.inComment {
			kept = append(kept, s[i:i+n]...)
			if inside {
				blanked = append(blanked, "__"[:n]...)
			} else {
				blanked = append(blanked, s[i:i+n]...)
			}
		}
		i += n
	}
	if len(x.closer) == 1 && strings.Contains(x.quotes, x.closer) {
		x.closer = "" // it was an apostrophe, or part of a regular expression
	}
	text = strings.TrimSpace(string(kept))
	start := strings.Index(string(kept), text)
	return text, string(blanked[start : start+len(text)])
}

func (x *lexer) startsComment(s string) bool {
	for _, opener := range x.comments {
		if strings.HasPrefix(s, opener) && !strings.HasPrefix(s, "#[") && !strings.HasPrefix(s, "//go:build") {
			return true
		}
	}
	return false
}

// open starts the string or comment that s starts with, and gives the number of bytes that it took.
func (x *lexer) open(s string) int {
	switch c := s[0]; {
	case c == '\\':
		return min(2, len(s)) // as in the regular expression /\/*/
	case c == '/' && x.blocks && strings.HasPrefix(s, "/*"):
		x.closer, x.inComment = "*/", true
		return 2
	case c != '"' && c != '\'' && c != '`':
		return 1
	case strings.HasPrefix(s, `'"'`):
		return 3
	}
	for _, quote := range x.long {
		if strings.HasPrefix(s, quote) {
			x.closer = quote
			return len(quote)
		}
	}
	if strings.Contains(x.quotes, s[:1]) {
		x.closer = s[:1]
	}
	return 1
}
