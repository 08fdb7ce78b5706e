package entry_test

import (
	"fmt"

	"github.com/errlog-dev/errlog/entry"
)

// An edit changes the fields that differ, and leaves every other byte alone.
func Example() {
	file := entry.Parse("errors.txt", `[2027-01-02] AREA: total is off
  ERROR: a cent too much
  CAUSE: each line is rounded
  STATUS: OPEN.
  OWNER: billing
`)
	e := entry.Log{file}.Find("total is off").Named()[0]
	want := e.Values
	want.Overlay(&entry.Values{Fix: "round once", Status: entry.Fixed})
	fmt.Printf("%s", file.Bytes(e.Replace(e.With(&want))))
	// Output:
	// [2027-01-02] AREA: total is off
	//   ERROR: a cent too much
	//   CAUSE: each line is rounded
	//   FIX: round once
	//   STATUS: FIXED.
	//   OWNER: billing
}
