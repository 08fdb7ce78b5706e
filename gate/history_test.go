package gate

import (
	"fmt"
	"strings"
	"testing"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate/undo"
)

// logWith makes a log of entries that are written "date|area|error|cause|more fields".
func logWith(entries ...string) entry.Log {
	var src strings.Builder
	for _, e := range entries {
		f := strings.Split(e+"|", "|")
		fmt.Fprintf(&src, "[2027-01-0%s] AREA: %s\n  ERROR: %s\n  CAUSE: %s\n  %s\n\n", f[0], f[1], f[2], f[3], f[4])
	}
	return entry.Log{entry.Parse("errors.txt", src.String())}
}

// linkTo makes the nth commit, which replaces one line of a file with another.
func linkTo(n int, message string, log entry.Log, from, to string) *Link {
	l := LinkOf(commitID(n), ParseMessage(message))
	l.Files = []string{"a.go"}
	l.Fix = undo.NewFix([]Edit{{OldPath: "a.go", Path: "a.go", Old: "start()\n" + from + "\nend()\n", New: "start()\n" + to + "\nend()\n"}})
	l.Bind(log, log)
	return l
}

func TestALinkFollowsItsEntry(t *testing.T) {
	const twin = "1|tax is off|a cent|an old rate"
	link := linkTo(0, "fix: round (AREA: total)", logWith("1|total is off|a cent|rounding", twin), "bad()", "good()")
	for want, today := range map[string][]string{
		"total is off":  {"1|total is off|a cent|rounding", "2|total|none|a later one"},
		"Total: is off": {"1|Total: is off|other words|another cause"},
		"sums drift":    {twin, "1|sums drift|a cent|another cause"},
		"moved":         {twin, "3|moved|a cent|rounding"},
		"TOTAL IS OFF":  {"3|TOTAL IS OFF|other words|another cause"},
		"":              {twin, "2|total|a cent|a later one"},
	} {
		h, got := NewHistory([]*Link{link}, logWith(today...)), ""
		for _, f := range h.Fixes(nil) {
			got += f.Entry.Area
		}
		if got != want || h.MissesEntries() != (want == "") {
			t.Errorf("in %q the fix is of %q, want %q", today, got, want)
		}
	}
}

func TestWhatHistorySaysOfAnEntry(t *testing.T) {
	const marker = " (AREA: total is off)"
	log := logWith("1|total is off|a cent|rounding")
	fix := linkTo(0, "fix: round"+marker, log, "sum(round(prices))", "round(sum(prices))")
	undone := linkTo(1, "refactor: as before"+marker, log, "round(sum(prices))", "sum(round(prices))")
	again := linkTo(2, "fix: exactly"+marker, log, "sum(round(prices))", "exact_total(prices)")
	revert := linkTo(3, "Revert \"it\"\n\nThis reverts commit "+commitID(0)+".", log, "round(sum(prices))", "sum(round(prices))")
	for want, links := range map[string][]*Link{
		"fixed by c0ffee00":                        {fix},
		"fixed by c0ffee00, taken out by c0ffee01": {fix, undone},
		"fixed by c0ffee02":                        {fix, undone, again},
		"fixed by c0ffee00, taken out by c0ffee03": {fix, revert},
	} {
		if got := Outcomes(NewHistory(links, log).Fixes(nil))[&log[0].Entries[0]].Describe(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	reopened := logWith("1|total is off|a cent|rounding|SEEN: 2027-02-01")
	if got := Outcomes(NewHistory([]*Link{fix}, reopened).Fixes(nil)); len(got) > 0 {
		t.Errorf("an error that came back is shown as %v", got)
	}
}

func TestPastFixes(t *testing.T) {
	fix := linkTo(0, "Fix the total", nil, "sum(round(prices))", "round(sum(prices))")
	revert := linkTo(1, "Revert \"Fix the total\"\n\nThis reverts commit "+commitID(0)+".", nil, "round(sum(prices))", "sum(round(prices))")
	reapply := linkTo(2, "Reapply \"Fix the total\"\n\nThis reverts commit "+commitID(1)+".", nil, "sum(round(prices))", "round(sum(prices))")
	byButton := linkTo(3, "Revert \"Fix the total\" (#9)", nil, "round(sum(prices))", "sum(round(prices))")
	for name, test := range map[string]struct {
		links []*Link
		log   entry.Log
		want  int
	}{
		"alone":                {[]*Link{fix}, nil, 1},
		"reverted":             {[]*Link{fix, revert}, nil, 0},
		"reapplied":            {[]*Link{fix, revert, reapply}, nil, 1},
		"reverted with no id":  {[]*Link{fix, byButton}, nil, 0},
		"linked by COMMIT":     {[]*Link{fix}, logWith("1|total|a cent|rounding|COMMIT: " + commitID(0)), 0},
		"a typo":               {[]*Link{linkTo(0, "Fix a typo", nil, "say(totl)", "say(total)")}, nil, 0},
		"a change to comments": {[]*Link{linkTo(0, "Fix the total", nil, "// one", "// two")}, nil, 0},
	} {
		if got := NewHistory(test.links, test.log).PastFixes(nil); len(got) != test.want {
			t.Errorf("%s: %d past fixes, want %d", name, len(got), test.want)
		}
	}
}
