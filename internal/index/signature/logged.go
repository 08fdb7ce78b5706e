package signature

import (
	"slices"
	"strings"
)

// maxLoggedLines is how many of the lines of an entry's field are compared, once stack frames are set aside.
const maxLoggedLines = 100

// loggedError is the text of an entry as one run of words, since people wrap lines.
type loggedError struct {
	*reading
	tokens     []token
	assertions [][]string // the values of each failed assertion in it
	pasted     bool       // it is a program's output, and not a person's sentence
}

func readLogged(logged string) *loggedError {
	e := &loggedError{reading: read(logged)}
	e.lines = slices.DeleteFunc(e.lines, func(l line) bool { return l.weight == closing && len(e.raw) > 2 })
	e.lines = e.lines[:min(len(e.lines), maxLoggedLines)]
	first := slices.IndexFunc(e.lines, func(l line) bool { return l.weight == stated })
	if first < 0 && len(e.tests) > 0 {
		first = slices.IndexFunc(e.lines, func(l line) bool { return l.weight == troubled })
	}
	e.pasted = first >= 0 && len(e.lines) > 1
	for i, l := range e.lines {
		if l.values != nil {
			e.assertions = append(e.assertions, slices.Concat(l.values...))
		}
		for n, t := range l.tokens {
			if n == 0 {
				t.sep = '\n'
			}
			// Tools follow their message with the same advice for every error.
			t.aside = e.pasted && i != first
			e.tokens = append(e.tokens, t)
		}
	}
	if lower := strings.ToLower(logged); !e.pasted && (strings.Contains(lower, "assert") || strings.Contains(lower, "expect") || strings.Contains(lower, "want")) {
		e.assertions = append(e.assertions, valuesIn(logged))
	}
	return e
}
