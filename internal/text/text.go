// Package text turns bytes into text, and makes users' text safe to show.
package text

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/errlog-dev/errlog/internal/text/secret"
)

// BOM is the byte order mark of UTF-8.
const BOM = "\ufeff"

// Decode reads UTF-8, or what a byte order mark announces, and drops the mark.
// Bytes that are not UTF-8 pass through, so that a rewrite keeps them.
// The text may share data's memory, so do not change data afterwards. That spares a copy of every
// version of the log in a range, which the goal for checking a long range has no room for.
func Decode(data []byte) (string, error) {
	out, _, err := transform.String(utf.BOMOverride(transform.Nop), unsafe.String(unsafe.SliceData(data), len(data)))
	if err != nil {
		return "", fmt.Errorf("cannot decode the text: %w", err)
	}
	return out, nil
}

// Clean removes what a terminal or a model could take for anything but text:
// control characters other than newline and tab, and invisible ones that
// reorder or hide text.
func Clean(s string) string {
	return strings.Map(func(r rune) rune {
		if unsafeRune(r) {
			return -1
		}
		return r
	}, s)
}

func unsafeRune(r rune) bool {
	if r <= '~' {
		return r < ' ' && r != '\n' && r != '\t'
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || (0xE0000 <= r && r <= 0xE007F)
}

// EscapeJSON escapes, in encoded JSON, each character that Clean would remove.
// The standard encoder escapes only those of ASCII.
func EscapeJSON(encoded []byte) []byte {
	out := make([]byte, 0, len(encoded))
	for _, r := range string(encoded) {
		if !unsafeRune(r) {
			out = utf8.AppendRune(out, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}

// Line is Clean on one line, with single spaces.
func Line(s string) string {
	return Clean(strings.Join(strings.Fields(s), " "))
}

// Clip cuts s to at most n characters, the last an ellipsis if any were cut.
func Clip(s string, n int) string {
	if len(s) <= n || utf8.RuneCountInString(s) <= n {
		return s
	}
	for i := range s {
		if n--; n == 0 {
			return s[:cutBeforeSecret(s, i)] + "…"
		}
	}
	return ""
}

// cutBeforeSecret moves a cut that falls inside a secret to its start. Half of
// one would not be recognised, and so not masked, when it is shown.
func cutBeforeSecret(s string, cut int) int {
	const reach = 512 // more than a key and its name take
	from := max(0, cut-reach)
	for _, m := range secret.Find(s[from:min(len(s), cut+reach)]) {
		if from+m.Start < cut && cut < from+m.End {
			return from + m.Start
		}
	}
	return cut
}

// Count gives "1 entry" or "2 entries".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

// Size gives a limit in bytes as people say it.
func Size(n int64) string {
	if n >= 1<<20 {
		return fmt.Sprintf("%d MB", n>>20)
	}
	return fmt.Sprintf("%d KB", n>>10)
}

// ShellJoin makes a POSIX shell command of words.
func ShellJoin(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = ShellQuote(word)
	}
	return strings.Join(quoted, " ")
}

// ShellQuote makes s one word of a POSIX shell command.
func ShellQuote(s string) string {
	plain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-./:@", r)
	}
	if s != "" && strings.TrimFunc(s, plain) == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
