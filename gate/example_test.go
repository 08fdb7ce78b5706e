package gate_test

import (
	"fmt"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate"
)

func ExampleJudge() {
	policy := gate.NewPolicy(gate.DefaultSettings())
	log := entry.Log{entry.Parse("errors.txt", `[2027-01-02] AREA: total is off by a cent
  ERROR: expected 10.00, got 10.01
  CAUSE: each line is rounded before the sum
  STATUS: OPEN
`)}
	for _, message := range []string{"fix: round once", "fix: round once (AREA: total is off)"} {
		verdict := gate.Judge(&gate.Commit{
			Message: gate.ParseMessage(message),
			Changes: []gate.Change{{OldPath: "invoice.py", Path: "invoice.py"}},
			Log:     log,
		}, policy)
		if verdict.OK() {
			fmt.Println("passes, as a fix of:", verdict.Entries[0].Area)
		} else {
			fmt.Println("refused:", verdict.Refusal.Message)
		}
	}
	// Output:
	// refused: this fix names no logged error
	// passes, as a fix of: total is off by a cent
}
