package markdown

import (
	"strings"
	"testing"
)

// covered gives a C for each line in code, and a dot for each other line.
func covered(src string) string {
	code, at, marks := FindCode(src), 0, ""
	for line := range strings.Lines(src) {
		if code.Covers(at) {
			marks += "C"
		} else {
			marks += "."
		}
		at += len(line)
	}
	return marks
}

func TestFindCode(t *testing.T) {
	for _, c := range []struct {
		src, want string
		unclosed  int
	}{
		{"a\n```sh\nb\n```\nc\n", ".CCC.", 0},
		{"\ufeff~~~\r\n```\r\n~~~\r\nc", "CCC.", 0},
		{"````\n```\n````\n  ```\n  ````\n", "CCCCC", 0},
		{"```a``` b\nc\n", "..", 0},
		{"a\n```\n~~~\nb\n~~~\n", "..CCC", 2},
	} {
		if got := covered(c.src); got != c.want || FindCode(c.src).Unclosed != c.unclosed {
			t.Errorf("%q: got %s and line %d, want %s and line %d", c.src, got, FindCode(c.src).Unclosed, c.want, c.unclosed)
		}
	}
}

func FuzzFindCode(f *testing.F) {
	f.Add("```\n~~~\n```\n~~~")
	f.Fuzz(func(t *testing.T, src string) {
		if marks := "." + covered(src) + "."; strings.Contains(marks, ".C.") {
			t.Errorf("a block of one line: %s", marks)
		}
	})
}
