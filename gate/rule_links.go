package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
)

// droppedCommit holds a commit to the COMMIT fields of the entries that stay, since each of them guards a fix.
// An id may give way to another, as it must after a rebase; a reviewer is shown that too.
func (j *judge) droppedCommit() *Problem {
	dropped := func(edit EntryEdit) []string {
		kept := edit.New.CommitIDs()
		return slices.DeleteFunc(edit.Old.CommitIDs(), func(id string) bool {
			return slices.ContainsFunc(kept, func(k string) bool { return strings.HasPrefix(k, id) || strings.HasPrefix(id, k) })
		})
	}
	if j.replaysHistory() || len(j.Parents) == 0 {
		return nil
	}
	for _, edit := range j.compareLogs(j.Parents[0].Log, j.Log).Edited {
		ids, e, reason := dropped(edit), edit.New, j.Message.Reason(loosensGate)
		if len(ids) == 0 {
			continue
		}
		if len(e.CommitIDs()) < len(edit.Old.CommitIDs()) && !j.names(e) && reason == "" {
			return &Problem{
				Rule: RuleUndo, File: e.File.Path, Line: e.Line,
				Message: fmt.Sprintf("this commit drops the link from %q to its fix\n  %s: %s", brief(e.Area), entry.FieldCommit, ids[0]),
				Hints:   []string{"keep it; to drop it on purpose, put " + MarkerFor(e) + " in the commit message"},
			}
		}
		j.gaveUp(fmt.Sprintf("the COMMIT %s of %q", ids[0], brief(e.Area)), reason)
	}
	return nil
}
