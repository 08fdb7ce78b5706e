package worknotes

import (
	"strings"
	"testing"
)

func TestWithTrailers(t *testing.T) {
	const link, scissors = "Ailog-Entry: n1\n", "# ------------------------ >8 ------------------------\n"
	for _, c := range []struct{ raw, message, want string }{
		{"fix: it", "fix: it", "fix: it\n\n" + link},
		{"#12 it\n", "#12 it\n", "#12 it\n\n" + link},
		{"it\r\n", "it\r\n", "it\r\n\r\nAilog-Entry: n1\r\n"},
		{"it\n\nsee this: that\n", "it\n\nsee this: that\n", "it\n\nsee this: that\n\n" + link},
		{"it\n\nAcked-by: a\n\n# help\n", "it\n\nAcked-by: a\n", "it\n\nAcked-by: a\n" + link + "\n# help\n"},
		{"it\n" + scissors + " it\n", "it\n", "it\n\n" + link + scissors + " it\n"},
		{"it\n\nAilog-Entry: n12\n", "it\n\nAilog-Entry: n12\n", "it\n\nAilog-Entry: n12\n" + link},
		{"it\n\n" + link, "it\n\n" + link, "it\n\n" + link},
		{"\n# help\n", "", "\n# help\n"},
		{"\nSigned-off-by: a\n", "Signed-off-by: a\n", "\nSigned-off-by: a\n"},
	} {
		if got := withTrailers(c.raw, c.message, []string{"n1"}); got != c.want {
			t.Errorf("%q became %q, want %q", c.raw, got, c.want)
		}
	}
}

func TestOnlyPlainIDsAreLinked(t *testing.T) {
	for id, want := range map[string]bool{"550e8400-e29b-41d4-a716-446655440000": true, "a\nNot-A-Fix: b": false, "a (AREA: b) c": false, strings.Repeat("a", 65): false} {
		if plainID(id) != want {
			t.Errorf("plainID(%q) = %v", id, !want)
		}
	}
}
