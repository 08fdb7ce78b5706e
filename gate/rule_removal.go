package gate

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/internal/text"
)

// RuleRemoval is broken by a commit that drops entries without saying why.
const RuleRemoval Rule = "removal"

func (j *judge) removal() *Problem {
	var lost []*entry.Entry
	var from Parent // the first that loses any
	listed := map[string]bool{}
	for i, entries := range givenUp(j, func(from, to Parent) []*entry.Entry { return j.compareLogs(from.Log, to.Log).Lost }) {
		if len(lost) == 0 {
			from = j.Parents[i]
		}
		lost = append(lost, slices.DeleteFunc(slices.Clone(entries), func(e *entry.Entry) bool { return listed[e.ID()] })...)
		for _, e := range entries {
			listed[e.ID()] = true
		}
	}
	reason := j.Message.Reason("Removes-Entry")
	if len(lost) > 0 && reason == "" && !j.Message.IsRevert() {
		return j.removed(lost, from)
	}
	for _, e := range lost {
		j.gaveUp("the entry "+e.Label(), reason)
	}
	if len(lost) > 0 && !j.Message.IsRevert() {
		j.exempt("Removes-Entry: " + reason)
	}
	return nil
}

func (j *judge) removed(lost []*entry.Entry, from Parent) *Problem {
	const trailer = `say why they go in a "Removes-Entry: <reason>" trailer`
	path := lost[0].File.Path
	p := &Problem{Rule: RuleRemoval, File: path, Message: "the log would lose:" + Choices(lost), Hints: []string{
		"put them back (errlog archive moves old ones aside), or " + trailer,
		fmt.Sprintf("to see them: git show %.8s:%s", from.ID, text.ShellQuote(path)),
	}}
	switch had, has := from.Log.Len(), j.Log.Len(); {
	case j.isMerge():
		p.Message = "this merge would lose entries that a parent has:" + Choices(lost)
		p.Hints[0] = "keep the entries of both sides, or " + trailer
	case has < had:
		p.Message = fmt.Sprintf("the log would go from %s to %d, and lose:%s", text.Count(had, "entry", "entries"), has, Choices(lost))
	default:
		p.Hints = append(p.Hints, "if one was only reworded, change its AREA in one commit and its ERROR and CAUSE in another")
	}
	return p
}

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
