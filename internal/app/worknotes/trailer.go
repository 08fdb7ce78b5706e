package worknotes

import (
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/edit/block"
)

// trailerKey links a commit to a note.
const trailerKey = "Ailog-Entry"

const tokenChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-"

// plainID keeps anything but an id out of a message: the log may come from anyone.
func plainID(id string) bool { return len(id) <= 64 && strings.Trim(id, tokenChars+"_.") == "" }

// links also counts an indented trailer, as in the message of a squash.
func links(message, id string) bool {
	trailer := trailerKey + ": " + id
	return strings.Contains(message, trailer+"\n") || strings.Contains(message, trailer+"\r") || strings.HasSuffix(message, trailer)
}

func beforeScissors(raw string) string {
	i := strings.Index(raw, " ------------------------ >8 ------------------------\n")
	if i < 0 {
		return raw
	}
	return raw[:strings.LastIndexByte(raw[:i], '\n')+1]
}

// withTrailers returns a message file with links to ids after the last line of
// message, which is the part of it that git will keep. A message that git takes
// for empty is left so.
//
// git interpret-trailers would take "#12 fix" for a comment, and would run the
// user's trailer commands as well.
func withTrailers(raw, message string, ids []string) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(message)) {
		lines = append(lines, strings.TrimSpace(line))
	}
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return links(message, id) })
	said := func(line string) bool { return line != "" && !strings.HasPrefix(line, "Signed-off-by: ") }
	if len(ids) == 0 || !slices.ContainsFunc(lines, said) {
		return raw
	}

	at, end := 0, 0
	for line := range strings.Lines(beforeScissors(raw)) {
		at += len(line)
		if strings.TrimSpace(line) == lines[len(lines)-1] {
			end = at
		}
	}
	head, eol := raw[:end], block.LineEnd(raw)
	if !strings.HasSuffix(head, "\n") {
		head += eol
	}
	if !endsInTrailers(lines) {
		head += eol
	}
	for _, id := range ids {
		head += trailerKey + ": " + id + eol
	}
	return head + raw[end:]
}

// endsInTrailers reports whether the last paragraph is all trailers. The subject never is.
func endsInTrailers(lines []string) bool {
	for _, line := range slices.Backward(lines) {
		if line == "" {
			return true
		}
		if key, _, ok := strings.Cut(line, ": "); !ok || strings.Trim(key, tokenChars) != "" {
			return false
		}
	}
	return false
}
