package gate

import (
	"fmt"
	"slices"
	"strconv"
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
		same := c.OldID == c.ID && c.OldSubmodule == c.Submodule
		return same || !undo.Guards(c.Path) || !p.IsCode(c.OldPath)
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
	pastWarnings := 0
	for _, a := range j.affectedFixes() {
		if j.amends(a.fix) || a.dropsForbidden() {
			continue
		}
		if j.Stage != Staged {
			j.verdict.Touched = append(j.verdict.Touched, a.touch())
		}
		switch {
		case !a.undone, j.allowsUndo(a):
		case a.Sure && j.blocksUndo(a) && refusal == nil:
			refusal = a.problem()
		case a.entry == nil && pastWarnings >= maxPastWarnings:
			pastWarnings++
		default:
			j.warn(a.problem())
			if a.entry == nil {
				pastWarnings++
			}
		}
	}
	if more := pastWarnings - maxPastWarnings; more > 0 {
		j.note("the change may also undo " + text.Count(more, "more past fix", "more past fixes"))
	}
	return refusal
}

// maxPastWarnings keeps the rewrite of an old file from burying what else there is to say.
const maxPastWarnings = 3

func (j *judge) blocksUndo(a affected) bool {
	return j.policy.Gate.Undo == "block" && (a.entry != nil || j.policy.Gate.History == "block")
}

// allowsUndo reports whether the commit says that it takes the fix out, and records it for the reviewer.
func (j *judge) allowsUndo(a affected) bool {
	switch {
	case a.entry == nil:
		return j.Message.IsRevert()
	case j.Message.IsRevert():
	case j.names(a.entry) && a.Kind == undo.OldLine:
		j.exempt(fmt.Sprintf("adds a line that the fix of %q removed, on purpose", brief(a.entry.Area)))
		return true
	case j.names(a.entry):
		j.exempt("undoes " + a.name() + " on purpose")
	default:
		return false
	}
	j.verdict.Undone = append(j.verdict.Undone, a.touch())
	return true
}

func (a affected) touch() Touch {
	return Touch{Entry: a.entry, Commit: a.fix.Commit, Subject: a.fix.Subject, Path: a.Lines[0].Path, Line: a.Lines[0].Number}
}

// name is what a message calls the fix, or the part of it that goes.
func (a affected) name() string {
	name := fmt.Sprintf("the past fix %q", brief(a.fix.Subject))
	if a.entry != nil {
		name = fmt.Sprintf("the fix of %q", brief(a.entry.Area))
	}
	if a.Kind == undo.Part {
		return "part of " + name
	}
	return name
}

func (a affected) problem() *Problem {
	origin := fmt.Sprintf("fixed by %.8s on %s", a.fix.Commit, a.fix.Date)
	onPurpose := fmt.Sprintf("log it with errlog add --commit %.8s --cause TEXT, and name that entry in the commit message", a.fix.Commit)
	if a.entry != nil {
		origin = fmt.Sprintf("CAUSE: %s\n  fixed by %.8s %s", brief(a.entry.Cause), a.fix.Commit, brief(a.fix.Subject))
		onPurpose = "put " + MarkerFor(a.entry) + " in the commit message"
	}
	what := "this change may undo " + a.name()
	hints := []string{"keep the fix; to undo it on purpose, " + onPurpose}
	switch {
	case a.Kind == undo.OldLine:
		what = "this change adds a line that " + a.name() + " removed"
		hints = []string{"keep the same bug out of the new line; if it is right here, " + onPurpose}
	case a.inMerge:
		what = "this merge may drop " + a.name()
		if a.Sure {
			what = "this merge drops " + a.name()
		}
		hints = []string{a.wayBack(), "keep the fix; to drop it on purpose, " + onPurpose}
	case a.Sure:
		what = "this change undoes " + a.name()
	case a.Kind == undo.Deleted:
		what = "this change deletes " + a.name() + ", and puts nothing in its place"
	}
	return &Problem{
		Rule: RuleUndo, File: a.Lines[0].Path, Line: a.Lines[0].Number, Hints: hints,
		Message: what + quoteLines(a.Lines) + "\n  " + origin,
	}
}

// wayBack says how to get back the fix that a merge dropped.
func (a affected) wayBack() string {
	if a.MovedTo != "" {
		return fmt.Sprintf("the code has moved to %s; make the same fix there, as git show %.8s has it", text.Line(a.MovedTo), a.fix.Commit)
	}
	return fmt.Sprintf("put the - lines back by hand, or pick them from the side that has the fix: git checkout -p %.8s -- %s", a.parent, text.ShellQuote(":/"+a.Lines[0].Path))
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
	if text.Line(path) != path {
		path = strconv.Quote(path)
	}
	return fmt.Sprintf("\n  %s:%d: %c %s", path, number, sign, brief(secret.Redact(line)))
}
