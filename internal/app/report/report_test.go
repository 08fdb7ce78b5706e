package report

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/app/journal"
	"github.com/errlog-dev/errlog/internal/dev/testenv"
)

const hostile = `</td></script><img src="http://127.0.0.1:1/x" onerror="console.error(1)">`

// sample has a row of each sort, and enough past fixes for a second page of the table.
func sample(since string) *Report {
	rows := []*Row{
		{ID: "a1", Kind: Logged, Date: "2026-09-01", Title: "total is off", Status: "FIXED", Files: []string{"shop/cart/total.py", "shop/tax.py"},
			Seen: []string{"2026-12-02"}, State: undo.InPlace, Guard: Proved},
		{ID: "b2", Kind: Logged, Date: "2026-10-01", Title: hostile, Cause: hostile, Status: "OPEN", Files: []string{hostile}, stale: true},
		{ID: "c3", Kind: Logged, Date: "2026-12-30", Title: "login loops", Status: "OPEN"},
		{ID: "d4", Kind: Logged, Date: "2026-08-01", Title: "tax is doubled", Status: "FIXED", Files: []string{"shop/tax.py"},
			State: undo.Undone, Guard: Unguarded, TakenOut: &TakenOut{Commit: Commit{ID: "abc", Date: "2026-11-05", Subject: hostile}}},
	}
	for i := range 150 {
		rows = append(rows, &Row{ID: fmt.Sprint("f", i), Kind: Past, Date: "2026-07-01", Title: fmt.Sprint("fix crash ", i), Status: "FIXED",
			Files: []string{fmt.Sprintf("lib%d/part.c", i%2)}, State: undo.Rewritten, Guard: Tested})
	}
	r := &Report{Project: "shop", Since: since}
	r.summarize(rows, []exemption{{"2026-11-05", "Not-A-Fix"}}, time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC))
	return r
}

func ids(rows []*Row) (list string) {
	for _, r := range rows {
		list += r.ID + " "
	}
	return strings.TrimSpace(list)
}

func TestSummary(t *testing.T) {
	r := sample("")
	a := r.Attention
	if got := strings.Join([]string{ids(a.Undone), ids(a.CameBack), ids(a.OldOpen), ids(a.Stale)}, ","); got != "d4,a1,b2,b2" {
		t.Errorf("attention: %s", got)
	}
	if want := (Held{Fixes: 152, Past: 150, InPlace: 1, Rewritten: 150, Undone: 1, Proved: 1, Tested: 150, Unguarded: 1}); r.Held != want {
		t.Errorf("held: %+v", r.Held)
	}
	if shop := r.HotSpots.Children[2]; shop.Path != "shop" || shop.Fixes != 2 || shop.Recurrences != 1 || shop.Children[1].Path != "shop/cart/total.py" {
		t.Errorf("hot spot: %+v", shop)
	}
	want := "[{2026-07 0 150 0 map[]} {2026-08 1 0 0 map[]} {2026-09 1 0 0 map[]} {2026-10 0 0 0 map[]} {2026-11 0 0 0 map[Not-A-Fix:1]} {2026-12 0 0 1 map[]}]"
	if got := fmt.Sprint(r.Months); got != want {
		t.Errorf("months: %s", got)
	}
}

func TestSinceKeepsWhatStillNeedsAttention(t *testing.T) {
	r := sample("2026-12-01")
	if ids(r.Entries) != "c3 a1" || len(r.Months) != 1 || ids(r.Attention.OldOpen) != "b2" || ids(r.Attention.Undone) != "d4" {
		t.Errorf("entries %s, months %v, attention %v", ids(r.Entries), r.Months, r.Attention)
	}
}

func TestTextStaysText(t *testing.T) {
	var page strings.Builder
	if err := sample("").WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(page.String(), "<img") || !strings.Contains(page.String(), "&lt;img") {
		t.Error("an entry's text became markup, or was lost")
	}
}

func TestOutcomes(t *testing.T) {
	at := time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)
	var events []journal.Event
	for _, e := range []string{"stopped marker p1", "stopped lint p1", "passed - p1", "stopped undo p2", "exempted - p2", "stopped undo p3", "stopped test p4", "denied - -"} {
		words := strings.Fields(e)
		events = append(events, journal.Event{Time: at, Kind: journal.Kind(words[0]), Rule: words[1], ID: words[2]})
	}
	a := activityOf(events, "", map[string]time.Time{"p1": at, "p3": at.Add(time.Minute), "p4": at.Add(-time.Minute)})
	const day = "2027-01-04"
	want := []Stop{{day, "marker", 2, Mended}, {day, "undo", 1, Exempted}, {day, "undo", 1, Bypassed}, {day, "test", 1, Dropped}}
	if !slices.Equal(a.Stopped, want) || a.Denials != 1 {
		t.Errorf("got %+v", a)
	}
}

func TestSite(t *testing.T) {
	for remote, want := range map[string]string{
		"git@github.com:o/r.git":                  "https://github.com/o/r/commit/abc",
		"https://user:token@gitlab.com/g/s/r.git": "https://gitlab.com/g/s/r/-/commit/abc",
		"ssh://git@ssh.github.com:443/o/r":        "https://github.com/o/r/commit/abc",
		"https://bitbucket.org/o/r/":              "https://bitbucket.org/o/r/commits/abc",
		"https://github.com.example.org/o/r":      "",
		"/srv/git/r.git":                          "",
	} {
		if got := siteOf(remote).commit("abc"); got != want {
			t.Errorf("%s: got %q", remote, got)
		}
	}
}

func TestBoxesAreToScale(t *testing.T) {
	testenv.SeedRapid()
	rapid.Check(t, func(t *rapid.T) {
		weights := rapid.SliceOfN(rapid.IntRange(1, 500), 1, 30).Draw(t, "weights")
		total := 0
		for _, w := range weights {
			total += w
		}
		for i, b := range partition(Box{0, 0, 100, 100}, weights) {
			if math.Abs(b.W*b.H/100-percent(weights[i], total)) > 0.001 || b.X+b.W > 100.001 || b.Y+b.H > 100.001 {
				t.Fatalf("box %d is %+v", i, b)
			}
		}
	})
}

func TestAMistypedYearAddsOneMonth(t *testing.T) {
	months := monthsOf(nil, []exemption{{date: "0207-01-01"}, {date: "2027-01-01"}, {date: "2027-03-01"}}, "")
	if len(months) != 4 || months[2].Month != "2027-02" {
		t.Errorf("got %d months, want 0207-01 and the first three of 2027", len(months))
	}
}
