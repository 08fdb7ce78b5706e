package entry

// This file reads the fields that tie an entry to evidence. Older logs may hold
// a user's own text under these names, so what does not parse is passed over.

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// weakSuffix ends a TEST that is weaker evidence.
const weakSuffix = " (does not build without the fix)"

// Test is a test that an entry names.
type Test struct {
	// Path is its file, from the repository's root.
	Path string `json:"path"`
	// Name is as the file spells it, with "::" between nested names. It is empty for the whole file.
	Name string `json:"name"`
	// Weak is true if, without the fix, the test only fails to build or import.
	Weak bool `json:"weak"`
}

// ParseTest reads the value of a TEST: PATH or PATH::NAME. It reports false for any other text.
func ParseTest(value string) (Test, bool) {
	value, weak := strings.CutSuffix(value, weakSuffix)
	file, name, named := strings.Cut(strings.Trim(value, "`"), "::")
	file = strings.TrimPrefix(strings.ReplaceAll(file, `\`, "/"), "./")
	if !fs.ValidPath(file) || file == "." || strings.Contains(value, "\n") || strings.Contains(file, ":") {
		return Test{}, false
	}
	if !named && !looksLikePath(file) {
		return Test{}, false
	}
	return Test{file, strings.TrimSpace(name), weak}, true
}

// looksLikePath tells a path from "none", "n/a" or a sentence. Any other is written with "::" after it.
func looksLikePath(file string) bool {
	return !strings.Contains(file, " ") && (len(path.Ext(file)) > 1 || (strings.Contains(file, "/") && len(file) > len("n/a")))
}

// ID is PATH or PATH::NAME.
func (t Test) ID() string {
	if t.Name == "" && looksLikePath(t.Path) {
		return t.Path
	}
	return t.Path + "::" + t.Name
}

// String is the test as a TEST field holds it.
func (t Test) String() string {
	if t.Weak {
		return t.ID() + weakSuffix
	}
	return t.ID()
}

// Tests lists the tests that the entry's TEST fields name.
func (v *Values) Tests() []Test {
	var tests []Test
	for _, value := range v.Test {
		if t, ok := ParseTest(value); ok {
			tests = append(tests, t)
		}
	}
	return tests
}

// CommitIDs lists the ids, whole or short, that the entry's COMMIT fields begin with, in lower case.
func (v *Values) CommitIDs() []string {
	const shortest, longest = 7, 64
	var ids []string
	for _, value := range v.Commit {
		for _, id := range strings.Fields(strings.ReplaceAll(strings.ToLower(value), ",", " ")) {
			id = strings.Trim(id, "`.")
			if len(id) < shortest || len(id) > longest || strings.Trim(id, "0123456789abcdef") != "" {
				break
			}
			if !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}
