// Package undo tells whether a change takes an earlier fix out again. It works
// on the lines that carry meaning, and does no I/O.
package undo

import (
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/errlog-dev/errlog/internal/text/pathmatch"
)

// MaxFile is the size past which a file is taken for data, and not compared.
const MaxFile = 1 << 20

// Key stands for a line without its white space and comment. Its low byte is
// the line's length, since a long line is better evidence than a short one.
// Zero is the edge of the file.
type Key uint64

func (k Key) weight() int { return int(k & 0xff) }

type line struct {
	key    Key
	number int
	text   string
}

var unguarded = sync.OnceValue(func() pathmatch.Matcher {
	return pathmatch.Ignore([]string{
		"test/", "tests/", "__tests__/", "testdata/", "spec/", "__snapshots__/", "fixtures/", "e2e/",
		"*_test.*", "test_*.*", "tests.py", "conftest.py", "*.test.*", "*.spec.*", "*_spec.rb", "*.snap",
		"__mocks__/", "*.test-d.ts", "*.golden", "tests.rs", "*Test.java", "*Tests.java", "*Test.kt", "*Test.php", "*Tests.cs", "*Tests.swift",
		"*.lock", "*.lockfile", "*-lock.json", "*-lock.yaml", "npm-shrinkwrap.json", "go.sum", "go.work.sum",
		"**/dist/**/*.*js", "*.min.js", "*.min.css", "*js.map", "*.css.map",
	})
})

// Guards reports whether a code file's lines count: those of tests, lock files and bundles do not.
func Guards(path string) bool { return !unguarded().Match(path) }

func isWordByte(b byte) bool {
	return b|0x20-'a' < 26 || b-'0' < 10 || b == '_' || b >= 0x80
}

// linesOf gives a file's lines that carry meaning, between two edges.
func linesOf(name, src string) []line {
	lines := make([]line, 1, strings.Count(src, "\n")+3)
	r, number := newStripper(name, src), 0
	for text := range strings.Lines(src) {
		number++
		if s := r.next(text); len(s) > 0 {
			lines = append(lines, line{Key(xxhash.Sum64(s)<<8 | uint64(min(len(s), 0xff))), number, text})
		}
	}
	return append(lines, line{})
}

// differing trims what two versions share at both ends, down to one line of each end.
func differing(a, b []line) (_, _ []line) {
	for len(a) > 2 && len(b) > 2 && a[1].key == b[1].key {
		a, b = a[1:], b[1:]
	}
	for len(a) > 2 && len(b) > 2 && a[len(a)-2].key == b[len(b)-2].key {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}
