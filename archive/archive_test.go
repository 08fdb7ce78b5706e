package archive

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/dev/testenv"
)

func init() { testenv.SeedRapid() }

var cutoff = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)

func anyLog(t *rapid.T) entry.Log {
	n := 0
	anyEntry := func() string {
		n++
		v := entry.Values{
			Date:   rapid.SampledFrom([]string{"2026-01-01", "2026-06-01", "2026-06-02", "always", "soon"}).Draw(t, "date"),
			Status: rapid.SampledFrom([]string{entry.Fixed, entry.Fixed, entry.Open}).Draw(t, "status"),
			Area:   rapid.SampledFrom([]string{"same", fmt.Sprint("area ", n)}).Draw(t, "area"),
			Error:  fmt.Sprint("error\n==========\n", n), Cause: "cause",
		}
		return v.Format("\n")
	}
	var main string
	for range rapid.IntRange(0, 12).Draw(t, "pieces") {
		main += rapid.SampledFrom([]string{
			anyEntry(), anyEntry(), "\n", "prose\n", "==========\n",
			"==========\n5) TO ADD A NEW ENTRY\n==========\n", "==========\nARCHIVED ENTRIES\n==========\n",
		}).Draw(t, "piece")
	}
	if rapid.Bool().Draw(t, "CRLF") {
		main = strings.TrimSpace(strings.ReplaceAll(main, "\n", "\r\n"))
	}
	log := entry.Log{entry.Parse("errors.txt", main)}
	for i := range rapid.IntRange(0, 3).Draw(t, "files") {
		log = append(log, entry.Parse(fmt.Sprint("errors.d/", i, ".txt"), anyEntry()))
	}
	return log
}

// carryOut makes the first n changes, as a run that is killed does.
func carryOut(log entry.Log, changes []Change) entry.Log {
	log = slices.Clone(log)
	for _, c := range changes {
		log[slices.Index(log, c.File)] = entry.Parse(c.File.Path, string(c.Data))
	}
	return log
}

func TestArchivingConservesEntries(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := anyLog(t)
		run := func(log entry.Log) Plan {
			plan, err := New(log, "errors.txt", cutoff)
			if err != nil {
				t.Fatal(err)
			}
			return plan
		}
		changes := run(before).Changes
		killed := carryOut(before, changes[:rapid.IntRange(0, len(changes)).Draw(t, "written")])
		after := carryOut(killed, run(killed).Changes)

		if !after.Holds(slices.Collect(before.All())) || strings.Count(after[0].Text, "prose") != strings.Count(before[0].Text, "prose") {
			t.Fatalf("%q became %q", before[0].Text, after[0].Text)
		}
		for e := range after.All() {
			if old := e.Status == entry.Fixed && (e.Date == "2026-01-01" || e.Date == "2026-06-01"); old && (!e.Archived || e.File != after[0]) {
				t.Fatalf("%s was left in %q", e.Area, e.File.Text)
			}
		}
		if again := run(after); len(again.Changes) > 0 {
			t.Fatalf("a second run moves %d", len(again.Moved))
		}
	})
}

// TestStrayLinesGarbleNothing covers the plans that are not read back, too.
func TestStrayLinesGarbleNothing(t *testing.T) {
	refused := 0
	rapid.Check(t, func(t *rapid.T) {
		const fields = "] AREA: a\n  ERROR: e\n  CAUSE: c\n  STATUS: "
		pieces := rapid.SliceOfN(rapid.SampledFrom([]string{
			"[2026-01-01" + fields + "FIXED\n", "[2026-01-02" + fields + "OPEN\n", "[2026-01-03] AREA: b\nERROR: e\n", "\n", "prose\n",
			"      deep\n", "  LESSON: stray\n", "  ERROR: stray\n", "   5) TO ADD A NEW ENTRY\n", "==========\n", "==========\nARCHIVED ENTRIES\n==========\n",
		}), 8, 20).Draw(t, "pieces")
		before := entry.Log{entry.Parse("errors.txt", strings.Join(pieces, ""))}
		plan, err := New(before, "errors.txt", cutoff)
		if err != nil {
			refused++
		} else if after := carryOut(before, plan.Changes); !after.Holds(slices.Collect(before.All())) {
			t.Fatalf("%q became %q", before[0].Text, after[0].Text)
		}
	})
	t.Logf("%d plans were refused", refused)
}
