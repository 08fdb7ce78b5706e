package check

import (
	"testing"
	"time"

	"github.com/errlog-dev/errlog/gate"
	"github.com/errlog-dev/errlog/internal/sys/git"
)

func TestLooksAmended(t *testing.T) {
	head := &git.Commit{Time: 1000, Message: "fix: a\n"}
	for name, test := range map[string]struct {
		subject, authorDate, committerDate string
		now                                int64
		want                               bool
	}{
		"a later commit":              {"fix: a", "@1060 +0000", "", 1060, false},
		"a later amend":               {"fix: b", "@1000 +0100", "", 1060, true},
		"a commit in the same second": {"fix: b", "@1000 +0000", "", 1000, false},
		"an amend in the same second": {"fix: a", "@1000 +0000", "", 1000, true},
		"dates that a script fixes":   {"fix: b", "@1000 +0000", "@1000 +0000", 1060, false},
	} {
		t.Setenv("GIT_COMMITTER_DATE", test.committerDate)
		if got := looksAmended(head, gate.ParseMessage(test.subject), test.authorDate, time.Unix(test.now, 0)); got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
