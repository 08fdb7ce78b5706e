package archive_test

import (
	"fmt"
	"time"

	"github.com/errlog-dev/errlog/archive"
	"github.com/errlog-dev/errlog/entry"
)

func Example() {
	log := entry.Log{entry.Parse("errors.txt", `[2026-03-01] AREA: total is off
  ERROR: a cent too much
  CAUSE: each line is rounded
  FIX: round once
  STATUS: FIXED.

[2026-03-02] AREA: report is empty
  ERROR: 0 rows
  CAUSE: the filter is in UTC
  STATUS: OPEN.
`)}
	plan, err := archive.New(log, "errors.txt", time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC))
	if err != nil {
		panic(err)
	}
	// A plan writes nothing: saving each change's Data is the caller's part.
	for _, e := range entry.Parse("errors.txt", string(plan.Changes[0].Data)).Entries {
		fmt.Printf("%s: archived %v\n", e.Area, e.Archived)
	}
	// Output:
	// report is empty: archived false
	// total is off: archived true
}
