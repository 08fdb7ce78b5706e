package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/entry"
	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

// RuleUndo is broken by a change that takes a logged fix out.
const RuleUndo Rule = "undo"

// MaxCompared is the number of changed files past which a commit is a sweep or
// an import, and its lines are not compared with fixes.
const MaxCompared = 2000

// Guarded lists the changes whose contents the undo rule reads.
func (p *Policy) Guarded(changes []Change) []Change {
	list := slices.DeleteFunc(slices.Clone(changes), func(c Change) bool {
		return c.OldID == c.ID || !undo.Guards(c.Path) || !p.IsCode(c.OldPath)
	})
	if len(list) > MaxCompared {
		return nil
	}
	return list
}

// undone is a logged fix that a change takes out.
type undone struct {
	undo.Finding
	entry *entry.Entry
	fix   *Link
}

func (j *judge) undo() *Problem {
	if j.policy.Gate.Undo == "off" {
		return nil
	}
	if j.MissingHistory != "" && len(j.Only) == 0 {
		j.note(PartOfHistory(j.MissingHistory))
	}
	if j.replaysHistory() {
		return nil
	}
	var refusal *Problem
	for _, u := range j.undoneFixes() {
		reported := slices.ContainsFunc(u.Lines, func(l undo.Shown) bool { return j.reports(l.Path) })
		switch {
		case !reported, j.amends(u.fix), dropsForbidden(u):
		case j.names(u.entry):
			j.exempt(fmt.Sprintf("undoes the fix of %q on purpose", brief(u.entry.Area)))
		case u.Sure && j.policy.Gate.Undo == "block" && refusal == nil:
			refusal = u.problem()
		default:
			j.warn(u.problem())
		}
	}
	return refusal
}

// PartOfHistory says what missing history means for the undo rule.
func PartOfHistory(why string) string { return why + ", so the undo rule saw only part of the history" }

// undoneFixes lists the fixes that the change takes out, the latest for each entry.
func (j *judge) undoneFixes() []undone {
	if j.Fixes == nil || len(j.Parents) == 0 {
		return nil
	}
	parent := j.Parents[0].ID
	change := undo.NewChange(j.Repo.Edits(j.policy.Guarded(j.Changes)))
	before := func(path string) string { return j.Repo.File(parent, path) }
	findings := map[string]undo.Finding{}
	for _, l := range j.Fixes.Find(change.Disturbed()) {
		finding, ok := change.Undoes(l.Fix, before)
		if !ok && l.Squash {
			finding, ok = change.Restores(l.Fix, before)
		}
		if ok {
			findings[l.Commit] = finding
		}
	}
	if len(findings) == 0 {
		return nil
	}

	h := j.history(parent)
	var found []undone
	for i, l := range slices.Backward(h.Links) {
		finding, ok := findings[l.Commit]
		if !ok {
			continue
		}
		for _, e := range h.Guards(i) {
			if !slices.ContainsFunc(found, func(u undone) bool { return u.entry == e && (u.Sure || !finding.Sure) }) {
				found = append(found, undone{finding, e, l})
			}
		}
	}
	return found
}

func (u undone) problem() *Problem {
	verb := "may undo"
	if u.Sure {
		verb = "undoes"
	}
	return &Problem{
		Rule: RuleUndo, File: u.Lines[0].Path, Line: u.Lines[0].Number,
		Message: fmt.Sprintf("this change %s the fix of %q%s\n  CAUSE: %s\n  fixed by %.8s %s",
			verb, brief(u.entry.Area), quoteLines(u.Lines), brief(u.entry.Cause), u.fix.Commit, brief(u.fix.Subject)),
		Hints: []string{"keep the fix; to undo it on purpose, put " + MarkerFor(u.entry) + " in the commit message"},
	}
}

// quoteLines quotes the first few lines that go, and the first few that come back.
func quoteLines(lines []undo.Shown) string {
	const most = 5
	var b strings.Builder
	count, left := map[byte]int{}, 0
	for _, l := range lines {
		if count[l.Sign]++; count[l.Sign] > most {
			left++
		} else {
			b.WriteString(quoteLine(l.Path, l.Number, l.Sign, l.Text))
		}
	}
	if left > 0 {
		b.WriteString("\n  and " + text.Count(left, "more line", "more lines"))
	}
	return b.String()
}

func quoteLine(path string, number int, sign byte, line string) string {
	return fmt.Sprintf("\n  %s:%d: %c %s", text.Line(path), number, sign, brief(secret.Redact(line)))
}
