package packlint

import (
	"fmt"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	const sound = "## Decisions\n### One\nStatus: directed\nTouches: (unspecified)\n"
	for source, want := range map[string]string{
		sound:                    "",
		sound + "<<<<<<< ours\n": "5 error conflict;",
		sound + "\nSee redis://:" + "s3cretPw9@db\n": "6 error secret;",
		sound + "```\n":                       "5 warning open-fence;",
		strings.ReplaceAll(sound, "\n", "\r"): "1 error not-a-pack;",
		sound + sound:                         "6 warning duplicate;",
		sound + "### Two\nStatus: maybe\n":    "5 warning decision-status;5 warning decision-touches;",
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
