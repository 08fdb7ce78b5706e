package lessons_test

import (
	"fmt"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/lessons"
)

func ExampleFind() {
	const cause = "each line is rounded before the sum"
	found := lessons.Find([]*entry.Values{
		{Date: "2027-01-02", Area: "invoice is a cent off", Cause: cause, Fix: "round once, at the end"},
		{Date: "2027-02-11", Area: "tax report disagrees", Cause: cause},
		{Date: "2027-02-12", Area: "login page is blank", Cause: "a misspelt template name"},
	})
	for _, l := range found {
		fmt.Printf("%d times: %s\n", l.Times, l.Lesson)
	}
	// Output:
	// 2 times: Watch for this: each line is rounded before the sum. What worked: round once, at the end.
}
