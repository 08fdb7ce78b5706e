package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/errlog-dev/errlog/gate/undo"
	"github.com/errlog-dev/errlog/internal/text"
	"github.com/errlog-dev/errlog/internal/text/secret"
)

// RuleUndo is broken by a change that takes a logged fix out.
const RuleUndo Rule = "undo"

// MaxCompared is the number of changed files past which a commit is a sweep or an
// import. It is then compared with fixes only if it undoes one in the fix's own files.
const MaxCompared = 2000

// Guarded lists the changes whose contents the undo rule reads.
func (p *Policy) Guarded(changes []Change) []Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c Change) bool {
		return c.OldID == c.ID || !undo.Guards(c.Path) || !p.IsCode(c.OldPath)
	})
}

// PartOfHistory says what missing history means for the undo rule.
func PartOfHistory(why string) string { return why + ", so the undo rule saw only part of the history" }

func (j *judge) undo() *Problem {
	if j.policy.Gate.Undo == "off" {
		return nil
	}
	if j.MissingHistory != "" && len(j.Only) == 0 {
		j.notApplied(PartOfHistory(j.MissingHistory))
	}
	var refusal *Problem
	for _, a := range j.affectedFixes() {
		if j.amends(a.fix) || a.dropsForbidden() {
			continue
		}
		if j.Stage != Staged {
			j.verdict.Touched = append(j.verdict.Touched, a.touch())
		}
		switch {
		case !a.undone:
		case j.Message.IsRevert():
			j.verdict.Undone = append(j.verdict.Undone, a.touch())
			j.note(fmt.Sprintf("this revert takes out %s of %q", a.extent(), brief(a.entry.Area)))
		case j.names(a.entry):
			j.verdict.Undone = append(j.verdict.Undone, a.touch())
			j.exempt(fmt.Sprintf("undoes %s of %q on purpose", a.extent(), brief(a.entry.Area)))
		case a.Sure && j.policy.Gate.Undo == "block" && refusal == nil:
			refusal = a.problem()
		default:
			j.warn(a.problem())
		}
	}
	return refusal
}

func (a affected) touch() Touch {
	return Touch{Entry: a.entry, Commit: a.fix.Commit, Subject: a.fix.Subject, Path: a.Lines[0].Path, Line: a.Lines[0].Number}
}

func (a affected) extent() string {
	if a.Kind == undo.Whole {
		return "the fix"
	}
	return "part of the fix"
}

func (a affected) problem() *Problem {
	area, marker := fmt.Sprintf("%q", brief(a.entry.Area)), MarkerFor(a.entry)
	what := "this change may undo " + a.extent() + " of " + area
	hints := []string{"keep the fix; to undo it on purpose, put " + marker + " in the commit message"}
	switch {
	case a.inMerge:
		verb := "may drop"
		if a.Sure {
			verb = "drops"
		}
		what = fmt.Sprintf("this merge %s %s of %s", verb, a.extent(), area)
		hints = []string{a.wayBack(), "keep the fix; to drop it on purpose, put " + marker + " in the commit message"}
	case a.Sure:
		what = "this change undoes the fix of " + area
	case a.Kind == undo.Deleted:
		what = "this change deletes the fix of " + area + ", and puts nothing in its place"
	case a.Kind == undo.OldLine:
		what = "this change adds a line that the fix of " + area + " removed"
		hints = []string{"keep the same bug out of the new line; if it is right here, put " + marker + " in the commit message"}
	}
	return &Problem{
		Rule: RuleUndo, File: a.Lines[0].Path, Line: a.Lines[0].Number, Hints: hints,
		Message: fmt.Sprintf("%s%s\n  CAUSE: %s\n  fixed by %.8s %s", what, quoteLines(a.Lines), brief(a.entry.Cause), a.fix.Commit, brief(a.fix.Subject)),
	}
}

// wayBack says how to get back the fix that a merge dropped.
func (a affected) wayBack() string {
	if a.MovedTo != "" {
		return fmt.Sprintf("the code has moved to %s; make the same fix there, as git show %.8s has it", text.Line(a.MovedTo), a.fix.Commit)
	}
	return fmt.Sprintf("put the - lines back in place of any + lines; git show %.8s has the whole fix", a.fix.Commit)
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
