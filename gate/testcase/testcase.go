// Package testcase finds the tests in a source file, and tells what a change
// did to them. It reads layout and keywords, and is no parser of any language.
package testcase

import (
	"slices"
	"strings"
)

// Separator joins the name of a test to those of the classes or groups around it.
const Separator = "::"

// Test is one test in a file.
type Test struct {
	// Name is as the source spells it, after the names of the groups around it.
	// It is empty for a file that is one test as a whole.
	Name string
	// Start and End are its first and last line, from 1, annotations included.
	Start, End int
	// Skips counts the marks that skip it or expect it to fail, those on its groups and its file too.
	Skips int

	lines []line
	head  int // the index of the line that starts it, below its annotations
}

// Skipped reports whether the test may not run, or is expected to fail.
func (t Test) Skipped() bool { return t.Skips > 0 }

// MayHold reports whether Find could find a test in a file of this name.
// Rust keeps tests beside the code, so that is true of more than test files.
func MayHold(path string) bool {
	l := languageOf(path)
	return isScript(path) || l != nil && (l.inline || IsTestFile(path))
}

// Find lists a file's tests in order.
func Find(path, contents string) []Test { return withOwnSkips(path, outline(path, contents)) }

// Without empties the lines of a file's tests, so that only its code is left, at the same line numbers.
func Without(path, contents string) string {
	tests := outline(path, contents)
	if len(tests) == 0 {
		return contents
	}
	lines := strings.Split(contents, "\n")
	for _, t := range tests {
		clear(lines[t.Start-1 : t.End])
	}
	return strings.Join(lines, "\n")
}

// withOwnSkips adds the marks in each test's own lines. That is the slow part
// of reading a file, so it is left until the tests that matter are known.
func withOwnSkips(path string, tests []Test) []Test {
	if l := languageOf(path); l != nil && !isScript(path) {
		for i := range tests {
			tests[i].Skips += count(l.patterns().skip, tests[i].lines) + tests[i].shortCuts()
		}
	}
	return tests
}

// outline is Find, but for the marks in the tests' own lines.
func outline(path, contents string) []Test {
	if contents == "" || !MayHold(path) {
		return nil
	}
	if isScript(path) {
		return []Test{wholeFile(contents)}
	}
	l := languageOf(path)
	if l.inline && !strings.Contains(contents, "test") {
		return nil
	}
	r := reader{patterns: l.patterns(), lines: split(contents, l.syntax)}
	return r.tests()
}

// wholeFile takes a script for one test.
func wholeFile(contents string) Test {
	t := Test{Start: 1, End: strings.Count(strings.TrimSuffix(contents, "\n"), "\n") + 1}
	inFiles := false
	for i, text := range strings.Split(contents, "\n") {
		words := strings.Fields(text)
		inFiles = inFiles || strings.HasPrefix(text, "-- ")
		if len(words) == 0 || !inFiles && strings.HasPrefix(words[0], "#") {
			continue
		}
		t.lines = append(t.lines, line{number: i + 1, text: strings.TrimSpace(text)})
		command := slices.IndexFunc(words, func(w string) bool { return !strings.HasPrefix(w, "[") }) // past its conditions
		if !inFiles && command >= 0 && (words[command] == "skip" || words[command] == "stop") {
			t.Skips++
		}
	}
	return t
}
