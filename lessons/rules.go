package lessons

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/errlog-dev/errlog/internal/edit/block"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/markdown"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

// MaxBlock is the most characters in the marked block, markers and line ends included.
const MaxBlock = 3000

const sectionTitle = "LESSONS LEARNED"

func fence() block.Fence { return block.Markdown("errlog-lessons") }

// Section returns the body of the LESSONS section of a rules file, less the block's markers.
func Section(rules string) string {
	rules, _ = fromCR(rules)
	f := fence()
	start, end, found := findSection(rules)
	if !found {
		body, _ := f.Get(rules)
		return strings.TrimSpace(body)
	}
	var body strings.Builder
	for line := range strings.Lines(rules[start:end]) {
		if mark := strings.TrimSpace(line); mark != f.Begin && mark != f.End {
			body.WriteString(strings.TrimRight(line, "\r\n") + "\n")
		}
	}
	return strings.TrimSpace(body.String())
}

// Apply returns a rules file with as many lessons as fit in its marked block.
// A new block opens the LESSONS section, which is added if there is none, as a
// heading if markdown is set. No byte outside the block changes.
func Apply(rules string, found []Lesson, markdown bool) (string, error) {
	if lf, was := fromCR(rules); was {
		lf, err := Apply(lf, found, markdown)
		return strings.ReplaceAll(lf, "\n", "\r"), err
	}
	f, eol := fence(), block.LineEnd(rules)
	if _, marked := f.Get(rules); marked {
		return f.Set(rules, body(found, markdown))
	} else if len(found) == 0 {
		return rules, nil
	}
	start, _, ok := findSection(rules)
	if start == len(rules) || !ok {
		if rules != "" && !strings.HasSuffix(rules, "\n") {
			rules += eol
		}
		if !ok && rules != "" {
			rules += eol
		}
		if bar := strings.Repeat("=", 80) + eol; !ok && markdown {
			rules += "## " + sectionTitle + eol
		} else if !ok {
			rules += bar + sectionTitle + eol + bar
		}
		start = len(rules)
	}
	return f.SetAt(rules, body(found, markdown), start)
}

// fromCR gives LF line ends to a text that has only CR.
func fromCR(rules string) (lf string, was bool) {
	if strings.Contains(rules, "\n") {
		return rules, false
	}
	return strings.ReplaceAll(rules, "\r", "\n"), strings.Contains(rules, "\r")
}

func body(found []Lesson, markdown bool) string {
	out := "From the error log, by errlog lessons --apply. Write your own outside this block.\n"
	if len(found) == 0 {
		return out + "\nNo lessons yet.\n"
	}
	more := func(n int) string { return fmt.Sprintf("\n%d more: errlog lessons\n", n) }
	// Line ends count twice, so that the block fits with CRLF too.
	size := func(s string) int { return utf8.RuneCountInString(s) + strings.Count(s, "\n") }
	room := MaxBlock - size(fence().Begin+"\n"+out+more(len(found))+fence().End+"\n")
	for i, l := range found {
		item := "\n" + secret.Hide(l.Text(i+1)) // one that got into the log must not spread
		if markdown {
			item = withoutHTML(item)
		}
		room -= size(item)
		if room < 0 {
			return out + more(len(found)-i)
		}
		out += item
	}
	return out
}

// withoutHTML keeps "Vec<T>" from vanishing as a tag. Code spans are safe as they
// are, if it is plain where they end.
func withoutHTML(item string) string {
	escape := strings.NewReplacer(`\`, `\\`, "<", `\<`, "`", "\\`").Replace
	parts := strings.Split(item, "`")
	if len(parts)%2 == 0 || strings.Contains(item, "``") {
		return escape(item)
	}
	for i := 0; i < len(parts); i += 2 {
		parts[i] = escape(parts[i])
	}
	return strings.Join(parts, "`")
}

// findSection returns the offsets of the text between the section's title and the next title.
func findSection(rules string) (start, end int, found bool) {
	at, level, code := 0, 0, markdown.FindCode(rules)
	commentEnd, lastClosing := 0, strings.LastIndex(rules, "-->")
	for line := range strings.Lines(rules) {
		bare := strings.TrimSpace(strings.TrimPrefix(line, text.BOM))
		next := at + len(line)
		depth, numbered, words := readTitle(bare)
		if strings.HasPrefix(bare, "<!--") && at >= commentEnd && at < lastClosing && !code.Covers(at) {
			commentEnd = at + strings.Index(rules[at:], "-->")
		}
		switch {
		case code.Covers(at), at < commentEnd:
		case !found:
			if isSectionTitle(words, depth > 0, numbered) {
				start, level, found = next, depth, true
			}
		case at == start && len(bare) >= 3 && strings.Trim(bare, "=-") == "":
			start = next // the title's underline
		case len(bare) >= 10 && strings.Trim(bare, "=") == "",
			depth > 0 && depth <= level,
			level == 0 && numbered && words == strings.ToUpper(words) && words != strings.ToLower(words) && strings.Contains(bare[:min(len(bare), 4)], ")"):
			return start, at, true
		}
		at = next
	}
	return start, at, found
}

// readTitle takes the hashes of a Markdown heading, and a number such as "7)", off a line.
func readTitle(line string) (depth int, numbered bool, words string) {
	if words = strings.TrimLeft(line, "#"); strings.HasPrefix(words, " ") {
		depth, line = len(line)-len(words), strings.TrimSpace(words)
	}
	words = strings.TrimLeft(line, "0123456789")
	if words != line && (strings.HasPrefix(words, ")") || strings.HasPrefix(words, ".")) {
		return depth, true, strings.TrimSpace(words[1:])
	}
	return depth, false, line
}

// isSectionTitle passes over a sentence that only opens with the title's words.
func isSectionTitle(words string, heading, numbered bool) bool {
	if len(words) < len(sectionTitle) || !strings.EqualFold(words[:len(sectionTitle)], sectionTitle) {
		return false
	}
	rest := strings.TrimSuffix(words[len(sectionTitle):], ":")
	return heading || rest == "" || words == strings.ToUpper(words) || numbered && strings.HasPrefix(words, sectionTitle)
}
