package signature

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

const (
	maxKeyMessages = 3
	maxKeyLines    = 12
	maxKeyLine     = 400 // characters
)

// KeyLines keeps the few lines of an output that identify its failure: the first
// test that failed, the first messages with their values, and the innermost of
// the project's own stack frames. Secrets and home folders are masked. The
// result is empty only if the output has no text.
func KeyLines(output string) string {
	// Secrets go first, as one may span lines of which only some are kept.
	r := read(secret.Redact(ends(output)))
	kept := r.keyMessages()
	if len(kept) == 0 {
		// Nothing reads as an error, and programs tend to say last why they stop.
		for _, l := range slices.Backward(r.lines) {
			if l.weight != closing && len(kept) < maxKeyMessages {
				kept = append(kept, l.source...)
			}
		}
	}
	if len(kept) == 0 {
		kept = append(kept, max(0, slices.IndexFunc(r.raw, func(s string) bool { return s != "" })))
	}
	if i := slices.IndexFunc(r.lines, func(l line) bool { return l.weight == naming }); i >= 0 {
		kept = slices.Insert(kept, 0, r.lines[i].source...)
	}
	kept = append(kept[:min(len(kept), maxKeyLines-len(r.siteSource))], r.siteSource...)
	slices.Sort(kept)
	var lines []string
	for _, i := range slices.Compact(kept) {
		lines = append(lines, text.Clip(text.Line(maskHome(r.raw[i])), maxKeyLine))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// Headline returns the first message of some key lines, on one line.
func Headline(keyLines string) string {
	r := read(keyLines)
	if len(r.lines) == 0 {
		return text.Line(keyLines)
	}
	var parts []string
	for _, i := range slices.MaxFunc(r.lines, func(a, b line) int { return int(a.weight - b.weight) }).source {
		if _, quoted := gutter(r.raw[i]); !quoted {
			parts = append(parts, r.raw[i])
		}
	}
	return text.Line(strings.TrimPrefix(strings.Join(parts, " "), "E ")) // pytest's mark
}

// keyMessages returns the numbers of the lines that make up the first messages.
// Lines that only hold a word such as "cannot" serve if none states an error.
func (r *reading) keyMessages() (numbers []int) {
	wanted := troubled
	if slices.ContainsFunc(r.lines, func(l line) bool { return l.weight == stated }) {
		wanted = stated
	}
	seen := map[string]bool{}
	for _, l := range r.lines {
		if key := join(l.tokens); l.weight == wanted && !seen[key] && len(seen) < maxKeyMessages {
			seen[key] = true
			numbers = append(numbers, l.source...)
		}
	}
	return numbers
}

var homeFolder = sync.OnceValue(func() *regexp.Regexp {
	const (
		windows = `[A-Za-z]:[\\/]+Users[\\/]+(?:[^\\/\s'"]+ [^\\/\s'":]+\b[\\/]|[^\\/\s'":]+)` // a name may hold a space
		unix    = `(?:/mnt/[a-z]|/[a-z]|/var)?/(?:home|Users)/[^/\s'":)]+|/root\b`
	)
	return regexp.MustCompile(`(^|[^\w./~-]|file://)(?:` + windows + `|` + unix + `)`)
})

// maskHome writes ~ for anyone's home folder, whose name is usually a person's.
func maskHome(s string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.Count(home, string(os.PathSeparator)) > 1 {
		s = strings.ReplaceAll(s, home+string(os.PathSeparator), "~"+string(os.PathSeparator))
	}
	return homeFolder().ReplaceAllStringFunc(s, func(found string) string {
		return homeFolder().ReplaceAllString(found, "$1~") + found[len(strings.TrimRight(found, `\/`)):]
	})
}
