package merge3

import (
	"slices"
	"strings"
	"testing"
)

// FuzzText checks that a merge keeps each line that a side added.
func FuzzText(f *testing.F) {
	f.Add("a\nb\nc\n", "x\na\nb\nc\n", "a\nb\ny")
	f.Add("a\r\n", "b\r\n", "\xff\r\n")
	f.Fuzz(func(t *testing.T, base, ours, theirs string) {
		merged, clean := Text(base, ours, theirs)
		if swapped, cleanSwapped := Text(base, theirs, ours); clean != cleanSwapped || (clean && merged != swapped) {
			t.Errorf("one way gives %q, the other %q", merged, swapped)
		}
		old := strings.SplitAfter(base, "\n")
		for _, line := range append(strings.SplitAfter(ours, "\n"), strings.SplitAfter(theirs, "\n")...) {
			if !slices.Contains(old, line) && !strings.Contains(merged, line) {
				t.Errorf("%q is not in %q", line, merged)
			}
		}
	})
}
