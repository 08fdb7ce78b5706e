package signature

import (
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/text"
)

// weight is how surely a line states an error.
type weight int

const (
	closing weight = iota - 1 // ends any failure of its tool, or gives advice
	ordinary
	naming   // says only which test failed
	troubled // holds a word such as "cannot"
	stated   // has the form of a compiler's or a runtime's message
)

const (
	maxLine = 1000

	labelWords = "error err fatal panic runtime uncaught unhandled exception e npm php caused by"

	troubleWords = "error errors err failed failure fails fatal panic exception cannot can could couldn unable invalid denied " +
		"refused undefined unknown unexpected missing not no timeout timed exceeded fault aborted assertion overflow killed " +
		"rejected conflict unsupported illegal forbidden unauthorized"

	// Lines that start so close any failure of their tool.
	summaries = "exit status|exit code|command failed|command exited|process exited|could not compile|aborting due to|" +
		"test failed to rerun|test result|collect2 error ld|make|compilation terminated|traceback|during handling of|" +
		"the above exception|for more information|some errors have|fail|failures|errors|too many errors|" +
		"failed in|error in|error during|errors during|interrupted|cc1|node.js|exited with|completed with|shellid|" +
		"process didn|lifecycle script|a complete log|signal sigsegv|process group|code|errno|failuretype|exitcode|test failed|" +
		"test suites|tests|ran all test|importerror while importing|process completed with|elifecycle|failure build failed|" +
		"build failed|automatic merge failed|failed to push some|test files|failed tests|failed examples|failed passed|" +
		"problem error|problems|error and warnings|found error|found errors|examples failure|failed to compile|task failed|error task failed|run with"

	codeWords = "raise throw return except if elif else def with assert for while try catch"
)

// line is one message, which may go on over the lines below it.
type line struct {
	tokens []token
	weight weight
	text   string     // as it was printed; set only for a failure's messages
	source []int      // the numbers of its lines in the output
	values [][]string // for a failed assertion, the values on each of its lines
}

// reading is a failure's text with stack frames and quoted source set aside.
type reading struct {
	raw        []string
	lines      []line
	tests      []string // those that failed
	sites      []string // the project's own functions on the stack, innermost first
	siteSource []int    // the numbers of the lines that give the first of them
	testStart  int      // how many messages there were when the last of Go's tests began, or -1
	open       bool     // the last message may go on
}

func read(output string) *reading {
	r := &reading{raw: splitLines(output), testStart: -1}
	for i, s := range r.raw {
		label, quoted := gutter(s)
		switch {
		case s == "":
		case r.frame(i):
			r.open = false
		case quoted:
			if _, rest, ok := strings.Cut(s, " fn "); ok { // rustc names no function, but may quote one
				r.addSite(site(rest[:max(0, strings.IndexAny(rest, "(<"))], ""), i)
			}
			r.extend(i, label)
		case !isSource(s, r.at(i-1), r.at(i+1)):
			r.readLine(i, strings.TrimSpace(s))
		}
	}
	return r
}

// at returns a line of the output, or "" beyond its ends.
func (r *reading) at(i int) string {
	if i < 0 || i >= len(r.raw) {
		return ""
	}
	return r.raw[i]
}

// text returns a message as it was printed.
func (r *reading) text(l line) string {
	var b strings.Builder
	for _, i := range l.source {
		b.WriteString(r.raw[i] + "\n")
	}
	return b.String()
}

func (r *reading) last() *line { return &r.lines[len(r.lines)-1] }

// extend ends the last message with more words, if it is still open.
func (r *reading) extend(i int, more string) {
	if tokens := tokenize(more); r.open && len(tokens) > 0 && r.last().values == nil {
		tokens[0].sep = ':'
		r.last().tokens = append(r.last().tokens, tokens...)
		r.last().source = append(r.last().source, i)
		r.open = false
	}
}

func (r *reading) readLine(i int, s string) {
	if name := failingTestOn(s); name != "" {
		r.tests, r.testStart = append(r.tests, name), -1
		r.lines, r.open = append(r.lines, line{tokens: tokenize(s), weight: naming, source: []int{i}}), false
		return
	}
	switch {
	case hasAnyPrefix(s, "=== RUN ", "=== CONT ", "=== NAME "):
		r.testStart, r.open = len(r.lines), false
		return
	case hasAnyPrefix(s, "--- PASS: ", "--- SKIP: ") && r.testStart >= 0:
		r.lines, r.testStart, r.open = r.lines[:r.testStart], -1, false // what a passing test logs is no failure
		return
	}
	if r.open && r.last().values != nil && i-r.last().source[0] <= maxDetails && r.readDetail(i, s) {
		return
	}
	if hasAnyPrefix(s, "During handling of", "The above exception") {
		// Python goes on to the exception that was not caught.
		for i := range r.lines {
			r.lines[i].weight = min(r.lines[i].weight, troubled)
		}
	}
	l := weigh(s, r.at(i-1))
	l.source = []int{i}
	// RSpec puts the message below the name of its class, and javac the name below its message.
	leadsHere := r.open && r.last().source[0] == i-1 && strings.HasSuffix(r.at(i-1), ":")
	if r.open && strings.HasPrefix(s, "symbol:") || leadsHere && l.values == nil && l.weight != closing {
		r.last().weight = max(r.last().weight, l.weight)
		r.extend(i, s)
	} else if len(l.tokens) > 0 || l.values != nil {
		r.lines, r.open = append(r.lines, l), l.weight == stated || l.weight == troubled
	}
}

// readDetail reports whether a line belongs to the assertion above it, and keeps its values.
func (r *reading) readDetail(i int, s string) bool {
	if !isDetail(s) {
		return weigh(s, "").weight == ordinary
	}
	if values := valuesIn(s); len(values) > 0 {
		r.last().values = append(r.last().values, values)
		r.last().source = append(r.last().source, i)
	}
	return true
}

// gutter recognises the source that compilers and test runners quote beside a
// bar, and returns what rustc says under the place of the error.
func gutter(s string) (label string, quoted bool) {
	s = strings.TrimSpace(s)
	if strings.HasPrefix(s, "--> ") {
		return "", true
	}
	rest, quoted := strings.CutPrefix(strings.TrimLeft(s, "0123456789 +>"), "|")
	rest = strings.TrimLeft(rest, " |_-")
	if strings.HasPrefix(rest, "^") {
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
	return strings.HasPrefix(s, ">   ") || first == "Failure/Error:" || strings.Contains(s, " := ") || indent(s) > 0 && text.Among(first, codeWords) ||
		strings.HasPrefix(strings.TrimSpace(previous), `File "`) && indent(s) > indent(previous) ||
		strings.Contains(next, "^") && strings.Trim(next, " \t^~") == ""
}

func indent(s string) int { return len(s) - len(strings.TrimLeft(s, " \t")) }

// weigh reads a trimmed line by itself.
func weigh(s, previous string) line {
	first, _, _ := strings.Cut(s, " ")
	l := line{tokens: tokenize(s)}
	if startsAssertion(s) {
		l.weight, l.values = stated, [][]string{valuesIn(s)}
	}
	// A Go test helper's file and line, with no column, stand before whatever it logs.
	logs := strings.Count(first, ":") == 2 && strings.Contains(first, ".go:") && !strings.ContainsAny(first, "_/")
	if strings.HasSuffix(first, ":") && isLocation(strings.TrimSuffix(first, ":")) && !logs || first == "E" || isShell(first) ||
		strings.HasPrefix(s, "Exception in thread ") ||
		strings.Contains(s, ".sh: line ") || strings.Contains(previous, "panicked at") && strings.HasSuffix(previous, ":") {
		l.weight = stated
	}
	if len(l.tokens) == 0 {
		return l
	}
	word := l.tokens[0].text
	if hasAnyPrefix(strings.ToLower(s), "hint:", "help:", "note:", "= ", "note that", "? ", "# ", "go: downloading") || strings.Contains(s, ": : # ") {
		return line{tokens: l.tokens, weight: closing}
	}
	if text.Among(word, "warn note") || strings.HasSuffix(word, "warning") || hasAnyPrefix(s, "✓", "✔", "npm warn", "npm WARN") ||
		strings.Contains(" "+s, " INFO ") || strings.Contains(" "+s, " DEBUG ") ||
		text.Among(word, "ok pass passed run") && l.weight == ordinary {
		return line{tokens: l.tokens}
	}
	// Labels come and go as people copy a message: "panic: runtime error: ".
	for i := 1; i < len(l.tokens) && text.Among(l.tokens[i-1].text, labelWords); i++ {
		if t := l.tokens[i]; t.sep == ':' || t.sep == '[' || t.class || first == "E" && i == 1 || first == "npm" && i == 2 {
			l.tokens, l.weight, i = l.tokens[i:], stated, 0
		}
	}
	switch {
	case l.values != nil:
	case isSummary(l.tokens) && !strings.Contains(s, "No rule"), len(l.tokens) <= 2 && text.Among(lastOf(l.tokens).text, "error errors failed"):
		l.weight = closing
	case l.tokens[0].class || isErrorCode(l.tokens[0].text):
		l.weight = stated
	case l.weight == ordinary && slices.ContainsFunc(l.tokens, isTrouble):
		l.weight = troubled
	}
	return l
}

func lastOf(tokens []token) *token { return &tokens[len(tokens)-1] }

func isShell(first string) bool {
	name, _, labelled := strings.Cut(first[strings.LastIndexByte(first, '/')+1:], ":")
	return labelled && text.Among(name, "(eval) sh bash -bash zsh dash fish")
}

func isTrouble(t token) bool {
	return t.class || t.number || isErrorCode(t.text) || text.Among(t.text, troubleWords)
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
