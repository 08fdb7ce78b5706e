package signature

// A test library words every failed assertion alike, so only the values and the
// test tell one from another. Elsewhere numbers are dropped; here they count.

import (
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/internal/text"
)

const (
	// maxDetails is how many lines below an assertion may hold its values.
	maxDetails = 12

	assertionWords = "e error failed failure failing that the to be is was are were not but a an of in and or with " +
		"equal equals equality deep deeply strictly values value same identical differ match matches should have has " +
		"got want received actual left right diff object.is object array string strings compared using where err_assertion"
)

// startsAssertion reports whether a trimmed line opens the report of a failed assertion.
func startsAssertion(s string) bool {
	has := func(part string) bool { return strings.Contains(s, part) }
	if has("AssertionError") || has("AssertionFailedError") || has("ComparisonFailure") || has("Assert.") && has("() Failure") {
		return true
	}
	if has(" want") && (has("got") || has(" = ")) {
		return true // the custom of Go's tests
	}
	s = strings.TrimSpace(strings.TrimPrefix(strings.TrimLeft(s, "E→ "), "rror:"))
	return hasAnyPrefix(s, "assert ", "assertion ", "expect(", "expected: ", "expected ", "Failed asserting", "Not equal", "Should ")
}

// isDetail reports whether a trimmed line below an assertion gives one of its values.
func isDetail(s string) bool {
	first, _, _ := strings.Cut(strings.ToLower(s), " ")
	return hasAnyPrefix(s, "+", "-", "E ") || strings.Contains(s, " !== ") ||
		text.Among(strings.TrimSuffix(first, ":"), "expected received actual got want left right but")
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// isStock reports whether a lower-case word is one of a test library's own.
func isStock(word string) bool {
	return text.Among(word, assertionWords) || strings.Contains(word, "assert") ||
		hasAnyPrefix(word, "expect", "tobe", "toequal", "tostrict", "tohave", "tomatch", "tocontain", "tothrow")
}

// valuesIn returns the words and numbers of a text that are neither a test library's nor a place.
func valuesIn(s string) (values []string) {
	if hasAnyPrefix(strings.TrimSpace(s), "- Expected ", "+ Received ") { // Jest counts the lines of its diff
		return nil
	}
	for field := range strings.FieldsSeq(strings.ToLower(s)) {
		if isLocation(strings.TrimSuffix(field, ":")) {
			continue
		}
		for word := range strings.FieldsFuncSeq(field, func(r rune) bool { return r != '.' && endsWord(r) }) {
			word = strings.Trim(word, ".")
			if word != "" && !isStock(word) && !isGenerated(word) {
				values = append(values, word)
			}
		}
	}
	return values
}

// sameAssertion reports whether a logged error is the failed assertion that a message reports.
func (f *Failure) sameAssertion(m *line, e *loggedError) bool {
	if len(e.tests) > 0 && len(f.tests) > 0 {
		return len(e.assertions) > 0 && shareTest(e.tests, f.tests)
	}
	for _, logged := range e.assertions {
		// People copy the first lines of a long diff, or write the values into a sentence.
		var first []string
		for i, values := range m.values {
			enough := i == len(m.values)-1 || len(first) == 0 && len(values) > 1
			first = append(first, values...)
			if len(first) > 0 && (slices.Equal(first, logged) || enough && holdsRun(logged, first)) {
				return true
			}
		}
	}
	return false
}

func holdsRun(words, run []string) bool {
	return strings.Contains(" "+strings.Join(words, " ")+" ", " "+strings.Join(run, " ")+" ")
}
