package packlint

import (
	"fmt"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	const valid = "## Decisions\n### One\nStatus: directed\nTouches: (unspecified)\n"
	for source, want := range map[string]string{
		valid:                    "",
		valid + "<<<<<<< ours\n": "5 error conflict;",
		valid + "\nSee redis://:" + "s3cretPw9@db\n": "6 error secret;",
		valid + "```\n":                       "5 warning open-fence;",
		strings.ReplaceAll(valid, "\n", "\r"): "1 error not-a-pack;",
		valid + valid:                         "6 warning duplicate;",
		valid + "### Two\nStatus: maybe\n":    "5 warning decision-status;5 warning decision-touches;",
	} {
		var got strings.Builder
		for _, f := range Check("a.md", source) {
			fmt.Fprintf(&got, "%d %s %s;", f.Line, f.Severity, f.Rule)
		}
		if got.String() != want {
			t.Errorf("%q: got %q, want %q", source, got.String(), want)
		}
	}
}
