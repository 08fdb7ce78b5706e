package merge3

import "testing"

func TestText(t *testing.T) {
	for _, c := range []struct {
		base, ours, theirs, want string
		clean                    bool
	}{
		{"a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n", "A\nb\nC\n", true},
		{"a\nb\nc\n", "A\nb\nc\nd\n", "A\nb\nc\n", "A\nb\nc\nd\n", true},
		{"a\nb\nc\n", "b\nc\n", "a\nb\nc\nd", "b\nc\nd", true},
		{"a\nb\nc\n", "a\nX\nc\n", "a\nY\nc\n", "a\n<<<<<<< ours\nX\n=======\nY\n>>>>>>> theirs\nc\n", false},
		{"", "x", "y\r\n", "<<<<<<< ours\r\nx\r\n=======\r\ny\r\n>>>>>>> theirs\r\n", false},
	} {
		if got, clean := Text(c.base, c.ours, c.theirs); got != c.want || clean != c.clean {
			t.Errorf("Text(%q, %q, %q) = %q, %v; want %q, %v", c.base, c.ours, c.theirs, got, clean, c.want, c.clean)
		}
	}
}
