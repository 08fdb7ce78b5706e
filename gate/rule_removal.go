package gate

import (
	"fmt"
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
		p.Hints = append(p.Hints, "if one was only reworded, change its AREA in a commit of its own")
	}
	return p
}
