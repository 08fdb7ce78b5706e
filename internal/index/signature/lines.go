package signature

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/errlog-dev/errlog/internal/text"
)

// weight is how surely a line states an error.
type weight int

const (
	closing weight = iota - 1 // ends any failure of its tool
	ordinary
	naming   // says only which test failed, or just happens to come last
	troubled // holds a word such as "cannot"
	stated   // has the form of a compiler's or a runtime's message
)

const (
	maxLine = 1000

	labelWords = "error err fatal panic runtime uncaught unhandled exception e npm caused by"

	troubleWords = "error errors err failed failure fails fatal panic exception cannot can could unable invalid denied " +
		"refused undefined unknown unexpected missing not no timeout timed exceeded fault aborted assertion overflow killed"

	// Lines that start so close any failure of their tool.
	summaries = "exit status|exit code|command failed|command exited|process exited|could not compile|aborting due to|" +
		"test failed to rerun|test result|collect2 error ld|make|compilation terminated|traceback|during handling of|" +
		"the above exception|for more information|some errors have|fail|failures|errors|too many errors|" +
		"failed in|error in|error during|errors during|interrupted|cc1|node.js|exited with|completed with|shellid|" +
		"process didn|lifecycle script|a complete log|signal sigsegv|process group|code|errno|failuretype|exitcode|test failed|" +
		"test suites|tests|ran all test|importerror while importing"

	codeWords = "raise throw return except if elif else def with assert for while try catch"
)

type line struct {
	tokens []token
	weight weight
	leads  bool // it ends in a colon
}

// reading is a failure's text with stack frames and quoted source set aside.
type reading struct {
	lines []line
	sites []string // the project's own functions on the stack, innermost first
}

func read(output string) reading {
	var r reading
	raw := strings.Split(strings.ReplaceAll(strings.ReplaceAll(ansi.Strip(output), "\r\n", "\n"), "\r", "\n"), "\n")
	open := -1 // the message that a compiler's label belongs to
	for i, s := range raw {
		var previous, next string
		if i > 0 {
			previous = raw[i-1]
		}
		if i+1 < len(raw) {
			next = raw[i+1]
		}
		s = s[:min(len(s), maxLine)]
		if r.frame(s, next) {
			continue
		}
		if label, quoted := gutter(s); quoted {
			if _, rest, ok := strings.Cut(s, " fn "); ok { // rustc names no function, but may quote one
				r.addSite(site(rest[:max(0, strings.IndexAny(rest, "(<"))], ""))
			}
			if tokens := tokenize(label); open >= 0 && len(tokens) > 0 {
				tokens[0].sep = ':'
				r.lines[open].tokens, open = append(r.lines[open].tokens, tokens...), -1
			}
			continue
		}
		if isSource(s, previous, next) {
			continue
		}
		if strings.HasPrefix(s, "During handling of") || strings.HasPrefix(s, "The above exception") {
			// Python goes on to the exception that was not caught.
			for i := range r.lines {
				r.lines[i].weight = min(r.lines[i].weight, troubled)
			}
		}
		l := weigh(s, previous)
		l.leads = strings.HasSuffix(s, ":")
		if len(l.tokens) == 0 {
			continue
		}
		open = -1
		if l.weight == stated {
			open = len(r.lines)
		}
		r.lines = append(r.lines, l)
	}
	return r
}

// gutter recognises the source that gcc and rustc quote beside a bar, and returns
// what rustc says under the place of the error.
func gutter(s string) (label string, quoted bool) {
	s = strings.TrimSpace(s)
	if strings.HasPrefix(s, "--> ") {
		return "", true
	}
	rest, quoted := strings.CutPrefix(strings.TrimLeft(s, "0123456789 +>"), "|")
	if rest = strings.TrimLeft(rest, " |_-"); strings.HasPrefix(rest, "^") {
		label = strings.TrimLeft(rest, "^~- ")
	}
	if strings.HasPrefix(label, "help") {
		label = ""
	}
	return label, quoted
}

// isSource recognises a quoted line of the program, whose strings are not errors that happened.
func isSource(s, previous, next string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(s), " ")
	indented := strings.HasPrefix(s, " ") || strings.HasPrefix(s, "\t")
	return strings.HasPrefix(s, ">   ") || indented && text.Among(first, codeWords) ||
		indented && strings.HasPrefix(strings.TrimSpace(previous), `File "`) && indent(s) > indent(previous) ||
		strings.Contains(next, "^") && strings.Trim(next, " \t^~") == ""
}

func indent(s string) int { return len(s) - len(strings.TrimLeft(s, " \t")) }

func weigh(s, previous string) line {
	s = strings.TrimSpace(s)
	first, _, _ := strings.Cut(s, " ")
	l := line{tokens: tokenize(s)}
	if strings.HasSuffix(first, ":") && isLocation(strings.TrimSuffix(first, ":")) || first == "E" ||
		strings.Contains(previous, "panicked at") && strings.HasSuffix(previous, ":") {
		l.weight = stated
	}
	if len(l.tokens) == 0 || text.Among(l.tokens[0].text, "warning note help hint ok pass passed run") && l.weight == ordinary {
		return line{tokens: l.tokens}
	}
	if text.Among(l.tokens[0].text, "warning note") || strings.HasSuffix(l.tokens[0].text, "warning") {
		return line{tokens: l.tokens}
	}
	if failsTest(s) {
		return line{tokens: l.tokens, weight: naming}
	}
	// Labels come and go as people copy a message: "panic: runtime error: ".
	for i := 1; i < len(l.tokens) && text.Among(l.tokens[i-1].text, labelWords); i++ {
		if t := l.tokens[i]; t.sep == ':' || t.sep == '[' || t.class || first == "E" && i == 1 || first == "npm" && i == 2 {
			l.tokens, l.weight, i = l.tokens[i:], stated, 0
		}
	}
	switch {
	case isSummary(l.tokens):
		l.weight = closing
	case l.tokens[0].class:
		l.weight = stated
	case l.weight == ordinary && slices.ContainsFunc(l.tokens, func(t token) bool { return t.class || text.Among(t.text, troubleWords) }):
		l.weight = troubled
	}
	return l
}

func failsTest(s string) bool {
	return strings.HasSuffix(s, "... FAILED") || slices.ContainsFunc([]string{"--- FAIL: ", "FAILED ", "FAIL: ", "not ok ", "● "},
		func(start string) bool { return strings.HasPrefix(s, start) })
}

// isSummary reports whether a line only closes a failure, as "exit status 1" does.
// A long line is not one: it is someone's sentence, or has a cause attached.
func isSummary(tokens []token) bool {
	start := join(tokens[:min(4, len(tokens))])
	for summary := range strings.SplitSeq(summaries, "|") {
		if rest, ok := strings.CutPrefix(start, summary); ok && rest[0] == ' ' {
			words := strings.Count(summary, " ") + 1
			return len(tokens) <= words+4 || words > 2
		}
	}
	return false
}
