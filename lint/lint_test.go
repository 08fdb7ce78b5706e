package lint

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/dev/testenv"
)

func init() { testenv.SeedRapid() }

func TestASoundVersionHidesNoError(t *testing.T) {
	const block = "[2027-01-02] AREA: total is off\n  ERROR: a cent\n  CAUSE: rounding\n  FIX: round once\n  STATUS: FIXED.\n\n"
	clean := entry.Parse("errors.txt", "My log\n\n"+strings.Repeat(block, 6)+"the end\n")
	faults := []string{"", "\n", "\x00", "\n<<<<<<< HEAD\n", "\n  FORBID: (\n", " ghp_" + strings.Repeat("aB3x", 9) + " ", "\n[always] AREA: bare\n", block}
	failing := 0
	rapid.Check(t, func(t *rapid.T) {
		from := rapid.IntRange(0, len(clean.Text)).Draw(t, "from")
		to := min(len(clean.Text), from+rapid.IntRange(0, 40).Draw(t, "cut"))
		log := entry.Log{entry.Parse("errors.txt", clean.Text[:from]+rapid.SampledFrom(faults).Draw(t, "fault")+clean.Text[to:])}
		want := Errors(log, nil)
		if failing += len(want); !slices.Equal(Errors(log, clean), want) {
			t.Fatalf("got %v, want %v", Errors(log, clean), want)
		}
	})
	if failing == 0 {
		t.Error("no version had an error")
	}
}
