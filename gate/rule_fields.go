package gate

// This file holds a commit to the fields with which an entry protects something.

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
)

// guardedField is a field whose values an entry may lose only on purpose.
type guardedField struct {
	name string
	rule Rule
	// refusal takes the entry's AREA, and noun is what a reviewer's flag calls a value.
	refusal, noun string
	// lost lists the values that an edit drops. If they are replaced, that is only flagged.
	lost func(j *judge, parent string, edit EntryEdit) (values []string, replaced bool)
}

var guardedFields = []guardedField{
	{entry.FieldForbid, RuleForbid, "a pattern that %q forbids", "FORBID", lostPatterns},
	{entry.FieldTest, RuleTest, "a TEST of %q", "test", lostTests},
	{entry.FieldCommit, RuleUndo, "the link from %q to its fix", "COMMIT", lostCommits},
}

// lostValue is one value that an entry has lost.
type lostValue struct {
	entry    *entry.Entry
	field    *guardedField
	value    string
	replaced bool
}

func (j *judge) fields() *Problem {
	successor := map[*entry.Entry]*entry.Entry{}
	for _, parent := range j.Parents {
		for _, edit := range j.compareLogs(parent.Log, j.Log).Edited {
			successor[edit.Old] = edit.New
		}
	}
	reason := j.Message.Reason(loosensGate)
	seen := map[lostValue]bool{} // each parent of a merge may have had it
	for _, lost := range slices.Concat(givenUp(j, j.lostValues)...) {
		e := successor[lost.entry]
		lost.entry = e
		if seen[lost] {
			continue
		}
		seen[lost] = true
		if !lost.replaced && !j.names(e) && reason == "" && !j.Message.IsRevert() {
			return &Problem{
				Rule: lost.field.rule, File: e.File.Path, Line: e.Line,
				Message: fmt.Sprintf("this commit drops "+lost.field.refusal+"\n  %s: %s", brief(e.Area), lost.field.name, brief(lost.value)),
				Hints:   []string{"keep it; to drop or change it on purpose, put " + MarkerFor(e) + " in the commit message"},
			}
		}
		j.gaveUp(fmt.Sprintf("the %s %s of %q", lost.field.noun, brief(lost.value), brief(e.Area)), reason)
	}
	return nil
}

func (j *judge) lostValues(from, to Parent) []lostValue {
	var list []lostValue
	for _, edit := range j.compareLogs(from.Log, to.Log).Edited {
		for i, field := range guardedFields {
			values, replaced := field.lost(j, from.ID, edit)
			for _, value := range values {
				list = append(list, lostValue{edit.Old, &guardedFields[i], value, replaced})
			}
		}
	}
	return list
}

func lostPatterns(_ *judge, _ string, edit EntryEdit) (lost []string, replaced bool) {
	for _, pattern := range edit.Old.Forbid {
		// One that does not compile never forbade anything, and lint asks to have it mended.
		if _, err := regexp.Compile(pattern); err == nil && pattern != "" && !slices.Contains(edit.New.Forbid, pattern) {
			lost = append(lost, pattern)
		}
	}
	return lost, false
}

func lostTests(j *judge, parent string, edit EntryEdit) (lost []string, replaced bool) {
	had, kept := edit.Old.Tests(), edit.New.Tests()
	for _, t := range had {
		same := func(k entry.Test) bool { return covers(k, t.Path, t.Name) || covers(t, k.Path, k.Name) }
		if slices.ContainsFunc(kept, same) || !j.hasTest(parent, t) {
			continue
		}
		// Another may take its place where the commit edits its file, and so may have renamed or moved it.
		edited := j.isMerge() || slices.ContainsFunc(j.Changes, func(c Change) bool { return c.OldPath == t.Path })
		if len(kept) < len(had) || !edited {
			lost = append(lost, t.ID())
		}
	}
	return lost, false
}

// lostCommits lets one id stand in for another, as it must after a rebase.
func lostCommits(_ *judge, _ string, edit EntryEdit) (lost []string, replaced bool) {
	had, kept := edit.Old.CommitIDs(), edit.New.CommitIDs()
	for _, id := range had {
		if !slices.ContainsFunc(kept, func(k string) bool { return strings.HasPrefix(k, id) || strings.HasPrefix(id, k) }) {
			lost = append(lost, id)
		}
	}
	return lost, len(kept) >= len(had)
}
