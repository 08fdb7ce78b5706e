package pathmatch

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"
)

// FuzzMatch compares patterns of letters and wildcards with a regular expression.
func FuzzMatch(f *testing.F) {
	f.Add("a/**/b*/c", "a/b/bb/c/d")
	f.Add("**/a/?", "a/a/b")
	f.Add(`./app\[id]/*.tsx`, "app/[id]/page.tsx")
	simple := regexp.MustCompile(`^(\*\*/|(\*?[a-z?])+\*?/|\*/)*((\*?[a-z?])+\*?|\*)$`)
	plainPath := regexp.MustCompile(`^[a-z]+(/[a-z]+)*$`)
	f.Fuzz(func(t *testing.T, pattern, path string) {
		Ignore([]string{pattern}).Match(path)
		got := Rooted([]string{pattern}).Match(path)
		if got && fs.ValidPath(path) && !Files([]string{pattern}).Match(path) {
			t.Errorf("%q matches %q only when rooted", pattern, path)
		}
		if !simple.MatchString(pattern) || !plainPath.MatchString(path) {
			return
		}
		expr := strings.NewReplacer("**/", "([^/]+/)*", "*", "[^/]*", "?", "[^/]").Replace(pattern)
		if want := regexp.MustCompile("^" + expr + "(/|$)").MatchString(path); got != want {
			t.Errorf("%q on %q: %v, want %v", pattern, path, got, want)
		}
	})
}
