package signature

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// failingTest matches a line on which a runner names a test that failed. The name is its only group that is not empty.
var failingTest = sync.OnceValue(func() *regexp.Regexp {
	forms := []string{
		`--- FAIL: (\S+).*`,                        // go test
		`(?:FAILED|ERROR) (\S+::.+?)(?: - .*)?`,    // pytest's summary
		`(\S+::\S+) FAILED.*`,                      // pytest -v
		`_{3,} (\S+) _{3,}`,                        // pytest's heading
		`(?:FAIL|ERROR): (\w+) \([\w.]+\).*`,       // unittest
		`[●✕×✖] (.+?)(?: \(?[\d.]+ ?m?s\)?)?`,      // Jest, Vitest, node
		`FAIL +(.+ > .+)`,                          // Vitest's heading
		`not ok \d+ (?:- )?([^#]+)`,                // TAP
		`test (\S+) \.\.\. FAILED`,                 // cargo test
		`\d+\) (.+?):?`,                            // RSpec, Mocha, PHPUnit
		`Failed ([\w.]+).* \[.*\]`,                 // dotnet test
		`(.+ > .+?)(?:\(\))? FAILED`,               // Gradle
		`\[ERROR\] (\S+) .*<<< (?:FAILURE|ERROR)!`, // Maven
	}
	return regexp.MustCompile(`^(?:` + strings.Join(forms, "|") + `)$`)
})

// failingTestOn returns the name of the test that a trimmed line says has failed, or "".
func failingTestOn(s string) string {
	groups := failingTest().FindStringSubmatch(s)
	if groups == nil {
		return ""
	}
	name := strings.TrimSpace(strings.Join(groups[1:], ""))
	if slices.Contains([]string{"Console", "Test suite failed to run", "failing tests:"}, name) || strings.Contains(name, " problem") {
		return "" // the headings of Jest, node and ESLint that bear the same marks
	}
	return name
}

// nameParts cuts a test's name into its file, its class or suites, and its own name, less any parameters.
func nameParts(name string) []string {
	if !strings.Contains(name, " ") || strings.Contains(name, "::") {
		name, _, _ = strings.Cut(name, "[")
	}
	parts := strings.Split(strings.NewReplacer(" > ", "::", " › ", "::").Replace(name), "::")
	if len(parts) == 1 && !strings.Contains(name, " ") {
		return strings.Split(name, ".")
	}
	return parts
}

// sameTest reports whether a test that failed is the wanted one. Runners differ
// in how much of the file and the suite they put before a test's own name.
func sameTest(failed, wanted string) bool {
	a, b := nameParts(failed), nameParts(wanted)
	n := min(len(a), len(b))
	// RSpec and Jest's JSON join a suite and its test with a space.
	return slices.Equal(a[len(a)-n:], b[len(b)-n:]) || strings.Join(a, " ") == strings.Join(b, " ")
}

// FailsTest reports whether the output says that a test failed, given as path::name.
func (f *Failure) FailsTest(test string) bool {
	file, name, named := strings.Cut(test, "::")
	if !named || name == "" {
		return false
	}
	found := false
	for _, failed := range f.tests {
		if !sameTest(failed, name) {
			continue
		}
		// A line that gives the file decides, as two files may have a test of one name.
		if first := nameParts(failed)[0]; path.Ext(first) == path.Ext(file) {
			if path.Base(strings.ReplaceAll(first, `\`, "/")) == path.Base(file) {
				return true
			}
			found = false
			continue
		}
		found = true
	}
	return found
}

// shareTest reports whether two lists of failed tests have one in common.
func shareTest(as, bs []string) bool {
	return slices.ContainsFunc(as, func(a string) bool {
		return slices.ContainsFunc(bs, func(b string) bool { return sameTest(a, b) })
	})
}
