package gate

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/errlog-dev/errlog/entry"
)

// forbidding is one FORBID pattern of an entry.
type forbidding struct {
	entry   *entry.Entry
	pattern string
}

// droppedForbid holds a commit to the FORBID patterns of the entries that stay.
func (j *judge) droppedForbid() *Problem {
	successor := map[*entry.Entry]*entry.Entry{}
	for _, parent := range j.Parents {
		for _, edit := range j.compareLogs(parent.Log, j.Log).Edited {
			successor[edit.Old] = edit.New
		}
	}
	dropped := slices.Concat(givenUp(j, func(from, to Parent) []forbidding {
		var list []forbidding
		for _, edit := range j.compareLogs(from.Log, to.Log).Edited {
			for _, pattern := range edit.Old.Forbid {
				if !slices.Contains(edit.New.Forbid, pattern) && compiles(pattern) {
					list = append(list, forbidding{edit.Old, pattern})
				}
			}
		}
		return list
	})...)
	seen := map[forbidding]bool{} // each parent of a merge may have had it
	for _, d := range dropped {
		e, reason := successor[d.entry], j.Message.Reason(loosensGate)
		if seen[forbidding{e, d.pattern}] {
			continue
		}
		seen[forbidding{e, d.pattern}] = true
		if !j.names(e) && reason == "" && !j.Message.IsRevert() {
			return &Problem{
				Rule: RuleForbid, File: e.File.Path, Line: e.Line,
				Message: fmt.Sprintf("this commit drops a pattern that %q forbids\n  FORBID: %s\n  CAUSE: %s", brief(e.Area), brief(d.pattern), brief(e.Cause)),
				Hints:   []string{"keep it; to drop or change it on purpose, put " + MarkerFor(e) + " in the commit message"},
			}
		}
		j.gaveUp(fmt.Sprintf("the FORBID %s of %q", brief(d.pattern), brief(e.Area)), reason)
	}
	return nil
}

// compiles is false of a pattern that never forbade anything, and that lint asks to have mended.
func compiles(pattern string) bool {
	_, err := regexp.Compile(pattern)
	return err == nil && pattern != ""
}
