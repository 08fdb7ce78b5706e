package gate

// This file finds the fixes that a commit undoes or rewrites, for the undo rule to judge.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate/undo"
)

// affected is a fix whose lines a commit changes.
type affected struct {
	undo.Finding
	undone    bool         // if not, the commit only rewrites the Lines
	rewritten []undo.Shown // the fix's lines that change, whatever else is found
	inMerge   bool
	parent    string // the one that has the fix
	fix       *Link
	entry     *entry.Entry // nil for a past fix
}

// strength orders what is found: a refusal, then a warning, then a mere rewrite.
func (a affected) strength() int {
	switch {
	case a.Sure:
		return 2
	case a.undone:
		return 1
	}
	return 0
}

// affectedFixes gives one fix for each entry: the one most surely undone, and of those the latest.
func (j *judge) affectedFixes() []affected {
	if j.Fixes == nil || len(j.Parents) == 0 {
		return nil
	}
	if j.isMerge() {
		return strongest(j.lostInMerge())
	}
	parent := j.Parents[0]
	found := j.compare(parent.ID, j.Changes)
	return strongest(j.withEntries(parent, found))
}

// compare holds the changes from a parent against the fixes of every branch. It gives what it finds by the fixes' commits.
func (j *judge) compare(parent string, changes []Change) map[string]affected {
	changes = j.policy.Guarded(changes)
	if len(changes) <= MaxCompared {
		return j.compareAll(parent, changes)
	}
	// The other files matter only to tell whether the lines that go have moved there.
	fixed := map[string]bool{}
	for _, l := range j.Fixes.Touching(oldPaths(changes)) {
		for _, path := range l.Files {
			fixed[path] = true
		}
	}
	if len(j.compareAll(parent, slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return !fixed[c.OldPath] }))) > 0 {
		return j.compareAll(parent, changes)
	}
	j.notApplied(fmt.Sprintf("over %d files changed, so the undo rule looked for each fix only in the files that it was made in", MaxCompared))
	return nil
}

func oldPaths(changes []Change) []string {
	paths := make([]string, len(changes))
	for i, c := range changes {
		paths[i] = c.OldPath
	}
	return paths
}

// readChange reads the contents of some changes from a parent.
func (j *judge) readChange(parent string, changes []Change) *undo.Change {
	return undo.NewChange(j.Repo.Edits(changes), func(path string) string { return j.Repo.File(parent, path) })
}

func (j *judge) compareAll(parent string, changes []Change) map[string]affected {
	change := j.readChange(parent, changes)
	candidates := j.Fixes.Find(change.Keys())
	var holders map[string]int
	if j.isMerge() {
		holders = j.holders(candidates)
	}
	found := map[string]affected{}
	for _, l := range candidates {
		a := affected{fix: l, inMerge: j.isMerge()}
		if a.inMerge && holders[l.Commit] < len(j.Parents) {
			a.Finding, a.undone = change.Loses(l.Fix)
		} else {
			a.Finding, a.undone = change.Undoes(l.Fix)
		}
		// The commit hook says nothing of rewrites, which are too common to spend its time on.
		if j.Stage != Staged {
			a.rewritten = change.Touches(l.Fix)
		}
		if !a.undone {
			a.Finding = undo.Finding{Lines: a.rewritten}
		}
		if slices.ContainsFunc(a.Lines, func(l undo.Shown) bool { return j.reports(l.Path) }) {
			found[l.Commit] = a
		}
	}
	return found
}

// withEntries keeps the fixes that still hold in a parent, once for each of their entries, the latest first.
func (j *judge) withEntries(parent Parent, found map[string]affected) []affected {
	if len(found) == 0 {
		return nil
	}
	log := j.Log
	if j.Message.IsRevert() {
		log = parent.Log // the entry often goes with its fix
	}
	var links []*Link
	for _, a := range found {
		links = append(links, a.fix)
	}
	var list []affected
	for _, f := range j.heldFixes(parent.ID, log, links) {
		a := found[f.Commit]
		a.entry, a.parent = f.Entry, parent.ID
		// Far more commits call themselves a fix than get an entry, so the weakest signs would be too common.
		weak := a.entry == nil && (a.Kind == undo.Deleted || a.Kind == undo.OldLine)
		if weak || (a.Kind == undo.OldLine && !j.isRare(parent.ID, a.Lines)) {
			a.Finding, a.undone = undo.Finding{Lines: a.rewritten}, false
		}
		if len(a.Lines) > 0 {
			list = append(list, a)
		}
	}
	return list
}

// isRare reports whether one of the first few lines is nowhere in a commit. A line that
// the project writes in other places too is one of its idioms, and not the old bug.
func (j *judge) isRare(commit string, lines []undo.Shown) bool {
	return slices.ContainsFunc(lines[:min(len(lines), 3)], func(l undo.Shown) bool {
		code, _, _ := strings.Cut(l.Text, " //")
		code, _, _ = strings.Cut(code, " #")
		return !j.Repo.HasText(commit, strings.TrimSpace(code))
	})
}

// strongest keeps the strongest of each entry, and puts those first. Past fixes come last.
func strongest(list []affected) []affected {
	isPast := map[bool]int{true: 1}
	slices.SortStableFunc(list, func(a, b affected) int {
		return cmp.Or(isPast[a.entry == nil]-isPast[b.entry == nil], b.strength()-a.strength())
	})
	type subject struct {
		entry *entry.Entry
		past  string
	}
	seen := map[subject]bool{}
	return slices.DeleteFunc(list, func(a affected) bool {
		s := subject{entry: a.entry}
		if a.entry == nil {
			s.past = a.fix.Commit
		}
		again := seen[s]
		seen[s] = true
		return again
	})
}
