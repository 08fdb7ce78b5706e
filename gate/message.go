package gate

import (
	"strings"
	"unicode"

	"github.com/errlog-dev/errlog/internal/text"
)

// MaxMessage is the limit on a commit message in a file.
const MaxMessage = 64 << 20

// maxMarkers bounds the look-ups that one message can ask for.
const maxMarkers = 1000

// maxMarkerText is where a marker's text is cut. An entry with a longer AREA is named by its id.
const maxMarkerText = 4 << 10

// Message is a commit message as git stores it.
type Message struct {
	Subject string
	Body    string
	Markers []Marker
}

// Marker is a mention of an entry, such as (AREA: total is off). Outside brackets it must be in upper case.
type Marker struct {
	Text string
	// Binding is true of one in upper case in the subject. It must name an entry,
	// where "(log: rotated daily)" need not.
	Binding bool
}

// ParseMessage reads a stored message.
func ParseMessage(stored string) Message {
	var m Message
	m.Subject, m.Body, _ = strings.Cut(strings.TrimSpace(strings.TrimPrefix(stored, text.BOM)), "\n")
	m.Subject = strings.TrimSpace(m.Subject)
	m.Markers = appendMarkers(nil, m.Subject, true)
	for line := range strings.SplitSeq(m.Body, "\n") {
		m.Markers = appendMarkers(m.Markers, line, false)
	}
	return m
}

func appendMarkers(markers []Marker, line string, subject bool) []Marker {
	var open []byte // the brackets that are open at i
	for i := 0; i < len(line) && len(markers) < maxMarkers; i++ {
		switch c := line[i]; c {
		case '(', '[', '{':
			open = append(open, c)
		case ')', ']', '}':
			open = open[:max(0, len(open)-1)]
		case ':':
			word := lastWord(strings.TrimRight(line[max(0, i-32):i], " "))
			if !strings.EqualFold(word, "AREA") && !strings.EqualFold(word, "LOG") {
				continue
			}
			rest := line[i+1 : min(len(line), i+1+maxMarkerText)]
			n := closer(rest, open)
			if n < 0 && word != strings.ToUpper(word) {
				continue // prose, such as "Area: billing" or "from the CI log: ..."
			}
			if n >= 0 {
				rest = rest[:n]
				i += n // a "log:" within the brackets is part of the text
			} else {
				rest = trimPullNumber(rest)
			}
			markers = append(markers, Marker{strings.TrimSpace(rest), subject && word == strings.ToUpper(word)})
		}
	}
	return markers
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func lastWord(s string) string { return s[len(strings.TrimRightFunc(s, isWordRune)):] }

// closer finds the bracket that closes the last open one, or gives -1.
func closer(s string, open []byte) int {
	if len(open) == 0 {
		return -1
	}
	left := open[len(open)-1]
	right, depth := ")]}"[strings.IndexByte("([{", left)], 1
	for i := range len(s) {
		switch s[i] {
		case left:
			depth++
		case right:
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// trimPullNumber drops the (#12) that a host adds to a squashed title.
func trimPullNumber(s string) string {
	rest, closed := strings.CutSuffix(strings.TrimSpace(s), ")")
	if rest, ok := strings.CutSuffix(strings.TrimRight(rest, "0123456789"), "(#"); ok && closed {
		return rest
	}
	return s
}

// Trailer returns the value of a line of the body that starts with key and a colon.
func (m Message) Trailer(key string) string {
	indent := ""
	if m.Subject == "Squashed commit of the following:" {
		indent = "    " // git merge --squash quotes each commit's message
	}
	for line := range strings.SplitSeq(m.Body, "\n") {
		line = strings.TrimPrefix(line, indent)
		if k, value, _ := strings.Cut(line, ":"); strings.EqualFold(k, key) && strings.TrimSpace(value) != "" {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// Reverts returns the commit that a revert in git's own form names.
func (m Message) Reverts() string {
	for line := range strings.SplitSeq(m.Body, "\n") {
		rest, ok := strings.CutPrefix(line, "This reverts commit ")
		after := strings.TrimLeft(rest, "0123456789abcdef")
		// Under revert.reference git writes "abc1234 (subject, date)", and leaves the title to the user.
		if id := rest[:len(rest)-len(after)]; ok && len(id) >= 7 && (m.titledAsRevert() || strings.HasPrefix(after, " (")) {
			return id
		}
	}
	return ""
}

// titledAsRevert lets a ticket or a type come first, as a prepare-commit-msg hook or a linter may want.
func (m Message) titledAsRevert() bool {
	s := parseSubject(m.Subject)
	title := strings.ToLower(s.description)
	return s.kind == "revert" || strings.HasPrefix(title, "revert") || strings.HasPrefix(title, "reapply")
}

// Reapplies reports whether a revert's title says that it takes another revert back.
func (m Message) Reapplies() bool {
	title, reverts := parseSubject(m.Subject).description, 0
	for s, ok := strings.CutPrefix(title, `Revert "`); ok; s, ok = strings.CutPrefix(s, `Revert "`) {
		reverts++
	}
	return strings.HasPrefix(title, "Reapply") || (reverts > 0 && reverts%2 == 0)
}

// Amends returns what a fixup!, squash! or amend! subject calls its target.
func (m Message) Amends() string {
	target := m.Subject
	for {
		word, rest, _ := strings.Cut(target, "! ")
		if word != "fixup" && word != "squash" && word != "amend" {
			break
		}
		target = strings.TrimSpace(rest)
	}
	if target == m.Subject {
		return ""
	}
	return target
}

// SquashedInto is the message that a fixup!, squash! or amend! leaves its target with.
func (m Message) SquashedInto(target Message) Message {
	switch {
	case strings.HasPrefix(m.Subject, "amend!") && strings.TrimSpace(m.Body) != "":
		return ParseMessage(m.Body)
	case strings.HasPrefix(m.Subject, "squash!"):
		return ParseMessage(target.Subject + "\n" + target.Body + "\n" + m.Body)
	}
	return target
}
