package pathmatch

import "testing"

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		build         func([]string) Matcher
		pattern, path string
		want          bool
	}{
		{Rooted, "src/*", "src/a.go", true},
		{Rooted, "src/*.go", "src/x/a.go", false},
		{Rooted, "src/**", "src/x/a.go", true},
		{Rooted, "src/**/*.go", "src/a.go", true},
		{Rooted, "src/**/*.go", "src/x/y/a.go", true},
		{Rooted, "**/db/*.go", "a/db/x/db/a.go", true},
		{Rooted, "src", "src/x/a.go", true},
		{Rooted, "src/", "srcx/a.go", false},
		{Rooted, "*.go", "src/a.go", false},
		{Rooted, "app/[id]/page.tsx", "app/[id]/page.tsx", true},
		{Rooted, "app/[id]/page.tsx", "app/i/page.tsx", false},
		{Rooted, "app/[id]/*.tsx", "app/[id]/page.tsx", true},
		{Rooted, `.\src\a.go`, "src/a.go", true},
		{Rooted, "src/**.go", "src/x/a.go", true},
		{Rooted, "src/**", "src", true},
		{Rooted, "src*", "src", true},
		{Rooted, "src/*", "src", false},
		{Rooted, "s*c", "src/x/a.go", true},
		{Rooted, "{{name}}/*.py", "{{name}}/a.py", true},
		{Files, "*.[ch]", "lib/a.h", true},
		{Files, " a.go", " a.go", true},
		{Files, "a", "a\nb.go", false},
		{Files, "*.go", "src/a.go", true},
		{Files, "main.go", "cmd/main.go", false},
		{Ignore, "license", "license/check.go", false},
		{Ignore, "docs/", "docs/a/b.go", true},
		{Ignore, "LICENSE", "vendor/x/LICENSE", true},
	} {
		if got := c.build([]string{c.pattern}).Match(c.path); got != c.want {
			t.Errorf("%q on %q = %v, want %v", c.pattern, c.path, got, c.want)
		}
	}
}

func TestANameThatAListCutsInTwo(t *testing.T) {
	for _, path := range []string{"src/a\nb.go", "src/a,b.go"} {
		if !Files([]string{"src/a", "b.go"}).Match(path) {
			t.Errorf("%q is not matched", path)
		}
	}
}
