package errorlog

import (
	"slices"
	"strings"
	"testing"

	"github.com/errlog-dev/errlog/entry"
)

// FuzzInput checks that what add accepts on standard input reads back from the log as one entry, unchanged.
func FuzzInput(f *testing.F) {
	f.Add("area\r\nerror\r\ncause\r\n")
	f.Add(`[{"area":"a","error":"e\n[2020-01-01] AREA: b\n==========","cause":"c","files":"a, b","tried":["x\n  FIX: y"],"forbid":["a"],"lesson":"l"}]`)
	f.Fuzz(func(t *testing.T, input string) {
		drafts, _ := FromJSON(strings.NewReader(input), "the input")
		if v, err := FromLines(strings.NewReader(input)); err == nil {
			drafts = append(drafts, v)
		}
		for _, v := range drafts {
			if v.Date, v.Status = "2027-01-02", entry.Open; v.Normalize() != nil || v.Area == "" {
				continue
			}
			written := v.Format("\n")
			if got := slices.Collect(entry.Log{entry.Parse("errors.txt", written)}.All()); len(got) != 1 || !got[0].Equal(&v) {
				t.Errorf("%+v does not read back from %q", v, written)
			}
		}
	})
}
