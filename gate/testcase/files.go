package testcase

import (
	"path"
	"slices"
	"strings"
)

var (
	testFolders = []string{"test", "tests", "__tests__", "spec", "specs", "e2e", "testing", "integration_test", "androidtest"}
	testEndings = []string{"_test", "_tests", "-test", ".test", "_spec", "-spec", ".spec", ".cy"}
)

// IsTestFile reports whether a file's name or folder says that it holds tests.
func IsTestFile(name string) bool {
	dir, base := path.Split(name)
	ext := path.Ext(base)
	stem := strings.TrimSuffix(base, ext)
	switch {
	case isScript(name):
		return true
	case ext == ".go": // the go command knows no other way
		return strings.HasSuffix(stem, "_test") && !strings.HasPrefix(stem, "_") && !inFolder(dir, "testdata")
	case stem == "test", stem == "tests", strings.HasPrefix(stem, "test_"), hasEnding(stem, testEndings...):
		return true
	case slices.Contains([]string{".java", ".kt", ".cs", ".php", ".swift", ".scala"}, ext) && hasEnding(stem, "Test", "Tests", "Spec", "IT"):
		return true
	case ext == ".py": // runners collect by the file's name, so a test that is moved to another stops running
		return strings.HasPrefix(stem, "test") && inFolder(dir, testFolders...)
	}
	return inFolder(dir, testFolders...)
}

// isScript reports whether the file is one test as a whole, as those of testscript and cram are.
func isScript(name string) bool {
	switch path.Ext(name) {
	case ".txtar", ".bats", ".feature", ".hurl", ".phpt":
		return true
	case ".t", ".test":
		return inFolder(path.Dir(name), "t", "test", "tests", "testdata")
	case ".txt":
		return strings.Contains("/"+name, "/testdata/script")
	}
	return false
}

func hasEnding(s string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(e string) bool { return strings.HasSuffix(s, e) })
}

func inFolder(dir string, names ...string) bool {
	for folder := range strings.SplitSeq(strings.ToLower(dir), "/") {
		if slices.Contains(names, folder) || slices.Contains(names, "tests") && hasEnding(folder, ".tests", ".test") {
			return true
		}
	}
	return false
}
