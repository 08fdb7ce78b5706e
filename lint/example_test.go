package lint_test

import (
	"fmt"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/lint"
)

func Example() {
	log := entry.Log{entry.Parse("errors.txt", `[2027-01-02] AREA: total is off
  ERROR: a cent too much
  FIX: (pending)
  STATUS: FIXED.
`)}
	for _, finding := range lint.Check(log, []string{entry.Open, entry.Fixed}) {
		fmt.Println(finding)
	}
	// Output:
	// errors.txt:1: error: "total is off" has no CAUSE [missing-field]
	// errors.txt:3: warning: "total is off" is FIXED, but its FIX is still pending [pending-fix]
}
