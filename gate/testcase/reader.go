package testcase

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// maxDepth bounds the nesting that is followed, so that no file takes quadratic time.
const maxDepth = 20

// reader finds tests by indentation, which survives a string or a regular expression
// that was misread, where counting brackets would not.
type reader struct {
	*patterns
	lines   []line
	found   []Test
	focused []bool // for each test found, whether it is among the only ones to run
	// needsMark is true where a name alone makes no test.
	needsMark bool
}

// scope is what a test inherits from the groups around it.
type scope struct {
	prefix       string
	skips, depth int
	focused      bool
}

func (r *reader) tests() []Test {
	// Under JUnit 4 and 5, a method that loses its annotation stops running, whatever its name.
	importsJUnit := func(l line) bool { return strings.HasPrefix(l.code, "import org.junit.") }
	r.needsMark = r.inherits != nil && (slices.ContainsFunc(r.lines, importsJUnit) || count(r.inherits, r.lines) == 0)
	r.read(0, len(r.lines), scope{})
	skipsOfFile, anyFocused := count(r.skipFile, r.lines), slices.Contains(r.focused, true)
	for i := range r.found {
		r.found[i].Skips += skipsOfFile
		if anyFocused && !r.focused[i] {
			r.found[i].Skips++
		}
	}
	return r.found
}

// read collects the tests among lines[from:to].
func (r *reader) read(from, to int, in scope) {
	for from < to && r.lines[from].code == "{" {
		from++
	}
	first := from // of the annotations above line i
	earlier, skipsOfSetUp := len(r.found), 0
	for i := from; i < to; {
		l := r.lines[i]
		inner := scope{in.prefix, in.skips, in.depth + 1, in.focused || matches(r.only, l)}
		next := i + 1
		switch test := r.testPattern(first, i); {
		case l.indent == r.lines[from].indent && matches(r.setUp, l):
			next = r.end(i, to)
			skipsOfSetUp += count(r.skip, r.lines[i:next])
		case test != nil:
			next = r.end(i, to)
			r.add(r.name(test, i, next), first, i, next, inner)
		case matches(r.group, l) && in.depth < maxDepth:
			next = r.end(i, to)
			inner.prefix += r.name(r.group, i, next) + Separator
			inner.skips += count(r.skip, r.lines[first:i+1])
			r.read(i+1, next, inner)
		case matches(r.annotation, l):
			i = r.end(i, to)
			continue
		}
		i, first = next, next
	}
	for i := earlier; i < len(r.found); i++ {
		r.found[i].Skips += skipsOfSetUp
	}
}

// testPattern gives the pattern by which line i starts a test, or nil.
func (r *reader) testPattern(first, i int) *regexp.Regexp {
	l := r.lines[i]
	if !r.needsMark && matches(r.test, l) {
		return r.test
	}
	marked := l.docTest || slices.ContainsFunc(r.lines[first:i+1], func(l line) bool { return matches(r.mark, l) })
	if marked && matches(r.method, l) {
		return r.method
	}
	return nil
}

func (r *reader) add(name string, first, head, end int, in scope) {
	t := Test{
		Name: in.prefix + name, Start: r.lines[first].number, End: r.lines[end-1].number,
		Skips: in.skips, lines: r.lines[first:end], head: head - first,
	}
	r.found, r.focused = append(r.found, t), append(r.focused, in.focused)
}

// end gives the line after the block that line i opens.
func (r *reader) end(i, limit int) int {
	indent := r.lines[i].indent
	for i++; i < limit; i++ {
		l := r.lines[i]
		closes := l.indent == indent && (strings.ContainsAny(l.code[:1], "{})]`") || l.code == "end")
		if l.indent <= indent && !l.continued && !closes {
			break
		}
	}
	return i
}

func count(pattern *regexp.Regexp, lines []line) int {
	n := 0
	for _, l := range lines {
		if matches(pattern, l) {
			n++
		}
	}
	return n
}

// name reads the name from the line that starts a test or a group.
func (r *reader) name(pattern *regexp.Regexp, i, end int) string {
	l := r.lines[i]
	if name := cmp.Or(pattern.FindStringSubmatch(l.code)[1:]...); name != "" {
		return name
	}
	// In each(table)(title) and skipIf(condition)(title), the title is in the second call.
	head, _, _ := strings.Cut(l.code, "(")
	second := strings.Contains(head, ".each") || strings.Contains(head, ".for") || strings.HasSuffix(head, "If")
	for _, l := range r.lines[i:end] {
		from := 0
		if second {
			from = max(strings.Index(l.code, ")("), strings.Index(l.code, "`(")) + 1
			if from == 0 {
				continue
			}
			second = false
		}
		if title, ok := firstString(l, from); ok {
			return title
		}
		if !strings.HasSuffix(l.code, "(") {
			break
		}
	}
	_, argument, _ := strings.Cut(l.text, "(")
	argument, _, _ = strings.Cut(argument, ",")
	return argument
}

// firstString gives the contents of the first string in a line, from an offset.
func firstString(l line, from int) (string, bool) {
	open := from + strings.IndexAny(l.code[from:], "\"'`")
	if open < from {
		return "", false
	}
	quote := l.code[open : open+1]
	length := strings.Index(l.code[open+1:], quote)
	if length < 0 {
		return "", false
	}
	return strings.NewReplacer(`\`+quote, quote, `\\`, `\`).Replace(l.text[open+1 : open+1+length]), true
}

func matches(pattern *regexp.Regexp, l line) bool {
	return pattern != nil && !l.continued && pattern.MatchString(l.code)
}
