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
	now := j.Log.Len()
	if len(j.Parents) == 0 || slices.ContainsFunc(j.Parents, func(p Parent) bool { return p.Log.Len() <= now }) {
		return nil
	}
	// A merge answers only for entries that every parent still had.
	kept := ids(j.Log)
	var others []map[string]int
	for _, parent := range j.Parents[1:] {
		others = append(others, ids(parent.Log))
	}
	var lost []*entry.Entry
	for e := range j.Parents[0].Log.All() {
		id := e.ID()
		kept[id]--
		if kept[id] < 0 && !slices.ContainsFunc(others, func(had map[string]int) bool { return had[id] == 0 }) {
			lost = append(lost, e)
		}
	}
	switch reason := j.Message.Trailer("Removes-Entry"); {
	case len(lost) == 0, j.Message.IsRevert():
		return nil
	case reason != "":
		return j.exempt("Removes-Entry: " + reason)
	}
	return &Problem{
		Rule: RuleRemoval, File: lost[0].File.Path,
		Message: fmt.Sprintf("the log would go from %s to %d, and lose:%s", text.Count(j.Parents[0].Log.Len(), "entry", "entries"), now, Choices(lost)),
		Hints:   []string{`put them back (errlog archive moves old ones aside), or say why they go in a "Removes-Entry: <reason>" trailer`},
	}
}

func ids(log entry.Log) map[string]int {
	counts := map[string]int{}
	for e := range log.All() {
		counts[e.ID()]++
	}
	return counts
}
